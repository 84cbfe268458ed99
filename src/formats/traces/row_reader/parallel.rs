//! Reading on several threads, a column at a time. No fault is shown from here: a reading in order then places it.

use rayon::prelude::*;

use super::RowReader;
use crate::context::{Result, ensure, interrupt};
use crate::formats::rows::batch::{Batch, BatchColumn};
use crate::formats::rows::row::{Row, Rows, Share, bare};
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

    /// The usual cells of each column are read together. The others are then read one by one, and fill the gaps.
    fn add_batch(&mut self, batch: &Batch) -> Result<()> {
        let mut starts = self.read_starts(batch)?;
        let ends = self.read_ends(batch, &mut starts)?;
        let (states, hosts) = (self.read_states(batch)?, self.read_hosts(batch)?);
        self.log.expect_rows_of(hosts.iter().map(|&host| host as usize));
        let entries =
            starts.iter().zip(&ends).zip(&states).map(|((&start, &end), &state)| Entry::span(start, end, state));
        let entries = hosts.iter().map(|&host| host as usize).zip(entries);
        if !self.has_details() && self.columns.attributes.is_empty() && !self.log.is_seeking() {
            self.log.push_all(entries);
            return Ok(());
        }
        for (row, (host, entry)) in batch.rows().zip(entries) {
            let entry = self.completed(row, entry)?;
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

    fn read_starts(&mut self, batch: &Batch) -> Result<Vec<f64>> {
        let column = self.whole_times(batch, 0);
        let mut starts = self.times.read_usual(column, batch.len());
        for (index, start) in starts.iter_mut().enumerate().filter(|(_, start)| start.is_nan()) {
            let time = match column.map(|column| (column, column.typed(index))) {
                Some((_, Some(value))) => self.times.read_typed(value),
                Some((column, None)) => {
                    Some(self.times.read(bare(column.text(index), batch.is_delimited), self.semicolons)?)
                }
                None => None,
            };
            *start = if let Some(time) = time { time } else { self.start_of(batch.row(index))? };
        }
        Ok(starts)
    }

    fn read_ends(&mut self, batch: &Batch, starts: &mut [f64]) -> Result<Vec<f64>> {
        let column = self.whole_times(batch, 1);
        let mut ends = self.times.read_usual(column, batch.len());
        let spans = starts.iter_mut().zip(&mut ends).enumerate();
        for (index, (start, end)) in spans.filter(|(_, (start, end))| end.is_nan() || end < start) {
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
        Ok(ends)
    }

    fn read_states(&mut self, batch: &Batch) -> Result<Vec<State>> {
        let known = self.columns.state.map(|column| self.states.read_known(&batch.columns[column], batch.len()));
        with_gaps_filled(batch, known, |row| self.state_of(row))
    }

    fn read_hosts(&mut self, batch: &Batch) -> Result<Vec<u32>> {
        let known = match self.columns.host[..] {
            [column] => Some(self.known_hosts.get_all(&batch.columns[column], batch.len())),
            _ => None,
        };
        with_gaps_filled(batch, known, |row| self.host_of(row).map(|host| host as u32))
    }
}

/// A value for each row. Those that are not `known` are `read`.
fn with_gaps_filled<T: Copy>(
    batch: &Batch,
    known: Option<Vec<Option<T>>>,
    mut read: impl FnMut(Row) -> Result<T>,
) -> Result<Vec<T>> {
    let mut known = known.unwrap_or_else(|| vec![None; batch.len()]);
    for (index, gap) in known.iter_mut().enumerate().filter(|(_, value)| value.is_none()) {
        *gap = Some(read(batch.row(index))?);
    }
    Ok(known.into_iter().map(|value| value.expect("every gap was filled")).collect())
}
