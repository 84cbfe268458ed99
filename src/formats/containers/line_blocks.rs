//! Text in blocks of whole lines, which threads take in turn.

use std::io::{BufRead, Read};
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::context::{Result, error};
use crate::formats::files::ledger::stored_at;
use crate::formats::files::text_file::TextFile;

/// A block stays in the processor's cache from its reading to its last row.
const BYTES: usize = 64 << 10;

pub fn has_several(source: &TextFile) -> bool {
    stored_at(&source.path).is_ok_and(|stored| stored.metadata().is_ok_and(|file| file.len() > BYTES as u64))
}

struct Unread {
    text: Box<dyn BufRead + Send>,
    lines_above: usize,
}

/// `None` after a fault.
pub struct LineBlocks(Mutex<Option<Unread>>);

impl LineBlocks {
    pub fn new(text: impl BufRead + Send + 'static, lines_above: usize) -> Self {
        Self(Mutex::new(Some(Unread { text: Box::new(text), lines_above })))
    }

    /// Calls `read` with each block that no other thread has taken, and the number of lines above it. Each block ends
    /// in a line feed.
    pub fn take_each(&self, read: &mut dyn FnMut(&[u8], usize) -> Result<()>) -> Result<()> {
        let mut block = Vec::new();
        let mut read_all = || {
            while let Some(lines_above) = self.take(&mut block)? {
                block.extend((block.last() != Some(&b'\n')).then_some(b'\n'));
                read(&block, lines_above)?;
            }
            Ok(())
        };
        read_all().inspect_err(|_| *self.rest() = None)
    }

    fn rest(&self) -> MutexGuard<'_, Option<Unread>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The number of lines above the block, if there was another.
    fn take(&self, block: &mut Vec<u8>) -> Result<Option<usize>> {
        block.clear();
        let mut rest = self.rest();
        let Some(Unread { text, lines_above }) = rest.as_mut() else { return Ok(None) };
        let read = text.take(BYTES as u64).read_to_end(block).and_then(|_| text.read_until(b'\n', block));
        read.map_err(|cause| error!("{cause}"))?;
        let above = *lines_above;
        *lines_above += memchr::memchr_iter(b'\n', block).count();
        Ok((!block.is_empty()).then_some(above))
    }
}
