// The market with 180 providers, as means and spreads over 20 seeds.
// The ranges guard against a change in the simulator. They are no evidence about the paper.

import "expect" as expect;

fn runs_of(options) {
    par_map(1..=20, |seed| simulate_market(#{ providers: 180, users: 1800, seed: seed } + options))
}

fn richest_first(runs, from, to) {
    let used = map([3, 2, 1, 0], |group| sum(map(runs, |run| {
        let is_counted = (run.groups.group == group) & (run.groups.step >= from) & (run.groups.step < to);
        sum(run.groups.running[is_counted])
    })));
    vector(used) / sum(used)
}

let exponential_churn = |rate| #{ up: exponential(1 / rate), down: exponential(1 / rate) };
let pareto_churn = |shape| #{ up: pareto(shape, 300), down: uniform(10, 190) };
let cases = [
    [exponential_churn.call(0.005), [0.546, 0.014], [499, 12], [399, 15], [19385, 490], 389],
    [exponential_churn.call(0.01), [0.526, 0.011], [942, 19], [760, 19], [18462, 385], 720],
    [exponential_churn.call(0.015), [0.516, 0.010], [1397, 25], [1126, 22], [17874, 370], 1046],
    [pareto_churn.call(0.515), [0.950, 0.004], [96, 6], [77, 6], [34093, 135], 77],
    [pareto_churn.call(1.03), [0.915, 0.005], [165, 7], [132, 8], [32798, 140], 131],
    [pareto_churn.call(1.545), [0.890, 0.006], [216, 9], [173, 9], [31865, 220], 171],
];
// Four standard errors of the difference between two means of 20 runs, in units of one run's sd.
let allowed = 4 * sqrt(2 / 20);
for row in cases {
    let runs = runs_of(row[0]);
    for (measure, i) in ["participation", "departures", "failures", "completed"] {
        let found = mean(map(runs, |run| run[measure]));
        expect::near(`${row[0].up}: ${measure}`, found, row[i + 1][0], allowed * row[i + 1][1]);
    }
    let resubmitted = mean(map(runs, |run| run.resubmissions.jobs[0]));
    expect::near(`${row[0].up}: resubmitted`, resubmitted, row[5], allowed * row[3][1]);
}

let usual = runs_of(pareto_churn.call(1.03));
expect::near("Pareto revenue", mean(map(usual, |run| run.revenue)), 474e6, 0.02 * 474e6);
let exponential_revenue = mean(map(runs_of(exponential_churn.call(0.01)), |run| run.revenue));
expect::near("exponential revenue", exponential_revenue, 314e6, 0.02 * 314e6);
expect::check("lowest participation", mean(map(usual, |run| min(run.steps.participation))), 0.76, 0.8);
let still_queued = mean(map(usual, |run| run.groups.queued[-1] / run.groups.queued[3]));
expect::near("the richest group's queue at the end", still_queued, 0.56, 0.02);
let valuations = [
    ["per_period", 100, [0.71, 0.29, 0, 0], [0.33, 0.28, 0.23, 0.16]],
    ["per_period", 200, [0.66, 0.34, 0, 0], [0.34, 0.28, 0.23, 0.15]],
    ["by_group", 200, [1, 0, 0, 0], [0.98, 0.02, 0, 0]],
    ["per_queued_work", 200, [0.37, 0.29, 0.22, 0.13], [0.44, 0.28, 0.16, 0.13]],
    ["per_job", 200, [0.26, 0.25, 0.25, 0.24], [0.25, 0.25, 0.25, 0.25]],
];
for row in valuations {
    let runs = runs_of(pareto_churn.call(1.03) + #{ valuation: row[0] });
    expect::near(`${row[0]}, early shares`, max(abs(richest_first(runs, 0, row[1]) - row[2])), 0, 0.03);
    expect::near(`${row[0]}, late shares`, max(abs(richest_first(runs, 1000 - row[1], 1000) - row[3])), 0, 0.03);
}

let light_queues = [
    [pareto_churn.call(1.03), [407, 345, 245, 178], 25],
    [exponential_churn.call(0.01), [756, 647, 442, 267], 70],
];
for row in light_queues {
    let runs = runs_of(row[0] + #{ jobs: empirical(1..=15) });
    for group in 0..4 {
        let ends = map(runs, |run| {
            let queued = run.groups.queued[run.groups.group == group];
            argmax(queued <= 0.05 * queued[0])
        });
        expect::near(`${row[0].up}: group ${group}'s light queue ends`, mean(ends), row[1][group], row[2]);
    }
}

let large = #{ providers: 2500, users: 25000 };
let large_exponential = simulate_market(large + exponential_churn.call(0.01));
expect::near("large, exponential participation", large_exponential.participation, 0.525, 0.012);
let large_pareto = simulate_market(large + pareto_churn.call(1.03));
expect::check("large, lowest Pareto participation", min(large_pareto.steps.participation), 0.78, 0.81);
