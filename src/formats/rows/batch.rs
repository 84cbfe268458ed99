//! Some rows, column by column. A loop over one column is several times as quick as asking each row for its cell.

use std::cell::OnceCell;
use std::ops::Range;

use csv::StringRecord;

use super::typed::{Cell, Typed};

#[derive(Debug)]
pub enum BatchColumn<'a> {
    Texts(StringRecord),
    #[cfg_attr(not(feature = "python"), expect(dead_code, reason = "only a data frame lends its texts"))]
    Slices(Vec<&'a str>),
    /// Every `width`th cell of delimited text. The cell at each of the `marks` starts after it and ends at the next.
    Cut {
        text: &'a str,
        marks: &'a [u32],
        width: usize,
    },
    /// Each row's position among the distinct `texts`.
    #[cfg_attr(not(feature = "parquet"), expect(dead_code, reason = "only Parquet stores texts so"))]
    Coded {
        texts: &'a StringRecord,
        codes: Vec<i32>,
    },
    /// With the spelling of its typed cells, once one of them has been asked for.
    Cells(Vec<Cell>, OnceCell<StringRecord>),
    /// The same, where every cell is a whole number.
    Wholes(Vec<i64>, OnceCell<StringRecord>),
}

impl BatchColumn<'_> {
    pub fn of(cells: Vec<Cell>) -> Self {
        Self::Cells(cells, OnceCell::new())
    }

    #[inline]
    pub fn typed(&self, row: usize) -> Option<Typed> {
        match self {
            Self::Cells(cells, _) if let Cell::Typed(value) = cells[row] => Some(value),
            Self::Wholes(wholes, _) => Some(Typed::Whole(wholes[row])),
            _ => None,
        }
    }

    #[inline(always)]
    pub fn text(&self, row: usize) -> &str {
        match self {
            Self::Texts(texts) => &texts[row],
            Self::Slices(texts) => texts[row],
            Self::Cut { text, marks, width } => {
                &text[marks[row * width].wrapping_add(1) as usize..marks[row * width + 1] as usize]
            }
            Self::Coded { texts, codes } => &texts[codes[row] as usize],
            Self::Cells(cells, spelt) => spelling(cells, spelt, row),
            Self::Wholes(wholes, spelt) => &spelt.get_or_init(|| spelt_out(wholes))[row],
        }
    }

    /// Reads the text of each of its `rows`, in a loop that does nothing else.
    #[inline(always)]
    pub fn map_texts<T>(&self, rows: usize, mut read: impl FnMut(RawText) -> T) -> Vec<T> {
        match self {
            Self::Cut { text, marks, width } => {
                let cell = |row: usize| marks[row * width].wrapping_add(1) as usize..marks[row * width + 1] as usize;
                (0..rows).map(|row| read(RawText::within(text, cell(row)))).collect()
            }
            Self::Texts(texts) => (0..rows).map(|row| read(RawText::in_record(texts, row))).collect(),
            Self::Coded { texts, codes } => {
                codes.iter().map(|&code| read(RawText::in_record(texts, code as usize))).collect()
            }
            _ => (0..rows).map(|row| read(RawText::of(self.text(row)))).collect(),
        }
    }

    #[inline(always)]
    fn is_filled(&self, row: usize) -> bool {
        self.typed(row).is_some() || !self.text(row).is_empty()
    }
}

/// A cell as it stands, with any bytes that follow it. Those allow a short cell to be fetched in one read.
#[derive(Debug, Clone, Copy)]
pub struct RawText<'a> {
    pub onward: &'a [u8],
    pub length: usize,
}

impl<'a> RawText<'a> {
    #[inline(always)]
    pub fn of(text: &'a str) -> Self {
        Self { onward: text.as_bytes(), length: text.len() }
    }

    #[inline(always)]
    fn within(text: &'a str, own: Range<usize>) -> Self {
        Self { onward: &text.as_bytes()[own.start..], length: own.end - own.start }
    }

    #[inline(always)]
    fn in_record(texts: &'a StringRecord, position: usize) -> Self {
        Self::within(texts.as_slice(), texts.range(position).unwrap_or_default())
    }

    #[inline(always)]
    pub fn bytes(self) -> &'a [u8] {
        &self.onward[..self.length]
    }
}

fn spelt_out(wholes: &[i64]) -> StringRecord {
    let mut texts = StringRecord::new();
    wholes.iter().for_each(|&whole| texts.push_field(itoa::Buffer::new().format(whole)));
    texts
}

#[inline(never)]
fn spelling<'a>(cells: &'a [Cell], spelt: &'a OnceCell<StringRecord>, row: usize) -> &'a str {
    let spell = |cell: &Cell| if let Cell::Typed(value) = cell { value.text() } else { String::new() };
    match &cells[row] {
        Cell::Missing => "",
        Cell::Text(text) => text,
        Cell::Typed(_) => &spelt.get_or_init(|| cells.iter().map(spell).collect())[row],
    }
}

#[derive(Debug)]
pub struct Batch<'a> {
    pub columns: Vec<BatchColumn<'a>>,
    /// The rows' lines in their file, or their indices in their table.
    pub numbers: Range<usize>,
    pub is_delimited: bool,
}

impl<'a> Batch<'a> {
    /// As many as stay in the processor's cache.
    pub fn rows_for(columns: usize) -> usize {
        (1_usize << 14).div_ceil(columns.max(1))
    }

    /// Cells that were not cut from lines of text.
    pub fn of_values(numbers: Range<usize>, columns: Vec<BatchColumn<'a>>) -> Self {
        Self { columns, numbers, is_delimited: false }
    }

    pub fn len(&self) -> usize {
        self.numbers.len()
    }

    #[inline(always)]
    pub fn is_filled(&self, row: usize) -> bool {
        self.columns.iter().any(|column| column.is_filled(row))
    }

    pub fn has_empty_rows(&self) -> bool {
        !self.columns.iter().any(|column| matches!(column, BatchColumn::Wholes(..)))
            && !(0..self.len()).all(|row| self.is_filled(row))
    }
}
