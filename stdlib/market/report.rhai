//! The sections of the grid market study's report. Each shows and records what a step of the method gave.

import "std/common" as common;

/// Titles the report after its input.
fn title(input) {
    report_title(`A grid market ${if input == "" { "under churn" } else { `on ${common::file_name(input)}` }}`);
}

// An estimate and the margin of its confidence interval, both times a factor.
private fn with_margin(found, factor) {
    let digits = if factor * found.mean >= 100 { 0 } else { 1 };
    let shown = |x| format_number(round(factor * x, digits));
    `${shown.call(found.mean)} ± ${shown.call(found.high - found.mean)}`
}

private fn means_of(c, measures) {
    map(measures, |measure| [measure, c.totals[measure].mean])
}

private fn bands(x, by, label) {
    #{ x: x, y: "mean", low: "low", high: "high", by: by, y_label: label }
}

/// The trace of `method::churn_of_trace`.
fn trace_of_providers(churn) {
    show(churn.trace);
    note(`A step is ${format_duration(churn.step)}, so a job takes ${format_duration(2 * churn.step)} to `
        + `${format_duration(8 * churn.step)}. Providers are the first hosts by name, and are away while their state `
        + "is unknown.");
    if churn.main.len() > 1 {
        note("Beside it run providers with exponential stays and absences of the trace's means, which all start up.");
    }
}

/// The cases of `method::sweep_churn`.
fn sweep(cases, market) {
    note(`${format_count(cases[0].providers, "provider")} all start up. Under exponential churn they stay and are away `
        + "for 1/λ steps on average. Under Pareto churn they stay for at least 300 steps, and are away for 10 to 190. "
        + if market.rules.departure == "graceful" {
            "A provider finishes its job before it leaves."
        } else {
            "A provider that leaves fails its job, which is refunded and queued again."
        });
    let name_of = |c| `${if c.churn.name == "Pareto" { "α" } else { "λ" }} = ${c.churn.parameter}`;
    for kind in unique(map(cases, |c| c.churn.name)) {
        let own = cases.filter(|c| c.churn.name == kind);
        let departed = concat(map(own, |c| c.departed.add_column("case", name_of.call(c))));
        show(plot(departed, bands("step", "case", "departures so far")), #{
            title: `Departures under ${kind} churn`,
            caption: "The curves are means over the runs, with 95% confidence intervals.",
        });
        if own.all(|c| c.totals.failures.mean == 0) {
            note(`No job failed under ${kind} churn, so none was resubmitted.`);
            continue;
        }
        let again = concat(map(own, |c| {
            let times = map(1..=3, |times| `${times} or more`);
            table(c.totals.resubmitted).add_column("times", times).add_column("case", name_of.call(c))
        }));
        let figure = plot(again, bands("times", "case", "jobs") + #{ x_label: "resubmissions" });
        show(figure, #{ title: `Jobs resubmitted under ${kind} churn` });
    }
    show(table(map(cases, |c| result([
        ["churn", name_of.call(c)], ["participation", with_margin(c.totals.participation, 100) + "%"],
        ["departures", with_margin(c.totals.departures, 1)], ["failures", with_margin(c.totals.failures, 1)],
        ["resubmitted", with_margin(c.totals.resubmitted[0], 1)], ["twice", with_margin(c.totals.resubmitted[1], 1)],
        ["completed", with_margin(c.totals.completed, 1)],
    ]))), #{
        title: "The sweep over churn",
        caption: `The figures are means of ${cases[0].runs.len()} runs, with their 95% confidence intervals.`,
    });
    record("sweep", table(map(cases, |c| result([["churn", c.churn.name], ["parameter", c.churn.parameter]]
        + means_of(c, ["participation", "departures", "failures", "completed"])))));
}

/// The cases of `method::main_cases`.
fn over_time(cases, market) {
    for providers in unique(map(cases, |c| c.providers)) {
        let own = cases.filter(|c| c.providers == providers);
        let curves = |field| concat(map(own, |c| c[field].add_column("churn", c.churn.name)));
        let among = format_count(providers, "provider");
        let shares = table(curves.call("participation"), #{ units: common::in_unit(["mean", "low", "high"], "share") });
        show(plot(shares, bands("step", "churn", "providers taking part")), #{ title: `Participation of ${among}` });
        show(plot(curves.call("revenue"), bands("step", "churn", "revenue a step")), #{
            title: `Revenue of ${among}`,
            caption: `Each point is the mean of ten steps. Budgets are replenished every ${market.rules.period} steps.`,
        });
        for c in own {
            show(plot_shares(c, market), #{ title: `CPU by budget group: ${among}, ${c.churn.name} churn` });
        }
    }
    show(table(map(cases, |c| result([
        ["providers", c.providers], ["churn", c.churn.name],
        ["participation", with_margin(c.totals.participation, 100) + "%"],
        ["at its lowest", with_margin(c.totals.lowest_participation, 100) + "%"],
        ["failures", with_margin(c.totals.failures, 1)], ["completed", with_margin(c.totals.completed, 1)],
        ["revenue (millions)", with_margin(c.totals.revenue, 1e-6)],
    ])), #{ units: #{ providers: "count" } }), #{
        title: "The main cases",
        caption: "The figures are means of the runs, with their 95% confidence intervals.",
    });
    record("main", table(map(cases, |c| result([["providers", c.providers], ["churn", c.churn.name]]
        + means_of(c, ["participation", "departures", "failures", "completed", "revenue"])))));

    for c in filter(cases, |c| c.providers == cases[0].providers) {
        finding(`Under ${c.churn.name} churn, ${format_share(round(c.totals.participation.mean, 3))} of `
            + `${format_count(c.providers, "provider")} take part on average; `
            + `${format_number(round(c.totals.failures.mean))} jobs fail and `
            + `${format_number(round(c.totals.completed.mean))} complete.`);
    }
}

private fn group_names(market) {
    to_array(market.rules.groups).map(|factor, i| `group ${i + 1}, × ${factor}`)
}

private fn plot_shares(c, market) {
    let names = group_names(market);
    let curves = c.shares.add_column("group", map(c.shares.group, |group| names[group]));
    let axes = #{ x: "step", y: "share", by: "group", y_label: "share of the CPU in use" };
    quietly(|| plot(table(curves, #{ units: #{ share: "share" } }), axes))
}

private fn has_richest_group(market) {
    max(market.rules.groups) > min(market.rules.groups)
}

private fn percent(share) {
    `${format_number(round(100 * share))}%`
}

/// The rows of `method::try_valuations`, and what decides the richest group's share.
fn valuations(rows, usual, market) {
    let listed = |shares| format_list(map(shares, |share| percent(share)));
    show(table(map(rows, |row| result([
        ["valuation", row.valuation], ["first fifth of the steps", listed.call(row.early)],
        ["last fifth", listed.call(row.late)], ["mean price", with_margin(row.price, 1)],
    ]))), #{
        title: "Shares of the CPU by valuation",
        caption: `The shares are those of the groups ${format_list(map(market.rules.groups, |x| `× ${x}`))}, under `
            + `${usual.churn.name} churn. The presets value a step at the balance over the period, at a fixed multiple `
            + "of the group's factor, at the balance over the queued work, and at the balance over the next job.",
    });
    record("shares", table(rows, #{ columns: ["valuation", "early", "late"] }));
    if !has_richest_group(market) { return }

    let richest = argmax(market.rules.groups);
    let late = vector(map(rows.extract(1), |row| row.late[richest]));
    let range = `its late share runs from ${percent(min(late))} to ${percent(max(late))}`;
    finding(`The richest group gets ${percent(rows[0].early[richest])} of the CPU early and `
        + `${percent(rows[0].late[richest])} late. `
        + if mean(usual.richest_queue_left) <= 0.05 {
            "Its queue has emptied by the end, so it has few jobs left to bid for."
        } else if max(late) - min(late) > 0.1 {
            `That depends on the valuation: under the four presets, ${range}.`
        } else {
            `The valuation changes that little: under the four presets, ${range}.`
        });
}

/// The cases of `method::light_load`.
fn handover(cases, usual, market) {
    let left = mean(usual.richest_queue_left);
    note("The paper has poorer groups get in as the queues of richer ones empty. In the runs above, "
        + if !has_richest_group(market) {
            "no group is richer than another. "
        } else if left > 0.05 {
            `the richest group still has ${percent(left)} of its jobs queued at the end. `
        } else {
            "the richest group's queue does empty. "
        } + `The runs below give each user 1 to ${cases[0].most_jobs} jobs.`);
    let names = group_names(market);
    let steps = table(map(cases, |c| result([["churn", c.churn.name]] + names.zip(c.emptied, |name, x| [name, x]))));
    show(steps, #{
        title: "The step at which a group's queue is down to 5%, under the light load",
        caption: "The steps are means of the runs. One is missing where the queue did not get that low in some run.",
    });
    record("handover", steps);
    let figure = plot_shares(cases.find(|c| c.churn.name == usual.churn.name), market);
    show(figure, #{ title: `CPU by budget group under the light load and ${usual.churn.name} churn` });
}

/// The rows of `method::try_changes`.
fn effects(rows, usual) {
    let in_percent = |share| format_number(round(100 * share, 1));
    let cell = |found| if found != () { `${in_percent.call(found.change)} ± ${in_percent.call(found.margin)}%` };
    let shown = table(map(rows, |row| {
        let cells = map(["revenue", "completed", "failures"], |measure| [measure, cell.call(row[measure])]);
        result([["change", row.name]] + cells)
    }));
    show(shown, #{
        title: "The effect of one change of rule",
        caption: `The changes are from paired runs with ${format_count(usual.providers, "provider")} under `
            + `${usual.churn.name} churn, with 95% confidence intervals.`,
    });
    record("what_if", shown);
}
