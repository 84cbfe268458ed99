//! The kinds of file that hold rows under a header. Every layout can come in any of them.

mod arrow_types;
mod blocks;
mod book;
mod delimited;
mod dialect;
mod json;
mod json_lines;
mod json_shape;
mod parquet;
mod partitioned;
pub mod recordings;
mod workbook;

use std::cell::Cell;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Once;

use crate::context::{Result, bail, ensure, error};
use crate::data;
use crate::formats::files::atomic::extension;
use crate::formats::files::paths::{lowercase_name, unpacked_name, without_endings};
use crate::formats::files::pipes::is_piped;
use crate::formats::files::text_file::TextFile;
use crate::formats::files::unpack;
use crate::formats::rows::options::TextOptions;
use crate::formats::rows::row::Rows;

const MOST_COLUMNS: usize = 1_000_000;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Container {
    Delimited,
    Json,
    Workbook,
    Parquet,
}

impl Container {
    /// Binary formats go by their first bytes. Text goes by its ending, or else by how it starts.
    pub fn of(path: &Path, options: &TextOptions) -> Result<Self> {
        let mut start = Vec::new();
        unpack::bytes(path)?.take(8).read_to_end(&mut start).map_err(|cause| unpack::fault(path, &cause))?;
        let ending = extension(Path::new(&lowercase_name(path)));
        Ok(match (&start[..], ending.as_str()) {
            (_, "xlsb" | "numbers") => {
                bail!(WrongFormat, "{}: .{ending} files cannot be read; save the sheet as .xlsx or CSV", path.display())
            }
            (_, "bz2" | "xz" | "tar" | "tgz" | "7z") => {
                bail!(WrongFormat, "{}: .{ending} files cannot be read; unpack it first", path.display())
            }
            ([b'P', b'A', b'R', b'1', 0..0x20, ..], _) => Self::Parquet,
            ([b'P', b'K', 3, 4, ..] | [0xd0, 0xcf, 0x11, 0xe0, ..], _) | (_, "xlsx" | "ods") => Self::Workbook,
            // Many programs export text or a web page under this ending, for Excel to open.
            (_, "xls") if TextFile::new(path, options.encoding).opening()?.trim_start().starts_with('<') => {
                bail!(
                    WrongFormat,
                    "{} is a web page or XML, not a workbook; open it and save it as .xlsx or CSV",
                    path.display()
                )
            }
            (_, "parquet") => Self::Parquet,
            (_, "json" | "jsonl" | "ndjson") => Self::Json,
            _ => {
                let opening: String =
                    TextFile::new(path, options.encoding).opening()?.split_whitespace().take(3).collect();
                let is_json = ["{\"", "[{\"", "[[\""].iter().any(|start| opening.starts_with(start));
                if is_json && options.separator.is_none() { Self::Json } else { Self::Delimited }
            }
        })
    }

    /// Refuses an option that this kind of file would ignore.
    fn check(self, options: &TextOptions) -> Result<()> {
        let has_lines = matches!(self, Self::Delimited | Self::Workbook);
        let given_and_used = [
            ("sheet", options.sheet.is_some(), self == Self::Workbook),
            ("records", options.records.is_some(), self == Self::Json),
            ("separator", options.separator.is_some(), self == Self::Delimited),
            ("encoding", options.encoding.is_some(), matches!(self, Self::Delimited | Self::Json)),
            ("header", options.header.is_some(), has_lines),
            ("skip_lines", options.skip_lines.is_some(), has_lines),
        ];
        let kind = ["delimited text", "JSON", "a workbook", "Parquet"][self as usize];
        match given_and_used.iter().find(|(_, given, used)| *given && !used) {
            Some((name, ..)) => bail!(BadArgument, "the option `{name}` has no meaning for {kind}"),
            None => Ok(()),
        }
    }
}

/// `known` recognises the names of the columns that the caller hopes for. Files of no columns, as the last page of a
/// reply may be, are left out.
pub fn open_all(files: &[PathBuf], options: &TextOptions, known: &dyn Fn(&str) -> bool) -> Result<Vec<Box<dyn Rows>>> {
    let mut opened = Vec::new();
    for file in files {
        let rows = open_container(file, options, known)?;
        let may_be_part = files.len() > 1 || lowercase_name(file).ends_with(".parquet");
        opened.extend(
            (!rows.header().is_empty()).then(|| if may_be_part { partitioned::with_folders(rows, file) } else { rows }),
        );
    }
    ensure!(!opened.is_empty(), "{}: the file is empty: it has no columns", files[0].display());
    Ok(opened)
}

pub fn open(path: &Path, options: &TextOptions, known: &dyn Fn(&str) -> bool) -> Result<Box<dyn Rows>> {
    Ok(open_all(&[path.into()], options, known)?.remove(0))
}

fn open_container(path: &Path, options: &TextOptions, known: &dyn Fn(&str) -> bool) -> Result<Box<dyn Rows>> {
    let container = Container::of(path, options)?;
    container.check(options).map_err(|fault| fault.at(path.display()))?;
    Ok(match container {
        Container::Delimited => Box::new(delimited::Delimited::open(path, options, known)?),
        Container::Json => Box::new(json::Json::open(path, options, known)?),
        Container::Workbook => Box::new(workbook::Sheet::open(path, options, known)?),
        Container::Parquet => Box::new(parquet::Parquet::open(path)?),
    })
}

pub fn borrowed(opened: &[Box<dyn Rows>]) -> Vec<&dyn Rows> {
    opened.iter().map(AsRef::as_ref).collect()
}

fn check_columns(count: usize) -> Result<()> {
    data::check_size(count as f64, MOST_COLUMNS, "columns")
}

/// Calls a library on a binary file. Those libraries panic on some damage, which is a fault of the input like any
/// other.
fn decoding<T, E: std::fmt::Display>(
    path: &Path,
    format: &str,
    work: impl FnOnce() -> std::result::Result<T, E>,
) -> Result<T> {
    thread_local! {
        static IS_DECODING: Cell<bool> = const { Cell::new(false) };
    }
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let report = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            if !IS_DECODING.get() {
                report(panic)
            }
        }));
    });
    IS_DECODING.set(true);
    let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(work));
    IS_DECODING.set(false);
    let cause = match outcome {
        Ok(Ok(value)) => return Ok(value),
        Ok(Err(cause)) => cause.to_string(),
        Err(_) => "its parts contradict each other".into(),
    };
    Err(error!(
        "{} is damaged or incomplete as {format}: {}",
        path.display(),
        cause.chars().take(200).collect::<String>()
    ))
}

/// What a file that is about one host calls it. Only a data file's endings go: `db.example.org.csv.gz` is
/// `db.example.org`.
pub fn host_named_by(path: &Path) -> String {
    const ENDINGS: [&str; 13] = [
        ".csv", ".tsv", ".tab", ".txt", ".log", ".dat", ".json", ".jsonl", ".ndjson", ".xlsx", ".xls", ".ods",
        ".parquet",
    ];
    if is_piped(path) { "host".into() } else { without_endings(&unpacked_name(path), &ENDINGS) }
}
