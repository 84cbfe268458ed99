//! What the short texts of a column have turned out to mean, such as the number of each host.

use super::batch::{BatchColumn, RawText};
use crate::data::prefetch;

const LONGEST: usize = 15;
/// Further texts are not kept, so that a column of distinct ones takes little memory.
const MOST_TEXTS: usize = 1 << 20;

/// A text's bytes, padded with zeros, and then its length. These are compared without following a pointer.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
struct Key(u64, u64);

impl Key {
    /// Of an empty slot, and of a text that is empty or too long.
    const NONE: Self = Self(0, 0);

    #[inline(always)]
    fn of(text: RawText) -> Self {
        if !(1..=LONGEST).contains(&text.length) {
            return Self::NONE;
        }
        let onward = match text.onward.first_chunk() {
            Some(&all) => u128::from_le_bytes(all),
            None => padded(text.bytes()),
        };
        let own = onward & ((1 << (8 * text.length)) - 1) | (text.length as u128) << (8 * LONGEST);
        Self(own as u64, (own >> 64) as u64)
    }

    /// Where the search for it starts, among a power of two of slots.
    #[inline(always)]
    fn home(self, slots: usize) -> usize {
        const ODD: u64 = 0x9e37_79b9_7f4a_7c15;
        let mixed = u128::from(self.0 ^ ODD) * u128::from(self.1 ^ ODD.rotate_left(32));
        ((mixed as u64 ^ (mixed >> 64) as u64).wrapping_mul(ODD) >> 32) as usize & (slots - 1)
    }
}

/// From 1 to 15 bytes as a number, with anything after them.
#[inline(always)]
fn padded(bytes: &[u8]) -> u128 {
    let (Some(&head), Some(&tail)) = (bytes.first_chunk(), bytes.last_chunk()) else {
        // The last byte is repeated, so that no branch depends on the length.
        return u64::from_le_bytes(std::array::from_fn(|at| bytes[at.min(bytes.len() - 1)])).into();
    };
    u128::from(u64::from_le_bytes(head)) | u128::from(u64::from_le_bytes(tail)) << (8 * (bytes.len() - 8))
}

/// A hash table with linear probing. Unlike the standard one, it can fetch the slots for a whole column at once.
#[derive(Debug, Clone)]
pub struct Spellings<T> {
    /// At least half are empty.
    slots: Vec<(Key, Option<T>)>,
    count: usize,
}

impl<T: Copy> Default for Spellings<T> {
    fn default() -> Self {
        Self::with_slots(64)
    }
}

impl<T: Copy> Spellings<T> {
    fn with_slots(slots: usize) -> Self {
        Self { slots: vec![(Key::NONE, None); slots], count: 0 }
    }

    /// The slot that holds the key, or else the empty one where it belongs.
    #[inline(always)]
    fn slot_of(&self, key: Key, mut slot: usize) -> usize {
        while self.slots[slot].0 != key && self.slots[slot].1.is_some() {
            slot = (slot + 1) & (self.slots.len() - 1);
        }
        slot
    }

    #[inline(always)]
    pub fn get(&self, text: RawText) -> Option<T> {
        let key = Key::of(text);
        self.slots[self.slot_of(key, key.home(self.slots.len()))].1
    }

    /// The same for each of a column's `rows`. A large table is not in the processor's cache, so it is read ahead.
    pub fn get_all(&self, column: &BatchColumn, rows: usize) -> Vec<Option<T>> {
        const MOST_CACHED: usize = 1 << 10;
        if let BatchColumn::Coded { texts, codes } = column
            && texts.len() < rows
        {
            let by_code = Vec::from_iter(texts.iter().map(|text| self.get(RawText::of(text))));
            return codes.iter().map(|&code| by_code[code as usize]).collect();
        }
        if self.slots.len() <= MOST_CACHED {
            return column.map_texts(
                rows,
                #[inline(always)]
                |text| self.get(text),
            );
        }
        let keys = column.map_texts(rows, Key::of);
        let homes = Vec::from_iter(keys.iter().map(|key| key.home(self.slots.len())));
        prefetch(homes.iter().map(|&home| self.slots[home].0.0 ^ u64::from(self.slots[home].1.is_some())));
        keys.iter().zip(homes).map(|(&key, home)| self.slots[self.slot_of(key, home)].1).collect()
    }

    /// A long text is not kept.
    pub fn note(&mut self, text: RawText, meaning: T) {
        let key = Key::of(text);
        if key == Key::NONE || self.count == MOST_TEXTS {
            return;
        }
        if 2 * self.count == self.slots.len() {
            let full = std::mem::replace(self, Self::with_slots(2 * self.slots.len()));
            full.slots.into_iter().filter_map(|(key, meaning)| Some((key, meaning?))).for_each(|old| self.insert(old));
        }
        self.insert((key, meaning));
    }

    fn insert(&mut self, (key, meaning): (Key, T)) {
        let slot = self.slot_of(key, key.home(self.slots.len()));
        self.count += usize::from(self.slots[slot].1.is_none());
        self.slots[slot] = (key, Some(meaning));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn texts_that_differ_in_any_byte_or_in_length_are_told_apart() {
        let plain = (1..=15).map(|length| "a".repeat(length));
        let changed = (1..=15).flat_map(|length| {
            (0..length).map(move |at| format!("{}\0{}", "a".repeat(at), "a".repeat(length - at - 1)))
        });
        let (texts, mut known) = (Vec::from_iter(plain.chain(changed)), Spellings::default());
        texts.iter().enumerate().for_each(|(number, text)| known.note(RawText::of(text), number));
        assert!(texts.iter().enumerate().all(|(number, text)| known.get(RawText::of(text)) == Some(number)));
        let too_long = "a".repeat(16);
        known.note(RawText::of(&too_long), 0);
        assert_eq!([&too_long, ""].map(|text| known.get(RawText::of(text))), [None; 2]);
    }

    #[test]
    fn the_cells_of_a_column_are_found_whatever_follows_them() {
        for count in [10, 5000] {
            let texts = Vec::from_iter((0..count).map(|number| format!("{}{number}", "n".repeat(number % 11))));
            let mut known = Spellings::default();
            texts.iter().enumerate().step_by(2).for_each(|(number, text)| known.note(RawText::of(text), number));
            let expected = Vec::from_iter((0..count).map(|number| (number % 2 == 0).then_some(number)));
            assert_eq!(known.get_all(&BatchColumn::Texts(texts.iter().collect()), count), expected);
        }
    }
}
