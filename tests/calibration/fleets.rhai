//! The fleet model: which parts it finds, its confidence intervals, and its forecasts. Logs come from planted models,
//! and from `logs`, whose generator shares no code with the model.

import "std/effects" as effects;
import "logs" as logs;

/// The statements that say that a part or an effect is there.
fn verdict_names() {
    ["steps", "attribute", "frailty", "model's lemons", "model's trend", "busy periods", "shocks", "adjusted racks"]
}

/// The kinds of log. `has` lists the parts that are really there.
fn kinds() {
    let steps = #{ steps: [days(1), days(7)], rates: [1 / days(4), 1 / days(50), 1 / days(250)] };
    let batches = #{ effects: [#{ attribute: "batch", value: "old", ratio: 2 }] };
    let busy = #{ fluctuation: 0.25, fluctuation_time: days(10) };
    let shocks = #{ shock_group: "rack", shocks: [#{ rate: 1 / days(12), hosts: 4, local: true, spread: 20 }] };
    let planted = [
        #{ name: "planted steps", fields: steps, has: ["steps"], must_find: "steps" },
        #{ name: "planted frailty", fields: #{ frailty: 0.5 }, has: ["frailty"], must_find: "frailty" },
        #{ name: "planted busy periods", fields: busy, has: ["busy periods"], must_find: "busy periods" },
        #{ name: "planted shocks", fields: shocks, has: ["shocks"], must_find: "shocks" },
        #{
            name: "every part planted", fields: steps + batches + busy + shocks + #{ frailty: 0.5, trend: 3 },
            has: ["steps", "attribute", "frailty", "model's trend", "busy periods", "shocks"], must_find: "attribute",
        },
    ];
    let parts = #{
        "steady": [], "Weibull(0.5)": ["steps"], "repeat failures": ["steps"], "unequal hosts": ["frailty"],
        "rack-wide bursts": ["shocks"], "all three": ["steps", "frailty", "shocks"], "growing fleet": [],
        "rate doubles": ["model's trend"], "one rack twice as bad": ["attribute", "adjusted racks"],
        "five lemons": ["model's lemons", "frailty"],
    };
    // Under a falling hazard, hosts not yet seen to fail have unknown ages. They do differ, and they get ever safer.
    let beyond_the_model = |kind| if kind.name == "Weibull(0.5)" { ["frailty", "busy periods"] } else { [] };
    let others = logs::kinds().filter(|kind| kind.name in parts);
    planted.map(|kind, place| kind + #{ seed: 500 + place })
        + others.map(|kind| kind + #{
            has: parts[kind.name], must_find: (), fields: (), not_promised: beyond_the_model.call(kind),
        })
}

fn statements(kind) {
    if kind.fields == () { return of_other_log(kind) }
    let truth = fleet_model(usual_fields() + kind.fields);
    let t = generate_trace(#{ model: truth, span: days(367) });
    let past = t.window(0, days(360));
    let model = fit_fleet(past);
    parts_of(model) + intervals(past, truth) + #{ "next week's count": holds_count(model, t) }
}

private fn usual_fields() {
    let hosts = vector(0..400);
    #{
        hosts: 400, to: days(360), rates: 1 / days(200), causes: [#{ repair: exponential(hours(20)) }],
        attributes: table(#{ rack: floor(hosts / 20), batch: map(hosts, |i| if i % 5 < 2 { "old" } else { "new" }) }),
    }
}

private fn of_other_log(kind) {
    let t = logs::draw(kind);
    let model = fit_fleet(t.window(t.from, t.to - days(7)));
    let racks = effects::adjusted(t);
    let ratios = racks.ratios[is_finite(racks.ratios.low)];
    let rate_of = |names| vector(map(names, |name| if name == "0" { kind.bad_rack } else { 1 }));
    let truth = rate_of.call(ratios.value) / rate_of.call(ratios.reference);
    parts_of(model) + #{
        "next week's count": holds_count(model, t),
        "adjusted racks": !racks.matter.is_empty(),
        "adjusted ratio": if ratios.len() > 0 { mean((ratios.low <= truth) & (truth <= ratios.high)) },
    }
}

private fn parts_of(model) {
    #{
        "steps": model.steps.len() > 0 || model.unseen_rate != model.rates[0],
        "attribute": model.effects.len() > 0,
        "frailty": model.frailty > 0,
        "model's lemons": model.lemons.len() > 0,
        "model's trend": model.trend != 1,
        "busy periods": model.fluctuation > 0,
        "shocks": model.shocks.len() > 0,
    }
}

// The planted steps, the batch and the trend are asked for, so that each has a true value whatever a test would say.
private fn intervals(t, truth) {
    let rows = fit_fleet(t, #{ steps: truth.steps, attributes: "batch", trend: true }).estimates;
    let holds = |part, value| {
        let own = rows[(rows.part == part) & is_finite(rows.low)];
        if own.len() > 0 && value > 0 { own.low[0] <= value && value <= own.high[0] }
    };
    let rates = rows[rows.part == "failure rate"];
    let planted = days(1000) * concat([truth.rates, [truth.unseen_rate]]);
    #{
        "rates": mean((rates.low <= planted) & (planted <= rates.high)),
        "ratio": holds.call("batch", if truth.effects.len() > 0 { truth.effects.ratio[0] } else { 1 }),
        "frailty's variance": holds.call("frailty", truth.frailty),
        "trend's ratio": holds.call("trend", truth.trend),
        "shocks' rate": holds.call("shocks", days(365.25) * sum(truth.shocks.rate)),
    }
}

private fn holds_count(model, t) {
    let now = t.to - days(7);
    let interval = forecast(model, t.window(t.from, now), days(7), #{ runs: 400 }).interval;
    let failures = t.window(now, t.to).summary().failures;
    interval[0] <= failures && failures <= interval[1]
}
