//! Do failures come together? Bursts and hosts down at once, beside the same hosts on independent clocks.

import "std/chance" as chance;

/// The usual time within which failures count as together: five minutes, or less where so many hosts fail that chance
/// would join them.
/// Example: bursts::usual_gap(read_trace("examples/outages.csv", #{ layout: "outages" }))
fn usual_gap(t) {
    min(minutes(5), floor(0.05 * (t.to - t.from) / max(1, t.summary().failures)))
}

/// The grid in seconds that the failures' times lie on, as those of probes or of a log of dates do; or `()`. Failures
/// that are whole weeks apart follow a schedule and no clock's rounding, so a grid is at most a day.
/// Example: bursts::time_grid(read_trace("examples/outages.csv", #{ layout: "outages" }))
fn time_grid(t) {
    if t.reading?.step != () { return t.reading.step }
    let times = t.failure_times();
    let gaps = diff(times);
    let grid = if sum(gaps > 0) >= 10 { basic_value(gaps).value };
    if grid != () && grid <= days(1) { grid } else if all(times == round(times)) { 1 }
}

/// A row for each group of two or more failures with at most `within` seconds between them, largest first: its `start`
/// and its `failures`.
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

/// The share of the failures that come `together` with another, the `largest` burst, and the `most_down` at once.
/// Example: bursts::measures(read_trace("examples/outages.csv", #{ layout: "outages" }), minutes(5))
fn measures(t, within) {
    let found = if t.summary().failures > 0 { simultaneity(t.failure_times(), #{ within: within }) };
    result([
        ["together", found?.failure_share ?? 0.0],
        ["largest", found?.largest_group ?? 0],
        ["most_down", max(t.down_count().down)],
    ])
}

/// Tests the `measures` against a simulated null in which each host keeps its history, moved by a random time. It gives
/// the `observed` measures, a table of those of the null (`control`), `within`, and whether failures are `correlated`.
///
/// Options: `within` (`usual_gap`); `runs` of the null (39).
/// Example: bursts::test(read_trace("examples/outages.csv", #{ layout: "outages" })).correlated
fn test(t, options) {
    let o = with_defaults(options, #{ within: (), runs: 39 });
    let within = o.within ?? usual_gap(t);
    // Times on a grid coincide more often, and so must those of the null.
    let step = time_grid(t);
    let observed = measures(t, within);
    let control = table(replicate(o.runs, |seed| measures(rotate_hosts(t, #{ step: step, seed: seed }), within)));
    let correlated = chance::is_beyond(observed.together, control.together, 2 / max(1, t.summary().failures));
    result([["observed", observed], ["control", control], ["within", within], ["correlated", correlated]])
}

fn test(t) {
    test(t, #{})
}

/// Writes the section. It returns the result of `test`, or `()`.
///
/// Options: those of `test`; `least`, the fewest failures worth comparing (20).
/// Example: bursts::report(read_trace("examples/outages.csv", #{ layout: "outages" })).observed
fn report(t, options) {
    let o = with_defaults(options, #{ within: (), least: 20, runs: 39 });
    section("Do failures come together?");
    let s = t.summary();
    if s.hosts < 2 || s.failures < o.least {
        note(`Left out: it takes at least 2 hosts and ${o.least} failures, `
            + `and the trace has ${format_count(s.hosts, "host")} and ${format_count(s.failures, "failure")}.`);
        return ();
    }
    let found = test(t, #{ within: o.within, runs: o.runs });
    let within = found.within;
    let observed = found.observed;
    let control = found.control;
    let close = if within > 0 {
        `within ${format_duration(within)} of another`
    } else {
        "at the same instant as another"
    };
    finding(describe_correlation(found, close, time_grid(t) ?? 0));
    if t.has_repairs && chance::is_beyond(observed.most_down, control.most_down, 1) {
        finding(`At the worst moment ${format_number(observed.most_down)} hosts were down at once, `
            + `where independent hosts would reach about ${format_number(round(median(control.most_down)))}.`);
    }

    let labelled = [
        ["together", `Failures ${close}`],
        ["largest", "Failures in the largest burst"],
        ["most_down", "Most hosts down at once"],
    ];
    let rows = [];
    for measure in labelled {
        if measure[0] == "most_down" && !t.has_repairs { continue }
        let text = |x| if measure[0] == "together" { format_percent(x) } else { format_number(round(x)) };
        let ends = [text.call(min(control[measure[0]])), text.call(max(control[measure[0]]))];
        rows.push(result([
            ["measure", measure[1]],
            ["observed", text.call(observed[measure[0]])],
            ["if independent", if ends[0] == ends[1] { ends[0] } else { `${ends[0]} to ${ends[1]}` }],
        ]));
    }
    show(table(rows), #{
        title: "Failures together",
        caption: `The range is over ${o.runs} copies of the trace in which each host keeps its own history, `
            + "moved by a random time. A trend or a daily rhythm that hosts share also brings failures together.",
    });
    if found.correlated { show(largest(t, within).head(5), #{ title: "The largest bursts" }) }

    if t.has_repairs { show_hosts_down(t) }
    found
}

fn report(t) {
    report(t, #{})
}

private fn describe_correlation(found, close, grid) {
    let simulated = found.control.together;
    let share = `${format_percent(found.observed.together)} of them come ${close}`;
    if found.correlated {
        let schedule = " So many suggest a schedule, or times that are those of rounds of probes.";
        return `Failures come together: ${share}, where independent hosts would give `
            + `${format_percent(mean(simulated))}. The largest burst had `
            + `${format_count(found.observed.largest, "failure")}.`
            + if found.observed.together > 0.95 { schedule } else { "" };
    }
    let hidden = if grid <= max(1, found.within) { "" } else {
        ` The times lie on a grid of ${format_duration(grid)}, which hides shorter bursts.`
    };
    // The mean of the null would mislead here: with few failures, chance reaches many times as far.
    `The log does not show that failures come together: ${share}, and independent hosts gave at most `
        + `${format_percent(max(simulated))} in ${format_count(simulated.len(), "simulation")}.${hidden}`
}

private fn show_hosts_down(t) {
    let slice = (t.to - t.from) / 320;
    show(plot(t.down_count(#{ every: slice }), #{ x: "time", y: "down", kind: "area", y_label: "hosts down" }), #{
        title: "Hosts down over time",
        caption: `The mean over each ${format_duration(slice)}, for all ${format_count(t.hosts.len(), "host")}.`,
    });
}
