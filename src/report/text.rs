//! Values and events as plain text for a terminal.

use comfy_table::{CellAlignment, ColumnConstraint, ContentArrangement, LineStyle, Width, presets};

use super::plot::Figure;
use super::{Event, Shown};
use crate::context::words;
use crate::data::{Durations, Record, Table, Unit, Value, readable};
use crate::trace::Trace;
use crate::trace::work::WorkTrace;

/// Keeps line breaks, and nothing else that could steer a terminal.
pub fn safe(text: &str) -> String {
    text.chars().map(|c| if c == '\n' { c } else { words::printable(c) }).collect()
}

pub fn wrapped(text: &str, first_indent: &str, width: usize) -> String {
    let indent = " ".repeat(first_indent.chars().count());
    let options =
        textwrap::Options::new(width).initial_indent(first_indent).subsequent_indent(&indent).break_words(false);
    textwrap::fill(
        &safe(text),
        options
            .word_separator(textwrap::WordSeparator::AsciiSpace)
            .word_splitter(textwrap::WordSplitter::NoHyphenation),
    )
}

/// `None` for events that are only stored.
pub fn event(event: &Event, width: usize) -> Option<String> {
    Some(match event {
        Event::Section(title) => format!("\n{}\n{}", safe(title), "═".repeat(title.chars().count().min(width))),
        Event::Note(text) => wrapped(text, "", width),
        Event::Finding(text) => wrapped(text, "• ", width),
        Event::Show(value) => shown(value, width),
        Event::Claim(claim) => safe(&Value::Record(claim.record()).brief()),
        Event::Print(text) => safe(text),
        Event::Title(_) | Event::Record(..) | Event::Parameter(_) | Event::Warning(_) => return None,
    })
}

pub fn shown(shown: &Shown, width: usize) -> String {
    if shown.value.as_object::<Figure>().is_some() {
        return safe(&format!(
            "[{}]",
            shown.title.as_ref().map_or_else(|| shown.value.brief(), |title| format!("figure: {title}"))
        ));
    }
    let title = shown.title.as_deref().map(safe);
    let caption = shown.caption.as_deref().map(|caption| wrapped(caption, "", width));
    [title, Some(value(&shown.value, shown.rows, width)), caption].into_iter().flatten().collect::<Vec<_>>().join("\n")
}

/// Whether a list is better shown item by item than on one line.
pub fn is_block(value: &Value) -> bool {
    matches!(value, Value::Table(_) | Value::Record(_)) || value.as_object::<Figure>().is_some()
}

/// The line that introduces a value and the fields under it, for the values that have fields.
pub fn fields(value: &Value) -> Option<(Option<String>, Record)> {
    if let Value::Record(record) = value {
        return Some((None, record.clone()));
    }
    let durations = value
        .as_object::<Durations>()
        .map(|all| Record::new().with("values", all.values().clone()).with("censored", all.censored().clone()));
    durations
        .or_else(|| value.as_object::<Trace>().map(Trace::summary))
        .or_else(|| value.as_object::<WorkTrace>().map(WorkTrace::summary))
        .map(|record| (Some(value.brief()), record))
}

fn value(shown: &Value, rows: usize, width: usize) -> String {
    if let Some((introduction, record)) = fields(shown) {
        let name_width = record.names().map(|name| name.chars().count()).max().unwrap_or(0);
        let lines = record.iter().map(|(name, value)| format!("{name:name_width$}  {}", value.brief()));
        return safe(&introduction.into_iter().chain(lines).collect::<Vec<_>>().join("\n"));
    }
    match shown {
        Value::Table(all) => table(all, rows, width),
        Value::List(items) if items.iter().any(is_block) => {
            let blocks = items.iter().take(rows).map(|item| value(item, rows, width));
            blocks.chain(rest(items.len(), rows, "item")).collect::<Vec<_>>().join("\n\n")
        }
        Value::Number(x, Unit::Plain) => readable::exact(*x),
        _ => safe(&shown.brief()),
    }
}

fn rest(all: usize, shown: usize, noun: &str) -> Option<String> {
    (all > shown).then(|| format!("… the first {shown} of {}", words::count(all, noun)))
}

pub fn table(table: &Table, rows: usize, width: usize) -> String {
    const LONGEST_WORD: usize = 30;
    let mut columns = table.head(rows).presented();
    if columns.len() > 1 {
        columns.retain(|column| !column.is_blank());
    }
    if columns.is_empty() {
        return "an empty table".into();
    }
    let mut grid = comfy_table::Table::new();
    grid.load_style(presets::NOTHING.header_separator(LineStyle::none().fill('─').junction('─')));
    grid.set_content_arrangement(ContentArrangement::Dynamic).set_width(width.try_into().unwrap_or(u16::MAX));
    grid.set_header(columns.iter().map(|column| safe(&column.heading)));
    grid.add_rows(
        (0..columns[0].cells.len())
            .map(|row| columns.iter().map(|column| safe(&column.cells[row])).collect::<Vec<_>>()),
    );
    for (drawn, column) in grid.column_iter_mut().zip(&columns) {
        // A column may wrap between words, but numbers and words stay whole.
        let pieces = column
            .cells
            .iter()
            .flat_map(|cell| cell.split(|c| c == ' ' && !column.numeric))
            .chain(column.heading.split(' '));
        let least = pieces.map(|piece| piece.chars().count().min(LONGEST_WORD)).max().unwrap_or(0) + 2;
        drawn.set_constraint(ColumnConstraint::LowerBoundary(Width::Fixed(least as u16)));
        drawn.set_cell_alignment(if column.numeric { CellAlignment::Right } else { CellAlignment::Left });
    }
    [grid.trim_fmt()].into_iter().chain(rest(table.len(), rows, "row")).collect::<Vec<_>>().join("\n")
}
