//! How reliable is it? Availability and the mean times to failure and repair, with intervals.

/// A table of the `availability`, `mttf` and `mttr`: each `measure`, its `value`, and the `low` and `high` ends of its interval.
/// Failures cluster in time and on hosts, so the interval is the wider of those that twenty periods and the hosts give.
/// With few failures only the time to failure has one, that of a Poisson count.
/// A log without repair times gives only the `mttf`.
///
/// Options: `least`, the fewest failures for the other intervals (10); `level` (0.95).
/// Example: reliability::estimates(read_trace("examples/outages.csv", #{ layout: "outages", fleet: 48 }))[1]
fn estimates(t, options) {
    let o = with_defaults(options, #{ least: 10, level: 0.95 });
    let s = t.summary();
    let span = t.to - t.from;
    let periods = t.failure_rate(#{ every: span / 20 });
    let parts = [t.per_host(), #{ up: periods.exposure, failures: periods.failures, down: t.down_count(#{ every: span / 20 }).down * (periods.end - periods.start) }];
    let factor = |top, bottom| if s.failures >= o.least { widest_factor(parts, top, bottom, o.level) };

    let counted = t.failure_rate(#{ every: span, level: o.level })[0];
    let mttf = if s.up > 0 { [1 / counted.high, if counted.low > 0 { 1 / counted.low } else { infinity() }] } else { [(), ()] };
    let spread = factor.call("up", "failures");
    if spread != () { mttf = [min(mttf[0], s.mttf / spread), max(mttf[1], s.mttf * spread)] }
    let spread = factor.call("down", "up");
    let availability = if spread != () { [s.up / (s.up + s.down * spread), s.up / (s.up + s.down / spread)] } else { [(), ()] };
    let spread = factor.call("down", "failures");
    let mttr = if spread != () { [s.mttr / spread, s.mttr * spread] } else { [(), ()] };
    table(#{
        measure: ["availability", "mttf", "mttr"],
        value: if t.has_repairs { [s.availability, s.mttf, s.mttr] } else { [(), s.mttf, ()] },
        low: [availability[0], mttf[0], mttr[0]], high: [availability[1], mttf[1], mttr[1]],
    }, #{ columns: ["measure", "value", "low", "high"] })
}

fn estimates(t) {
    estimates(t, #{})
}

// A ratio of two totals is within this factor of the truth, by the scatter of the parts about it.
private fn widest_factor(splits, top, bottom, level) {
    let widest = ();
    for parts in splits {
        let seen = parts.up + parts.down > 0;
        let above = parts[top][seen];
        let below = parts[bottom][seen];
        if sum(seen) < 5 || sum(above) == 0 || sum(below) == 0 { continue }
        let scatter = above / mean(above) - below / mean(below);
        widest = max(widest ?? 1, if min(scatter) < max(scatter) { exp(mean_ci(scatter, #{ level: level })[1]) } else { 1 });
    }
    widest
}

/// Writes the section, and returns the `estimates`. It takes their options.
/// Example: reliability::report(read_trace("examples/outages.csv", #{ layout: "outages", fleet: 48 }))
fn report(t, options) {
    let s = t.summary();
    if s.availability == () { throw "no host is known to be up or down at any time in the window" }
    section("How reliable is it?");
    let found = estimates(t, options);
    let level = format_share(options.get("level") ?? 0.95);
    let ranges = [range_of(found[0], |x| format_share(x)), range_of(found[1], |x| format_duration(x)), range_of(found[2], |x| format_duration(x))];
    let has_repairs = t.has_repairs;
    let label = |i| if i == 0 || !has_repairs { `${level} interval ` } else { "" };
    let aside = |i| if ranges[i] == "" { "" } else { ` (${label.call(i)}${ranges[i]})` };

    let span = t.to - t.from;
    let scope = `${format_count(s.hosts, "host")} over ${format_duration(span)}`;
    finding(if has_repairs {
        `Availability was ${format_share(s.availability)}${aside.call(0)} across ${scope}.`
    } else {
        `The log covers ${scope}. It has no repair times, so availability, downtime and spares are left out.`
    });
    finding(if s.failures == 0 {
        "No failure was seen."
    } else {
        `There ${if s.failures == 1 { "was" } else { "were" }} ${format_count(s.failures, "failure")}: `
            + `on average a host ran for ${format_duration(s.mttf)}${aside.call(1)}`
            + if has_repairs { `, then was down for ${format_duration(s.mttr)}${aside.call(2)}.` } else { "." }
    });
    if s.failures == 0 && s.up > 0 {
        finding(`If hosts fail at a steady rate, their mean time to failure is then ${ranges[1]}, by its ${level} interval.`);
    }
    let unknown = s.unknown / (s.hosts * span);
    if unknown > 0 {
        finding(`The state of the hosts is unknown for ${format_share(unknown)} of the time, which counts as neither up nor down.`);
    }
    if t.reading != () && t.reading.layout in ["outages", "faults", "failures", "sacctmgr"] && !t.reading.has_fleet {
        warn("the log names only hosts that failed. If others never did, give their total with `fleet`, or availability and the time to failure will be too low.");
    }

    let rows = [
        ["Hosts", format_number(s.hosts), "", ""],
        ["Failures", format_number(s.failures), "", "outages that were seen to start"],
        ["Availability", format_share(s.availability), ranges[0], "time up, of the time up or down"],
        ["Mean time to failure (MTTF)", format_duration(s.mttf), ranges[1], "time up per failure"],
        ["Mean time to repair (MTTR)", format_duration(s.mttr), ranges[2], "time down per failure"],
        ["Time up", format_duration(s.up), "", "summed over hosts"],
        ["Time down", format_duration(s.down), "", "summed over hosts"],
        ["Time unknown", format_duration(s.unknown), "", "summed over hosts"],
    ];
    if !has_repairs { rows.retain(|row| row[0] !in ["Availability", "Mean time to repair (MTTR)", "Time down"]) }
    show(table(map(rows, |row| result([["measure", row[0]], ["value", row[1]], [`${level} interval`, row[2]], ["meaning", row[3]]]))), #{
        title: "Summary",
        caption: if ranges[0] == "" && (has_repairs || s.failures < (options.get("least") ?? 10)) {
            "With so few failures, only the time to failure has an interval, which assumes a steady rate."
        } else {
            "The intervals allow for failures that cluster in time or on some hosts. They say how far another such stretch could differ, if nothing changes."
        },
    });

    let slice = format_duration(span / 320);
    show(plot_timeline(t), #{
        title: if has_repairs { "When hosts were down" } else { "When hosts failed" },
        caption: if has_repairs { `Each row is a host. Its shade gives the share of each ${slice} that it was down.` }
            else { `Each row is a host, and each mark is ${slice} in which it failed.` },
    });
    found
}

fn report(t) {
    report(t, #{})
}

private fn range_of(estimate, format) {
    if estimate.low == () { return "" }
    if estimate.high == infinity() { `over ${format.call(estimate.low)}` } else { `${format.call(estimate.low)} to ${format.call(estimate.high)}` }
}
