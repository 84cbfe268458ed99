//! Tables as data (CSV, JSON, Parquet: seconds, every digit) or for reading (Markdown, LaTeX: rounded, with units).

use std::io::{self, Write};
use std::path::Path;

use crate::context::{Result, bail, error, words};
use crate::data::{PresentedColumn, Table, Value};
use crate::formats::cells::spreadsheet::guarded;
use crate::formats::files::atomic::{extension, write_packed};
use crate::formats::files::paths::lowercase_name;

pub fn write_table(table: &Table, path: &Path) -> Result<()> {
    let whole = || [table.clone()].into_iter();
    match extension(Path::new(&lowercase_name(path))).as_str() {
        "csv" => write_packed(path, |file| csv(whole(), file)),
        "json" => write_packed(path, |file| json(table, file)),
        "md" => write_packed(path, |file| markdown(table, file)),
        "tex" => write_packed(path, |file| latex(table, file)),
        _ if extension(path) == "parquet" => parquet(whole(), false, path),
        _ => bail!("the name {} must end in .csv, .json, .parquet, .md or .tex", path.display()),
    }
}

/// Each part is a group of rows with the columns of the first. Unless `is_complete`, a value may be null.
#[cfg(feature = "parquet")]
pub fn parquet(parts: impl Iterator<Item = Table>, is_complete: bool, path: &Path) -> Result<()> {
    crate::formats::files::atomic::write_atomically(path, |file| super::write_parquet::write(parts, is_complete, file))
}

#[cfg(not(feature = "parquet"))]
pub fn parquet(_: impl Iterator<Item = Table>, _: bool, _: &Path) -> Result<()> {
    Err(crate::context::Error::left_out("Parquet", "parquet"))
}

pub fn csv_bytes(table: &Table) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    csv([table.clone()].into_iter(), &mut bytes).map_err(|cause| error!("cannot write a table as CSV: {cause}"))?;
    Ok(bytes)
}

pub fn latex_bytes(table: &Table) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    latex(table, &mut bytes).map_err(|cause| error!("cannot write a table as LaTeX: {cause}"))?;
    Ok(bytes)
}

fn csv_cell(value: &Value) -> String {
    match value {
        Value::Text(text) => guarded(text).into_owned(),
        _ => value.plain_text(),
    }
}

/// The parts have the same columns.
pub fn csv(parts: impl Iterator<Item = Table>, out: &mut dyn Write) -> io::Result<()> {
    let mut writer = csv::Writer::from_writer(out);
    for (index, part) in parts.enumerate() {
        if index == 0 {
            writer.write_record(part.names().map(|name| guarded(name).into_owned()))?;
        }
        for row in 0..part.len() {
            writer.write_record(part.columns().map(|(_, column)| csv_cell(&column.get(row))))?;
        }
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
        'Δ' => "$\\Delta$".into(),
        '−' => "$-$".into(),
        '≤' => "$\\le$".into(),
        '≥' => "$\\ge$".into(),
        'α' => "$\\alpha$".into(),
        'λ' => "$\\lambda$".into(),
        'σ' => "$\\sigma$".into(),
        'χ' => "$\\chi$".into(),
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
