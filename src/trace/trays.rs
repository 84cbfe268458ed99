//! Rows whose host has not been looked up yet.
//!
//! The names of a large fleet do not fit in the processor's cache. Those of one tray do.

use super::shelves::{SHELVES, shelf_of};
use super::{Entry, Log};
use crate::context::Result;

const ROWS: usize = 4096;

#[derive(Debug, Clone, Default)]
struct Tray {
    names: String,
    /// Each with the end of its name.
    entries: Vec<(Entry, usize)>,
}

impl Tray {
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
pub struct Trays(Vec<Tray>);

impl Default for Trays {
    fn default() -> Self {
        Self(vec![Tray::default(); SHELVES as usize])
    }
}

impl Trays {
    #[inline]
    pub fn push(&mut self, log: &mut Log, host: &str, entry: Entry) -> Result<()> {
        let tray = &mut self.0[shelf_of(host) as usize];
        tray.names.push_str(host);
        tray.entries.push((entry, tray.names.len()));
        if tray.entries.len() == ROWS { tray.empty_into(log) } else { Ok(()) }
    }

    pub fn empty_into(self, log: &mut Log) -> Result<()> {
        self.0.into_iter().try_for_each(|mut tray| tray.empty_into(log))
    }
}
