//! Which hosts are lemons? A lemon fails more often than its peers, by more than chance and repeat failures explain.

import "std/chance" as chance;
import "std/common" as common;
import "std/fitting" as fitting;

/// The default for how soon after a repair a failure counts as a repeat failure, in seconds. It is a day, or a
/// twentieth of the mean time to failure if that is less.
/// Example: format_duration(lemons::repeat_window(read_trace("examples/outages.csv", #{ layout: "outages" })))
fn repeat_window(t) {
    min(days(1), t.summary().mttf / 20)
}

// The name that older scripts use.
fn relapse_time(t) { repeat_window(t) }

/// Looks for lemons with `outlier_hosts`, and checks the result against simulated fleets of identical hosts. It returns
/// the `hosts` that were flagged, and whether they are `beyond_chance` and so count as lemons. It also returns the
/// number of repeat failures (`relapses`), the result of `second_half`, and the table of `by_chance` (`simulated`) if
/// simulations were needed.
///
/// Options: `relapse`, the seconds after a repair within which a failure is a repeat failure (`repeat_window`); `by`
/// and `false_discoveries` (0.05), as for `outlier_hosts`; `runs`, the number of simulated fleets (39);
/// `stop_early`, to simulate only four if those settle the verdicts (false).
/// Example: lemons::screen(read_trace("examples/outages.csv", #{ layout: "outages", fleet: 48 })).beyond_chance
fn screen(t, options) {
    let o = with_defaults(options, #{ relapse: (), by: (), false_discoveries: 0.05, runs: 39, stop_early: false });
    let rules = #{ relapse: o.relapse ?? repeat_window(t), by: o.by, false_discoveries: o.false_discoveries };
    let hosts = t.outlier_hosts(rules + #{ false_discoveries: 1 });
    let named = hosts[hosts.q_value <= o.false_discoveries];
    let later = follow_suspects(t, rules);
    let simulated = if named.len() > 0 || needs_simulation(later) {
        let is_enough = |runs| settle_the_verdicts(runs, named, later);
        chance::simulate(o.runs, identical_fleet(t, rules), if o.stop_early { is_enough })
    };
    let beyond_chance = named.len() > 0 && (chance::is_beyond(named.len(), simulated.named, 1)
        || chance::is_beyond(surprise(named.p_value[0]), surprise(simulated.least_p), 1));
    result([
        ["hosts", named], ["beyond_chance", beyond_chance], ["relapses", sum(hosts.relapses)],
        ["second_half", tested(later, t, rules, simulated)], ["simulated", simulated],
    ])
}

fn screen(t) {
    screen(t, #{})
}

private fn settle_the_verdicts(runs, named, later) {
    if needs_simulation(later) && !chance::is_settled(excess_of(later), runs.later_excess, 0.1) { return false }
    if named.len() == 0 { return true }
    let tests = [[named.len(), runs.named], [surprise(named.p_value[0]), surprise(runs.least_p)]];
    tests.some(|test| chance::is_far_beyond(test[0], test[1], 1))
        || tests.all(|test| chance::is_settled(test[0], test[1], 1))
}

private fn surprise(p_value) {
    -ln(clamp(p_value, 1e-300, 1))
}

/// Tests whether the hosts that failed most in the first half of the trace kept failing in the second. It follows the
/// hosts that were flagged in the first half (`were_lemons`), or the worst 5% if none were. It returns those `hosts`,
/// their later `failures`, the failures `expected` of average hosts, and a `p_value`. It returns `()` if either half
/// has nothing to compare. The p-value allows for repeat failures and correlated failures, and is never below 0.025.
///
/// Options: those of `outlier_hosts`.
/// Example: lemons::second_half(read_trace("examples/outages.csv", #{ layout: "outages" }), #{ relapse: days(1) })
fn second_half(t, options) {
    let later = follow_suspects(t, options);
    tested(later, t, options, if needs_simulation(later) { by_chance(t, options, 39) })
}

// The `p_value` here is that of a Poisson count.
private fn follow_suspects(t, rules) {
    let middle = (t.from + t.to) / 2;
    let first = t.window(t.from, middle).outlier_hosts(rules + #{ false_discoveries: 1 });
    let lemons = first[first.q_value <= (rules.get("false_discoveries") ?? 0.05)];
    let worst = first[first.failures > first.expected].head(max(1, div(first.len(), 20)));
    let suspects = if lemons.len() > 0 { lemons } else { worst };
    let second = t.window(middle, t.to).outlier_hosts(rules + #{ false_discoveries: 1 });
    if suspects.len() == 0 || second.len() == 0 { return () }
    let later = quietly(|| join(second, suspects.select(["host"]), "host"));
    if later.len() == 0 || sum(later.expected) == 0 { return () }
    let failures = sum(later.failures);
    result([
        ["hosts", later.host], ["were_lemons", lemons.len() > 0], ["failures", failures],
        ["expected", sum(later.expected)],
        ["p_value", if failures > 0 { gamma(failures, 1).cdf(sum(later.expected)) } else { 1.0 }],
    ])
}

// A simulation can only raise the p-value, so it is skipped where the p-value is already large.
private fn needs_simulation(later) {
    later != () && later.p_value <= 0.2
}

// Square roots give counts of any size about the same scatter.
private fn excess_of(later) {
    if later == () { 0.0 } else { 2 * (sqrt(later.failures) - sqrt(later.expected)) }
}

// Identical hosts whose hazard falls keep a bad record for a while, and suspects that share a rack share its bursts.
private fn tested(later, t, rules, simulated) {
    if !needs_simulation(later) { return later }
    let by_simulation = chance::p_value(excess_of(later), simulated.later_excess, 0.1);
    let p_value = max([later.p_value, by_simulation, across_periods(later.hosts, t, rules), 0.025]);
    result(map(later.keys(), |name| [name, if name == "p_value" { p_value } else { later[name] }]))
}

// A one-sided test of how steadily the suspects exceed their share of the failures, over ten parts of the second half.
private fn across_periods(suspects, t, rules) {
    let half = t.window((t.from + t.to) / 2, t.to);
    if rules.get("relapse") != () { half = half.bridge_uptimes(rules.relapse) }
    let periods = #{ every: (half.to - half.from) / 10, method: "poisson" };
    let fleet = half.failure_rate(periods);
    let own = half.select(suspects).failure_rate(periods);
    let watched = own.exposure > 0;
    let expected = fleet.failures[watched] * own.exposure[watched] / fleet.exposure[watched];
    let excess = own.failures[watched] - expected;
    if excess.len() < 2 || sum(excess) <= 0 { return 1.0 }
    if min(excess) == max(excess) { 0.0 } else { compare(excess, excess * 0, #{ paired: true }).p_value / 2 }
}

/// The simulated null for lemons. It runs `outlier_hosts` with these options on `runs` synthetic fleets in which peers
/// are identical. Each fleet gets a row. `named` is the number of hosts flagged, and `least_p` is the smallest p-value.
/// `later_excess` is how far the worst hosts of the first half exceed their expected failures in the second, in
/// standard deviations. Uptimes follow a distribution fitted to the trace, because a falling hazard alone makes some
/// hosts look bad.
/// Example: lemons::by_chance(read_trace("examples/outages.csv", #{ layout: "outages" }), #{ relapse: days(1) }, 3)
fn by_chance(t, options, runs) {
    let o = with_defaults(options, #{ relapse: (), by: (), false_discoveries: 0.05 });
    table(replicate(runs, identical_fleet(t, o)))
}

// A closure that simulates one fleet, and gives its row.
private fn identical_fleet(t, o) {
    let groups = if o.by == () { [t] } else { t.split_hosts(o.by) };
    let with_uptime = map(0..groups.len(), |i| i).filter(|i| groups[i].summary().up > 0);
    // Fitting draws nothing. The seed only keeps `par_map` from using up one of the run's random streams.
    let models = par_map(with_uptime, |i| identical_hosts(groups[i]) + #{ name: `${i}` }, #{ seed: 1 });
    let rules = o + #{ by: "peers" };
    |seed| {
        let drawn = map(models, |model| generate_trace(model).add_attribute("peers", model.name));
        let fleet = quietly(|| join_traces(drawn));
        let found = fleet.outlier_hosts(rules + #{ false_discoveries: 1 });
        #{
            named: sum(found.q_value <= o.false_discoveries),
            least_p: min(concat([found.p_value, [1]])),
            later_excess: excess_of(follow_suspects(fleet, rules)),
        }
    }
}

// Options for `generate_trace` that give as many hosts, as much uptime and, on average, as many failures.
private fn identical_hosts(peers) {
    let s = peers.summary();
    let hosts = sum(peers.per_host().up > 0);
    let up = constant(1e9 * s.up);
    if s.failures > 0 {
        up = uptime_distribution(fitting::uptimes_to_fit(peers).uptimes);
        up = up * (s.mttf / up.mean());
    }
    #{ hosts: hosts, up: up, down: constant(1e-9 * s.up / hosts), span: s.up / hosts }
}

// A Weibull alone would take quick repeat failures for a hazard that falls for months, and so hide every lemon.
// It would also be too tame for uptimes with a heavy tail.
private fn uptime_distribution(uptimes) {
    const ENOUGH_UPTIMES = 3000;
    let lasting = uptimes[uptimes.values > 0];
    if lasting.len() > ENOUGH_UPTIMES { lasting = lasting[floor(linspace(0, lasting.len() - 1, ENOUGH_UPTIMES))] }
    if lasting.complete.len() < 10 { return exponential(1) }
    try {
        return quietly(|| fit_all(lasting, #{ families: ["weibull", "lognormal", "hyper_exp"], phases: 3 }))[0].dist;
    } catch (fault) {
        if error_kind(fault) != "no_finite_fit" { throw fault }
    }
    exponential(1)
}

/// Writes the report's section on lemons. It returns the `hosts`, `beyond_chance`, `relapses` and `second_half` of
/// `screen`.
///
/// Options: those of `screen`; `least`, the fewest failures for which to look for lemons (20).
/// Example: lemons::report(read_trace("examples/outages.csv", #{ layout: "outages", fleet: 48 })).relapses
fn report(t, options) {
    let o = with_defaults(options, #{
        relapse: (), by: (), false_discoveries: 0.05, least: 20, runs: 39, stop_early: false,
    });
    section("Which hosts are lemons?");
    note("A lemon is a host that fails more often than comparable hosts, by more than chance explains. This section "
        + "looks for lemons, and checks whether the hosts that failed most kept failing.");
    let s = t.summary();
    if o.by != () && 2 * t.summary(#{ by: o.by }).len() > s.hosts {
        note(`Too few hosts have the same ${o.by}, so each host is compared with the whole fleet.`);
        o.by = ();
    }
    let rules = #{ relapse: o.relapse ?? repeat_window(t), by: o.by, false_discoveries: o.false_discoveries };
    let hosts = t.outlier_hosts(rules + #{ false_discoveries: 1 });
    if hosts.len() < 3 || s.failures < o.least {
        note(`Left out: the test needs at least 3 comparable hosts and ${o.least} failures, and the trace has `
            + `${format_count(s.hosts, "host")} and ${format_count(s.failures, "failure")}.`);
        return result([["hosts", ()], ["beyond_chance", false], ["relapses", ()], ["second_half", ()]]);
    }
    let found = screen(t, rules + #{ runs: o.runs, stop_early: o.stop_early });
    let topic = if found.beyond_chance { "lemons" }
        else if found.hosts.len() > 0 { "suspects" }
        else { "nothing found" };
    finding(describe_lemons(found, hosts, o.by), common::ranked(topic));
    show_named(found, rules);
    show_methods(t, found, rules);
    describe_repeats(t, found.relapses, rules.relapse);
    if found.second_half != () { describe_second_half(found.second_half, found.hosts.len() > 0) }
    result(map(["hosts", "beyond_chance", "relapses", "second_half"], |name| [name, found[name]]))
}

fn report(t) {
    report(t, #{})
}

private fn describe_repeats(t, repeats, within) {
    let s = t.summary();
    let if_steady = 1 - exp(-within / s.mttf);
    let is_beyond_chance = repeats >= 5 && gamma(repeats, 1).cdf(if_steady * s.failures) <= 0.05;
    if !is_beyond_chance || repeats / s.failures <= 2 * if_steady { return }
    let sentences = `Hosts often fail again soon: ${format_percent(repeats / s.failures)} of the failures came within `
        + `${format_duration(within)} of the same host's last ${if t.has_repairs { "repair" } else { "failure" }}. `
        + `At a constant failure rate, only ${format_percent(if_steady)} would be such repeat failures.`;
    finding(sentences, common::ranked("repeat failures"));
}

private fn describe_lemons(found, hosts, by) {
    let named = found.hosts;
    if named.len() == 0 {
        return "No host is clearly a lemon, that is, a host that fails more often than chance and repeat failures "
            + "explain.";
    }
    let is_one = named.len() == 1;
    let peers = if by == () { "the average host" } else { `the average host of the same ${by}` };
    let names = format_list(named.head(3).host);
    if !found.beyond_chance {
        return `The evidence is too weak to replace any host. ${format_count(named.len(), "host")} failed unusually `
            + `often (${if named.len() <= 3 { "" } else { "above all " }}${names}), but simulated fleets of identical `
            + "hosts sometimes look as bad.";
    }
    if named.len() > max(2, min(30, 0.2 * hosts.len())) {
        let excess = (sum(named.failures) - sum(named.expected)) / sum(hosts.failures);
        return `Hosts differ: ${format_number(named.len())} of ${format_number(hosts.len())} fail clearly more often `
            + `than ${peers}. Their extra failures are ${format_percent(excess)} of all failures, not counting repeat `
            + `failures soon after a repair. Inspect ${names} first.`;
    }
    let ratio = format_number(sum(named.failures) / sum(named.expected), 2);
    `${if is_one { "1 host is a lemon: it fails" } else { `${named.len()} hosts are lemons: they fail` }} ${ratio} `
        + `times as often as ${peers}, which chance does not explain. `
        + `Inspect or replace ${names}${if named.len() <= 3 { "" } else { " first" }}.`
}

private fn show_methods(t, found, rules) {
    let raw = t.outlier_hosts(#{ by: rules.by, false_discoveries: 1 });
    let level = rules.false_discoveries;
    let steps = [
        [`Test each host separately, at the ${format_share(level)} level`, sum(raw.p_value <= level)],
        ["Also control the false discovery rate", sum(raw.q_value <= level)],
        [`Also ignore repeat failures within ${format_duration(rules.relapse)} of a repair`, found.hosts.len()],
    ];
    if found.hosts.len() > 0 {
        let fleets = format_count(found.simulated.len(), "simulated fleet");
        steps.push([`The same test on identical hosts (the most in ${fleets})`, max(found.simulated.named)]);
    }
    let rows = map(steps, |step| result([["method", step[0]], ["hosts flagged", step[1]]]));
    show(table(rows), #{
        title: "How many hosts each method flags",
        caption: "Simple tests flag some hosts by chance, so the second and third rows each add a safeguard. The hosts "
            + "that remain count as lemons only if the real fleet looks worse than every simulated fleet of identical "
            + "hosts. It can look worse in two ways: more of its hosts are flagged, or its worst host has a smaller "
            + "p-value.",
    });
}

private fn show_named(found, rules) {
    let named = found.hosts;
    if named.len() == 0 { return }
    let columns = named.select(["host", "failures", "expected", "ratio", "relapses", "q_value"]);
    let peers = if rules.by == () { "the fleet's average rate" } else { `the average rate of its ${rules.by}` };
    show(columns.rename(#{ failures: "new failures", relapses: "repeat failures", q_value: "q-value" }), #{
        title: "Hosts that stand out", rows: 10, decimals: #{ expected: 1, ratio: 1, "q-value": 4 },
        caption: `A repeat failure comes within ${format_duration(rules.relapse)} of the host's last repair, and any `
            + `other failure is new. Expected is the number of new failures that the host would have had at ${peers}. `
            + "The ratio is new failures over expected. The q-value is the p-value adjusted for testing every host. It "
            + "assumes a constant failure rate, so it is too small if the hazard falls with the time since a repair.",
    });
    let simulated = found.simulated;
    note("A small q-value alone does not make a host a lemon, because identical hosts can get one too. So the same "
        + `test was run on ${format_count(simulated.len(), "simulated fleet")} of identical hosts. It flagged at least `
        + `as many hosts in ${sum(simulated.named >= named.len())} of them. It found a host at least as bad as `
        + `the worst real one in ${sum(simulated.least_p <= named.p_value[0])} of them.`);
}

private fn describe_second_half(later, has_lemons) {
    const FEWEST_FAILURES = 5;
    let hosts = if later.hosts.len() == 1 { "worst host" } else { `${format_number(later.hosts.len())} worst hosts` };
    let counts = `The ${hosts} of the first half of the trace had ${format_count(later.failures, "new failure")} in `
        + `the second half, where average hosts would have had ${format_number(later.expected, 2)}`;
    let p = if later.p_value <= 0.025 { "p ≤ 0.025" } else { format_p_value(later.p_value) };
    let is_clear = later.failures >= FEWEST_FAILURES && later.p_value <= 0.05;
    let sentence = if is_clear {
        `Hosts that failed most kept failing. ${counts} (${p}).`
    } else if later.failures < FEWEST_FAILURES {
        `${counts}. That is too few to say whether a bad record predicts more failures.`
    } else {
        `${counts}. Chance and repeat failures could explain that count (${p}).`
    };
    if !has_lemons && !is_clear { return note(sentence) }
    finding(sentence, common::ranked(if is_clear { "suspects" } else { "nothing found" }));
}
