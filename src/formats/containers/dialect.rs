//! Finds the separator and the header of delimited text from its first lines.

use std::collections::BTreeMap;

use csv::StringRecord;

use crate::context::{Result, bail};
use crate::data::invisible;
use crate::formats::cells::dates;
use crate::formats::cells::numbers::{self, Decimal};
use crate::formats::cells::spreadsheet::{is_overflow, is_remark};
use crate::formats::rows::column_names::is_unnamed;
use crate::formats::rows::options::TextOptions;
use crate::formats::rows::row::{Cells, cleaned};

/// Stands for the separator of a file with one column; no text holds it.
const NO_SEPARATOR: u8 = 0x1f;
pub const ENOUGH_LINES: usize = 100;

#[derive(Debug, Clone)]
pub struct Dialect {
    pub separator: u8,
    /// Lines before the first row of data.
    pub preamble: usize,
    /// `column0`, `column1` and so on where the file names none.
    pub header: Vec<String>,
    pub has_header: bool,
    /// Empty columns to the left of a sheet's table.
    pub margin: usize,
}

impl Dialect {
    /// Whether a line of delimited text is a row of data. Every way of cutting lines into cells asks here.
    #[inline(always)]
    pub fn is_data(&self, cells: Cells) -> bool {
        self.surely_starts_data(cells.get(0).unwrap_or_default())
            || !(is_blank(cells) || is_comment(cells, self.header.len()) || self.repeats_header(cells))
    }

    /// Most rows show by their first cell that they hold data.
    #[inline(always)]
    pub fn surely_starts_data(&self, first: &str) -> bool {
        first.as_bytes().first().is_some_and(u8::is_ascii_alphanumeric) && cleaned(first) != self.header[0]
    }

    /// Joined files repeat their header.
    pub fn repeats_header(&self, cells: Cells) -> bool {
        let Self { header, has_header, .. } = self;
        let same = |(column, cell): (usize, &str)| {
            cleaned(cell) == header[column] || (cleaned(cell).is_empty() && is_unnamed(header, column))
        };
        let is_whole = header.len() > 1 || cells.get(0).is_some_and(|name| name.starts_with('\u{feff}'));
        *has_header && is_whole && cells.len() == header.len() && cells.iter().enumerate().all(same)
    }
}

/// Old programs end a file with Ctrl-Z.
fn is_blank(cells: Cells) -> bool {
    cells.iter().all(|cell| invisible::trimmed(cell.trim_matches('\u{1a}')).is_empty())
}

pub fn reader(separator: u8) -> csv::ReaderBuilder {
    let mut builder = csv::ReaderBuilder::new();
    builder.delimiter(separator).has_headers(false).flexible(true).buffer_capacity(1 << 16);
    builder
}

/// Columns lined up with spaces have empty cells between them.
pub fn close_up(record: &mut StringRecord, separator: u8) {
    if separator == b' ' {
        *record = record.iter().filter(|cell| !cell.is_empty()).collect();
    }
}

/// `#7,10,20` is a host named #7, but `# a,10,20` is a comment. So is the fence around pasted Markdown.
fn is_comment(cells: Cells, width: usize) -> bool {
    let first = cells.get(0).unwrap_or_default().trim_start_matches('\u{feff}');
    if cells.len() == 1 && first.starts_with("```") {
        return true;
    }
    // Hashes alone on a line are a rule, but beside other values they are a value that a spreadsheet lost.
    let is_lost = is_overflow(first.trim_end())
        && (width == 1 || cells.iter().skip(1).any(|cell| cell.contains(char::is_alphanumeric)));
    first.starts_with('#') && (cells.len() < width || (is_remark(first) && !is_lost))
}

/// One of the first lines, cut at one separator.
struct Line {
    /// The number of lines up to and including it.
    end: usize,
    cells: Vec<String>,
    comment: bool,
}

impl Line {
    fn filled(&self) -> usize {
        self.cells.iter().filter(|cell| !cell.is_empty()).count()
    }
}

/// `known` recognises the names of the columns that the caller hopes for.
pub fn sniff(lines: &[String], options: &TextOptions, known: &dyn Fn(&str) -> bool) -> Result<Dialect> {
    let mut skipped = options.skip_lines.unwrap_or(0).min(lines.len());
    let mut separator = options.separator;
    // Excel's way to declare the separator.
    if let Some([declared]) =
        lines.first().and_then(|line| line.trim_matches('"').strip_prefix("sep=")).map(str::as_bytes)
    {
        (separator, skipped) = (separator.or(Some(*declared)), skipped.max(1));
    }
    let cut = |separator: u8| split(&lines[skipped..], separator, skipped);
    let read = |separator: u8| {
        let (dialect, is_titled) = with_separator(separator, &cut(separator), options, known)?;
        Ok((Dialect { preamble: dialect.preamble.max(skipped), ..dialect }, is_titled))
    };
    if let Some(separator) = separator {
        return Ok(read(separator)?.0);
    }

    // Of equal scores the last wins: commas and spaces also turn up inside values.
    let best = |candidates: &[u8]| {
        candidates
            .iter()
            .filter_map(|&separator| Some((score(&cut(separator), known)?, separator)))
            .max_by_key(|(score, _)| *score)
    };
    let separator = best(b",|\t;").or_else(|| best(b" ")).map_or(NO_SEPARATOR, |(_, separator)| separator);
    let (dialect, titled) = read(separator)?;
    // One name over `1,5` or `2024-03-13 10:00` is a single column, not a title over two.
    let splits_numbers = options.decimal == Some(Decimal::Comma) && !lines.iter().any(|line| line.contains('"'));
    let one_column = (titled || (splits_numbers && separator == b','))
        && !dialect.has_header
        && options.header.is_none()
        && (separator == b' ' || (separator == b',' && dialect.header.len() == 2));
    Ok(if one_column { read(NO_SEPARATOR)?.0 } else { dialect })
}

/// The header of a sheet, from its first rows and their numbers.
pub fn of_cells(
    rows: Vec<(usize, Vec<String>)>,
    options: &TextOptions,
    known: &dyn Fn(&str) -> bool,
) -> Result<Dialect> {
    let width = rows.iter().map(|(_, cells)| cells.len()).max().unwrap_or(0);
    // A table may start some columns in, which must not make a title look like a header with a corner.
    let margin = rows.iter().filter_map(|(_, cells)| cells.iter().position(|cell| !cell.is_empty())).min().unwrap_or(0);
    let line = |(end, mut cells): (usize, Vec<String>)| {
        cells.resize(width, String::new());
        Line { end, cells: cells.split_off(margin), comment: false }
    };
    let lines: Vec<Line> = rows.into_iter().map(line).collect();
    let dialect = with_separator(NO_SEPARATOR, &lines, options, known)?.0;
    Ok(Dialect { margin, ..dialect })
}

/// Each line is cut alone, so that a stray quote in a title cannot swallow the rest.
fn split(lines: &[String], separator: u8, skipped: usize) -> Vec<Line> {
    let mut split = Vec::new();
    let mut index = 0;
    while index < lines.len() {
        let odd_quotes = |line: &String| line.matches('"').count() % 2 == 1;
        // A quoted cell may hold a few line breaks.
        let opens_cell = odd_quotes(&lines[index])
            && (lines[index].starts_with('"')
                || lines[index].as_bytes().windows(2).any(|pair| pair == [separator, b'"']));
        let continued = lines[index + 1..]
            .iter()
            .take(if opens_cell { 20 } else { 0 })
            .position(odd_quotes)
            .map_or(0, |more| more + 1);
        let text = lines[index..=index + continued].join("\n");
        index += continued + 1;
        let mut record = reader(separator)
            .from_reader(text.as_bytes())
            .records()
            .next()
            .and_then(|record| record.ok())
            .unwrap_or_default();
        close_up(&mut record, separator);
        // `#### Outages of March ####` is a title, though spaces cut it into cells.
        let is_banner = separator == b' ' && text.starts_with("##") && !text.contains(|c: char| c.is_ascii_digit());
        let line = Line {
            end: skipped + index,
            cells: record.iter().map(|cell| cleaned(cell).into()).collect(),
            comment: is_banner || is_comment(Cells::Record(&record), 0),
        };
        if line.filled() > 0 {
            split.push(line);
        }
    }
    split
}

/// The commonest number of cells above one, and how many lines have it.
fn usual_width(lines: &[Line]) -> Option<(usize, usize)> {
    let mut lines_by_width = BTreeMap::new();
    for line in lines.iter().filter(|line| !line.comment && line.cells.len() > 1) {
        *lines_by_width.entry(line.cells.len()).or_insert(0) += 1;
    }
    lines_by_width.into_iter().max_by_key(|(_, lines)| *lines)
}

fn known_names(line: &Line, known: &dyn Fn(&str) -> bool) -> usize {
    line.cells.iter().filter(|cell| known(cell)).count()
}

fn score(lines: &[Line], known: &dyn Fn(&str) -> bool) -> Option<(usize, usize)> {
    let (width, agreeing) = usual_width(lines)?;
    let body: Vec<&Line> =
        lines.iter().filter(|line| !line.comment).skip_while(|line| line.cells.len() != width).collect();
    let names =
        lines.iter().filter(|line| line.cells.len() > 1).map(|line| known_names(line, known)).max().unwrap_or(0);
    (2 * body.iter().filter(|line| line.cells.len() > 1).count() > body.len())
        .then_some((if names > 1 { names } else { 0 }, agreeing))
}

fn is_value(cell: &str) -> bool {
    numbers::is_number(cell) || dates::looks_like_date(cell) || is_overflow(cell) || numbers::percentage(cell).is_some()
}

/// Also says whether a title was passed over.
fn with_separator(
    separator: u8,
    lines: &[Line],
    options: &TextOptions,
    known: &dyn Fn(&str) -> bool,
) -> Result<(Dialect, bool)> {
    let width = usual_width(lines).map_or(1, |(width, _)| width);
    let Some(first) = first_row(lines, width, options, known) else { bail!("the file is empty: it has no rows") };
    let (line, below) = (&lines[first], &lines[first + 1..]);
    super::check_columns(line.cells.len())?;

    let names_values = |(column, cell): (usize, &String)| {
        !is_value(cell)
            && !numbers::is_missing(cell)
            && below.iter().take(20).any(|row| row.cells.get(column).is_some_and(|cell| is_value(cell)))
    };
    let has_header = options.header.unwrap_or_else(|| {
        line.comment || !line.cells.iter().any(|cell| is_value(cell)) || line.cells.iter().enumerate().any(names_values)
    });
    let mut names = if has_header { line.cells.clone() } else { vec![String::new(); width.max(line.cells.len())] };
    if line.comment {
        names[0] = names[0].trim_start_matches(['#', ' ', '\t']).into();
        if separator == b' ' && names[0].is_empty() {
            names.remove(0);
        }
    }
    // R's write.table leaves the column of row names out of the header.
    let row_names =
        |row: &Line| row.cells.len() == names.len() + 1 && row.cells.last().is_some_and(|cell| !cell.is_empty());
    if has_header
        && below.len() > 1
        && below.iter().zip(1_usize..).all(|(row, number)| row_names(row) && row.cells[0] == number.to_string())
    {
        names.insert(0, String::new());
    }
    let name = |(column, name): (usize, String)| {
        if name.is_empty() { format!("column{column}") } else { name.replace('\n', " ") }
    };
    let preamble = if has_header {
        line.end
    } else {
        first.checked_sub(1).map_or(options.skip_lines.unwrap_or(0), |above| lines[above].end)
    };
    let dialect = Dialect {
        separator,
        preamble,
        header: names.into_iter().enumerate().map(name).collect(),
        has_header,
        margin: 0,
    };
    Ok((dialect, lines[..first].iter().any(|line| !line.comment)))
}

/// The header, or the first row of data if there is none.
fn first_row(lines: &[Line], width: usize, options: &TextOptions, known: &dyn Fn(&str) -> bool) -> Option<usize> {
    let uncommented = || (0..lines.len()).filter(|&index| !lines[index].comment);
    if options.skip_lines.is_some() {
        return uncommented().next();
    }
    let is_named = |line: &Line| known_names(line, known) > 1 && !line.cells.iter().any(|cell| is_value(cell));
    let is_data = |line: &Line| {
        !line.comment
            && line.cells.len() >= width
            && line.filled() > 2
            && line.cells.iter().filter(|cell| is_value(cell)).count() > 1
    };
    let top = lines.iter().position(is_data).unwrap_or(lines.len());
    let named = (0..top)
        .rev()
        .filter(|&index| is_named(&lines[index]))
        .max_by_key(|&index| (!lines[index].comment, known_names(&lines[index], known)));
    if named.is_some() && options.header != Some(false) {
        return named;
    }

    let fullest = uncommented().map(|index| lines[index].filled().min(width)).max()?;
    let is_full = |line: &Line| {
        line.cells.len() + 1 >= width
            && (2 * line.filled() > fullest || (line.cells.len() == width && line.cells[0].is_empty()))
    };
    let first = uncommented().find(|&index| is_full(&lines[index])).or_else(|| uncommented().next())?;
    // Of several lines of words above the values, the lowest full one names the columns.
    let is_words =
        |line: &Line| !line.cells.iter().any(|cell| is_value(cell) || (!cell.is_empty() && numbers::is_missing(cell)));
    let values_begin = uncommented().find(|&index| index > first && !is_words(&lines[index]) && is_full(&lines[index]));
    let header = values_begin
        .and_then(|values| uncommented().rfind(|&index| index < values && index >= first && is_words(&lines[index])));
    let is_title = |header: usize| {
        lines[first].filled() < lines[header].filled() || lines[first].end + 1 < lines[first + 1].end || width == 1
    };
    Some(header.filter(|&header| header > first && header <= first + 3 && is_title(header)).unwrap_or(first))
}
