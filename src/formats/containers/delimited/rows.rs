//! The rows of delimited text.

use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use csv::StringRecord;

use super::plain;
use crate::context::{Place, Result, ensure, error, warn};
use crate::formats::containers::dialect::{self, Dialect};
use crate::formats::containers::line_blocks::{self, LineBlocks};
use crate::formats::containers::marks::Marks;
use crate::formats::containers::{host_named_by, recordings};
use crate::formats::files::text_file::TextFile;
use crate::formats::rows::batch::Batch;
use crate::formats::rows::options::TextOptions;
use crate::formats::rows::row::{Cells, Row, Rows, Share, Shares};

/// A last line of our own. The csv crate lets an unclosed quote swallow the rest of a file in silence.
const END_MARK: &str = "\u{1}";

#[derive(Debug)]
pub struct Delimited {
    source: TextFile,
    dialect: Dialect,
    has_quoting: bool,
    /// The last line, if its writer was stopped within it.
    cut_line: Option<usize>,
}

impl Delimited {
    pub fn open(path: &Path, options: &TextOptions, known: &dyn Fn(&str) -> bool) -> Result<Self> {
        const ENOUGH_BYTES: usize = 1 << 20;
        const MOST_BLANK_LINES: usize = 100_000;
        let source = TextFile::new(path, options.encoding);

        let (mut lines, mut filled, mut bytes) = (Vec::new(), 0, 0);
        source.each_line(|number, line| {
            if number > options.skip_lines.unwrap_or(0) && !line.trim().is_empty() && !line.starts_with('#') {
                (filled, bytes) = (filled + 1, bytes + line.len());
            }
            lines.push(line.to_owned());
            Ok(filled < dialect::ENOUGH_LINES && (bytes < ENOUGH_BYTES || filled < 3) && lines.len() < MOST_BLANK_LINES)
        })?;
        let dialect = dialect::sniff(&lines, options, known).map_err(|fault| fault.at(path.display()))?;
        let cut_line = recordings::cut_line(&source, &dialect.header, dialect.separator)?;
        cut_line.inspect(|&line| warn(format!("{}: the last row is cut short, and was left out", source.place(line))));
        Ok(Self { source, dialect, has_quoting: !options.has_no_quoting, cut_line })
    }

    /// The text below the header.
    fn body(&self) -> Result<impl BufRead + Send + use<>> {
        let mut text = BufReader::new(self.source.open()?);
        for _ in 0..self.dialect.preamble {
            text.skip_until(b'\n').map_err(|cause| self.source.read_fault(&cause))?;
        }
        Ok(text)
    }

    fn is_data(&self, row: Row) -> bool {
        self.dialect.is_data(row.cells) && self.cut_line != Some(row.number)
    }

    fn is_all_data(&self, batch: &Batch) -> bool {
        let is_data =
            |index| self.dialect.surely_starts_data(batch.columns[0].text(index)) || self.is_data(batch.row(index));
        (0..batch.len()).all(is_data) && self.cut_line.is_none_or(|line| !batch.numbers.contains(&line))
    }

    /// The scanner for any text, quoted or not.
    fn scan_text(&self, text: impl Read, lines_above: usize, visit: &mut dyn FnMut(Row) -> Result<bool>) -> Result<()> {
        let separator = self.dialect.separator;
        let ending = format!("\n{END_MARK}\n");
        let mut reader =
            dialect::reader(separator).quoting(self.has_quoting).from_reader(text.chain(ending.as_bytes()));
        let mut record = StringRecord::new();
        loop {
            let lines_before = reader.position().line() as usize;
            let outcome = reader.read_record(&mut record);
            let last_line = lines_above + reader.position().line() as usize - 1;
            match outcome.map_err(csv::Error::into_kind) {
                Ok(more) => ensure!(more, "{}: the file ends inside a quoted value", self.name()),
                Err(csv::ErrorKind::Io(cause)) => return Err(self.source.read_fault(&cause)),
                Err(csv::ErrorKind::Utf8 { .. }) => return Err(self.source.not_text(last_line)),
                Err(other) => return Err(error!("{other:?}").at_row(self.place(last_line))),
            }
            if record.as_slice() == END_MARK {
                return reader.records().next().map_or(Ok(()), |_| Err(self.source.not_text(last_line)));
            }
            let spans_lines = last_line > lines_above + lines_before;
            let number = last_line - if spans_lines { record.as_slice().matches('\n').count() } else { 0 };
            if spans_lines && record.as_slice().ends_with(&ending) {
                return Err(error!("a quote opens here and never closes").at_row(self.place(number + 1)));
            }
            dialect::close_up(&mut record, separator);
            let row = Row { number, cells: Cells::Record(&record), is_delimited: true };
            if self.is_data(row) && !visit(row)? {
                return Ok(());
            }
        }
    }
}

impl Rows for Delimited {
    fn name(&self) -> String {
        self.source.path.display().to_string()
    }

    fn host_name(&self) -> String {
        host_named_by(&self.source.path)
    }

    fn header(&self) -> &[String] {
        &self.dialect.header
    }

    fn place(&self, number: usize) -> Place {
        self.source.place(number)
    }

    fn has_semicolons(&self) -> bool {
        self.dialect.separator == b';'
    }

    fn scan(&self, visit: &mut dyn FnMut(Row) -> Result<bool>) -> Result<()> {
        self.scan_text(self.body()?, self.dialect.preamble, visit)
    }

    fn shares(&self) -> Option<Box<dyn Shares + '_>> {
        let body = line_blocks::has_several(&self.source).then(|| self.body())?.ok()?;
        Some(Box::new(SharedLines(self, LineBlocks::new(body, self.dialect.preamble))))
    }
}

struct SharedLines<'a>(&'a Delimited, LineBlocks);

impl Shares for SharedLines<'_> {
    fn scan(&self, visit: &mut dyn FnMut(Share) -> Result<()>) -> Result<()> {
        let (Self(file, blocks), mut marks) = (self, Marks::default());
        blocks.take_each(&mut |block, lines_above| match plain::batch(
            block,
            lines_above,
            file.dialect.separator,
            file.header().len(),
            &mut marks,
        ) {
            Some(batch) if file.is_all_data(&batch) => visit(Share::Batch(&batch)),
            _ => file.scan_text(block, lines_above, &mut |row| visit(Share::Row(row)).map(|()| true)),
        })
    }
}
