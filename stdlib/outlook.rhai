//! What comes next? The fleet model of a trace, the failures that it expects, and the hosts most at risk.

/// The model from `fit_fleet`, or `()` if the trace is too small for one.
///
/// Options: those of `fit_fleet`; `least`, the fewest failures worth modelling (20).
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

/// The usual horizon of a forecast: a week, or a day or an hour where most hosts would fail within that.
/// Example: format_duration(outlook::usual_horizon(read_trace("examples/outages.csv", #{ layout: "outages" })))
fn usual_horizon(t) {
    let longest = min(t.summary().mttf, (t.to - t.from) / 4);
    [days(7), days(1), hours(1)].find(|horizon| horizon <= longest) ?? longest
}

/// Writes the section on a trace and its model, which may be `()`. It returns the `failures`, `interval` and `horizon`
/// of `forecast` with its first `hosts`, or `()`.
///
/// Options: `horizon` (`usual_horizon`); `rows`, how many hosts to list (10).
/// Example: let t = read_trace("examples/outages.csv", #{ layout: "outages" });
///     outlook::report(t, fit_fleet(t)).interval
fn report(t, model, options) {
    let o = with_defaults(options, #{ horizon: (), rows: 10 });
    section("Which hosts are most at risk?");
    if model == () {
        note("Left out: the trace has too few failures, or too little uptime, for a model of the fleet.");
        return ();
    }
    let horizon = o.horizon ?? usual_horizon(t);
    let ahead = ();
    try {
        // The seed is fixed because only the count's last digit depends on it.
        ahead = forecast(model, t, horizon, #{ seed: 1 });
        show_forecast(ahead, o.rows, is_rougher(t, model, horizon));
    } catch (fault) {
        if error_kind(fault) !in ["too_little_data", "past_limit"] { throw fault }
        note(`There is no forecast: ${fault}.`);
    }
    show_model(model);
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

// Whether the counts jump from one period to the next by clearly more than the model's do, as a daily pattern or waves
// of reboots make them.
private fn is_rougher(t, model, horizon) {
    const CLEARLY = 1.4;
    let span = t.to - t.from;
    let periods = #{ every: span / round(clamp(span / horizon, 30, 2000)), method: "poisson" };
    let roughness = |trace| mean(diff(sqrt(trace.failure_rate(periods).failures)) ** 2);
    let of_model = map(1..=3, |seed| roughness.call(generate_trace(#{ model: model, seed: seed })));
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
    finding(`In the ${horizon} after the log ends, expect ${expected} (95% prediction interval `
        + `${format_number(ahead.interval[0])} to ${format_number(ahead.interval[1])}). `
        + if is_too_sure { "The log's counts vary more than the model's, so that interval is too narrow. " } else { "" }
        + if are_alike { `Each host's risk of failing is about ${format_percent(typical)}.` } else {
            `The risk is highest for ${hosts.host[0]}, at ${format_percent(hosts.risk[0])}; a typical host's is `
                + `${format_percent(typical)}.`
        });
    if are_alike { return }
    let headings = #{ state: "now", failures: "failures so far", since_repair: "since its last repair" };
    let has_frailty = any(hosts.frailty != 1);
    let columns = hosts.columns().filter(|name| has_frailty || name != "frailty");
    show(hosts.head(rows).select(columns).rename(headings), #{
        title: "Hosts most at risk",
        caption: `The risk is the chance of at least one failure in ${horizon}, by the model below.`
            + if !has_frailty { "" } else {
                " A host's frailty is its failure rate over that of a like host, as far as its record shows."
            },
    });
}

private fn show_model(model) {
    show(model.estimates, #{
        title: "The fleet model", rows: 40,
        caption: "A host's hazard is its failure rate, times the effects of its attributes, its own frailty, and the "
            + "factors of the calendar. Shocks strike several hosts together, and come on top of that. The "
            + "confidence intervals are at 95%.",
    });
    if model.left_out.len() > 0 { show(model.left_out, #{ title: "What the fleet model leaves out" }) }
}
