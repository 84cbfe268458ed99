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
use crate::formats::containers::marks::Marks;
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
        let (mut names, mut first_lines, mut marks) = (Names::default(), Vec::new(), Marks::default());
        let surveyed = blocks.take_each(&mut |block, lines_above| {
            if has_only_keys(block, &names.all, &mut marks) {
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
fn has_only_keys(block: &[u8], keys: &[String], marks: &mut Marks) -> bool {
    let quoted = Vec::from_iter(keys.iter().map(|key| format!("\"{key}\"")));
    let (mut expected, mut lines) = (0, 0);
    let is_usual = |&mark: &u32| {
        let (before, onward) = block.split_at(mark as usize);
        if onward[0] == b'\n' {
            (expected, lines) = (0, lines + 1);
            return onward.get(1).is_none_or(|&first| first == b'{');
        }
        let before = before.trim_ascii_end();
        let is_key = |&position: &usize| {
            let key = quoted[position].as_bytes();
            before.len().checked_sub(key.len()).is_some_and(|start| are_equal(&before[start..], key))
        };
        // Any other colon is inside a text.
        before.last() != Some(&b'"')
            || (expected..keys.len()).chain(0..expected).find(is_key).inspect(|found| expected = found + 1).is_some()
    };
    block[0] == b'{'
        && memchr::memchr2(b'[', b'\\', block).is_none()
        && marks.of(block, b':')[1..].iter().all(is_usual)
        && memchr::memchr_iter(b'{', block).count() == lines
}

/// For keys, which are mostly so short that a call to compare them would take longer than this.
#[inline(always)]
fn are_equal(a: &[u8], b: &[u8]) -> bool {
    match a.len() {
        length if length != b.len() => false,
        2..4 => a.first_chunk::<2>() == b.first_chunk() && a.last() == b.last(),
        4..=8 => a.first_chunk::<4>() == b.first_chunk() && a.last_chunk::<4>() == b.last_chunk(),
        _ => a == b,
    }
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
            let rows = memchr::memchr_iter(b'\n', block).count();
            let mut columns = Vec::from_iter(self.header.iter().map(|_| Leaves::with_room(rows)));
            each_line(block, |row, line| {
                each_value(line, &mut names, &mut |column, leaf| {
                    columns
                        .get_mut(column)
                        .filter(|leaves| leaves.len() == row)
                        .map(|leaves| leaves.push(leaf))
                        .is_some()
                })?;
                columns.iter_mut().filter(|leaves| leaves.len() == row).for_each(|leaves| leaves.push(Leaf::Text("")));
                Ok(())
            })?;
            let numbers = lines_above + 1..lines_above + 1 + rows;
            Batch::of_values(numbers, columns.into_iter().map(Leaves::into_column).collect()).share(visit)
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
        let is_expected =
            self.all.get(self.expected).is_some_and(|expected| are_equal(expected.as_bytes(), name.as_bytes()));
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

#[derive(Clone, Copy)]
enum Leaf<'a> {
    Text(&'a str),
    Whole(i64),
}

/// A column of one block. It holds whole numbers as they are, until something else comes.
enum Leaves {
    Wholes(Vec<i64>),
    Texts(StringRecord),
}

impl Leaves {
    fn with_room(rows: usize) -> Self {
        Self::Wholes(Vec::with_capacity(rows))
    }

    #[inline]
    fn len(&self) -> usize {
        match self {
            Self::Wholes(wholes) => wholes.len(),
            Self::Texts(texts) => texts.len(),
        }
    }

    #[inline(always)]
    fn push(&mut self, leaf: Leaf) {
        match (&mut *self, leaf) {
            (Self::Wholes(wholes), Leaf::Whole(whole)) => wholes.push(whole),
            (Self::Texts(texts), Leaf::Text(text)) => texts.push_field(text),
            (Self::Texts(texts), Leaf::Whole(whole)) => texts.push_field(itoa::Buffer::new().format(whole)),
            (Self::Wholes(wholes), Leaf::Text(text)) => {
                let mut texts = StringRecord::with_capacity(16 * wholes.capacity(), wholes.capacity());
                texts.extend(wholes.iter().map(i64::to_string).chain([text.into()]));
                *self = Self::Texts(texts);
            }
        }
    }

    fn into_column(self) -> BatchColumn<'static> {
        match self {
            Self::Wholes(wholes) => BatchColumn::Wholes(wholes, Default::default()),
            Self::Texts(texts) => BatchColumn::Texts(texts),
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
    #[inline(always)]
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
        visit_i64(whole: i64) => Leaf::Whole(whole),
        visit_f64(number: f64) => Leaf::Text(&serde_json::Value::from(number).to_string()),
        visit_bool(flag: bool) => Leaf::Text(if flag { "true" } else { "false" })
    );

    fn visit_u64<E: Error>(self, whole: u64) -> std::result::Result<(), E> {
        match whole.try_into() {
            Ok(whole) => self.visit_i64(whole),
            Err(_) => self.visit_str(&whole.to_string()),
        }
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> std::result::Result<(), A::Error> {
        while let Some(key) = map.next_key::<&str>()? {
            let key = if matches!(key.as_bytes(), [b'!'..=b'~', .., b'!'..=b'~']) { key } else { key.trim() };
            let path = if self.path.is_empty() { key } else { &[self.path, key].join(".") };
            map.next_value_seed(Walk { path, names: &mut *self.names, take: &mut *self.take })?;
        }
        Ok(())
    }
}
