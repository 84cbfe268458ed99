// After Minh and Pierre's study of multi-site systems: failures come at the same time, depend on each other, and fall
// on multiples of a basic value. It measures the three, fits a model that has them, and checks the model.
// "Table", "Figure" and "Algorithm" in comments are the paper's.

import "std/multisite/method" as method;
import "std/multisite/published" as published;
import "std/multisite/report" as report;

let input = param("input", "", "The trace to study; without one, the five published models are run");
let read = param("read", #{}, "Options for read_trace");
let dataset = param("dataset", "", "The paper's name for the input, such as MSI5 or LANL, to judge its figures",
    #{ choices: [""] + published::dataset_names() });
let tolerances = param("tolerances", [0, 5, 60], "Seconds within which failures count as simultaneous, each in turn",
    #{ min: 0 });
let within = param("within", 0, "The tolerance for everything else: gaps this short count as zero", #{ min: 0 });
let step = param("basic_value", (), "The model's basic value in seconds; by default it is found", #{ above: 0 });
let family = param("family", "gen_pareto", "The family of the tails of Z, P and V");
let zeros_as = param("zeros_as", (), "Only to match the published fits: fit the tails as exact values, with this "
    + "number (say 1e-8) for 0", #{ above: 0, below: 1 });
let least = param("least", 10, "The fewest values worth fitting a distribution to");
let poor = param("poor", 0.05, "The KS distance above which a fit is called poor");
let resamples = param("resamples", 99, "Resamples in each test of a fit", #{ min: 1 });
let runs = param("runs", 200, "Runs of each model; down to a tenth of these where a run has over 10,000 failures",
    #{ min: 2 });
let shuffles = param("shuffles", 20, "Shuffles in the permutation test of a Hurst estimate", #{ min: 1 });
let lags = param("lags", 100, "The longest lag of the autocorrelations", #{ min: 2 });
let jitter = param("jitter", 0, "Generated groups of failures move back by up to this many seconds", #{ min: 0 });
let save = param("save", "", "A file to save the fitted model in, for read_failure_model");

if save != "" && (input == "" || save == input || !save.to_lower().ends_with(".json")) {
    throw "save takes a new .json file for the model of an input";
}
if dataset != "" && input == "" { throw "dataset names the trace in input, so it needs one" }
let generating = #{ within: within, jitter: jitter };
report::title(input);

if input == "" {
    section("The five models"); // Tables 6, 7 and 10
    let systems = published::systems();
    report::published_models(systems);

    section("Generated failures against the paper"); // Algorithm 1, Tables 3, 4, 11 and 12, Figure 4
    let outcomes = map(systems, |one| method::run_model(one.model, one.failures, generating + #{ runs: runs }));
    let verdicts = claims(published::claims_of_models(), method::figures_of_models(systems, outcomes));
    report::published_runs(systems, outcomes, verdicts);
    report::example_runs(systems, method::example_gaps(systems, generating), lags);

    section("Is the dependence long-range");
    report::scales(method::hurst_at_two_scales(systems, #{ shuffles: shuffles }));

    section("From failures to a trace");
    report::struck_hosts(method::strike_hosts(systems[0], #{ span: days(35), repair: hours(2) }));
    return;
}

section("The trace"); // Table 1
let t = read_trace(input, read);
show(t);
let gaps = method::gaps_of(t, #{ within: within });

section("Are failures simultaneous"); // Tables 2 and 3
report::simultaneous(method::simultaneous(t, #{ tolerances: tolerances }));
if !any(gaps > 0) {
    finding("All the failures are simultaneous, so there is no time between failures to study.");
    if save != "" { warn("there is no model to save") }
    return;
}

section("Do gaps depend on each other"); // Figure 1, Table 12
let dependence = method::dependence(gaps, #{ shuffles: shuffles });
report::dependence(dependence, gaps, lags);

section("The positive gaps"); // Figure 2, Tables 4 to 6
let positive = method::positive_gaps(gaps, #{ least: least });
report::positive_gaps(positive);

section("The sets Z, P and V"); // Figure 3, Tables 7 to 10
let sets = method::find_sets(t, #{ within: within, basic_value: step });
report::sets_and_tails(sets, method::try_tails(sets, #{ least: least, resamples: resamples }), resamples);

section("The model"); // Algorithm 1
let fitted = method::fit_model(sets, #{ family: family, least: least, zeros_as: zeros_as, poor: poor });
report::fitted_model(fitted, sets);
if save != "" { write_failure_model(fitted.model, save) }

section("Generated failures against the trace"); // Tables 11 and 12
let models = result([["fitted model", fitted.model], ["resampled sets", fitted.resampled]]);
let checked = method::check_models(t, models, generating + #{ runs: runs, shuffled: dependence.shuffled?.mean });
report::checks(checked);

section("Synthetic traces"); // Figure 4
let synthetic = method::synthetic_traces(t, models, generating);
report::synthetic_traces(t, synthetic, #{ within: within, shuffles: min(5, shuffles), lags: lags });

section("Beside the paper's systems"); // Table 13
report::features(checked.trace, positive.basic_value, published::features(), dataset);
if dataset != "" {
    let system = published::dataset(dataset);
    let figures = method::figures_of_trace(t, system, #{ shuffles: shuffles });
    report::named_dataset(system, claims(published::claims_of_trace(system), figures));
}
