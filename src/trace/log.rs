//! Rows as readers collect them, in any order, and their assembly into a trace.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::attributes::Attributes;
use super::layouts::{self, Entry, Layout};
use super::names::{Names, warn_of_lookalikes};
use super::shelves::Shelves;
use super::{CauseId, Fleet, Host, MOST_HOSTS, State, Trace, Window};
use crate::context::{Result, bail, ensure, error, warn, words};
use crate::data::{self, readable};

/// What the rows themselves do not say.
#[derive(Debug, Clone, Default)]
pub struct Assembly {
    pub from: Option<f64>,
    pub to: Option<f64>,
    pub step: Option<f64>,
    pub fleet: Option<Fleet>,
}

#[derive(Debug, Default)]
pub struct Log {
    hosts: Names,
    causes: Names,
    entries: Shelves,
    /// The first and the last finite time.
    extent: Option<(f64, f64)>,
    revision: Option<fn(&mut [Entry])>,
    attributes: Attributes,
}

/// A trace and what its assembly found.
#[derive(Debug)]
pub struct Assembled {
    pub trace: Trace,
    /// Rows that became part of another row's interval.
    pub merged: usize,
    /// The step of probes, given or inferred.
    pub step: Option<f64>,
}

impl Log {
    /// The number by which rows refer to this host.
    pub fn host(&mut self, name: &str) -> Result<usize> {
        let host = self.hosts.position(name);
        if host == self.entries.host_count() {
            data::check_size(host as f64 + 1.0, MOST_HOSTS, "hosts")?;
            self.entries.add_host(name);
        }
        Ok(host)
    }

    pub fn host_count(&self) -> usize {
        self.entries.host_count()
    }

    pub fn has_host(&self, name: &str) -> bool {
        self.hosts.positions.contains_key(name)
    }

    pub(super) fn host_name(&self, host: usize) -> &str {
        &self.hosts.names[host]
    }

    /// The new names must differ.
    pub fn rename_hosts(&mut self, names: &[String]) {
        self.hosts = Names::default();
        for name in names {
            self.hosts.position(name);
        }
    }

    #[inline]
    pub fn cause(&mut self, name: &str) -> CauseId {
        if name.is_empty() { CauseId::NONE } else { CauseId::at(self.causes.position(name)) }
    }

    #[inline]
    pub fn push(&mut self, host: usize, entry: Entry) {
        // Adding zero turns −0 into 0, which would otherwise sort before it.
        let (start, end) = (entry.start + 0.0, entry.end + 0.0);
        self.entries.push(host, Entry { start, end, ..entry });
        self.reach(start);
        self.reach(end);
    }

    fn reach(&mut self, time: f64) {
        let (first, last) = self.extent.unwrap_or(NO_TIMES);
        if !(first..=last).contains(&time) && time.is_finite() {
            self.extent = Some((first.min(time), last.max(time)));
        }
    }

    /// Adds logs that threads collected. How the rows were shared among them leaves no mark.
    pub fn absorb(&mut self, others: Vec<Self>) -> Result<()> {
        let sorted = |of: fn(&Self) -> &Names| BTreeSet::from_iter(others.iter().flat_map(|log| &of(log).names));
        for name in sorted(|log| &log.hosts) {
            self.host(name)?;
        }
        for name in sorted(|log| &log.causes) {
            self.cause(name);
        }
        for other in others {
            let hosts: Vec<usize> = other.hosts.names.iter().map(|name| self.hosts.position(name)).collect();
            let causes: Vec<CauseId> = other.causes.names.iter().map(|name| self.cause(name)).collect();
            self.attributes.absorb(other.attributes, &hosts);
            self.entries.absorb(other.entries, &hosts, |cause| renumbered(cause, &causes));
            other.extent.into_iter().flat_map(<[f64; 2]>::from).for_each(|time| self.reach(time));
        }
        Ok(())
    }

    /// Has the assembly pass each host's rows through this first.
    pub fn revise_each_host(&mut self, revision: fn(&mut [Entry])) {
        self.revision = Some(revision);
    }

    /// Notes what a row at `time` says of its host. The earliest value stands.
    pub fn describe(&mut self, host: usize, attribute: &str, value: &str, time: f64) {
        self.attributes.set(host, attribute, value, time);
    }

    pub fn check_attributes(&self) -> Result<()> {
        data::check_size(self.attributes.len() as f64, super::MOST_ATTRIBUTES, "attributes")
    }

    pub(super) fn attribute(&self, host: usize, attribute: &str) -> Option<&str> {
        self.attributes.get(host, attribute)
    }

    pub fn assemble(mut self, layout: Layout, assembly: &Assembly) -> Result<Assembled> {
        warn_of_lookalikes(self.hosts.names.iter(), "hosts");
        warn_of_lookalikes(self.causes.names.iter(), "causes");
        self.warn_of_false_hosts();
        // Causes break ties between rows, so they are numbered in order of name.
        let by_name = self.causes.order();
        let mut ranks = vec![CauseId::NONE; by_name.len()];
        by_name.iter().enumerate().for_each(|(rank, &position)| ranks[position] = CauseId::at(rank));
        let causes = by_name.iter().map(|&position| self.causes.names[position].clone()).collect();
        let revision = self.revision;
        let prepare = |entries: &mut [Entry]| {
            revision.inspect(|revise| revise(entries));
            entries.iter_mut().for_each(|entry| entry.cause = renumbered(entry.cause, &ranks));
            layouts::sort(entries);
        };

        let step = match (layout, assembly.step) {
            (Layout::Probes, None) => Some(self.usual_step()?),
            (Layout::Probes, given) => given,
            _ => None,
        };
        let window = self.window(layout, assembly, step)?;
        let own_windows = assembly.fleet.as_ref().map_or(Ok(Vec::new()), |fleet| fleet.complete(&mut self, window))?;
        let without_rows = Arc::new(layouts::timeline(layout, &[], 0.0).0);
        let build = |entries: &mut [Entry]| {
            if entries.is_empty() {
                return (without_rows.clone(), Counts::default());
            }
            prepare(entries);
            let (timeline, stray_closings) = layouts::timeline(layout, entries, step.unwrap_or_default());
            let counts = Counts {
                rows: entries.iter().filter(|entry| entry.state != State::Unknown).count(),
                intervals: timeline.count(|state| is_listed(layout, state)),
                stray_closings,
                is_slow: step.is_some_and(|step| is_probed_slowly(entries, step)),
            };
            (Arc::new(timeline), counts)
        };
        let (timelines, counts): (Vec<_>, Vec<Counts>) = self.entries.map(false, build)?.into_iter().unzip();
        let total = |read: fn(&Counts) -> usize| counts.iter().map(read).sum::<usize>();
        step.inspect(|&step| warn_of_slow_probes(total(|counts| counts.is_slow.into()), step));
        let stray_closings = total(|counts| counts.stray_closings);
        if stray_closings > 0 {
            warn(format!(
                "{} closed without having opened; those rows were ignored",
                words::count(stray_closings, "fault")
            ));
        }
        let rows_per_interval = if layout == Layout::Faults { 2 } else { 1 };
        let (rows, intervals) = (total(|counts| counts.rows), total(|counts| counts.intervals));

        let order = self.hosts.order();
        let hosts = order.iter().map(|&host| Host {
            name: self.hosts.names[host].clone(),
            timeline: timelines[host].clone(),
            watched: own_windows.get(host).copied().unwrap_or(window),
        });
        let trace =
            Trace { hosts: hosts.collect(), attributes: self.attributes.table(&order), causes, window, reading: None };
        Ok(Assembled { trace, merged: rows.saturating_sub(rows_per_interval * intervals + stray_closings), step })
    }

    fn warn_of_false_hosts(&self) {
        if let Some(total) = ["Total", "TOTAL", "total", "Grand Total"].into_iter().find(|name| self.has_host(name)) {
            warn(format!("`{total}` was read as a host; if it is a row of totals, remove it"));
        }
        if let Some(whole) =
            self.hosts.names.iter().filter_map(|name| name.strip_suffix(".0")).find(|whole| self.has_host(whole))
        {
            warn(format!("`{0}` and `{0}.0` count as two hosts, since names are text", words::shorten(whole)));
        }
    }

    /// The median gap between one host's probes.
    fn usual_step(&mut self) -> Result<f64> {
        let gaps = self.entries.map(true, |entries| {
            layouts::sort(entries);
            entries.windows(2).map(|pair| pair[1].start - pair[0].start).filter(|&gap| gap > 0.0).collect::<Vec<_>>()
        })?;
        let mut gaps: Vec<f64> = gaps.into_iter().flatten().collect();
        let middle =
            gaps.len().checked_sub(1).ok_or_else(|| {
                error!("no host was probed twice, so the time between probes is not known; give `step`")
            })? / 2;
        Ok(*gaps.select_nth_unstable_by(middle, f64::total_cmp).1)
    }

    fn window(&self, layout: Layout, assembly: &Assembly, step: Option<f64>) -> Result<Window> {
        let (first, last) = self.extent.unwrap_or(NO_TIMES);
        let (fleet_from, fleet_to) = assembly.fleet.as_ref().map_or((first, last), |fleet| fleet.widen(first, last));
        let from = assembly.from.unwrap_or(fleet_from);
        let to = assembly.to.unwrap_or(fleet_to.max(last + step.unwrap_or_default()));
        ensure!(
            from.is_finite() && to.is_finite(),
            "there are no rows, so the window is not known; give `from` and `to`"
        );
        ensure!(
            from != to || assembly.from.or(assembly.to).is_some(),
            "every row has the same time, so the window is empty; give `from` and `to`"
        );
        if let Some(early) = [assembly.from, assembly.to]
            .into_iter()
            .flatten()
            .find(|&time| time > 0.0 && time < 1e8 && first > 3e8 && first <= last)
        {
            bail!("the window's bound {early} is seconds from 1970, long before the rows; write a date as 2006-01-31");
        }
        let data_span = || format!("the rows run from {} to {}", readable::instant(first), readable::instant(last));
        let window = Window::new(from, to).map_err(|fault| error!("{fault} ({})", data_span()))?;
        if first <= last && (first >= to || last < from) {
            warn(format!(
                "no row lies in the window from {} to {}: {}",
                readable::instant(from),
                readable::instant(to),
                data_span()
            ));
        }
        // A session that ends with the log was cut by it, not by a failure.
        Ok(Window { includes_end: assembly.to.is_none() && layout != Layout::Sessions, ..window })
    }
}

/// What became of one host's rows.
#[derive(Default)]
struct Counts {
    rows: usize,
    intervals: usize,
    stray_closings: usize,
    is_slow: bool,
}

fn renumbered(cause: CauseId, numbers: &[CauseId]) -> CauseId {
    cause.index().map_or(CauseId::NONE, |position| numbers[position])
}

fn is_probed_slowly(entries: &[Entry], step: f64) -> bool {
    let late = entries.windows(2).filter(|pair| pair[1].start - pair[0].start > 1.5 * step).count();
    entries.len() > 2 && 2 * late > entries.len()
}

fn warn_of_slow_probes(hosts: usize, step: f64) {
    if hosts > 0 {
        let (hosts, step) = (words::count(hosts, "host"), readable::duration(step));
        warn(format!(
            "for {hosts}, most probes are over 1.5 steps of {step} apart, so most time is unknown and failures go unseen; give a longer `step`"
        ));
    }
}

const NO_TIMES: (f64, f64) = (f64::INFINITY, f64::NEG_INFINITY);

/// Whether intervals in this state stand for rows, rather than for the time between them.
fn is_listed(layout: Layout, state: State) -> bool {
    match layout {
        Layout::Outages | Layout::Faults => state == State::Down,
        Layout::Sessions => state == State::Up,
        Layout::Intervals | Layout::Events | Layout::Probes => true,
    }
}
