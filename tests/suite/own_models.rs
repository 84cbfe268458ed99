//! Minimising, finding roots, least squares, and the families that are fitted on request.

use crate::support::{Folder, fails, gives};

#[test]
fn the_minimum_comes_back_in_the_shape_of_the_start() {
    gives!("minimize(|p| (1 - p[0]) ** 2 + 100 * (p[1] - p[0] ** 2) ** 2, [-1.2, 1])", within 1e-6, { "at": [1, 1], "converged": true });
    gives!("minimize(|x| (x - 3) ** 2 + 1, 0)", within 1e-6, { "at": 3, "value": 1 });
    // Parameters of very different sizes, each far from its start.
    gives!("minimize(|p| (ln(p.rate / 3e-9)) ** 2 + (p.span / 4e7 - 1) ** 2, #{ rate: 1, span: 1 }, #{ low: 0 }).at", within 1e-5, { "rate": 3e-9, "span": 4e7 });
    gives!("minimize(|p| sum((p - vector(1..=8)) ** 2 * vector(1..=8)), vector(0..8) * 0).at", within 1e-5, [1, 2, 3, 4, 5, 6, 7, 8]);
    gives!("minimize(|x| if x > 1 { x - ln(x - 1) }, 9).at", within 1e-6, 2);
}

#[test]
fn the_closure_is_called_only_inside_its_bounds() {
    let inside =
        "|p| { if p[0] <= 0 || p[1] <= -1 || p[1] >= 2 || p[2] >= 5 { throw p } p[0] - p[1] + (p[2] - 4) ** 2 }";
    let code = format!(
        "let found = minimize({inside}, [3, 0, 5], #{{ low: [0, -1, ()], high: [(), 2, 5] }}); [found.at + 1, found.converged]"
    );
    gives!(&code, within 1e-6, [[1, 3, 5], true]);
    fails("minimize(|p| p.a, #{ a: -1 }, #{ low: 0 })", &["`a` starts at -1, outside its bounds"]);
    fails("minimize(|p| p.a, #{ a: 1 }, #{ low: #{ b: 0 } })", &["no key `b`"]);
    fails("minimize(|x| x, 1, #{ low: 1, high: 1 })", &["must lie below"]);
}

/// A normal sample's mean has the error σ / √n, and its σ has σ / √(2n). Here σ² is 5, in units of a million.
#[test]
fn standard_errors_are_those_of_the_likelihood() {
    let code = "let xs = vector([1, 3, 5, 7]) * 1e6;
        minimize(|p| -sum(ln(normal(p.mu, p.sigma).pdf(xs))), #{ mu: 1e6, sigma: 5e6 }, #{ low: #{ sigma: 0 }, std_errors: true })";
    let sigma = 5_f64.sqrt() * 1e6;
    gives!(code, within 1e-4, { "at": { "mu": 4e6, "sigma": sigma }, "std_errors": { "mu": sigma / 2.0, "sigma": sigma / 8_f64.sqrt() } });
    // Half the quadratic form of the inverse of [[2, 1], [1, 1]].
    gives!("minimize(|p| (p[0] ** 2 - 2 * p[0] * p[1] + 2 * p[1] ** 2) / 2, [1, 1], #{ std_errors: true }).std_errors", within 1e-4, [2_f64.sqrt(), 1]);
}

#[test]
fn a_search_says_what_it_could_not_find() {
    let folder = Folder::new();
    let on_bound = "minimize(|p| p.a + (p.b - 1) ** 2 / 2, #{ a: 1, b: 3 }, #{ low: 0, std_errors: true }).std_errors";
    gives!(on_bound, within 1e-4, { "a": null, "b": 1 });
    folder.warns(on_bound, "no standard error for `a`");
    folder.warns("minimize(|p| (p[0] + p[1] - 1) ** 2, [3, 4], #{ std_errors: true })", "parameter 0, parameter 1");
    gives!(
        "[minimize(|x| -x, 1).converged, minimize(|p| sum(p * p), [5, 5], #{ steps: 3 }).converged]",
        [false, false]
    );
    folder.warns("minimize(|x| -x, 1)", "did not converge");
    fails("minimize(|x| (), 1)", &["no finite value at `start`"]);
    fails(r#"minimize(|x| "low", 1)"#, &["must be a number", "while trying 1"]);
    fails("minimize(|p| weibull(p.shape, 1).mean(), #{ shape: -2 })", &["shape must be positive", "#{ shape: -2 }"]);
}

#[test]
fn a_root_is_found_to_the_last_digits() {
    gives!("[find_root(|x| cos(x) - x, 0, 1), find_root(|x| x * 1e12 - 3, 0, 1e9), find_root(|x| x - 2, 2, 5)]", within 1e-14, [0.739_085_133_215_160_7, 3e-12, 2]);
    fails("find_root(|x| x * x + 1, -1, 2)", &["change its sign", "2 and 5"]);
    fails("find_root(|x| x, 1, -1)", &["`low` must lie below `high`"]);
}

const RACKS: &str = r#"let t = table(#{ x: 1..=12, rack: map(0..12, |i| ["b", "a", "c"][i % 3]), host: floor(vector(0..12) / 3),
    y: [2.3, 2.9, 6.1, 4.8, 5.2, 9.9, 8.4, 7.7, 12.6, 10.1, 11.9, 15.2] }); let model = #{ response: "y", terms: ["x", "rack"] };"#;

#[test]
fn least_squares_match_statsmodels() {
    gives!(&format!("{RACKS} let m = linear_model(t, model); let c = m.coefficients; [c.term, c.coef, c.se, c.p_value, c.low, m.r_squared, m.sigma]"), within 1e-9, [
        ["intercept", "x", "rack=b", "rack=c"],
        [0.677_777_777_777_77, 0.961_111_111_111_112, 0.436_111_111_111_1, 3.063_888_888_888_89],
        [0.401_724_676_923_615, 0.046_080_980_785_172_7, 0.381_387_978_472_653, 0.381_387_978_472_653],
        [0.130_052_227_882_555, 2.928_919_725_748e-8, 0.285_899_101_753_779, 4.237_288_253_697e-5],
        [-0.248_600_988_421_644, 0.854_848_178_866_24, -0.443_371_144_363_996, 2.184_406_633_413_8],
        0.987_011_699_853_221, 0.535_412_613_473_634
    ]);
    // From four fits by statsmodels, each without one host.
    gives!(&format!(r#"{RACKS} let c = linear_model(t, model + #{{ cluster: "host" }}).coefficients; [c.se, c.p_value]"#), within 1e-8, [
        [3.16377120281e-01, 5.05076272276e-03, 5.16604944744e-01, 4.46476187937e-01],
        [1.21587421568e-01, 3.20020409030e-07, 4.60562972231e-01, 6.33584332197e-03]
    ]);
    // A term in Unix seconds loses no digits.
    gives!(&format!(r#"{RACKS} linear_model(t.add_column("x", t.x + 1.7e9), model).coefficients[1].coef"#), within 1e-12, 0.961_111_111_111_111);
    gives!(
        &format!(r#"{RACKS} linear_model(t, #{{ response: "y", terms: "host", factors: "host" }}).coefficients.term"#),
        ["intercept", "host=1", "host=2", "host=3"]
    );
}

#[test]
fn a_regression_names_the_term_that_is_to_blame() {
    let with = |column: &str| {
        format!(r#"{RACKS} linear_model(t.add_column("z", {column}), model + #{{ terms: ["x", "z"] }})"#)
    };
    fails(&with("2 * t.x - 1"), &["`z` is collinear"]);
    fails(&with("0.1"), &["`z` has one value"]);
    fails(&with("t.x * infinity()"), &["`z` holds a value that is infinite"]);
    fails(&format!("{RACKS} linear_model(t.head(4), model)"), &["4 coefficients need more rows"]);
    let of_one_host = format!(
        r#"{RACKS} let m = linear_model(t.add_column("z", t.host == 3), #{{ response: "y", terms: ["x", "z"], cluster: "host" }});
        is_finite(m.coefficients.se)"#
    );
    gives!(&of_one_host, [true, true, false]);
    Folder::new().warns(&of_one_host, "no standard error for `z`");
    let gappy = with("if_else(t.x == 2, (), t.y ** 2)");
    Folder::new().warns(&gappy, "1 row with no value for `z`");
    gives!(&format!("let m = {{ {gappy} }}; [m.n, is_finite(m.residuals)[..3]]"), [11, [true, false, true]]);
}

#[test]
fn the_loglogistic_matches_scipy() {
    gives!("let d = loglogistic(2.5, 10); [d.pdf(4), d.sf(1e4), d.quantile(0.9), d.mean(), d.variance()]", within 1e-8,
        [0.052_155_870_966_1, 3.162_277_562e-8, 24.082_246_852_8, 13.213_063_996_8, 252.998_672_663]);
    let sample = "durations([3, 8, 20, 24, 5, 11, 2, 40], [false, false, false, true, false, false, false, true])";
    gives!(&format!(r#"fit({sample}, "loglogistic")"#), within 1e-6, { "params": { "shape": 1.315_733_65, "scale": 10.277_954_5 }, "loglik": -22.901_232_25 });
}

/// The values are of the matrix exponential at 60 digits, by mpmath.
#[test]
fn a_coxian_keeps_its_digits_with_equal_means_and_far_into_the_tail() {
    gives!("let d = coxian([40, 0.02, 700, 700], [0.9, 0.3, 0.5]); let xs = [0.001, 30, 5000, 200000]; [d.pdf(xs), d.sf(xs)]", within 1e-11, [
        [0.003_268_064_501_808_73, 0.008_726_087_440_257_59, 1.306_861_615_066_02e-6, 4.830_833_091_875_51e-126],
        [0.999_997_112_765_733, 0.613_263_370_696_738, 0.001_027_990_206_182_11, 3.393_379_920_264e-123]
    ]);
    fails("coxian([1, 2], [0.5, 0.5])", &["each phase but the last"]);
}

#[test]
fn the_new_families_are_fitted_on_request_and_can_be_saved() {
    let xs = "let xs = lognormal_mixture([0.3, 0.7], [6, 1], [0.4, 0.5]).sample(3000, #{ seed: 1 });";
    gives!(
        &format!(
            "{xs} fit_all(xs).family.filter(|name| name.contains(\"mixture\") || name in [\"coxian\", \"loglogistic\"])"
        ),
        []
    );
    let asked = r#"#{ families: ["weibull", "loglogistic", "coxian", "weibull_mixture", "lognormal_mixture"], components: 2, phases: 2 }"#;
    gives!(&format!("{xs} fit_all(xs, {asked})[0].dist"), within 0.08, { "family": "lognormal_mixture", "params": { "weights": [0.7, 0.3], "mus": [1, 6], "sigmas": [0.5, 0.4] } });
    for made in
        ["loglogistic(2, 3)", "coxian([1, 4], [0.5])", "coxian([2], [])", "weibull_mixture([0.5, 0.5], [1, 2], [9, 3])"]
    {
        gives!(&format!(r#"write_law({made}, "d.json"); read_law("d.json").sf(2) == {made}.sf(2)"#), true);
    }
    fails(r#"fit([1, 2, 5], "weibull", #{ components: 2 })"#, &["`components` goes with"]);
}

#[test]
fn a_fit_says_when_the_data_cannot_carry_it() {
    let folder = Folder::new();
    folder.warns(r#"fit([1, 2, 3, 5, 8, 13, 21], "weibull_mixture")"#, "only 1 component of the 2");
    // More regular than any Coxian of two phases, so the best is an Erlang of the same mean.
    let regular = r#"fit(linspace(9, 11, 200), "coxian")"#;
    folder.warns(regular, "edge of the family");
    gives!(regular, within 1e-4, { "params": { "means": [5, 5], "onward": [1] }, "std_errors": { "means": [null, null] } });
    let immune = "let xs = concat([exponential(1).quantile(linspace(0.002, 0.998, 300)), vector(0..200) * 0 + 50]); let xs = durations(xs, xs == 50);";
    fails(&format!(r#"{immune} fit(xs, "coxian")"#), &["never ends", "phases: 1"]);
    fails(&format!(r#"{immune} fit(xs, "weibull_mixture")"#), &["beyond nearly every value", "components: 1"]);
}

/// The lengths that were running at the start are the time left of a length-biased draw.
#[test]
fn the_new_families_allow_for_unseen_starts() {
    for (truth, family) in [
        ("weibull_mixture([0.5, 0.5], [1.5, 3], [2, 30])", "weibull_mixture"),
        ("coxian([2, 20], [0.5])", "coxian"),
        ("loglogistic(3, 12)", "loglogistic"),
    ] {
        let code = format!(
            r#"let t = generate_trace(#{{ hosts: 1500, up: {truth}, down: 0.01, span: 40, seed: 1 }});
            let xs = t.uptimes(#{{ unseen_starts: "equilibrium" }}); [any(xs.unseen_starts), fit(xs, "{family}").dist.mean() / {truth}.mean()]"#
        );
        gives!(&code, within 0.05, [true, 1]);
    }
}
