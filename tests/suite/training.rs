//! `simulate_training` on logs small enough to work by hand, and against Daly's formula.

use crate::support::{Folder, fails, gives, outages};

/// Code for a job that saves for 10 s after each 100 s of work, and restarts in 20 s.
fn job(failures: &[(usize, f64, f64)], hosts: usize, options: &str) -> String {
    let names = Vec::from_iter((0..hosts).map(|host| format!("h{host}")));
    let trace = outages(failures.iter().copied(), hosts, 1000.0)
        .replace(&format!("fleet: {hosts}"), &format!("fleet: {names:?}"));
    let racks = Vec::from_iter((0..hosts).map(|host| host / 2));
    format!(
        r#"let t = {trace}.add_attribute("rack", {racks:?});
        let run = simulate_training(t, #{{ every: 100, cost: 10, restart: 20, ties: "name" }} + #{{ {options} }}); run"#
    )
}

#[test]
fn every_second_is_accounted_for() {
    // Two saves by 220, and 30 s lost at 250. Detection ends at 255, and the repair at 300. From 320 there are six
    // whole periods and 20 s of work.
    gives!(&job(&[(0, 250.0, 300.0)], 2, "nodes: 2, detect: 5"), {
        "elapsed": 1000, "finished": false, "interruptions": 1, "goodput": 0.82,
        "time": { "useful": 820, "lost": 30, "saving": 80, "detecting": 5, "waiting": 45, "restarting": 20 },
    });
    let events = job(&[(0, 250.0, 300.0)], 2, "nodes: 2, work: 300") + ".events";
    gives!(
        &format!("{events}.rows().map(|row| [row.time, row.event, row.host, row.lost, row.resumed, row.nodes])"),
        [[0, "start", "", 0, 0, 2], [250, "interruption", "h0", 30, 300, 2], [420, "finish", "", 0, null, 0]]
    );
}

#[test]
fn at_one_instant_the_step_ends_then_hosts_change_then_the_job_picks() {
    gives!(&job(&[(0, 110.0, 500.0)], 2, "nodes: 1, work: 200"), { "elapsed": 230, "time": { "lost": 0 } });
    gives!(&job(&[(0, 109.0, 500.0)], 2, "nodes: 1, work: 200"), { "elapsed": 339, "time": { "lost": 100, "saving": 19 } });
    gives!(&job(&[(0, 100.0, 500.0)], 2, "nodes: 1, work: 100"), { "elapsed": 100, "interruptions": 0 });
    // The spare that fails at the same instant is never picked.
    gives!(&job(&[(0, 50.0, 500.0), (1, 50.0, 500.0)], 3, "nodes: 1"), { "interruptions": 1 });
    gives!(&job(&[(0, 50.0, 500.0), (1, 55.0, 500.0)], 4, "nodes: 2, detect: 5"), { "interruptions": 1 });
    gives!(&job(&[(0, 50.0, 500.0), (1, 55.0, 500.0)], 4, "nodes: 2"), { "interruptions": 2, "time": { "restarting": 25 } });
}

#[test]
fn a_hold_is_never_shortened() {
    let waiting = |failures, options: &str| job(failures, 1, &format!("nodes: 1, {options}")) + ".time.waiting";
    let twice = &[(0, 100.0, 110.0), (0, 150.0, 160.0)];
    gives!(&waiting(twice, "probation: 30"), 80);
    gives!(&waiting(twice, "probation: 45"), 105);
    gives!(&waiting(twice, "quarantine: #{ failures: 2, within: 51, duration: 300 }"), 320);
    gives!(&waiting(twice, "quarantine: #{ failures: 2, within: 50, duration: 300 }"), 20);
    gives!(&waiting(twice, "quarantine: #{ failures: 2, within: 60, duration: infinity() }"), 860);
    let again_while_held = &[(0, 100.0, 110.0), (0, 150.0, 160.0), (0, 400.0, 410.0)];
    gives!(&waiting(again_while_held, "probation: 5, quarantine: #{ failures: 2, within: 60, duration: 300 }"), 325);
}

#[test]
fn each_rule_picks_its_own_spare() {
    // At 500, h1 has been up since 400 after one failure, h2 since 300 after two, and h3 since 450 after one.
    let failures = [(0, 500.0, 999.0), (1, 0.0, 400.0), (2, 0.0, 100.0), (2, 200.0, 300.0), (3, 0.0, 450.0)];
    let marks = [(1, 600.0, 999.0), (2, 700.0, 999.0), (3, 800.0, 999.0)];
    let second_to_fail =
        |pick: &str| job(&[&failures[..], &marks].concat(), 4, &format!("nodes: 1, pick: {pick}")) + ".events[2].host";
    gives!(&second_to_fail(r#""first""#), "h1");
    gives!(&second_to_fail(r#""longest_up""#), "h2");
    gives!(&second_to_fail(r#""fewest_failures""#), "h1");
    gives!(&second_to_fail("|hosts| hosts.up_for"), "h3");
    gives!(&second_to_fail("|hosts| hosts.failures - 10 * hosts.rack"), "h3");
    gives!(
        &second_to_fail("#{ state: 0, choose: |hosts| { this += 1; if this == 2 { -hosts.failures } else { 0 } } }"),
        "h2"
    );
    // Without h1 and h3, it waits from 700 until 999.
    let choosy = r#"nodes: 1, pick: |hosts| if_else((hosts.host == "h1") | (hosts.host == "h3"), infinity(), 0)"#;
    gives!(&job(&[&failures[..], &marks].concat(), 4, choosy), { "time": { "waiting": 299 } });
}

#[test]
fn an_elastic_job_shrinks_and_grows_back_at_a_checkpoint() {
    // From 130 it runs at half its pace. The host is back at 300, and the next save ends at 350.
    gives!(&job(&[(0, 110.0, 300.0)], 2, "nodes: 2, min_nodes: 1, work: 300"), {
        "elapsed": 470, "interruptions": 1,
        "time": { "useful": 300, "shrunk": 100, "lost": 0, "saving": 30, "waiting": 0, "restarting": 40 },
    });
}

#[test]
fn whole_racks_are_taken_and_given_back() {
    // Each rack has a host down from 200 to 300, though two hosts are up.
    let failures = [(0, 110.0, 300.0), (3, 200.0, 400.0)];
    gives!(&job(&failures, 4, "nodes: 2"), { "interruptions": 1, "time": { "waiting": 0 } });
    gives!(&job(&failures, 4, r#"nodes: 2, whole: "rack""#), { "interruptions": 2, "time": { "waiting": 100 } });
    gives!(&(job(&failures, 4, r#"nodes: 1, whole: "rack", pick: |racks| -racks.rack"#) + ".events[1].host"), "h3");
}

#[test]
fn a_checkpoint_in_the_background_is_safe_only_later() {
    gives!(&job(&[(0, 249.0, 500.0)], 2, "nodes: 1, background: 30"), { "time": { "lost": 129 } });
    gives!(&job(&[(0, 250.0, 500.0)], 2, "nodes: 1, background: 30"), { "time": { "lost": 30 } });
}

#[test]
fn unknown_time_interrupts_the_job_and_is_reported() {
    let code = r#"let t = trace([#{ host: "a", start: 0, end: 40, state: "up" }, #{ host: "a", start: 70, end: 100, state: "up" }], #{ layout: "intervals" });
        simulate_training(t, #{ nodes: 1, probation: 10 })"#;
    gives!(code, { "interruptions": 1, "time": { "useful": 30, "lost": 40, "waiting": 30 } });
    Folder::new().warns(code, "became unknown");
    Folder::new().warns(code, "30% of the hosts' time is unknown");
}

/// τ / (M e^(R/M) (e^((τ+C)/M) − 1)) with M = 5,000 s, and a mean detection of 100 s after each failure.
#[test]
fn exponential_failures_give_dalys_goodput() {
    let daly = 600.0 / (5000.0 * (200.0_f64 / 5000.0).exp() * (660.0_f64 / 5000.0).exp_m1());
    let fleet = "let t = generate_trace(#{ hosts: 30, up: exponential(100000), down: 100, span: 2e8, seed: 1 });
        let job = #{ nodes: 20, every: 600, cost: 60, restart: 200, seed: 1 };";
    gives!(&format!("{fleet} simulate_training(t, job).goodput"), within 0.003, daly);
    gives!(&format!("{fleet} simulate_training(t, job + #{{ detect: exponential(100) }}).goodput"), within 0.003, daly * 5000.0 / 5100.0);
}

#[test]
fn the_best_checkpoint_under_a_rule_is_that_of_the_simulated_job() {
    let code = r#"let t = generate_trace(#{ hosts: 22, up: weibull(0.6, days(10)), down: exponential(hours(9)), span: days(3000), seed: 1 });
        let job = #{ nodes: 20, cost: 300, restart: 600, detect: 900, probation: hours(6), ties: "name" };
        let best = best_checkpoint(job + #{ trace: t, runs: 2 });
        let goodput = |every| simulate_training(t, job + #{ every: every }).goodput;
        let plain = best_checkpoint(#{ trace: t, nodes: 20, cost: 300, restart: 600, runs: 2 });
        [best.young_efficiency / goodput.call(best.young), best.efficiency / goodput.call(best.interval),
            [0.5, 2].all(|factor| goodput.call(factor * best.interval) < best.efficiency), best.efficiency < plain.efficiency * (1 - job.detect / best.mttf / 2)]"#;
    gives!(code, within 0.003, [1, 1, true, true]);
}

#[test]
fn the_timeline_shows_what_each_host_did() {
    let run = job(&[(0, 250.0, 300.0)], 2, "nodes: 1, probation: 50, work: 300, timeline: true");
    gives!(
        &format!("{run}.timeline.rows().map(|row| [row.host, row.start, row.end, row.state])"),
        [
            ["h0", 0, 220, "working"],
            ["h0", 220, 250, "wasted"],
            ["h0", 250, 300, "down"],
            ["h0", 300, 350, "held out"],
            ["h0", 350, 370, "idle"],
            ["h1", 0, 250, "idle"],
            ["h1", 250, 270, "wasted"],
            ["h1", 270, 370, "working"],
        ]
    );
    let folder = Folder::new();
    folder.eval(&format!(r#"{run}; write_figure(plot_timeline(run.timeline), "spells.svg")"#));
    assert!(["h1", "wasted", "held out"].iter().all(|label| folder.read("spells.svg").contains(label)));
    fails(&format!("{run}; plot_timeline(run.timeline, #{{ from: 400, to: 500 }})"), &["no spell"]);
}

#[test]
fn bad_input_is_named() {
    for (options, words) in [
        ("nodes: 3", "needs 3 nodes, but the trace has only 2 hosts"),
        ("nodes: 1, min_nodes: 2", "`min_nodes` must be at most"),
        ("nodes: 1, cost: ()", "both `every`"),
        ("nodes: 1, background: 101", "at most `every`"),
        ("nodes: 1, detect: normal(5, 1)", "can be negative"),
        ("nodes: 1, quarantine: #{ failures: 2, within: 5 }", "duration"),
        (r#"nodes: 1, whole: "pod""#, "pod"),
        (r#"nodes: 1, pick: "longest""#, "longest_up"),
        ("nodes: 1, pick: |hosts| [1, 2, 3]", "returned 3 scores for 2 candidates"),
        ("nodes: 1, pick: |hosts| hosts.host", "not a score for each"),
        ("nodes: 1, pick: |hosts| hosts.failures / hosts.up_for", "missing score"),
        ("nodes: 1, pick: |hosts| hosts.next_failure", "`pick` was scoring 2 candidates"),
    ] {
        fails(&job(&[(0, 250.0, 300.0)], 2, options), &[words]);
    }
    Folder::new().warns(&job(&[(0, 250.0, 300.0)], 2, "nodes: 1, pick: |hosts| infinity()"), "never started");
}
