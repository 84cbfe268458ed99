//! The rows of a log while it is read.
//!
//! With a list for each host, nearly every row of an interleaved log would miss the processor's caches. Rows go to a
//! few shelves instead, and each shelf is sorted into its hosts at the end.

use std::hash::BuildHasher;

use rayon::prelude::*;
use rustc_hash::FxBuildHasher;

use super::{CauseId, Entry, MOST_HOSTS, State};
use crate::context::{Result, interrupt};

pub(super) const SHELVES: u32 = 128;
const LONGEST_CHUNK: usize = 2048;
const _: () = assert!(MOST_HOSTS <= (u32::MAX / SHELVES) as usize);

/// By the name, so that every thread chooses the same, and by bits of its hash that a table of names does not use.
#[inline]
pub(super) fn shelf_of(host: &str) -> u32 {
    (FxBuildHasher.hash_one(host) >> 40) as u32 % SHELVES
}

/// An entry and its host's slot on the shelf, in the size of an entry.
#[derive(Debug, Clone, Copy)]
struct Filed {
    start: f64,
    end: f64,
    cause: CauseId,
    /// The slot, above two bits of state and two flags.
    tag: u32,
}

impl Filed {
    fn new(slot: u32, entry: Entry) -> Self {
        let tag = slot << 4 | (entry.state as u32) << 2 | u32::from(entry.start_seen) << 1 | u32::from(entry.end_seen);
        Self { start: entry.start, end: entry.end, cause: entry.cause, tag }
    }

    fn slot(self) -> usize {
        (self.tag >> 4) as usize
    }

    fn entry(self) -> Entry {
        let Self { start, end, cause, tag } = self;
        let state = [State::Down, State::Up, State::Unknown][(tag >> 2 & 3) as usize];
        Entry { start, end, state, start_seen: tag & 2 != 0, end_seen: tag & 1 != 0, cause }
    }
}

#[derive(Debug, Default)]
struct Shelf {
    /// By slot.
    hosts: Vec<usize>,
    full: Vec<Vec<Filed>>,
    open: Vec<Filed>,
}

impl Shelf {
    fn chunks(&self) -> impl Iterator<Item = &Vec<Filed>> {
        self.full.iter().chain([&self.open])
    }

    #[cold]
    fn open_another(&mut self) {
        let longer = Vec::with_capacity((2 * self.open.len()).clamp(16, LONGEST_CHUNK));
        self.full.push(std::mem::replace(&mut self.open, longer));
    }

    /// Fills `entries` with one slot's after another, and says where each slot ends.
    fn unpack(&self, entries: &mut Vec<Entry>) -> Vec<usize> {
        let mut next = vec![0; self.hosts.len()];
        self.chunks().flatten().for_each(|filed| next[filed.slot()] += 1);
        let total = next.iter_mut().fold(0, |before, count| before + std::mem::replace(count, before));
        entries.resize(total, Entry::span(0.0, 0.0, State::Unknown));
        self.chunks().flatten().for_each(|filed| {
            entries[next[filed.slot()]] = filed.entry();
            next[filed.slot()] += 1;
        });
        next
    }
}

#[derive(Debug)]
pub(super) struct Shelves {
    shelves: Vec<Shelf>,
    /// Each host's slot × `SHELVES` + its shelf.
    places: Vec<u32>,
}

impl Default for Shelves {
    fn default() -> Self {
        Self { shelves: (0..SHELVES).map(|_| Shelf::default()).collect(), places: Vec::new() }
    }
}

impl Shelves {
    pub fn host_count(&self) -> usize {
        self.places.len()
    }

    pub fn add_host(&mut self, name: &str) {
        let shelf = shelf_of(name);
        let hosts = &mut self.shelves[shelf as usize].hosts;
        hosts.push(self.places.len());
        self.places.push((hosts.len() as u32 - 1) * SHELVES + shelf);
    }

    #[inline]
    pub fn push(&mut self, host: usize, entry: Entry) {
        let place = self.places[host];
        let shelf = &mut self.shelves[(place % SHELVES) as usize];
        if shelf.open.len() == shelf.open.capacity() {
            shelf.open_another();
        }
        shelf.open.push(Filed::new(place / SHELVES, entry));
    }

    /// `hosts` and `cause` give the numbers here of the other's.
    pub fn absorb(&mut self, other: Self, hosts: &[usize], cause: impl Fn(CauseId) -> CauseId + Sync) {
        self.shelves.par_iter_mut().zip(other.shelves).for_each(|(own, added)| {
            let slots: Vec<u32> = added.hosts.iter().map(|&host| self.places[hosts[host]] / SHELVES).collect();
            for mut chunk in added.full.into_iter().chain([added.open]).filter(|chunk| !chunk.is_empty()) {
                for filed in &mut chunk {
                    (filed.tag, filed.cause) = (slots[filed.slot()] << 4 | filed.tag & 15, cause(filed.cause));
                }
                own.full.push(chunk);
            }
        });
    }

    /// Gives `work` each host's entries, and returns what it makes of them by host. Unless it `keeps` them, their
    /// memory is free for the results as it goes.
    pub fn map<T: Send>(&mut self, keeps: bool, work: impl Fn(&mut [Entry]) -> T + Sync) -> Result<Vec<T>> {
        let of_shelf = |entries: &mut Vec<Entry>, shelf: &mut Shelf| {
            let ends = shelf.unpack(entries);
            if !keeps {
                (shelf.full, shelf.open) = Default::default();
            }
            let mut start = 0;
            let of_host =
                |end| interrupt::check().map(|()| work(&mut entries[std::mem::replace(&mut start, end)..end]));
            ends.into_iter().map(of_host).collect::<Result<Vec<T>>>().map(Vec::into_iter)
        };
        let mut made: Vec<_> = self.shelves.par_iter_mut().map_init(Vec::new, of_shelf).collect::<Result<_>>()?;
        Ok(self.places.iter().filter_map(|place| made[(place % SHELVES) as usize].next()).collect())
    }
}
