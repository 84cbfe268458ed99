//! Rows as readers collect them, in any order, and their assembly into a trace.

use std::sync::Arc;

use rayon::prelude::*;

use super::attributes::Attributes;
use super::layouts::{self, Entry, Layout};
use super::names::{Names, warn_of_lookalikes};
use super::{CauseId, Fleet, Host, MOST_HOSTS, State, Trace, Window};
use crate::context::{Result, bail, ensure, error, interrupt, warn, words};
use crate::data::{self, Text, readable};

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
    entries: Vec<Vec<Entry>>,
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
        if host == self.entries.len() {
            data::check_size(host as f64 + 1.0, MOST_HOSTS, "hosts")?;
            self.entries.push(Vec::new());
        }
        Ok(host)
    }

    pub fn host_count(&self) -> usize {
        self.entries.len()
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

    pub fn cause(&mut self, name: &str) -> CauseId {
        if name.is_empty() { CauseId::NONE } else { CauseId::at(self.causes.position(name)) }
    }

    pub fn push(&mut self, host: usize, entry: Entry) {
        // Adding zero turns −0 into 0, which would otherwise sort before it.
        self.entries[host].push(Entry { start: entry.start + 0.0, end: entry.end + 0.0, ..entry });
    }

    pub fn entries_of(&mut self, host: usize) -> &mut [Entry] {
        &mut self.entries[host]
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
        let causes = self.sort_entries();
        let step = match (layout, assembly.step) {
            (Layout::Probes, None) => Some(self.usual_step()?),
            (Layout::Probes, given) => given,
            _ => None,
        };
        step.inspect(|&step| self.warn_of_slow_probes(step));
        let window = self.window(layout, assembly, step)?;
        let own_windows = assembly.fleet.as_ref().map_or(Ok(Vec::new()), |fleet| fleet.complete(&mut self, window))?;
        let rows: usize = self.entries.iter().flatten().filter(|entry| entry.state != State::Unknown).count();

        let without_rows = Arc::new(layouts::timeline(layout, &[], 0.0).0);
        let build = |entries: Vec<Entry>| {
            interrupt::check()?;
            if entries.is_empty() {
                return Ok((without_rows.clone(), 0, 0));
            }
            let (timeline, stray_closings) = layouts::timeline(layout, &entries, step.unwrap_or_default());
            let listed = timeline.intervals(EVERYTHING).filter(|interval| is_listed(layout, interval.state)).count();
            Ok((Arc::new(timeline), stray_closings, listed))
        };
        let built: Vec<_> = std::mem::take(&mut self.entries).into_par_iter().map(build).collect::<Result<_>>()?;
        let stray_closings = built.iter().map(|(_, strays, _)| strays).sum();
        if stray_closings > 0 {
            warn(format!(
                "{} closed without having opened; those rows were ignored",
                words::count(stray_closings, "fault")
            ));
        }
        let rows_per_interval = if layout == Layout::Faults { 2 } else { 1 };
        let intervals: usize = built.iter().map(|(.., listed)| listed).sum();

        let order = self.hosts.order();
        let hosts = order.iter().map(|&host| Host {
            name: self.hosts.names[host].clone(),
            timeline: built[host].0.clone(),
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

    /// Renumbers the causes in order of name first, since they break ties between rows.
    fn sort_entries(&mut self) -> Arc<[Text]> {
        let order = self.causes.order();
        let mut renumbered = vec![CauseId::NONE; order.len()];
        for (rank, &position) in order.iter().enumerate() {
            renumbered[position] = CauseId::at(rank);
        }
        self.entries.par_iter_mut().for_each(|entries| {
            for entry in entries.iter_mut() {
                entry.cause = entry.cause.index().map_or(CauseId::NONE, |position| renumbered[position]);
            }
            layouts::sort(entries);
        });
        order.iter().map(|&position| self.causes.names[position].clone()).collect()
    }

    /// The median gap between one host's probes.
    fn usual_step(&self) -> Result<f64> {
        let gaps = self.entries.iter().flat_map(|entries| entries.windows(2).map(|pair| pair[1].start - pair[0].start));
        let mut gaps: Vec<f64> = gaps.filter(|&gap| gap > 0.0).collect();
        let middle =
            gaps.len().checked_sub(1).ok_or_else(|| {
                error!("no host was probed twice, so the time between probes is not known; give `step`")
            })? / 2;
        Ok(*gaps.select_nth_unstable_by(middle, f64::total_cmp).1)
    }

    fn warn_of_slow_probes(&self, step: f64) {
        let is_slow = |entries: &&Vec<Entry>| {
            entries.len() > 2
                && 2 * entries.windows(2).filter(|pair| pair[1].start - pair[0].start > 1.5 * step).count()
                    > entries.len()
        };
        let slow = self.entries.iter().filter(is_slow).count();
        if slow > 0 {
            let (hosts, step) = (words::count(slow, "host"), readable::duration(step));
            warn(format!(
                "for {hosts}, most probes are over 1.5 steps of {step} apart, so most time is unknown and failures go unseen; give a longer `step`"
            ));
        }
    }

    fn window(&self, layout: Layout, assembly: &Assembly, step: Option<f64>) -> Result<Window> {
        let times =
            self.entries.iter().flatten().flat_map(|entry| [entry.start, entry.end]).filter(|time| time.is_finite());
        let (first, last) =
            times.fold((f64::INFINITY, f64::NEG_INFINITY), |(first, last), time| (first.min(time), last.max(time)));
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

const EVERYTHING: Window = Window { from: f64::MIN, to: f64::MAX, includes_end: false };

/// Whether intervals in this state stand for rows, rather than for the time between them.
fn is_listed(layout: Layout, state: State) -> bool {
    match layout {
        Layout::Outages | Layout::Faults => state == State::Down,
        Layout::Sessions => state == State::Up,
        Layout::Intervals | Layout::Events | Layout::Probes => true,
    }
}
