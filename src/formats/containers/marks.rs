//! Finds the separators and line feeds in a block of text. They lie too close together for `memchr`, which starts
//! afresh after each.

use wide::u8x16;

use crate::data::vectorised;

/// Room for the positions, which is used again for each block.
#[derive(Debug, Default)]
pub struct Marks(Vec<u32>);

impl Marks {
    /// The positions in order, after that of an imagined one just before the text, which is `u32::MAX`.
    pub fn of(&mut self, text: &[u8], separator: u8) -> &[u32] {
        let count = vectorised(
            #[inline(always)]
            || mark(text, separator, &mut self.0),
        );
        &self.0[..=count]
    }
}

#[inline(always)]
fn mark(text: &[u8], separator: u8, marks: &mut Vec<u32>) -> usize {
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
