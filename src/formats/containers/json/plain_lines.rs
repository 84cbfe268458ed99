//! JSON Lines as most logs have them: one object on each line, with no array in it and no key twice. Threads share
//! these, and build no document. Anything else is a fault here, and is left to the reader of any JSON.

use std::fmt;
use std::io::BufReader;

use csv::StringRecord;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::de::{DeserializeSeed, Deserializer, Error, MapAccess, Visitor};

use crate::context::{Result, ensure, error};
use crate::formats::containers::line_blocks::{self, LineBlocks};
use crate::formats::files::text_file::TextFile;
use crate::formats::rows::batch::{Batch, BatchColumn};
use crate::formats::rows::row::{Share, Shares};

const MOST_COLUMNS: usize = 1000;

fn blocks_of(source: &TextFile) -> Option<LineBlocks> {
    Some(LineBlocks::new(BufReader::new(source.open().ok()?), 0))
}

/// The columns in order of first mention. `None` if the file is small, or its lines are not plain.
pub fn header(source: &TextFile) -> Option<Vec<String>> {
    let blocks = line_blocks::has_several(source).then(|| blocks_of(source))??;
    let survey = |_| {
        let (mut names, mut first_lines) = (Names::default(), Vec::new());
        let surveyed = blocks.take_each(&mut |block, lines_above| {
            if has_only_keys(block, &names.all) {
                return Ok(());
            }
            each_line(block, |index, line| {
                each_value(line, &mut names, &mut |_, _| true)?;
                first_lines.resize(names.all.len(), lines_above + index);
                Ok(())
            })
        });
        surveyed.ok().map(|()| Vec::from_iter(first_lines.into_iter().zip(names.all)))
    };
    let surveys: Vec<_> = (0..rayon::current_num_threads()).into_par_iter().map(survey).collect::<Option<_>>()?;
    let mut mentions = surveys.concat();
    mentions.sort_by_key(|(line, _)| *line);
    let mut names = Names::default();
    mentions.iter().try_for_each(|(_, name)| names.position(name).map(drop))?;
    Some(names.all).filter(|header| !header.is_empty())
}

/// Shows without parsing that lines have no other keys, and nothing nested. It is false wherever that is in doubt.
fn has_only_keys(block: &[u8], keys: &[String]) -> bool {
    let count = |byte| memchr::memchr_iter(byte, block).count();
    let is_flat = memchr::memchr2(b'[', b'\\', block).is_none()
        && count(b'{') == count(b'\n')
        && block[0] == b'{'
        && memchr::memchr_iter(b'\n', block).all(|end| block.get(end + 1).is_none_or(|&first| first == b'{'));
    let mut expected = 0;
    let follows_known_key = |colon: usize| {
        let Some(before) = block[..colon].trim_ascii_end().strip_suffix(b"\"") else { return true };
        let is_key = |key: &String| before.strip_suffix(key.as_bytes()).is_some_and(|rest| rest.ends_with(b"\""));
        let found = (expected..keys.len()).chain(0..expected).find(|&position| is_key(&keys[position]));
        found.inspect(|position| expected = position + 1).is_some()
    };
    is_flat && memchr::memchr_iter(b':', block).all(follows_known_key)
}

pub struct SharedLines<'a> {
    header: &'a [String],
    blocks: LineBlocks,
}

impl<'a> SharedLines<'a> {
    pub fn new(source: &TextFile, header: &'a [String]) -> Option<Self> {
        Some(Self { header, blocks: blocks_of(source)? })
    }
}

impl Shares for SharedLines<'_> {
    fn scan(&self, visit: &mut dyn FnMut(Share) -> Result<()>) -> Result<()> {
        let mut names = Names::default();
        self.header.iter().for_each(|name| _ = names.position(name));
        self.blocks.take_each(&mut |block, lines_above| {
            let mut columns = vec![StringRecord::new(); self.header.len()];
            each_line(block, |row, line| {
                each_value(line, &mut names, &mut |column, leaf| {
                    let unfilled = columns.get_mut(column).filter(|cells| cells.len() == row);
                    unfilled.map(|cells| leaf.push_to(cells)).is_some()
                })?;
                columns.iter_mut().filter(|cells| cells.len() == row).for_each(|cells| cells.push_field(""));
                Ok(())
            })?;
            let numbers = lines_above + 1..lines_above + 1 + columns[0].len();
            Batch::of_values(numbers, columns.into_iter().map(BatchColumn::Texts).collect()).share(visit)
        })
    }
}

fn each_line(block: &[u8], mut visit: impl FnMut(usize, &str) -> Result<()>) -> Result<()> {
    let text = str::from_utf8(block).map_err(|cause| error!("{cause}"))?;
    let mut start = 0;
    memchr::memchr_iter(b'\n', block)
        .enumerate()
        .try_for_each(|(index, end)| visit(index, text[std::mem::replace(&mut start, end + 1)..end].trim_ascii()))
}

/// Calls `take` with each value and its column. It returns false to refuse one.
fn each_value(line: &str, names: &mut Names, take: &mut impl FnMut(usize, Leaf) -> bool) -> Result<()> {
    if line.is_empty() {
        return Ok(());
    }
    ensure!(line.starts_with('{'), "the line is not an object");
    let mut json = serde_json::Deserializer::from_str(line);
    let walked = Walk { path: "", names, take }.deserialize(&mut json).and_then(|()| json.end());
    walked.map_err(|cause| error!("{cause}"))
}

#[derive(Default)]
struct Names {
    all: Vec<String>,
    positions: FxHashMap<String, usize>,
    /// Lines mostly have their keys in one order.
    expected: usize,
}

impl Names {
    #[inline]
    fn position(&mut self, name: &str) -> Option<usize> {
        let is_expected = self.all.get(self.expected).is_some_and(|expected| expected == name);
        let position = if is_expected { self.expected } else { self.look_up(name)? };
        self.expected = if position + 1 < self.all.len() { position + 1 } else { 0 };
        Some(position)
    }

    fn look_up(&mut self, name: &str) -> Option<usize> {
        if !self.positions.contains_key(name) && self.all.len() < MOST_COLUMNS {
            self.positions.insert(name.into(), self.all.len());
            self.all.push(name.into());
        }
        self.positions.get(name).copied()
    }
}

enum Leaf<'a> {
    Text(&'a str),
    Unsigned(u64),
    Other(serde_json::Value),
}

impl Leaf<'_> {
    #[inline]
    fn push_to(self, cells: &mut StringRecord) {
        match self {
            Self::Text(text) => cells.push_field(text),
            Self::Unsigned(whole) => cells.push_field(itoa::Buffer::new().format(whole)),
            Self::Other(value) => cells.push_field(&value.to_string()),
        }
    }
}

/// Goes through the value at a dotted path.
struct Walk<'a, F> {
    path: &'a str,
    names: &'a mut Names,
    take: &'a mut F,
}

impl<F: FnMut(usize, Leaf) -> bool> Walk<'_, F> {
    #[inline]
    fn give<E: Error>(self, leaf: Leaf) -> std::result::Result<(), E> {
        let is_taken = self.names.position(self.path).is_some_and(|column| (self.take)(column, leaf));
        if is_taken { Ok(()) } else { Err(E::custom("a key has no column of its own")) }
    }
}

impl<'de, F: FnMut(usize, Leaf) -> bool> DeserializeSeed<'de> for Walk<'_, F> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, json: D) -> std::result::Result<(), D::Error> {
        json.deserialize_any(self)
    }
}

macro_rules! give_leaves {
    ($($method:ident($($value:ident: $type:ty)?) => $leaf:expr),+) => {
        $(fn $method<E: Error>(self $(, $value: $type)?) -> std::result::Result<(), E> {
            self.give($leaf)
        })+
    };
}

impl<'de, F: FnMut(usize, Leaf) -> bool> Visitor<'de> for Walk<'_, F> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("anything but an array")
    }

    give_leaves!(
        visit_unit() => Leaf::Text(""),
        visit_str(text: &str) => Leaf::Text(text),
        visit_u64(whole: u64) => Leaf::Unsigned(whole),
        visit_i64(whole: i64) => Leaf::Other(whole.into()),
        visit_f64(number: f64) => Leaf::Other(number.into()),
        visit_bool(flag: bool) => Leaf::Text(if flag { "true" } else { "false" })
    );

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> std::result::Result<(), A::Error> {
        while let Some(key) = map.next_key::<&str>()? {
            let key = if matches!(key.as_bytes(), [b'!'..=b'~', .., b'!'..=b'~']) { key } else { key.trim() };
            let path = if self.path.is_empty() { key } else { &[self.path, key].join(".") };
            map.next_value_seed(Walk { path, names: &mut *self.names, take: &mut *self.take })?;
        }
        Ok(())
    }
}
