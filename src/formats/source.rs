//! From a path to lines of text.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::read::MultiGzDecoder;

use super::extension;
use crate::context::progress::Progress;
use crate::context::{Error, Result, bail, ensure, error, interrupt, warn};

pub const LONGEST_LINE: usize = 64 << 20;
const BUFFER: usize = 1 << 16;

/// A path as people type it, where `~/` is their home.
pub fn typed_path(text: &str) -> PathBuf {
    text.strip_prefix("~/").zip(dirs::home_dir()).map_or_else(|| text.into(), |(rest, home)| home.join(rest))
}

/// A file, the files of a folder, or those that match a pattern, in order of name.
pub fn files_at(path: &Path) -> Result<Vec<PathBuf>> {
    let pattern = path.to_str().filter(|text| text.contains(['*', '?', '[']) && !path.exists());
    let found: Vec<PathBuf> = if let Some(pattern) = pattern {
        let matches =
            glob::glob(pattern).map_err(|cause| error!("`{pattern}` is not a valid pattern: {}", cause.msg))?;
        matches
            .map(|found| found.map_err(|cause| Error::io("read", cause.path(), cause.error())))
            .collect::<Result<_>>()?
    } else if path.is_dir() {
        let listing = path.read_dir().and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
        listing.map_err(|cause| Error::io("read", path, &cause))?
    } else {
        return Ok(vec![path.into()]);
    };
    let is_aside = |name: &str| name.starts_with(['.', '~']) || name.starts_with("readme") || name.starts_with("licen");
    if let Some(inner) = found.iter().find(|entry| path.is_dir() && entry.is_dir() && !is_aside(&lowercase_name(entry)))
    {
        warn(format!(
            "folders such as {} were not read; the pattern \"{}/**/*\" includes them",
            inner.display(),
            path.display()
        ));
    }
    let mut files: Vec<PathBuf> =
        found.into_iter().filter(|file| !file.is_dir() && !is_aside(&lowercase_name(file))).collect();
    ensure!(!files.is_empty(), "there is no data file at {}", path.display());
    files.sort();
    Ok(files)
}

/// The file's name in lower case, without `.gz`.
pub fn lowercase_name(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    name.strip_suffix(".gz").unwrap_or(&name).into()
}

/// A text file, which can be read more than once.
#[derive(Debug, Clone)]
pub struct Source {
    pub path: PathBuf,
    encoding: Option<&'static Encoding>,
}

impl Source {
    pub fn new(path: &Path, encoding: Option<&'static Encoding>) -> Self {
        Self { path: path.into(), encoding }
    }

    /// UTF-8 in which every line ends in a line feed alone.
    pub fn open(&self) -> Result<impl Read + use<>> {
        let cannot_read = |cause| Error::io("read", &self.path, &cause);
        let metadata = self.path.metadata().map_err(cannot_read)?;
        ensure!(metadata.is_file(), "{} is not a regular file; save its contents to one first", self.path.display());
        let file = File::open(&self.path).map_err(cannot_read)?;
        let file = Metered {
            file,
            progress: Progress::start(&format!("reading {}", lowercase_name(&self.path)), metadata.len()),
        };
        let bytes: Box<dyn Read> =
            if extension(&self.path) == "gz" { Box::new(MultiGzDecoder::new(file)) } else { Box::new(file) };
        let encoding = self.encoding.filter(|&encoding| encoding != encoding_rs::UTF_8);
        let text = DecodeReaderBytesBuilder::new()
            .encoding(encoding)
            .bom_override(true)
            .utf8_passthru(true)
            .strip_bom(true)
            .build(bytes);
        Ok(LineFeeds { text, after_carriage_return: false, line_length: 0 })
    }

    /// Calls `visit` with each line's number and text until it returns false.
    pub fn each_line(&self, mut visit: impl FnMut(usize, &str) -> Result<bool>) -> Result<()> {
        let mut text = BufReader::with_capacity(BUFFER, self.open()?);
        let mut bytes = Vec::new();
        for number in 1.. {
            bytes.clear();
            if text.read_until(b'\n', &mut bytes).map_err(|cause| self.read_fault(&cause))? == 0 {
                break;
            }
            let Some(line) = str::from_utf8(&bytes).ok().filter(|line| !line.contains('\0')) else {
                return Err(self.not_text(number));
            };
            if !visit(number, line.trim_end_matches('\n'))? {
                break;
            }
        }
        Ok(())
    }

    pub fn place(&self, line: usize) -> String {
        format!("{}, line {line}", self.path.display())
    }

    pub fn not_text(&self, line: usize) -> Error {
        error!(
            "{}: this is not UTF-8 text; if the file is text in another encoding, name it, as in `encoding: \"windows-1252\"`",
            self.place(line)
        )
    }

    pub fn read_fault(&self, cause: &io::Error) -> Error {
        match interrupt::check() {
            Err(interrupted) => interrupted,
            _ if extension(&self.path) == "gz" && cause.kind() != io::ErrorKind::FileTooLarge => {
                error!("{} is damaged or incomplete as gzip: {cause}", self.path.display())
            }
            _ => Error::io("read", &self.path, cause),
        }
    }

    /// Refuses by name the formats that would otherwise be taken for odd delimited text.
    pub fn require_delimited(&self) -> Result<()> {
        let kind = extension(Path::new(&lowercase_name(&self.path)));
        if ["json", "jsonl", "ndjson", "xlsx", "xls", "ods", "parquet", "zst", "zip", "bz2", "xz", "tar"]
            .contains(&kind.as_str())
        {
            bail!("{}: .{kind} files cannot be read; save the data as CSV, plain or gzip", self.path.display());
        }
        Ok(())
    }
}

struct Metered {
    file: File,
    progress: Progress,
}

impl Read for Metered {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.file.read(buffer)?;
        self.progress.advance(length as u64).map_err(io::Error::other)?;
        Ok(length)
    }
}

/// The csv crate accepts all three line endings but counts only line feeds, and bounds no line.
struct LineFeeds<R> {
    text: R,
    after_carriage_return: bool,
    line_length: usize,
}

impl<R: Read> Read for LineFeeds<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let read = self.text.read(buffer)?;
            let mut kept = read;
            if self.after_carriage_return || memchr::memchr(b'\r', &buffer[..read]).is_some() {
                kept = 0;
                for index in 0..read {
                    let byte = buffer[index];
                    if !(byte == b'\n' && self.after_carriage_return) {
                        buffer[kept] = if byte == b'\r' { b'\n' } else { byte };
                        kept += 1;
                    }
                    self.after_carriage_return = byte == b'\r';
                }
            }
            self.line_length =
                memchr::memrchr(b'\n', &buffer[..kept]).map_or(self.line_length + kept, |feed| kept - feed);
            if self.line_length > LONGEST_LINE {
                return Err(io::Error::new(
                    io::ErrorKind::FileTooLarge,
                    format!("a line is longer than the limit of {} MiB", LONGEST_LINE >> 20),
                ));
            }
            if kept > 0 || read == 0 {
                return Ok(kept);
            }
        }
    }
}
