// After Minh and Pierre's study of multi-site systems: failures come together, depend on each other, and fall
// on multiples of a basic value. It measures the three, fits a model that has them, and checks the model.
// "Table" and "Figure" in comments are the paper's.

import "std/comparing" as comparing;
import "std/failures" as failures;
import "std/multisite" as multisite;

let input = param("input", "", "The trace to study; without one, the five published models are run");
let read = param("read", #{}, "Options for read_trace");
let tolerances = param("tolerances", [0, 5, 60], "Seconds within which failures count as simultaneous, each shown in turn");
let within = param("within", 0, "The tolerance for everything else: gaps this short count as zero");
let step = param("basic_value", (), "The model's basic value in seconds; by default it is found");
let family = param("family", "gen_pareto", "The family of the tails of Z, P and V");
let zeros_as = param("zeros_as", (), "For compatibility with the published fits only: fit the tails as exact values, with this (say 1e-8) for 0");
let least = param("least", 10, "The fewest values worth fitting a law to");
let poor = param("poor", 0.05, "The KS distance above which a fit is called poor");
let resamples = param("resamples", 99, "Resamples in each test of a fit");
let runs = param("runs", 200, "Runs of each model; fewer, but at least a tenth of these, where a run has over 10,000 failures");
let shuffles = param("shuffles", 20, "Shuffles in the control for a Hurst estimate");
let lags = param("lags", 100, "The longest lag of the autocorrelations");
let jitter = param("jitter", 0, "Generated groups of failures move back by up to this many seconds");
let save = param("save", "", "A file to save the fitted model in, for read_failure_model");

for limit in [["runs", runs, 2], ["shuffles", shuffles, 1], ["resamples", resamples, 1], ["lags", lags, 2], ["within", within, 0], ["jitter", jitter, 0], ["tolerances", min(concat([tolerances, [0]])), 0]] {
    if limit[1] < limit[2] { throw `${limit[0]} must be at least ${limit[2]}, not ${limit[1]}` }
}
if save != "" && (input == "" || save == input || !save.to_lower().ends_with(".json")) { throw "save takes a new .json file for the model of an input" }
let settings = #{ runs: runs, jitter: jitter, within: within };
let families = ["gen_pareto", "weibull", "lognormal", "gamma", "exponential"];
let sets_named = [["Z", "zero_runs"], ["P", "positive_runs"], ["V", "multiples"]];


if input == "" {
    report_title("The published models of correlated failures");
    let systems = multisite::systems();
    let models = map(systems.name, |name| multisite::model(name));

    section("The five models"); // Tables 6, 7 and 10
    note("Times between failures alternate between runs of zeros (of length Z) and runs of positive gaps (of length P), each a multiple V of the basic value. "
        + "These are the paper's fits. Running them checks its arithmetic, and is no new evidence about the systems.");
    show(table(concat(map(0..models.len(), |i| laws_of(models[i], sets_named).add_column("model", systems.name[i]).add_column("basic value", format_duration(models[i].basic_value)))),
        #{ columns: ["model", "basic value", "set", "share of 1", "share of 2", "tail, from 3", "mean"] }), #{
        title: "Laws of Z, P and V",
        caption: "The paper prints the tail of MSI5's P as a generalized Pareto of scale 0.00, which always gives 3. Its V has no finite mean.",
    });

    section("Generated failures against the paper"); // Algorithm 1, Tables 3, 4, 11 and 12
    let outcomes = map(0..models.len(), |i| run_model(models[i], systems.failures[i], settings));
    let against = [
        ["zero_share", "Zero gaps", systems.zero_share, ()],
        ["failure_share", "Simultaneous failures", systems.failure_share, systems.model_failure_share],
        ["hurst", "Hurst exponent", systems.hurst, systems.model_hurst],
    ];
    let missed = [];
    for entry in against {
        let measure = entry[0];
        let rows = [];
        for (outcome, i) in outcomes {
            let row = [["model", systems.name[i]], ["paper's trace", comparing::formatted(measure, entry[2][i])]];
            if entry[3] != () { row.push(["paper's model", comparing::formatted(measure, entry[3][i])]) }
            row.push(["here", spread(outcome, measure)]);
            if measure == "hurst" { row.push(["here, shuffled", spread(outcome, "hurst_shuffled")]) }
            rows.push(result(row + [["runs", outcome.len()]]));

            // The paper prints one run to two digits, so it agrees if that could be one of ours.
            let published = (entry[3] ?? entry[2])[i];
            let ours = quantile(known(outcome[measure]), [0.025, 0.5, 0.975]);
            let tolerance = 0.005 + if published < ours[1] { ours[1] - ours[0] } else { ours[2] - ours[1] };
            let control = if measure != "hurst" { "" } else {
                ` (shuffled, ${comparing::formatted("hurst", median(known(outcome.hurst_shuffled)))})`
            };
            claim(`${systems.name[i]}: ${comparing::labels()[measure][0]}${control}`, #{
                published: published, computed: ours[1], tolerance: tolerance, basis: "parameters", unit: comparing::labels()[measure][1],
            });
            if abs(published - ours[1]) > tolerance {
                missed.push(`${systems.name[i]} gives ${comparing::formatted(measure, ours[1])} `
                    + `${comparing::labels()[measure][0]}${control} for the paper's `
                    + comparing::formatted(measure, published));
            }
        }
        show(table(rows), #{ title: entry[1], caption: "The median, and the range that holds 95% of single runs as long as the paper's trace." });
    }
    for i in (0..models.len()).to_array().filter(|i| is_finite(models[i].multiples.mean())) {
        claim(`${systems.name[i]}: mean positive gap`, #{
            published: systems.mean_gap[i], computed: models[i].multiples.mean() * models[i].basic_value, tolerance: 0.05 * systems.mean_gap[i], basis: "parameters", unit: "seconds",
        });
    }
    let medians = table(outcomes.map(|outcome, i| result([["model", systems.name[i]]]
        + ["zero_share", "failure_share", "hurst", "hurst_shuffled"].map(|measure| [measure, median(known(outcome[measure]))]))));
    record("models", medians);
    finding(`Of the paper's ${3 * models.len()} figures for zero gaps, simultaneity and Hurst, ${3 * models.len() - missed.len()} lie within the range of our runs`
        + if missed.is_empty() { "." } else { `; ${format_list(missed)}.` });
    let examples = map(0..models.len(), |i| failures::gaps(generate_failures(models[i], #{ failures: systems.failures[i], jitter: jitter }), within));
    note("The two figures are of one run of each model."); // Figure 4
    comparing::show_gaps(examples, systems.name, lags);

    section("Is the dependence long-range");
    let block = 1024;
    let scales = table(par_map(0..models.len(), |i| {
        let times = generate_failures(models[i], #{ failures: block * block + 1 });
        let short = comparing::dependence(diff(times[..=systems.failures[i]]), shuffles);
        let long = comparing::dependence(diff(times[range(0, times.len(), block)]), shuffles);
        result([["model", systems.name[i]], ["single gaps", short.hurst], ["single, shuffled", short.shuffled], ["sums of 1,024", long.hurst], ["sums, shuffled", long.shuffled]])
    }));
    show(scales.columns().extract(1).reduce(|all, column| all.add_column(column, round(all[column], 2)), scales), #{
        title: "Hurst exponent at two scales",
        caption: "One run of each model. Long-range dependence keeps its exponent when gaps are summed in blocks; dependence that ends with a run falls to the shuffled value.",
    });
    record("scales", scales);
    finding(describe_memory(scales));

    section("From failures to a trace");
    note("The paper leaves hosts and repairs to future work. Here MSI1's failures strike random hosts among its 686 for 35 days, and groups recover together as often as in its trace. "
        + "The paper gives no repair times; an exponential law with a mean of two hours is our assumption.");
    let t = assign_failures(generate_failures(models[0], #{ span: days(35) }), #{
        hosts: systems.hosts[0], down: exponential(hours(2)), joint_share: systems.joint_share[0], to: days(35),
    });
    let s = t.summary();
    let independent = generate_trace(#{ hosts: s.hosts, up: exponential(s.mttf), down: exponential(s.mttr), span: days(35) });
    let most = show_down([t, independent], ["MSI1", "independent, at the same rate"]);
    finding(`At the same rate and availability, up to ${most[0]} hosts are down at once under MSI1, and ${most[1]} under independent failures.`);
    return;
}


report_title(`Correlated failures in ${input.split("/").filter(|part| part != "")[-1]}`);

section("The trace"); // Table 1

let t = read_trace(input, read);
show(t);
let count = t.summary().failures;
if count < 2 { throw `the trace has ${format_count(count, "failure")}; times between failures take at least two` }
let gaps = failures::gaps(t, within);
let positive = gaps[gaps > 0];
let lattice = basic_value(gaps);


section("Do failures come together"); // Tables 2 and 3

// Independent failures also meet when a log has few instants to put them on.
let tick = basic_value(failures::gaps(t)).value ?? if all(gaps == round(gaps)) { 1 } else { 0 };
let together = table(map(sorted(tolerances), |w| {
    let s = simultaneity(t, #{ within: w });
    let reach = if tick > 0 { (2 * floor(w / tick) + 1) * tick } else { 2 * w };
    s + #{ within: w, zero_share: mean(failures::gaps(t, w) == 0), by_chance: 1 - exp(-reach * (count - 1) / (t.to - t.from)) }
}), #{
    columns: ["within", "failure_share", "by_chance", "recovery_share", "joint_share", "zero_share", "largest_group"],
    units: #{ within: "seconds", by_chance: "share", zero_share: "share" },
});
show(together.rename(#{ failure_share: "failures (R1)", by_chance: "R1 by chance", recovery_share: "recoveries (R2)", joint_share: "joint (R3)", zero_share: "zero gaps", largest_group: "largest group" }), #{
    title: "Shares that are simultaneous",
    caption: "R3 is the mean share of a group of failures that also recovers together. Chance is for as many independent failures at a steady rate"
        + if tick > 0 { `, logged every ${format_duration(tick)}.` } else { "." },
});
record("simultaneity", together);
if together.len() > 0 {
    let phrases = map(together, |row| `${format_share(row.failure_share)} ${if row.within == 0 { "at exact times" } else { `within ${format_duration(row.within)}` }}`);
    finding(`Of ${format_count(count, "failure")}, the simultaneous ones are ${format_list(phrases)}.`);
}
if positive.len() == 0 {
    finding("All the failures are simultaneous, so there is no time between failures to study.");
    if save != "" { warn("there is no model to save") }
    return;
}


section("Do gaps depend on each other"); // Figure 1, Table 12

let estimates = ();
let control = ();
try {
    control = hurst_shuffled(gaps, #{ shuffles: shuffles });
    estimates = hurst(gaps);
} catch (fault) {
    note(`There is no Hurst estimate: ${fault}.`);
}
record("hurst", #{ trace: estimates, shuffled: control });
if estimates != () {
    show(table(map(estimates.keys(), |name| result([["estimator", name], ["trace", round(estimates[name], 2)], ["shuffled", round(control[name], 2)]]))), #{
        title: "Hurst exponent of the gaps",
        caption: "Shuffling keeps the gaps and destroys their order. A rate that drifts, as when hosts join, also raises every estimate.",
    });
    let ends = map(control.range, |x| comparing::formatted("hurst", x));
    finding(`The gaps have a Hurst exponent of ${comparing::formatted("hurst", estimates.mean)}, against ${ends[0]} to ${ends[1]} in ${format_count(shuffles, "shuffle")}`
        + describe_persistence(estimates.mean > control.range[1], shuffles));
}
if gaps.len() >= 20 && min(gaps) < max(gaps) {
    show(plot_acf(gaps, #{ lags: min(lags, div(gaps.len(), 4)) }), #{ title: "Autocorrelation of the trace's gaps" });
}


section("The positive gaps"); // Figure 2, Tables 4 to 6

record("basic_value", lattice);
let quartiles = quantile(positive, [0.25, 0.5, 0.75]);
finding(if lattice.value != () {
    `${format_share(lattice.coverage)} of the positive gaps are multiples of ${format_duration(lattice.value)}, the basic value. That is often the step of the clock or the probe, and no property of the failures.`
} else if positive.len() >= least && quartiles[2] - quartiles[0] < 0.05 * quartiles[1] {
    `The gaps have no basic value, but half lie between ${format_duration(quartiles[0])} and ${format_duration(quartiles[2])}, as from probes in uneven rounds. `
        + "Simultaneous then means in the same round; `--set basic_value=" + round(quartiles[1]).to_int() + "` models whole rounds."
} else {
    "The gaps have no basic value."
});
if positive.len() >= least && min(positive) < max(positive) {
    let fits = fitted(positive, #{ families: families });
    let tests = par_map(fits, |row| quietly(|| ks_test(positive, row.dist)));
    show(fits.select(["dist", "delta_aic"]).rename(#{ dist: "law", delta_aic: "ΔAIC" })
        .add_column("KS distance", tests.map(|test| test.statistic)).add_column("p-value", tests.map(|test| round(test.p_value, 3))), #{
        title: `Laws fitted to the ${format_count(positive.len(), "positive gap")}`,
        caption: "The p-values are the paper's kind: too large because the law was fitted to these gaps, and too small where gaps are tied.",
    });
    show(plot_cdf(positive, #{ fits: fits, x_label: "positive gap" }), #{ title: "CDF of the positive gaps" });
} else {
    note(`No law was fitted to the positive gaps: that takes at least ${least}, not all equal, and there are ${positive.len()}.`);
}


section("The sets Z, P and V"); // Figure 3, Tables 7 to 10

let sets = failures::sets(t, #{ within: within, basic_value: step });
note(`Z holds the length of each run of zero gaps, P that of each run of positive gaps, and V each positive gap in steps of ${format_duration(sets.basic_value)}. `
    + "The shares of 1 and 2 are counted, and a law is fitted to the other values less 3.");
show(table(map(sets_named, |set| {
    let values = sets[set[1]];
    let tally = table(#{ value: values }).group_by("value", |g| #{ n: g.len() });
    let commonest = if values.len() > 0 { map(tally.sorted("n", #{ descending: true }).head(4), |row| `${format_number(row.value)} (${format_share(row.n / values.len())})`) } else { [] };
    result([["set", set[0]], ["size", values.len()], ["commonest values", format_list(commonest)]])
}), #{ units: #{ size: "count" } }), #{ title: "The four commonest values" });

let trials = [];
for set in sets_named {
    let tail = sets[set[1]][sets[set[1]] >= 3] - 3;
    if tail.len() >= least && max(tail) - min(tail) > 1 {
        for row in fitted(tail, #{ families: families, resolution: 1 }) { trials.push(#{ set: set[0], tail: tail, fit: row }) }
    }
}
if !trials.is_empty() {
    let tests = table(par_map(trials, |trial| {
        let p_value = ();
        try { p_value = quietly(|| gof_test(trial.tail, trial.fit.family, #{ resolution: 1, resamples: resamples })).p_value } catch {}
        result([
            ["set", trial.set], ["law", trial.fit.dist], ["ΔAIC", round(trial.fit.delta_aic, 1)], ["KS, discretised", round(trial.fit.distance, 3)], ["p-value", p_value],
            ["KS, continuous", round(quietly(|| ks_test(trial.tail, trial.fit.dist)).statistic, 3)],
        ])
    }));
    show(tests, #{
        title: "Laws fitted to the tails",
        caption: `Each value counts as an interval of width 1. The p-value is of the discretised distance, from ${resamples} refitted resamples, so it is at least ${format_number(1 / (resamples + 1), 2)}. `
            + "The paper's distance, to the continuous law, cannot fall below the share of zeros, so it mostly measures ties.",
    });
    record("tails", tests);
}


section("The model"); // Algorithm 1, Tables 11 and 12

let model = failures::fit_model(sets, #{ family: family, least: least, zeros_as: zeros_as });
let resampled = quietly(|| failures::fit_model(sets, #{ family: "empirical" }));
if zeros_as != () && family != "empirical" {
    warn(`compatibility mode: the tails were fitted as exact values with ${zeros_as} for 0, which can make a fit degenerate`);
}
let laws = laws_of(model, sets_named);
let distances = map(sets_named, |set| if model[set[1]].family == "count_law" { quietly(|| ks_test(sets[set[1]], model[set[1]])).statistic } else { 0 });
show(laws.add_column("KS distance", round(vector(distances), 3)), #{ title: `The fitted model, in steps of ${format_duration(model.basic_value)}` });
record("model", model);
if save != "" { write_failure_model(model, save) }
for (set, i) in sets_named {
    let values = sets[set[1]];
    if values.len() >= least && max(values) > max(2, min(values)) && model[set[1]].family == "count_law" {
        let x = round(logspace(1, max(values), 120));
        let curves = table(#{ x: x, trace: empirical(values).sf(x - 1), model: model[set[1]].sf(x - 1) });
        show(plot(curves[curves.model * values.len() > 0.01], #{ x: "x", y: ["trace", "model"], log_x: true, log_y: true, x_label: set[0], y_label: "share at least this large" }), #{ title: `${set[0]} against its law` });
    }
    if distances[i] > max(poor, 1.36 / sqrt(max(1, values.len()))) {
        finding(`The law of ${set[0]} fits poorly: it misses the observed curve by up to ${format_number(100 * distances[i], 2)} percentage points.`);
    }
    let implied = model[set[1]].mean();
    if values.len() > 0 && implied > 2 * mean(values) {
        finding(`The tail of ${set[0]}'s law is too heavy: it has ${if is_finite(implied) { `a mean of ${format_number(implied, 3)}` } else { "no finite mean" }}, against ${format_number(mean(values), 3)} in the trace, `
            + "so the rate of generated failures is unreliable. Try another `family`, such as `weibull` or `empirical`.");
    }
}


section("Generated failures against the trace");

let own = comparing::measures(t, #{ within: within, shuffles: 1 }) + #{ hurst_shuffled: control?.mean };
let candidates = [["fitted model", model], ["resampled sets", resampled]];
let outcomes = [];
for candidate in candidates {
    try {
        outcomes.push([candidate[0], run_model(candidate[1], count, settings)]);
    } catch (fault) {
        warn(`no runs of the ${candidate[0]}: ${fault}`);
    }
}
let checked = ["zero_share", "failure_share", "hurst", "hurst_shuffled", "acf_1", "mean_gap", "gap_99"].filter(|measure| own[measure] != ());
show(table(checked.map(|measure| result([["measure", comparing::labels()[measure][0]], ["trace", comparing::formatted(measure, own[measure])]]
    + outcomes.map(|outcome| [outcome[0], spread(outcome[1], measure)])))), #{
    title: "The trace among the model's runs",
    caption: `The median, and the range that holds 95% of runs of ${format_count(count, "failure")}. Resampling draws Z, P and V from the values seen, `
        + "so what it misses, no choice of laws can give this model.",
});
for outcome in outcomes {
    let judged = checked.filter(|measure| measure != "hurst_shuffled" && known(outcome[1][measure]).len() > 0);
    let outside = judged.filter(|measure| {
        let ends = quantile(known(outcome[1][measure]), [0.025, 0.975]);
        own[measure] < ends[0] || own[measure] > ends[1]
    });
    finding(`In ${format_count(outcome[1].len(), "run")} of the ${outcome[0]}, the trace is typical in ${judged.len() - outside.len()} of ${judged.len()} measures`
        + if outside.is_empty() { "." } else { `; not in ${format_list(outside.map(|measure| comparing::labels()[measure][0]))}.` });
    record(if outcome[0] == "fitted model" { "validation" } else { "validation_resampled" }, result(checked.map(|measure| [measure, middle(outcome[1], measure)])));
}


section("Synthetic traces"); // Figure 4

note("Each is one run over the trace's span, on as many hosts as the trace watched on average. Failures strike random hosts that are up, and repair times are drawn from the trace's.");
let twins = [];
let names = ["trace"];
for candidate in candidates {
    try {
        twins.push(failures::twin(t, candidate[1], #{ within: within, jitter: jitter }));
        names.push(candidate[0]);
    } catch (fault) {
        warn(`no trace from the ${candidate[0]}: ${fault}`);
    }
}
if !twins.is_empty() {
    record("twins", comparing::compare_traces(t, twins, #{ names: names, within: within, shuffles: min(5, shuffles), lags: lags }));
    show_down([t] + twins, names);
}


section("Beside the paper's systems"); // Table 13

let systems = multisite::systems();
let others = multisite::other_systems();
let features = concat([
    table([result([["name", "this trace"], ["failure_share", own.failure_share], ["hurst", own.hurst], ["shuffled", own.hurst_shuffled], ["basic_value", lattice.value]])]),
    systems.select(["name", "failure_share", "hurst"]).add_column("basic_value", |row| multisite::model(row.name).basic_value).add_column("name", systems.system),
    others.select(["name", "failure_share", "hurst", "basic_value"]),
]);
show(table(features.add_column("failure_share", round(features.failure_share, 2)).add_column("hurst", round(features.hurst, 2)).add_column("shuffled", round(features.shuffled, 2)), #{ units: #{ failure_share: "share", basic_value: "seconds" } })
    .rename(#{ name: "system", failure_share: "simultaneous", hurst: "Hurst", shuffled: "Hurst, shuffled", basic_value: "basic value" }), #{
    title: "The three features",
    caption: "All rows but the first are as published, which is without a shuffled control. The paper calls a feature clear from 50% simultaneous, and from a Hurst exponent of 0.6.",
});

// The public copies of three of the paper's traces are known by their numbers of hosts and failures.
let known_as = #{ "1288 294145": "MSI5", "1288 209877": "MSI5", "3577 23451": "LANL", "2081 28535": "Skype" }.get(`${t.hosts.len()} ${count}`);
if known_as != () {
    let row = if known_as == "MSI5" { systems[4] + #{ basic_value: multisite::model("MSI5").basic_value } } else { others[others.name == known_as][0] };
    let same = if known_as == "MSI5" { t.window(date("2006-01-01"), t.to) } else { t };
    let exact = comparing::measures(same, #{ shuffles: shuffles });
    let found = basic_value(failures::gaps(same)).value;
    let share = |name, published, computed| claim(`${known_as}: ${name}`, #{ published: published, computed: computed, tolerance: 0.01, basis: "trace", unit: "share" });
    share.call("simultaneous failures", row.failure_share, exact.failure_share);
    claim(`${known_as}: Hurst (shuffled, ${comparing::formatted("hurst", exact.hurst_shuffled)})`, #{ published: row.hurst, computed: exact.hurst, tolerance: 0.05, basis: "trace" });
    claim(`${known_as}: basic value${if found == () { " (none found)" } else { "" }}`, #{ published: row.basic_value, computed: found, tolerance: 0, basis: "trace", unit: "seconds" });
    if known_as == "MSI5" {
        let near = comparing::measures(same, #{ within: row.resolution, shuffles: 1 });
        share.call("simultaneous failures, within 5 s", row.failure_share, near.failure_share);
        for entry in [["recovery_share", "simultaneous recoveries"], ["joint_share", "joint recoveries"], ["zero_share", "zero gaps"]] {
            share.call(entry[1], row[entry[0]], exact[entry[0]]);
            share.call(`${entry[1]}, within 5 s`, row[entry[0]], near[entry[0]]);
        }
        finding(`From 2006 on, this is the paper's MSI5. There ${format_share(exact.failure_share)} of failures are simultaneous at exact times, and ${format_share(near.failure_share)} `
            + `within the paper's resolution of 5 s; the paper has ${format_share(row.failure_share)}.`);
    } else {
        note(`By its numbers of hosts and failures this is the paper's ${known_as}, so that row is among the claims.`);
    }
}


// The measures of many runs, a row each.
fn run_model(model, failures, settings) {
    let runs = max(2, round(settings.runs * max(0.1, min(1, 10000 / failures))));
    table(replicate(runs, |seed| {
        comparing::measures(generate_failures(model, #{ failures: failures, jitter: settings.jitter, seed: seed }), #{ within: settings.within, shuffles: 1 })
    }))
}

fn known(values) {
    values[is_finite(values)]
}

fn middle(outcome, measure) {
    if known(outcome[measure]).len() > 0 { median(known(outcome[measure])) }
}

fn spread(outcome, measure) {
    if middle(outcome, measure) == () { return "–" }
    let text = map(quantile(known(outcome[measure]), [0.5, 0.025, 0.975]), |x| comparing::formatted(measure, x));
    `${text[0]} (${text[1]} to ${text[2]})`
}

fn fitted(values, options) {
    let fits = quietly(|| fit_all(values, options));
    fits[is_finite(fits.aic)]
}

fn laws_of(model, sets_named) {
    table(map(sets_named, |set| {
        let law = model[set[1]];
        let tail = if law.family == "count_law" && law.sf(2) > 0 { law.params.tail };
        result([["set", set[0]], ["share of 1", law.pdf(1)], ["share of 2", law.pdf(2)], ["tail, from 3", tail], ["mean", law.mean()]])
    }), #{ units: #{ "share of 1": "share", "share of 2": "share" } })
}

// Gives the most hosts that each trace has down at once.
fn show_down(traces, names) {
    let curves = [];
    let most = [];
    for (t, i) in traces {
        let counts = t.down_count();
        let lasted = table(#{ down: counts.down, time: diff(concat([counts.time, [t.to]])) }).group_by("down", |g| #{ time: sum(g.time) }).sorted("down", #{ descending: true });
        lasted = lasted.add_column("share", cumsum(lasted.time) / sum(lasted.time)).add_column("trace", names[i]);
        curves.push(lasted[lasted.share > 0]);
        most.push(max(counts.down));
    }
    show(plot(concat(curves), #{ x: "down", y: "share", by: "trace", log_y: true, x_label: "hosts down", y_label: "share of time, at least so many" }), #{ title: "Hosts down at once" });
    most
}

// Gaps in random order beat all of n shuffles once in n + 1 times.
fn describe_persistence(beats_shuffles, shuffles) {
    if !beats_shuffles { return ", so the trace does not show that their order matters." }
    if shuffles < 19 { return ". It takes 19 shuffles to tell that from chance." }
    ", so their order matters. Bursts or a drifting rate can do that without long-range dependence."
}

fn describe_memory(scales) {
    // About two standard deviations of the estimate on 1,024 independent values.
    const NOISE = 0.07;
    let single = scales["single gaps"] - scales["single, shuffled"];
    let summed = scales["sums of 1,024"] - scales["sums, shuffled"];
    let average = |excess| format_number(round(mean(known(excess)), 2));
    let named = |is_among| format_list(scales[is_among].model);
    let fades = (single > NOISE) & (summed <= NOISE);
    let lasts = summed > NOISE;
    `The Hurst exponent exceeds that of shuffled gaps by ${average.call(single)} on average, and by `
        + `${average.call(summed)} over blocks of 1,024 gaps.`
        + if any(fades) { ` The excess fades in ${named.call(fades)}, as short-range dependence does.` } else { "" }
        + if any(lasts) { ` It lasts in ${named.call(lasts)}, in this one run.` } else { "" }
}
