// From a failure trace to decisions: how reliable the hosts are, what breaks and why, whether it is getting worse,
// which hosts are lemons, whether they fail together, which are most at risk, which distributions they follow, how to
// checkpoint and hold spares, and how to simulate them.

import "std/breakdown" as breakdown;
import "std/bursts" as bursts;
import "std/effects" as effects;
import "std/fitting" as fitting;
import "std/lemons" as lemons;
import "std/lifetimes" as lifetimes;
import "std/outlook" as outlook;
import "std/planning" as planning;
import "std/reliability" as reliability;
import "std/scaling" as scaling;
import "std/synthetic" as synthetic;
import "std/trends" as trends;

let input = param("input", "", "The trace to read; without one, the study generates a synthetic trace");
let read = param("read", #{}, "Options for read_trace");
let resolution = param("resolution", (),
    "The step to which times were rounded, in seconds; without it, the fits leave out lengths of zero");
let unseen_starts = param("unseen_starts", (),
    "How the fits treat uptimes that began before their host was first observed: equilibrium, drop or keep; "
    + "by default the study chooses");
let least_to_fit = param("least_to_fit", 10, "The fewest complete uptimes or repair times to fit a distribution to");
let poor_fit = param("poor_fit", 0.05, "A fit is poor if it misses the observed survival curve by more than this");
let most_groups = param("most_groups", 30, "Hosts are not compared by an attribute that has more values than this");
let least = param("least", 20, "The fewest failures needed to test for trends, lemons and correlation, and to plan");
let significance = param("significance", 0.05,
    "The significance level of the tests, and the false discovery rate for lemons (hosts that fail unusually often)");
let relapse = param("relapse", (),
    "A failure within this many seconds of a repair is a repeat failure; by default a day, or a twentieth of the "
    + "mean time to failure if that is less");
let peers = param("peers", (),
    "To find lemons, each host is compared with those that share this attribute; by default the attribute whose groups "
    + "differ most clearly, and \"\" for the whole fleet");
let within = param("within", (),
    "Failures at most this many seconds apart are in one burst; by default five minutes, or less if failures are "
    + "very frequent");
let horizon = param("horizon", (),
    "How many seconds ahead to forecast; by default a week, or less if the trace is short or hosts fail often");
let sizes = param("sizes", (),
    "The size of the job to plan for, in nodes, or an array of sizes; by default powers of 4. A job that is larger "
    + "than the fleet is planned on a fitted model");
let cost = param("cost", minutes(5), "The seconds that it takes to write a checkpoint");
let restart = param("restart", minutes(10), "The seconds that it takes to restart a job after a failure");
let cover = param("cover", 0.99, "The share of the time for which the spares must be enough");
if !(0 < significance && significance < 1) { throw `significance is a share such as 0.05, but it is ${significance}` }


// The input is read before the first section, so that its warnings are shown with the findings.
let t = if input != "" { read_trace(input, read) } else {
    generate_trace(#{ hosts: 200, up: weibull(0.6, days(12)), down: lognormal(ln(hours(1)), 1.4), span: days(180) })
};
let is_life_table = t.reading?.layout == "lifetimes";
let span = t.to - t.from;
if input == "" {
    report_title("Availability of a made-up fleet");
} else {
    report_title(`${if is_life_table { "Lifetimes in" } else { "Availability of" }} ${file_name(input)}`);
    record("reading", t.reading);
}

let totals = t.summary();
record("summary", totals);
metric("analyze_failures", totals.failures, "The failures in the whole log.");
metric("analyze_mttf_seconds", totals.mttf, "The mean time to failure of a host.");
if t.has_repairs {
    metric("analyze_mttr_seconds", totals.mttr, "The mean time to repair.");
    metric("analyze_availability_ratio", totals.availability, "The availability over the whole log.");
}
let grouping = #{ most_groups: most_groups, significance: significance };
let judging = #{ least: least_to_fit, poor: poor_fit, resolution: resolution, span: span };

// A life table has ages and no calendar, and its units fail once, so the other questions do not arise.
if is_life_table {
    record("lifetimes", lifetimes::report(t));
    let causes = breakdown::report(t, grouping);
    record("breakdown", causes);
    if causes.differs != () { lifetimes::show_groups(t, causes.differs) }
    record("effects", effects::report(t, grouping + #{ least: least }));
    section("Which distribution do lifetimes follow?");
    note("This section fits several families of distributions to the lifetimes, and shows how well each fits.");
    record("uptime_fits", fitting::rank_distributions(t.uptimes(), judging + #{ noun: "lifetime" }));
    describe_reading(t);
    return;
}

record("reliability", reliability::report(t));
let causes = breakdown::report(t, grouping);
record("breakdown", causes);
record("effects", effects::report(t, grouping + #{ least: least }));
record("trends", trends::report(t, #{ least: least, significance: significance }));
let by = if peers == "" { () } else { peers ?? causes.differs };
// Each run of a simulated null is as large as the trace, and on a huge trace what matters is far beyond chance.
let runs = if totals.failures > 1e6 { 3 };
let testing = #{ least: least, runs: runs, stop_early: totals.failures > 1e4 };
let bad_hosts = lemons::report(t, testing + #{ relapse: relapse, by: by, false_discoveries: significance });
record("lemons", bad_hosts);
let together = bursts::report(t, testing + #{ within: within });
record("bursts", together);
let model = outlook::model_of(t, #{ least: least, within: within, significance: significance });
record("fleet_model", model?.estimates);
record("forecast", outlook::report(t, model, #{ horizon: horizon, with_model: false }));

let job = #{ cost: cost, restart: restart, cover: cover };
let plans = planning::report(t, job + #{ least: least, sizes: sizes });
record("plans", plans);
record("larger_plans", scaling::report(t, model, job + #{ sizes: planning::beyond(t, sizes) }));

// The rest of the report holds the model fits and the diagnostics.
let is_dependent = causes.differs != () || bad_hosts.beyond_chance || (together?.correlated ?? false);
judging.independent = !is_dependent && t.summary().failures >= least;
section("Which distribution do uptimes follow?");
note("An uptime is the time from a host's repair to its next failure. This section fits several families of "
    + "distributions to the uptimes, and shows how well each fits.");
let chosen = fitting::uptimes_to_fit(t, #{ unseen_starts: unseen_starts, least: least_to_fit });
note(chosen.why);
record("unseen_starts", chosen.unseen_starts);
record("uptime_fits", fitting::rank_distributions(chosen.uptimes, judging + #{ noun: "uptime" }));

section("Which distribution do repair times follow?");
if t.has_repairs {
    note("A repair time is the time from a host's failure until it is up again. This section fits the same families.");
    record("repair_fits", fitting::rank_distributions(t.downtimes(), judging + #{ noun: "repair time" }));
} else {
    note("Left out: the log has no repair times.");
    record("repair_fits", ());
}

if model != () {
    section("What does the fleet model contain?");
    note("This section lists the estimates of the model behind the forecast and any plans for larger jobs.");
    outlook::show_model(model);
}
let measuring = #{ runs: runs, relapse: relapse, within: within, nodes: plans.get(-1)?.nodes };
record("twins", synthetic::report(t, job + measuring + #{ model: model }));

if input != "" { describe_reading(t) } else {
    section("How the trace was generated");
    note("No input was given, so the trace is synthetic. It has 200 independent, identical hosts over 180 days. "
        + "Uptimes follow a Weibull distribution with a shape of 0.6 and a scale of 12 days. Repair times follow a "
        + "lognormal distribution with a median of 1 h and a sigma of 1.4.");
}


fn describe_reading(t) {
    let r = t.reading;
    section("How the trace was read");
    note("Check here that the columns and the times were understood as you meant them.");
    if !r.warnings.is_empty() {
        note(`Reading the input drew ${format_count(r.warnings.len(), "warning")}, shown at the top of the report. `
            + `Check ${if r.warnings.len() == 1 { "it" } else { "them" }} before you rely on the findings.`);
    }
    let is_life_table = r.layout == "lifetimes";
    let period = if t.has_calendar {
        `from ${format_date(t.from)} to ${format_date(t.to)} UTC`
    } else {
        `from ${format_duration(t.from)} to ${format_duration(t.to)}`
    };
    let facts = [
        ["Source", r.source + if r.files > 1 { ` (${r.files} files)` } else { "" }],
        ["Layout", r.layout + if r.step == () { "" } else { `, typically ${format_duration(r.step)} apart` }],
        ["Columns", r.columns.to_string()],
        ["Times", if is_life_table { "" } else { r.times }],
        ["Window", if is_life_table { "" } else { period }],
        ["Rows read", format_number(r.rows)],
        ["Bad rows skipped", format_number(r.skipped)],
        ["Rows merged into others", format_number(r.merged)],
    ];
    show(result(facts.filter(|fact| fact[1] != "")));
    note("To read the input in the same way in a script, use: `" + r.code + "`");
}

fn file_name(path) {
    let parts = path.split("/").filter(|part| part != "" && part != ".");
    if parts.is_empty() { path } else { parts[-1] }
}
