//! From lines to the cells of each job. sacct escapes nothing, so a cell may hold the delimiter or a line break.

use std::ops::Range;

use super::header::{Field, Header, bare};
use super::values;
use crate::context::{Result, bail, ensure, error, interrupt, words};
use crate::formats::files::text_file::TextFile;
use crate::formats::rows::times::TimeReader;

const MOST_DELIMITERS_IN_CELLS: usize = 2000;

pub struct Records<'a> {
    pub header: &'a Header,
    /// Only tries cells, and counts none.
    pub times: TimeReader<'a>,
}

impl Records<'_> {
    /// Calls `visit` with the number of each record's first line, and its text.
    pub fn each(&self, file: &TextFile, mut visit: impl FnMut(usize, &str) -> Result<()>) -> Result<()> {
        let Header { delimiter, fields, .. } = self.header;
        let has_free_text = fields.contains(&Field::FreeText);
        // A record with too few delimiters so far: its first line, its text, and how many it has.
        let mut open: Option<(usize, String, usize)> = None;
        let mut may_go_on = false;
        file.each_line(|number, line| {
            interrupt::check()?;
            let is_blank = || line.split(delimiter).all(|cell| bare(cell.trim_matches('\u{1a}')).is_empty());
            if number <= self.header.line || line == self.header.text || (open.is_none() && is_blank()) {
                return Ok(true);
            }
            let count = line.matches(delimiter).count();
            let is_whole = |count: usize| count + 1 >= fields.len();
            let starts_record = || self.starts_record(line);
            if let Some((first, mut text, so_far)) = open.take() {
                let is_in_first_cell = so_far == 0 && fields[0] == Field::FreeText;
                if is_whole(count) && starts_record() && !is_in_first_cell {
                    visit(first, &text)?;
                } else {
                    text.extend(["\n", line]);
                    if is_whole(so_far + count) {
                        visit(first, &text)?;
                    } else {
                        open = Some((first, text, so_far + count));
                    }
                    return Ok(true);
                }
            }
            if may_go_on && !is_whole(count) && !starts_record() {
                return Ok(true);
            }
            if is_whole(count) || !has_free_text {
                visit(number, line)?;
            } else {
                open = Some((number, line.into(), count));
            }
            may_go_on = fields.last() == Some(&Field::FreeText);
            Ok(true)
        })?;
        open.map_or(Ok(()), |(first, text, _)| visit(first, &text))
    }

    fn starts_record(&self, line: &str) -> bool {
        let first = line.split(&self.header.delimiter).next().unwrap_or_default();
        line.contains(&self.header.delimiter) && values::fits(self.header.fields[0], bare(first), &self.times)
    }

    /// One for each column.
    pub fn cells<'t>(&self, record: &'t str) -> Result<Vec<&'t str>> {
        let Header { delimiter, fields, .. } = self.header;
        let cells: Vec<&str> = record.split(delimiter).map(bare).collect();
        ensure!(
            cells.len() >= fields.len(),
            "the row has {} but the header has {}; it seems to have been cut short",
            words::count(cells.len(), "cell"),
            fields.len()
        );
        if cells.len() > fields.len() {
            return self.only_reading(record, cells.len() - fields.len());
        }
        ensure!(fields.last() != Some(&Field::Nothing) || cells[cells.len() - 1].is_empty(), "{}", self.too_many());
        Ok(cells)
    }

    /// Finds every way to share the pieces out so that each column gets a value of its kind. The ways must agree on
    /// the columns that are read.
    fn only_reading<'t>(&self, record: &'t str, surplus: usize) -> Result<Vec<&'t str>> {
        let Header { delimiter, fields, .. } = self.header;
        ensure!(
            surplus <= MOST_DELIMITERS_IN_CELLS,
            PastLimit,
            "the row's values hold the delimiter more than the limit of {MOST_DELIMITERS_IN_CELLS} times"
        );
        let later_starts = record.match_indices(delimiter).map(|(at, _)| at + delimiter.len());
        let starts: Vec<usize> = [0].into_iter().chain(later_starts).chain([record.len() + delimiter.len()]).collect();
        let text = |pieces: &Range<usize>| bare(&record[starts[pieces.start]..starts[pieces.end] - delimiter.len()]);

        // The runs of pieces that each column could take, given the columns before it.
        let mut choices: Vec<Vec<Range<usize>>> = Vec::new();
        let mut firsts = vec![0];
        for (column, &field) in fields.iter().enumerate() {
            let (longest, last_end) = (self.most_pieces(field), column + 1 + surplus);
            let runs = firsts.iter().flat_map(|&first: &usize| {
                (first + 1..=last_end.min(first.saturating_add(longest))).map(move |end| first..end)
            });
            let fitting: Vec<_> = runs.filter(|run| values::fits(field, text(run), &self.times)).collect();
            firsts = distinct(fitting.iter().map(|run| run.end));
            choices.push(fitting);
            interrupt::check()?;
        }

        let mut cells = vec![""; fields.len()];
        let mut ends = vec![starts.len() - 1];
        for (column, runs) in choices.iter_mut().enumerate().rev() {
            runs.retain(|run| ends.binary_search(&run.end).is_ok());
            cells[column] = text(runs.first().ok_or_else(|| error!("{}", self.too_many()))?);
            if fields[column].is_read() && runs.iter().any(|run| text(run) != cells[column]) {
                bail!(
                    "a value holds the delimiter `{}`, so that the row can be read in more than one way. Leave JobName \
                     and other free text out of sacct's columns, or give it a --delimiter that no value holds",
                    words::shorten(delimiter)
                );
            }
            ends = distinct(runs.iter().map(|run| run.start));
        }
        Ok(cells)
    }

    /// Into how many pieces the delimiter could cut a value of this kind.
    fn most_pieces(&self, field: Field) -> usize {
        let delimiter = self.header.delimiter.as_str();
        let is_in = |characters: &str| delimiter.len() == 1 && characters.contains(delimiter);
        match field {
            Field::FreeText => usize::MAX,
            Field::Hosts | Field::Job | Field::Resources | Field::Other if is_in(",:-_.=/+") => usize::MAX,
            Field::Submit | Field::Start | Field::End | Field::Limit if is_in(" ,:-./") => 7,
            Field::State | Field::Hosts if is_in(" _") => 3,
            // A job that has not started may name several partitions.
            Field::Partition if is_in(",") => usize::MAX,
            Field::User | Field::Account | Field::Partition | Field::Cluster if is_in("-_.") => 7,
            _ => 1,
        }
    }

    fn too_many(&self) -> String {
        format!(
            "the row has more cells than the header, and no value that could hold the delimiter `{}` explains that",
            words::shorten(&self.header.delimiter)
        )
    }
}

fn distinct(positions: impl Iterator<Item = usize>) -> Vec<usize> {
    let mut positions = Vec::from_iter(positions);
    positions.sort_unstable();
    positions.dedup();
    positions
}
