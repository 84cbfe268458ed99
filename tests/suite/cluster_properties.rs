//! What must hold for any jobs on any failures. Times are whole numbers, so that many events coincide.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::Value;

use crate::support::eval;

const HOSTS: usize = 8;
const SPAN: u32 = 600;

type Outage = (usize, u32, u32);

fn random_outages(rng: &mut ChaCha8Rng, from: u32, to: u32) -> Vec<Outage> {
    let outage = |_| {
        let start = rng.random_range(from..to);
        (rng.random_range(0..HOSTS), start, start + rng.random_range(0..25))
    };
    (0..(to - from) / 12).map(outage).collect()
}

fn trace(outages: &[Outage]) -> String {
    let row = |(host, start, end): &Outage| format!(r#"#{{ host: "h{host}", start: {start}, end: {end} }}"#);
    let (rows, names) =
        (Vec::from_iter(outages.iter().map(row)), Vec::from_iter((0..HOSTS).map(|host| format!("h{host}"))));
    format!(
        r#"trace([{}], #{{ layout: "outages", fleet: {names:?}, from: 0, to: {SPAN} }}).add_attribute("rack", [0, 0, 1, 1, 2, 2, 2, 3])"#,
        rows.join(", ")
    )
}

fn random_jobs(rng: &mut ChaCha8Rng) -> String {
    let mut column = |range: std::ops::Range<u32>| Vec::from_iter((0..30).map(|_| rng.random_range(range.clone())));
    let [arrival, tasks, runtime, requested] = [0..300, 1..8, 0..25, 0..70].map(&mut column);
    format!("table(#{{ arrival: {arrival:?}, tasks: {tasks:?}, runtime: {runtime:?}, requested_time: {requested:?} }})")
}

fn one_of(rng: &mut ChaCha8Rng, choices: &[&str]) -> String {
    choices.choose(rng).unwrap().to_string()
}

fn random_rules(rng: &mut ChaCha8Rng) -> String {
    let choices: [&[&str]; 5] = [
        &["", "every: 7, cost: 2,", "every: 5, cost: 1, background: 3,"],
        &["", "detect: 4, restart: 3,", "detect: exponential(3), restart: uniform(0, 5),"],
        &["", "probation: 9,"],
        &["", "quarantine: #{ failures: 2, within: 40, duration: 30 },"],
        &["seed: 1", "seed: 2"],
    ];
    choices.map(|options| one_of(rng, options)).concat()
}

const PICKS: &[&str] =
    &[r#""longest_up""#, r#""fewest_failures""#, r#""random""#, r#""first""#, "|hosts| hosts.random"];
const SCHEDULERS: &[&str] = &["fcfs", "easy", "conservative"];
const SHAPES: &[&str] = &["", "min_nodes: 3,", r#"whole: "rack","#, r#"min_nodes: 2, whole: "rack","#];

/// Each case's code and value, from one process.
fn each_case(seed: u64, mut code: impl FnMut(&mut ChaCha8Rng) -> String, check: impl Fn(&Value, &str)) {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    for _ in 0..3 {
        let cases = Vec::from_iter((0..15).map(|_| code(&mut rng)));
        let values =
            eval(&format!("[{}]", Vec::from_iter(cases.iter().map(|case| format!("{{ {case} }}"))).join(", ")));
        values.as_array().unwrap().iter().zip(&cases).for_each(|(value, case)| check(value, case));
    }
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

fn parts_of_time(run: &Value) -> impl Iterator<Item = f64> {
    run["time"].as_object().unwrap().values().map(number)
}

#[test]
fn a_training_jobs_time_adds_up() {
    let code = |rng: &mut ChaCha8Rng| {
        let (log, work) = (trace(&random_outages(rng, 0, 560)), one_of(rng, &["", "work: 150,"]));
        let (shape, pick, rules) = (one_of(rng, SHAPES), one_of(rng, PICKS), random_rules(rng));
        format!("simulate_training({log}, #{{ nodes: 6, {work} {shape} pick: {pick}, {rules} }})")
    };
    each_case(1, code, |run, case| {
        assert!((parts_of_time(run).sum::<f64>() - number(&run["elapsed"])).abs() < 1e-6, "{case}");
        assert!(parts_of_time(run).all(|part| part >= 0.0), "{case}");
        assert!(run["finished"] == false || (number(&run["time"]["useful"]) - 150.0).abs() < 1e-6, "{case}");
    });
}

/// The hosts' own record of being held must match the jobs' record of holding them, which it could not if two jobs
/// had one host. Without a delay of detection, a job holds all its hosts or none.
#[test]
fn a_queues_time_adds_up_and_no_host_serves_two_jobs() {
    let code = |rng: &mut ChaCha8Rng| {
        let (jobs, log) = (random_jobs(rng), trace(&random_outages(rng, 0, 560)));
        let (scheduler, pick, rules) = (one_of(rng, SCHEDULERS), one_of(rng, PICKS), random_rules(rng));
        let priority =
            one_of(rng, &[r#""arrival""#, r#""arrival""#, r#""shortest""#, "|jobs| -jobs.tasks * jobs.waited"]);
        format!(
            r#"let run = simulate_queue({jobs}, #{{ trace: {log}, scheduler: {scheduler:?}, priority: {priority}, pick: {pick}, timeline: true, {rules} }});
            let spells = run.timeline;
            let is_held = (spells.state == "working") | (spells.state == "wasted");
            let ends = if_else(is_finite(run.jobs.end), run.jobs.end, {SPAN});
            #{{ time: run.time, in_system: sum(run.jobs.tasks * (ends - run.jobs.arrival)), unfinished: run.unfinished,
                work: sum(run.jobs.tasks * run.jobs.runtime), held: sum((spells.end - spells.start)[is_held]) }}"#
        )
    };
    each_case(2, code, |run, case| {
        let (all, part) = (parts_of_time(run).sum::<f64>(), |name: &str| number(&run["time"][name]));
        assert!((all - number(&run["in_system"])).abs() < 1e-6, "{case}");
        assert!(number(&run["unfinished"]) > 0.0 || (part("useful") - number(&run["work"])).abs() < 1e-6, "{case}");
        let (most, held) = (all - part("waiting"), number(&run["held"]));
        assert!(most - part("detecting") - 1e-6 <= held && held <= most + 1e-6, "{case}");
    });
}

#[test]
fn conservative_backfilling_keeps_its_first_reservations_and_never_overbooks() {
    let code = |rng: &mut ChaCha8Rng| {
        format!(r#"simulate_queue({}, #{{ nodes: 7, scheduler: "conservative" }}).jobs.rows()"#, random_jobs(rng))
    };
    each_case(3, code, |jobs, case| {
        let jobs = jobs.as_array().unwrap();
        for job in jobs {
            let start = number(&job["start"]);
            assert!(number(&job["arrival"]) <= start && start <= number(&job["reserved"]), "{case}");
            let running = jobs.iter().filter(|other| number(&other["start"]) <= start && start < number(&other["end"]));
            assert!(running.map(|other| number(&other["tasks"])).sum::<f64>() <= 7.0, "{case}");
        }
    });
}

#[test]
fn a_rule_cannot_tell_two_traces_apart_before_they_differ() {
    let code = |rng: &mut ChaCha8Rng| {
        let past = random_outages(rng, 0, 200);
        let logs = [0, 1].map(|_| trace(&[past.clone(), random_outages(rng, 200, 560)].concat())).join(", ");
        let rules = random_rules(rng);
        let simulation = if rng.random() {
            format!("simulate_training(log, #{{ nodes: 6, {} pick: spy, {rules} }})", one_of(rng, SHAPES))
        } else {
            let (jobs, scheduler) = (random_jobs(rng), one_of(rng, SCHEDULERS));
            format!(
                "simulate_queue({jobs}, #{{ trace: log, scheduler: {scheduler:?}, pick: spy, priority: spy, {rules} }})"
            )
        };
        format!(
            "[{logs}].map(|log| {{
                let seen = [];
                let spy = |view| {{ seen.push([view.time, to_json(view)]); if \"random\" in view {{ view.random }} else {{ view.estimate }} }};
                {simulation};
                seen
            }})"
        )
    };
    let differences = std::cell::Cell::new(0);
    each_case(4, code, |views, case| {
        let early =
            |log: usize| Vec::from_iter(views[log].as_array().unwrap().iter().filter(|view| number(&view[0]) < 200.0));
        assert!(!early(0).is_empty() && early(0) == early(1), "{case}");
        differences.set(differences.get() + usize::from(views[0] != views[1]));
    });
    assert!(differences.get() > 30);
}

/// A timeline makes the queue leave its fast path for the event core.
#[test]
fn a_queues_fast_path_schedules_as_the_event_core_does() {
    let code = |rng: &mut ChaCha8Rng| {
        let (jobs, scheduler) = (random_jobs(rng), one_of(rng, &["fcfs", "easy"]));
        let options = format!(r#"#{{ nodes: {HOSTS}, scheduler: "{scheduler}", timeline: keeps }}"#);
        format!("[false, true].map(|keeps| simulate_queue({jobs}, {options}))")
    };
    each_case(11, code, |runs, case| {
        for (name, value) in runs[0].as_object().unwrap() {
            assert_eq!(value, &runs[1][name], "{name} of {case}");
        }
    });
}

/// Hundreds of jobs wait at once, and their widths and lengths span many powers of two.
#[test]
fn the_fast_path_passes_over_no_job_in_a_long_queue() {
    let code = "replicate(12, |seed| {
        let drawn = |low, high| floor(8 * exp(uniform(ln(low), ln(high)).sample(900))) / 8;
        let runtime = drawn.call(0.05, 3e4);
        let jobs = table(#{
            arrival: cumsum(drawn.call(0.01, 900)), tasks: floor(drawn.call(1, 101)), runtime: runtime,
            requested_time: runtime + drawn.call(0.01, 3e7),
        });
        [false, true].map(|keeps| simulate_queue(jobs, #{ nodes: 100, timeline: keeps }).jobs.start)
    })";
    for starts in crate::support::eval(code).as_array().unwrap() {
        assert!(starts[0] == starts[1]);
    }
}
