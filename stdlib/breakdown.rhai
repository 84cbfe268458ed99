//! What breaks? Causes by count and by downtime, and groups of hosts compared.

/// A row for each `cause`, commonest first: its `failures`, `hosts`, time `down` and `mttr`, with its `failure_share`
/// and `down_share`.
/// Example: breakdown::causes(read_trace("examples/outages.csv",
///     #{ layout: "outages" })).select(["cause", "failure_share", "down_share"])
fn causes(t) {
    let rows = t.summary(#{ by: "cause" }).sorted("failures", #{ descending: true });
    let share = |values| if sum(values) > 0 { values / sum(values) } else { values * 0 };
    let with_shares = rows
        .add_column("failure_share", share.call(rows.failures))
        .add_column("down_share", share.call(rows.down));
    table(with_shares, #{ units: #{ failure_share: "share", down_share: "share" } })
}

/// Compares the hosts that share each value of an attribute. It gives the `attribute`, the `groups` as `summary` does,
/// and a `p_value`, which is `()` if they cannot be compared. The test is `group_test`, or the log-rank test for a life
/// table. Hosts without a value are left out.
/// Example: breakdown::groups(read_trace("examples/outages.csv", #{ layout: "outages", attributes: "rack" }),
///     "rack").p_value
fn groups(t, attribute) {
    let all_rows = t.summary(#{ by: attribute });
    let key = all_rows.columns()[0];
    let known = filter(map(0..all_rows.len(), |i| i), |i| `${all_rows[i][key]}` !in ["", "n/a"]);
    let p_value = if is_life_table(t) { log_rank_p(t, attribute, known) } else { t.group_test(attribute).p_value };
    result([["attribute", attribute], ["groups", all_rows[vector(known)]], ["p_value", p_value]])
}

private fn log_rank_p(t, attribute, known) {
    let parts = t.split_hosts(attribute);
    try {
        return logrank_test(map(known, |i| parts[i].uptimes()).filter(|lengths| lengths.len() > 0)).p_value;
    } catch (fault) {
        if error_kind(fault) != "too_little_data" { throw fault }
    }
    ()
}

/// Writes the section. It returns the `causes`, the `groups` of each attribute, and the attribute that `differs` most
/// surely, or `()`.
///
/// Options: `most_groups`, above which an attribute is passed over (30); `significance`, shared between the
/// attributes (0.05).
/// Example: breakdown::report(read_trace("examples/outages.csv", #{ layout: "outages", attributes: "rack" })).differs
fn report(t, options) {
    let o = with_defaults(options, #{ most_groups: 30, significance: 0.05 });
    section("What breaks?");
    let sizes = #{};
    for name in t.attributes.filter(|name| name !in ["cause", "host"]) { sizes[name] = t.summary(#{ by: name }).len() }
    let attributes = filter(sizes.keys(), |name| sizes[name] > 1 && sizes[name] <= o.most_groups);
    let too_fine = filter(sizes.keys(), |name| sizes[name] > o.most_groups);
    let has_failures = t.summary().failures > 0;
    if !has_failures || (t.causes.len() == 0 && attributes.is_empty()) {
        note(if has_failures {
            "Left out: the trace has no causes, "
                + `and no attribute that sorts the hosts into 2 to ${o.most_groups} groups.`
        } else {
            "Left out: no failure was seen."
        });
        return result([["causes", ()], ["groups", []], ["differs", ()]]);
    }
    let by_cause = if t.causes.len() > 0 { causes(t) };
    if by_cause != () {
        if t.has_repairs { show_causes(by_cause); } else { show_counts(by_cause); }
    }

    let compared = [];
    for attribute in attributes { compared.push(groups(t, attribute)) }
    let threshold = o.significance / max(1, compared.len());
    for comparison in compared { show_groups(comparison, threshold, t) }
    let s = t.summary();
    let of_failed_only = compared.filter(|comparison| {
        sum(comparison.groups.hosts) < s.hosts && sum(comparison.groups.failures) == s.failures
    });
    if !of_failed_only.is_empty() {
        let lacking = 1 - min(of_failed_only.map(|comparison| sum(comparison.groups.hosts))) / s.hosts;
        let missing = format_list(of_failed_only.map(|comparison| comparison.attribute));
        let caution = `${format_percent(lacking)} of the hosts never failed and have no ${missing}, `
            + "so the groups' times to failure are too low by about that share. "
            + "A table for `fleet` can give each group's size.";
        if lacking > 0.1 { warn(caution) } else { note(caution) }
    }
    if !too_fine.is_empty() { note(`Not compared, for having over ${o.most_groups} values: ${format_list(too_fine)}.`) }
    let differing = compared.filter(|comparison| (comparison.p_value ?? 1) <= threshold);
    let alike = compared
        .filter(|comparison| (comparison.p_value ?? 0) > threshold)
        .map(|comparison| comparison.attribute);
    // Of equally sure ones, the finest grouping makes the closest peers.
    differing.sort(|a, b| if a.p_value == b.p_value { b.groups.len() - a.groups.len() } else { a.p_value - b.p_value });
    for comparison in differing.extract(0, 2) { name_extremes(comparison, t) }
    if !alike.is_empty() {
        let names = alike.reduce(|list, name| if list == () { name } else { `${list}, nor by ${name}` });
        finding(`${compared_measure(t)} do not differ clearly by ${names}.`);
    }
    result([["causes", by_cause], ["groups", compared], ["differs", differing.get(0)?.attribute]])
}

fn report(t) {
    report(t, #{})
}

private fn called(row) {
    if row.cause == "(none)" { "not recorded" } else { `“${row.cause}”` }
}

// Without repair times, causes have no downtime.
private fn show_counts(rows) {
    let share = format_percent(rows[0].failure_share);
    finding(`The commonest cause is ${called(rows[0])}, with ${share} of the failures.`);
    let counts = rows.select(["cause", "failures", "failure_share", "hosts"]).rename(#{ failure_share: "of failures" });
    show(counts, #{ title: "Failures by cause", rows: 10 });
}

private fn show_causes(rows) {
    let shares = |row| `${format_percent(row.failure_share)} of the failures `
        + `and ${format_percent(row.down_share)} of the downtime`;
    let commonest = rows[0];
    let costliest = rows[argmax(rows.down_share)];
    finding(`The commonest cause is ${called(commonest)}, with ${shares.call(commonest)}.`
        + if costliest.cause == commonest.cause { "" } else {
            ` The costliest is ${called(costliest)}, with ${shares.call(costliest)}.`
        });

    let headings = #{ failure_share: "of failures", down: "time down", down_share: "of downtime", mttr: "MTTR" };
    let columns = ["cause", "failures", "failure_share", "down", "down_share", "mttr", "hosts"];
    show(rows.select(columns).rename(headings), #{ title: "Failures by cause", rows: 10 });
    if rows.len() > 1 {
        let main_causes = rows
            .add_column("weight", rows.failure_share + rows.down_share)
            .sorted("weight", #{ descending: true })
            .head(6)
            .select(["cause", "failure_share", "down_share"])
            .rename(#{ failure_share: "failures", down_share: "downtime" });
        show(plot(main_causes, #{ x: "cause", y: ["failures", "downtime"], kind: "bars", y_label: "share" }), #{
            title: "The main causes, by count and by downtime",
        });
    }
}

// Where units wear out and most are still young, their time in service per failure is far above their mean life.
private fn is_life_table(t) {
    t.reading?.layout == "lifetimes"
}

private fn compared_measure(t) {
    if is_life_table(t) { "Lifetimes" } else { "Failure rates" }
}

private fn show_groups(comparison, threshold, t) {
    let mttf = if is_life_table(t) { "service per failure" } else { "MTTF" };
    let rows = comparison.groups.rename(#{ mttf: mttf, mttr: "MTTR" });
    let measures = if t.has_repairs { ["availability", mttf, "MTTR"] } else { [mttf] };
    show(rows.select([rows.columns()[0], "hosts", "failures"] + measures), #{
        title: `Hosts by ${comparison.attribute}`,
        caption: describe_test(comparison.p_value, threshold, t),
    });
}

private fn describe_test(p_value, threshold, t) {
    if p_value == () { return "The groups cannot be tested: too few of them have hosts in service together." }
    let outcome = `${format_p_value(p_value)}, where a difference needs ${format_number(threshold, 2)} or less after `
        + "Bonferroni's correction for the number of attributes.";
    if is_life_table(t) { return `The log-rank test gives ${outcome} It takes the units to fail independently.` }
    `The test of equal failure rates gives ${outcome} It allows for repeat failures, unequal hosts and bursts.`
}

private fn name_extremes(comparison, t) {
    let key = comparison.groups.columns()[0];
    let rows = comparison.groups[comparison.groups.up > 0];
    let failing = rows[rows.failures >= 10];
    let sentence = `${compared_measure(t)} differ by ${comparison.attribute} (${format_p_value(comparison.p_value)})`;
    if failing.len() < 2 {
        let highest = rows[argmin(rows.mttf)];
        return finding(`${sentence}. Failures were most frequent for “${highest[key]}”.`);
    }
    let worst = failing[argmin(failing.mttf)];
    let best = failing[argmax(failing.mttf)];
    let among = if failing.len() < rows.len() { "among groups with at least 10 failures, " } else { "" };
    let measure = if is_life_table(t) { "time in service per failure" } else { "mean time to failure" };
    finding(`${sentence}: ${among}the ${measure} runs from ${format_duration(worst.mttf)} for “${worst[key]}” `
        + `to ${format_duration(best.mttf)} for “${best[key]}”.${name_faultless(rows, key)}`);
}

private fn name_faultless(rows, key) {
    let faultless = rows[rows.failures == 0];
    if faultless.len() == 0 { return "" }
    if faultless.len() > 3 { return ` ${faultless.len()} groups had no failure.` }
    ` ${format_list(map(faultless, |row| `“${row[key]}”`))} had no failure.`
}
