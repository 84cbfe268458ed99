// From a failure trace to a report: how it was read, how available the hosts were, when they
// failed, and which laws their uptimes and repairs follow.

import "std/fitting" as fitting;

let input = param("input", "", "The trace to read; without one, the study makes one up");
let read = param("read", #{}, "Options for read_trace");
let resolution = param("resolution", (), "The grid that times were rounded to, in seconds; without one, zero lengths are left out of the fits");
let least_to_fit = param("least_to_fit", 10, "The fewest complete intervals to fit a law to");
let poor_fit = param("poor_fit", 0.05, "The gap to the observed survival curve above which a fit is called poor");
let most_groups = param("most_groups", 20, "An attribute with more values than this gets no table");


section("How the trace was read");

let t = if input == "" {
    let up = weibull(0.6, days(12));
    let down = lognormal(ln(hours(1)), 1.4);
    report_title("Availability of a made-up fleet");
    note(`No input was given, so this trace is generated: uptimes are ${up} and repairs ${down}, in seconds.`);
    generate_trace(#{ hosts: 200, up: up, down: down, span: days(180) })
} else {
    report_title(`Availability of ${file_name(input)}`);
    read_trace(input, read)
};
let s = t.summary();
let span = t.to - t.from;
let period = if t.has_calendar { `from ${format_date(t.from)} to ${format_date(t.to)} UTC` } else { `from ${format_number(t.from)} s to ${format_number(t.to)} s` };

if t.reading != () {
    let r = t.reading;
    let facts = [
        ["Source", r.source + if r.files > 1 { ` (${r.files} files)` } else { "" }],
        ["Layout", r.layout + if r.step == () { "" } else { `, a probe every ${format_duration(r.step)}` }],
        ["Columns", r.columns.to_string()],
        ["Times", r.times],
        ["Window", period],
        ["Rows read", format_number(r.rows)],
        ["Bad rows skipped", format_number(r.skipped)],
        ["Merged into others", format_number(r.merged)],
    ];
    show(result(facts.filter(|fact| fact[1] != "")));
    note("To read it the same way in a script: `" + r.code + "`");
    record("reading", r);

    if r.layout in ["outages", "faults", "sacctmgr"] && "fleet" !in read {
        warn("the log names only hosts that failed. If others never did, give their total with `fleet`, or availability and the time to failure will be too low.");
    }
}


section("Summary");

record("summary", s);
if s.availability == () {
    throw "no host is known to be up or down at any time in the window";
}
finding(`Availability was ${format_share(s.availability)} across ${format_count(s.hosts, "host")} over ${format_duration(span)}.`);
finding(if s.failures == 0 {
    "No failure was seen."
} else {
    `There ${if s.failures == 1 { "was" } else { "were" }} ${format_count(s.failures, "failure")}: on average a host ran for ${format_duration(s.mttf)}, then was down for ${format_duration(s.mttr)}.`
});
let unknown = s.unknown / (s.hosts * span);
if unknown > 0 {
    finding(`The state of the hosts is unknown for ${format_share(unknown)} of the time, which counts as neither up nor down.`);
}

let measures = [
    ["Hosts", format_number(s.hosts), ""],
    ["Failures", format_number(s.failures), "outages that were seen to start"],
    ["Availability", format_share(s.availability), "time up, of the time up or down"],
    ["Mean time to failure (MTTF)", format_duration(s.mttf), "time up per failure"],
    ["Mean time to repair (MTTR)", format_duration(s.mttr), "time down per failure"],
    ["Time up", format_duration(s.up), "summed over hosts"],
    ["Time down", format_duration(s.down), "summed over hosts"],
    ["Time unknown", format_duration(s.unknown), "summed over hosts"],
];
let rows = measures.map(|m| #{ measure: m[0], value: m[1], meaning: m[2] });
show(table(rows, #{ columns: ["measure", "value", "meaning"] }), #{ title: "Summary" });

let headings = #{ mttf: "MTTF", mttr: "MTTR" };
if t.causes.len() > 0 {
    let causes = t.summary(#{ by: "cause" }).sorted("failures", #{ descending: true });
    show(causes.select(["cause", "failures", "hosts", "down", "mttr"]).rename(#{ down: "time down", mttr: "MTTR" }), #{ title: "Failures by cause", rows: 10 });
}
for attribute in t.attributes.filter(|name| name != "cause") {
    let groups = t.summary(#{ by: attribute });
    if groups.len() > 1 && groups.len() <= most_groups {
        let columns = [groups.columns()[0], "hosts", "failures", "availability", "mttf", "mttr"];
        show(groups.select(columns).rename(headings), #{ title: `Hosts by ${attribute}` });
    }
}


section("Timeline");

let slices = 320;
show(plot_timeline(t), #{
    title: "When hosts were down",
    caption: `Each row is a host. Its shade gives the share of each ${format_duration(span / slices)} that it was down.`,
});
show(plot(t.down_count(#{ every: span / slices }), #{ x: "time", y: "down", kind: "area", y_label: "hosts down" }), #{
    title: "Hosts down over time",
    caption: `The mean over each ${format_duration(span / slices)}, for all ${format_count(s.hosts, "host")}.`,
});


let judging = #{ least: least_to_fit, poor: poor_fit, resolution: resolution };

section("Uptimes");
record("uptime_fits", fitting::rank_laws(t.uptimes(), judging + #{ noun: "uptime" }));

section("Repairs");
record("repair_fits", fitting::rank_laws(t.downtimes(), judging + #{ noun: "repair time" }));


fn file_name(path) {
    let parts = path.split("/").filter(|part| part != "" && part != ".");
    if parts.is_empty() { path } else { parts[-1] }
}
