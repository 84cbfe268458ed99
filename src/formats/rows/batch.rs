//! Some rows, column by column. A loop over one column is several times as quick as asking each row for its cell.

use std::cell::OnceCell;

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
    /// With the spelling of its typed cells, once one of them has been asked for.
    Cells(Vec<Cell>, OnceCell<StringRecord>),
}

impl BatchColumn<'_> {
    pub fn of(cells: Vec<Cell>) -> Self {
        Self::Cells(cells, OnceCell::new())
    }

    #[inline]
    pub fn typed(&self, row: usize) -> Option<Typed> {
        let Self::Cells(cells, _) = self else { return None };
        if let Cell::Typed(value) = cells[row] { Some(value) } else { None }
    }

    #[inline(always)]
    pub fn text(&self, row: usize) -> &str {
        match self {
            Self::Texts(texts) => &texts[row],
            Self::Slices(texts) => texts[row],
            Self::Cut { text, marks, width } => {
                &text[marks[row * width].wrapping_add(1) as usize..marks[row * width + 1] as usize]
            }
            Self::Cells(cells, spelt) => spelling(cells, spelt, row),
        }
    }

    #[inline(always)]
    fn is_filled(&self, row: usize) -> bool {
        self.typed(row).is_some() || !self.text(row).is_empty()
    }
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
    pub numbers: std::ops::Range<usize>,
    pub is_delimited: bool,
}

impl<'a> Batch<'a> {
    /// As many as stay in the processor's cache.
    pub fn rows_for(columns: usize) -> usize {
        (1_usize << 14).div_ceil(columns.max(1))
    }

    /// Cells that were not cut from lines of text.
    pub fn of_values(numbers: std::ops::Range<usize>, columns: Vec<BatchColumn<'a>>) -> Self {
        Self { columns, numbers, is_delimited: false }
    }

    pub fn len(&self) -> usize {
        self.numbers.len()
    }

    #[inline(always)]
    pub fn is_filled(&self, row: usize) -> bool {
        self.columns.iter().any(|column| column.is_filled(row))
    }
}
