//! The rows of a log while it is read.
//!
//! With a list for each host, nearly every row of an interleaved log would miss the processor's caches. Rows go to a
//! few buckets instead, and each bucket is sorted into its hosts at the end.

use std::hash::BuildHasher;

use rayon::prelude::*;
use rustc_hash::FxBuildHasher;

use super::{CauseId, Entry, MOST_HOSTS, State};
use crate::context::{Result, interrupt};

pub(super) const BUCKETS: u32 = 128;
const LONGEST_CHUNK: usize = 2048;
const _: () = assert!(MOST_HOSTS <= (u32::MAX / BUCKETS) as usize);

/// By the name, so that every thread chooses the same, and by bits of its hash that a table of names does not use.
#[inline]
pub(super) fn bucket_of(host: &str) -> u32 {
    (FxBuildHasher.hash_one(host) >> 40) as u32 % BUCKETS
}

/// An entry and its host's slot in the bucket, in the size of an entry.
#[derive(Debug, Clone, Copy)]
struct PackedEntry {
    start: f64,
    end: f64,
    cause: CauseId,
    /// The slot, above two bits of state and two flags.
    tag: u32,
}

impl PackedEntry {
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
struct Bucket {
    /// By slot.
    hosts: Vec<usize>,
    full: Vec<Vec<PackedEntry>>,
    open: Vec<PackedEntry>,
}

impl Bucket {
    fn chunks(&self) -> impl Iterator<Item = &Vec<PackedEntry>> {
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
        self.chunks().flatten().for_each(|packed| next[packed.slot()] += 1);
        let total = next.iter_mut().fold(0, |before, count| before + std::mem::replace(count, before));
        entries.resize(total, Entry::span(0.0, 0.0, State::Unknown));
        self.chunks().flatten().for_each(|packed| {
            entries[next[packed.slot()]] = packed.entry();
            next[packed.slot()] += 1;
        });
        next
    }
}

#[derive(Debug)]
pub(super) struct Buckets {
    buckets: Vec<Bucket>,
    /// Each host's slot × `BUCKETS` + its bucket.
    places: Vec<u32>,
}

impl Default for Buckets {
    fn default() -> Self {
        Self { buckets: (0..BUCKETS).map(|_| Bucket::default()).collect(), places: Vec::new() }
    }
}

impl Buckets {
    pub fn host_count(&self) -> usize {
        self.places.len()
    }

    pub fn add_host(&mut self, name: &str) {
        let bucket = bucket_of(name);
        let hosts = &mut self.buckets[bucket as usize].hosts;
        hosts.push(self.places.len());
        self.places.push((hosts.len() as u32 - 1) * BUCKETS + bucket);
    }

    #[inline]
    pub fn push(&mut self, host: usize, entry: Entry) {
        let place = self.places[host];
        let bucket = &mut self.buckets[(place % BUCKETS) as usize];
        if bucket.open.len() == bucket.open.capacity() {
            bucket.open_another();
        }
        bucket.open.push(PackedEntry::new(place / BUCKETS, entry));
    }

    /// `hosts` and `cause` give the numbers here of the other's.
    pub fn absorb(&mut self, other: Self, hosts: &[usize], cause: impl Fn(CauseId) -> CauseId + Sync) {
        self.buckets.par_iter_mut().zip(other.buckets).for_each(|(own, added)| {
            let slots: Vec<u32> = added.hosts.iter().map(|&host| self.places[hosts[host]] / BUCKETS).collect();
            for mut chunk in added.full.into_iter().chain([added.open]).filter(|chunk| !chunk.is_empty()) {
                for packed in &mut chunk {
                    (packed.tag, packed.cause) = (slots[packed.slot()] << 4 | packed.tag & 15, cause(packed.cause));
                }
                own.full.push(chunk);
            }
        });
    }

    /// Gives `work` each host's entries, and returns what it makes of them by host. Unless it `keeps` them, their
    /// memory is free for the results as it goes.
    pub fn map<T: Send>(&mut self, keeps: bool, work: impl Fn(&mut [Entry]) -> T + Sync) -> Result<Vec<T>> {
        let of_bucket = |entries: &mut Vec<Entry>, bucket: &mut Bucket| {
            let ends = bucket.unpack(entries);
            if !keeps {
                (bucket.full, bucket.open) = Default::default();
            }
            let mut start = 0;
            let of_host =
                |end| interrupt::check().map(|()| work(&mut entries[std::mem::replace(&mut start, end)..end]));
            ends.into_iter().map(of_host).collect::<Result<Vec<T>>>().map(Vec::into_iter)
        };
        let mut made: Vec<_> = self.buckets.par_iter_mut().map_init(Vec::new, of_bucket).collect::<Result<_>>()?;
        Ok(self.places.iter().filter_map(|place| made[(place % BUCKETS) as usize].next()).collect())
    }
}
