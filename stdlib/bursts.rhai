//! Do failures come together? Bursts and hosts down at once, beside the same hosts on independent clocks.

/// The usual time within which failures count as together: five minutes, or less where so many hosts fail that chance would join them.
/// Example: bursts::usual_gap(read_trace("examples/outages.csv", #{ layout: "outages" }))
fn usual_gap(t) {
    min(minutes(5), floor(0.05 * (t.to - t.from) / max(1, t.summary().failures)))
}

/// The grid in seconds that the failures' times lie on, as those of probes or of a log of dates do; or `()`. Failures that
/// are whole weeks apart follow a schedule and no clock's rounding, so a grid is at most a day.
/// Example: bursts::time_grid(read_trace("examples/outages.csv", #{ layout: "outages" }))
fn time_grid(t) {
    if t.reading?.step != () { return t.reading.step }
    let times = t.failure_times();
    let gaps = diff(times);
    let grid = if sum(gaps > 0) >= 10 { basic_value(gaps).value };
    if grid != () && grid <= days(1) { grid } else if all(times == round(times)) { 1 }
}

/// A row for each group of two or more failures with at most `within` seconds between them, largest first: its `start` and its `failures`.
/// Example: bursts::largest(read_trace("examples/outages.csv", #{ layout: "outages" }), hours(2)).head(2)
fn largest(t, within) {
    let starts = group_times(t.failure_times(), within);
    let last = concat([diff(starts), [1]]) > 0;
    let sizes = if starts.len() > 0 { diff(concat([[0], vector(1..=starts.len())[last]])) } else { starts };
    let groups = table(#{ start: if starts.len() > 0 { starts[last] } else { starts }, failures: sizes }, #{ columns: ["start", "failures"], units: #{ failures: "count" } });
    groups[groups.failures > 1].sorted("failures", #{ descending: true })
}

/// The share of the failures that come `together` with another, the `largest` burst, and the `most_down` at once.
/// Example: bursts::measures(read_trace("examples/outages.csv", #{ layout: "outages" }), minutes(5))
fn measures(t, within) {
    let found = if t.summary().failures > 0 { simultaneity(t.failure_times(), #{ within: within }) };
    result([["together", found?.failure_share ?? 0.0], ["largest", found?.largest_group ?? 0], ["most_down", max(t.down_count().down)]])
}

/// Writes the section. It returns the `observed` measures, a table of those of the `control`, and `within`; or `()`.
///
/// Options: `within` (`usual_gap`); `least`, the fewest failures worth comparing (20); `runs` of the control (39).
/// Example: bursts::report(read_trace("examples/outages.csv", #{ layout: "outages" })).observed
fn report(t, options) {
    let o = with_defaults(options, #{ within: (), least: 20, runs: 39 });
    section("Do failures come together?");
    let s = t.summary();
    if s.hosts < 2 || s.failures < o.least {
        note(`Left out: it takes at least 2 hosts and ${o.least} failures, and the trace has ${format_count(s.hosts, "host")} and ${format_count(s.failures, "failure")}.`);
        return ();
    }
    let within = o.within ?? usual_gap(t);
    // Times on a grid coincide more often, and so must those of the control.
    let step = time_grid(t);
    let observed = measures(t, within);
    let control = table(replicate(o.runs, |seed| measures(rotate_hosts(t, #{ step: step, seed: seed }), within)));
    let exceeds = |name| observed[name] > max(control[name]);

    let close = if within > 0 { `within ${format_duration(within)} of another` } else { "at the same instant as another" };
    let share = `${format_percent(observed.together)} of them come ${close}, where independent hosts would give ${format_percent(mean(control.together))}`;
    finding(if exceeds.call("together") {
        `Failures come together: ${share}. The largest burst had ${format_count(observed.largest, "failure")}.`
            + if observed.together > 0.95 { " So many suggest a schedule, or times that are those of rounds of probes." } else { "" }
    } else {
        `Failures come together no more than by chance: ${share}.` + if (step ?? 0) > max(1, within) { ` The times lie on a grid of ${format_duration(step)}, which hides shorter bursts.` } else { "" }
    });
    if t.has_repairs && exceeds.call("most_down") {
        finding(`At the worst moment ${format_number(observed.most_down)} hosts were down at once, where independent hosts would reach about ${format_number(round(median(control.most_down)))}.`);
    }

    let rows = [];
    for measure in [["together", `Failures ${close}`], ["largest", "Failures in the largest burst"], ["most_down", "Most hosts down at once"]] {
        if measure[0] == "most_down" && !t.has_repairs { continue }
        let text = |x| if measure[0] == "together" { format_percent(x) } else { format_number(round(x)) };
        let ends = [text.call(min(control[measure[0]])), text.call(max(control[measure[0]]))];
        rows.push(result([["measure", measure[1]], ["observed", text.call(observed[measure[0]])], ["if independent", if ends[0] == ends[1] { ends[0] } else { `${ends[0]} to ${ends[1]}` }]]));
    }
    show(table(rows), #{
        title: "Failures together",
        caption: `The range is over ${o.runs} copies of the trace in which each host keeps its own history, moved by a random time. A trend or a daily rhythm that hosts share also brings failures together.`,
    });
    let groups = largest(t, within);
    if exceeds.call("together") { show(groups.head(5), #{ title: "The largest bursts" }) }

    if t.has_repairs { show_hosts_down(t) }
    result([["observed", observed], ["control", control], ["within", within]])
}

fn report(t) {
    report(t, #{})
}

private fn show_hosts_down(t) {
    let slice = (t.to - t.from) / 320;
    show(plot(t.down_count(#{ every: slice }), #{ x: "time", y: "down", kind: "area", y_label: "hosts down" }), #{
        title: "Hosts down over time",
        caption: `The mean over each ${format_duration(slice)}, for all ${format_count(t.hosts.len(), "host")}.`,
    });
}
