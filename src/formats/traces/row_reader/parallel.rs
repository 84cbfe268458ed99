//! Reading on several threads, a column at a time. No fault is shown from here: a reading in order then places it.

use rayon::prelude::*;

use super::RowReader;
use crate::context::{Result, ensure, interrupt};
use crate::formats::rows::batch::{Batch, BatchColumn};
use crate::formats::rows::row::{Rows, Share, bare};
use crate::formats::rows::spellings::Spellings;
use crate::formats::traces::options::FileLayout;
use crate::trace::{Entry, Layout, State};

impl RowReader<'_> {
    /// Adds all the rows and counts them, or adds none.
    pub fn add_in_parallel(&mut self, rows: &dyn Rows) -> Result<Option<usize>> {
        // Each thread has its own table of hosts, and more would only wait for the file.
        const MOST_THREADS: usize = 8;
        let counts_rows = self.layout == FileLayout::Matrix || self.layout.rules() == Layout::Lifetimes;
        let Some(shares) = (!counts_rows).then(|| rows.shares()).flatten() else {
            return Ok(None);
        };
        let read = |_| {
            let (states, lengths, name) = (self.states.clone(), self.lengths.clone(), self.name.clone());
            let (log, times, known_hosts) = (self.options.new_log(), self.times.afresh(), Spellings::default());
            let (mut own, mut count) = (Self { known_hosts, log, times, states, lengths, name, ..*self }, 0);
            shares.scan(&mut |share| own.add_share(share).map(|added| count += added)).ok()?;
            Some((own, count))
        };
        let threads = rayon::current_num_threads().min(MOST_THREADS);
        let readers: Option<Vec<(Self, usize)>> = (0..threads).into_par_iter().map(read).collect();
        interrupt::check()?;
        let Some(readers) = readers else { return Ok(None) };
        let Some(times) = readers.iter().try_fold(self.times.clone(), |all, (own, _)| all.joined(&own.times)) else {
            return Ok(None);
        };
        rows.scan(&mut |first| {
            self.warn_of_stray_clocks(first);
            Ok(false)
        })?;
        self.times = times;
        for (own, _) in &readers {
            self.states.absorb(&own.states);
            self.open_with_length += own.open_with_length;
            self.lengths.iter_mut().zip(&own.lengths).for_each(|(all, lengths)| all.absorb(lengths));
        }
        let count = readers.iter().map(|(_, count)| count).sum();
        self.log.absorb(readers.into_iter().map(|(own, _)| own.log).collect())?;
        Ok(Some(count))
    }

    /// Says how many rows there were.
    fn add_share(&mut self, share: Share) -> Result<usize> {
        let count = match share {
            Share::Row(row) => self.add_values(row).map(|()| self.log.note_row(row.number)).map(|()| 1),
            Share::Batch(batch) => self.add_batch(batch).map(|()| batch.len()),
        };
        ensure!(!self.times.needs_conventions, "the times need a survey");
        count
    }

    fn add_batch(&mut self, batch: &Batch) -> Result<()> {
        let mut entries = vec![Entry::span(0.0, 0.0, State::Unknown); batch.len()];
        self.read_starts(batch, &mut entries)?;
        self.read_ends(batch, &mut entries)?;
        self.read_states(batch, &mut entries)?;
        if self.has_details() {
            for (row, entry) in batch.rows().zip(&mut entries) {
                *entry = self.completed(row, *entry)?;
            }
        }
        let known = match self.columns.host[..] {
            [column] => self.known_hosts.get_all((0..batch.len()).map(|index| batch.columns[column].text(index))),
            _ => vec![None; batch.len()],
        };
        self.log.expect_rows_of(known.iter().flatten().map(|&host| host as usize));
        for ((row, entry), known) in batch.rows().zip(entries).zip(known) {
            let host = if let Some(host) = known { host as usize } else { self.host_of(row)? };
            self.push(row, host, entry);
            self.log.note_row(row.number);
        }
        Ok(())
    }

    /// The column of the start (side 0) or the end (side 1), if it holds the whole time.
    fn whole_times<'b>(&self, batch: &'b Batch, side: usize) -> Option<&'b BatchColumn<'b>> {
        let column = [self.columns.start, self.columns.end][side].filter(|_| self.columns.clocks[side].is_none())?;
        Some(&batch.columns[column])
    }

    fn read_starts(&mut self, batch: &Batch, entries: &mut [Entry]) -> Result<()> {
        let column = self.whole_times(batch, 0);
        for (index, entry) in entries.iter_mut().enumerate() {
            let time = match column.map(|column| (column, column.typed(index))) {
                Some((_, Some(value))) => self.times.read_typed(value),
                Some((column, None)) => {
                    Some(self.times.read(bare(column.text(index), batch.is_delimited), self.semicolons)?)
                }
                None => None,
            };
            entry.start = if let Some(time) = time { time } else { self.start_of(batch.row(index))? };
        }
        Ok(())
    }

    fn read_ends(&mut self, batch: &Batch, entries: &mut [Entry]) -> Result<()> {
        let column = self.whole_times(batch, 1);
        for (index, Entry { start, end, .. }) in entries.iter_mut().enumerate() {
            let time = match column.map(|column| (column, column.typed(index))) {
                Some((_, Some(value))) => self.times.read_typed_end(value, *start),
                Some((column, None)) => {
                    Some(self.times.read_end(bare(column.text(index), batch.is_delimited), *start, self.semicolons)?)
                }
                None => None,
            };
            (*start, *end) =
                if let Some(time) = time { (*start, time) } else { self.span_of(batch.row(index), *start)? };
            if end.is_infinite() {
                self.check_open(batch.row(index))?;
            }
        }
        Ok(())
    }

    fn read_states(&mut self, batch: &Batch, entries: &mut [Entry]) -> Result<()> {
        let column = self.columns.state.map(|column| &batch.columns[column]);
        for (index, entry) in entries.iter_mut().enumerate() {
            entry.state = match column {
                Some(column) => self.states.read(bare(column.text(index), batch.is_delimited))?,
                None => self.state_of(batch.row(index))?,
            };
        }
        Ok(())
    }
}
