//! What about a larger fleet? Checkpoints and spares for jobs that no log is large enough to replay.

import "std/common" as common;
import "std/planning" as planning;

/// Plans for jobs of any size, on fleets drawn from a fleet model at the failure rate that its log ended with. A row
/// for each size has its `nodes`, and the medians over the runs of the checkpoint `interval`, its `efficiency` and the
/// `spares`. `most_spares` is the most that any run needed.
///
/// Options: `sizes`, an array; `cost`, `restart` and `cover`, as in `std/planning`; `runs` (9).
/// Example: scaling::by_size(fit_fleet(read_trace("examples/outages.csv", #{ layout: "outages" })),
///     #{ sizes: [256], runs: 3 })
fn by_size(model, options) {
    let o = with_defaults(options, #{ sizes: [model.hosts], cost: 300, restart: 600, cover: 0.99, runs: 9 });
    let rows = map(o.sizes, |nodes| {
        let fleet = fleet_for(model, nodes);
        let runs = table(replicate(o.runs, |seed| {
            let t = generate_trace(fleet);
            let best = planning::checkpoint_on(t, #{ nodes: nodes, cost: o.cost, restart: o.restart, runs: 2 });
            let needed = spares(t, #{ nodes: nodes, cover: o.cover });
            #{ interval: best?.interval, efficiency: best?.efficiency, spares: needed }
        }));
        let typical = |values| common::if_any(common::known(values), |xs| median(xs));
        result([
            ["nodes", nodes], ["interval", typical.call(runs.interval)], ["efficiency", typical.call(runs.efficiency)],
            ["spares", ceiling(median(runs.spares))], ["most_spares", max(runs.spares)],
        ])
    });
    let units = common::in_unit(["nodes", "spares", "most_spares"], "count");
    table(rows, #{ units: units + #{ interval: "seconds", efficiency: "share" } })
}

/// Options for `generate_trace` that give a job room, for as long as the model's log or until there are many failures.
/// Example: scaling::fleet_for(fit_fleet(read_trace("examples/outages.csv", #{ layout: "outages" })), 256).hosts
fn fleet_for(model, nodes) {
    const ENOUGH_FAILURES = 100000;
    let usual = generate_trace(#{ model: model, hosts: min(model.hosts, 1000), from: model.to }).summary();
    let hosts = ceiling(1.1 * nodes / usual.availability).to_int();
    let span = (model.to - model.from) * min(1, ENOUGH_FAILURES / max(1, usual.failures * hosts / usual.hosts));
    #{ model: model, hosts: hosts, from: model.to, span: span }
}

/// Writes plans for jobs that are larger than a trace's fleet, and returns the table of `by_size` or `()`. It takes
/// that function's options. The model may be `()`.
/// Example: let t = read_trace("examples/outages.csv", #{ layout: "outages" });
///     scaling::report(t, fit_fleet(t), #{ sizes: [256], runs: 3 }).spares
fn report(t, model, options) {
    let o = with_defaults(options, #{ sizes: [], cost: 300, restart: 600, cover: 0.99, runs: 9 });
    if o.sizes.is_empty() { return () }
    let job = `${format_number(max(vector(o.sizes)))}-node job`;
    if model == () {
        warn(`A ${job} is larger than the fleet, and the trace has too few failures for a model of a larger one.`);
        return ();
    }
    let plans = ();
    try {
        plans = quietly(|| by_size(model, o));
    } catch (fault) {
        if error_kind(fault) != "past_limit" { throw fault }
        warn(`A ${job} is too large to plan for: ${fault}.`);
        return ();
    }
    let plan = plans[argmax(plans.nodes)];
    finding(`A ${job} is larger than this fleet, so its plan rests on the fleet model and not on the log. `
        + `It ${advice_on_saving(plan)}.`
        + if !t.has_repairs { "" } else {
            ` About ${format_count(plan.spares, "spare")} would cover it for ${format_share(o.cover)} of the time; the `
                + `worst of ${format_count(o.runs, "synthetic trace")} needed ${format_number(plan.most_spares)}.`
        });
    warn_if_unlike(model, t, o.runs);
    let shown = plans.rename(#{ interval: "save every", most_spares: "in the worst run" });
    show(if t.has_repairs { shown } else { shown.select(["nodes", "save every", "efficiency"]) }, #{
        title: "Jobs larger than the fleet",
        caption: `Medians of ${format_count(o.runs, "synthetic trace")}, at the failure rate that the log ended with. `
            + "The model takes a larger fleet to have more shocks, but no larger ones, and repairs to take no longer. "
            + "The log cannot test either, so these figures have no confidence intervals.",
    });
    plans
}

/// Warns if some `runs` of a model all miss its log's failure rate. That can happen where a log mixes several fleets,
/// or where hosts came and went.
/// Example: let t = read_trace("examples/outages.csv", #{ layout: "outages" });
///     scaling::warn_if_unlike(fit_fleet(t), t, 3)
fn warn_if_unlike(model, t, runs) {
    const NEAR = 1.25;
    let mttfs = vector(replicate(runs, |seed| generate_trace(#{ model: model }).summary().mttf));
    let real = t.summary().mttf;
    let typical = median(mttfs);
    if (min(mttfs) <= real && real <= max(mttfs)) || (typical <= NEAR * real && real <= NEAR * typical) { return }
    warn(`The fleet model does not reproduce this log: its mean time to failure is ${format_duration(typical)}, and `
        + `the log's is ${format_duration(real)}. Do not rely on the plans for larger jobs.`);
}

private fn advice_on_saving(plan) {
    if plan.efficiency == () { return "is struck too seldom to say how often it should save" }
    if plan.interval == () || plan.efficiency < 0.5 { return "loses over half of its time, however often it saves" }
    `should save after every ${format_duration(plan.interval)} of work, and is then `
        + `${format_percent(plan.efficiency)} efficient`
}
