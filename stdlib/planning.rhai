//! What should I do? How often to checkpoint and how many spares to hold, by the size of a job.

import "std/bursts" as bursts;

/// Up to five powers of 4, the largest of which the hosts could hold for half of the time.
/// Example: planning::usual_sizes(read_trace("examples/outages.csv", #{ layout: "outages" }))
fn usual_sizes(t) {
    let counts = t.down_count(#{ every: (t.to - t.from) / 200 });
    let watched = round(counts.up + counts.down);
    let usual = if any(watched > 0) { median(watched[watched > 0]) } else { 1 };
    let sizes = [1];
    while 4 * sizes[-1] <= usual { sizes.push(4 * sizes[-1]) }
    sizes.extract(max(0, sizes.len() - 5))
}

/// A row for each job size: its `nodes`, its `checkpoint` from `best_checkpoint` or `()` if no failure struck it, and
/// its `spares` from `spare_plan`.
///
/// Options: `sizes` (`usual_sizes`); `cost` (300) and `restart` (600), in seconds; `cover` (0.99).
/// Example: planning::by_size(read_trace("examples/outages.csv", #{ layout: "outages" }),
///     #{ sizes: [16] })[0].checkpoint
fn by_size(t, options) {
    let o = with_defaults(options, #{ sizes: (), cost: 300, restart: 600, cover: 0.99 });
    let grid = bursts::time_grid(t);
    let rows = [];
    for nodes in as_array(o.sizes ?? usual_sizes(t)) {
        let spares = spare_plan(t, #{ nodes: nodes, cover: o.cover });
        let job = #{ nodes: nodes, cost: o.cost, restart: o.restart, resolution: if grid != 1 { grid } };
        let checkpoint = checkpoint_on(t, job);
        rows.push(result([["nodes", nodes], ["checkpoint", checkpoint], ["spares", spares]]));
    }
    rows
}

fn by_size(t) {
    by_size(t, #{})
}

private fn as_array(sizes) {
    if type_of(sizes) in ["i64", "f64"] { return [sizes] }
    let all_sizes = [];
    for nodes in sizes { all_sizes.push(nodes) }
    all_sizes
}

/// What `best_checkpoint` gives for a trace and these options, or `()` if too few failures struck the job.
/// Example: planning::checkpoint_on(read_trace("examples/outages.csv", #{ layout: "outages" }),
///     #{ nodes: 16, cost: 300 }).interval
fn checkpoint_on(t, job) {
    try {
        return best_checkpoint(job + #{ trace: t });
    } catch (fault) {
        if error_kind(fault) != "too_little_data" { throw fault }
    }
    ()
}

/// The sizes that are larger than the most hosts that a trace ever watched at once.
/// Example: planning::beyond(read_trace("examples/outages.csv", #{ layout: "outages" }), [16, 4096])
fn beyond(t, sizes) {
    if sizes == () { return [] }
    let counts = t.down_count();
    let most = max(counts.up + counts.down);
    as_array(sizes).filter(|nodes| nodes > most)
}

/// Writes the section, and returns the rows of `by_size`. It takes their options, and `least`, the fewest failures
/// worth planning on (20). Sizes that are `beyond` the fleet are left to `std/scaling`.
/// Example: planning::report(read_trace("examples/outages.csv", #{ layout: "outages" }), #{ sizes: [16] }).len()
fn report(t, options) {
    let o = with_defaults(options, #{ sizes: (), cost: 300, restart: 600, cover: 0.99, least: 20 });
    section("What should I do?");
    let failures = t.summary().failures;
    if failures < o.least || (type_of(o.sizes) == "array" && o.sizes.is_empty()) {
        note(if failures < o.least {
            `Left out: a plan takes at least ${o.least} failures, and the trace has ${failures}.`
        } else {
            "Left out: no job size was given."
        });
        return [];
    }
    let too_large = beyond(t, o.sizes);
    if !too_large.is_empty() {
        let least_too_large = format_count(min(vector(too_large)), "node");
        note(`The log never had enough hosts to replay a job of ${least_too_large} or more.`);
        o.sizes = as_array(o.sizes).filter(|nodes| nodes !in too_large);
        if o.sizes.is_empty() { return [] }
    }
    let plans = by_size(t, #{ sizes: o.sizes, cost: o.cost, restart: o.restart, cover: o.cover });
    let costs = `a checkpoint takes ${format_duration(o.cost)} and a restart ${format_duration(o.restart)}`;
    let job = |plan| `${format_number(plan.nodes)}-node job`;

    // Where several failures share a tick by chance, the replay counts them once and flatters the job.
    let grid = bursts::time_grid(t) ?? 0;
    let is_blurred = |plan| (plan.checkpoint?.efficiency ?? 0) >= 0.5 && grid > plan.checkpoint.mttf / 5;
    let blurred = plans.filter(is_blurred);
    let judged = plans.filter(|plan| plan.checkpoint != () && !is_blurred.call(plan));
    let workable = judged.filter(|plan| plan.checkpoint.efficiency >= 0.5);
    let hopeless = judged.filter(|plan| plan.checkpoint.efficiency < 0.5);
    if !workable.is_empty() {
        let best = workable[-1].checkpoint;
        let gain = best.efficiency - best.young_efficiency;
        let verdict = if gain < 0.01 { "about as well" } else { `worse, at ${format_percent(best.young_efficiency)}` };
        finding(`If ${costs}, a ${job.call(workable[-1])} should save after every ${format_duration(best.interval)} `
            + `of work, and is then ${format_percent(best.efficiency)} efficient. `
            + `Young's formula says ${format_duration(best.young)}, which does ${verdict}.`);
    }
    if !hopeless.is_empty() {
        let opening = if workable.is_empty() { `If ${costs}, a` } else { "A" };
        finding(`${opening} ${job.call(hopeless[0])} loses over half of its time to failures, however often it saves.`);
    }
    if !blurred.is_empty() {
        finding(`The times lie on a grid of ${format_duration(grid)}, `
            + `too coarse to say how often a ${job.call(blurred[0])} should save.`);
    }
    if t.has_repairs { advise_spares(plans[-1], o.cover) }

    let rows = [];
    for plan in judged {
        let best = plan.checkpoint;
        let aside = if best.efficiency_ci == () { "" } else {
            ` (${between(best.efficiency_ci, |x| format_percent(x))})`
        };
        rows.push(result([
            ["nodes", plan.nodes],
            ["job's MTTF", format_duration(best.mttf)],
            ["save every", format_duration(best.interval)],
            ["95% confidence interval", between(if best.interval != () { best.ci }, |x| format_duration(x))],
            ["efficiency", `${format_percent(best.efficiency)}${aside}`],
            ["Young says", format_duration(best.young)],
            ["and gets", format_percent(best.young_efficiency)],
        ]));
    }
    if !rows.is_empty() {
        show(table(rows), #{
            title: "Checkpoints by job size",
            caption: `The trace replayed on random sets of hosts, where ${costs}, and a failed node is replaced at `
                + "once. Efficiency is flat near its peak, so the best interval is known only roughly. "
                + "The efficiency is scored on failures that had no part in choosing the interval, so Young's can come "
                + "out higher. Young's formula takes nodes to fail independently.",
        });
    }
    if t.has_repairs { show_spares(plans, o.cover) } else { note("Spares are left out: the log has no repair times.") }
    plans
}

fn report(t) {
    report(t, #{})
}

private fn advise_spares(plan, cover) {
    let spares = plan.spares;
    let job = `${format_number(plan.nodes)}-node job`;
    let estimate = `In this log, ${format_count(spares.spares, "spare")} would have covered a ${job} for `
        + `${format_share(cover)} of the time.`;
    if spares.too_short {
        return finding(`The log is too short to plan spares on: that takes at least `
            + `${format_duration(spares.least_span)} with enough hosts for the job. ${estimate} `
            + "A longer one may call for many more.");
    }
    let independent = if spares.independent >= spares.spares { "" } else {
        ` Independent failures would call for ${format_number(spares.independent)}, which cover only `
            + `${format_percent(spares.independent_cover)}.`
    };
    finding(`Hold ${format_count(spares.assured, "spare")} to cover a ${job} for ${format_share(cover)} of the time, `
        + `with 95% confidence. In this log, ${format_number(spares.spares)} would have been enough.${independent}`);
}

private fn show_spares(plans, cover) {
    let rows = plans.map(|plan| {
        let spares = plan.spares;
        result([
            ["nodes", plan.nodes], ["down on average", spares.mean_down], ["spares", spares.spares],
            ["95% confidence interval", if spares.too_short { "" } else { between(spares.ci, |x| format_number(x)) }],
            ["to be sure", if spares.too_short { "log too short" } else { format_number(spares.assured) }],
            ["if independent", spares.independent], ["which cover", format_percent(spares.independent_cover)],
        ])
    });
    show(table(rows), #{
        title: "Spares by job size",
        caption: `The fewest spares that covered the job's down nodes for ${format_share(cover)} of the time. `
            + "The number to be sure meets that cover in the long run with 95% confidence, if the fleet stays as it "
            + "is. It allows for one more period or repair as bad as the log's worst, but not for a worse one.",
    });
}

private fn between(ci, format) {
    if ci == () { "" } else { `${format.call(ci[0])} to ${format.call(ci[1])}` }
}
