//! Is it getting worse? The failure rate over time, by the hour and by the day.

import "std/bursts" as bursts;

/// Compares the failure rate in some rows of `calendar_summary`, which the closure `is_first` picks, with that in the
/// others. It gives the `ratio` of the two, and a `p_value` from how steadily up to twenty periods of whole weeks or
/// days agree on it; or `()`.
/// Example: trends::contrast(read_trace("examples/outages.csv", #{ layout: "outages" }),
///     "day_type", |rows| rows.day_type == "weekday")
fn contrast(t, by, is_first) {
    let cycle = if by == "hour" { days(1) } else { days(7) };
    let every = cycle * ceiling((t.to - t.from) / 20 / cycle);
    let periods = [];
    for start in range(t.from, t.to, every) {
        let rows = t.window(start, start + every).calendar_summary(by);
        let first = is_first.call(rows);
        let sums = #{
            first: sum(rows.failures[first]),
            first_up: sum(rows.up[first]),
            all: sum(rows.failures),
            all_up: sum(rows.up),
        };
        if 0 < sums.first_up && sums.first_up < sums.all_up { periods.push(sums) }
    }
    if periods.len() < 4 { return () }
    let p = table(periods);
    let excess = p.first - p.all * p.first_up / p.all_up;
    if min(excess) == max(excess) { return () }
    let ratio = sum(p.first) / sum(p.first_up) / (sum(p.all - p.first) / sum(p.all_up - p.first_up));
    result([["ratio", ratio], ["p_value", compare(excess, excess * 0, #{ paired: true }).p_value]])
}

/// Writes the section. It returns the `trend` from `trend_test` and the contrasts `daytime` and `weekdays`, each `()`
/// if it was not made.
///
/// Options: `least`, the fewest failures worth testing (20); `significance` (0.05); `daytime`, in hours ([8, 18]).
/// Example: trends::report(read_trace("examples/outages.csv", #{ layout: "outages" })).trend
fn report(t, options) {
    let o = with_defaults(options, #{ least: 20, significance: 0.05, daytime: [8, 18] });
    section("Is it getting worse?");
    let failures = t.summary().failures;
    let rates = t.failure_rate(#{ every: (t.to - t.from) / 20 });
    let rates = rates[rates.exposure > 0];
    if failures < o.least || rates.len() < 4 {
        note(if failures < o.least {
            `Left out: a trend takes at least ${o.least} failures, and the trace has ${failures}.`
        } else {
            "Left out: the hosts were watched in too few parts of the window."
        });
        return result([["trend", ()], ["daytime", ()], ["weekdays", ()]]);
    }
    let trend = trend_test(t);
    // An outage log does not show when a host joined the fleet or left it.
    let lacks_spans = t.reading != () && t.reading.layout in ["outages", "faults", "failures", "sacctmgr"]
        && t.summary().unknown == 0;
    finding(describe_trend(trend, o.significance, lacks_spans));
    let time_unit = if t.has_calendar { "date" } else { "seconds" };
    let drawn = table(rates.add_column("time", (rates.start + rates.end) / 2), #{ units: #{ time: time_unit } });
    let figure = plot(drawn, #{
        x: "time", y: "rate", low: "low", high: "high", kind: "points", y_label: "failures of a host",
    });
    show(figure, #{
        title: "The failure rate over time",
        caption: "Failures per unit of uptime, with 95% confidence intervals that allow for bursts. The failures vary "
            + `${times(trend.dispersion)} times as much as independent ones would, which the test allows for. `
            + "The test fits a rate that changes by a steady factor, so it misjudges the size of a sudden step.",
    });
    if lacks_spans {
        note("The log does not say when hosts came or went, so all count as in service throughout. If that is wrong, "
            + "give their spans with `fleet`; the trend can even be reversed.");
    }

    if !t.has_calendar || t.to - t.from < days(14) {
        let reason = if t.has_calendar { "they take two weeks of data" } else { "the times are not dates" };
        note(`Hours and weekdays are left out, since ${reason}.`);
        return result([["trend", trend], ["daytime", ()], ["weekdays", ()]]);
    }
    let zone = t.reading?.timezone ?? "UTC";
    let grid = bursts::time_grid(t) ?? 0;
    let has_hours = grid <= hours(1);
    if !has_hours { note(`Hours are left out, since the times lie on a grid of ${format_duration(grid)}.`) }
    let daytime = if has_hours { contrast(t, "hour", |rows| (rows.hour >= o.daytime[0]) & (rows.hour < o.daytime[1])) };
    let weekdays = contrast(t, "day_type", |rows| rows.day_type == "weekday");
    let contrasts = [
        [daytime, `from ${o.daytime[0]}:00 to ${o.daytime[1]}:00 (${zone}) as at other hours`, "time of day"],
        [weekdays, "on weekdays as at weekends", "day of the week"],
    ];
    let clear = [];
    let unclear = [];
    for pair in contrasts {
        if pair[0] == () { continue }
        if pair[0].p_value <= o.significance / 2 {
            clear.push(describe_contrast(pair[0].ratio, pair[1]));
        } else {
            unclear.push(pair[2]);
        }
    }
    if !clear.is_empty() { finding(`Hosts fail ${format_list(clear)}.`) }
    if !unclear.is_empty() { note(`The rate does not clearly depend on the ${format_list(unclear)}.`) }
    for by in [["hour", `hour of the day (${zone})`], ["day", "day"]].extract(if has_hours { 0 } else { 1 }) {
        let parts = t.calendar_summary(by[0]);
        let parts = parts[parts.up > 0];
        let drawn = table(parts.add_column("rate", parts.failures / parts.up), #{ units: #{ rate: "per_second" } });
        show(plot(drawn, #{ x: by[0], y: "rate", kind: "bars", x_label: by[1], y_label: "failures of a host" }), #{
            title: `The failure rate by ${by[0]}`, caption: "One large burst can make a bar stand out.",
        });
    }
    result([["trend", trend], ["daytime", daytime], ["weekdays", weekdays]])
}

fn report(t) {
    report(t, #{})
}

private fn describe_trend(trend, significance, lacks_spans) {
    let p = format_p_value(trend.p_value);
    let is_bounded = trend.ci[1] < 1000 * trend.ci[0];
    if trend.p_value > significance {
        return `The failure rate shows no clear trend (${p}).` + if !is_bounded { "" } else {
            ` The final rate could be from ${times(trend.ci[0])} to ${times(trend.ci[1])} times the first.`
        };
    }
    let rises = trend.ratio > 1;
    if !is_bounded && trend.ci[0] < 1 && 1 < trend.ci[1] {
        return `The failures crowd towards the ${if rises { "end" } else { "start" }} of the trace (${p}), too sharply `
            + "for a steady trend to describe.";
    }
    let factors = vector([trend.ratio, trend.ci[0], trend.ci[1]]);
    if !rises { factors = 1 / factors[vector([0, 2, 1])] }
    let change = `${if rises { "rose" } else { "fell" }} by a factor of ${times(factors[0])} over the trace `
        + `(95% confidence interval ${times(factors[1])} to ${times(factors[2])}; ${p})`;
    let verdict = if rises { "worse" } else { "better" };
    if !lacks_spans { return `It is getting ${verdict}: the fitted failure rate ${change}.` }
    `The number of failures a day ${change}. Hosts are getting ${verdict} only if the fleet kept its size, and the `
        + `log does not say: a fleet that ${if rises { "grew" } else { "shrank" }} looks the same. `
        + "Give the hosts' spans with `fleet`."
}

// The `comparison` names both sides, as in "on weekdays as at weekends".
private fn describe_contrast(ratio, comparison) {
    let first_side = comparison.split(" as at ")[0];
    if ratio == 0 { return `never ${first_side}` }
    if is_finite(ratio) { `${times(ratio)} times as often ${comparison}` } else { `only ${first_side}` }
}

private fn times(ratio) {
    format_number(ratio, 2)
}
