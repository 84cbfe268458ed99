//! What `analyze` would state about one log. A verdict is true if the effect was found. A confidence interval is true
//! if it holds the truth. Either is `()` if it was withheld, or marked as not to be trusted.

import "std/breakdown" as breakdown;
import "std/bursts" as bursts;
import "std/fitting" as fitting;
import "std/lemons" as lemons;
import "std/reliability" as reliability;
import "std/trends" as trends;
import "logs" as logs;

fn verdict_names() {
    ["racks", "trend", "pattern", "lemons", "bad record", "bursts", "Hurst"]
        + ["lemons, early", "bad record, early", "bursts, early"]
}

/// The long-run values of a kind of log. A fleet that changes has none.
fn truth_of(kind) {
    if kind.grows || kind.rise != 1 { return () }
    let t = logs::endless(kind);
    let s = t.summary();
    #{
        availability: s.availability, mttf: s.mttf, mttr: s.mttr, median: kaplan_meier(t.uptimes()).median(),
        // So long a log would get only four runs, too few to average over which hosts the job draws.
        efficiency: map(job_sizes(kind), |nodes| checkpoint(t, nodes, 64).efficiency),
        spares: spares(t, #{ nodes: kind.hosts }),
    }
}

/// The statements of one `part` of the report: "tests", "early", "estimates" or "plans".
fn of_part(part, t, kind, truth) {
    quietly(|| switch part {
        "tests" => tests(t, kind, truth),
        "early" => stopping_early(t),
        "estimates" => if truth == () { #{} } else { estimates(t, kind, truth) },
        "plans" => if truth == () { #{} } else { plans(t, kind, truth) },
    })
}

private fn tests(t, kind, truth) {
    let racks = rejects(breakdown::groups(t, "rack").p_value);
    let trend = trend_test(t);
    let hosts = lemons::screen(t, #{ by: if racks == true { "rack" } });
    let correlated = bursts::test(t).correlated;
    let found = #{
        racks: racks, trend: rejects(trend.p_value), "trend's ratio": holds(trend.ci, kind.rise),
        pattern: has_pattern(t),
        lemons: hosts.beyond_chance, bursts: correlated, "bad record": kept_failing(hosts.second_half),
    };
    if kind.up?.family == "exponential" && t.summary().failures > 128 && kind.down.mean() < days(1) {
        let gaps = diff(t.failure_times());
        found.Hurst = hurst(gaps).mean > hurst_shuffled(gaps).range[1];
    }
    if truth != () {
        let curve = if racks != true && !hosts.beyond_chance && !correlated {
            kaplan_meier(fitting::uptimes_to_fit(t).uptimes)
        };
        found["median uptime"] = if curve?.median() != () { holds(curve.quantile_ci(0.5), truth.median) };
    }
    found
}

private fn kept_failing(later) {
    later != () && later.failures >= 5 && rejects(later.p_value)
}

// The verdicts that rest on simulations, which on a large log stop once they are settled.
private fn stopping_early(t) {
    let by = if rejects(breakdown::groups(t, "rack").p_value) == true { "rack" };
    let hosts = lemons::screen(t, #{ by: by, stop_early: true });
    #{
        "lemons, early": hosts.beyond_chance, "bad record, early": kept_failing(hosts.second_half),
        "bursts, early": bursts::test(t, #{ stop_early: true }).correlated,
    }
}

// The report shares its 5% between the time of day and the day of the week.
private fn has_pattern(t) {
    let daytime = trends::contrast(t, "hour", |rows| (rows.hour >= 8) & (rows.hour < 18));
    let weekdays = trends::contrast(t, "day_type", |rows| rows.day_type == "weekday");
    min(daytime?.p_value ?? 1, weekdays?.p_value ?? 1) <= 0.025
}

private fn estimates(t, kind, truth) {
    let found = #{};
    let names = #{ availability: "availability", mttf: "MTTF", mttr: "MTTR" };
    for row in reliability::estimates(t) {
        found[names[row.measure]] = if row.low != () { holds([row.low, row.high], truth[row.measure]) };
    }
    let months = t.failure_rate(#{ every: days(30) });
    found["monthly rate"] = mean((months.low <= 1 / truth.mttf) & (1 / truth.mttf <= months.high));
    if kind.scale != () {
        found["Weibull scale"] = holds(fit(fitting::uptimes_to_fit(t).uptimes, "weibull").ci.scale, kind.scale);
    }
    found
}

private fn plans(t, kind, truth) {
    let plan = spare_plan(t, #{ nodes: kind.hosts });
    let jobs = map(job_sizes(kind), |nodes| checkpoint(t, nodes, ()));
    let found = #{
        "efficiency, small job": holds(jobs[0].efficiency_ci, truth.efficiency[0]),
        "efficiency, large job": holds(jobs[1].efficiency_ci, truth.efficiency[1]),
        spares: if !plan.too_short { holds(plan.ci, truth.spares) },
        "assured spares": if !plan.too_short { plan.assured >= truth.spares },
    };
    // The peak is too flat for a long log to place it, so its truth is known only where Daly's result holds.
    if kind.up?.family == "exponential" {
        let daly = best_checkpoint(#{ time_to_failure: kind.up / kind.hosts, cost: 300, restart: 600 });
        found["checkpoint interval"] = holds(jobs[1].ci, daly.interval);
    }
    found
}

private fn job_sizes(kind) {
    [kind.hosts / 4, kind.hosts]
}

private fn checkpoint(t, nodes, runs) {
    best_checkpoint(#{ trace: t, nodes: nodes, cost: 300, restart: 600, runs: runs })
}

private fn rejects(p_value) {
    if p_value != () { p_value <= 0.05 }
}

private fn holds(ci, truth) {
    if ci != () { ci[0] <= truth && truth <= ci[1] }
}
