//! The kinds of file that hold rows under a header. Every layout can come in any of them.

#[cfg(feature = "python")]
pub mod arrow;
#[cfg(any(feature = "parquet", feature = "workbooks"))]
mod binary;
mod delimited;
mod dialect;
mod json;
mod line_blocks;
mod marks;
pub(super) mod parquet;
mod partitioned;
#[cfg(any(feature = "parquet", feature = "python"))]
mod parts;
pub mod recordings;
mod workbook;

use std::io::Read;
use std::path::{Path, PathBuf};

use crate::context::{Result, bail, ensure};
use crate::data;
use crate::formats::files::atomic::extension;
use crate::formats::files::paths::{lowercase_name, unpacked_name, without_endings};
use crate::formats::files::pipes::is_piped;
use crate::formats::files::text_file::TextFile;
use crate::formats::files::unpack;
use crate::formats::rows::options::TextOptions;
use crate::formats::rows::row::Rows;

const MOST_COLUMNS: usize = 1_000_000;

/// Recognises the names of the columns that the caller hopes for.
type Known<'a> = &'a dyn Fn(&str) -> bool;

struct Container {
    /// What messages call it.
    kind: &'static str,
    /// Whether a file's first eight bytes show it. This outranks the file's ending.
    has_signature: fn(&[u8]) -> bool,
    endings: &'static [&'static str],
    /// For a file that neither of those settles: whether its first text looks like this.
    is_like: fn(&str, &TextOptions) -> bool,
    /// Which of the options about the file it reads. The others are refused.
    options: &'static [&'static str],
    open: fn(&Path, &TextOptions, Known) -> Result<Box<dyn Rows>>,
}

/// Delimited text comes last, since it takes whatever no other does.
const CONTAINERS: &[Container] = &[parquet::CONTAINER, workbook::CONTAINER, json::CONTAINER, delimited::CONTAINER];

/// Text of any kind may have these. Many programs export it as .xls, for Excel to open.
const TEXT_ENDINGS: [&str; 7] = ["csv", "tsv", "tab", "txt", "log", "dat", "xls"];

impl Container {
    fn of(path: &Path, options: &TextOptions) -> Result<&'static Self> {
        let mut start = Vec::new();
        unpack::bytes(path)?.take(8).read_to_end(&mut start).map_err(|cause| unpack::fault(path, &cause))?;
        let (name, ending) = (path.display(), extension(Path::new(&lowercase_name(path))));
        match ending.as_str() {
            "xlsb" | "numbers" => {
                bail!(WrongFormat, "{name}: .{ending} files cannot be read; save the sheet as .xlsx or CSV")
            }
            "bz2" | "xz" | "tar" | "tgz" | "7z" => {
                bail!(WrongFormat, "{name}: .{ending} files cannot be read; unpack it first")
            }
            _ => {}
        }
        let by_signature = CONTAINERS.iter().find(|container| (container.has_signature)(&start));
        let by_ending = CONTAINERS.iter().find(|container| container.endings.contains(&ending.as_str()));
        if let Some(container) = by_signature.or(by_ending) {
            return Ok(container);
        }
        let opening = TextFile::new(path, options.encoding).opening()?;
        ensure!(
            ending != "xls" || !opening.trim_start().starts_with('<'),
            WrongFormat,
            "{name} is a web page or XML, not a workbook; open it and save it as .xlsx or CSV"
        );
        Ok(CONTAINERS.iter().find(|container| (container.is_like)(&opening, options)).unwrap_or(&delimited::CONTAINER))
    }

    /// Refuses an option that this kind of file would ignore.
    fn check(&self, options: &TextOptions) -> Result<()> {
        let given = [
            ("sheet", options.sheet.is_some()),
            ("records", options.records.is_some()),
            ("separator", options.separator.is_some()),
            ("encoding", options.encoding.is_some()),
            ("header", options.header.is_some()),
            ("skip_lines", options.skip_lines.is_some()),
        ];
        match given.iter().find(|(name, is_given)| *is_given && !self.options.contains(name)) {
            Some((name, _)) => bail!(BadArgument, "the option `{name}` has no meaning for {}", self.kind),
            None => Ok(()),
        }
    }
}

/// Files of no columns, as the last page of a reply may be, are left out.
pub fn open_all(files: &[PathBuf], options: &TextOptions, known: Known) -> Result<Vec<Box<dyn Rows>>> {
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

pub fn open(path: &Path, options: &TextOptions, known: Known) -> Result<Box<dyn Rows>> {
    Ok(open_all(&[path.into()], options, known)?.remove(0))
}

fn open_container(path: &Path, options: &TextOptions, known: Known) -> Result<Box<dyn Rows>> {
    let container = Container::of(path, options)?;
    container.check(options).map_err(|fault| fault.at(path.display()))?;
    (container.open)(path, options, known)
}

pub fn borrowed(opened: &[Box<dyn Rows>]) -> Vec<&dyn Rows> {
    opened.iter().map(AsRef::as_ref).collect()
}

fn check_columns(count: usize) -> Result<()> {
    data::check_size(count as f64, MOST_COLUMNS, "columns")
}

/// What a file that is about one host calls it. Only a data file's endings go: `db.example.org.csv.gz` is
/// `db.example.org`.
pub fn host_named_by(path: &Path) -> String {
    let endings = CONTAINERS.iter().flat_map(|container| container.endings).chain(&TEXT_ENDINGS);
    if is_piped(path) { "host".into() } else { without_endings(&unpacked_name(path), endings) }
}
