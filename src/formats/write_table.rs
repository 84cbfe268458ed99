//! Tables as data (CSV, JSON: seconds, every digit) or for reading (Markdown, LaTeX: rounded, with units).

use std::io::{self, Write};
use std::path::Path;

use super::spreadsheet::guarded;
use super::{extension, write_atomically};
use crate::context::{Result, bail, error, words};
use crate::data::{PresentedColumn, Table, Value};

pub fn write_table(table: &Table, path: &Path) -> Result<()> {
    let write: fn(&Table, &mut dyn Write) -> io::Result<()> = match extension(path).as_str() {
        "csv" => csv,
        "json" => json,
        "md" => markdown,
        "tex" => latex,
        _ => bail!("the name {} must end in .csv, .json, .md or .tex", path.display()),
    };
    write_atomically(path, |file| write(table, file))
}

pub fn csv_bytes(table: &Table) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    csv(table, &mut bytes).map_err(|cause| error!("cannot write a table as CSV: {cause}"))?;
    Ok(bytes)
}

pub fn csv_cell(value: &Value) -> String {
    match value {
        Value::Text(text) => guarded(text).into_owned(),
        _ => value.plain_text(),
    }
}

fn csv(table: &Table, out: &mut dyn Write) -> io::Result<()> {
    let mut writer = csv::Writer::from_writer(out);
    writer.write_record(table.names().map(|name| guarded(name).into_owned()))?;
    for row in 0..table.len() {
        writer.write_record(table.columns().map(|(_, column)| csv_cell(&column.get(row))))?;
    }
    writer.flush()
}

fn json(table: &Table, out: &mut dyn Write) -> io::Result<()> {
    serde_json::to_writer_pretty(&mut *out, &Value::Table(table.clone()))?;
    writeln!(out)
}

/// The headings, then each row, with every cell escaped.
fn escaped_rows(
    columns: &[PresentedColumn],
    rows: usize,
    escape: fn(char) -> String,
) -> impl Iterator<Item = Vec<String>> {
    let escaped = move |text: &String| text.chars().map(words::printable).map(escape).collect::<String>();
    let headings = columns.iter().map(|column| escaped(&column.heading)).collect();
    std::iter::once(headings)
        .chain((0..rows).map(move |row| columns.iter().map(|column| escaped(&column.cells[row])).collect()))
}

fn markdown(table: &Table, out: &mut dyn Write) -> io::Result<()> {
    let columns = table.presented();
    let escape = |c: char| if "\\`*_[]<>|&~$!".contains(c) { format!("\\{c}") } else { c.into() };
    for (index, row) in escaped_rows(&columns, table.len(), escape).enumerate() {
        writeln!(out, "| {} |", row.join(" | "))?;
        if index == 0 {
            writeln!(
                out,
                "|{}",
                columns.iter().map(|column| if column.numeric { "---:|" } else { "---|" }).collect::<String>()
            )?;
        }
    }
    Ok(())
}

/// A plain `tabular`, which needs no package.
fn latex(table: &Table, out: &mut dyn Write) -> io::Result<()> {
    let columns = table.presented();
    let escape = |c| match c {
        '&' | '%' | '$' | '#' | '_' | '{' | '}' => format!("\\{c}"),
        '\\' => "\\textbackslash{}".into(),
        '~' => "\\textasciitilde{}".into(),
        '^' => "\\textasciicircum{}".into(),
        '<' => "\\textless{}".into(),
        '>' => "\\textgreater{}".into(),
        '|' => "\\textbar{}".into(),
        // At the start of a row these would be read as arguments of the line break before it.
        '[' | '*' => format!("{{{c}}}"),
        '∞' => "$\\infty$".into(),
        _ => c.into(),
    };
    writeln!(
        out,
        "\\begin{{tabular}}{{{}}}\n\\hline",
        columns.iter().map(|column| if column.numeric { 'r' } else { 'l' }).collect::<String>()
    )?;
    for (index, row) in escaped_rows(&columns, table.len(), escape).enumerate() {
        writeln!(out, "{} \\\\{}", row.join(" & "), if index == 0 { "\n\\hline" } else { "" })?;
    }
    writeln!(out, "\\hline\n\\end{{tabular}}")
}
