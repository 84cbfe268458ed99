//! Delimited text without quotes. A cell ends at the next separator and needs no copy, which is several times as fast
//! as the csv crate.

use crate::formats::containers::marks::Marks;
use crate::formats::rows::batch::{Batch, BatchColumn};

/// `None` unless the block is plain UTF-8, and each of its lines has `width` cells.
pub fn batch<'a>(
    block: &'a [u8],
    lines_above: usize,
    separator: u8,
    width: usize,
    marks: &'a mut Marks,
) -> Option<Batch<'a>> {
    let is_plain = separator != b' ' && memchr::memchr2(b'"', 1, block).is_none();
    let text = str::from_utf8(block).ok().filter(|_| is_plain)?;
    let (marks, lines) = (marks.of(block, separator), memchr::memchr_iter(b'\n', block).count());
    if marks.len() != 1 + lines * width || !marks.iter().step_by(width).skip(1).all(|&end| block[end as usize] == b'\n')
    {
        return None;
    }
    let columns = (0..width).map(|column| BatchColumn::Cut { text, marks: &marks[column..], width }).collect();
    Some(Batch { columns, numbers: lines_above + 1..lines_above + 1 + lines, is_delimited: true })
}
