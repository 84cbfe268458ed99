//! The rows of a log while it is read.
//!
//! With a list for each host, nearly every row of an interleaved log would miss the processor's caches. Rows go to a
//! few buckets instead, and each bucket is sorted into its hosts at the end.

use std::hash::BuildHasher;

use rayon::prelude::*;
use rustc_hash::FxBuildHasher;

use super::{CauseId, Entry, MOST_HOSTS, State};
use crate::context::{Result, interrupt};
use crate::data;

const BUCKETS: u32 = 128;
const LONGEST_CHUNK: usize = 2048;
const _: () = assert!(MOST_HOSTS <= (u32::MAX / BUCKETS) as usize);

/// By the name, so that every thread chooses the same, and by bits of its hash that a table of names does not use.
fn bucket_of(host: &str) -> u32 {
    (FxBuildHasher.hash_one(host) >> 40) as u32 % BUCKETS
}

/// A host's slot in its bucket, above two bits of state and two flags.
#[derive(Debug, Clone, Copy)]
struct Tag(u32);

impl Tag {
    #[inline(always)]
    fn new(slot: u32, entry: Entry) -> Self {
        Self(slot << 4 | (entry.state as u32) << 2 | u32::from(entry.start_seen) << 1 | u32::from(entry.end_seen))
    }

    fn slot(self) -> usize {
        (self.0 >> 4) as usize
    }

    fn moved_to(self, slots: &[u32]) -> Self {
        Self(slots[self.slot()] << 4 | self.0 & 15)
    }

    #[inline(always)]
    fn entry(self, start: f64, end: f64, cause: CauseId) -> Entry {
        let state = [State::Down, State::Up, State::Unknown, State::Unknown][(self.0 >> 2 & 3) as usize];
        Entry { start, end, state, start_seen: self.0 & 2 != 0, end_seen: self.0 & 1 != 0, cause }
    }
}

/// Any entry.
#[derive(Debug, Clone, Copy)]
struct Wide {
    start: f64,
    end: f64,
    cause: CauseId,
    tag: Tag,
}

/// An entry without a cause, whose times are whole seconds before the year 2106. It takes half the memory.
#[derive(Debug, Clone, Copy)]
struct Narrow {
    start: u32,
    end: u32,
    tag: Tag,
}

/// A list that never moves its items.
#[derive(Debug)]
struct Chunks<T> {
    full: Vec<Vec<T>>,
    open: Vec<T>,
}

impl<T> Default for Chunks<T> {
    fn default() -> Self {
        Self { full: Vec::new(), open: Vec::new() }
    }
}

impl<T> Chunks<T> {
    #[inline(always)]
    fn push(&mut self, item: T) {
        if self.open.len() == self.open.capacity() {
            self.open_another();
        }
        self.open.push(item);
    }

    #[cold]
    fn open_another(&mut self) {
        let longer = Vec::with_capacity((2 * self.open.len()).clamp(16, LONGEST_CHUNK));
        self.full.push(std::mem::replace(&mut self.open, longer));
    }

    #[inline(always)]
    fn for_each(&self, mut visit: impl FnMut(&T)) {
        for chunk in self.full.iter().chain([&self.open]) {
            chunk.iter().for_each(&mut visit);
        }
    }

    fn absorb(&mut self, other: Self, change: impl Fn(&mut T)) {
        for mut chunk in other.full.into_iter().chain([other.open]).filter(|chunk| !chunk.is_empty()) {
            chunk.iter_mut().for_each(&change);
            self.full.push(chunk);
        }
    }
}

#[derive(Debug, Default)]
struct Bucket {
    narrow: Chunks<Narrow>,
    wide: Chunks<Wide>,
    /// By slot.
    hosts: Vec<usize>,
}

impl Bucket {
    /// Fills `entries` with one slot's after another, and says where each slot ends.
    fn unpack(&self, entries: &mut Vec<Entry>) -> Vec<usize> {
        let mut next = vec![0; self.hosts.len()];
        self.narrow.for_each(|narrow| next[narrow.tag.slot()] += 1);
        self.wide.for_each(|wide| next[wide.tag.slot()] += 1);
        let total = next.iter_mut().fold(0, |before, count| before + std::mem::replace(count, before));
        entries.resize(total, Entry::span(0.0, 0.0, State::Unknown));
        let mut place = |tag: Tag, start, end, cause| {
            entries[next[tag.slot()]] = tag.entry(start, end, cause);
            next[tag.slot()] += 1;
        };
        self.narrow.for_each(|&Narrow { start, end, tag }| place(tag, start.into(), end.into(), CauseId::NONE));
        self.wide.for_each(|&Wide { start, end, cause, tag }| place(tag, start, end, cause));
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

    pub fn prefetch(&self, hosts: impl Iterator<Item = usize>) {
        data::prefetch(hosts.map(|host| self.places[host].into()));
    }

    #[inline(always)]
    pub fn push(&mut self, host: usize, entry: Entry) {
        let place = self.places[host];
        let bucket = &mut self.buckets[(place % BUCKETS) as usize];
        let Entry { start, end, cause, .. } = entry;
        let tag = Tag::new(place / BUCKETS, entry);
        // Adding 2⁵² leaves a whole number in the lowest bits, sooner than a conversion that checks its range.
        let low_bits = |time: f64| (time + (1_u64 << 52) as f64).to_bits() as u32;
        let narrow = Narrow { start: low_bits(start), end: low_bits(end), tag };
        if cause == CauseId::NONE && f64::from(narrow.start) == start && f64::from(narrow.end) == end {
            bucket.narrow.push(narrow);
        } else {
            bucket.wide.push(Wide { start, end, cause, tag });
        }
    }

    /// `hosts` and `cause` give the numbers here of the other's.
    pub fn absorb(&mut self, other: Self, hosts: &[usize], cause: impl Fn(CauseId) -> CauseId + Sync) {
        self.buckets.par_iter_mut().zip(other.buckets).for_each(|(own, added)| {
            let slots: Vec<u32> = added.hosts.iter().map(|&host| self.places[hosts[host]] / BUCKETS).collect();
            own.narrow.absorb(added.narrow, |narrow| narrow.tag = narrow.tag.moved_to(&slots));
            own.wide.absorb(added.wide, |wide| (wide.tag, wide.cause) = (wide.tag.moved_to(&slots), cause(wide.cause)));
        });
    }

    /// Gives `work` each host's entries, and returns what it makes of them by host. Unless it `keeps` them, their
    /// memory is free for the results as it goes.
    pub fn map<T: Send>(&mut self, keeps: bool, work: impl Fn(&mut [Entry]) -> T + Sync) -> Result<Vec<T>> {
        let of_bucket = |entries: &mut Vec<Entry>, bucket: &mut Bucket| {
            let ends = bucket.unpack(entries);
            if !keeps {
                (bucket.narrow, bucket.wide) = Default::default();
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
