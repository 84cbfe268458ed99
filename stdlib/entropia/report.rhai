//! The sections of the Entropia study's report. Each shows and records what a step of the method gave.

import "std/common" as common;
import "std/entropia" as entropia;

/// Titles the report after its input.
fn title(input) {
    report_title(if input == "" {
        "What the Entropia desktop grid is worth"
    } else {
        `Task sizes and worth of ${common::file_name(input)}`
    });
}

/// The hosts of `method::describe_grid`.
fn overview(grid, is_generated) {
    note(if is_generated {
        "The paper's data are not public. This grid is generated, with mean intervals and CPU levels that were tuned "
            + "to its figures; nothing was tuned to its task sizes. A task's size is its time on a dedicated 1.5 GHz "
            + "host."
    } else if grid.has_samples {
        "A task's size is its time on a dedicated host of the mean speed. Unless `read` gives a `speed`, a host's full "
            + "speed is that of its best samples, which is too low if it was never idle."
    } else {
        "This is a trace of up and down, so a host works at full speed while it is up. A task's size is its time on a "
            + `dedicated host${if grid.has_speeds { " of the mean speed" } else { "" }}.`
    });
    show(grid.work.trace);
    if grid.speeds_differ {
        let unit = if is_generated { entropia::speed_at(1000) } else { grid.reference };
        show(plot(table(#{ host: 1..=grid.hosts.len(), speed: sorted(grid.hosts.speed) / unit }), #{
            x: "host", y: "speed", kind: "points", x_label: "hosts, slowest first",
            y_label: if is_generated { "clock (GHz)" } else { "speed over the mean" },
        }), #{ title: "The hosts' speeds" });
    }
    if grid.watched_at_once < 0.9 * grid.hosts.len() {
        note(`Of the ${format_count(grid.hosts.len(), "host")}, ${format_number(grid.watched_at_once, 3)} were watched `
            + "at a time on average. The figures below are for all of them together, each as it was while watched.");
    }
}

/// The gaps of `method::classify_gaps`, and whether they bear out the `overhead`.
fn gaps(found, overhead, is_generated) {
    if is_generated { note("The grid above has no raw samples, so ten more hosts show the cleaning on a day of them.") }
    if found == () {
        note("The samples have no gaps.");
        return;
    }
    let meanings = #{
        dispatch: "short, between two tasks: filled in", cpu: "within a task: up, but no work",
        host: "long, between two tasks: down",
    };
    let kinds = table(found.kinds.add_column("meaning", |row| meanings[row.kind]), #{
        columns: ["kind", "meaning", "gaps", "share", "mean", "total"],
        units: #{ gaps: "count", share: "share", mean: "seconds", total: "seconds" },
    });
    show(kinds, #{ title: "The kinds of gap" });
    record("gaps", kinds);

    let short = found.short;
    if short.len() >= 20 && min(short) < max(short) {
        show(plot_histogram(short, #{ x_label: "gap", log_x: false }), #{ title: "Short gaps between tasks" });
    }
    if !is_generated && short.len() > 0 && abs(mean(short) / overhead - 1) > 0.1 {
        finding(`The mean delay between tasks in these samples is ${format_duration(mean(short))}, but the overhead `
            + `assumed is ${format_duration(overhead)}. ` + "The parameter `overhead` sets it.");
    }
}

/// The parts of `method::split_week`, with their rows from `method::measure_availability`.
fn parts_of_week(grid, week, rows) {
    note(switch week.why_whole ?? "" {
        "" => `Weekends run from Saturday to Monday at midnight, ${week.timezone} time, and intervals are cut there.`,
        "no dates" => "The times are not dates, so weekdays and weekends cannot be told apart.",
        _ => `No work was done on ${week.why_whole}, so there is no split between weekdays and weekends.`,
    });
    let shown = table(rows, #{ columns: [
        "part", ["intervals", "intervals", "count"], ["cut_short", "cut short", "count"],
        ["mean_interval", "mean interval", "seconds"], ["down", "host down", "share"], ["idle", "no CPU", "share"],
        ["near_full", "CPU over 90%", "share"],
    ] });
    show(if grid.has_samples { shown } else { shown.select(shown.columns().extract(0, 5)) }, #{
        title: "Intervals and shares of time",
        caption: "An interval that the split or the end of watching cuts short counts as if it had failed there, which "
            + `overstates failures. Here ${format_share(rows.cut_short[0] / rows.intervals[0])} of those in the first `
            + "row are cut short."
            + if grid.has_samples { " No CPU means at most 1% of full speed, and includes time down." } else { "" },
    });
    record("availability", shown);

    if grid.has_samples {
        let levels = linspace(0, 1, 101);
        let curves = by_part(week.parts, "share", |part| #{ x: levels, y: part.work.time_above(levels) });
        let axes = #{ x: "x", y: "y", by: "part", x_label: "share of full speed", y_label: "share of time above it" };
        show(plot(curves, axes), #{ title: "CPU availability" });
    }
    if week.parts[0].uptimes.len() < 5 { return }
    let axes = #{ x: "x", y: "y", by: "part", log_x: true, y_label: "share at or below" };
    let in_time = by_part(week.parts, "seconds", |part| points_of_cdf(part.uptimes.values));
    show(plot(in_time, axes + #{ x_label: "interval" }), #{ title: "Intervals in time" });
    if grid.has_samples || grid.speeds_differ {
        let in_work = by_part(week.parts, "plain", |part| points_of_cdf(part.pool.lengths));
        show(plot(in_work, axes + #{ x_label: "operations in an interval" }), #{ title: "Intervals in operations" });
    }
}

private fn by_part(parts, x_unit, points) {
    let curves = map(parts, |part| table(points.call(part)).add_column("part", part.name));
    table(concat(curves), #{ units: #{ x: x_unit, y: "share" } })
}

private fn points_of_cdf(values) {
    let shares = linspace(0.002, 1, 500);
    #{ x: quantile(values[values > 0], shares), y: mean(values == 0) + mean(values > 0) * shares }
}

/// The rows of `method::by_hour`.
fn hours_of_day(rows) {
    if rows == () { return }
    let figure = plot(rows, #{ x: "hour", y: "delivered", y_label: "share of full speed delivered" });
    show(figure, #{ title: "Work by hour of the day" });
}

private fn by_size(points, y, label) {
    let points = table(points, #{ units: #{ size: "seconds" } });
    plot(points, #{ x: "size", y: y, by: "part", log_x: true, x_label: "task size", y_label: label })
}

/// The curves of `method::size_curves`.
fn size_curves(grid, points, overhead) {
    note(`A task fails if its interval ends first, and each one starts after ${format_duration(overhead)}. Small tasks `
        + "lose to that overhead, and large ones to failures.");
    show(by_size(table(points, #{ units: #{ failing: "share" } }), "failing", "tasks that fail"), #{
        title: "The failure rate of tasks",
        caption: "The rate is by random incidence: a task starts at a uniform point of all the operations delivered.",
    });
    if grid.has_samples {
        let in_billions = points.add_column("work_rate", points.work_rate / 1e9);
        show(by_size(in_billions, "work_rate", "billion useful operations a second"), #{ title: "The work rate" });
    }
    show(by_size(points, "nodes", "dedicated nodes"), #{
        title: `The cluster that equals ${format_count(grid.hosts.len(), "host")}`,
        caption: "Its nodes have the hosts' mean speed, never fail, and pay no overhead.",
    });
}

/// The rows of `method::best_sizes`, and how far to trust them.
fn best_sizes(grid, rows, availability, is_generated) {
    let shown = table(rows, #{ columns: [
        "part", ["size", "best size", "seconds"], ["low", "within 1% from", "seconds"], ["high", "to", "seconds"],
        "nodes", ["per_host", "per host", "share"], ["replay_size", "best in replay", "seconds"],
        ["replay_nodes", "nodes in replay"],
    ] });
    let factors = common::known(rows.replay_size / rows.size);
    show(shown, #{
        title: "The best size, and what the hosts are then worth",
        caption: "The formula charges a failed task in full. The replay charges only what it had done."
            + if factors.len() == 0 { "" } else { ` Its best size is ${span_of(factors)} times the formula's.` },
    });
    record("best", shown);

    let overall = grid.work.summary();
    let hosts = format_count(grid.hosts.len(), "host");
    if !is_generated && grid.has_samples {
        finding(`The tasks got ${format_share(overall.delivered)} of full speed, over `
            + `${format_duration(sum(grid.hosts.known))} of watching on ${hosts}.`);
    }
    if overall.failures == 0 {
        finding("No host failed, so the best task size is not known: the sizes in this report only reflect how long "
            + "the hosts were watched. Measure for longer, through some failures.");
        return;
    }
    for row in rows {
        finding(`${if row.part == "all the time" { "Tasks" } else { `On ${row.part}, tasks` }} of `
            + `${format_duration(row.size)} are best (${format_duration(row.low)} to ${format_duration(row.high)} lose `
            + `under 1%), and make ${hosts} worth ${format_number(row.nodes, 3)} dedicated nodes.`);
    }
    let cut_short = availability.cut_short[0] / availability.intervals[0];
    if cut_short > 0.5 {
        finding(`${format_share(cut_short)} of the intervals ended only because watching did, so those sizes say more `
            + "about the length of the measurement than about the hosts. Measure for longer, through some failures.");
    }
}

private fn span_of(values) {
    let ends = [min(values), max(values)].map(|x| format_number(x, 2));
    if ends[0] == ends[1] { ends[0] } else { `${ends[0]} to ${ends[1]}` }
}

/// The rows of `method::replay_sizes`.
fn replays(rows) {
    let shown = table(rows, #{ columns: [
        "part", ["size", "size", "seconds"], ["failing", "failing", "share"], ["formula", "formula", "plain", 2],
        ["timeouts", "replay, timeouts", "plain", 2], ["restarts", "replay, restarts", "plain", 2],
    ] });
    let is_overstated = rows[0].formula > 1.01 * rows[0].timeouts;
    show(shown, #{
        title: "Equivalent nodes by the formula and by replaying tasks", rows: shown.len(),
        caption: "With timeouts, a lost task keeps its place until it would have ended, as the formula assumes. With "
            + "restarts, a host takes a new task as soon as it is back."
            + if !is_overstated { "" } else {
                " For the smallest tasks the formula gives more than the replay. It takes every host to work at the "
                    + "mean rate, and faster ones lose more to the overhead."
            },
    });
    record("equivalence", shown);
}

/// The curve of `method::cumulative_power`.
fn power(grid, found) {
    let named = found.curve.rename(#{ by_rate: "most useful first", by_speed: "fastest first" });
    let orders = ["most useful first"] + if grid.speeds_differ { ["fastest first"] } else { [] } + ["all equal"];
    show(plot(named.add_column("all equal", named.hosts), #{
        x: "hosts", y: orders, x_label: "share of the hosts", y_label: "share of the work",
    }), #{ title: "Cumulative power" });
    record("power", #{ strongest_30: found.strongest_30, weakest_30: found.weakest_30 });
    finding(`The most useful 30% of the hosts deliver ${format_share(found.strongest_30)} of the work, and the least `
        + `useful 30% deliver ${format_share(found.weakest_30)}.`);
}

/// The curves of `method::slow_hosts`.
fn slow_hosts(points) {
    if points == () { return }
    show(by_size(table(points, #{ units: #{ per_host: "share" } }), "per_host", "dedicated nodes per host"), #{
        title: "The slower hosts alone",
        caption: "Each set is measured against dedicated nodes of its own mean speed.",
    });
}

/// The rows of `method::equation_limits`.
fn limits(rows, overhead) {
    let rows = table(rows);
    let shown = table(rows, #{ columns: [
        "part", ["printed_gain", "paper's gain from 2 h to 5 h"], ["most_gain", "most that any trace allows"],
        ["needed_interval", "mean interval that its best size needs", "seconds"],
    ] });
    show(shown, #{
        title: "The paper's results against its own equation",
        caption: "The limit needs only the overhead and the hosts' speeds. The last column assumes exponential "
            + `intervals; the paper measured means of ${durations_in(rows.printed_interval)}.`,
    });
    record("limits", shown);

    let percent = |gains| format_share(round(max(gains) - 1, 3));
    let sizes = `the paper's best sizes of ${durations_in(rows.printed_size)}`;
    let gain = `growth of up to ${percent.call(rows.printed_gain)} in the equivalent cluster from 2 h to 5 h tasks`;
    let excess = rows.needed_interval / rows.printed_interval;
    finding(`With an overhead of ${format_duration(overhead)}, ${sizes} need intervals ${span_of(excess)} times as `
        + "long as it measured"
        + if all(excess > 10) { ", so they do not follow from its equation. " } else { ". " }
        + if any(rows.printed_gain > rows.most_gain) {
            `No trace can give its ${gain}: the equation allows ${percent.call(rows.most_gain)}.`
        } else {
            `The equation then allows its ${gain}.`
        });
}

private fn durations_in(seconds) {
    format_list(map(seconds, |x| format_duration(x)))
}
