//! How alike are the failures of two traces? A recipe for one section of a report.

import "std/failures" as failures;

/// The mean of the five Hurst estimates (`hurst`) beside the same for shuffled copies (`shuffled`, and its `range`).
/// All are `()` for a series that is too short or too regular to have them, and `note` says why.
/// Example: comparing::dependence(fractional_noise(500, 0.8), 5)
fn dependence(series, shuffles) {
    try {
        let control = hurst_shuffled(series, #{ shuffles: shuffles });
        return #{ hurst: quietly(|| hurst(series)).mean, shuffled: control.mean, range: control.range, note: () };
    } catch (fault) {
        if shuffles < 1 { throw fault }
        return #{ hurst: (), shuffled: (), range: (), note: `${fault}` };
    }
}

/// The measures by which traces are compared, as a result. Those that the source cannot give are `()`.
///
/// Options: `within`, the seconds within which failures are simultaneous (0); `shuffles` for the control (10).
/// Example: comparing::measures(read_trace("examples/outages.csv", #{ layout: "outages" }))
fn measures(source, options) {
    let options = with_defaults(options, #{ within: 0, shuffles: 10 });
    let is_trace = type_of(source) == "trace";
    let count = if is_trace { source.summary().failures } else { source.len() };
    let together = if count > 0 { simultaneity(source, #{ within: options.within }).to_map() } else { #{} };
    let gaps = failures::gaps(source, options.within);
    let positive = gaps[gaps > 0];
    let of_positive = |f| if positive.len() > 0 { f.call(positive) };
    let correlations = if gaps.len() > 10 && min(gaps) < max(gaps) { acf(gaps, 10) };
    let memory = dependence(gaps, options.shuffles);
    result([
        ["failures", count],
        ["availability", if is_trace { source.summary().availability }],
        ["failure_share", together.get("failure_share")],
        ["recovery_share", together.get("recovery_share")],
        ["joint_share", together.get("joint_share")],
        ["largest_group", together.get("largest_group")],
        ["zero_share", if gaps.len() > 0 { mean(gaps == 0) }],
        ["hurst", memory.hurst],
        ["hurst_shuffled", memory.shuffled],
        ["acf_1", correlations?[1]],
        ["acf_10", correlations?[10]],
        ["mean_gap", of_positive.call(|xs| mean(xs))],
        ["median_gap", of_positive.call(|xs| median(xs))],
        ["gap_99", of_positive.call(|xs| quantile(xs, 0.99))],
        ["longest_gap", of_positive.call(|xs| max(xs))],
    ])
}

fn measures(source) {
    measures(source, #{})
}

/// What each of the `measures` is called in a report, and its unit.
/// Example: comparing::labels().mean_gap
fn labels() {
    #{
        failures: ["failures", "count"],
        availability: ["availability", "share"],
        failure_share: ["simultaneous failures", "share"],
        recovery_share: ["simultaneous recoveries", "share"],
        joint_share: ["joint recoveries in a group", "share"],
        largest_group: ["largest group", "count"],
        zero_share: ["zero gaps", "share"],
        hurst: ["Hurst", "plain"],
        hurst_shuffled: ["Hurst, shuffled", "plain"],
        acf_1: ["autocorrelation at lag 1", "plain"],
        acf_10: ["autocorrelation at lag 10", "plain"],
        mean_gap: ["mean positive gap", "seconds"],
        median_gap: ["median positive gap", "seconds"],
        gap_99: ["99th percentile of positive gaps", "seconds"],
        longest_gap: ["longest gap", "seconds"],
    }
}

/// One of the `measures` as text.
/// Example: comparing::formatted("mean_gap", 5400)
fn formatted(measure, x) {
    if x == () { return "–" }
    switch labels()[measure][1] {
        "count" => format_number(round(x)),
        "share" => if measure == "availability" { format_share(x) } else { `${format_number(round(100 * x, 1))}%` },
        "seconds" => format_duration(x),
        _ => format_number(round(x, if measure.starts_with("acf") { 3 } else { 2 })),
    }
}

/// Shows the `measures` of trace `a` beside those of `b`, or of an array of traces, with their autocorrelations and
/// the tails of their gaps. Returns a table with a row for each trace. Vectors of failure times serve for traces.
///
/// Options: those of `measures`; `names`, one for each trace; `lags`, the longest lag drawn (100).
/// Example: let t = read_trace("examples/outages.csv", #{ layout: "outages" });
///     comparing::compare_traces(t, t.bridge_uptimes(hours(6)), #{ names: ["raw", "bridged"] })
fn compare_traces(a, b, options) {
    let is_several = type_of(b) == "array" && b.len() > 0 && type_of(b[0]) in ["trace", "vector", "array"];
    let sources = [a] + if is_several { b } else { [b] };
    let numbered = map(1..=sources.len(), |i| `trace ${i}`);
    let options = with_defaults(options, #{ within: 0, shuffles: (), lags: 100, names: numbered });
    let names = map(options.names, |name| `${name}`);
    let different_headings = table(#{ name: names + ["measure"] }).group_by("name", |g| #{}).len();
    if names.len() != sources.len() || different_headings <= names.len() {
        throw `names must hold ${sources.len()} different names, other than "measure"`;
    }
    let rows = [];
    for source in sources { rows.push(measures(source, #{ within: options.within, shuffles: options.shuffles })) }

    let labels = labels();
    let lines = [];
    let units = #{};
    for measure in rows[0].keys() {
        units[measure] = labels[measure][1];
        let line = [["measure", labels[measure][0]]];
        for (row, i) in rows { line.push([names[i], formatted(measure, row[measure])]) }
        if rows.some(|row| row[measure] != ()) { lines.push(result(line)) }
    }
    let tolerance = if options.within > 0 {
        ` Failures within ${format_duration(options.within)} count as simultaneous.`
    } else {
        ""
    };
    show(table(lines), #{
        title: "The traces side by side",
        caption: "Gaps are the times between failures of all hosts together. Hurst is the mean of five estimators; "
            + `only its excess over the shuffled gaps shows dependence.${tolerance}`,
    });
    let series = [];
    for source in sources { series.push(failures::gaps(source, options.within)) }
    show_gaps(series, names, options.lags);
    table(rows, #{ units: units }).add_column("trace", names).select(["trace"] + rows[0].keys())
}

fn compare_traces(a, b) {
    compare_traces(a, b, #{})
}

/// Draws the autocorrelation up to `lags`, and the tail, of each of several series of gaps.
/// Example: comparing::show_gaps([exponential(60).sample(200)], ["Poisson"], 20)
fn show_gaps(series, names, lags) {
    let correlations = [];
    let tails = [];
    for (gaps, i) in series {
        let longest = min(lags, div(gaps.len(), 4));
        if longest >= 2 && min(gaps) < max(gaps) {
            correlations.push(table(#{ lag: 1..=longest, y: acf(gaps, longest)[1..] }).add_column("trace", names[i]));
        }
        let positive = gaps[gaps > 0];
        if positive.len() > 0 {
            // Evenly spaced on the logarithmic axis, from the gap at each rank.
            let above = round(logspace(positive.len(), 1, min(300, 2 * positive.len())));
            let gap = sorted(positive)[positive.len() - above];
            let tail = table(#{ gap: gap, y: above / gaps.len() }, #{ units: #{ gap: "seconds" } });
            tails.push(tail.add_column("trace", names[i]));
        }
    }
    if !correlations.is_empty() {
        show(plot(concat(correlations), #{ x: "lag", y: "y", by: "trace", y_label: "autocorrelation" }), #{
            title: "Autocorrelation of the gaps",
        });
    }
    if !tails.is_empty() {
        let figure = plot(concat(tails), #{
            x: "gap", y: "y", by: "trace", log_x: true, log_y: true, y_label: "share of gaps at least this long",
        });
        show(figure, #{
            title: "The tail of the gaps",
            caption: "Each curve starts at the share of gaps that are not zero.",
        });
    }
}
