//! Which hosts are most at risk? A forecast of the next failures, from a model of the fleet.

import "std/common" as common;

/// Fits a fleet model with `fit_fleet`. It returns `()` if the trace is too small for one.
///
/// Options: those of `fit_fleet`; `least`, the fewest failures for which to fit a model (20).
/// Example: outlook::model_of(read_trace("examples/outages.csv", #{ layout: "outages" }), #{ least: 50 }).hosts
fn model_of(t, options) {
    let least = options.remove("least") ?? 20;
    if t.summary().failures < least { return () }
    try {
        return fit_fleet(t, options);
    } catch (fault) {
        if error_kind(fault) !in ["too_little_data", "no_finite_fit"] { throw fault }
    }
    ()
}

/// The default for how far ahead to forecast, in seconds. It is a week. It is a day or an hour if the trace is short,
/// or if most hosts would fail within a week.
/// Example: format_duration(outlook::usual_horizon(read_trace("examples/outages.csv", #{ layout: "outages" })))
fn usual_horizon(t) {
    let longest = min(t.summary().mttf, (t.to - t.from) / 4);
    [days(7), days(1), hours(1)].find(|horizon| horizon <= longest) ?? longest
}

/// Writes the report's section with the forecast for a trace. The `model` may be `()`. It returns the `failures`,
/// `interval` and `horizon` of `forecast` with the `hosts` most at risk, or `()`.
///
/// Options: `horizon`, how many seconds ahead to forecast (`usual_horizon`); `rows`, how many hosts to list (10);
/// `with_model`, whether the section ends with `show_model` (true).
/// Example: let t = read_trace("examples/outages.csv", #{ layout: "outages" });
///     outlook::report(t, fit_fleet(t)).interval
fn report(t, model, options) {
    let o = with_defaults(options, #{ horizon: (), rows: 10, with_model: true });
    section("Which hosts are most at risk?");
    if model == () {
        note("Left out: the trace has too few failures, or too little uptime, for a model of the fleet.");
        return ();
    }
    let horizon = o.horizon ?? usual_horizon(t);
    note("This section forecasts the failures that come after the log ends. It uses the fleet model, a statistical "
        + "model of all the hosts that is fitted to the trace.");
    let ahead = ();
    try {
        // The seed is fixed because only the count's last digit depends on it.
        ahead = forecast(model, t, horizon, #{ seed: 1 });
        show_forecast(ahead, o.rows, is_rougher(t, model, horizon));
    } catch (fault) {
        if error_kind(fault) !in ["too_little_data", "past_limit"] { throw fault }
        note(`There is no forecast: ${fault}.`);
    }
    if o.with_model { show_model(model) }
    if ahead != () {
        result([
            ["failures", ahead.failures], ["interval", ahead.interval], ["horizon", horizon],
            ["hosts", ahead.hosts.head(o.rows)],
        ])
    }
}

fn report(t, model) {
    report(t, model, #{})
}

// Whether the failure counts jump from one period to the next by clearly more than the model's do. A daily pattern or
// waves of reboots can cause that.
private fn is_rougher(t, model, horizon) {
    const CLEARLY = 1.4;
    let span = t.to - t.from;
    let periods = #{ every: span / round(clamp(span / horizon, 30, 2000)), method: "poisson" };
    let roughness = |trace| mean(diff(sqrt(trace.failure_rate(periods).failures)) ** 2);
    let of_model = par_map(1..=3, |seed| roughness.call(generate_trace(#{ model: model, seed: seed })), #{ seed: 1 });
    roughness.call(t) > CLEARLY * max(of_model)
}

private fn show_forecast(ahead, rows, is_too_sure) {
    const ALIKE = 1.25;
    let hosts = ahead.hosts;
    let horizon = format_duration(ahead.horizon);
    let typical = median(hosts.risk);
    let are_alike = max(hosts.risk) <= ALIKE * min(hosts.risk);
    let expected = if ahead.failures < 0.5 { "less than one failure" } else {
        `about ${format_count(round(ahead.failures).to_int(), "failure")}`
    };
    let sentences = `In the ${horizon} after the log ends, expect ${expected} (95% prediction interval `
        + `${format_number(ahead.interval[0])} to ${format_number(ahead.interval[1])}). `
        + if is_too_sure { "That interval is too narrow, because the log varies more than the model. " } else { "" }
        + if are_alike { `Each host's chance of failing in that time is about ${format_percent(typical)}.` } else {
            `The host most likely to fail is ${hosts.host[0]}, with a chance of ${format_percent(hosts.risk[0])} `
                + `against ${format_percent(typical)} for the median host.`
        };
    finding(sentences, common::ranked("forecast"));
    if are_alike { return }
    let headings = #{ failures: "past failures", since_repair: "time since repair" };
    let has_frailty = any(hosts.frailty != 1);
    let columns = hosts.columns().filter(|name| has_frailty || name != "frailty");
    show(hosts.head(rows).select(columns).rename(headings), #{
        title: "Hosts most at risk", decimals: if has_frailty { #{ frailty: 2 } } else { #{} },
        caption: `The risk is the chance of at least one failure in the next ${horizon}. The state is that at the end `
            + "of the log." + if !has_frailty { "" } else {
                " A host's frailty is its estimated failure rate divided by that of an otherwise similar host."
            },
    });
}

/// Shows the estimates of a fleet model, and the parts that were left out of it.
/// Example: outlook::show_model(fit_fleet(read_trace("examples/outages.csv", #{ layout: "outages" })))
fn show_model(model) {
    let parts = model.estimates.part;
    let meanings = [
        ["frailty", "Frailty is a factor of each host's own, which multiplies its rate."],
        ["busy periods", "Busy and quiet periods are times in which the rate of all hosts is higher or lower."],
        ["shocks", "Shocks are additional events that make several hosts fail at once."],
    ].filter(|meaning| any(parts == meaning[0])).map(|meaning| meaning[1]);
    show(table(map(model.estimates.rows(), |row| in_plain_words(row))), #{
        title: "The fleet model", rows: 40, intervals: true, row_units: "format", data: model.estimates,
        caption: common::joined(["The brackets hold 95% confidence intervals. A host's failure rate depends on the "
            + "time since its last repair, and is multiplied by any effect of its attributes and any trend."]
            + meanings),
    });
    if model.left_out.len() > 0 { show(model.left_out, #{ title: "What the fleet model leaves out" }) }
}

// A row of a model's `estimates` for the page. Programs read the terms of the original, so those stay as they are.
private fn in_plain_words(row) {
    let words = switch `${row.part}: ${row.term}` {
        "frailty: variance among hosts" => ["variance of the factor, whose mean is 1", "plain", ""],
        "lemons: far worse than the rest" => ["hosts that fail far more often than the rest", "count", "hosts"],
        "busy periods: a typical rise or fall" => ["typical factor by which the rate rises or falls", "plain", ""],
        "busy periods: a typical length" => ["typical length of a busy or quiet period", "plain", "days"],
        "shocks: how often" => ["number of shocks", "plain", "per year"],
        "shocks: mean size" => ["mean size of a shock", "plain", "hosts"],
        "shocks: largest" => ["size of the largest shock", "count", "hosts"],
        "shocks: returned together" => ["hosts hit by a shock that come back up together", "plain", "%"],
        _ => [row.term + if row.term.ends_with(", or never") { " repaired" } else { "" }, "plain", row.unit],
    };
    result([
        ["part", row.part], ["term", words[0]], ["estimate", row.estimate], ["low", row.low], ["high", row.high],
        ["format", words[1]], ["unit", words[2]],
    ])
}
