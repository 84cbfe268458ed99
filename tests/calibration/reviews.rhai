//! The marks of a review, on generated logs that end with the period under review.

import "logs" as logs;
import "std/review/method" as method;
import "std/review/periods" as periods;

/// The logs in which nothing changes, by month and by week, and some in which the last month differs.
fn kinds() {
    let changing = ["rate doubles"];
    let steady = logs::kinds().filter(|kind| kind.name !in changing)
        .map(|kind| kind + #{ period: "month", more: 0, slower: 1, has: [], must_find: () });
    let mixed = steady.find(|kind| kind.name == "all three");
    let all = verdict_names();
    let planted = |name, changes| steady[0] + #{ name: name, has: all, must_find: all[1] } + changes;
    steady + [
        mixed + #{ name: "all three, by week", period: "week" },
        mixed + #{ name: "all three, by quarter", period: "quarter" },
        mixed + #{ name: "all three, 2,048 hosts", hosts: 2048 },
        planted.call("last month: twice the failures", #{ more: 1, must_find: () }),
        planted.call("last month: three times the failures", #{ more: 2 }),
        planted.call("last month: repairs three times as long", #{ slower: 3 }),
    ]
}

fn verdict_names() {
    ["against the previous", "against the longer run", "a cause"]
}

/// Whether anything is marked as better or worse.
fn statements(kind) {
    let t = draw(kind);
    let chosen = periods::choose(t, #{ period: kind.period });
    let options = #{ repeat: days(1), significance: 0.05 };
    let changes = method::changes(t, chosen, options);
    let causes = method::causes(t, chosen, options);
    let is_marked = |verdicts| verdicts.len() > 0 && any((verdicts == "better") | (verdicts == "worse"));
    #{
        "against the previous": is_marked.call(changes.against_previous),
        "against the longer run": is_marked.call(changes.against_longer_run),
        "a cause": is_marked.call(causes.against_usual),
    }
}

// The failures of a burst share their cause. Repairs are still open where the log ends.
private fn draw(kind) {
    let last = date("2024-11-01");
    let base = logs::draw(kind);
    let rows = base.outages();
    for extra in 0..kind.more {
        let more = logs::draw(kind).outages();
        rows = concat([rows, more[more.start >= last]]);
    }
    rows = rows[rows.is_failure];
    let ends = rows.start + rows.length * if_else(rows.start >= last, kind.slower, 1);
    let log = table(#{ host: rows.host, start: rows.start, end: ends, cause: floor(sqrt(floor(rows.start) % 25)) });
    let hosts = base.per_host();
    let fleet = table(#{ host: hosts.host, from: base.from + hosts.unknown });
    let read = #{ layout: "outages", cause: "cause", fleet: fleet, from: base.from, to: date("2024-12-01") };
    quietly(|| trace(log, read))
}
