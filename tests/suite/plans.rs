//! `availab plan`, and the accounts that it rests on.

use serde_json::{Value, json};

use crate::support::{Folder, assert_close, assert_like, fails, gives, outages};

const HOURS_A_YEAR: f64 = 8766.0;

#[test]
fn the_efficiency_of_the_current_interval_is_dalys() {
    let (mean, cost, restart, every) = (86_400.0_f64, 300.0, 600.0, 3600.0);
    let daly = every / (mean * (restart / mean).exp() * (((every + cost) / mean).exp() - 1.0));
    let job = "cost: 300, restart: 600, current: 3600";
    gives!(&format!("best_checkpoint(#{{ time_to_failure: exponential(86400), {job} }})"), within 1e-6,
        { "current": 3600, "current_efficiency": daly });
    let t = "generate_trace(#{ hosts: 50, up: exponential(days(50)), down: constant(1), span: days(4000) })";
    gives!(&format!("best_checkpoint(#{{ trace: {t}, {job} }}).current_efficiency"), within 0.003, daly);
}

#[test]
fn progress_has_the_accounts_up_to_each_time() {
    // One host is down from 25 to 30, and then on probation until 37.
    let t = outages([(0, 25.0, 30.0)], 1, 100.0);
    let job = "nodes: 1, every: 10, cost: 1, restart: 3, probation: 7";
    gives!(&format!("simulate_training({t}, #{{ {job}, progress: [24, 33, 45] }}).progress"), [
        { "time": 24, "useful": 22, "saving": 2, "lost": 0, "interruptions": 0, "held_out": 0 },
        { "time": 33, "useful": 20, "lost": 3, "waiting": 8, "interruptions": 1, "held_out": 3 },
        { "time": 45, "useful": 25, "waiting": 12, "restarting": 3, "held_out": 7 },
    ]);
    let with = |more: &str| format!("to_json(simulate_training({t}, #{{ {job}{more} }}).time)");
    gives!(&format!("{} == {}", with(""), with(", progress: [0, 25, 100]")), true);
    fails(&format!("simulate_training({t}, #{{ {job}, progress: [101] }})"), &["`progress`"]);
}

/// Of twenty hosts, those named fail once a day for a minute, from the first day until the last, of 200.
fn plan(failing: &[(usize, usize, usize)], flags: &[&str]) -> Value {
    let rows = failing.iter().flat_map(|&(host, first, last)| {
        (first..last)
            .map(move |day| day * 86_400 + 3517 * (host + 1) + day * day * 37 % 9000)
            .map(move |start| format!("h{host},{start},{}\n", start + 60))
    });
    let folder = Folder::new();
    folder.write("log.csv", format!("host,start,end\n{}", String::from_iter(rows)));
    let read = ["plan", "log.csv", "--layout", "outages", "--fleet", "20", "--from", "0", "--to", "200d", "--json"];
    serde_json::from_str(&folder.run(&[&read[..], flags].concat()).ok().stdout).unwrap()
}

fn change<'a>(plan: &'a Value, list: &str, rule: &str) -> &'a Value {
    plan["records"][list].as_array().unwrap().iter().find(|change| change["rule"] == rule).unwrap()
}

#[test]
fn a_faster_restart_is_worth_its_time_at_each_interruption() {
    let job = ["--nodes", "20", "--gpus", "8", "--price", "2", "--every", "1m", "--cost", "0.01s", "--restart", "20m"];
    let found = plan(&[(0, 0, 200)], &job);
    // Ten minutes a day, on 160 GPUs.
    let gain = 10.0 / 1440.0 * HOURS_A_YEAR * 160.0 * 2.0;
    assert_close(change(&found, "speedups", "restart"), &json!({ "gain": gain, "verdict": "gain" }), 0.005);
}

#[test]
fn bad_hosts_are_avoided_and_idle_spares_are_charged() {
    let lemons = [(0, 0, 200), (1, 0, 200), (2, 0, 200)];
    let found = plan(&lemons, &["--nodes", "12", "--every", "2h"]);
    assert_eq!(change(&found, "changes", "pick")["verdict"], "gain", "{found}");
    assert!(found["findings"].as_array().unwrap().len() <= 6);

    let found =
        plan(&lemons, &["--nodes", "12", "--every", "1m", "--cost", "0.01s", "--restart", "0", "--spares", "8"]);
    // A failure costs this job two minutes at most, so no spare is needed, and each of the eight costs a node's time.
    assert_close(change(&found, "changes", "spares"), &json!({ "setting": "0", "gain": 8.0 * HOURS_A_YEAR }), 0.01);
}

#[test]
fn a_setting_is_chosen_on_the_earlier_half_and_scored_on_the_later() {
    // Early failures call for frequent saves, which are a waste once the failures have stopped.
    let mut failing = Vec::from_iter((0..20).map(|host| (host, 0, 100)));
    failing.push((0, 100, 121));
    let found = plan(&failing, &["--nodes", "20", "--every", "3h"]);
    let every = change(&found, "changes", "every");
    assert!(every["setting"].as_str().unwrap().ends_with("min") && every["gain"].as_f64().unwrap() < 0.0, "{every}");
}

#[test]
fn a_job_beyond_the_fleet_is_planned_on_the_model_and_a_short_log_is_refused() {
    let folder = Folder::with_examples();
    let read = ["plan", "examples/outages.csv", "--layout", "outages", "--fleet", "48", "--set", "runs=2"];
    let ran = folder.run(&[&read[..], &["--nodes", "200", "--json"]].concat()).ok();
    assert_like(&serde_json::from_str(&ran.stdout).unwrap(), &json!({ "records": { "on_model": true } }));
    assert!(ran.stderr.contains("synthetic trace"), "{}", ran.stderr);
    folder.run(&[&read[..], &["--nodes", "32", "--set", "least=5000"]].concat()).failed_with(1, &["each half"]);
    folder.run(&[&read[..], &["--nodes", "32", "--every", "2"]].concat()).failed_with(2, &["give the unit"]);
    folder.run(&read).failed_with(2, &["--nodes"]);
}
