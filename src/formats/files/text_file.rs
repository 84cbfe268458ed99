//! From a path to lines of text.

use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;
use serde::de::DeserializeOwned;

use super::unpack;
use crate::context::{Error, Place, Result, error};

pub const LONGEST_LINE: usize = 64 << 20;
const BUFFER: usize = 1 << 16;

/// A text file, which can be read more than once.
#[derive(Debug, Clone)]
pub struct TextFile {
    pub path: PathBuf,
    encoding: Option<&'static Encoding>,
}

impl TextFile {
    pub fn new(path: &Path, encoding: Option<&'static Encoding>) -> Self {
        Self { path: path.into(), encoding }
    }

    /// As UTF-8.
    pub fn text(&self) -> Result<impl Read + Send + use<>> {
        Ok(DecodeReaderBytesBuilder::new()
            .encoding(self.encoding.filter(|&encoding| encoding != encoding_rs::UTF_8))
            .bom_override(true)
            .utf8_passthru(true)
            .strip_bom(true)
            .build(unpack::bytes(&self.path)?))
    }

    /// UTF-8 in which every line ends in a line feed alone.
    pub fn open(&self) -> Result<impl Read + Send + use<>> {
        Ok(LineFeeds { text: self.text()?, after_carriage_return: false, line_length: 0 })
    }

    /// Enough of the start to tell a format by.
    pub fn opening(&self) -> Result<String> {
        let mut start = Vec::new();
        self.open()?.take(4096).read_to_end(&mut start).map_err(|cause| self.read_fault(&cause))?;
        Ok(String::from_utf8_lossy(&start).into())
    }

    /// The file as one JSON document of a known form, which `what` names.
    pub fn json<T: DeserializeOwned>(&self, what: &str) -> Result<T> {
        serde_json::from_reader(BufReader::new(self.text()?)).map_err(|cause| match cause.is_data() {
            true => error!(
                WrongFormat,
                "{} is not {what}: {}",
                self.path.display(),
                cause.to_string().chars().take(200).collect::<String>()
            ),
            false => self.json_fault(cause),
        })
    }

    pub fn json_fault(&self, cause: serde_json::Error) -> Error {
        let (name, words) = (self.path.display(), cause.to_string().chars().take(200).collect::<String>());
        let line = Some(cause.line()).filter(|&line| line > 0);
        let fault = match cause.classify() {
            serde_json::error::Category::Io => self.read_fault(&cause.into()),
            serde_json::error::Category::Eof => error!("{name}: the JSON is cut short, at line {}", cause.line()),
            _ if words.starts_with("recursion limit") => {
                error!(PastLimit, "{name}: the JSON is nested deeper than the limit of 128 levels")
            }
            _ if words.starts_with("invalid unicode") => self.not_text(cause.line()),
            _ => error!("{name} cannot be read as JSON: {words}"),
        };
        fault.at_line(Some(self.path.clone()), line)
    }

    /// Calls `visit` with each line's number and text until it returns false. Joined files keep no byte-order marks.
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
            if !visit(number, line.trim_start_matches('\u{feff}').trim_end_matches('\n'))? {
                break;
            }
        }
        Ok(())
    }

    pub fn place(&self, line: usize) -> Place {
        Place::in_file(&self.path, "line", line)
    }

    pub fn not_text(&self, line: usize) -> Error {
        error!(
            "this is not UTF-8 text; if the file is text in another encoding, name it, as in `encoding: \
             \"windows-1252\"`"
        )
        .at_row(self.place(line))
    }

    pub fn read_fault(&self, cause: &io::Error) -> Error {
        unpack::fault(&self.path, cause)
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
