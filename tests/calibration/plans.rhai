//! The gains of a plan, on generated logs: how often their confidence intervals hold, and how often a change is called
//! a gain when it is none.

import "logs" as logs;
import "std/plan/method" as method;

/// Each kind of log with a job that borrows its spares, and some with a job that has its own.
fn kinds() {
    let names = ["steady", "Weibull(0.5)", "unequal hosts", "rack-wide bursts", "all three", "heavy-tailed repairs"];
    let chosen = logs::kinds().filter(|kind| kind.name in names)
        .map(|kind| kind + #{ spares: (), has: [], must_find: () });
    let dedicated = chosen.filter(|kind| kind.name in ["steady", "all three", "heavy-tailed repairs"])
        .map(|kind| kind + #{ name: `${kind.name}, 12 spares`, spares: 12 });
    chosen + dedicated
}

fn verdict_names() {
    ["a gain that is none"]
}

/// The `rules` to try, and the mean `gains` of each of their values over many logs. There are too many combinations
/// to list, so those are scored on 40 `others` against the `usual` job.
fn truth_of(kind) {
    let job = job_of(kind);
    let rules = replicate(1, |seed| method::rules(logs::draw(kind), job), #{ seed: 4000 + kind.seed })[0];
    let samples = replicate(300, |seed| {
        let setup = method::replays(logs::draw(kind), 1);
        let base = method::replay(setup, job).net;
        let gains = #{};
        for rule in rules {
            for value in rule.values {
                let changed = job;
                changed[rule.rule] = value;
                gains[key_of(rule.rule, value)] = mean((method::replay(setup, changed).net - base)[10..]);
            }
        }
        for change in method::speedups(setup, job) { gains[key_of(change.rule, change.value)] = change.gain }
        gains
    }, #{ seed: 5000 + kind.seed });
    let gains = #{};
    for key in samples[0].keys() { gains[key] = mean(map(samples, |sample| sample[key])) }
    let others = replicate(40, |seed| method::replays(logs::draw(kind), 1), #{ seed: 6000 + kind.seed });
    let usual = mean(map(others, |setup| mean(method::replay(setup, job).net[10..])));
    #{ rules: rules, gains: gains, others: others, usual: usual }
}

fn statements(kind, truth) {
    let job = job_of(kind);
    let setup = method::replays(logs::draw(kind), 4);
    let changes = method::changes(setup, job, truth.rules);
    let together = method::together(setup, job, truth.rules, changes);
    let true_gain = |change| truth.gains[key_of(change.rule, change.value)];
    let holds = |change| change.low <= true_gain.call(change) && true_gain.call(change) <= change.high;
    let share_held = |some| if !some.is_empty() { some.filter(holds).len() / some.len() };
    let combined = mean(map(truth.others, |other| mean(method::replay(other, together.job).net[10..]))) - truth.usual;
    #{
        "gain together": if !together.rules.is_empty() { together.low <= combined && combined <= together.high },
        "gain of a rule": share_held.call(changes.filter(|change| change.rule != "spares")),
        "gain of spares": share_held.call(changes.filter(|change| change.rule == "spares")),
        "gain of speed": share_held.call(method::speedups(setup, job)),
        "a gain that is none": changes.some(|change| change.low > 0 && true_gain.call(change) <= 0),
    }
}

private fn job_of(kind) {
    #{
        nodes: 200, every: hours(1.5), cost: 300, detect: 0, restart: 600, spares: kind.spares, pick: "first",
        probation: 0, quarantine: (),
    }
}

private fn key_of(rule, value) {
    `${rule} ${to_json(value)}`
}
