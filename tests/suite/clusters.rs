//! Screening, clustering, and the study that joins them.

use serde_json::{Value, json};

use crate::support::{Folder, assert_like, eval, fails, gives};

/// Five hosts whose complete uptimes are these, as `s`.
const FIVE: &str = r#"let rows = [];
    for (lengths, host) in [[1, 2, 3, 4], [2.5, 3.5, 4.5, 5.5], [10, 11, 12, 13], [3.25, 9, 10.5, 20], [0.125, 0.25, 1.5, 2.25]] {
        let now = 0;
        for length in lengths { now += length; rows.push(#{ host: host, start: now, end: now + 1 }); now += 1 }
    }
    let s = trace(rows, #{ layout: "outages", from: 0, to: 100 }).uptimes_by_host();"#;

const PLANTED: &str = r#"let laws = [weibull(0.5, 1), gamma(3, 5), gamma(0.4, 900)];
    let t = join_traces(laws.map(|up, i| generate_trace(#{ name: `c${i}`, hosts: 40 * (i + 1), up: up, down: exponential(1), cycles: 120 }).add_attribute("truth", i)));
    let truth = t.per_host().truth;"#;

#[test]
fn distances_and_linkage_match_scipy() {
    gives!(
        &format!("{FIVE} distance_matrix(s).values"),
        [0.25, 0.6875, 0.5, 0.25, 0.6875, 0.3125, 0.6875, 0.1875, 0.6875, 0.6875]
    );
    gives!(
        &format!(
            "{FIVE} let tree = linkage(distance_matrix(s)); [tree.height, tree.size, cut_tree(tree, #{{ k: 2 }}), cut_tree(tree, #{{ height: 0 }})]"
        ),
        [[0.1875, 0.25, 0.46875, 0.59375], [2, 2, 3, 5], [0, 0, 1, 1, 0], [0, 1, 2, 3, 4]]
    );
    fails("cut_tree(table([#{ left: 0, right: 0, height: 1 }]), #{ k: 1 })", &["not a whole table"]);
}

#[test]
fn centroids_and_the_dunn_index() {
    // The pool 1, 2, 2.5, 3, 3.5, 4, 4.5, 5.5 at the shares 1/8, 3/8, 5/8 and 7/8.
    gives!(&format!("{FIVE} centroids(s[0..2], [7, 7])"), [[1.875, 2.8125, 3.6875, 4.625]]);
    let by_steps = r#"let c = centroids(s[0..3], [0, 0, 1]);
        let within = [mean([0, 1].map(|h| cdf_distance(s[h].complete, c[0], "ks"))), cdf_distance(s[2].complete, c[1], "ks")];
        dunn_index(s[0..3], [0, 0, 1], #{ metric: "ks" }).index == cdf_distance(c[0], c[1], "ks") / max(within)"#;
    gives!(&format!("{FIVE} {by_steps}"), true);
}

#[test]
fn every_method_finds_clusters_that_are_far_apart() {
    for method in ["kmeans", "hierarchical", "mixture"] {
        gives!(
            &format!(
                r#"{PLANTED} let c = cluster_hosts(t, #{{ method: "{method}", k: 3 }}); [c.k, mean(c.labels == truth) > 0.97]"#
            ),
            [3, true]
        );
    }
    gives!(&format!(r#"{PLANTED} cluster_hosts(t, #{{ method: "kmeans", size: 120 }}).k"#), 3);
    fails(
        &format!(r#"{PLANTED} cluster_hosts(t, #{{ method: "kmeans", size: 121 }})"#),
        &["none of the 240 hosts has 121"],
    );
}

#[test]
fn the_mixture_chooses_its_size_and_each_family() {
    let found = eval(&format!(
        "{PLANTED} let c = cluster_hosts(t); [c.k, c.laws, c.weights, c.labels == classify_hosts(t.uptimes_by_host(), laws, [1, 2, 3])]"
    ));
    let laws = json!([
        { "family": "weibull", "params": { "shape": 0.5, "scale": 1 } },
        { "family": "gamma", "params": { "shape": 3, "scale": 5 } },
        { "family": "gamma", "params": { "shape": 0.4, "scale": 900 } },
    ]);
    crate::support::assert_close(&found, &json!([3, laws, [1.0 / 6.0, 1.0 / 3.0, 0.5], vec![true; 240]]), 0.08);
    // With one cluster it is a plain fit, which checks the interpolated Weibull likelihood.
    for (law, family) in [("weibull(0.45, 3e4)", "weibull"), ("gamma(2, 1e-6)", "gamma")] {
        let code = format!(
            r#"let t = generate_trace(#{{ hosts: 50, up: {law}, down: 1e-6, cycles: 200 }}); let m = cluster_hosts(t, #{{ k: 1 }});
            let f = fit(t.uptimes(), "{family}", #{{ zeros: "drop" }}); [abs(m.scores.loglik[0] - f.loglik) < 0.05, m.laws[0].params.shape / f.params.shape]"#
        );
        gives!(&code, within 1e-3, [true, 1]);
    }
    gives!("cluster_hosts(generate_trace(#{ hosts: 300, up: gamma(0.4, 9), down: 1, cycles: 60 })).k", 1);
    gives!("cluster_hosts(generate_trace(#{ hosts: 5, up: 3, down: 1, cycles: 9 })).k", 1);
}

#[test]
fn agreement_between_labellings() {
    // Of 15 pairs, 6 are together in one, 3 in the other and 2 in both: (2 − 1.2) / (4.5 − 1.2).
    gives!(
        r#"[adjusted_rand([0, 0, 0, 1, 1, 1], ["a", "a", "b", "b", "c", "c"]), adjusted_rand([1, 1, 0], [5, 5, 9])]"#,
        [0.8 / 3.3, 1]
    );
    let labels = "let a = []; let b = []; for (n, cell) in [10, 20, 5, 30, 10, 15] { for i in 0..n { a.push(div(cell, 3)); b.push(cell % 3) } }";
    gives!(&format!("{labels} independence_test(a, b)"), within 1e-10, { "statistic": 14.6103896104, "p_value": 0.000672038582137, "df": 2, "cramers_v": 0.402911482013 });
}

#[test]
fn screening_passes_independent_hosts_and_catches_others() {
    let passed = |quirk: &str| {
        eval(&format!(
            "mean(screen_hosts(generate_trace(#{{ hosts: 3000, up: weibull(0.5, 9), down: exponential(1), cycles: 150, {quirk} }})).passed)"
        ))
    };
    // Six tests at 5% pass 0.95⁶ = 0.735 if they are independent; the standard error is 0.008.
    assert!((0.71..0.77).contains(&passed("").as_f64().unwrap()));
    assert!(
        passed("persistence: 0.6").as_f64().unwrap() < 0.02
            && passed("pattern: logspace(1, 100, 150)").as_f64().unwrap() < 0.02
    );
    gives!("screen_hosts(generate_trace(#{ hosts: 1, up: 5, down: exponential(1), cycles: 29 }))", [{ "uptimes": 29, "downtimes": 29, "enough": false, "passed": false }]);
    gives!("screen_hosts(generate_trace(#{ hosts: 1, up: 4, down: 1, cycles: 30 }))", [{ "enough": true, "up_runs": null, "passed": false }]);
    let same = r#"let t = generate_trace(#{ hosts: 3, up: gamma(1, 1), down: gamma(1, 1), cycles: 40 });
        [test_hosts(t.downtimes_by_host(), "kendall").p_value[2], screen_hosts(t).down_kendall[2]] == [1, 1].map(|i| kendall_test(t.downtimes_by_host()[2]).p_value)"#;
    gives!(same, true);
}

#[test]
fn planted_benchmark_gaps_are_removed_and_nothing_else() {
    let code = "let t = generate_trace(#{ hosts: 50, up: gamma(0.3, days(13)), down: exponential(60), cycles: 40 });
        let marked = t.interrupt_uptimes(days(5), 60);
        let mended = marked.bridge_outages(120, #{ after: [days(5) - 1e-3, days(5) + 1e-3] });
        [marked.summary().failures > t.summary().failures + 500, mended.intervals(), t.intervals()]";
    let found = eval(code);
    assert!(found[0] == true && found[1] == found[2]);
}

#[test]
fn joined_traces_keep_windows_causes_and_attributes() {
    let code = r#"let a = trace([#{ host: "b", start: 10, end: 20, cause: "power" }], #{ layout: "outages", from: 0, to: 50 }).add_attribute("site", "x");
        let b = trace([#{ host: "a", start: 60, end: 90, cause: "disk" }], #{ layout: "outages", from: 40, to: 100 });"#;
    gives!(&format!(r#"{code} let t = join_traces([a, b]); [t.per_host(), t.summary(#{{ by: "cause" }})]"#), [
        [{ "host": "a", "up": 30, "unknown": 40, "site": null }, { "host": "b", "up": 40, "unknown": 50, "site": "x" }],
        [{ "cause": "disk", "down": 30 }, { "cause": "power", "down": 10 }],
    ]);
    fails(&format!("{code} join_traces([a, a])"), &["host `b`"]);
}

const SMALL: [&str; 10] = [
    "--set",
    "hosts=300",
    "--set",
    "runs=20",
    "--set",
    "fluid_jobs=400",
    "--set",
    "pinned_jobs=60",
    "--set",
    "rates=[1]",
];

#[test]
fn the_study_runs_small_on_any_threads_and_judges_only_what_it_can() {
    let folder = Folder::new();
    for threads in ["1", "3"] {
        folder.run(&[&["run", "seti", "--quiet", "--threads", threads, "--out", threads], &SMALL[..]].concat()).ok();
    }
    assert_eq!(folder.read("1/results.json"), folder.read("3/results.json"));
    let results: Value = serde_json::from_str(&folder.read("1/results.json")).unwrap();
    let claim = |name: &str| results["claims"].as_array().unwrap().iter().find(|claim| claim["claim"] == name).unwrap();
    assert_like(
        claim("Bernoulli's time over Billiard's, pinned"),
        &json!({ "published": 10, "verdict": "no verdict" }),
    );
    assert_like(claim("All downtimes: lognormal mu (ln h)"), &json!({ "published": -0.586, "verdict": "disagrees" }));
}

#[test]
fn long_lived_hosts_are_set_aside_first_and_the_paper_scale_can_stop_at_the_models() {
    // Of 2,400 hosts, half are set aside. Of the other 1,200, a quarter are not random, in three equal kinds.
    let kinds =
        r#"import "std/seti" as seti; seti::population(2400, 0.25, 0.5).summary(#{ by: "kind" }).sorted("kind").hosts"#;
    gives!(kinds, within 0.03, [1200, 100, 100, 900, 100]);
    let folder = Folder::new();
    let settings =
        ["scale=paper", "hosts=400", "compared_hosts=30", "simulate=false"].map(|setting| ["--set", setting]);
    folder.run(&[&["run", "seti", "--out", "run"], settings.as_flattened()].concat()).ok();
    let [results, run]: [Value; 2] =
        ["run/results.json", "run/run.json"].map(|file| serde_json::from_str(&folder.read(file)).unwrap());
    assert!(results["records"]["models"].is_array() && results["records"]["busy"].is_null());
    assert_like(&run["parameters"], &json!({ "pinned_jobs": 250000, "long_lived": 0.76 }));
}

#[test]
fn the_study_takes_a_trace_or_says_why_it_cannot() {
    let folder = Folder::with_examples();
    folder.eval(r#"import "std/seti" as seti; write_trace(seti::random_hosts(60), "hosts.csv")"#);
    let stdout = folder
        .run(&[&["run", "seti", "--set", "input=hosts.csv", "--set", "method=kmeans"], &SMALL[..]].concat())
        .ok()
        .stdout;
    assert!(stdout.contains("Nodes driven by the models and by the trace"), "{stdout}");
    let few = ["run", "seti", "--set", "input=examples/outages.csv", "--set", r#"read=#{ layout: "outages" }"#];
    folder.run(&few).failed_with(1, &["Of 44 hosts, 44 have under 30", "0 fail", "0 remain"]);
}
