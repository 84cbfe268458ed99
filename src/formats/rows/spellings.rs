//! What the short texts of a column have turned out to mean, such as the number of each host.

use rustc_hash::FxHashMap;

/// A text of 1 to 15 bytes, with its length. A table of these is searched without following a pointer.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
struct Key(u64, u64);

impl Key {
    const NONE: Self = Self(0, 0);

    #[inline(always)]
    fn of(text: &str) -> Option<Self> {
        let (bytes, length) = (text.as_bytes(), text.len());
        let (head, tail) = match (bytes.first_chunk(), bytes.last_chunk()) {
            _ if length == 0 || length > 15 => return None,
            (Some(&head), Some(&tail)) => {
                (u64::from_le_bytes(head), u64::from_le_bytes(tail) >> 8 >> (8 * (15 - length)))
            }
            // The last byte is repeated, so that no branch depends on the length.
            _ => ((0..7).fold(0, |head, at| head << 8 | u64::from(bytes[at.min(length - 1)])), 0),
        };
        // Names differ most in their last bytes, of which the hash would make little.
        Some(Self(head ^ head >> 32, tail << 8 | length as u64))
    }
}

#[derive(Debug, Clone)]
pub struct Spellings<T>(FxHashMap<Key, T>);

impl<T> Default for Spellings<T> {
    fn default() -> Self {
        Self(FxHashMap::default())
    }
}

impl<T: Copy> Spellings<T> {
    #[inline(always)]
    pub fn get(&self, text: &str) -> Option<T> {
        self.0.get(&Key::of(text)?).copied()
    }

    /// The same for many. In so short a loop, the processor waits for several entries of a large table at once.
    pub fn get_all<'a>(&self, texts: impl Iterator<Item = &'a str>) -> Vec<Option<T>> {
        let keys: Vec<Key> = texts.map(|text| Key::of(text).unwrap_or(Key::NONE)).collect();
        keys.iter().map(|key| self.0.get(key).copied()).collect()
    }

    /// A long text is not kept.
    pub fn note(&mut self, text: &str, meaning: T) {
        self.0.extend(Key::of(text).map(|key| (key, meaning)));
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
        texts.iter().enumerate().for_each(|(number, text)| known.note(text, number));
        assert!(texts.iter().enumerate().all(|(number, text)| known.get(text) == Some(number)));
        known.note(&"a".repeat(16), 0);
        assert_eq!([known.get(&"a".repeat(16)), known.get("")], [None; 2]);
    }
}
