// Measures how often each verdict and confidence interval is wrong, on generated data whose truth is known.
// It fails if a 5% verdict is wrong more than 9% of the time, or a 95% confidence interval covers less than 90%.

import "fleets" as fleets;
import "job_logs" as job_logs;
import "jobs" as jobs;
import "logs" as logs;
import "models" as models;
import "plans" as plans;
import "queues" as queues;
import "reviews" as reviews;
import "statements" as statements;
import "survival" as survival;

let quick = param("quick", false, "Measure only the kinds that are hardest to get right");
let only = param("only", "", "Measure only the kinds whose names contain this");
let all_parts = [
    "tests", "estimates", "plans", "broker", "training", "models", "survival", "fleets", "accounting", "reviews",
    "gains", "early",
];
let parts = param("parts", all_parts, "What to measure; plans take longest");
let count = param("count", 200, "Logs of each kind; a figure that misses is measured again on five times as many");

let hardest = [
    "Weibull(0.5)", "all three", "rate doubles", "one rack twice as bad", "load 0.9, 20,000 jobs", "40 uneven hosts",
    "40 frail hosts", "every part planted", "a node fails 15 times as often",
];
let is_wanted = |kind| kind.name.contains(only) && (!quick || kind.name in hardest);
report_title("Calibration");

let figures = [];
let parts_of_logs = parts.filter(|part| part in ["tests", "early", "estimates", "plans"]);
for kind in logs::kinds().filter(|kind| !parts_of_logs.is_empty() && is_wanted.call(kind)) {
    let truth = replicate(1, |seed| statements::truth_of(kind), #{ seed: 2000 + kind.seed })[0];
    for part in parts_of_logs {
        figures += measure(kind, count, || statements::of_part(part, logs::draw(kind), kind, truth));
    }
}
let is_verdict = |figure| figure.statement in statements::verdict_names();
show_figures(figures.filter(is_verdict), "How often each effect is found", "A star marks an effect that is there.");
show_figures(figures.filter(|figure| !is_verdict.call(figure)), "How often each confidence interval holds", "");

let of_queues = [];
// Listing these kinds takes long simulations.
for kind in if "broker" in parts { queues::kinds().filter(is_wanted) } else { [] } {
    of_queues += measure(kind, count, || queues::statements(kind));
}
show_figures(of_queues, "The broker", "");

let of_training = [];
for kind in jobs::kinds().filter(|kind| "training" in parts && is_wanted.call(kind)) {
    let truth = jobs::truth_of(kind);
    of_training += measure(kind, count, || jobs::statements(kind, truth));
}
show_figures(of_training, "A training job", "");

let of_models = [];
for kind in models::kinds().filter(|kind| "models" in parts && is_wanted.call(kind)) {
    of_models += measure(kind, 5 * count, || models::statements(kind));
}
show_figures(of_models, "Regressions and models of your own", "");

let of_survival = [];
for kind in survival::kinds().filter(|kind| "survival" in parts && is_wanted.call(kind)) {
    let truth = survival::truth_of(kind);
    of_survival += measure(kind, 5 * count, || survival::statements(kind, truth));
}
show_figures(of_survival, "What makes hosts fail", "A test holds if it accepts a true hypothesis at the 5% level.");

let of_fleets = [];
for kind in fleets::kinds().filter(|kind| "fleets" in parts && is_wanted.call(kind)) {
    of_fleets += measure(kind, count, || fleets::statements(kind));
}
let is_part = |figure| figure.statement in fleets::verdict_names();
show_figures(of_fleets.filter(is_part), "How often the fleet model has each part", "A star marks a real part.");
show_figures(of_fleets.filter(|figure| !is_part.call(figure)), "How often the fleet model's intervals hold", "");

let of_accounting = [];
for kind in job_logs::kinds().filter(|kind| "accounting" in parts && is_wanted.call(kind)) {
    let truth = job_logs::truth_of(kind);
    // A script writes these logs job by job, which is slow.
    of_accounting += measure(kind, if quick { div(count + 3, 4) } else { count }, || job_logs::statements(kind, truth));
}
show_figures(of_accounting, "Logs of jobs", "A star marks a bad node that is there.");

let of_reviews = [];
for kind in reviews::kinds().filter(|kind| "reviews" in parts && is_wanted.call(kind)) {
    of_reviews += measure(kind, count, || reviews::statements(kind));
}
show_figures(of_reviews, "How often a review marks a change", "A star marks a real change.");

let of_plans = [];
for kind in plans::kinds().filter(|kind| "gains" in parts && is_wanted.call(kind)) {
    let truth = plans::truth_of(kind);
    of_plans += measure(kind, count, || plans::statements(kind, truth));
}
show_figures(of_plans, "The gains of a plan", "");

figures += of_queues + of_training + of_models + of_survival + of_fleets + of_accounting + of_reviews + of_plans;
if figures.is_empty() { throw "`only` and `parts` leave nothing to measure" }
record("figures", figures);
let misses = figures.filter(|figure| !figure.passes).map(|figure| `${figure.statement} on ${figure.kind}`);
if !misses.is_empty() { throw `these miss their bounds: ${format_list(misses)}` }
finding(`All ${figures.len()} figures are within their bounds.`);


// A figure for each statement that `try_once` makes. Among so many figures some miss by chance, so a miss is measured
// again on fresh logs, and that run decides.
fn measure(kind, count, try_once) {
    let first = replicate(count, |seed| try_once.call(), #{ seed: kind.seed });
    let figures = map(first[0].keys(), |statement| figure_of(statement, first, kind));
    if figures.all(|figure| figure.passes) { return figures }
    let second = replicate(5 * count, |seed| try_once.call(), #{ seed: 1000 + kind.seed });
    figures.map(|figure| if figure.passes { figure } else {
        figure_of(figure.statement, second, kind) + #{ measured_again: true }
    })
}

fn figure_of(statement, trials, kind) {
    let outcomes = trials.map(|trial| trial.get(statement)).filter(|outcome| outcome != ());
    // An outcome is true or false, or the share of several confidence intervals that held.
    let given = vector(outcomes.map(|outcome| switch outcome { true => 1, false => 0, _ => outcome }));
    let share = if given.len() > 0 { mean(given) };
    let effect = statement.split(", early")[0];
    let is_there = effect in (kind.get("has") ?? []);
    let is_withheld = given.len() < trials.len() / 4;
    let passes = if is_there {
        effect != kind.must_find || sum(given) >= 0.85 * trials.len()
    } else if statement in (kind.get("not_promised") ?? []) {
        true
    } else if statement in verdict_names() {
        (share ?? 0) <= 0.09
    } else if is_withheld {
        // Too few were given for their own share to mean much, so the misses are counted against all the trials.
        sum(1 - given) <= 0.05 * trials.len()
    } else {
        share >= 0.9
    };
    #{
        kind: kind.name, statement: statement, share: share, given: given.len() / trials.len(), is_there: is_there,
        is_withheld: is_withheld, passes: passes, measured_again: false,
    }
}

fn verdict_names() {
    statements::verdict_names() + fleets::verdict_names() + reviews::verdict_names() + plans::verdict_names()
        + job_logs::verdict_names() + ["stable is wrong"]
}

fn show_figures(figures, title, caption) {
    if figures.is_empty() { return }
    let cells = #{};
    let kinds = [];
    let columns = [];
    for figure in figures {
        cells[figure.kind + figure.statement] = cell_of(figure);
        if figure.kind !in kinds { kinds.push(figure.kind) }
        if figure.statement !in columns { columns.push(figure.statement) }
    }
    let row_of = |kind| result([["kind", kind]] + map(columns, |column| [column, cells.get(kind + column) ?? ""]));
    show(table(map(kinds, row_of)), #{
        title: title, rows: kinds.len(),
        caption: `In percent. In brackets is how often the statement was made, if not always. ${caption}`
            + if figures.some(|figure| figure.measured_again) { " A dagger marks a second measurement." } else { "" },
    });
}

fn cell_of(figure) {
    let percent = |share| `${round(100 * share).to_int()}`;
    (if figure.is_withheld { "withheld" } else { percent.call(figure.share) })
        + (if figure.is_there { "*" } else { "" })
        + (if figure.measured_again { "†" } else { "" })
        + (if 0.005 <= figure.given && figure.given < 0.995 { ` (${percent.call(figure.given)})` } else { "" })
}
