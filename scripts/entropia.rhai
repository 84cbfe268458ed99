// After Kondo, Taufer, Brooks, Casanova and Chien's study of a desktop grid: measure the work that hosts really
// deliver between failures, find the task size that wastes least, and say what dedicated cluster would do as much.
// "Figure" and "Equation" in comments are the paper's.

import "std/entropia" as entropia;
import "std/volatile" as volatile;

let input = param("input", "", "Samples such as those of availab measure, or any trace; without one, a grid is generated");
let read = param("read", #{}, "Options for read_work or read_trace");
let speed = param("speed", (), "For a trace: the attribute that gives each host's speed; by default all are equal");
let overhead = param("overhead", 36.9, "Seconds before each task starts; the paper's own figure is 36.9 in one place and 35.9 in another");
let timezone = param("timezone", "", "The zone of the weekends; by default the one that the input was read in, or UTC");
let sizes = param("sizes", minutes([1, 5, 15, 60, 120, 300, 720]), "The task sizes to list and replay, in seconds on the reference host");
let slow_share = param("slow_share", 0.695, "The share of the hosts, slowest first, that is also studied alone");
let shape = param("shape", 0.6, "The Weibull shape of the generated uptimes");

if !(overhead > 0) { throw `overhead must be above 0, not ${overhead}; without one, the smallest task is always best` }
if sizes.len() == 0 || !(min(sizes) > 0) { throw "sizes must hold seconds above 0" }
let sizes = sorted(sizes);
let generated = input == "";
report_title(if generated { "What the Entropia desktop grid is worth" } else { `Task sizes and worth of ${input.split("/").filter(|part| part != "")[-1]}` });


section("The hosts"); // Figure 1

let source = if generated { entropia::grid(#{ shape: shape }) } else { read_either(input, read) };
let is_plain = type_of(source) == "trace";
if speed != () && !is_plain { throw "the parameter speed is for a trace; for samples, give it in read" }
let work = if is_plain { work_trace(source, #{ speed: speed }) } else { source };
let whole = volatile::pool(work);
// Sizes are told as the time that a task takes on this host when it is dedicated.
let reference = if generated { entropia::speed_at(1500) } else { whole.speed };
note(if generated {
    "The paper's data are not public. This grid is generated, with mean intervals and CPU levels that were tuned to its figures; nothing was tuned to its task sizes. "
        + "A task's size is its time on a dedicated 1.5 GHz host."
} else if is_plain {
    "This is a trace of up and down, so a host works at full speed while it is up. A task's size is its time on a dedicated host" + if speed == () { "." } else { " of the mean speed." }
} else {
    "A task's size is its time on a dedicated host of the mean speed. Unless `read` gives a `speed`, a host's full speed is that of its best samples, which is too low if it was never idle."
});
show(work.trace);
let hosts = work.per_host();
let hosts = hosts[hosts.known > 0];
let speeds_differ = hosts.len() >= 5 && max(hosts.speed) > 1.05 * min(hosts.speed);
if speeds_differ {
    let speeds = table(#{ host: 1..=hosts.len(), speed: sorted(hosts.speed) / if generated { entropia::speed_at(1000) } else { reference } });
    show(plot(speeds, #{ x: "host", y: "speed", kind: "points", x_label: "hosts, slowest first", y_label: if generated { "clock (GHz)" } else { "speed over the mean" } }), #{ title: "The hosts' speeds" });
}
let counts = work.trace.down_count(#{ every: (work.trace.to - work.trace.from) / 2000 });
let watched = counts.up + counts.down;
let watched = mean(watched[watched > 0]);
if watched < 0.9 * hosts.len() {
    note(`Of the ${format_count(hosts.len(), "host")}, ${format_number(watched, 3)} were watched at a time on average. The figures below are for all of them together, each as it was while watched.`);
}


if !is_plain {
    section("Gaps in the samples"); // Section 2.4, Figure 2
    let sampled = if generated {
        note("The grid above has no raw samples, so ten more hosts show the cleaning on a day of them.");
        work_trace(entropia::raw_samples())
    } else {
        work
    };
    let gaps = sampled.gaps;
    let meanings = #{ dispatch: "short, between two tasks: filled in", cpu: "within a task: up, but no work", host: "long, between two tasks: down" };
    if gaps.len() == 0 {
        note("The samples have no gaps.");
    } else {
        let kinds = group_by(gaps, "kind", |g| result([["meaning", meanings[g.kind[0]]], ["gaps", g.len()], ["share", g.len() / gaps.len()], ["mean", mean(g.length)], ["total", sum(g.length)]]));
        show(table(kinds, #{ units: #{ gaps: "count", share: "share", mean: "seconds", total: "seconds" } }), #{ title: "The three kinds of gap" });
        record("gaps", kinds);
        let short = gaps[gaps.kind == "dispatch"].length;
        if short.len() >= 20 && min(short) < max(short) {
            show(plot_histogram(short, #{ x_label: "gap", log_x: false }), #{ title: "Short gaps between tasks" });
        }
        if !generated && short.len() > 0 && abs(mean(short) / overhead - 1) > 0.1 {
            finding(`The mean delay between tasks in these samples is ${format_duration(mean(short))}, but the overhead assumed is ${format_duration(overhead)}; the parameter overhead sets it.`);
        }
    }
}


section("Availability"); // Figures 3 and 4

let parts = [#{ name: "all the time", work: work }];
let zone = if timezone != "" { timezone };
if !work.trace.has_calendar {
    note("The times are not dates, so weekdays and weekends cannot be told apart.");
} else {
    let split = map(["weekday", "weekend"], |days| #{ name: `${days}s`, work: work.during(#{ days: days, timezone: zone }) });
    let missing = split.filter(|part| !(part.work.summary().operations > 0));
    if missing.is_empty() {
        note(`Weekends run from Saturday to Monday at midnight, ${zone ?? work.trace.reading?.timezone ?? "UTC"} time, and intervals are cut there.`);
        parts = if generated { split } else { parts + split };
    } else {
        note(`No work was done on ${missing[0].name}, so there is no split between weekdays and weekends.`);
    }
}
let parts = par_map(parts, |part| {
    let pool = volatile::pool(part.work);
    part + #{ pool: pool, uptimes: part.work.trace.uptimes(), best: volatile::best_size(pool, overhead) }
});
let curves = |columns, units| table(concat(map(parts, |part| table(columns.call(part)).add_column("part", part.name))), #{ units: units });

let availability = table(map(parts, |part| result([
    ["part", part.name], ["intervals", part.uptimes.len()], ["cut short", sum(part.uptimes.censored)], ["mean interval", mean(part.uptimes.values)],
    ["host down", 1 - part.work.summary().availability], ["no CPU", 1 - part.work.time_above(0.01)], ["CPU over 90%", part.work.time_above(0.9)],
])), #{ units: #{ intervals: "count", "cut short": "count", "mean interval": "seconds", "host down": "share", "no CPU": "share", "CPU over 90%": "share" } });
show(if is_plain { availability.select(availability.columns().extract(0, 5)) } else { availability }, #{
    title: "Intervals and shares of time",
    caption: "An interval that the split or the end of watching cuts short counts as if it had failed there, which makes every result below a little pessimistic."
        + if is_plain { "" } else { " No CPU means at most 1% of full speed, and includes time down." },
});
record("availability", availability);
if !is_plain {
    let thresholds = linspace(0, 1, 101);
    show(plot(curves.call(|part| #{ x: thresholds, y: part.work.time_above(thresholds) }, #{ x: "share", y: "share" }), #{ x: "x", y: "y", by: "part", x_label: "share of full speed", y_label: "share of time above it" }),
        #{ title: "CPU availability" });
}
if parts[0].uptimes.len() >= 5 {
    let cdf = |values| #{ x: quantile(values[values > 0], linspace(0.002, 1, 500)), y: mean(values == 0) + mean(values > 0) * linspace(0.002, 1, 500) };
    let axes = #{ x: "x", y: "y", by: "part", log_x: true, y_label: "share at or below" };
    show(plot(curves.call(|part| cdf.call(part.uptimes.values), #{ x: "seconds", y: "share" }), axes + #{ x_label: "interval" }), #{ title: "Intervals in time" });
    if !is_plain || speeds_differ {
        show(plot(curves.call(|part| cdf.call(part.pool.lengths), #{ y: "share" }), axes + #{ x_label: "operations in an interval" }), #{ title: "Intervals in operations" });
    }
}
if !generated && work.trace.has_calendar && work.trace.to - work.trace.from >= days(2) {
    let by_hour = work.calendar_summary("hour", #{ timezone: zone });
    show(plot(by_hour[is_finite(by_hour.delivered)], #{ x: "hour", y: "delivered", y_label: "share of full speed delivered" }), #{ title: "Work by hour of the day" });
}


section("The best task size"); // Equation 1, Figures 5 to 7

let cut_share = mean(parts[0].uptimes.censored);
let grid = logspace(min(sizes[0], min(map(parts, |part| part.best.size)) / reference / 4), max(sizes[-1], 4 * max(map(parts, |part| part.best.size)) / reference), 300);
let by_size = #{ x: "x", y: "y", by: "part", log_x: true, x_label: "task size" };
note(`A task fails if its interval ends first, and each one starts after ${format_duration(overhead)}. Small tasks lose to that overhead and large ones to failures.`);
show(plot(curves.call(|part| #{ x: grid, y: task_failure_rate(part.pool.lengths, grid * reference) }, #{ x: "seconds", y: "share" }), by_size + #{ y_label: "tasks that fail" }),
    #{ title: "The failure rate of tasks", caption: "By random incidence: a task starts at a uniform point of all the operations delivered." });
if !is_plain {
    show(plot(curves.call(|part| #{ x: grid, y: volatile::work_rate(part.pool, grid * reference, overhead) / 1e9 }, #{ x: "seconds" }), by_size + #{ y_label: "billion useful operations a second" }),
        #{ title: "The work rate" });
}
show(plot(curves.call(|part| #{ x: grid, y: volatile::equivalent_nodes(part.pool, grid * reference, overhead) }, #{ x: "seconds" }), by_size + #{ y_label: "dedicated nodes" }),
    #{ title: `The cluster that equals ${format_count(hosts.len(), "host")}`, caption: "Its nodes have the hosts' mean speed, never fail, and pay no overhead." });

let replayed = |part, size, on_failure| replay_tasks(part.work, size, #{ overhead: overhead, on_failure: on_failure }).work_rate / part.pool.speed;
let best = table(map(parts, |part| {
    let trials = part.best.size * logspace(0.5, 4, 19);
    let nodes = vector(par_map(trials, |size| replayed.call(part, size, "restart")));
    result([
        ["part", part.name], ["best size", part.best.size / reference], ["within 1% from", part.best.low / reference], ["to", part.best.high / reference],
        ["nodes", part.best.nodes], ["per host", part.best.nodes / part.pool.hosts],
        ["best in replay", if max(nodes) > 0 { trials[argmax(nodes)] / reference }], ["nodes in replay", max(nodes)],
    ])
}), #{ units: #{ "best size": "seconds", "within 1% from": "seconds", to: "seconds", "best in replay": "seconds", "per host": "share" } });
show(best, #{
    title: "The best size, and what the hosts are then worth",
    caption: "The formula charges a failed task in full. In the replay it costs only what it had done, so the best size tends to be larger.",
});
record("best", best);
let overall = work.summary();
if !generated && !is_plain {
    finding(`The tasks got ${format_share(overall.delivered)} of full speed, over ${format_duration(sum(hosts.known))} of watching on ${format_count(hosts.len(), "host")}.`);
}
if overall.failures == 0 {
    finding("No host failed, so the best task size is not known: the sizes in this report only reflect how long the hosts were watched. Measure for longer, through some failures.");
}
for row in best.head(if overall.failures > 0 { best.len() } else { 0 }) {
    finding(`${if row.part == "all the time" { "Tasks" } else { `On ${row.part}, tasks` }} of ${format_duration(row["best size"])} are best (${format_duration(row["within 1% from"])} to ${format_duration(row.to)} lose under 1%), `
        + `and make ${format_count(hosts.len(), "host")} worth ${format_number(row.nodes, 3)} dedicated nodes.`);
}
if cut_share > 0.5 && overall.failures > 0 {
    finding(`${format_share(cut_share)} of the intervals ended only because watching did, so those sizes say more about the length of the measurement than about the hosts. Measure for longer, through some failures.`);
}

let checks = table(concat(map(parts, |part| table(par_map(sizes, |size| result([
    ["part", part.name], ["size", size], ["failing", task_failure_rate(part.pool.lengths, size * reference)],
    ["formula", round(volatile::equivalent_nodes(part.pool, size * reference, overhead), 2)],
    ["replay, timeouts", round(replayed.call(part, size * reference, "timeout"), 2)], ["replay, restarts", round(replayed.call(part, size * reference, "restart"), 2)],
]))))), #{ units: #{ size: "seconds", failing: "share" } });
show(checks, #{
    title: "Equivalent nodes by the formula and by replaying tasks", rows: checks.len(),
    caption: "With timeouts, a lost task keeps its place until it would have ended, as the formula assumes. With restarts, a host takes a new task as soon as it is back. "
        + "The formula gives every host the mean rate, so it understates what small tasks lose to the overhead.",
});
record("equivalence", checks);


let power = volatile::cumulative_power(work);
let held_by = |column, share| power[column][round(share * hosts.len()).to_int()];
if hosts.len() >= 5 {
    section("Which hosts matter"); // Figures 7b and 8
    show(plot(power.rename(#{ by_rate: "most useful first", by_speed: "fastest first" }).add_column("all equal", power.hosts), #{
        x: "hosts", y: ["most useful first"] + if speeds_differ { ["fastest first"] } else { [] } + ["all equal"], x_label: "share of the hosts", y_label: "share of the work",
    }), #{ title: "Cumulative power" });
    record("power", #{ strongest_30: held_by.call("by_rate", 0.3), weakest_30: 1 - held_by.call("by_rate", 0.7) });
    finding(`The most useful 30% of the hosts deliver ${format_share(held_by.call("by_rate", 0.3))} of the work, and the least useful 30% deliver ${format_share(1 - held_by.call("by_rate", 0.7))}.`);
}
if speeds_differ && slow_share > 0 && slow_share < 1 {
    let slow = hosts.sorted("speed").head(max(1, round(slow_share * hosts.len())));
    let ratios = [];
    for part in parts.filter(|part| part.work.select(slow).summary().operations > 0) {
        for pool in [[`${part.name}, all`, part.pool], [`${part.name}, slowest ${slow.len()}`, volatile::pool(part.work.select(slow))]] {
            ratios.push(table(#{ x: grid, y: volatile::equivalent_nodes(pool[1], grid * reference, overhead) / pool[1].hosts }).add_column("part", pool[0]));
        }
    }
    if !ratios.is_empty() {
        show(plot(table(concat(ratios), #{ units: #{ x: "seconds", y: "share" } }), by_size + #{ y_label: "dedicated nodes per host" }), #{
            title: "The slower hosts alone", caption: "Each set against nodes of its own mean speed. The same task takes longer on slow hosts, so it fails more often.",
        });
    }
}


if generated {
    section("Against the paper");
    let printed = [
        #{ interval: hours(3), none: 0.19, most: 0.55, optimum: minutes(250), nodes: [70, 78] },
        #{ interval: hours(6), none: 0.03, most: 0.70, optimum: minutes(450), nodes: [97, 136] },
    ];
    let quoted = [0.256e12, 0.673e12];
    let limits = [];
    for (part, i) in parts {
        let paper = printed[i];
        claim(`Best task size, ${part.name}`, #{ published: paper.optimum, computed: best[i]["best size"], tolerance: 0.2 * paper.optimum, basis: "calibrated", unit: "seconds" });
        for (size, j) in quoted {
            claim(`Nodes for ${["2 h", "5 h"][j]} tasks, ${part.name}`, #{ published: paper.nodes[j], computed: volatile::equivalent_nodes(part.pool, size, overhead), tolerance: 0.1 * paper.nodes[j], basis: "calibrated" });
        }
        claim(`Mean interval, ${part.name}`, #{ published: paper.interval, computed: availability[i]["mean interval"], tolerance: 0.1 * paper.interval, basis: "calibrated", unit: "seconds" });
        claim(`No CPU, ${part.name}`, #{ published: paper.none, computed: availability[i]["no CPU"], tolerance: 0.01, basis: "calibrated", unit: "share" });
        claim(`CPU over 90%, ${part.name}`, #{ published: paper.most, computed: availability[i]["CPU over 90%"], tolerance: 0.01, basis: "calibrated", unit: "share" });

        // The failure rate never falls with size, so only the overhead can make a larger task better.
        let kept = vector(quoted) / (vector(quoted) + part.pool.speed * overhead);
        claim(`Nodes for 5 h over 2 h tasks at most, ${part.name}`, #{ published: paper.nodes[1] / paper.nodes[0], computed: kept[1] / kept[0], tolerance: 0.02, basis: "parameters" });
        // For exponential intervals of mean m, the best run time is about the root of m times the overhead.
        let needed = (paper.optimum * reference / part.pool.rate) ** 2 / overhead * part.work.summary().availability;
        limits.push(result([["part", part.name], ["paper's gain from 2 h to 5 h", paper.nodes[1] / paper.nodes[0]], ["most that any trace allows", kept[1] / kept[0]], ["mean interval that its best size needs", needed]]));
    }
    claim("No CPU, all the time", #{ published: 0.16, computed: 1 - work.time_above(0.01), tolerance: 0.01, basis: "calibrated", unit: "share" });
    claim("Work of the least useful 30%", #{ published: 0.14, computed: 1 - held_by.call("by_rate", 0.7), tolerance: 0.01, basis: "calibrated", unit: "share" });
    claim("Work of the most useful 30%", #{ published: 0.5, computed: held_by.call("by_rate", 0.3), tolerance: 0.02, basis: "calibrated", unit: "share" });
    limits = table(limits, #{ units: #{ "mean interval that its best size needs": "seconds" } });
    show(limits, #{
        title: "The paper's results against its own equation",
        caption: "The limit needs only the paper's overhead and its hosts' speeds. The last column assumes exponential intervals; the paper measured means of 3 and 6 hours.",
    });
    record("limits", limits);
    finding(`The paper's best sizes, 250 and 450 minutes, do not follow from its equation. Nor do its equivalent clusters, which grow by up to 40% from 2 h tasks to 5 h ones: `
        + `whatever the trace, the equation allows ${format_share(round(max(limits["most that any trace allows"]) - 1, 3))}.`);
}


// Samples have a column of operations, and anything else should be a trace.
fn read_either(path, options) {
    let as_samples = ();
    try { return read_work(path, options) } catch (fault) { as_samples = fault }
    try {
        return read_trace(path, options);
    } catch (fault) {
        if error_kind(as_samples) == "wrong_format" || as_samples == fault { throw fault }
        throw `as samples: ${as_samples}` + "\n" + `as a trace: ${fault}`;
    }
}
