//! How reliable is it? Availability and the mean times to failure and repair, with confidence intervals.

/// A table of the `availability`, `mttf` and `mttr`: each `measure`, its `value`, and the `low` and `high` ends of its
/// confidence interval. The intervals allow for failures that cluster in time or on some hosts, and for a longer outage
/// than the log happened to see. With few failures only the time to failure has one, that of a Poisson count.
/// A log without repair times gives only the `mttf`.
///
/// Options: `least`, the fewest failures for the other intervals (10); `level` (0.95).
/// Example: reliability::estimates(read_trace("examples/outages.csv", #{ layout: "outages", fleet: 48 }))[1]
fn estimates(t, options) {
    let o = with_defaults(options, #{ least: 10, level: 0.95 });
    let s = t.summary();
    let is_enough = s.failures >= o.least;
    let method = if is_enough { "robust" } else { "poisson" };
    let rate = t.failure_rate(#{ every: t.to - t.from, method: method, level: o.level })[0];
    let mttf = if s.up > 0 { [1 / rate.high, if rate.low > 0 { 1 / rate.low } else { infinity() }] };

    let availability = ();
    let mttr = ();
    if is_enough && s.down > 0 {
        let splits = [by_host(t), by_period(t)];
        let unseen = unseen_outage(t);
        let odds = downtime_per("up", splits, unseen, o.level);
        availability = if odds != () { [1 / (1 + odds[1]), 1 / (1 + odds[0])] };
        mttr = downtime_per("failures", splits, unseen, o.level);
    }
    let intervals = [availability, mttf, mttr];
    table(#{
        measure: ["availability", "mttf", "mttr"],
        value: if t.has_repairs { [s.availability, s.mttf, s.mttr] } else { [(), s.mttf, ()] },
        low: map(intervals, |ends| ends?[0]),
        high: map(intervals, |ends| ends?[1]),
    }, #{ columns: ["measure", "value", "low", "high"] })
}

fn estimates(t) {
    estimates(t, #{})
}

private fn by_host(t) {
    t.per_host().select(["up", "down", "failures"])
}

private fn by_period(t) {
    let every = (t.to - t.from) / 20;
    let rates = t.failure_rate(#{ every: every, method: "poisson" });
    let down = t.down_count(#{ every: every }).down * (rates.end - rates.start);
    table(#{ up: rates.exposure, down: down, failures: rates.failures })
}

// Much of the mean repair is owed to rare, long outages, and a log that has missed them also looks steady. This is the
// length of the next one to expect: the longest seen, times the usual excess in the tail by Hill's estimator.
private fn unseen_outage(t) {
    let lengths = t.downtimes().values;
    let lengths = sorted(lengths[lengths > 0]);
    let longest = lengths[max(0, lengths.len() - 1 - min(10, div(lengths.len(), 2)))..];
    let tail_index = if longest.len() > 1 { mean(ln(longest[1..] / longest[0])) } else { 0 };
    min(max(longest) * exp(tail_index), t.to - t.from)
}

// The confidence interval of the total downtime over another total, by the scatter of the parts about that ratio on a
// logarithmic scale. The widest over the splits stands, and its high end counts the `unseen` outage too.
private fn downtime_per(total, splits, unseen, level) {
    let ends = ();
    for split in splits {
        let parts = split[split.up + split.down > 0];
        if parts.len() < 5 || sum(parts[total]) == 0 { continue }
        let low = ratio_ci(parts.down, parts[total], level)[0];
        let one_more = if total == "failures" { 1 } else { 0 };
        let high = ratio_ci(concat([parts.down, [unseen]]), concat([parts[total], [one_more]]), level)[1];
        ends = [min(low, ends?[0] ?? low), max(high, ends?[1] ?? high)];
    }
    ends
}

private fn ratio_ci(above, below, level) {
    let scatter = above / mean(above) - below / mean(below);
    let factor = if min(scatter) < max(scatter) { exp(mean_ci(scatter, #{ level: level })[1]) } else { 1 };
    let ratio = sum(above) / sum(below);
    [ratio / factor, ratio * factor]
}

/// Writes the section, and returns the `estimates`. It takes their options.
/// Example: reliability::report(read_trace("examples/outages.csv", #{ layout: "outages", fleet: 48 }))
fn report(t, options) {
    let s = t.summary();
    if s.availability == () { throw "no host is known to be up or down at any time in the window" }
    section("How reliable is it?");
    let found = estimates(t, options);
    let level = format_share(options.get("level") ?? 0.95);
    let ranges = [
        range_of(found[0], |x| format_share(x)),
        range_of(found[1], |x| format_duration(x)),
        range_of(found[2], |x| format_duration(x)),
    ];
    let has_repairs = t.has_repairs;
    let label = |i| if i == 0 || !has_repairs { `${level} confidence interval ` } else { "" };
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
        finding(`If hosts fail at a steady rate, their mean time to failure is ${ranges[1]}, `
            + `with ${level} confidence.`);
    }
    let unknown = s.unknown / (s.hosts * span);
    if unknown > 0 {
        finding(`The state of the hosts is unknown for ${format_share(unknown)} of the time, `
            + "which counts as neither up nor down.");
    }
    warn_of_missing_fleet(t);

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
    let headings = ["measure", "value", `${level} confidence interval`, "meaning"];
    show(table(map(rows, |row| result(map(headings, |heading, i| [heading, row[i]])))), #{
        title: "Summary",
        caption: if ranges[0] == "" && (has_repairs || s.failures < (options.get("least") ?? 10)) {
            "With so few failures, only the time to failure has a confidence interval, which assumes a steady rate."
        } else {
            "The confidence intervals are for the fleet's long-run values; another stretch of this length can fall "
                + "outside them. They allow for failures that cluster in time or on some hosts. If the rate has a "
                + "trend, they describe the log's average and not the fleet as it is now."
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

/// Warns if a log names only the hosts that failed, and was read without `fleet`.
/// Example: reliability::warn_of_missing_fleet(read_trace("examples/outages.csv", #{ layout: "outages", fleet: 48 }))
fn warn_of_missing_fleet(t) {
    if t.reading != () && t.reading.layout in ["outages", "faults", "failures", "sacctmgr"] && !t.reading.has_fleet {
        warn("the log names only hosts that failed. If others never did, give their total with `fleet`, "
            + "or availability and the time to failure will be too low.");
    }
}

private fn range_of(estimate, format) {
    if estimate.low == () { return "" }
    let low = format.call(estimate.low);
    if estimate.high == infinity() { `over ${low}` } else { `${low} to ${format.call(estimate.high)}` }
}
