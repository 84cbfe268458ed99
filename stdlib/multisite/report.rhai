//! The sections of the multi-site study's report. Each shows and records what a step of the method gave.

import "std/common" as common;
import "std/comparing" as comparing;

/// Titles the report after its input.
fn title(input) {
    report_title(if input == "" {
        "The published models of correlated failures"
    } else {
        `Correlated failures in ${common::file_name(input)}`
    });
}

// The paper's name for each part of a model.
private fn letters() {
    result([["zero_runs", "Z"], ["positive_runs", "P"], ["multiples", "V"]])
}

private fn parts_of(model) {
    let rows = map(letters().keys(), |part| {
        let counts = model[part];
        let tail = if counts.family == "count_law" && counts.sf(2) > 0 { counts.params.tail };
        #{ set: letters()[part], one: counts.pdf(1), two: counts.pdf(2), tail: tail, mean: counts.mean() }
    });
    table(rows, #{ columns: [
        "set", ["one", "share of 1", "share"], ["two", "share of 2", "share"], ["tail", "tail, from 3"], "mean",
    ] })
}

private fn name_of(measure) {
    comparing::labels()[measure][0]
}

// One measure of an outcome of `method::run_model`.
private fn median_and_range(outcome, measure) {
    let found = outcome[measure];
    if found == () { return "–" }
    let text = map([found.median, found.low, found.high], |x| comparing::formatted(measure, x));
    `${text[0]} (${text[1]} to ${text[2]})`
}

// ---- The published models

/// The distributions in the models of `published::systems`.
fn published_models(systems) {
    note("Times between failures alternate between runs of zeros (of length Z) and runs of positive gaps (of length "
        + "P), each a multiple V of the basic value. These are the paper's fits. Running them checks its arithmetic, "
        + "and is no new evidence about the systems.");
    let parts = concat(map(systems, |system| {
        let step = format_duration(system.model.basic_value);
        parts_of(system.model).add_column("model", system.name).add_column("basic value", step)
    }));
    show(parts.select(unique(["model", "basic value"] + parts.columns())), #{
        title: "Distributions of Z, P and V",
        caption: "The paper prints the tail of MSI5's P as a generalized Pareto of scale 0.00, which always gives 3. "
            + "MSI5's V has no finite mean.",
    });
}

/// The `outcomes` of `method::run_model` for each system, and the `verdicts` of `claims` on them.
fn published_runs(systems, outcomes, verdicts) {
    let titles = #{ zero_share: "Zero gaps", failure_share: "Simultaneous failures", hurst: "Hurst exponent" };
    for measure in ["zero_share", "failure_share", "hurst"] {
        let rows = systems.map(|system, i| result([
            ["model", system.name], ["paper's trace", comparing::formatted(measure, system[measure])],
            ["paper's model", if measure != "zero_share" { comparing::formatted(measure, system.of_model[measure]) }],
            ["here", median_and_range(outcomes[i], measure)],
            ["here, shuffled", if measure == "hurst" { median_and_range(outcomes[i], "hurst_shuffled") }],
            ["runs", outcomes[i].runs],
        ]));
        show(table(rows), #{
            title: titles[measure],
            caption: "Ours are the median, and the range that holds 95% of single runs as long as the paper's trace.",
        });
    }
    let measures = ["zero_share", "failure_share", "hurst", "hurst_shuffled"];
    record("models", table(systems.map(|system, i| {
        result([["model", system.name]] + map(measures, |measure| [measure, outcomes[i][measure]?.median]))
    })));

    let judged = verdicts.filter(|row| row.verdict != "no verdict" && row.source != "Table 4");
    if judged.len() == 0 {
        finding("The five models ran under other settings than the paper's, so their runs are not judged against it.");
        return;
    }
    let missed = map(judged.filter(|row| row.verdict == "disagrees"), |row| {
        let shown = |x| format_number(round(x, 3));
        `“${row.claim}” is ${shown.call(row.computed)} here and ${shown.call(row.published)} in the paper`
    });
    finding(`Of the paper's ${judged.len()} figures for zero gaps, simultaneous failures and the Hurst exponent, `
        + `${judged.len() - missed.len()} lie within the range of our runs.`
        + if missed.is_empty() { "" } else { ` ${format_list(missed)}.` });
}

/// The gaps of `method::example_gaps`, with their autocorrelations up to `lags`.
fn example_runs(systems, gaps, lags) {
    note("The next two figures are of one run of each model.");
    comparing::show_gaps(gaps, map(systems, |system| system.name), lags);
}

/// The rows of `method::hurst_at_two_scales`.
fn scales(rows) {
    let labels = [
        ["single", "single gaps"], ["single_shuffled", "single, shuffled"],
        ["summed", "sums of 1,024"], ["summed_shuffled", "sums, shuffled"],
    ];
    show(table(rows, #{ columns: ["model"] + map(labels, |label| label + ["plain", 2]) }), #{
        title: "Hurst exponent at two scales",
        caption: "Each row is one run. Long-range dependence keeps its exponent when gaps are summed in blocks. "
            + "Dependence that ends with a run falls to the shuffled value.",
    });
    record("scales", table(rows, #{ columns: ["model"] + labels }));

    // About two standard deviations of the estimate on 1,024 independent values.
    const NOISE = 0.07;
    let single = rows.single - rows.single_shuffled;
    let summed = rows.summed - rows.summed_shuffled;
    let average = |excess| format_number(round(mean(common::known(excess)), 2));
    let fades = format_list(rows[(single > NOISE) & (summed <= NOISE)].model);
    let lasts = format_list(rows[summed > NOISE].model);
    finding(`The Hurst exponent exceeds that of shuffled gaps by ${average.call(single)} on average, and by `
        + `${average.call(summed)} over blocks of 1,024 gaps.`
        + if fades == "" { "" } else { ` The excess fades in ${fades}, as short-range dependence does.` }
        + if lasts == "" { "" } else { ` It lasts in ${lasts}, in this one run.` });
}

/// The two traces of `method::strike_hosts`.
fn struck_hosts(struck) {
    let name = struck.system.name;
    note(`The paper leaves hosts and repairs to future work. Here ${name}'s failures strike random hosts among its `
        + `${format_number(struck.system.hosts)} for ${format_duration(struck.span)}, and groups recover together as `
        + "often as in its trace. The paper gives no repair times, so we assume exponential ones with a mean of "
        + `${format_duration(struck.repair)}.`);
    hosts_down([struck.correlated, struck.independent], [name, "independent, at the same rate"]);
    finding(`At the same rate and availability, up to ${max(struck.correlated.down_count().down)} hosts are down at `
        + `once under ${name}, and ${max(struck.independent.down_count().down)} under independent failures.`);
}

private fn hosts_down(traces, names) {
    let curves = traces.map(|t, i| {
        let counts = t.down_count();
        let spells = table(#{ down: counts.down, time: diff(concat([counts.time, [t.to]])) });
        let totals = spells.group_by("down", |g| #{ time: sum(g.time) }).sorted("down", #{ descending: true });
        let curve = totals.add_column("share", cumsum(totals.time) / sum(totals.time)).add_column("trace", names[i]);
        curve[curve.share > 0]
    });
    show(plot(concat(curves), #{
        x: "down", y: "share", by: "trace", log_y: true,
        x_label: "hosts down", y_label: "share of time, at least so many",
    }), #{ title: "Hosts down at once" });
}

// ---- A trace

/// The rows of `method::simultaneous`.
fn simultaneous(found) {
    let shares = ["failure_share", "by_chance", "recovery_share", "joint_share", "zero_share"];
    let rows = table(found.rows, #{
        columns: ["within"] + shares + ["largest_group"],
        units: #{ within: "seconds", by_chance: "share", zero_share: "share" },
    });
    show(rows.rename(#{
        failure_share: "failures (R1)", by_chance: "R1 by chance", recovery_share: "recoveries (R2)",
        joint_share: "joint (R3)", zero_share: "zero gaps", largest_group: "largest group",
    }), #{
        title: "Shares that are simultaneous",
        caption: "R3 is the mean share of a group of failures that also recovers together. Chance is for as many "
            + "independent failures at a steady rate"
            + if found.tick > 0 { `, logged every ${format_duration(found.tick)}.` } else { "." },
    });
    record("simultaneity", rows);
    if rows.len() == 0 { return }
    let phrases = map(rows, |row| {
        let reach = if row.within == 0 { "at exact times" } else { `within ${format_duration(row.within)}` };
        `${format_share(row.failure_share)} ${reach}`
    });
    finding(`Of ${format_count(found.failures, "failure")}, the simultaneous ones are ${format_list(phrases)}.`);
}

/// The estimates of `method::dependence`, and the autocorrelation of the gaps up to `lags`.
fn dependence(found, gaps, lags) {
    record("hurst", #{ trace: found.estimates, shuffled: found.shuffled });
    if found.estimates == () {
        note(`There is no Hurst estimate: ${found.fault}.`);
    } else {
        let rows = map(found.estimates.keys(), |name| {
            #{ estimator: name, trace: round(found.estimates[name], 2), shuffled: round(found.shuffled[name], 2) }
        });
        show(table(rows, #{ columns: ["estimator", "trace", "shuffled"] }), #{
            title: "Hurst exponent of the gaps",
            caption: "Shuffling keeps the gaps and destroys their order. A rate that drifts, as when hosts join, also "
                + "raises every estimate.",
        });
        let ends = map(found.shuffled.range, |x| comparing::formatted("hurst", x));
        finding(`The gaps have a Hurst exponent of ${comparing::formatted("hurst", found.estimates.mean)}, against `
            + `${ends[0]} to ${ends[1]} in ${format_count(found.shuffles, "shuffle")}`
            + describe_persistence(found.estimates.mean > found.shuffled.range[1], found.shuffles));
    }
    if gaps.len() >= 20 && min(gaps) < max(gaps) {
        let figure = plot_acf(gaps, #{ lags: min(lags, div(gaps.len(), 4)) });
        show(figure, #{ title: "Autocorrelation of the trace's gaps" });
    }
}

// Gaps in random order beat all of n shuffles once in n + 1 times.
private fn describe_persistence(beats_shuffles, shuffles) {
    if !beats_shuffles { return ", so the trace does not show that their order matters." }
    if shuffles < 19 { return ". It takes 19 shuffles to tell that from chance." }
    ", so their order matters. Bursts or a drifting rate can do that without long-range dependence."
}

/// The basic value and the fits of `method::positive_gaps`.
fn positive_gaps(found) {
    let step = found.basic_value;
    let quartiles = found.quartiles;
    record("basic_value", step);
    finding(if step.value != () {
        `${format_share(step.coverage)} of the positive gaps are multiples of ${format_duration(step.value)}, the `
            + "basic value. That is often the step of the clock or the probe, and no property of the failures."
    } else if found.values.len() >= found.least && quartiles[2] - quartiles[0] < 0.05 * quartiles[1] {
        `The gaps have no basic value, but half lie between ${format_duration(quartiles[0])} and `
            + `${format_duration(quartiles[2])}, as from probes in uneven rounds. Simultaneous then means in the same `
            + "round, and `--set basic_value=" + round(quartiles[1]).to_int() + "` models whole rounds."
    } else {
        "The gaps have no basic value."
    });
    if found.fits == () {
        note(`No distribution was fitted to the ${format_count(found.values.len(), "positive gap")}. That takes at `
            + `least ${found.least}, not all equal.`);
        return;
    }
    show(table(found.fits, #{ columns: [
        ["dist", "distribution"], ["delta_aic", "ΔAIC"], ["ks", "KS distance"], ["p_value", "p-value", "plain", 3],
    ] }), #{
        title: `Distributions fitted to the ${format_count(found.values.len(), "positive gap")}`,
        caption: "The p-values are of the paper's kind. They are too large because the distribution was fitted to "
            + "these gaps, and too small where gaps are tied.",
    });
    let figure = plot_cdf(found.values, #{ fits: found.fits, x_label: "positive gap" });
    show(figure, #{ title: "CDF of the positive gaps" });
}

/// The commonest values of `method::find_sets`, and the rows of `method::try_tails`.
fn sets_and_tails(sets, tails, resamples) {
    note("Z holds the length of each run of zero gaps, P that of each run of positive gaps, and V each positive gap in "
        + `steps of ${format_duration(sets.basic_value)}. The shares of 1 and 2 are counted, and a distribution is `
        + "fitted to the other values less 3.");
    let rows = map(letters().keys(), |part| {
        #{ set: letters()[part], size: sets[part].len(), top: commonest(sets[part]) }
    });
    show(table(rows, #{ columns: ["set", ["size", "size", "count"], ["top", "commonest values"]] }), #{
        title: "The four commonest values",
    });
    if tails.is_empty() { return }

    let tests = table(map(tails, |row| row + #{ set: letters()[row.part] }), #{ columns: [
        "set", ["dist", "law"], ["delta_aic", "ΔAIC", "plain", 1], ["discretised", "KS, discretised", "plain", 3],
        ["p_value", "p-value"], ["continuous", "KS, continuous", "plain", 3],
    ] });
    show(tests.rename(#{ law: "distribution" }), #{
        title: "Distributions fitted to the tails",
        caption: "Each value counts as an interval of width 1. The p-value is of the discretised distance, from "
            + `${resamples} refitted resamples, so it is at least ${format_number(1 / (resamples + 1), 2)}. The `
            + "paper's distance, to the continuous distribution, cannot fall below the share of zeros.",
    });
    record("tails", tests);
}

private fn commonest(values) {
    if values.len() == 0 { return "" }
    let tally = table(#{ value: values }).group_by("value", |g| #{ share: g.len() / values.len() });
    let top = tally.sorted("share", #{ descending: true }).head(4);
    format_list(map(top, |row| `${format_number(row.value)} (${format_share(row.share)})`))
}

/// The model of `method::fit_model` against the sets that it was fitted to.
fn fitted_model(fitted, sets) {
    let model = fitted.model;
    if fitted.zeros_as != () && fitted.family != "empirical" {
        warn(`compatibility mode: the tails were fitted as exact values with ${fitted.zeros_as} for 0, which can make `
            + "a fit degenerate");
    }
    show(parts_of(model).add_column("KS distance", map(fitted.parts, |fit| round(fit.distance, 3))), #{
        title: `The fitted model, in steps of ${format_duration(model.basic_value)}`,
    });
    record("model", model);

    for fit in fitted.parts {
        let letter = letters()[fit.part];
        let values = sets[fit.part];
        if fit.is_fitted && values.len() >= fitted.least && max(values) > max(2, min(values)) {
            tail_against_model(letter, values, model[fit.part]);
        }
        if fit.is_poor {
            finding(`The distribution of ${letter} fits poorly: it misses the observed curve by up to `
                + `${format_number(100 * fit.distance, 2)} percentage points.`);
        }
        if fit.is_too_heavy {
            let implied = model[fit.part].mean();
            let has = if is_finite(implied) { `a mean of ${format_number(implied, 3)}` } else { "no finite mean" };
            finding(`The fitted tail of ${letter} is too heavy: it has ${has}, against `
                + `${format_number(mean(values), 3)} in the trace, so the rate of generated failures is unreliable. `
                + "Try another `family`, such as `weibull` or `empirical`.");
        }
    }
}

private fn tail_against_model(letter, values, counts) {
    let x = round(logspace(1, max(values), 120));
    let curves = table(#{ x: x, trace: empirical(values).sf(x - 1), model: counts.sf(x - 1) });
    show(plot(curves[curves.model * values.len() > 0.01], #{
        x: "x", y: ["trace", "model"], log_x: true, log_y: true, x_label: letter, y_label: "share at least this large",
    }), #{ title: `${letter} against its fitted distribution` });
}

/// The trace among the runs of `method::check_models`.
fn checks(checked) {
    let rows = map(checked.measures, |measure| result([
        ["measure", name_of(measure)], ["trace", comparing::formatted(measure, checked.trace[measure])],
    ] + map(checked.outcomes, |outcome| [outcome.name, median_and_range(outcome, measure)])));
    let is_resampled = |outcome| outcome.name == "resampled sets";
    show(table(rows), #{
        title: "The trace among the model's runs",
        caption: "A model's figures are the median, and the range that holds 95% of runs of "
            + `${format_count(checked.trace.failures, "failure")}.`
            + if !checked.outcomes.some(is_resampled) { "" } else {
                " Resampling draws Z, P and V from the values seen, so no choice of families can mend what it misses."
            },
    });
    for outcome in checked.outcomes {
        let atypical = format_list(map(outcome.atypical, |measure| name_of(measure)));
        finding(`In ${format_count(outcome.runs, "run")} of the ${outcome.name}, the trace is typical in `
            + `${outcome.judged.len() - outcome.atypical.len()} of ${outcome.judged.len()} measures.`
            + if atypical == "" { "" } else { ` It is not in ${atypical}.` });
        let name = switch outcome.name {
            "fitted model" => "validation",
            "resampled sets" => "validation_resampled",
            _ => `validation of ${outcome.name}`,
        };
        record(name, result(map(checked.measures, |measure| [measure, outcome[measure]?.median])));
    }
}

/// The real trace beside those of `method::synthetic_traces`, with the options of `comparing::compare_traces`.
fn synthetic_traces(trace, synthetic, options) {
    if synthetic.is_empty() { return }
    note("Each is one run over the trace's span, on as many hosts as the trace watched on average. Failures strike "
        + "random hosts that are up, and repair times are drawn from the trace's.");
    let traces = map(synthetic, |one| one.trace);
    let names = ["trace"] + map(synthetic, |one| one.name);
    record("twins", comparing::compare_traces(trace, traces, options + #{ names: names }));
    hosts_down([trace] + traces, names);
}

/// The trace's `measures` and basic value above the rows of `published::features`.
fn features(measures, step, printed, dataset) {
    let own = #{
        name: "this trace", failure_share: measures.failure_share, hurst: measures.hurst,
        shuffled: measures.hurst_shuffled, basic_value: step.value,
    };
    show(table(concat([table([own]), printed]), #{ columns: [
        ["name", "system"], ["failure_share", "simultaneous", "share", 2], ["hurst", "Hurst", "plain", 2],
        ["shuffled", "Hurst, shuffled", "plain", 2], ["basic_value", "basic value", "seconds"],
    ] }), #{
        title: "The three features",
        caption: "All rows but the first are as published, without shuffled gaps to compare with. The paper calls a "
            + "feature clear from 50% simultaneous, and from a Hurst exponent of 0.6.",
    });
    if dataset != "" { return }
    note("If this trace is one of the paper's, name it to have the published figures judged, as in "
        + "`--set dataset=LANL`. Grid'5000 is `MSI5`.");
}

/// The `verdicts` of `claims` on a trace that is the paper's `system`.
fn named_dataset(system, verdicts) {
    if system.resolution == () { return }
    let shares = verdicts.filter(|row| row.claim.contains("simultaneous failures")).computed;
    if !all(is_finite(shares)) { return }
    let part = if system.from == () { "this trace" } else { "the part of this trace that the paper used" };
    finding(`In ${part}, ${format_share(shares[0])} of failures are simultaneous at exact times, and `
        + `${format_share(shares[1])} within the paper's resolution of ${format_duration(system.resolution)}. For `
        + `${system.name} the paper has ${format_share(system.failure_share)}.`);
}
