//! Looks for readings of a log that contradict themselves, whatever its format. Each doubt names the way out.

use super::cadence::{Cadence, ON_TIME};
use super::decimals::Precision;
use super::layouts::{Entry, Layout, Remarks};
use super::names::warn_of_lookalikes;
use super::stray_times::FAR_APART;
use super::timeline::Timeline;
use super::{Assembly, Log, State, Window, Years, silence, unclosed};
use crate::context::{warn, words};
use crate::data::{Text, readable};

#[derive(Debug)]
pub struct Doubt {
    /// The host and the entry of the row to look at first.
    pub row: Option<(Text, Entry)>,
    pub warning: String,
}

impl From<String> for Doubt {
    fn from(warning: String) -> Self {
        Self { row: None, warning }
    }
}

pub(super) struct Checks<'a> {
    pub layout: Layout,
    pub assembly: &'a Assembly,
    pub window: Window,
    /// The first and the last time that the rows speak of.
    pub extent: (f64, f64),
    pub cadence: Option<Cadence>,
}

/// What one host's rows show.
#[derive(Debug, Default)]
pub(super) struct Survey {
    pub precision: Precision,
    ups: usize,
    downs: usize,
    /// Those that stand for rows, rather than for the time between them.
    intervals: usize,
    /// Rows that start within an earlier one of their state, counted only if many were merged.
    overlaps: usize,
    remarks: Remarks,
    has_row_in_window: bool,
    unclosed: Vec<Entry>,
    /// When outages were first seen after unknown time, and whether a probe had reported that time as unknown.
    unseen_failures: Vec<(f64, bool)>,
    /// Kept only if the window reaches well beyond the rows.
    starts: Vec<f64>,
    /// Kept only if the rows span decades.
    years: Years<Entry>,
}

/// By name.
type Hosts<'a> = [(&'a Text, &'a Survey)];

fn total(hosts: &Hosts, count: impl Fn(&Survey) -> usize) -> usize {
    hosts.iter().map(|(_, survey)| count(survey)).sum()
}

fn when(time: f64) -> String {
    if readable::is_calendar_time(time) { format!("{} UTC", readable::date(time)) } else { readable::duration(time) }
}

/// " There are 3 such rows.", or nothing for one.
fn how_many(count: usize, noun: &str) -> String {
    if count > 1 {
        format!(" There are {} in all.", words::count(count, &format!("such {noun}")))
    } else {
        String::new()
    }
}

fn overlaps(entries: &[Entry]) -> usize {
    let mut reached = [f64::NEG_INFINITY; 3];
    let overlaps = |entry: &&Entry| {
        let reached = &mut reached[entry.state as usize];
        entry.start < std::mem::replace(reached, reached.max(entry.end)) && entry.state != State::Unknown
    };
    entries.iter().filter(overlaps).count()
}

impl Checks<'_> {
    /// Takes sorted entries.
    pub fn survey(&self, entries: &[Entry], timeline: &Timeline, remarks: Remarks) -> Survey {
        let Window { from, to, .. } = self.window;
        let count = |state| entries.iter().filter(|entry| entry.state == state).count();
        let is_in_window = |entry: &&Entry| entry.start <= to && entry.end >= from;
        let intervals = timeline.count(|state| self.layout.lists(state));
        let mut survey = Survey {
            precision: Precision::of(entries),
            ups: count(State::Up),
            downs: count(State::Down),
            intervals,
            overlaps: if 2 * intervals < entries.len() { overlaps(entries) } else { 0 },
            remarks,
            has_row_in_window: entries.iter().any(|entry| is_in_window(&entry)),
            ..Survey::default()
        };
        if self.assembly.unclosed.is_none() {
            survey.unclosed = unclosed::find(self.layout, entries);
            survey.unclosed.retain(|entry| entry.start <= to);
        }
        if self.layout == Layout::Probes {
            let follows_unknown = |time: f64| {
                let earlier = &entries[..entries.partition_point(|entry| entry.start < time)];
                earlier.last().is_some_and(|entry| entry.state == State::Unknown)
            };
            let times = timeline.outages_after_lost_uptimes().filter(|time| (from..to).contains(time));
            survey.unseen_failures = times.map(|time| (time, follows_unknown(time))).collect();
        }
        if self.silences().iter().any(Option::is_some) {
            survey.starts = entries.iter().map(|entry| entry.start).collect();
        }
        if self.extent.1 - self.extent.0 >= FAR_APART && self.layout != Layout::Lifetimes {
            for (index, entry) in entries.iter().enumerate().filter(|(_, entry)| is_in_window(entry)) {
                // Beyond the window a time does harm only by lengthening an outage, or by hiding later rows.
                if entry.start >= from || entry.state == State::Down {
                    survey.years.add(entry.start, *entry);
                }
                if entry.start < entry.end && entry.end.is_finite() && (entry.end <= to || index + 1 < entries.len()) {
                    survey.years.add(entry.end, *entry);
                }
            }
        }
        survey
    }

    /// The rows that became part of another row's interval.
    pub fn merged(&self, hosts: &Hosts) -> usize {
        let rows_per_interval = if self.layout == Layout::Faults { 2 } else { 1 };
        let accounted = total(hosts, |host| rows_per_interval * host.intervals + host.remarks.stray_closings);
        total(hosts, |host| host.ups + host.downs).saturating_sub(accounted)
    }

    pub fn doubts(&self, hosts: &Hosts) -> Vec<Doubt> {
        let of_rows = [self.unclosed_rows(hosts), stray_times(hosts), self.unseen_failures(hosts)];
        let of_all =
            [self.nothing_up(hosts), self.too_many_merged(hosts), stray_closings(hosts), self.late_probes(hosts)];
        let of_all = self.misplaced_window(hosts).into_iter().chain(of_all.into_iter().flatten());
        of_rows.into_iter().flatten().chain(of_all.map(Doubt::from)).collect()
    }

    fn unclosed_rows(&self, hosts: &Hosts) -> Option<Doubt> {
        let rows = hosts.iter().flat_map(|(host, survey)| survey.unclosed.iter().map(move |entry| (*host, *entry)));
        let (host, entry) = rows.clone().min_by(|a, b| a.1.start.total_cmp(&b.1.start))?;
        let what = match (self.layout, entry.state) {
            (Layout::Faults, _) => "fault",
            (_, State::Down) => "outage",
            (_, State::Up) => "uptime",
            (_, State::Unknown) => "unknown period",
        };
        let warning = format!(
            "the {what} of `{}` from {} has no end, although the host has later rows, so the host counts as {} ever \
             after.{} Give `unclosed: \"drop\"` to leave such rows out, `unclosed: \"close\"` to end each at its \
             host's next row, or a length such as `unclosed: \"4h\"`; `unclosed: \"keep\"` confirms that they are \
             still open{}",
            words::shorten(host),
            when(entry.start),
            entry.state.name(),
            how_many(rows.count(), what),
            if self.layout == Layout::Faults {
                ". If one closing ends all of a host's faults, give `layout: \"events\"`"
            } else {
                ""
            },
        );
        Some(Doubt { row: Some((host.clone(), entry)), warning })
    }

    fn unseen_failures(&self, hosts: &Hosts) -> Option<Doubt> {
        let times =
            hosts.iter().flat_map(|(host, survey)| survey.unseen_failures.iter().map(move |time| (*host, *time)));
        let (host, (time, follows_unknown)) = times.clone().min_by(|a, b| a.1.0.total_cmp(&b.1.0))?;
        let (before, way_out) = if follows_unknown {
            let way_out = "If that state leads up to a failure, as `pending` does, list it in the `up` option instead";
            ("a probe whose state is unknown", way_out.into())
        } else {
            let or_none = if self.assembly.step.is_some() { " or none" } else { "" };
            let way_out = format!("If the probes were only late, give a longer `step`{or_none}");
            ("a gap in its probes", way_out)
        };
        let warning = format!(
            "`{}` was found down at {} after {before}, so that outage does not count as a failure.{} \
             {way_out}; if each probe holds until the next, give `layout: \"events\"`",
            words::shorten(host),
            when(time),
            how_many(times.count(), "outage"),
        );
        Some(Doubt { row: Some((host.clone(), Entry::span(time, time, State::Down))), warning })
    }

    /// How far a window that was given runs before the first row and after the last, where that could matter.
    fn silences(&self) -> [Option<f64>; 2] {
        let before = self.assembly.from.filter(|_| self.layout.is_up_without_rows()).map(|from| self.extent.0 - from);
        let after = self.assembly.to.map(|to| to - self.extent.1);
        [before, after]
            .map(|silence| silence.filter(|&silence| silence > silence::NOTABLE_SHARE * self.window.length()))
    }

    fn misplaced_window(&self, hosts: &Hosts) -> Vec<String> {
        let (Window { from, to, .. }, (first, last)) = (self.window, self.extent);
        let advice = self.assembly.bare_bounds.advice(first, last);
        let meaning = match self.layout {
            layout if layout.is_up_without_rows() => "every host counts as up",
            Layout::Sessions => "every host counts as down",
            Layout::Events => "each host keeps its last state",
            _ => "nothing is known",
        };
        if first <= last && hosts.iter().all(|(_, survey)| !survey.has_row_in_window) {
            let [from, to, first, last] = [from, to, first, last].map(when);
            let advice = advice.unwrap_or("check `from` and `to`, and that the log is up to date".into());
            return vec![format!(
                "no row lies in the window from {from} to {to}: the rows run from {first} to {last}; {advice}"
            )];
        }
        let [before, after] = self.silences().map(|silence| {
            let starts = hosts.iter().flat_map(|(_, survey)| &survey.starts).copied().collect();
            Some([silence?, silence::usual_longest(silence?, starts)?].map(readable::duration))
        });
        let before = before.map(|[silence, longest]| {
            format!(
                "the window starts {silence} before the log's first row, at {}, although its rows are never more \
                 than {longest} apart. For that time {meaning}. If the log does not go back so far, give a later \
                 `from`",
                when(first)
            )
        });
        let after = after.map(|[silence, longest]| {
            format!(
                "the window runs {silence} past the log's last time, {}, although its rows are never more than \
                 {longest} apart. For that time {meaning}. If the log is stale, export it again or give an earlier \
                 `to`",
                when(last)
            )
        });
        [advice, before, after].into_iter().flatten().collect()
    }

    fn nothing_up(&self, hosts: &Hosts) -> Option<String> {
        let way_out = match self.layout {
            Layout::Intervals => "If the rows are outages and hosts are up between them, give `layout: \"outages\"`",
            Layout::Events | Layout::Faults => "If the log has no repairs, give `layout: \"failures\"`",
            Layout::Probes => "Check the `up` and `down` options",
            _ => return None,
        };
        let is_all_down = total(hosts, |host| host.ups) == 0 && total(hosts, |host| host.downs) > 0;
        is_all_down.then(|| format!("no row means up, so no host is ever seen to recover. {way_out}"))
    }

    fn too_many_merged(&self, hosts: &Hosts) -> Option<String> {
        const FEWEST_ROWS: usize = 10;
        let rows = total(hosts, |host| host.ups + host.downs);
        // Exports often cut long intervals at each midnight, and joining those pieces is right.
        let merged = match self.layout {
            Layout::Intervals | Layout::Sessions => total(hosts, |host| host.overlaps),
            Layout::Probes | Layout::Lifetimes => 0,
            _ => self.merged(hosts),
        };
        let share = format!("{} of the {}", words::grouped(&merged.to_string()), words::count(rows, "row"));
        let is_nearly_all = rows >= FEWEST_ROWS && 5 * merged >= 4 * rows;
        match self.layout {
            Layout::Failures if merged > 0 => Some(format!(
                "failures of one host at one time count once, which leaves out {share}. If different parts failed, \
                 add their column to the `host` option"
            )),
            Layout::Events if is_nearly_all => Some(format!(
                "{share} only repeat their host's state. If they are periodic checks, give `layout: \"probes\"`, \
                 under which a gap between them is unknown time"
            )),
            _ => is_nearly_all.then(|| {
                format!(
                    "{share} overlap or touch others of their host and were merged, which leaves {}. Check that the \
                     `host` option tells all hosts apart, and that the ends are right",
                    words::count(total(hosts, |host| host.intervals), "interval")
                )
            }),
        }
    }

    fn late_probes(&self, hosts: &Hosts) -> Option<String> {
        let slow = Some(total(hosts, |host| host.remarks.is_mostly_late.into())).filter(|&slow| slow > 0)?;
        Some(format!(
            "for {}, most probes are over {ON_TIME} steps of {} apart, so most time is unknown and failures go \
             unseen; give a longer `step`",
            words::count(slow, "host"),
            readable::duration(self.cadence?.step())
        ))
    }
}

fn stray_times(hosts: &Hosts) -> Option<Doubt> {
    let mut years = Years::default();
    hosts.iter().for_each(|(host, survey)| years.absorb(&survey.years, |entry| (*host, entry)));
    years.doubt().map(|((host, entry), warning)| Doubt { row: Some((host.clone(), entry)), warning })
}

fn stray_closings(hosts: &Hosts) -> Option<String> {
    let count = Some(total(hosts, |host| host.remarks.stray_closings)).filter(|&count| count > 0)?;
    Some(format!("{} closed without having opened; those rows were ignored", words::count(count, "fault")))
}

impl Log {
    pub(super) fn warn_of_false_names(&self) {
        warn_of_lookalikes(self.hosts.names.iter(), "hosts");
        warn_of_lookalikes(self.causes.names.iter(), "causes");
        if let Some(total) = ["Total", "TOTAL", "total", "Grand Total"].into_iter().find(|name| self.has_host(name)) {
            warn(format!("`{total}` was read as a host; if it is a row of totals, remove it"));
        }
        if let Some(whole) =
            self.hosts.names.iter().filter_map(|name| name.strip_suffix(".0")).find(|whole| self.has_host(whole))
        {
            warn(format!("`{0}` and `{0}.0` count as two hosts, since names are text", words::shorten(whole)));
        }
    }
}
