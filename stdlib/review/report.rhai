//! The sections of a review. Each shows what the steps of `method` gave.

import "std/common" as common;
import "std/review/method" as method;
import "std/review/periods" as periods;

/// Warns if the `span` of a job log misses over a tenth of the time from `during.from` to `during.to`.
fn coverage_of_jobs(span, during) {
    let covered = if span == () { 0 } else { max(0, min(span[1], during.to) - max(span[0], during.from)) };
    if covered < 0.9 * (during.to - during.from) {
        warn(`The job log covers ${format_percent(covered / (during.to - during.from))} of the period, so its `
            + "figures are too low unless the cluster stood idle.");
    }
}

/// Warns if the log covers only a part of the period, or far fewer hosts than in the one before.
fn coverage(t, chosen) {
    let current = chosen.current;
    if current.covered < 0.99 {
        let may_be_quiet = current.end > t.to && method::lists_only_changes(t);
        warn(`The log covers ${format_percent(current.covered)} of ${periods::name_of(current)}, so its counts `
            + "are those of that part."
            + if may_be_quiet { " If nothing happened after its last entry, give its end with `--to`." } else { "" });
    }
    if chosen.previous == () { return }
    let watched = [current, chosen.previous].map(|row| (row.up + row.down) / (row.covered * (row.end - row.start)));
    if watched[0] < 0.8 * watched[1] {
        warn(`On average the log tells of ${format_number(round(watched[0]))} nodes in this ${chosen.kind}, against `
            + `${format_number(round(watched[1]))} in the one before. If it loses sight of each node after its last `
            + "failure, the failure rate is too high.");
    }
}

/// The first finding: what changed beyond chance, and which nodes to look at.
fn summary(t, chosen, rows, hosts, open) {
    let sentences = describe_overall(chosen, rows);
    let opening = if t.to < chosen.current.end { "As the log ended" } else { `As the ${chosen.kind} ended` };
    if open.len() == 1 {
        sentences.push(`${opening}, node ${open[0].host} had been down for ${format_duration(open[0].so_far)}.`);
    } else if open.len() > 1 {
        sentences.push(`${opening}, ${format_count(open.len(), "node")} were still down, one of them for `
            + `${format_duration(open[0].so_far)}.`);
    }
    if hosts.len() > 0 && hosts[0].failures > 2 {
        let equals = sum(hosts.failures == hosts[0].failures) - 1;
        let others = if equals == 0 { "" } else { `, as did ${format_count(equals, "other node")}` };
        sentences.push(`Node ${hosts[0].host} failed most often, ${format_number(hosts[0].failures)} times${others}.`);
    }
    if chosen.is_latest && t.to > chosen.current.end { sentences += describe_since(t, chosen.current.end) }
    if !sentences.is_empty() { finding(common::joined(sentences)) }
}

private fn describe_overall(chosen, rows) {
    let verdicts = method::overall(rows);
    if all(verdicts == "") { return [] }
    let sentences = [];
    for verdict in ["worse", "better"] {
        let subjects = map(rows[verdicts == verdict].measure, |measure| subject_of(measure));
        if !subjects.is_empty() { sentences.push(`Beyond chance, ${format_list(subjects)} got ${verdict}.`) }
    }
    if !sentences.is_empty() { return sentences }
    describe_incident(chosen)
        ?? [`No main figure differs from ${longer_run_of(chosen)} by more than chance can explain.`]
}

// One large incident is never beyond chance, and must not pass for an ordinary period on that account.
private fn describe_incident(chosen) {
    const STRIKING = 3;
    let before = chosen.longer_run ?? chosen.previous;
    let down_share = |row| row.down / (row.up + row.down);
    let ratio = down_share.call(chosen.current) / down_share.call(before);
    if ratio >= STRIKING && is_finite(ratio) {
        [`Downtime was ${format_number(ratio, 2)} times that of ${longer_run_of(chosen)}. That could still be chance, `
            + "since a few large incidents do not show a lasting change."]
    }
}

// The review of the last whole period must not hide what has happened since.
private fn describe_since(t, end) {
    let since = t.by_period([end, t.to])[0];
    if since.failures == 0 { return [] }
    let down = method::open_outages(t, since).len();
    [`The log goes on for ${format_duration(t.to - end)} more, with ${format_count(since.failures, "failure")}`
        + if down == 0 { "." } else { `, and it ends with ${format_count(down, "node")} down.` }]
}

/// The findings on the headline figures, their table, and their history.
fn changes(chosen, rows, by_cause, options) {
    let of = #{};
    for row in rows.rows() { of[row.measure] = row }
    let current = chosen.current;
    finding(common::joined([describe_failures(chosen, of.failure_rate)] + describe_causes(by_cause)));
    if current.availability != () { finding(describe_availability(chosen, of.availability)) }
    if current.failures > 0 { finding(common::joined(describe_repairs(chosen, of, options.repeat))) }

    section(`This ${chosen.kind} beside the last`);
    let shown = rows[is_finite(rows.current) | is_finite(rows.previous)].rows().map(|row| {
        let cells = [["measure", label_of(row.measure)], [heading_of(current), formatted(row.measure, row.current)]];
        if chosen.previous != () { cells.push([heading_of(chosen.previous), formatted(row.measure, row.previous)]) }
        if chosen.longer_run != () { cells.push([longer_run_of(chosen), formatted(row.measure, row.longer_run)]) }
        if chosen.previous != () { cells.push([`against the last ${chosen.kind}`, mark_of(row.against_previous)]) }
        if chosen.longer_run != () { cells.push(["against the longer run", mark_of(row.against_longer_run)]) }
        result(cells)
    });
    show(table(shown), #{
        title: "The main figures",
        caption: `Repairs are those of the failures that began in each period, and availability counts older outages `
            + `too. A repeat failure comes within ${format_duration(options.repeat)} of the node's last repair. `
            + "A figure is called better or worse only if its change is beyond chance. One incident, however large, "
            + "does not show a lasting change.",
    });
    show_history(chosen);
}

private fn describe_failures(chosen, rate) {
    let count = chosen.current.failures;
    let opening = if count == 0 { "No node failed" } else {
        `There ${if count == 1 { "was" } else { "were" }} ${format_count(count, "failure")}`
    };
    if rate.current == () { return `${opening}.` }
    `${opening}, which is ${formatted(rate.measure, rate.current)} per 1,000 node-days${comparison(chosen, rate)}`
}

private fn describe_causes(by_cause) {
    if !method::has_causes(by_cause) || by_cause[0].failures == 0 { return [] }
    let rising = by_cause[by_cause.against_usual == "worse"];
    if rising.len() > 0 {
        return [`Failures with the cause “${rising[0].cause}” rose beyond chance, to `
            + `${format_number(rising[0].failures)} where ${format_number(rising[0].usual, 2)} would be usual.`];
    }
    if by_cause.len() > 1 && by_cause[1].failures == by_cause[0].failures { return [] }
    [`The most frequent cause was “${by_cause[0].cause}”, with ${format_number(by_cause[0].failures)}.`]
}

private fn describe_availability(chosen, row) {
    let all = chosen.periods.availability;
    let is_lowest = all.len() > 3 && sum(all <= row.current) == 1;
    `Availability was ${formatted(row.measure, row.current)}${comparison(chosen, row)}`
        + if is_lowest { ` It was the lowest of the last ${all.len()} ${chosen.kind}s.` } else { "" }
}

private fn describe_repairs(chosen, of, repeat) {
    let current = chosen.current;
    let sentences = [];
    if current.median_repair != () {
        let slowest = if current.p90_repair == () { ", and over a tenth were still open" } else {
            `, and nine in ten within ${format_duration(current.p90_repair)}`
        };
        sentences.push(`Half of the repairs were done within ${format_duration(current.median_repair)}${slowest}.`);
    } else if current.availability != () {
        sentences.push("More than half of the repairs were still open as the log ended.");
    }
    sentences.push(`Of the failures, ${if current.repeats == 0 { "none" } else { format_number(current.repeats) }} `
        + `came within ${format_duration(repeat)} of the same node's last repair.`);
    for measure in ["median_repair", "p90_repair", "repeat_share"] {
        let beyond = beyond_chance(chosen, of[measure]);
        if beyond != "" { sentences.push(`The ${subject_of(measure).sub_string("the ".len())} is ${beyond}.`) }
    }
    sentences
}

// The end of a sentence that has given the current value, and the verdict.
private fn comparison(chosen, row) {
    let others = [];
    if row.previous != () {
        let part = if chosen.previous.covered < 0.9 { "the logged part of " } else { "" };
        others.push(`${formatted(row.measure, row.previous)} in ${part}the ${chosen.kind} before`);
    }
    if row.longer_run != () { others.push(`${formatted(row.measure, row.longer_run)} over ${longer_run_of(chosen)}`) }
    if others.is_empty() { return "." }
    let beyond = beyond_chance(chosen, row);
    let is_same = [row.previous, row.longer_run].all(|value| value == () || value == row.current);
    let verdict = if beyond != "" { ` That is ${beyond}.` } else if is_same { "" } else {
        if others.len() == 1 { " The difference could be chance." } else { " Both differences could be chance." }
    };
    `, against ${format_list(others)}.${verdict}`
}

private fn beyond_chance(chosen, row) {
    let verdicts = [[row.against_previous, `the ${chosen.kind} before`], [row.against_longer_run, "the longer run"]];
    let clear = verdicts.filter(|pair| pair[0] in ["better", "worse"]);
    if clear.is_empty() { return "" }
    if clear.len() == 2 && clear[0][0] == clear[1][0] {
        return `${clear[0][0]} than both ${clear[0][1]} and ${clear[1][1]}, beyond chance`;
    }
    `${format_list(map(clear, |pair| `${pair[0]} than ${pair[1]}`))}, beyond chance`
}

private fn show_history(chosen) {
    let rows = chosen.periods[chosen.periods.up > 0];
    if rows.len() < 3 { return }
    let drawn = table(#{ period: rows.period, rate: 1000 * days(1) * rows.rate });
    show(plot(drawn, #{ x: "period", y: "rate", x_label: "", y_label: "failures per 1,000 node-days" }), #{
        title: `The failure rate by ${chosen.kind}`,
    });
}

/// The table of causes, if the log has any.
fn causes(chosen, rows) {
    if !method::has_causes(rows) { return }
    section("What failed?");
    let columns = ["cause", "failures", ["repeats", "of which repeats"], ["down", "node-days down", "plain", 1]];
    if chosen.previous != () {
        columns += [["previous", heading_of(chosen.previous)], ["usual", "usual", "plain", 1], "change from usual"];
    }
    let marked = rows.add_column("change from usual", map(rows.against_usual, |verdict| mark_of(verdict)));
    show(table(marked.add_column("down", to_days(rows.down)), #{ columns: columns }), #{
        title: "Failures by cause", rows: 10,
        caption: `The downtime is that of this ${chosen.kind}'s failures, within the ${chosen.kind}.`
            + if chosen.previous == () { "" } else {
                ` The usual number is the mean of ${longer_run_of(chosen)}, adjusted for the time that nodes were up.`
            },
    });
}

/// The tables of the worst nodes, and of the open outages.
fn nodes(chosen, hosts, open, count) {
    if hosts.len() == 0 { return }
    section("Which nodes were worst?");
    let columns = [["host", "node"], "failures", ["down", "days down", "plain", 2]];
    if chosen.previous != () { columns.push(["earlier", `failures in ${longer_run_of(chosen)}`]) }
    if any(hosts.causes != "(none)") { columns.push("causes") }
    let listed = |rows| table(rows.add_column("down", to_days(rows.down)).head(count), #{ columns: columns });
    if hosts[0].failures > 0 {
        show(listed.call(hosts[hosts.failures > 0]), #{
            title: "The nodes with the most failures",
            caption: "Some node is always the worst. `availab analyze` tests which fail more than chance explains.",
        });
    }
    if any(hosts.down > 0) {
        let by_downtime = hosts[hosts.down > 0].sorted("down", #{ descending: true });
        show(listed.call(by_downtime), #{
            title: "The nodes with the most downtime",
            caption: if any(by_downtime.head(count).failures == 0) {
                `A node with no failure was already down as the ${chosen.kind} began.`
            },
        });
    }
    if open.len() == 0 { return }
    let columns = [["host", "node"], ["start", "went down at"], ["so_far", "days so far", "plain", 1]];
    if any(open.cause != "(none)") { columns.push("cause") }
    if any(is_finite(open.end)) { columns.push(["end", "repaired at"]) }
    show(table(open.add_column("so_far", to_days(open.so_far)), #{ columns: columns }), #{
        title: "Outages still open", rows: 10,
    });
}

private fn heading_of(period) {
    periods::name_of(period) + if period.covered < 0.99 { " (in part)" } else { "" }
}

private fn longer_run_of(chosen) {
    let count = chosen.periods.len() - 1;
    if count == 1 { `the ${chosen.kind} before` } else { `the ${count} ${chosen.kind}s before` }
}

private fn label_of(measure) {
    #{
        failure_rate: "Failures per 1,000 node-days", availability: "Availability", median_repair: "Median repair",
        p90_repair: "90th percentile of repairs", repeat_share: "Repeat failures",
    }[measure]
}

private fn subject_of(measure) {
    #{
        failure_rate: "the failure rate", availability: "availability", median_repair: "the median repair",
        p90_repair: "the 90th percentile of repairs", repeat_share: "the share of repeat failures",
    }[measure]
}

private fn formatted(measure, value) {
    if value == () { return "n/a" }
    switch measure {
        "failure_rate" => format_number(value, 3),
        "availability" => format_share(value),
        "repeat_share" => format_percent(value),
        _ => format_duration(value),
    }
}

private fn mark_of(verdict) {
    switch verdict { "chance" => "could be chance", "" => "not tested", _ => verdict }
}
