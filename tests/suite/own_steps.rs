//! Closures and matrices in place of the papers' choices.

use crate::support::{fails, gives};

const HOSTS: &str = "let t = join_traces([1, 30].map(|m| generate_trace(#{ name: `m${m}`, hosts: 10, up: gamma(2, m), down: exponential(1), cycles: 40 })));
    let s = subsample(t.uptimes_by_host(), 30);";

#[test]
fn a_closure_serves_wherever_a_metric_is_named() {
    let everywhere = r#"let outcomes = |metric| {
            let o = #{ metric: metric };
            let found = kmeans(s, centroids(s[[0, 1, 2]], [0, 1, 2]), o);
            [distance_matrix(s, o).values, found.labels, dunn_index(s, found.labels, o), cdf_distance([3, 1], [2, 5, 4], metric),
                cluster_hosts(t, o + #{ method: "kmeans", seed: 1 }), cluster_hosts(t, o + #{ method: "hierarchical", seed: 1 })]
        };
        let json = |metric| to_json(outcomes.call(metric));
        [json.call("ks") == json.call(|a, b| cdf_distance(a, b, "ks")), json.call("ks") == json.call("cvm")]"#;
    gives!(&format!("{HOSTS} {everywhere}"), [true, false]);
    gives!("cdf_distance([3, 1], [9, 4, 7], |a, b| 10 * a[0] + b[0])", 14);
    fails(
        &format!("{HOSTS} distance_matrix(s, #{{ metric: |a, b| -1 }})"),
        &["at least 0, not -1", "measuring the distance"],
    );
    fails(&format!("{HOSTS} dunn_index(s, vector(0..20) % 2, #{{ metric: 3 }})"), &["a closure of two samples"]);
}

/// The points 0, 1, 5 and 12 on a line: 0 and 1 join, then 5 at a mean of 4.5, and then 12 at a mean of 10.
#[test]
fn linkage_takes_any_distances() {
    for distances in [
        "[1, 5, 12, 4, 11, 7]",
        "[[0, 1, 5, 12], [1, 0, 4, 11], [5, 4, 0, 7], [12, 11, 7, 0]]",
        r#"table(#{ name: ["a", "b", "c", "d"], a: [0, 1, 5, 12], b: [1, 0, 4, 11], c: [5, 4, 0, 7], d: [12, 11, 7, 0] })"#,
        "distance_matrix([0, 1, 5, 12], #{ metric: |a, b| abs(a - b) })",
        "distance_matrix(table(#{ x: [0, 1, 5, 12] }), #{ metric: |a, b| abs(a.x - b.x) })",
    ] {
        gives!(&format!("linkage({distances}).height"), [1, 4.5, 10]);
    }
    gives!(r#"distance_matrix(table(#{ host: ["p", "q"] }), #{ metric: |a, b| 1 }).hosts"#, ["p", "q"]);
    fails("linkage([1, 2])", &["no upper triangle"]);
    fails("linkage([1, (), 2])", &["item 1"]);
    fails("linkage([[0, 1], [2, 0]])", &["symmetric"]);
    fails("linkage([[1, 1], [1, 1]])", &["to itself must be 0"]);
    fails("linkage([[0, 1, 2], [1, 0, 2]])", &["square"]);
}

#[test]
fn hosts_are_screened_by_tests_of_ones_own() {
    let own = r#"let mine = screen_hosts(t, #{ tests: ["runs", #{ trend: |xs| kendall_test(xs), short: |xs| if mean(xs) < 20 { 1 } else { 0 } }] });
        let usual = screen_hosts(t);
        [mine.columns().extract(4), all(mine.down_trend == usual.down_kendall), sum(mine.up_short), any(mine.passed[10..]), any(mine.passed)]"#;
    gives!(
        &format!("{HOSTS} {own}"),
        [["up_runs", "up_short", "up_trend", "down_runs", "down_short", "down_trend", "passed"], true, 10, false, true]
    );
    gives!(
        &format!(
            "{HOSTS} [sum(screen_hosts(t, #{{ tests: [] }}).passed), sum(screen_hosts(t, #{{ tests: |xs| () }}).passed)]"
        ),
        [20, 0]
    );
    gives!(&format!("{HOSTS} test_hosts(s, |xs| #{{ statistic: xs.len(), p_value: 0.5 }})[3]"), { "n": 30, "statistic": 30, "p_value": 0.5 });
    fails(&format!("{HOSTS} screen_hosts(t, #{{ tests: [|xs| true] }})"), &["from 0 to 1", "testing the host `m1-"]);
    fails(&format!("{HOSTS} screen_hosts(t, #{{ tests: [|xs| 1, |xs| 0] }})"), &["two tests are named"]);
}

#[test]
fn nodes_are_ranked_by_a_score_of_ones_own() {
    let nodes = r#"let node = |name, cpu| usage(#{ cpu: cpu }, #{ step: 1, host: name });
        let u = join_usage([node.call("old", [3, 3, 3, 3, 3, 3, 3, 3, 3]), node.call("roomy", [8, 8, 8, 8, 0, 8, 8, 8, 8]), node.call("full", vector(0..9) * 0)]);
        let order = |rank| select_nodes(u, #{ cpu: #{ at_least: 2 } }, #{ history: 2, all: true, rank: rank }).host;"#;
    gives!(
        &format!(
            "{nodes} [order.call(()), order.call(|n| n.headroom), order.call(|n| sum(concat([n.periods, [0]]))), order.call(|n| -infinity())]"
        ),
        [["old", "roomy", "full"], ["roomy", "old", "full"], ["roomy", "old", "full"], ["old", "roomy", "full"]]
    );
    fails(&format!("{nodes} order.call(|n| n.host)"), &["must be a number", "ranking the host `old`"]);
}

#[test]
fn capacity_is_predicted_by_a_rule_of_ones_own() {
    let predict = |rule: &str| {
        format!(
            r#"let p = usage(#{{ cpu: [100, 80, 100, 90, 90, 45, 60] }}, #{{ step: 60 }}).predict_capacity("cpu", #{{ history: 180, confidence: 0.7, predictor: {rule} }});"#
        )
    };
    // It promises 80, 90 and 45, where 90, 45 and 60 come.
    gives!(&format!("{} [p.predictions.own, p.next.own, p.own]", predict("|past| min(past.means)")), [[80, 90, 45], [45], { "miss_rate": 1.0 / 3.0, "judged": 3, "expected": 0.3 }]);
    gives!(
        &format!(
            "{} [all(p.predictions.own == p.predictions.published), p.own.miss_rate == p.published.miss_rate]",
            predict("|past| past.current * min(past.ratios)")
        ),
        [true, true]
    );
    fails(&predict("|past| ()"), &["finite number", "predicting for the host"]);
}

#[test]
fn the_parts_of_a_failure_model_can_be_closures() {
    let model =
        "let model = failure_model(#{ basic_value: 10, zero_runs: 0, positive_runs: 2, multiples: exponential(4) });";
    gives!(
        &format!(
            "{model} generate_failures(model + #{{ multiples: |past| 2 * (past.multiple ?? 0.5) }}, #{{ failures: 5 }})"
        ),
        [0, 10, 30, 70, 150]
    );
    gives!(
        &format!(
            "{model} generate_failures(failure_model(model + #{{ multiples: 1, zero_runs: |past| if past.time == 20 {{ 2 }} else {{ 0 }} }}), #{{ span: 45 }})"
        ),
        [0, 10, 20, 20, 20, 30, 40]
    );
    let o = "#{ failures: 50, seed: 3 }";
    gives!(
        &format!(
            "{model} all(generate_failures(model, {o}) == generate_failures(model + #{{ multiples: |past| exponential(4) }}, {o}))"
        ),
        true
    );
    fails(
        &format!("{model} generate_failures(model + #{{ multiples: |past| -1 }}, {o})"),
        &["negative", "drawing from `multiples`"],
    );
    fails(
        &format!(r#"{model} write_failure_model(model + #{{ multiples: |past| 1 }}, "m.json")"#),
        &["cannot be saved"],
    );
}

#[test]
fn the_best_task_size_follows_a_formula_of_ones_own() {
    let code = r#"import "std/volatile" as volatile;
        volatile::best_size(#{ hosts: 1, rate: 1, speed: 1, lengths: vector([1000]) }, 5, |pool, size, overhead| size * exp(-size / 70)).size"#;
    gives!(code, within 0.005, 70);
}
