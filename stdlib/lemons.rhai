//! Which hosts are lemons? Those that fail more than their peers, once relapses and chance are allowed for.

/// The usual time within which a failure counts as a relapse: a day, or a twentieth of the mean time to failure if that is less.
/// Example: format_duration(lemons::relapse_time(read_trace("examples/outages.csv", #{ layout: "outages" })))
fn relapse_time(t) {
    min(days(1), t.summary().mttf / 20)
}

/// Picks the suspects of the first half of the trace, and sees how they did in the second. They are its lemons
/// (`were_lemons`), or else its worst twentieth. It gives their `hosts`, later `failures` and `expected` failures, and a
/// `p_value`; or `()` if a half has nothing to compare. The options are those of `outlier_hosts`.
/// Example: lemons::second_half(read_trace("examples/outages.csv", #{ layout: "outages" }), #{ relapse: days(1) })
fn second_half(t, options) {
    let middle = (t.from + t.to) / 2;
    let first = t.window(t.from, middle).outlier_hosts(options + #{ false_discoveries: 1 });
    let lemons = first[first.q_value <= (options.get("false_discoveries") ?? 0.05)];
    let suspects = if lemons.len() > 0 { lemons } else { first[first.failures > first.expected].head(max(1, div(first.len(), 20))) };
    let later = t.window(middle, t.to).outlier_hosts(options + #{ false_discoveries: 1 });
    if suspects.len() == 0 || later.len() == 0 { return () }
    let later = quietly(|| join(later, suspects.select(["host"]), "host"));
    if later.len() == 0 || sum(later.expected) == 0 { return () }
    let failures = sum(later.failures);
    result([
        ["hosts", later.host], ["were_lemons", lemons.len() > 0], ["failures", failures], ["expected", sum(later.expected)],
        ["p_value", if failures > 0 { gamma(failures, 1).cdf(sum(later.expected)) } else { 1.0 }],
    ])
}

/// What `outlier_hosts` finds, with these options, in `runs` made-up fleets whose peers are identical. A row for each gives how many
/// hosts were `named` and the `least_p` of any. The time to a new failure follows a Weibull law fitted to the trace, since a
/// falling hazard alone makes some hosts look bad.
/// Example: lemons::by_chance(read_trace("examples/outages.csv", #{ layout: "outages" }), #{ relapse: days(1) }, 3)
fn by_chance(t, options, runs) {
    let o = with_defaults(options, #{ relapse: (), by: (), false_discoveries: 0.05 });
    let joined = if o.relapse == () { t } else { t.bridge_uptimes(o.relapse) };
    let models = [];
    for (peers, i) in if o.by == () { [joined] } else { joined.split_hosts(o.by) } {
        let s = peers.summary();
        if s.up == 0 { continue }
        let hosts = sum(peers.per_host().up > 0);
        let up = if s.failures == 0 { constant(1e9 * s.up) } else { weibull(shape_beyond(peers.uptimes(), o.relapse ?? 0), 1) };
        models.push(#{ hosts: hosts, up: if s.failures == 0 { up } else { up * (s.mttf / up.mean()) }, down: constant(1e-9 * s.up / hosts), span: s.up / hosts, name: `${i}` });
    }
    table(replicate(runs, |seed| {
        let fleets = map(models, |model| generate_trace(model).add_attribute("peers", model.name));
        let found = quietly(|| join_traces(fleets)).outlier_hosts(#{ by: "peers", false_discoveries: 1 });
        #{ named: sum(found.q_value <= o.false_discoveries), least_p: min(concat([found.p_value, [1]])) }
    }))
}

private fn shape_beyond(uptimes, age) {
    let longer = uptimes[uptimes.values > age];
    if longer.complete.len() < 10 { return 1 }
    try {
        return quietly(|| fit(durations(longer.values - age, longer.censored), "weibull")).params.shape;
    } catch (fault) {
        if !`${fault}`.starts_with("no ") { throw fault }
    }
    1
}

/// Writes the section. It returns the `hosts` named, whether they are `beyond_chance`, the number of `relapses`, and the `second_half`.
///
/// Options: `relapse` (`relapse_time`), `by` and `false_discoveries` (0.05), as for `outlier_hosts`; `least`, the fewest failures
/// worth screening (20); `runs` of `by_chance` (39).
/// Example: lemons::report(read_trace("examples/outages.csv", #{ layout: "outages", fleet: 48 })).relapses
fn report(t, options) {
    let o = with_defaults(options, #{ relapse: (), by: (), false_discoveries: 0.05, least: 20, runs: 39 });
    section("Which hosts are lemons?");
    let s = t.summary();
    if o.by != () && 2 * t.summary(#{ by: o.by }).len() > s.hosts {
        note(`Too few hosts share each ${o.by} to be peers, so each is compared with the whole fleet.`);
        o.by = ();
    }
    let screen = #{ relapse: o.relapse ?? relapse_time(t), by: o.by, false_discoveries: o.false_discoveries };
    let joined = t.outlier_hosts(screen + #{ false_discoveries: 1 });
    if joined.len() < 3 || s.failures < o.least {
        note(`Left out: it takes at least 3 hosts with peers and ${o.least} failures, and the trace has ${format_count(s.hosts, "host")} and ${format_count(s.failures, "failure")}.`);
        return result([["hosts", ()], ["beyond_chance", false], ["relapses", ()], ["second_half", ()]]);
    }
    let raw = t.outlier_hosts(#{ by: o.by, false_discoveries: 1 });
    let named = joined[joined.q_value <= o.false_discoveries];
    let relapses = sum(joined.relapses);
    let within = format_duration(screen.relapse);
    let if_steady = 1 - exp(-screen.relapse / s.mttf);
    if relapses >= 5 && relapses / s.failures > 2 * if_steady {
        let event = if t.has_repairs { "repair" } else { "failure" };
        finding(`${format_percent(relapses / s.failures)} of the failures are relapses, within ${within} of the `
            + `host's last ${event}; a steady rate would give ${format_percent(if_steady)}.`);
    }

    let control = if named.len() > 0 { by_chance(t, screen, o.runs) };
    let beyond_chance = control != () && (named.len() > max(control.named) || named.p_value[0] < min(control.least_p));
    let peers = if o.by == () { "their peers" } else { `others of the same ${o.by}` };
    let names = `${if named.len() <= 3 { ": " } else { ", worst " }}${format_list(named.head(3).host)}`;
    let excess = (sum(named.failures) - sum(named.expected)) / sum(joined.failures);
    finding(if named.len() == 0 {
        "No host is a lemon: none fails more than chance and its relapses explain."
    } else if !beyond_chance {
        `${format_count(named.len(), "host")} ${if named.len() == 1 { "stands" } else { "stand" }} out${names}. Identical hosts with this law of uptimes sometimes look as bad, so that is a suspicion and no proof.`
    } else if named.len() > max(2, min(30, 0.2 * joined.len())) {
        `Hosts differ: ${format_number(named.len())} of ${format_number(joined.len())} fail more often than ${peers}, and their excess is ${format_percent(excess)} of all new failures.`
    } else {
        `${if named.len() == 1 { "1 host is a lemon" } else { `${named.len()} hosts are lemons` }}, failing at ${format_number(sum(named.failures) / sum(named.expected), 2)} times the average rate of the ${if o.by == () { "fleet" } else { `same ${o.by}` }}${names}.`
    });

    let steps = [
        [`Test each host at ${format_share(o.false_discoveries)}`, sum(raw.p_value <= o.false_discoveries)],
        ["Allow for testing every host", sum(raw.q_value <= o.false_discoveries)],
        [`Also join relapses within ${within}`, named.len()],
    ];
    if control != () { steps.push([`The same on identical hosts, at most in ${o.runs} runs`, max(control.named)]) }
    show(table(map(steps, |step| result([["method", step[0]], ["hosts named", step[1]]]))), #{ title: "How many hosts each method names" });
    if named.len() > 0 {
        show(named.select(["host", "failures", "expected", "ratio", "relapses", "q_value"]).rename(#{ failures: "new failures", q_value: "q" }), #{
            title: "Hosts that stand out", rows: 10,
            caption: `Expected is the host's share of the failures of ${if o.by == () { "all hosts" } else { `its ${o.by}` }}, by its uptime. Of the hosts with q under ${o.false_discoveries}, that share may be here by chance.`,
        });
    }

    let check = second_half(t, screen);
    if check != () {
        let some = if check.hosts.len() == 1 { "host" } else { format_count(check.hosts.len(), "host") };
        let who = if check.were_lemons { `The ${some} that the first half of the trace names` } else { `The first half of the trace names no host. Its worst ${some}` };
        let sentence = `${who} had ${format_count(check.failures, "new failure")} in the second half, where ${format_number(check.expected, 2)} would be usual (${format_p_value(check.p_value)}), so `
            + if check.p_value <= 0.05 { "a bad record does predict more failures." } else { "a bad record is no clear guide to the future." };
        if named.len() > 0 || check.p_value <= 0.05 { finding(sentence) } else { note(sentence) }
    }
    result([["hosts", named], ["beyond_chance", beyond_chance], ["relapses", relapses], ["second_half", check]])
}

fn report(t) {
    report(t, #{})
}
