// After Padhye and Tripathi's study of PlanetLab: watch what nodes have free, find when each can be trusted with a
// requirement, choose those that will last, and predict what they will have to spare.
// "Section", "Table" and "Figure" in comments are the paper's.

import "std/planetlab" as planetlab;
import "std/planetlab/method" as method;
import "std/planetlab/published" as published;
import "std/planetlab/report" as report;

let input = param("input", "", "The series to study, as from availab monitor; without one, nodes are generated");
let read = param("read", #{}, "Options for read_usage");
let datasets = param("datasets", (), "An array of further series on which to repeat the main measurements, "
    + "or \"paper\" to generate seven of the paper's sizes");
let hosts = param("hosts", 256, "How many nodes to generate", #{ min: 1 });
let span = param("span", days(7), "How long to generate them for", #{ above: 0 });
let need = param("need", #{}, "The requirement to select nodes for, such as #{ cpu: #{ at_least: 2 } }; "
    + "by default a middle level of each resource");
let count = param("count", 10, "How many nodes to list", #{ min: 1 });
let rank = param("rank", (), "Your own score for an eligible node, such as |node| node.headroom");
let levels = param("levels", #{}, "The levels to study, loosest first, such as #{ cpu: [1, 2, 4] }; "
    + "by default the paper's, or quantiles of your series");
let uses = param("uses", (), "An array of the resources that are a use and not what is free; "
    + "by default it goes by `need` and by their names");
let history = param("history", (), "Seconds of samples that a node enters on; by default 20 steps", #{ above: 0 });
let margin = param("margin", 2, "By how many standard deviations their mean must clear the level", #{ min: 0 });
let lost = param("lost", "fail", "What a lost probe means", #{ choices: ["fail", "carry", "unknown"] });
let leave = param("leave", "sample", "Whether a period ends by the present sample or by the history's mean",
    #{ choices: ["sample", "mean"] });
let wait = param("wait", (), "Seconds until an eligible node is profiled; by default the history", #{ min: 0 });
let previous = param("previous", (), "A previous period longer than this waives the wait; by default six waits",
    #{ min: 0 });
let lapses = param("lapses", [1, 2, 4], "How many failing probes in a row to tolerate; the middle one is replayed",
    #{ min: 0, min_items: 1 });
let period = param("period", (), "Seconds to predict; by default four steps, but no more than a minute or one step",
    #{ above: 0 });
let ratios = param("ratios", 30, "Periods of history behind a prediction", #{ min: 2 });
let confidences = param("confidences", [0.7, 0.75, 0.8, 0.85, 0.9, 0.95], "The confidences to predict with",
    #{ above: 0, below: 1, min_items: 1 });
let predictor = param("predictor", (), "Your own predictor, such as |past| quantile(past.means, 1 - past.confidence)");

let generated = input == "";
report::title(input);

section("The series"); // Table I, Figures 1 and 2
let u = if generated { planetlab::nodes(#{ hosts: hosts, span: span }) } else { read_usage(input, read) };
let rules = method::set_rules(u, #{
    history: history, margin: margin, lost: lost, leave: leave, wait: wait, previous: previous, lapses: lapses,
});
let of_paper = if generated && levels.is_empty() { published::requirements() } else { #{ levels: levels } };
let plan = method::requirements(u, of_paper + #{ need: need, uses: uses });
report::overview(u, plan, generated);

section("The nodes to use now"); // Section V.C
let ranked = method::rank_nodes(u, plan.need, rules, #{ rank: rank });
report::best_nodes(ranked, plan, rules, count);
report::ranking(method::try_ranking(u, plan.need, rules, #{ rank: rank, count: count }));
report::migrations(method::replay_service(u, plan.need, rules), rules);

section("Eligibility periods"); // Tables II to V, Figures 3 to 8
let cases = method::find_periods(u, plan, rules);
let pooled = method::summarise_periods(cases, rules);
report::periods(cases, pooled, rules);

section("Telling good nodes from bad"); // Tables VI to VIII, Figures 9 to 11
report::contrasts(cases, method::contrast_nodes(cases, rules));
let residuals = method::residuals(cases, rules);
report::residuals(residuals);
report::joint_requirements(method::joint_requirements(u, plan, rules), plan);

section("Profiling and toleration"); // Section V, Tables IX and XI
let profiling = method::profiling(cases, rules);
let toleration = method::toleration(u, cases, rules);
report::profiling(profiling, rules);
report::toleration(toleration);
report::lost_probes(method::lost_probes(u, cases, rules));

section("Predicting spare capacity"); // Section VI, Table XIII
let forecast = method::plan_forecast(u, plan, #{ period: period, ratios: ratios, confidences: confidences });
let misses = method::miss_rates(u, forecast);
report::forecast(forecast, method::outlook(u, forecast, ranked[ranked.eligible].head(count)));
report::miss_rates(misses, forecast);
report::windows(method::try_windows(u, forecast), forecast);
if predictor != () { report::predictors(method::compare_predictors(u, forecast, predictor)) }

if datasets != () {
    section("Other data sets"); // Tables X, XII and XIV
    let sources = if type_of(datasets) == "string" && datasets == "paper" { published::datasets() } else { datasets };
    let repeated = method::repeat_on(sources, plan, rules, forecast, #{ read: read });
    report::other_datasets(repeated, rules, if generated { published::validation() });
}

let measured = #{ pooled: pooled, residuals: residuals, profiling: profiling, toleration: toleration, misses: misses };
claims(published::claims(), method::figures_for_claims(measured), #{
    settings: rules.eligibility + rules.profile + #{ period: forecast.period, ratios: forecast.ratios },
    no_verdict: if !generated { "this series is not the paper's" },
});
