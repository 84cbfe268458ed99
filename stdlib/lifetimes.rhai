//! How long do units last? A section for a life table, which `read_trace` reads in the layout "lifetimes".

/// Writes the section. It returns the number of `units`, how many `failed`, their total time in `service`, and a table
/// of the `ages` by which each `share` of the units has failed, by the Kaplan-Meier curve.
/// Example: lifetimes::report(trace(#{ hours: [10, 20, 30], failed: [1, 0, 1], count: [2, 9, 4] })).failed
fn report(t) {
    section("How long do units last?");
    let s = t.summary();
    let curve = kaplan_meier(t.uptimes());
    let oldest = max(t.uptimes().values);
    let shares = vector([0.01, 0.05, 0.1, 0.25, 0.5, 0.75, 0.9]);
    let ages = table(#{ share: shares, age: curve.quantile(shares) }, #{
        columns: ["share", "age"], units: #{ share: "share", age: "seconds" },
    });
    let ages = ages[is_finite(ages.age)];

    let others = " The others were still working when last seen, and count as censored.";
    finding(`Of ${format_count(s.hosts, "unit")}, ${format_number(s.failures)} failed, in ${format_duration(s.up)} of `
        + "service altogether." + if s.failures < s.hosts { others } else { "" });
    if s.failures > 0 {
        let tenth = curve.quantile(0.1);
        let opening = if tenth == () { "the share that fails is" } else {
            `10% fail by the age of ${format_duration(tenth)}, and`
        };
        finding(`Allowing for censoring, ${opening} ${format_percent(1 - curve.sf(oldest))} by the age of `
            + `${format_duration(oldest)}, which is the oldest in the table.`);
    }
    if ages.len() > 0 {
        show(ages.rename(#{ share: "share failed", age: "by the age of" }), #{
            title: "Ages at failure",
            caption: "Quantiles of the Kaplan-Meier curve. The age by which 10% have failed is called the B10 life.",
        });
    }
    result([["units", s.hosts], ["failed", s.failures], ["service", s.up], ["ages", ages]])
}

/// Shows a Kaplan-Meier curve for each of the eight largest groups of units that share a value of the attribute.
/// Example: lifetimes::show_groups(trace(#{ hours: [1, 2], failed: [1, 0], "host.lot": [7, 8] }), "lot")
fn show_groups(t, attribute) {
    let names = t.summary(#{ by: attribute });
    let names = names[names.columns()[0]];
    let groups = map(t.split_hosts(attribute), |part, i| #{ name: `${names[i]}`, lives: part.uptimes() });
    groups.sort(|a, b| b.lives.len() - a.lives.len());

    let rows = [];
    for group in groups.extract(0, 8) {
        let ages = linspace(0, max(group.lives.values), 200);
        let survival = quietly(|| kaplan_meier(group.lives).sf(ages));
        rows += map(0..ages.len(), |i| #{ group: group.name, age: ages[i], survival: survival[i] });
    }
    let curves = table(rows, #{ units: #{ age: "seconds", survival: "share" } });
    show(plot(curves, #{ x: "age", y: "survival", by: "group", kind: "step", y_label: "share still working" }), #{
        title: `Survival by ${attribute}`,
        caption: "Each curve ends at the age of its group's oldest unit.",
    });
}
