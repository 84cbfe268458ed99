//! The steps of Abdelkader and Arfa's study of a grid market. Each takes data and options, returns data, and shows
//! nothing. Time is counted in steps. Churn is the leaving and returning of providers.

import "std/common" as common;

// ---- The market and its churn

/// Sets up a market: the `rules` that every case shares, and a seed for each run. Because the seeds are shared, every
/// change of rule is tried on the same jobs and the same churn (common random numbers).
///
/// Options: `users_each`, the users for each provider (10); `most_jobs`, the most jobs that a user starts with (150);
/// `runs` (20); and `steps`, `groups`, `budget`, `period`, `valuation`, `bid`, `price`, `reserve` and `departure`, as
/// for `simulate_market`.
fn set_up(options) {
    let rules = with_defaults(options, #{
        users_each: 10, most_jobs: 150, runs: 20, steps: 1000, groups: [1, 1.3, 1.6, 1.9], budget: 50000, period: 100,
        valuation: (), bid: (), price: "first", reserve: 0, departure: "abrupt",
    });
    let users_each = rules.remove("users_each");
    let seeds = replicate(rules.remove("runs"), |seed| seed);
    rules.jobs = up_to(rules.remove("most_jobs"));
    #{ rules: rules, users_each: users_each, seeds: seeds }
}

private fn up_to(most) {
    empirical(1..=round(most).to_int())
}

/// Churn in which uptimes and downtimes are exponentially distributed, with a mean of 1 / rate steps.
fn exponential_churn(rate) {
    #{ name: "exponential", parameter: rate, options: #{ up: exponential(1 / rate), down: exponential(1 / rate) } }
}

/// Churn in which uptimes follow a Pareto distribution with this shape and a minimum of 300 steps. Downtimes are
/// uniform from 10 to 190 steps.
fn pareto_churn(shape) {
    #{ name: "Pareto", parameter: shape, options: #{ up: pareto(shape, 300), down: uniform(10, 190) } }
}

/// The paper's kinds of churn. `sweep` has one for each of the options `rates` and `shapes`, and `main` has those for
/// the middle rate and the middle shape. `usual` names the one that later experiments use, and `sizes` has the numbers
/// of providers to simulate.
fn published_churn(options) {
    let o = with_defaults(options, #{ rates: [0.01], shapes: [1.03], sizes: [180] });
    let settings = #{ rate: common::middle(o.rates), shape: common::middle(o.shapes) };
    #{
        sweep: map(o.rates, |rate| exponential_churn(rate)) + map(o.shapes, |shape| pareto_churn(shape)),
        main: [exponential_churn(settings.rate), pareto_churn(settings.shape)],
        usual: "Pareto", sizes: o.sizes, settings: settings,
    }
}

/// Like `published_churn`, but for providers that follow a trace. If the trace has a mean uptime and a mean downtime,
/// `main` also has exponential churn with those means, for comparison.
///
/// Options: `step`, the length of a step in seconds, or else `steps`, how many steps span the trace (1,000); `sizes`
/// ([180]).
fn churn_of_trace(trace, options) {
    let o = with_defaults(options, #{ step: (), steps: 1000, sizes: [180] });
    let step = o.step ?? (trace.to - trace.from) / o.steps;
    let s = trace.summary();
    let main = [#{ name: "trace", options: #{ trace: trace, step: step } }];
    if s.failures > 0 && s.down > 0 && s.up > 0 {
        let alike = #{ up: exponential(s.mttf / step), down: exponential(s.mttr / step) };
        main.push(#{ name: "exponential", options: alike });
    }
    let sizes = map(sorted(unique(clamp(o.sizes, 1, s.hosts))), |size| size.to_int());
    #{ sweep: [], main: main, usual: "trace", sizes: sizes, settings: #{}, trace: trace, step: step }
}

/// Simulates one case, and returns its `churn`, its `providers`, and the `runs` of `simulate_market`. The `changes`
/// override the rules. A case with over 1,000 providers gets a quarter of the runs.
fn simulate(market, churn, providers, changes) {
    let count = if providers > 1000 { max(2, div(market.seeds.len(), 4)) } else { market.seeds.len() };
    let traders = #{ providers: providers, users: round(market.users_each * providers) };
    let options = market.rules + churn.options + traders + changes;
    let runs = par_map(market.seeds.extract(0, count), |seed| simulate_market(options + #{ seed: seed }));
    #{ churn: churn, providers: providers, runs: runs }
}

// ---- Summaries of a case's runs

// The mean over the runs of what a closure reads from each, with its 95% confidence interval.
private fn estimate(runs, read) {
    let values = map(runs, read);
    let ends = quietly(|| mean_ci(values));
    #{ mean: mean(values), low: max(0.0, ends[0]), high: ends[1] }
}

private fn totals(runs) {
    let found = #{
        lowest_participation: estimate(runs, |run| min(run.steps.participation)),
        price: estimate(runs, |run| run.price ?? 0),
        resubmitted: map(1..=3, |times| estimate(runs, |run| resubmitted(run, times))),
    };
    for measure in ["participation", "departures", "failures", "completed", "revenue"] {
        found[measure] = estimate(runs, |run| run[measure]);
    }
    found
}

private fn resubmitted(run, times) {
    sum(run.resubmissions.jobs[run.resubmissions.times == times])
}

// The mean of a series over the runs, with its confidence interval, at about 200 points.
// Each point is the mean of `width` steps.
private fn over_steps(runs, read, width) {
    let sums = map(runs, |run| concat([[0], cumsum(read.call(run))]));
    let last = sums[0].len() - 1;
    table(map(range(width, last + 1, max(width, div(last, 200))), |end| {
        estimate(sums, |total| (total[end] - total[end - width]) / width) + #{ step: end - (width + 1) / 2 }
    }))
}

// Each group's share of the CPU in use at each step, over all the runs.
private fn shares_by_step(runs) {
    let rows = runs[0].groups;
    let running = runs.reduce(|total, run| total + run.groups.running, 0);
    let in_use = runs.reduce(|total, run| total + run.steps.running, 0)[rows.step];
    table(#{ step: rows.step, group: rows.group, share: running / in_use })[in_use > 0]
}

// The same from one step until another.
private fn shares_between(runs, from, to) {
    let used = map(0..=max(runs[0].groups.group).to_int(), |group| sum(map(runs, |run| {
        sum(run.groups.running[(run.groups.group == group) & (run.groups.step >= from) & (run.groups.step < to)])
    })));
    vector(used) / max(1, sum(used))
}

// The share of a group's initial queue that is left at each step.
private fn queue_left(run, group) {
    let queued = run.groups.queued[run.groups.group == group];
    queued / max(1, queued[0])
}

// ---- The experiments

/// Simulates a case for each of the `churns`. Each has its `totals`, and in `departed` the cumulative number of
/// departures over time.
fn sweep_churn(market, churns, providers) {
    map(churns, |churn| {
        let c = simulate(market, churn, providers, #{});
        c + #{ totals: totals(c.runs), departed: over_steps(c.runs, |run| cumsum(run.steps.departures), 1) }
    })
}

/// Simulates a case for each number of providers and each main kind of churn. Each has its `totals`, and curves over
/// time of `participation`, `revenue` and the groups' `shares` of the CPU. `richest_queue_left` is the share of the
/// richest group's jobs that are still queued at the end of each run. A case that is among the `known` ones is not
/// simulated again.
fn main_cases(market, churn, known) {
    let richest = argmax(market.rules.groups);
    let cases = [];
    for providers in churn.sizes {
        for one in churn.main {
            let is_same = |c| [c.providers, c.churn.name, c.churn.parameter] == [providers, one.name, one.parameter];
            let c = known.find(is_same) ?? simulate(market, one, providers, #{});
            cases.push(c + #{
                totals: totals(c.runs), shares: shares_by_step(c.runs),
                participation: over_steps(c.runs, |run| run.steps.participation, 1),
                revenue: over_steps(c.runs, |run| run.steps.revenue, 10),
                richest_queue_left: vector(map(c.runs, |run| queue_left(run, richest)[-1])),
            });
        }
    }
    cases
}

fn main_cases(market, churn) {
    main_cases(market, churn, [])
}

/// A row for the `usual` case and for each preset valuation: the groups' shares of the CPU in the first and the last
/// fifth of the steps, and the mean price.
fn try_valuations(market, usual) {
    let steps = market.rules.steps;
    let row = |name, runs| #{
        valuation: name, price: estimate(runs, |run| run.price ?? 0),
        early: shares_between(runs, 0, div(steps, 5)), late: shares_between(runs, steps - div(steps, 5), steps),
    };
    [row.call("this study's", usual.runs)] + map(["per_period", "by_group", "per_queued_work", "per_job"], |name| {
        let is_usual = `${market.rules.valuation}` == name;
        let c = if is_usual { usual } else { simulate(market, usual.churn, usual.providers, #{ valuation: name }) };
        row.call(name, c.runs)
    })
}

/// Simulates a case for each of the `churns`, in which users start with only 1 to `most_jobs` (15) jobs. Each has the
/// groups' `shares` of the CPU. `emptied` is the mean step at which each group's queue falls to 5% of its initial
/// length, or `()` if it did not in some run.
fn light_load(market, churns, providers, options) {
    let o = with_defaults(options, #{ most_jobs: 15 });
    map(churns, |churn| {
        let c = simulate(market, churn, providers, #{ jobs: up_to(o.most_jobs) });
        let emptied = map(0..market.rules.groups.len(), |group| {
            let ends = map(c.runs, |run| queue_left(run, group) <= 0.05);
            if ends.all(|is_empty| any(is_empty)) { round(mean(map(ends, |is_empty| argmax(is_empty)))) }
        });
        c + o + #{ shares: shares_by_step(c.runs), emptied: emptied }
    })
}

/// Four changes of rule for `try_changes`, by name.
fn usual_changes(market, usual) {
    let price = if market.rules.price == "first" { "second" } else { "first" };
    let departure = if market.rules.departure == "abrupt" { "graceful" } else { "abrupt" };
    let is_truthful = type_of(market.rules.bid) == "string" && market.rules.bid == "truthful";
    let bid = if is_truthful { "equilibrium" } else { "truthful" };
    let reserve = round(usual.totals.price.mean);
    result([
        [`${price} price`, #{ price: price }],
        [`a reserve of ${format_number(reserve)}, the mean price`, #{ reserve: reserve }],
        [`${departure} departure`, #{ departure: departure }],
        [`${bid} bids`, #{ bid: bid }],
    ])
}

/// Estimates the effect of each of the `changes` on a case, from paired runs. `changes` maps names to options of
/// `simulate_market`. For `revenue`, `completed` and `failures`, a row has the `change` as a share of the case's mean,
/// and the `margin` (half the width) of its 95% confidence interval. A measure that was zero before the change has
/// `()`.
fn try_changes(market, usual, changes) {
    map(changes.keys(), |name| {
        let own = changes[name];
        let own = if type_of(own) == "result" { own.to_map() } else { own };
        let changed = simulate(market, usual.churn, usual.providers, own).runs;
        let row = #{ name: name };
        for measure in ["revenue", "completed", "failures"] {
            let before = vector(map(usual.runs, |run| run[measure]));
            let found = quietly(|| compare(map(changed, |run| run[measure]), before, #{ paired: true }));
            row[measure] = if mean(before) > 0 {
                #{ change: found.difference / mean(before), margin: (found.ci[1] - found.difference) / mean(before) }
            };
        }
        row
    })
}

/// Our figures for the paper's claims, by their keys in the module `published`. For a claim that one case exceeds
/// another, the figure is the share of paired runs in which it does.
fn figures_for_claims(sweep, cases, usual) {
    let figures = #{};
    if sweep.is_empty() { return figures }
    for c in cases.filter(|c| c.providers in [180, 2500]) {
        let size = c.providers.to_int();
        let lowest = vector(map(c.runs, |run| min(run.steps.participation)));
        if c.churn.name == "exponential" {
            figures[`participation ${size}`] = c.totals.participation.mean;
        } else {
            figures[`lowest ${size}`] = mean(lowest);
            figures[`never below ${size}`] = mean(lowest >= 0.8);
        }
    }
    let exceeds = |a, b, read| mean(vector(map(a.runs, read)) > vector(map(b.runs, read)));
    for name in ["exponential", "Pareto"] {
        let own = sweep.filter(|c| c.churn.name == name);
        if own.len() < 2 { continue }
        let least = own[argmin(map(own, |c| c.churn.parameter))];
        let most = own[argmax(map(own, |c| c.churn.parameter))];
        figures[`${name} departures`] = exceeds.call(most, least, |run| run.departures);
        figures[`${name} resubmissions`] = exceeds.call(least, most, |run| resubmitted(run, 1));
    }
    figures + #{
        completed: exceeds.call(cases[1], cases[0], |run| run.completed),
        emptied: mean(usual.richest_queue_left <= 0.05),
    }
}
