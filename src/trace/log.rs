//! Rows as readers collect them, in any order.

use std::collections::BTreeSet;

use super::attributes::Attributes;
use super::buckets::Buckets;
use super::layouts::Entry;
use super::names::Names;
use super::{CauseId, MOST_HOSTS};
use crate::context::{Place, Result};
use crate::data;

pub(super) const NO_TIMES: (f64, f64) = (f64::INFINITY, f64::NEG_INFINITY);

#[derive(Debug, Default)]
pub struct Log {
    /// Whether states of 1 and 0 were read as up and down, with nothing to confirm it.
    pub takes_one_for_up: bool,
    pub(super) hosts: Names,
    pub(super) causes: Names,
    pub(super) entries: Buckets,
    /// The first and the last finite time.
    pub(super) extent: Option<(f64, f64)>,
    pub(super) revision: Option<fn(&mut [Entry])>,
    pub(super) attributes: Attributes,
    /// When the recording began, if the log says so.
    pub(super) beginning: Option<f64>,
    /// Rows to find again. A log that seeks any keeps nothing but their places.
    sought: Vec<Entry>,
    sightings: Vec<Sighting>,
}

#[derive(Debug)]
struct Sighting {
    host: usize,
    entry: Entry,
    row: Option<usize>,
    place: Option<String>,
}

fn have_same_times(a: &Entry, b: &Entry) -> bool {
    (a.start, a.end) == (b.start, b.end)
}

impl Log {
    /// Rows have no room for their places, so the few that a warning names are found by reading the log again.
    pub fn seeking(sought: &[Entry]) -> Self {
        Self { sought: sought.into(), ..Self::default() }
    }

    /// Says which row gave the entries that were just pushed.
    #[inline]
    pub fn note_row(&mut self, number: usize) {
        self.sightings.iter_mut().rev().take_while(|seen| seen.row.is_none()).for_each(|seen| seen.row = Some(number));
    }

    /// Puts the rows of the file that was just read into words.
    pub fn note_file(&mut self, place: impl Fn(usize) -> Place) {
        self.sightings
            .iter_mut()
            .rev()
            .take_while(|seen| seen.place.is_none())
            .for_each(|seen| seen.place = seen.row.map(|row| place(row).to_string()));
    }

    pub fn place_of(&self, host: &str, entry: &Entry) -> Option<&str> {
        let is_it = |seen: &&Sighting| self.host_name(seen.host) == host && have_same_times(&seen.entry, entry);
        self.sightings.iter().find(is_it)?.place.as_deref()
    }

    /// The number by which rows refer to this host.
    pub fn host(&mut self, name: &str) -> Result<usize> {
        let host = self.hosts.position(name);
        if host == self.entries.host_count() {
            data::check_size(host as f64 + 1.0, MOST_HOSTS, "hosts")?;
            self.entries.add_host(&self.hosts.names[host]);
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

    /// Says that rows of these hosts are about to be pushed, which makes that quicker.
    pub fn expect_rows_of(&self, hosts: impl Iterator<Item = usize>) {
        self.entries.prefetch(hosts);
    }

    /// Whether it needs to be told each row's number.
    pub fn is_seeking(&self) -> bool {
        !self.sought.is_empty()
    }

    /// Kept out of its caller, so that the loop has the processor's registers to itself.
    #[inline(never)]
    pub fn push_all(&mut self, entries: impl Iterator<Item = (usize, Entry)>) {
        entries.for_each(|(host, entry)| self.push(host, entry));
    }

    #[inline(always)]
    pub fn push(&mut self, host: usize, entry: Entry) {
        // Adding zero turns −0 into 0, which would otherwise sort before it.
        let (start, end) = (entry.start + 0.0, entry.end + 0.0);
        if self.sought.is_empty() {
            self.entries.push(host, Entry { start, end, ..entry });
        } else if self.sought.iter().any(|sought| have_same_times(sought, &entry)) {
            self.sightings.push(Sighting { host, entry, row: None, place: None });
        }
        self.reach(start);
        self.reach(end);
    }

    /// Widens the default window to this time.
    #[inline]
    pub fn reach(&mut self, time: f64) {
        let (first, last) = self.extent.unwrap_or(NO_TIMES);
        if !(first..=last).contains(&time) && time.is_finite() {
            self.extent = Some((first.min(time), last.max(time)));
        }
    }

    /// Starts the default window here, whatever the rows say.
    pub fn begin_at(&mut self, time: f64) {
        self.beginning = Some(time);
        self.reach(time);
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
        let earlier = self.sightings.len();
        for other in others {
            let hosts: Vec<usize> = other.hosts.names.iter().map(|name| self.hosts.position(name)).collect();
            let causes: Vec<CauseId> = other.causes.names.iter().map(|name| self.cause(name)).collect();
            self.attributes.absorb(other.attributes, &hosts);
            self.entries.absorb(other.entries, &hosts, |cause| renumbered(cause, &causes));
            other.extent.into_iter().flat_map(<[f64; 2]>::from).for_each(|time| self.reach(time));
            self.sightings.extend(other.sightings.into_iter().map(|seen| Sighting { host: hosts[seen.host], ..seen }));
        }
        self.sightings[earlier..].sort_by_key(|seen| seen.row);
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
}

pub(super) fn renumbered(cause: CauseId, numbers: &[CauseId]) -> CauseId {
    cause.index().map_or(CauseId::NONE, |position| numbers[position])
}
