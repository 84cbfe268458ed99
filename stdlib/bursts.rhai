//! Are failures correlated? Bursts of failures and hosts down at once, compared with hosts that fail independently.

import "std/chance" as chance;
import "std/common" as common;

/// The default for the longest gap between two failures of one burst, in seconds. It is five minutes, or less if
/// failures are so frequent that many would fall that close by chance.
/// Example: bursts::usual_gap(read_trace("examples/outages.csv", #{ layout: "outages" }))
fn usual_gap(t) {
    min(minutes(5), floor(0.05 * (t.to - t.from) / max(1, t.summary().failures)))
}

/// The resolution of the failure times in seconds, such as the time between probes, or a day for a log of dates. It is
/// `()` if the times are not rounded. It is at most a day, because failures that are whole weeks apart come from a
/// schedule and not from rounding.
/// Example: bursts::time_grid(read_trace("examples/outages.csv", #{ layout: "outages" }))
fn time_grid(t) {
    if t.reading?.step != () { return t.reading.step }
    let times = t.failure_times();
    let gaps = diff(times);
    let grid = if sum(gaps > 0) >= 10 { basic_value(gaps).value };
    if grid != () && grid <= days(1) { grid } else if all(times == round(times)) { 1 }
}

/// A table of the bursts, with the largest first. A burst is two or more failures with at most `within` seconds between
/// one and the next. Each row has the burst's `start` and its number of `failures`.
/// Example: bursts::largest(read_trace("examples/outages.csv", #{ layout: "outages" }), hours(2)).head(2)
fn largest(t, within) {
    let starts = group_times(t.failure_times(), within);
    let last = concat([diff(starts), [1]]) > 0;
    let sizes = if starts.len() > 0 { diff(concat([[0], vector(1..=starts.len())[last]])) } else { starts };
    let groups = table(#{ start: if starts.len() > 0 { starts[last] } else { starts }, failures: sizes }, #{
        columns: ["start", "failures"],
        units: #{ failures: "count" },
    });
    groups[groups.failures > 1].sorted("failures", #{ descending: true })
}

/// Three measures of correlated failures. `together` is the share of failures that are at most `within` seconds from
/// another. `largest` is the size of the largest burst, and `most_down` is the most hosts that were down at once.
/// Example: bursts::measures(read_trace("examples/outages.csv", #{ layout: "outages" }), minutes(5))
fn measures(t, within) {
    let found = if t.summary().failures > 0 { simultaneity(t.failure_times(), #{ within: within }) };
    result([
        ["together", found?.failure_share ?? 0.0],
        ["largest", found?.largest_group ?? 0],
        ["most_down", max(t.down_count().down)],
    ])
}

/// A permutation test for correlated failures. In its simulated null, each host keeps its own history, shifted by a
/// random time. It returns the `observed` values of `measures`, a table of their values in the null (`control`), the
/// `within` that was used, and whether failures are `correlated`.
///
/// Options: `within`, the longest gap in a burst (`usual_gap`); `runs`, the number of simulations (39);
/// `stop_early`, to make only four simulations if those settle the verdicts (false).
/// Example: bursts::test(read_trace("examples/outages.csv", #{ layout: "outages" })).correlated
fn test(t, options) {
    let o = with_defaults(options, #{ within: (), runs: 39, stop_early: false });
    let within = o.within ?? usual_gap(t);
    // Times on a grid coincide more often, and so must those of the null.
    let step = time_grid(t);
    let observed = measures(t, within);
    let least_change = 2 / max(1, t.summary().failures);
    let is_enough = |runs| chance::is_settled(observed.together, runs.together, least_change)
        && chance::is_settled(observed.most_down, runs.most_down, 1);
    let rotated = |seed| measures(rotate_hosts(t, #{ step: step, seed: seed }), within);
    let control = chance::simulate(o.runs, rotated, if o.stop_early { is_enough });
    let correlated = chance::is_beyond(observed.together, control.together, least_change);
    result([["observed", observed], ["control", control], ["within", within], ["correlated", correlated]])
}

fn test(t) {
    test(t, #{})
}

/// Writes the report's section on correlated failures. It returns the result of `test`, or `()`.
///
/// Options: those of `test`; `least`, the fewest failures for which to test (20).
/// Example: bursts::report(read_trace("examples/outages.csv", #{ layout: "outages" })).observed
fn report(t, options) {
    let o = with_defaults(options, #{ within: (), least: 20, runs: 39, stop_early: false });
    section("Are failures correlated?");
    let s = t.summary();
    if s.hosts < 2 || s.failures < o.least {
        note(`Left out: the test needs at least 2 hosts and ${o.least} failures, `
            + `and the trace has ${format_count(s.hosts, "host")} and ${format_count(s.failures, "failure")}.`);
        return ();
    }
    let found = test(t, #{ within: o.within, runs: o.runs, stop_early: o.stop_early });
    let within = found.within;
    let observed = found.observed;
    let control = found.control;
    let close = if within > 0 {
        `within ${format_duration(within)} of another`
    } else {
        "at the same instant as another"
    };
    note("This section shows whether hosts fail at the same time more often than independent hosts would. A burst is a "
        + `series of failures, each ${close}.`);
    let topic = if found.correlated { "correlation" } else { "nothing found" };
    finding(describe_correlation(found, close, time_grid(t) ?? 0), common::ranked(topic));
    if t.has_repairs && chance::is_beyond(observed.most_down, control.most_down, 1) {
        let sentences = `At the worst moment, ${format_number(observed.most_down)} hosts were down at once. `
            + `Hosts that failed independently would reach about ${format_number(round(median(control.most_down)))}.`;
        finding(sentences, common::ranked("detail"));
    }

    let labelled = [
        ["together", `Failures ${close}`, "share"],
        ["largest", "Failures in the largest burst", "count"],
        ["most_down", "Most hosts down at once", "count"],
    ];
    let rows = [];
    for measure in labelled {
        let name = measure[0];
        if name == "most_down" && !t.has_repairs { continue }
        rows.push(result([
            ["measure", measure[1]], ["observed", observed[name]],
            ["if independent low", min(control[name])], ["if independent high", max(control[name])],
            ["unit", measure[2]],
        ]));
    }
    show(table(rows), #{
        title: "Correlated failures", intervals: true, row_units: "unit",
        caption: `The last column is the range over ${format_count(control.len(), "simulation")} of a permutation `
            + "test. In each, every host keeps its own history, shifted by a random time. A trend or a daily pattern "
            + "that the hosts share also counts as correlation.",
    });
    if found.correlated {
        let units = #{ start: if t.has_calendar { "date" } else { "seconds" } };
        show(table(largest(t, within).head(5), #{ units: units }), #{ title: "The largest bursts" });
    }

    if t.has_repairs { show_hosts_down(t) }
    found
}

fn report(t) {
    report(t, #{})
}

private fn describe_correlation(found, close, grid) {
    let simulated = found.control.together;
    let share = `${format_percent(found.observed.together)} of them happened ${close}`;
    if found.correlated {
        let schedule = " So high a share suggests scheduled work, or that the log records the times of probes.";
        return `Failures are correlated: ${share}, against ${format_percent(mean(simulated))} if hosts failed `
            + `independently. The largest burst had ${format_count(found.observed.largest, "failure")}.`
            + if found.observed.together > 0.95 { schedule } else { "" };
    }
    let hidden = if grid <= max(1, found.within) { "" } else {
        ` Times are recorded only in steps of ${format_duration(grid)}, which hides shorter bursts.`
    };
    // The mean of the null would mislead here: with few failures, chance reaches many times as far.
    `Failures are not clearly correlated: ${share}. Independent hosts reached up to `
        + `${format_percent(max(simulated))} in ${format_count(simulated.len(), "simulation")}.${hidden}`
}

private fn show_hosts_down(t) {
    let slice = (t.to - t.from) / 320;
    show(plot(t.down_count(#{ every: slice }), #{ x: "time", y: "down", kind: "area", y_label: "hosts down" }), #{
        title: "Hosts down over time",
        caption: `The mean number of hosts that were down in each period of ${format_duration(slice)}, out of `
            + `${format_count(t.hosts.len(), "host")}.`,
    });
}
