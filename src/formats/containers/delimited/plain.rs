//! Delimited text without quotes. A cell ends at the next separator and needs no copy, which is several times as fast
//! as the csv crate.

use wide::u8x16;

use crate::data::vectorised;
use crate::formats::rows::batch::{Batch, BatchColumn};

/// `None` unless the block is plain UTF-8, and each of its lines has `width` cells. `marks` is room to work in.
pub fn batch<'a>(
    block: &'a [u8],
    lines_above: usize,
    separator: u8,
    width: usize,
    marks: &'a mut Vec<u32>,
) -> Option<Batch<'a>> {
    let is_plain = separator != b' ' && memchr::memchr2(b'"', 1, block).is_none();
    let text = str::from_utf8(block).ok().filter(|_| is_plain)?;
    let count = vectorised(
        #[inline(always)]
        || mark_cell_ends(block, separator, marks),
    );
    let (marks, lines) = (&marks[..=count], memchr::memchr_iter(b'\n', block).count());
    if count != lines * width || !marks.iter().step_by(width).skip(1).all(|&end| block[end as usize] == b'\n') {
        return None;
    }
    let columns = (0..width).map(|column| BatchColumn::Cut { text, marks: &marks[column..], width }).collect();
    Some(Batch { columns, numbers: lines_above + 1..lines_above + 1 + lines, is_delimited: true })
}

/// Counts the separators and line feeds, and lists their positions after that of an imagined one before the text. They
/// lie too close together for `memchr`, which starts afresh after each.
#[inline(always)]
fn mark_cell_ends(text: &[u8], separator: u8, marks: &mut Vec<u32>) -> usize {
    let (chunks, rest) = text.as_chunks::<64>();
    let last = std::array::from_fn(|at| rest.get(at).copied().unwrap_or(0xff));
    marks.resize(marks.len().max(text.len() + 65), u32::MAX);
    let mut count = 0;
    for index in 0..=chunks.len() {
        let mut found = 0;
        for (quarter, &lanes) in chunks.get(index).unwrap_or(&last).as_chunks().0.iter().enumerate() {
            let lanes = u8x16::from_array(lanes);
            let is_mark = lanes.simd_eq(u8x16::splat(separator)) | lanes.simd_eq(u8x16::splat(b'\n'));
            found |= u64::from(is_mark.to_bitmask()) << (16 * quarter);
        }
        let in_chunk = found.count_ones() as usize;
        // Eight at a time, found or not, so that the processor can foresee where the loop ends.
        for eight in marks[1 + count..][..in_chunk.next_multiple_of(8)].as_chunks_mut::<8>().0 {
            for mark in eight {
                *mark = 64 * index as u32 + found.trailing_zeros();
                found &= found.wrapping_sub(1);
            }
        }
        count += in_chunk;
    }
    count
}
