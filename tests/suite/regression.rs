//! Regressions of lifetimes, late entry, and the curves of a trace's failures. Most expected values are those of R's
//! survival package, which `tests/survival/expected.R` wrote down.

use serde_json::{Value, json};

use crate::support::{Folder, ROOT, assert_close, assert_like, eval, fails, gives, outages};

/// Code that has the made-up table `d`, options `o` for it, a new `row`, and the durations `xs` with late entry.
fn on_lives(code: &str) -> String {
    format!(
        r#"let d = read_table("{ROOT}/tests/survival/lives.csv");
        let o = #{{ time: "days", event: "failed", terms: ["load", "model"] }};
        let row = #{{ load: 70, model: "c", site: "west" }};
        let xs = durations(d.days, d.failed == 0, #{{ entry: d.entry }}); {code}"#
    )
}

#[track_caller]
fn agrees_with_r(name: &str, tolerance: f64, code: &str) {
    let expected: Value = serde_json::from_str(include_str!("../survival/expected.json")).unwrap();
    assert_close(&eval(&on_lives(code)), &expected[name], tolerance);
}

#[track_caller]
fn are_equal(code: &str, tolerance: f64) {
    let both = eval(&on_lives(code));
    assert_close(&both[0], &both[1], tolerance);
}

fn warns(code: &str, words: &str) {
    Folder::new().warns(&on_lives(code), words);
}

const OF_COX: &str = "let zph = f.proportionality_test(); #{ coef: f.coefficients.coef, se: f.coefficients.se, \
    loglik: f.loglik, concordance: f.concordance, zph: concat([zph.terms.statistic, [zph.statistic]]) }";
const OF_AFT: &str = "#{ coef: f.coefficients.coef, se: f.coefficients.se, loglik: f.loglik, scale: f.scale }";
const OF_CURVE: &str = "let rows = table([3, 10, 20].map(|x| { let all = c.steps(); all[all.time <= x][-1] })); \
    #{ value: c.at([3, 10, 20]), se: rows.se, low: rows.low, high: [3, 10, 20].map(|x| c.ci(x)[1]) }";

#[test]
fn cox_agrees_with_r_on_every_option_at_once() {
    agrees_with_r("plain", 1e-6, &format!("let f = cox(d, o); {OF_COX}"));
    for ties in ["efron", "breslow"] {
        let options = format!(r#"entry: "entry", strata: "site", weights: "copies", cluster: "host", ties: "{ties}""#);
        agrees_with_r(ties, 1e-6, &format!("let f = cox(d, o + #{{ {options} }}); {OF_COX}"));
    }
    agrees_with_r("fractions", 1e-6, &format!(r#"let f = cox(d, o + #{{ weights: "share" }}); {OF_COX}"#));
}

#[test]
fn tests_and_residuals_agree_with_r() {
    let tests = "let f = cox(d, o); let zph = f.proportionality_test(); #{ low: f.coefficients.low, \
        p: f.coefficients.p_value, model: f.terms[1].p_value, zph: concat([zph.terms.p_value, [zph.p_value]]) }";
    agrees_with_r("tests", 1e-5, tests);
    agrees_with_r("residuals", 1e-5, r#"cox(d, o).schoenfeld_residuals().sorted("load").load"#);
}

#[test]
fn predicted_curves_agree_with_r() {
    agrees_with_r("curve", 1e-6, &format!("let c = cox(d, o).predict(row); {OF_CURVE}"));
    let late = r#"o + #{ entry: "entry", strata: "site" }"#;
    let weighted = format!(r#"let c = cox(d, {late} + #{{ weights: "copies" }}).predict(row); {OF_CURVE}"#);
    agrees_with_r("stratum_curve", 1e-6, &weighted);
    let robust =
        format!(r#"let c = cox(d, {late} + #{{ cluster: "host", ties: "breslow" }}).predict(row); {OF_CURVE}"#);
    agrees_with_r("robust_curve", 1e-5, &format!("{robust}.se"));

    let expected: Value = serde_json::from_str(include_str!("../survival/expected.json")).unwrap();
    let figure = eval(&on_lives(r#"cox(d, o).plot_adjusted_survival("model")"#));
    assert_close(&figure["series"][2]["points"][200]["y"], &expected["adjusted"], 1e-6);
}

#[test]
fn accelerated_failure_time_agrees_with_r() {
    for family in ["weibull", "lognormal", "loglogistic", "exponential"] {
        let fit = format!(r#"let f = aft(d, "{family}", o + #{{ weights: "copies", cluster: "host" }})"#);
        let more = "#{ concordance: f.concordance, quantiles: f.predict(row).quantile([0.1, 0.5]) }";
        agrees_with_r(family, 1e-6, &format!("{fit}; {OF_AFT} + {more}"));
    }
    let stratified = r#"let f = aft(d, "weibull", o + #{ strata: "site", cluster: "host" })"#;
    agrees_with_r("aft_strata", 1e-6, &format!("{stratified}; {OF_AFT} + #{{ scale: f.scale.scale }}"));
    let late = r#"let f = aft(d, "weibull", o + #{ terms: "load", entry: "entry" })"#;
    agrees_with_r("aft_entry", 1e-4, &format!("{late}; {OF_AFT}"));
}

#[test]
fn splitting_a_row_changes_nothing() {
    let split = r#"let middle = (d.entry + d.days) / 2;
        let parts = concat([d.add_column("days", middle).add_column("failed", 0), d.add_column("entry", middle)]);
        let o = o + #{ entry: "entry", cluster: "host", strata: "site" };"#;
    let summary = "#{ coef: f.coefficients.coef, se: f.coefficients.se, loglik: f.loglik, c: f.concordance }";
    for fit in ["cox(rows, o)", r#"aft(rows, "loglogistic", o)"#] {
        are_equal(&format!("{split} [parts, d].map(|rows| {{ let f = {fit}; {summary} }})"), 1e-7);
    }
}

/// The row is at risk only at its own failure, where its hazard is about 10^24 times the others'.
#[test]
fn a_row_of_huge_risk_leaves_no_trace_in_the_other_risk_sets() {
    let code = r#"let outlier = table([#{ entry: 10.2, days: 10.5, failed: 1, load: 2000, model: "a" }]);
        [concat([d, outlier]), d].map(|rows| cox(rows, o + #{ entry: "entry" }).coefficients.coef)"#;
    are_equal(code, 1e-6);
}

#[test]
fn a_large_fit_is_the_same_on_any_number_of_threads() {
    let code = r#"let n = 50000; let x = normal(0, 1).sample(n); let life = exponential(1).sample(n) / exp(0.5 * x);
        let d = table(#{ x: x, life: life, failed: life < 2, host: vector(0..n) % 999, kind: vector(0..n) % 3 });
        let o = #{ time: "life", event: "failed", terms: ["x", "kind"], factors: "kind", cluster: "host" };
        [cox(d, o), cox(d, o).proportionality_test(), aft(d, "weibull", o)]"#;
    let on = |threads| Folder::new().run(&["eval", "--json", "--seed", "1", "--threads", threads, code]).ok().stdout;
    assert_eq!(on("1"), on("3"));
}

/// So many rows are first fitted on a sample, in which a rare term may be constant or have no failure.
#[test]
fn a_large_table_of_copies_has_the_fit_of_the_weighted_one() {
    let code = r#"let many = d[vector(0..108000) % 90]; let o = o + #{ ties: "breslow", entry: "entry" };
        let few = d.add_column("copies", 1200);
        let rare = table([#{ days: 9, entry: 0, failed: 1, load: 50, model: "rare", copies: 1 }]);
        [[many, ()], [few, "copies"]].map(|pair| [pair[0], concat([pair[0], rare])].map(|rows| {
            cox(rows, o + #{ weights: pair[1] }).coefficients.select(["coef", "se"])
        }))"#;
    are_equal(code, 1e-6);
}

#[test]
fn a_term_that_cannot_be_estimated_is_named() {
    for fit in ["cox(d, o)", r#"aft(d, "weibull", o)"#] {
        let with = |values: &str| format!(r#"d = d.add_column("extra", {values}); o.terms.push("extra"); {fit}"#);
        fails(&on_lives(&with("3 - 2 * d.load")), &["`extra` is collinear"]);
        fails(&on_lives(&with("4")), &["`extra` has one value"]);
        warns(&with("d.load.map(|x| if x > 25 { x * x })"), "with no value for `extra`");
        let never_fails = with("(d.failed == 0) & (d.load < 50)");
        warns(&never_fails, "the coefficient of `extra` runs to infinity");
        let last = format!("{never_fails}.coefficients[-1]");
        gives!(&on_lives(&last), { "term": "extra", "se": null, "low": null, "p_value": null });
    }
    fails(&on_lives(r#"cox(d, o + #{ terms: ["load", "site"], strata: "site" })"#), &["`site=west` has one value"]);
}

/// As its coefficient falls, the rows of a level without failures drop out of every risk set.
#[test]
fn a_level_without_failures_leaves_the_other_terms_as_they_would_be_without_it() {
    for level in ["0 first", "z last"] {
        let code = format!(
            r#"let more = concat([d, d.head(5).add_column("failed", 0).add_column("model", "{level}")]);
            [more, d].map(|rows| {{ let f = cox(rows, o); [f.coefficients[0].coef, f.terms.p_value, f.terms.df] }})"#
        );
        are_equal(&code, 1e-5);
    }
}

#[test]
fn bad_columns_are_refused() {
    for (code, words) in [
        (r#"cox(d, o + #{ event: "copies" })"#, "must be true or 1"),
        (r#"cox(d.add_column("failed", 0), o)"#, "no row has a failure"),
        (r#"cox(d.add_column("days", d.days - 2), o)"#, "`days` is negative"),
        (r#"cox(d, o + #{ entry: "load" })"#, "`load` is later than `days`"),
        (r#"cox(d.add_column("w", -1), o + #{ weights: "w" })"#, "`w` is negative"),
        (r#"cox(d.add_column("all", 1), o + #{ cluster: "all" })"#, "at least two clusters"),
        ("cox(d, o + #{ terms: [] })", "at least one column"),
        (r#"aft(d, "exponential", o + #{ strata: "site" })"#, "the exponential has none"),
        (r#"aft(d.add_column("days", 5), "weibull", o)"#, "no scale to estimate"),
        (r#"cox(d.add_column("z", -d.days), o + #{ terms: ["z", "load"] })"#, "keeps changing with `z`."),
        (r#"aft(d, "weibull", o).proportionality_test()"#, "takes a fit from `cox`"),
        ("cox(d, o).predict(#{ load: 3 })", "no value for `model`"),
        (r#"cox(d, o).predict(row + #{ model: "x9" })"#, "no `model` called `x9`"),
    ] {
        fails(&on_lives(code), &[words]);
    }
    warns(r#"aft(d.add_column("days", d.days - 1), "weibull", o)"#, "`days` is 0");
    warns(r#"cox(d, o + #{ cluster: "site" })"#, "fewer than five clusters");
}

#[test]
fn fits_curves_and_tests_allow_for_late_entry() {
    agrees_with_r("gamma_entry", 1e-5, r#"fit(xs, "gamma")"#);
    let curve = "let c = kaplan_meier(xs); let bands = [3, 10, 20].map(|x| c.ci(x)); \
        #{ value: c.sf([3, 10, 20]), low: bands.map(|band| band[0]), high: bands.map(|band| band[1]) }";
    agrees_with_r("kaplan_meier", 1e-9, curve);
    let east = r#"vector(d.site.map(|site| site == "east")) == 1"#;
    agrees_with_r("log_rank", 1e-9, &format!("let east = {east}; logrank_test(xs[east], xs[!east]).statistic"));
    // An exponential's mean is the time at risk over the failures, and its hazard is the inverse.
    are_equal(r#"[fit(xs, "exponential").params.mean, sum(d.days - d.entry) / sum(d.failed)]"#, 1e-7);
    let hazard = eval(&on_lives("[plot_hazard(xs, #{ bins: 1 }), sum(d.failed) / sum(d.days - d.entry)]"));
    assert_like(&hazard[0]["series"][0]["points"][0]["y"], &hazard[1]);
}

/// Ages are drawn from the distribution, and only those that outlast a random entry are kept.
#[test]
fn every_family_recovers_its_distribution_from_late_entries() {
    for truth in [
        "lognormal(2, 1)",
        "loglogistic(2, 8)",
        "normal(20, 4)",
        "gen_pareto(0.2, 10)",
        "inverse_gaussian(10, 20)",
        "hyper_exp([0.6, 0.4], [2, 30])",
    ] {
        let code = format!(
            "let truth = {truth}; let life = truth.sample(4000);
            let age = truth.sample(4000) * (vector(0..4000) % 3) / 2;
            let seen = life > age; let found = fit(durations(life[seen], (), #{{ entry: age[seen] }}), truth.family);
            [found.dist, truth].map(|dist| dist.quantile([0.25, 0.5, 0.9]))"
        );
        let both = eval(&code);
        assert_close(&both[0], &both[1], 0.1);
    }
}

#[test]
fn entries_travel_with_their_durations() {
    let xs = "let xs = durations([120, 240], [false, true], #{ entry: [60, 0], counts: [2, 1] });";
    gives!(&format!("{xs} xs"), { "values": [120, 120, 240], "entry": [60, 60, 0] });
    let code = format!("{xs} [xs[1..3].entry, (xs * 2).entry, xs.to_minutes().entry, concat([[5], xs]).entry]");
    gives!(&code, [[60, 0], [120, 120, 0], [1, 1, 0], [0, 60, 60, 0]]);
    let resampled = "let xs = durations([2, 4, 6], (), #{ entry: [1, 3, 5] }); \
        bootstrap(xs, |some| mean(some.values - some.entry)).ci";
    gives!(resampled, [1, 1]);
}

#[test]
fn whatever_cannot_allow_for_late_entry_refuses_it() {
    let xs = "let xs = durations(vector(2..40), (), #{ entry: vector(2..40) / 2 });";
    for code in ["mean(xs)", "median(xs)", "ks_test(xs, exponential(9))", "plot_mass_count(xs)", "empirical(xs)"] {
        fails(&format!("{xs} {code}"), &["late `entry`"]);
    }
    fails(&format!(r#"{xs} fit(xs, "pareto")"#), &["late `entry`"]);
    fails("durations([3], (), #{ entry: [3] })", &["not before its value"]);
    fails("durations([3], (), #{ entry: [-1] })", &["at least 0"]);
    fails("durations([3], (), #{ entry: [1, 2] })", &["`entry` has 2"]);
    let folder = Folder::new();
    folder.warns(&format!("{xs} kaplan_meier(xs)"), "the earliest entry is at 1");
    folder.warns("kaplan_meier(durations([1, 5, 6], (), #{ entry: [0, 2, 2] }))", "the curve is zero from there on");
}

#[test]
fn a_table_has_a_row_for_each_uptime() {
    let t = outages([(0, 10.0, 12.0), (0, 30.0, 35.0), (1, 50.0, 100.0)], 2, 100.0);
    let code = format!("let d = {t}.uptime_table(); [d.host, d.start, d.length, d.failed, d.previous_failures]");
    let hosts = ["h0", "h0", "h0", "h1"];
    gives!(&code, [hosts, [0, 12, 35, 0], [10, 18, 65, 50], [true, true, false, true], [0, 1, 2, 0]]);
}

#[test]
fn rows_split_where_the_usage_changes() {
    let folder = Folder::new();
    folder.write("usage.csv", "time,host,heat\n0,h0,50\n10,h0,50\n20,h0,70\n30,h0,90\n40,h0,60\n");
    let t = outages([(0, 30.0, 35.0)], 1, 60.0);
    let table = format!(r#"let d = {t}.uptime_table(#{{ usage: read_usage("usage.csv") }});"#);
    assert_like(
        &folder.eval(&format!("{table} [d.entry, d.age, d.heat, d.failed]")),
        &json!([[0, 20, 0, 5, 15], [20, 30, 5, 15, 25], [50, 70, 90, 60, null], [false, true, false, false, false]]),
    );
    let careless = format!(r#"{table} aft(d, "exponential", #{{ time: "length", event: "failed", terms: [] }})"#);
    folder.warns(&careless, "parts of uptimes");
}

fn on_outages(code: &str) -> String {
    let options = r#"#{ layout: "outages", cause: "cause", from: 0, to: 100, fleet: 12 }"#;
    format!(r#"let t = read_trace("{ROOT}/tests/survival/outages.csv", {options}); {code}"#)
}

#[test]
fn cumulative_incidence_agrees_with_r() {
    agrees_with_r("incidence", 1e-7, &on_outages(&format!(r#"let c = t.cumulative_incidence("disk"); {OF_CURVE}"#)));
    let both = r#"[t.cumulative_incidence("disk").at(9) + t.cumulative_incidence("power").at(9),
        1 - kaplan_meier(t.uptimes()).sf(9)]"#;
    are_equal(&on_outages(both), 1e-12);
    fails(&on_outages(r#"t.cumulative_incidence("dsk")"#), &["did you mean `disk`"]);
}

/// With every host in service throughout, the curve is the mean of their counts, and its error that of a mean.
#[test]
fn mean_cumulative_failures_have_the_error_of_a_mean_over_hosts() {
    let t = outages([(0, 10.0, 12.0), (0, 30.0, 35.0), (0, 40.0, 41.0), (1, 30.0, 100.0)], 4, 100.0);
    gives!(&format!("{t}.mean_cumulative().at([9, 10, 30, 99])"), [0, 0.25, 0.75, 1]);
    gives!(&format!("{t}.mean_cumulative().steps().se[-1]"), 6_f64.sqrt() / 4.0);
}

/// Host `b` is in service from 20 to 60. The influences are ±(1/2 − 1/4) at 30, and nothing when `a` is alone.
#[test]
fn a_host_counts_only_while_it_is_in_service() {
    let folder = Folder::new();
    let a = "a,0,10,up\na,10,11,down\na,11,70,up\na,70,71,down\na,71,100,up";
    folder.write("log.csv", format!("host,start,end,state\n{a}\nb,20,30,up\nb,30,31,down\nb,31,60,up\n"));
    let steps = folder.eval(r#"let s = read_trace("log.csv").mean_cumulative().steps(); [s.value, s.se]"#);
    assert_like(&steps, &json!([[1, 1.5, 2.5], [0, 0.125_f64.sqrt(), 0.125_f64.sqrt()]]));
}

#[test]
fn a_forest_plot_has_a_row_for_each_term() {
    let text = Folder::new().run(&["eval", &on_lives("plot(cox(d, o))")]).ok().stdout;
    let rows = text.lines().filter(|line| line.contains('●')).filter_map(|line| line.split_whitespace().next());
    assert_eq!(Vec::from_iter(rows), ["load", "model=b", "model=c"]);
    let both = eval(&on_lives(r#"let f = aft(d, "weibull", o); [f.plot(#{ terms: "load" }), f.coefficients[1]]"#));
    assert_like(&both[0]["series"][1]["points"], &json!([{ "x": both[1]["time_ratio"] }]));
}
