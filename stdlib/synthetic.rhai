//! Can a model reproduce the trace? Synthetic traces of any size, and how they compare with the real one.

import "std/bursts" as bursts;
import "std/failures" as failures;
import "std/fitting" as fitting;
import "std/lemons" as lemons;
import "std/planning" as planning;

/// A synthetic trace of independent, identical hosts over the same period as `t`. Uptimes follow the best-fitting
/// distribution that has a finite mean, scaled to the trace's MTTF. Repair times are drawn from those of the trace.
///
/// Options: `hosts` (the mean number under observation); `up`, a distribution to use instead of fitting one; `seed`.
/// Example: synthetic::independent(read_trace("examples/outages.csv", #{ layout: "outages" }),
///     #{ hosts: 1000 }).summary().mttf
fn independent(t, options) {
    let o = with_defaults(options, #{ hosts: (), up: (), seed: () });
    generate_trace(identical_hosts(t, o.up ?? uptime_distribution(t), o.hosts ?? watched(t)) + #{ seed: o.seed })
}

fn independent(t) {
    independent(t, #{})
}

/// A synthetic trace with correlated failures, from a `failure_model` of the whole fleet. A larger trace is made of
/// several fleets of the original size, which fail independently of each other. A smaller one is part of one fleet.
///
/// Options: `hosts` (the mean number under observation); `model`, to use instead of fitting one; `seed`.
/// Example: synthetic::correlated(read_trace("examples/outages.csv", #{ layout: "outages" }),
///     #{ hosts: 100 }).hosts.len()
fn correlated(t, options) {
    let o = with_defaults(options, #{ hosts: (), model: (), seed: () });
    let model = o.model ?? failure_model_of(t);
    let size = watched(t);
    let hosts = o.hosts ?? size;
    let intervals = 2 * hosts * t.summary().failures / size;
    if hosts > 2e7 || intervals > 4e8 {
        throw `${format_count(hosts, "host")} with about ${format_number(intervals)} intervals are too many; `
            + "the limits are 20,000,000 hosts and 400,000,000 intervals";
    }
    let seeds = replicate(ceiling(hosts / size), |seed| seed, #{ seed: o.seed });
    join_traces(par_map(0..seeds.len(), |i| {
        let fleet = quietly(|| failures::synthetic_trace(t, model, #{ seed: seeds[i], name: `fleet${i}` }));
        select(fleet, vector(0..size) < hosts - i * size)
    }))
}

fn correlated(t) {
    correlated(t, #{})
}

// Options for `generate_trace`.
private fn identical_hosts(t, up, hosts) {
    // A generated repair must take some time, so a log without repair times gets the least that shows.
    let down = if t.has_repairs { empirical(t.downtimes().values) } else { 0.001 };
    #{ hosts: hosts, up: up, down: down, from: t.from, span: t.to - t.from }
}

private fn watched(t) {
    let s = t.summary();
    max(1, round((s.up + s.down) / (t.to - t.from))).to_int()
}

// A fit's own mean can lie far beyond the trace, and would give a synthetic trace with hardly any failures.
private fn uptime_distribution(t) {
    let uptimes = fitting::uptimes_to_fit(t).uptimes;
    let families = ["exponential", "weibull", "gamma", "lognormal"];
    let fits = quietly(|| fit_all(uptimes, #{ zeros: "drop", families: families }));
    let best = fits[is_finite(fits.mean)][0].dist;
    best * (t.summary().mttf / best.mean())
}

private fn failure_model_of(t) {
    quietly(|| failures::fit_model(t, #{ family: "empirical" }))
}

/// The measures on which the report compares a trace with synthetic ones, such as its `mttf`, its share of repeat
/// failures (`relapses`) and its share of correlated failures (`together`). Any that cannot be computed is `()`.
///
/// Options: `relapse` and `within`, as in `std/lemons` and `std/bursts`; `nodes`, `cost`, `restart` and `cover`, as in
/// `std/planning`.
/// Example: synthetic::measures(read_trace("examples/outages.csv", #{ layout: "outages" }), #{ nodes: 16 })
fn measures(t, options) {
    let o = with_defaults(options, #{
        relapse: days(1), within: minutes(5), nodes: 1, cost: 300, restart: 600, cover: 0.99,
    });
    let s = t.summary();
    let attempt = |f| if s.failures > 0 { let found = (); try { found = quietly(f) } catch { } found };
    let hosts = t.outlier_hosts(#{ relapse: o.relapse, false_discoveries: 1 });
    let together = bursts::measures(t, o.within);
    let grid = bursts::time_grid(t);
    let checkpoint = attempt.call(|| best_checkpoint(#{
        trace: t, nodes: o.nodes, cost: o.cost, restart: o.restart, resolution: if grid != 1 { grid }, runs: 4,
    }));
    result([
        ["unavailability", if s.availability != () { 1 - s.availability }],
        ["mttf", attempt.call(|| s.mttf)],
        ["mttr", s.mttr],
        ["uptime_quartile", attempt.call(|| kaplan_meier(t.uptimes()).quantile(0.25))],
        ["median_repair", attempt.call(|| kaplan_meier(t.downtimes()).median())],
        ["trend", attempt.call(|| trend_test(t).ratio)],
        ["relapses", attempt.call(|| 1 - t.bridge_uptimes(o.relapse).summary().failures / s.failures)],
        ["lemons", sum(hosts.q_value <= 0.05)],
        ["together", together.together],
        ["largest_burst", together.largest],
        ["most_down", together.most_down],
        ["checkpoint", checkpoint?.interval],
        ["efficiency", checkpoint?.efficiency],
        ["spares", attempt.call(|| spares(t, #{ nodes: o.nodes, cover: o.cover }))],
    ])
}

private fn labels_and_units() {
    #{
        unavailability: ["Share of time down", "share"],
        mttf: ["MTTF", "seconds"],
        mttr: ["MTTR", "seconds"],
        uptime_quartile: ["Lower quartile of uptimes", "seconds"],
        median_repair: ["Median repair time", "seconds"],
        trend: ["Final over starting failure rate", "plain"],
        relapses: ["Repeat failures", "share"],
        lemons: ["Hosts that stand out", "count"],
        together: ["Correlated failures", "share"],
        largest_burst: ["Largest burst", "count"],
        most_down: ["Most hosts down at once", "count"],
        checkpoint: ["Checkpoint interval", "seconds"],
        efficiency: ["Efficiency", "share"],
        spares: ["Spares needed", "count"],
    }
}

/// Writes the report's section on synthetic traces. It returns the `measures` of the real trace (`source`), and their
/// medians over the runs of three models: `independent`, `correlated` and `fleet`. It returns `()` if none fits.
///
/// Options: those of `measures`, with the defaults of the other sections; `runs` (5); `near`, the factor within which a
/// measure counts as close (1.25); `least`, the fewest failures for which to fit models (30); `model`, a fleet model to
/// use instead of fitting one.
/// Example: synthetic::report(read_trace("examples/outages.csv", #{ layout: "outages" }), #{ runs: 1 }).source.spares
fn report(t, options) {
    let o = with_defaults(options, #{
        relapse: (), within: (), nodes: (), cost: (), restart: (), cover: (), runs: 5, near: 1.25, least: 30,
        model: (),
    });
    section("Can a model reproduce the trace?");
    let s = t.summary();
    if s.failures < o.least || s.up == 0 {
        note(`Left out: a model needs some uptime and at least ${o.least} failures, and the trace has ${s.failures}.`);
        return ();
    }
    note("This section compares the trace with synthetic traces from three models, to show which you can use in a "
        + "simulation. The independent model has identical hosts that fail independently. The burst model has "
        + "correlated failures. The fleet model can also have differences between hosts and a trend.");
    let nodes = min(o.nodes ?? planning::usual_sizes(t)[-1], watched(t));
    let settings = #{
        relapse: o.relapse ?? lemons::repeat_window(t),
        within: o.within ?? bursts::usual_gap(t),
        nodes: nodes,
        cost: o.cost,
        restart: o.restart,
        cover: o.cover,
    };
    let source = measures(t, settings);
    let labels = labels_and_units();

    let medians = #{};
    let all_runs = #{};
    for kind in ["independent", "correlated", "fleet"] {
        try {
            let draw = drawing(kind, t, o.model);
            let runs = replicate(o.runs, |seed| measures(draw.call(), settings));
            all_runs[kind] = runs;
            medians[kind] = result(map(source.keys(), |name| {
                let values = runs.map(|run| run[name]).filter(|x| x != ());
                [name, if !values.is_empty() { median(values) }]
            }));
        } catch (fault) {
            note(`There is no synthetic trace from the ${name_of(kind)} model: ${fault}.`);
        }
    }
    if medians.is_empty() { return () }

    let plan = planning::by_size(t, #{ sizes: [nodes], cost: o.cost, restart: o.restart, cover: o.cover })[0];
    let ranges = #{ checkpoint: plan.checkpoint?.ci, spares: plan.spares.ci };
    // Counts of a few, and shares of almost nothing, differ by large factors by chance.
    let is_near = |name, kind| {
        let x = medians[kind][name];
        let y = source[name];
        let values = all_runs[kind].map(|run| run[name]).filter(|value| value != ());
        if values.some(|value| value <= y) && values.some(|value| value >= y) { return true }
        if x != () && ranges.get(name) != () && ranges[name][0] <= x && x <= ranges[name][1] { return true }
        let slack = switch labels[name][1] { "count" => 1, "share" if name != "unavailability" => 0.01, _ => 0 };
        x != () && (abs(x - y) <= slack || (x <= y * o.near && y <= x * o.near))
    };
    let need_repairs = ["unavailability", "mttr", "median_repair", "most_down", "spares"];
    let left_out = if t.has_repairs { [] } else { need_repairs };
    let known = filter(source.keys(), |name| source[name] != () && name !in left_out);
    let kinds = ["fleet", "independent", "correlated"].filter(|kind| kind in medians);
    let rows = [];
    for name in known {
        let values = kinds.map(|kind| [`${name_of(kind)} model`, medians[kind][name]]);
        let far = kinds.filter(|kind| medians[kind][name] != () && !is_near.call(name, kind));
        rows.push(result([["measure", labels[name][0]], ["trace", source[name]]] + values + [
            ["unit", labels[name][1]], ["models not close", format_list(far.map(|kind| name_of(kind)))],
        ]));
    }
    show(table(rows), #{
        title: "Synthetic traces beside the real one", row_units: "unit",
        caption: `Each model's column holds medians over ${format_count(o.runs, "synthetic trace")}. A model is not `
            + `close if it is off by more than a factor of ${o.near} and all its traces err in the same direction. `
            + "Small errors are forgiven: a count may be off by one, and a share by one percentage point. That does "
            + "not apply to the share of time down, which is usually small itself. A checkpoint interval or a number "
            + "of spares also counts as close if it is inside the trace's confidence interval. Both are for a job on "
            + `${format_count(nodes, "node")}, and checkpoints are replayed on fewer sets of hosts here than in the `
            + "plan above.",
    });

    let misses = kinds.map(|kind| known.filter(|name| !is_near.call(name, kind)));
    let scores = map(0..kinds.len(), |i| {
        `the ${name_of(kinds[i])} model ${if i == 0 { "is close " } else { "" }}on ${known.len() - misses[i].len()}`
    });
    note(`Of these ${known.len()} measures, ${format_list(scores)}. `
        + "Agreement on a measure that a model was fitted to is no evidence for the model. Every model is fitted to "
        + "the failure rate and the repair times. The fleet model is also fitted to the trend, the repeat failures, "
        + "the lemons and the bursts.");
    let needs = [["checkpoint", "the checkpoint interval"]];
    if !plan.spares.too_short { needs.push(["spares", "the number of spares"]) }
    let missed = filter(needs, |need| misses.all(|names| need[0] in names));
    if !missed.is_empty() {
        note(`No model reproduces ${format_list(missed.map(|need| need[1]))}, so base your plans on the real trace `
            + "where you can.");
    }
    let code = `write_trace(generate_trace(#{ model: fit_fleet(t), hosts: 10000 }), "synthetic.parquet");`;
    note("To write a synthetic trace of any size from a trace `t`, use: `" + code + "`");
    result([["source", source]] + map(["independent", "correlated", "fleet"], |kind| [kind, medians.get(kind)]))
}

fn report(t) {
    report(t, #{})
}

private fn name_of(kind) {
    if kind == "correlated" { "burst" } else { kind }
}

// Fits one kind of model, and gives a closure that draws a trace from it.
private fn drawing(kind, t, fleet) {
    if kind == "independent" {
        let fleet = identical_hosts(t, uptime_distribution(t), watched(t));
        return || generate_trace(fleet);
    }
    let model = if kind == "correlated" { failure_model_of(t) } else { fleet ?? fit_fleet(t) };
    if kind == "correlated" { || correlated(t, #{ model: model }) } else { || generate_trace(#{ model: model }) }
}
