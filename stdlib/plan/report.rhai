//! The sections of a plan. Each shows what the steps of `method` gave. `worth` has the `gpus` of a node, the `price` of
//! an hour and its `currency`; the first two may be `()`.

import "std/bursts" as bursts;
import "std/common" as common;

/// What gains are counted in.
fn unit(worth) {
    per_year(worth) + if worth.price == () { "" } else { `, ${priced(worth)}` }
}

/// A change as a result for programs, with its gain in the `unit`, and its `verdict`.
fn valued(change, worth) {
    let setting = if change.rule == "together" { format_list(change.rules) } else { setting_of(change) };
    result([["rule", change.rule], ["setting", setting]]
        + ["gain", "low", "high"].map(|name| [name, in_unit(change[name], worth)])
        + [["verdict", verdict_of(change)]])
}

/// Warns of what makes the whole replay doubtful.
fn limits(log, fleet, today, outcome) {
    let t = fleet.trace;
    if fleet.is_synthetic {
        let subject = if (today.spares ?? 0) > 0 { "The job and its spares need" } else { "The job needs" };
        warn(`${subject} more nodes than the log's ${format_number(log.summary().hosts)}. So this plan is for a fleet `
            + `of ${format_count(t.summary().hosts, "node")} that fail as those do, in a synthetic trace from the `
            + "fleet model. The confidence intervals do not allow for a model that is wrong.");
    }
    let totals = t.summary();
    let unknown = totals.unknown / (totals.up + totals.down + totals.unknown);
    if unknown > 0.01 {
        warn(`The state of the hosts is unknown for ${format_percent(unknown)} of the time, and the job cannot use a `
            + "host then. Cut the log down to the part that was watched with `--from` and `--to`.");
    }
    if today.spares == () && outcome.waiting > 0.1 {
        warn(`The fleet often has too few nodes up for this job, which waits for ${format_percent(outcome.waiting)} `
            + "of its time. Only a smaller job, a larger fleet or faster repairs can end that wait.");
    }
    if !t.has_repairs { warn("The log has no repair times, so nodes are back at once and seem to need no spares.") }
    let grid = bursts::time_grid(t) ?? 0;
    if grid > today.every / 5 {
        warn(`The log's times lie on a grid of ${format_duration(grid)}, which is too coarse to compare checkpoint `
            + "intervals.");
    }
}

/// The findings on what to change, and the ranking.
fn changes(today, single, together, speedups, worth) {
    const MOST_FINDINGS = 2;
    let clear = single.filter(|change| verdict_of(change) == "gain");
    for (change, i) in clear.extract(0, MOST_FINDINGS) {
        let opening = if i == 0 { "In the replay, that gains" } else { "On its own, that gains" };
        let share = if i == 0 { `, or ${format_percent(change.gain / today.nodes)} of the job's time` } else { "" };
        finding(`${capitalised(order_for(change))}. ${opening} ${gain_of(change, worth, i == 0)}${share}.`);
    }
    let is_more_than_one = together.rules.len() > 1;
    if is_more_than_one && verdict_of(together) == "gain" && together.gain > (clear.get(0)?.gain ?? 0) {
        describe_together(together, clear, worth);
    }
    describe_others(today, single, clear.extract(MOST_FINDINGS), worth);
    describe_speedups(speedups.filter(|change| verdict_of(change) == "gain"), worth);

    section("What is each change worth?");
    let ranked = single + speedups;
    ranked.sort(|a, b| b.gain - a.gain);
    let rows = table(ranked.map(|change| result([
        ["change", name_of(change.rule)],
        ["today", setting_of(#{ rule: change.rule, value: today[change.rule] })],
        ["instead", setting_of(change)],
    ] + numbers_of(change, worth))));
    if is_more_than_one {
        let names = format_list(together.rules.map(|rule| subject_of(rule)));
        let both = result([["change", "Together"], ["today", ""], ["instead", `a change of ${names}`]]
            + numbers_of(together, worth));
        rows = concat([rows, table([both])]);
    }
    show(rows, #{
        title: `The gain of each change, in ${axis_of(worth)}`,
        caption: "The best other setting was chosen on the earlier half of the log, and scored on the later half. "
            + "Gains are net of the nodes held out of other work, and `low` to `high` is a 95% confidence interval. "
            + "Probation keeps each repaired node out of use for a while, and quarantine does so to a node that keeps "
            + "failing. The shorter times say what faster systems would be worth, and not what they would cost.",
    });
    show(plot(rows, #{ x: "change", y: "gain", low: "low", high: "high", x_label: "", y_label: axis_of(worth) }), #{
        title: "The gains, with their confidence intervals",
    });
}

private fn describe_together(together, clear, worth) {
    let orders = map(together.rules, |rule| order_for(#{ rule: rule, value: together.job[rule] }));
    let clear_rules = clear.map(|change| change.rule);
    let has_surprise = together.rules.some(|rule| rule !in clear_rules);
    finding(`The best combination gains ${gain_of(together, worth, clear.is_empty())}: `
        + `${orders.reduce(|text, order| if text == () { order } else { `${text}; ${order}` })}.`
        + if has_surprise { " A change that gains nothing alone can gain once the others are made." } else { "" });
}

private fn describe_others(today, single, smaller, worth) {
    const TOO_LARGE_TO_PASS_OVER = 0.01;
    let unclear = single.filter(|change| verdict_of(change) != "gain");
    let sentences = [];
    if (unclear.get(0)?.gain ?? 0) > TOO_LARGE_TO_PASS_OVER * today.nodes {
        let change = unclear.shift();
        sentences.push(`It may pay to ${order_for(change)}. That gained ${gain_of(change, worth, true)}, but in too `
            + "few episodes to be sure.");
    }
    let subjects = |some| format_list(map(some, |change| subject_of(change.rule)));
    if !smaller.is_empty() { sentences.push(`A change of ${subjects.call(smaller)} gains less.`) }
    if !unclear.is_empty() {
        let which = if unclear.len() > 1 { "any of these on its own: " } else { "only " };
        sentences.push(`The log shows no clear gain from changing ${which}${subjects.call(unclear)}.`);
    }
    if !sentences.is_empty() { finding(common::joined(sentences)) }
}

private fn describe_speedups(speedups, worth) {
    speedups.sort(|a, b| b.gain - a.gain);
    let worths = speedups.map(|change, i| `halving ${subject_of(change.rule)} is worth ${amount(change.gain, worth)}`
        + if i == 0 { ` ${per_year(worth)}` } else { "" });
    let pricing = if worth.price == () { "" } else { ` All amounts are ${priced(worth)}.` };
    if !worths.is_empty() { finding(`If you can make the system faster, ${format_list(worths)}.${pricing}`) }
}

/// The finding on the job as it runs today, and the chart of its time. `is_young` says that its checkpoint interval was
/// assumed.
fn time(today, is_young, outcomes, together) {
    let interval = format_duration(today.every) + if is_young { " (Young's formula)" } else { "" };
    let pool = if today.spares == () { "borrows any node" } else { `has ${format_count(today.spares, "spare")}` };
    finding(`These gains assume that the job today saves a checkpoint every ${interval}, needs `
        + `${format_duration(today.cost)} to write it and ${format_duration(today.restart)} to restart, ${pool}, and `
        + `takes ${setting_of(#{ rule: "pick", value: today.pick })}. Then ${format_percent(outcomes.today.useful)} of `
        + "its time is useful. They also assume that a node fails whether or not it is in use.");

    section("Where does the time go?");
    let cases = [["today", outcomes.today]];
    if !together.rules.is_empty() { cases.push(["with the changes", outcomes.changed]) }
    let parts = [["saving", "saving"], ["lost", "lost work"], ["restarting", "restarting"], ["detecting", "detecting"]];
    let rows = [];
    for pair in cases {
        for part in parts + [["waiting", "waiting"]] {
            rows.push(#{ job: pair[0], part: part[1], share: max(0, pair[1][part[0]]) });
        }
    }
    let drawn = table(rows, #{ units: #{ share: "share" } });
    let sentences = cases.map(|pair| `${capitalised(pair[0])}, ${format_percent(pair[1].useful)} is useful, and the `
        + `job is interrupted ${format_number(pair[1].interruptions * days(30), 2)} times in 30 days.`);
    show(plot(drawn, #{ x: "part", y: "share", by: "job", x_label: "", y_label: "share of the job's time" }), #{
        title: "The time that is not useful",
        caption: common::joined(["This is the later half of the log."] + sentences),
    });
}

/// The section on how many spares to set aside.
fn spares(today, pools, worth) {
    if pools.len() < 2 { return }
    section("How many spares?");
    let best = pools[argmax(pools.earlier + pools.later)].spares;
    let by_half = [pools[argmax(pools.earlier)].spares, pools[argmax(pools.later)].spares];
    let opening = if today.spares != () { "" } else {
        "Today's job borrows nodes that do other work until it needs them, which is taken to cost nothing. If spares "
            + "must stand idle instead, each one costs its whole time. "
    };
    let doubt = if by_half[0] == by_half[1] { "" } else {
        ` The earlier half alone called for ${format_number(by_half[0])}, and the later for `
            + `${format_number(by_half[1])}.`
    };
    note(`${opening}Over the whole log, and with the other changes made, ${format_count(best, "idle spare")} would `
        + `have done best.${doubt}`);
    let near = pools[pools.spares <= 4 * max(by_half + [2])];
    let halves = map(["earlier", "later"], |half| table(#{ spares: near.spares, gain: in_unit(near[half], worth) })
        .add_column("half", map(0..near.len(), |i| `${half} half`)));
    show(plot(concat(halves), #{ x: "spares", y: "gain", by: "half", y_label: axis_of(worth) }), #{
        title: "The gain over today, by the number of spares set aside",
        caption: if today.spares == () { "Below zero, idle spares cost more than borrowed ones. " } else { "" }
            + "Left of a curve's peak the job loses by waiting, and right of it by idle spares. A log shows only "
            + "the outages that it happened to have, and a worse one would call for more spares.",
    });
}

/// The section on what the replay assumes.
fn assumptions(t, fleet, today, replays) {
    section("What does the replay assume?");
    let totals = t.summary();
    note(`The job ran without end on ${if fleet.is_synthetic { "a synthetic trace" } else { "the log" }} of `
        + `${format_count(totals.hosts, "host")}, with ${format_count(totals.failures, "failure")} in `
        + `${format_duration(t.to - t.from)}. Every setting met the same failures, in `
        + `${format_count(replays.runs.len(), "random order")} of the hosts.`);
    note("A host fails when the trace says, whether or not the job is using it. If your hosts fail mainly under load, "
        + "that flatters the rules that keep bad hosts idle."
        + if today.spares != () { "" } else {
            " A failure that the job avoids strikes whatever else runs on that host, and that loss is not counted."
        });
}

/// The figures for `--prometheus`.
fn metrics(outcomes, all_changes) {
    for name in outcomes.keys() {
        metric("plan_goodput_ratio", outcomes[name].useful, "The useful share of the job's time.", #{ settings: name });
    }
    for change in all_changes {
        let labels = #{ rule: change.rule };
        metric("plan_gain_nodes", change.gain, "What a change gains, as the work of so many nodes.", labels);
        metric("plan_gain_low_nodes", change.low, "The low end of its 95% confidence interval.", labels);
        metric("plan_gain_high_nodes", change.high, "The high end of its 95% confidence interval.", labels);
    }
}

private fn verdict_of(change) {
    if change.low == 0 && change.high == 0 { return "no effect" }
    if change.low > 0 { "gain" } else if change.high < 0 { "loss" } else { "could be chance" }
}

private fn hour_of(worth) {
    if worth.gpus == () { "node-hour" } else { "GPU-hour" }
}

private fn per_year(worth) {
    if worth.price == () { `${hour_of(worth)}s a year` } else { "a year" }
}

private fn priced(worth) {
    `at ${worth.currency}${format_number(worth.price)} for a ${hour_of(worth)}`
}

private fn in_unit(nodes, worth) {
    nodes * to_hours(days(365.25)) * (worth.gpus ?? 1) * (worth.price ?? 1)
}

// The confidence intervals are far wider than a third digit.
private fn rounded(x) {
    if x == 0 { return 0 }
    let step = 10.0 ** (floor(log10(abs(x))) - 1);
    round(x / step) * step
}

private fn amount(nodes, worth) {
    let currency = if worth.price == () { "" } else { worth.currency };
    `${if nodes < 0 { "-" } else { "" }}${currency}${format_number(abs(rounded(in_unit(nodes, worth))))}`
}

private fn gain_of(change, worth, is_first) {
    `${amount(change.gain, worth)} ${per_year(worth)} (${if is_first { "95% confidence interval " } else { "" }}`
        + `${amount(change.low, worth)} to ${amount(change.high, worth)})`
}

private fn numbers_of(change, worth) {
    ["gain", "low", "high"].map(|name| [name, round(in_unit(change[name], worth))]) + [["verdict", verdict_of(change)]]
}

private fn axis_of(worth) {
    if worth.price == () { unit(worth) } else if worth.currency == "" { "money a year" } else {
        `${worth.currency} a year`
    }
}

private fn name_of(rule) {
    #{
        every: "Interval", pick: "Which spare", probation: "Probation", quarantine: "Quarantine", spares: "Spares",
        restart: "Restart", cost: "Save time", detect: "Detection",
    }[rule]
}

private fn subject_of(rule) {
    #{
        every: "the checkpoint interval", pick: "which spare is taken", probation: "probation",
        quarantine: "quarantine", spares: "the number of spares", restart: "the time to restart",
        cost: "the time to save", detect: "the time to detect a failure",
    }[rule]
}

private fn setting_of(change) {
    let value = change.value;
    if change.rule == "spares" { return format_number(value) }
    if change.rule == "pick" {
        return #{
            first: "the first free node in a fixed order", random: "a random free node",
            longest_up: "the free node that has been up longest",
            fewest_failures: "the free node with the fewest failures",
        }.get(`${value}`) ?? "the node that your rule picks";
    }
    if value == () { return "none" }
    if change.rule != "quarantine" { return if value == 0 { "none" } else { format_duration(value) } }
    let length = if is_finite(value.duration) { `for ${format_duration(value.duration)}` } else { "for good" };
    `${length} after ${format_count(value.failures, "failure")} in ${format_duration(value.within)}`
}

private fn order_for(change) {
    let setting = setting_of(change);
    if setting == "none" { return `end the ${change.rule}` }
    switch change.rule {
        "every" => `save a checkpoint every ${setting}`,
        "pick" => `replace a failed node with ${setting}`,
        "spares" => `set ${format_count(change.value, "spare")} aside`,
        "probation" => `keep a repaired node on probation for ${setting}`,
        "quarantine" => `quarantine a node ${setting}`,
    }
}

private fn capitalised(text) {
    text.sub_string(0, 1).to_upper() + text.sub_string(1)
}
