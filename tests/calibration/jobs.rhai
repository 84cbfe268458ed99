//! A training job on generated logs: the confidence intervals of `best_checkpoint` under a rule for hosts, and those
//! of two rules compared on one log.

import "logs" as logs;

/// The kinds of log that the job runs on.
fn kinds() {
    let names = ["steady", "Weibull(0.5)", "unequal hosts", "rack-wide bursts", "all three", "heavy-tailed repairs"];
    logs::kinds().filter(|kind| kind.name in names)
}

/// The means over many logs of this kind. The efficiency is that of the best of some intervals.
fn truth_of(kind) {
    let intervals = hours(1) * 1.2 ** vector(-2..7);
    let runs = replicate(400, |seed| {
        let t = logs::draw(kind);
        #{ gain: gain_by_period(t).difference, goodputs: map(intervals, |every| goodput(t, #{ every: every })) }
    }, #{ seed: 3000 + kind.seed });
    let mean_goodputs = map(0..intervals.len(), |i| mean(map(runs, |run| run.goodputs[i])));
    #{ gain: mean(map(runs, |run| run.gain)), efficiency: max(mean_goodputs) }
}

fn statements(kind, truth) {
    let t = logs::draw(kind);
    let best = quietly(|| best_checkpoint(usual_job() + #{ trace: t, runs: 20 }));
    #{
        "efficiency under a rule": holds(best.efficiency_ci, truth.efficiency),
        "gain by period": holds(gain_by_period(t).ci, truth.gain),
    }
}

private fn usual_job() {
    #{ nodes: 232, cost: 300, restart: 600, detect: 300, pick: "longest_up" }
}

private fn goodput(t, changes) {
    quietly(|| simulate_training(t, usual_job() + #{ every: hours(2) } + changes)).goodput
}

// As the manual compares two rules on a real log.
private fn gain_by_period(t) {
    let edges = linspace(t.from, t.to, 9);
    let periods = map(0..8, |i| t.window(edges[i], edges[i + 1]));
    let under = |rules| map(periods, |period| goodput(period, rules + #{ seed: 1 }));
    quietly(|| compare(under.call(#{}), under.call(#{ pick: "random" }), #{ paired: true }))
}

private fn holds(ci, truth) {
    if ci != () { ci[0] <= truth && truth <= ci[1] }
}
