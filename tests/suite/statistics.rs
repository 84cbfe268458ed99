//! Fits and tests against R (survival, goftest), SciPy and mpmath.

use serde_json::json;

use crate::support::{Folder, assert_close, eval, fails, gives};

const LIVES: &str =
    "durations([3, 8, 8, 12, 20, 24, 24, 31, 47, 60, 75, 110], vector([0, 0, 1, 0, 0, 0, 1, 0, 0, 1, 0, 1]) == 1)";
const SMALL: &str = "[0.12, 0.35, 0.41, 0.88, 1.3, 1.9, 2.7, 4.2, 5.5, 7.1]";

fn fitted(family: &str) -> String {
    format!(r#"fit({LIVES}, "{family}")"#)
}

#[test]
fn censored_fits_match_survreg() {
    // survreg gives the errors of the location and of the log of the scale.
    let (scale, shape) = (3.9651673059_f64.exp(), 1.0 / 0.991499436);
    gives!(&fitted("weibull"), within 1e-5, {
        "params": { "shape": shape, "scale": scale },
        "std_errors": { "shape": shape * 0.282925439547, "scale": scale * 0.350767671675 },
        "loglik": -39.7240568113, "aic": 83.4481136226, "bic": 79.4481136226 + 2.0 * 12_f64.ln(), "n": 12,
    });
    gives!(&fitted("lognormal"), within 1e-5, {
        "params": { "mu": 3.47874123291, "sigma": 1.23875840445 },
        "std_errors": { "mu": 0.393573151668, "sigma": 1.23875840445 * 0.258394970865 },
        "loglik": -39.3374908502,
    });
    gives!(&fitted("normal"), within 1e-5, { "params": { "mu": 46.006809806, "sigma": 37.9543857679 }, "std_errors": { "mu": 12.0478141771 }, "loglik": -43.3765238669 });
    gives!(r#"fit([0, 0, 0, 0, 1, 1, 1, 2, 2, 4, 7, 15], "weibull", #{ resolution: 1 })"#, within 1e-7, {
        "params": { "shape": 0.630875799428, "scale": 1.96827246248 }, "loglik": -25.2849618294,
    });
}

#[test]
fn other_fits_match_a_direct_search_on_scipy_densities() {
    gives!(&fitted("gamma"), within 1e-6, { "params": { "shape": 1.07318887589, "scale": 48.2956858591 }, "loglik": -39.7104668870 });
    gives!(&fitted("inverse_gaussian"), within 1e-6, { "params": { "mean": 87.0388412798, "shape": 19.0903501708 }, "loglik": -39.5491488328 });
    gives!(&fitted("gen_pareto"), within 1e-6, { "params": { "shape": 0.260076636231, "scale": 45.4512727465 }, "loglik": -39.6569168148 });
    gives!(r#"fit([3, 3, 3, 3, 3, 4, 4, 4, 5, 6, 9, 20], "pareto", #{ resolution: 1 })"#, within 1e-6, {
        "params": { "shape": 1.79066840788, "scale": 2.59026449735 }, "loglik": -23.8388493337,
    });
    gives!(r#"fit([0.1, 0.2, 0.4, 0.5, 0.9, 1.1, 1.6, 30, 55, 80, 140, 260], "hyper_exp")"#, within 1e-6, {
        "params": { "weights": [0.573902611989, 0.426097388011], "means": [0.679307836133, 110.522808113] }, "loglik": -41.0352025847,
    });
}

#[test]
fn awkward_samples_reach_their_highest_peak() {
    // The closed form; then peaks found by SciPy's optimisers from random starts.
    gives!(r#"fit([1e-8, 1], "inverse_gaussian").params"#, within 1e-7, { "mean": 0.5, "shape": 2e-8 });
    gives!(r#"fit([0, 1, 1, 1, 3], "gen_pareto", #{ resolution: 1 }).loglik"#, within 1e-4, -6.4434);
    gives!(r#"fit([0.052, 0.15, 13, 14, 14, 15, 140, 220, 300, 370, 630, 8400], "hyper_exp", #{ phases: 3 }).loglik"#, within 1e-4, -72.217);
    gives!("hyper_exp([0.5, 0.5], [1, 2]).hazard([1e12, 1e17])", [0.5, 0.5]);
    Folder::new().warns(r#"fit([0, 1, 1, 2, 5], "weibull", #{ resolution: 1, zeros: "drop" })"#, "biases");
    Folder::new().warns("compare([0.1, 0.2, 0.3], [0.2, 0.3, 0.4], #{ paired: true })", "does not vary");
    fails(r#"bootstrap([1, 2, 3, 9], |xs| fit(xs, "weibull").params.shape)"#, &["on a resample"]);
}

#[test]
fn a_fit_that_does_not_exist_says_why() {
    for family in ["weibull", "gamma", "lognormal", "normal", "pareto", "gen_pareto", "inverse_gaussian"] {
        fails(&format!(r#"fit([5, 5, 5], "{family}")"#), &["no finite estimate exists"]);
        fails(&format!(r#"fit([4, 4, 5, 5], "{family}", #{{ resolution: 1 }})"#), &["no finite estimate exists"]);
    }
    let cured = "durations([1, 2, 3, 4, 900, 900, 900, 900, 900], vector(0..9) > 3)";
    fails(&format!(r#"fit({cured}, "inverse_gaussian")"#), &["mean grows without bound"]);
    fails(&format!(r#"fit({cured}, "hyper_exp")"#), &["zero or infinity"]);
    fails(r#"fit([1, 2, 3, 4, 5], "gen_pareto")"#, &["unbounded"]);
    fails(r#"fit(durations([5, 6], [true, true]), "exponential")"#, &["every value is censored"]);
    fails(r#"fit([0, 0, 2, 5], "gamma")"#, &["2 zeros", "resolution"]);
    fails(r#"fit([-1, 2, 5], "weibull")"#, &["1 negative value"]);
    fails(r#"fit([1, 0 / 0, 5], "weibull")"#, &["missing"]);
    fails(r#"fit([1, 2, 5], "weibull", #{ phases: 2 })"#, &["hyper_exp"]);
}

#[test]
fn a_hyper_exponential_has_no_more_phases_than_the_data() {
    let code = r#"fit([1, 2, 3, 4, 5], "hyper_exp", #{ phases: 3 })"#;
    gives!(code, within 1e-9, { "params": { "weights": [1], "means": [3] }, "aic": 10.0 + 10.0 * (1.0 + 3_f64.ln()) });
    Folder::new().warns(code, "only 1 phase of the 3");
    let four = r#"fit(hyper_exp([0.25, 0.25, 0.25, 0.25], [0.01, 1, 100, 1e4]).sample(20000), "hyper_exp", #{ phases: 4 }).params"#;
    gives!(four, within 0.08, { "weights": [0.25, 0.25, 0.25, 0.25], "means": [0.01, 1, 100, 1e4] });
}

#[test]
fn fit_all_ranks_one_sample_and_gives_reasons() {
    let ranked = eval(&format!(r#"fit_all({LIVES}, #{{ families: ["weibull", "lognormal", "normal"] }})"#));
    assert_close(
        &ranked,
        &json!([{ "family": "lognormal", "delta_aic": 0 }, { "family": "weibull", "delta_aic": 0.7731319222 }, { "family": "normal" }]),
        1e-6,
    );
    // The widest gap is just below the first value, where the law of mean 3 has 1 − exp(−1/3).
    gives!(r#"fit_all([1, 2, 3, 6], #{ families: "exponential" })[0].distance"#, 1.0 - (-1.0_f64 / 3.0).exp());
    let with_zero = eval("let t = fit_all([0, 1, 2, 5, 9, 30]); [t.len(), t[-1].aic, t[-1].note]");
    assert!(
        with_zero[0] == 9 && with_zero[1].is_null() && with_zero[2].as_str().unwrap().contains("1 zero"),
        "{with_zero}"
    );
    Folder::new().warns("fit_all([0, 1, 2, 5, 9, 30])", "only the families that take zeros");
}

#[test]
fn kaplan_meier_matches_survfit() {
    gives!(&format!("let k = kaplan_meier({LIVES}); [k.sf([8, 50]), k.ci(8), k.ci(50), k.restricted_mean(100), k.median(), k.quantile(0.9)]"), within 1e-10,
        [[0.833333333333, 0.333333333333], [0.481714942195, 0.955509365728], [0.0848608740058, 0.613062333726], 43.9351851852, 31, null]);
    gives!("kaplan_meier([1, 2, 3, 4]).median()", 2.5);
    Folder::new().warns(&format!("kaplan_meier({LIVES}).sf(200)"), "held level");
}

#[test]
fn tests_match_r() {
    gives!(&format!("ks_test({SMALL}, exponential(1))"), within 1e-10, { "statistic": 0.350431380777, "p_value": 0.133081828848 });
    gives!(&format!("ad_test({SMALL}, exponential(1 / 0.6))"), within 1e-4, { "statistic": 0.873491078422, "p_value": 0.427914405907 });
    gives!(&format!("cvm_test({SMALL}, exponential(1 / 0.6))"), within 1e-3, { "statistic": 0.106208977013, "p_value": 0.563871783036 });
    gives!("ks_test([1, 2, 2, 3, 5, 5, 8], [2, 5, 6, 8, 8, 9, 9, 12])", within 1e-10, { "statistic": 0.607142857143, "p_value": 0.0590520590521 });
    gives!(&format!("logrank_test({LIVES}, durations([2, 3, 8, 9, 15, 24], vector(0..6) == 3))"), within 1e-10,
        { "statistic": 5.00233800712, "observed": [8, 5], "expected": [10.80216874629, 2.19783125371] });
    gives!(&format!("compare({LIVES}.values, {SMALL})"), within 1e-10, { "p_value": 0.00491107089511, "ci": [12.1526878248, 53.2886455085], "df": 11.1463357487 });
    gives!(&format!("mean_ci({SMALL}, #{{ level: 0.9 }})"), within 1e-9, [1.050742134, 3.841257866]);
    gives!(&format!("acf({SMALL}, 3)"), within 1e-10, [1, 0.664138561694, 0.362415439591, 0.0817597310638]);
    let series = "[5, 3, 3, 8, 1, 9, 9, 4, 12, 7, 15, 11]";
    gives!(&format!("kendall_test({series})"), within 1e-10, { "statistic": 2.20471301844, "p_value": 0.0274742390169 });
    // From statsmodels; and by hand, 9 runs among the 10 values that are no repeats.
    gives!(&format!("runs_test({series})"), within 1e-10, { "statistic": 0.605530070819, "p_value": 0.544826850517 });
    gives!(&format!("runs_up_down_test({series}).statistic"), (9.0 - 19.0 / 3.0) / (131.0_f64 / 90.0).sqrt());
}

#[test]
fn tiny_p_values_keep_their_digits() {
    // Only 2 of the C(200, 100) splits separate the samples wholly; and P(D ≥ d) = 2 (1 − d)ⁿ for d above 1 − 1/n.
    gives!("ks_test(0..100, 100..200).p_value", within 1e-10, 2.0 / 9.054851465610328e58);
    gives!("ks_test(linspace(0.999, 0.9999, 20), uniform(0, 1)).p_value", within 1e-9, 2e-60);
}

#[test]
fn distances_between_cdfs() {
    // By hand: F − G is 1/2, 1/6, 2/3, 1/3, 0 at the pooled values 1 to 5.
    gives!(
        r#"["ks", "kuiper", "cvm", "ad"].map(|m| cdf_distance([3, 1], [2, 4, 5], m))"#,
        [2.0 / 3.0, 2.0 / 3.0, 0.2, (9.0 / 4.0 + 1.0 / 6.0 + 16.0 / 6.0 + 1.0) / 6.0]
    );
    gives!(r#"[cdf_distance([1, 4], [2, 3], "kuiper"), cdf_distance([7, 7], [7], "ad")]"#, [1, 0]);
}

#[test]
fn tests_refuse_or_flag_what_would_mislead() {
    for test in [
        "ks_test(X, exponential(1))",
        "ks_test([1], X)",
        r#"gof_test(X, "weibull")"#,
        "kendall_test(X)",
        "compare(X, [1, 2])",
    ] {
        fails(&test.replace('X', LIVES), &["4 of the 12 durations are censored", "`.complete`", "logrank_test"]);
    }
    for test in ["runs_test(X)", "runs_up_down_test(X)", "kendall_test(X)", "acf(X, 1)", "hurst(X)"] {
        fails(&test.replace('X', "linspace(7, 7, 200)"), &["constant"]);
    }
    fails("hurst(vector(0..256) % 2)", &["undefined"]);
    fails("ad_test([1, 2], empirical([1, 2]))", &["continuous"]);
    let folder = Folder::new();
    folder.warns("ks_test(round(exponential(1).sample(100)), exponential(1))", "ties");
    folder.warns("ad_test([0, 1, 2], exponential(1))", "infinite");
    folder.warns(r#"let xs = [1, 2, 5]; ks_test(xs, fit(xs, "exponential"))"#, "gof_test");
}

#[test]
fn far_tails_match_mpmath() {
    gives!("[gamma(0.289, 311.711).quantile(1e-6), gamma(0.289, 311.711).sf(20250)]", within 1e-10, [3.739789422006466e-19, 1.0001272180454542e-30]);
    gives!("[inverse_gaussian(38.5, 19000).sf(64.075), weibull(0.5, 10).residual(100).sf(10)]", within 1e-10, [9.99788499350195e-31, 0.8569744876588682]);
    gives!("[weibull(0.3, 1).residual(5).mean(), lognormal(0, 4).residual(1).variance()]", within 1e-10, [39.20171665983581, 157925884823170.65]);
    gives!("[pareto(1.001, 1).residual(0.5).mean(), truncated(pareto(0.9, 1), 2, infinity()).mean()]", within 1e-10, [1000.5, null]);
}

#[test]
fn bad_parameters_name_the_condition_and_the_value() {
    fails("gamma(1, 0)", &["scale", "not 0"]);
    fails("uniform(2, 1)", &["low (2)", "high (1)"]);
    fails("hyper_exp([0.5, 0.5], [1])", &["2 weights", "1 part"]);
    fails("truncated(exponential(1), -2, -1)", &["no mass"]);
    fails("uniform(0, 1).residual(1)", &["survives"]);
    fails("exponential(1).quantile(1.5)", &["1.5"]);
    Folder::new().warns("hyper_exp([60, 3600], [0.5, 0.5])", "sum to 3,660");
}

#[test]
fn hurst_estimators_on_a_worked_series() {
    // The expected values were worked from the definitions, outside this code, to four decimals.
    gives!("let t = vector(0..256); hurst((7 * t * t + 3 * t) % 31 + 4 * (floor(t / 16) % 5))", within 1e-3,
        { "aggregate_variance": 0.8630, "rescaled_range": 0.8746, "periodogram": 0.8551, "abry_veitch": 0.2918, "whittle": 0.8301 });
}

#[test]
fn fractional_noise_has_its_covariance_and_loses_it_when_shuffled() {
    // At H = 0.8 the covariance at lag k is ((k + 1)^1.6 − 2 k^1.6 + (k − 1)^1.6) / 2; each estimate has an error near 0.008.
    let products =
        "let runs = replicate(20000, |s| fractional_noise(6, 0.8)); [0, 1, 5].map(|k| mean(runs.map(|x| x[0] * x[k])))";
    let lag = |k: f64| ((k + 1.0).powf(1.6) - 2.0 * k.powf(1.6) + (k - 1.0).powf(1.6)) / 2.0;
    for (found, expected) in eval(products).as_array().unwrap().iter().zip([1.0, lag(1.0), lag(5.0)]) {
        assert!((found.as_f64().unwrap() - expected).abs() < 0.03, "{found}, not {expected}");
    }
    gives!("let xs = fractional_noise(16384, 0.8); [hurst(xs).whittle, hurst_shuffled(xs).whittle]", within 0.025, [0.8, 0.5]);
    gives!("let xs = fractional_noise(500, 0.8); max(abs(acf(xs, 200)[..30] - acf(xs, 29))) < 1e-12", true);
}

#[test]
fn the_bootstrap_matches_scipy_and_covers() {
    gives!(&format!("bootstrap({LIVES}.values, |xs| mean(xs), #{{ resamples: 40000 }}).ci"), within 0.02, [21.25, 57.83]);
    gives!(
        &format!(
            r#"[bootstrap({LIVES}, |d| d.censored.sum()).estimate, bootstrap(table(#{{ x: [1, 2, 6] }}), |t| mean(t.x)).estimate]"#
        ),
        [4, 3]
    );
    // 380 ± 4.4 of 400 would be exact; the bootstrap of a skewed mean is known to fall a point or two short.
    let covered = eval(
        "sum(replicate(400, |s| { let ci = bootstrap(gamma(2, 1).sample(80), |xs| mean(xs), #{ resamples: 499 }).ci; ci[0] < 2 && 2 < ci[1] }))",
    );
    assert!((360.0..=395.0).contains(&covered.as_f64().unwrap()), "{covered}");
    fails("bootstrap([1, 2, 3], |xs| ())", &["what the closure returns"]);
}

#[test]
fn mass_and_count() {
    gives!("[mass_count([6, 1, 2, 1]), share_holding([6, 1, 2, 1], 0.8)]", [
        [{ "value": 1, "count": 0.5, "mass": 0.2 }, { "value": 2, "count": 0.75, "mass": 0.4 }, { "value": 6, "count": 1, "mass": 1 }],
        0.5,
    ]);
}

const LAWS: &str = "[exponential(1), weibull(0.5, 2), gamma(0.3, 5), gamma(4, 1), lognormal(0, 1), normal(0, 1), pareto(2, 1), gen_pareto(0.3, 1),
    hyper_exp([0.5, 0.5], [1, 10]), inverse_gaussian(2, 3), uniform(0, 1), empirical(0..1000),
    mixture([0.5, 0.5], [normal(0, 1), uniform(5, 6)]), truncated(normal(0, 1), 0, 9)]";

/// These are a record, not a reference: stored runs repeat only while they stay the same.
#[test]
fn seeded_draws_are_pinned() {
    gives!(
        &format!("{LAWS}.map(|d| d.sample(20000, #{{ seed: 7 }})[-1])"),
        [
            1.1312921335837856,
            2.5596437830171075,
            3.832214912294872e-07,
            4.1965095670313595,
            0.5040951105945388,
            -0.6849903172174424,
            1.4799162937947994,
            0.8838359670938905,
            0.4344725335788607,
            0.1979273031336079,
            0.45658926501586183,
            456.0,
            0.23558546569752492,
            0.7935004386313215
        ]
    );
    gives!(
        "[exponential(1).sample(1)[0], replicate(1, |s| s)[0], fractional_noise(9, 0.7, #{ seed: 7 })[8], shuffled(0..1000, #{ seed: 7 })[0]]",
        [1.3289947667700142, 4774156085697742_u64, 0.4478498572014252, 406.0]
    );
    let broker = r#"simulate_broker(#{ clusters: [#{ nodes: 3, up: gamma(0.3, 50), down: exponential(2) }, #{ nodes: 2 }],
        arrivals: exponential(4), tasks: gamma(2, 3), runtime: exponential(2), jobs: 200, policy: "bernoulli", seed: 7 }).mean"#;
    gives!(broker, 15.958006980398562);
}

#[test]
fn laws_come_back_from_a_file_unchanged() {
    let laws = format!(
        r#"let laws = {LAWS} + [constant(3), truncated(gamma(2, 1 / 3), 1, infinity()), weibull(0.5, 2).residual(3), hyper_exp([1, 1, 1], [1, 2, 3]), fit(hours([1, 2, 7]), "gamma").dist];"#
    );
    let folder = Folder::new();
    let reloaded = folder.eval(&format!(r#"{laws} laws.map(|d| {{ write_law(d, "law.json"); let d = read_law("law.json"); [d, d.to_string(), d.mean()] }})"#));
    assert_eq!(reloaded, folder.eval(&format!("{laws} laws.map(|d| [d, d.to_string(), d.mean()])")));
}

#[test]
fn a_law_file_of_format_1_opens_and_a_wrong_one_does_not() {
    let folder = Folder::new();
    let stored = r#"{ "format": 1, "family": "truncated", "params": { "law": { "family": "exponential", "params": { "mean": 2 } }, "low": 1, "high": null } }"#;
    assert_eq!(
        folder.write("law.json", format!("\u{feff}{stored}")).eval(r#"read_law("law.json").mean()"#),
        json!(3.0)
    );
    let refused =
        |text: String, word| folder.write("law.json", text).fails(r#"read_law("law.json")"#, &["law.json", word]);
    refused(stored.replace("\"format\": 1", "\"format\": 2"), "newer");
    refused(stored.replace("\"mean\": 2", "\"mean\": 2, \"loc\": 1"), "`loc`");
    refused(stored.replace("\"mean\": 2", "\"mean\": -2"), "positive");
    refused(stored[..40].into(), "not JSON");
}

#[test]
fn a_sample_large_enough_for_a_stand_in_gets_the_fit_of_its_repeated_part() {
    // The copies are each moved by a trillionth, so that none are tied. They have the peak of the small sample itself.
    let code = r#"let xs = weibull(0.7, 50).sample(4000); let cut = exponential(60).sample(4000);
        let sample = |copies, unseen| {
            let all = |values| concat(map(0..copies, |i| values * (1 + 1e-12 * i)));
            let ends = all.call(if_else(cut < xs, cut, xs));
            let hosts = table(#{ host: vector(0..ends.len()), start: ends * 0, end: ends });
            let before = table(#{ host: hosts.host, start: hosts.start - 1, end: hosts.start })[hosts.host % 5 > 0];
            let after = table(#{ host: hosts.host, start: ends, end: ends + 1 })[all.call((xs <= cut) * 1) > 0];
            let rows = concat([hosts.add_column("state", "up"), concat([before, after]).add_column("state", "down")]);
            quietly(|| trace(rows)).uptimes(#{ unseen_starts: if unseen { "equilibrium" } else { "keep" } })
        };
        let gaps = [];
        for unseen in [false, true] {
            for family in ["weibull", "lognormal", "gamma"] {
                let fits = map([1, 25], |copies| fit(sample.call(copies, unseen), family));
                gaps.push(abs(fits[1].loglik / fits[0].loglik / 25 - 1) / 1e-10);
                gaps.push(abs(fits[1].dist.quantile(0.9) / fits[0].dist.quantile(0.9) - 1) / 1e-6);
            }
        }
        max(gaps)"#;
    assert!(eval(code).as_f64().unwrap() < 1.0);
}
