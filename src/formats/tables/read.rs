//! A file of rows into a table. One pass finds each column's type and a second fills it.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use crate::context::{Place, Result, ensure, error, warn, words};
use crate::data::{self, Column, Table, Text, Value, invisible};
use crate::formats::cells::numbers::{self, Decimal, DecimalEvidence, Witness};
use crate::formats::containers;
use crate::formats::files::faults::reading;
use crate::formats::files::folder::on_disk;
use crate::formats::rows::choice::RowChoice;
use crate::formats::rows::column_names::names_identifier;
use crate::formats::rows::options::{ColumnRef, TextOptions};
use crate::formats::rows::row::Rows;
use crate::formats::rows::tally::Tally;
use crate::formats::rows::typed::Typed;

#[derive(Debug, Default)]
pub struct TableOptions {
    /// Columns that stay text whatever they hold.
    pub as_text: Vec<ColumnRef>,
    pub choice: RowChoice,
    pub skip_bad_rows: bool,
    pub text: TextOptions,
}

#[derive(Debug, Clone, Default)]
struct Survey {
    numbers: usize,
    flags: usize,
    texts: usize,
    first_text: Witness,
    /// It holds digits that a number would lose.
    identifiers: bool,
    /// In a column that is named like an identifier, how each number was first spelt.
    spellings: Option<HashMap<u64, Text>>,
    decimal: DecimalEvidence,
}

enum Filling {
    Numbers(Decimal, Vec<f64>),
    Flags(Vec<Value>),
    Texts(Vec<Text>, HashSet<Text>),
}

pub fn read_table(path: &Path, options: &TableOptions) -> Result<Table> {
    reading(path, || {
        ensure!(!on_disk(path).is_dir(), "{} is a folder; read_table reads one file", path.display());
        let file = containers::open(path, &options.text, &|_| false)?;
        options.choice.apply(&[&*file], |chosen| read(chosen[0], options))
    })
}

fn read(file: &dyn Rows, options: &TableOptions) -> Result<Table> {
    let header = file.header();
    let mut surveys = survey(file, options.skip_bad_rows)?;
    surveys.iter_mut().enumerate().for_each(|(column, survey)| survey.identifiers |= file.is_text(column));
    for column in &options.as_text {
        surveys[file.position(column)?].identifiers = true;
    }

    let mut proven = surveys.iter().filter(|survey| survey.is_numeric()).filter_map(|survey| survey.decimal.proven());
    let whole_file = proven.next().filter(|first| proven.all(|other| other == *first));
    let filling = |(survey, name): (&Survey, &String)| survey.filling(name, options.text.decimal, whole_file);
    let mut fillings = surveys.iter().zip(header).map(filling).collect::<Result<Vec<_>>>()?;
    file.scan(&mut |row| {
        for (column, filling) in fillings.iter_mut().enumerate().filter(|_| row.check_width(header).is_ok()) {
            if let (Filling::Numbers(_, values), Some(number)) = (&mut *filling, row.number_in(column)) {
                values.push(number);
                continue;
            }
            let text = row.get(column).unwrap_or_default();
            let text = if surveys[column].spellings.is_some() { invisible::removed(text) } else { text.into() };
            filling.push(&text).map_err(|fault| fault.at_row(file.place(row.number)))?;
        }
        Ok(true)
    })?;

    // A trailing separator makes a column with neither a name nor values.
    let is_padding = |column: usize| {
        header[column] == format!("column{column}")
            && surveys[column].numbers + surveys[column].flags + surveys[column].texts == 0
    };
    let columns = fillings.into_iter().enumerate().filter(|(column, _)| !is_padding(*column));
    Table::new(columns.map(|(column, filling)| (header[column].as_str().into(), filling.finish())).collect())
        .map_err(|fault| fault.at(file.name()))
}

fn survey(file: &dyn Rows, skip_bad_rows: bool) -> Result<Vec<Survey>> {
    let header = file.header();
    let start = |name: &String| Survey { spellings: names_identifier(name).then(HashMap::new), ..Survey::default() };
    let (mut surveys, mut tally) = (Vec::from_iter(header.iter().map(start)), Tally::new(skip_bad_rows));
    let (mut cells, mut first_short, mut total) = (0, None, None);
    file.scan(&mut |row| {
        let place = || file.place(row.number);
        let shape = row.check_width(header);
        if tally.count(shape.clone(), place).map(|()| shape.is_err())? {
            return Ok(true);
        }
        first_short = first_short.or((row.cells.len() < header.len()).then_some(row.number));
        let is_total = |cell: &str| {
            ["total", "totals", "grand total", "sum"]
                .iter()
                .any(|word| cell.trim_end_matches(':').eq_ignore_ascii_case(word))
        };
        total = row.untyped(0).is_some_and(is_total).then_some(row.number);
        cells += header.len();
        data::check_size(cells as f64, data::MOST_VALUES, "cells")?;
        for (column, survey) in surveys.iter_mut().enumerate() {
            match row.typed(column) {
                Some(Typed::Whole(whole)) => {
                    survey.numbers += 1;
                    survey.identifiers |= whole as f64 as i128 != i128::from(whole);
                }
                Some(Typed::Number(_)) => survey.numbers += 1,
                _ => survey.observe(row.get(column).unwrap_or_default(), file.has_semicolons(), place),
            }
        }
        Ok(true)
    })?;
    tally.finish()?;
    if let Some(line) = first_short {
        warn(format!(
            "{}: this is the first row with fewer cells than the header; the rest count as missing",
            file.place(line)
        ));
    }
    if let Some(line) = total {
        warn(format!(
            "{}: the last row looks like a total, but was read as data; `t.head(t.len() - 1)` leaves it out",
            file.place(line)
        ));
    }
    Ok(surveys)
}

fn flag(text: &str) -> Option<bool> {
    [("true", true), ("false", false)].iter().find(|(word, _)| text.eq_ignore_ascii_case(word)).map(|(_, flag)| *flag)
}

fn infinity(text: &str) -> Option<f64> {
    text.parse().ok().filter(|number: &f64| number.is_infinite() && !text.contains(|c: char| c.is_ascii_digit()))
}

impl Survey {
    fn observe(&mut self, text: &str, semicolons: bool, place: impl Fn() -> Place) {
        const DIGITS_OF_A_FLOAT: usize = 15;
        if numbers::is_missing(text) {
        } else if numbers::is_number(text) || infinity(text).is_some() {
            self.numbers += 1;
            self.decimal.observe(text, semicolons, &place);
            let loses_digits = || {
                text.len() > DIGITS_OF_A_FLOAT
                    && numbers::plain(text).is_some_and(|number| format!("{number:.0}") != text)
            };
            self.identifiers |= text.len() > 1
                && text.bytes().all(|byte| byte.is_ascii_digit())
                && (text.starts_with('0') || loses_digits());
            if let Some((spellings, number)) =
                self.spellings.as_mut().filter(|_| !self.identifiers).zip(numbers::plain(text))
            {
                self.identifiers = **spellings.entry(number.to_bits()).or_insert_with(|| text.into()) != *text;
            }
        } else if flag(text).is_some() {
            self.flags += 1;
        } else {
            self.texts += 1;
            self.first_text.get_or_insert_with(|| (place(), words::shorten(text)));
        }
    }

    fn is_numeric(&self) -> bool {
        self.flags + self.texts == 0 && !self.identifiers
    }

    fn filling(&self, name: &str, given: Option<Decimal>, whole_file: Option<Decimal>) -> Result<Filling> {
        if self.is_numeric() {
            return Ok(Filling::Numbers(given.map_or_else(|| self.decimal.decide(whole_file), Ok)?, Vec::new()));
        }
        if self.numbers + self.texts == 0 && !self.identifiers {
            return Ok(Filling::Flags(Vec::new()));
        }
        if let Some((place, text)) = self.first_text.as_ref().filter(|_| self.numbers > self.texts && !self.identifiers)
        {
            warn(format!(
                "{place}: column `{}` is mostly numbers, but was read as text because of `{text}`",
                words::shorten(name)
            ));
        }
        Ok(Filling::Texts(Vec::new(), HashSet::new()))
    }
}

impl Filling {
    fn push(&mut self, text: &str) -> Result<()> {
        const MOST_SHARED: usize = 1 << 16;
        match self {
            Self::Numbers(_, values) if numbers::is_missing(text) => values.push(f64::NAN),
            Self::Numbers(decimal, values) => {
                let number = decimal.parse(text).or_else(|| infinity(text));
                values.push(
                    number
                        .ok_or_else(|| error!("`{}` is not a number with that decimal mark", words::shorten(text)))?,
                );
            }
            Self::Flags(cells) => cells.push(flag(text).into()),
            Self::Texts(texts, shared) => {
                let text = shared.get(text).cloned().unwrap_or_else(|| text.into());
                if shared.len() < MOST_SHARED {
                    shared.insert(text.clone());
                }
                texts.push(text);
            }
        }
        Ok(())
    }

    fn finish(self) -> Column {
        match self {
            Self::Numbers(_, values) => Column::Numbers(values.into()),
            Self::Flags(cells) => Column::from_values(cells),
            Self::Texts(texts, _) => Column::Texts(texts.into()),
        }
    }
}
