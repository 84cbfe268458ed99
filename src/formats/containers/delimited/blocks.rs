//! Delimited text in blocks of whole lines, which threads take in turn.

use std::io::{BufRead, Read};
use std::sync::{Mutex, MutexGuard, PoisonError};

use wide::u8x16;

use crate::context::{Result, error};
use crate::formats::rows::row::{Blocks, Cells, Row};

/// A block stays in the processor's cache from its reading to its last row.
pub const BYTES: usize = 64 << 10;

/// The file that the blocks are cut from.
pub trait Lines: Sync {
    fn separator(&self) -> u8;

    /// What both scanners make of a line that they have cut into cells.
    fn row<'a>(&self, number: usize, cells: Cells<'a>) -> Option<Row<'a>>;

    /// The scanner for any text, quoted or not.
    fn scan_text(&self, text: impl Read, lines_above: usize, visit: &mut dyn FnMut(Row) -> Result<bool>) -> Result<()>;
}

struct Unread {
    text: Box<dyn BufRead + Send>,
    lines_above: usize,
}

pub struct Shared<'a, F> {
    file: &'a F,
    /// `None` after a fault.
    rest: Mutex<Option<Unread>>,
}

impl<'a, F: Lines> Shared<'a, F> {
    pub fn new(file: &'a F, text: Box<dyn BufRead + Send>, lines_above: usize) -> Self {
        Self { file, rest: Mutex::new(Some(Unread { text, lines_above })) }
    }

    fn rest(&self) -> MutexGuard<'_, Option<Unread>> {
        self.rest.lock().unwrap_or_else(PoisonError::into_inner)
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

    fn scan_all(&self, visit: &mut dyn FnMut(Row) -> Result<()>) -> Result<()> {
        let (mut block, mut ends) = (Vec::new(), Vec::new());
        while let Some(lines_above) = self.take(&mut block)? {
            block.push(b'\n');
            let is_plain = self.file.separator() != b' ' && memchr::memchr2(b'"', 1, &block).is_none();
            match str::from_utf8(&block) {
                Ok(text) if is_plain => self.scan_plain(text, lines_above, &mut ends, visit)?,
                _ => self.file.scan_text(&block[..], lines_above, &mut |row| visit(row).map(|()| true))?,
            }
        }
        Ok(())
    }

    /// Without quotes, a cell ends at the next separator, and needs no copy. This is several times as fast as the csv
    /// crate.
    fn scan_plain(
        &self,
        text: &str,
        mut line: usize,
        ends: &mut Vec<usize>,
        visit: &mut dyn FnMut(Row) -> Result<()>,
    ) -> Result<()> {
        let (mut cells, mut count, mut start) = (Vec::new(), 0, 0);
        for &end in cell_ends(text.as_bytes(), self.file.separator(), ends) {
            if count == cells.len() {
                cells.push("");
            }
            cells[count] = &text[start..end];
            (count, start) = (count + 1, end + 1);
            if text.as_bytes()[end] == b'\n' {
                line += 1;
                if let Some(row) = self.file.row(line, Cells::Slices(&cells[..std::mem::take(&mut count)])) {
                    visit(row)?;
                }
            }
        }
        Ok(())
    }
}

impl<F: Lines> Blocks for Shared<'_, F> {
    fn scan(&self, visit: &mut dyn FnMut(Row) -> Result<()>) -> Result<()> {
        self.scan_all(visit).inspect_err(|_| *self.rest() = None)
    }
}

/// The positions of separators and line feeds. They lie too close together for `memchr`, which starts afresh after
/// each.
fn cell_ends<'a>(text: &[u8], separator: u8, ends: &'a mut Vec<usize>) -> &'a [usize] {
    let marks = |&lanes| {
        let lanes = u8x16::from_array(lanes);
        (lanes.simd_eq(u8x16::splat(separator)) | lanes.simd_eq(u8x16::splat(b'\n'))).to_bitmask()
    };
    let (chunks, rest) = text.as_chunks::<64>();
    let last = std::array::from_fn(|at| rest.get(at).copied().unwrap_or(0xff));
    ends.resize(ends.len().max(text.len() + 64), 0);
    let mut count = 0;
    for (index, chunk) in chunks.iter().chain([&last]).enumerate() {
        let mut found = chunk.as_chunks().0.iter().rev().fold(0, |found, lanes| found << 16 | u64::from(marks(lanes)));
        let in_chunk = found.count_ones() as usize;
        // Eight at a time, found or not, so that the processor can foresee where the loop ends.
        for end in &mut ends[count..count + in_chunk.next_multiple_of(8)] {
            *end = 64 * index + found.trailing_zeros() as usize;
            found &= found.wrapping_sub(1);
        }
        count += in_chunk;
    }
    &ends[..count]
}
