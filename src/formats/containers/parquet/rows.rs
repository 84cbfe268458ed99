//! The rows of a Parquet file, whose columns are read in batches.

use std::fs::File;
use std::path::{Path, PathBuf};

use parquet::basic::ConvertedType;
use parquet::file::reader::{FileReader, SerializedFileReader};

use super::arrow_types::{self, Meaning};
use super::cells::{Decoded, FileColumn};
use crate::context::progress::Progress;
use crate::context::{Place, Result, warn, words};
use crate::formats::containers::parts::Parts;
use crate::formats::containers::{binary, check_columns, host_named_by};
use crate::formats::files::paths::lowercase_name;
use crate::formats::files::unpack;
use crate::formats::rows::batch::Batch;
use crate::formats::rows::row::{Row, Rows, Share, Shares};

pub struct Parquet {
    path: PathBuf,
    header: Vec<String>,
    /// One for each column of the header.
    read_columns: Vec<FileColumn>,
    /// The number of rows before each row group, and then that of all.
    rows_before: Vec<usize>,
}

fn decoding<T>(path: &Path, work: impl FnOnce() -> Decoded<T>) -> Result<T> {
    binary::decoding(path, "Parquet", work)
}

fn open_file(path: &Path) -> Result<SerializedFileReader<File>> {
    let file = unpack::seekable(path)?;
    let room = unpack::most_unpacked(file.metadata().map_or(0, |metadata| metadata.len()));
    let reader = decoding(path, || SerializedFileReader::new(file))?;
    // A run of equal values takes no room at all until it is decoded.
    let chunks = reader
        .metadata()
        .row_groups()
        .iter()
        .flat_map(|group| group.columns().iter().map(|chunk| (chunk, group.num_rows())));
    let size: f64 = chunks.map(|(chunk, rows)| chunk.uncompressed_size().max(rows) as f64).sum();
    if size > room as f64 { Err(unpack::fault(path, &unpack::grows_too_much())) } else { Ok(reader) }
}

impl Parquet {
    pub fn open(path: &Path) -> Result<Self> {
        let reader = open_file(path)?;
        let columns = reader.metadata().file_metadata().schema_descr().columns();
        check_columns(columns.len()).map_err(|fault| fault.at(path.display()))?;
        let (read_columns, lists): (Vec<usize>, Vec<usize>) =
            (0..columns.len()).partition(|&stored| columns[stored].max_rep_level() == 0);
        let mut lists: Vec<&String> =
            lists.iter().filter_map(|&stored| columns[stored].path().parts().first()).collect();
        lists.dedup();
        if !lists.is_empty() {
            warn(format!("{}: columns of lists or maps are not read: {}", path.display(), words::list(lists)));
        }
        let header = read_columns.iter().map(|&stored| columns[stored].path().string().trim().into()).collect();
        let meanings = binary::decoding(path, "Parquet", || arrow_types::meanings(reader.metadata().file_metadata()))?;
        let stored = |number: usize| FileColumn {
            number,
            column: columns[number].clone(),
            meaning: meanings.get(&columns[number].path().string()).copied(),
        };
        let mut rows_before = vec![0];
        for (number, group) in reader.metadata().row_groups().iter().enumerate() {
            rows_before.push((group.num_rows().max(0) as usize).saturating_add(rows_before[number]));
        }
        let read_columns = read_columns.into_iter().map(stored).collect();
        Ok(Self { path: path.into(), header, read_columns, rows_before })
    }

    fn groups(&self) -> usize {
        self.rows_before.len() - 1
    }

    fn progress(&self) -> Progress {
        Progress::start(&format!("reading {}", lowercase_name(&self.path)), self.rows_before[self.groups()] as u64)
    }

    /// Calls `visit` with each batch of a row group until it returns false, and says whether to go on.
    fn scan_group(
        &self,
        file: &SerializedFileReader<File>,
        group: usize,
        reads_all: bool,
        progress: &Progress,
        visit: &mut dyn FnMut(&Batch) -> Result<bool>,
    ) -> Result<bool> {
        let (start, end, size) =
            (self.rows_before[group], self.rows_before[group + 1], Batch::rows_for(self.header.len()));
        let group = decoding(&self.path, || file.get_row_group(group))?;
        let open = |stored: &FileColumn| stored.open(&*group, reads_all);
        let mut cursors: Vec<_> = decoding(&self.path, || self.read_columns.iter().map(open).collect())?;
        for before in (start..end).step_by(size) {
            let rows = size.min(end - before);
            let read = cursors.iter_mut().zip(&self.read_columns).map(|(cursor, stored)| stored.read(cursor, rows));
            let columns = decoding(&self.path, || read.collect())?;
            if !visit(&Batch::of_values(before + 1..before + 1 + rows, columns))? {
                return Ok(false);
            }
            progress.advance(rows as u64)?;
        }
        Ok(true)
    }
}

impl Rows for Parquet {
    fn name(&self) -> String {
        self.path.display().to_string()
    }

    fn host_name(&self) -> String {
        host_named_by(&self.path)
    }

    fn header(&self) -> &[String] {
        &self.header
    }

    fn place(&self, number: usize) -> Place {
        Place::in_file(&self.path, "row", number)
    }

    fn is_text(&self, column: usize) -> bool {
        self.read_columns[column].is_text()
    }

    fn is_duration(&self, column: usize) -> bool {
        let stored = &self.read_columns[column];
        matches!(stored.meaning, Some(Meaning::Duration(_)))
            || stored.column.converted_type() == ConvertedType::INTERVAL
    }

    fn scan(&self, visit: &mut dyn FnMut(Row) -> Result<bool>) -> Result<()> {
        let (file, progress) = (open_file(&self.path)?, self.progress());
        for group in 0..self.groups() {
            if !self.scan_group(&file, group, false, &progress, &mut |batch| batch.scan(visit))? {
                break;
            }
        }
        Ok(())
    }

    fn shares(&self) -> Option<Box<dyn Shares + '_>> {
        const FEWEST_ROWS: usize = 10_000;
        let shared = || SharedGroups(self, Parts::new(self.groups()), self.progress());
        (self.rows_before[self.groups()] >= FEWEST_ROWS).then(|| Box::new(shared()) as Box<dyn Shares>)
    }
}

struct SharedGroups<'a>(&'a Parquet, Parts, Progress);

impl Shares for SharedGroups<'_> {
    fn scan(&self, visit: &mut dyn FnMut(Share) -> Result<()>) -> Result<()> {
        let Self(source, groups, progress) = self;
        // Threads that shared an open file would move each other's place in it.
        let file = open_file(&source.path)?;
        let mut share = |batch: &Batch| batch.share(visit).map(|()| true);
        groups.take_each(|group| source.scan_group(&file, group, true, progress, &mut share).map(drop))
    }
}
