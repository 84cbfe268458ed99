//! Rows whose host has not been looked up yet.
//!
//! The names of a large fleet do not fit in the processor's cache. Those of one batch do.

use super::buckets::{BUCKETS, bucket_of};
use super::{Entry, Log};
use crate::context::Result;

const ROWS: usize = 4096;

#[derive(Debug, Clone, Default)]
struct Batch {
    names: String,
    /// Each with the end of its name.
    entries: Vec<(Entry, usize)>,
}

impl Batch {
    fn empty_into(&mut self, log: &mut Log) -> Result<()> {
        let mut start = 0;
        for (entry, end) in self.entries.drain(..) {
            let host = log.host(&self.names[std::mem::replace(&mut start, end)..end])?;
            log.push(host, entry);
        }
        self.names.clear();
        Ok(())
    }
}

#[derive(Debug)]
pub struct PendingRows(Vec<Batch>);

impl Default for PendingRows {
    fn default() -> Self {
        Self(vec![Batch::default(); BUCKETS as usize])
    }
}

impl PendingRows {
    #[inline]
    pub fn push(&mut self, log: &mut Log, host: &str, entry: Entry) -> Result<()> {
        let batch = &mut self.0[bucket_of(host) as usize];
        batch.names.push_str(host);
        batch.entries.push((entry, batch.names.len()));
        if batch.entries.len() == ROWS { batch.empty_into(log) } else { Ok(()) }
    }

    pub fn empty_into(self, log: &mut Log) -> Result<()> {
        self.0.into_iter().try_for_each(|mut batch| batch.empty_into(log))
    }
}
