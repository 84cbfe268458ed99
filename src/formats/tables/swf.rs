//! The Standard Workload Format of the Parallel Workloads Archive: 18 numbers for each job, with -1 for unknown.

use std::path::Path;

use crate::context::{Result, ensure, error, warn, words};
use crate::data::{self, Column, Table, Unit};
use crate::formats::cells::numbers;
use crate::formats::files::paths::files_at;
use crate::formats::files::text_file::TextFile;
use crate::formats::rows::options::TextOptions;
use crate::formats::rows::tally::Tally;

const FIELDS: usize = 18;
const SUBMITTED: usize = 1;
const RUNTIME: usize = 3;
const PROCESSORS: usize = 4;
const PROCESSORS_REQUESTED: usize = 7;
const STATUS: usize = 10;

const COLUMNS: [(&str, usize, Unit); 10] = [
    ("job", 0, Unit::Integer),
    ("arrival", SUBMITTED, Unit::Seconds),
    ("tasks", PROCESSORS, Unit::Count),
    ("runtime", RUNTIME, Unit::Seconds),
    ("wait", 2, Unit::Seconds),
    ("requested_time", 8, Unit::Seconds),
    ("status", STATUS, Unit::Integer),
    ("user", 11, Unit::Integer),
    ("group", 12, Unit::Integer),
    ("queue", 14, Unit::Integer),
];

pub fn read(path: &Path, text: &TextOptions, skip_bad_rows: bool) -> Result<Table> {
    let files = files_at(path)?;
    ensure!(
        files.len() == 1,
        "{} is {}; each log has its own clock, so read one at a time",
        path.display(),
        words::count(files.len(), "file")
    );
    let source = TextFile::new(&files[0], text.encoding);
    let (mut columns, mut tally) = (COLUMNS.map(|_| Vec::new()), Tally::new(skip_bad_rows));
    let (mut incomplete, mut parts, mut start) = (0, 0, None);
    source.each_line(|number, line| {
        let line = line.trim();
        if let Some(comment) = line.strip_prefix([';', '#']) {
            start =
                comment.trim().strip_prefix("UnixStartTime:").and_then(|time| numbers::plain(time.trim())).or(start);
        } else if !line.is_empty() {
            let outcome = fields(line).map(|job| match job {
                // These lines are the stints of a pre-empted job, which also has a line for the whole.
                _ if (2.0..=4.0).contains(&job[STATUS]) => parts += 1,
                _ if [SUBMITTED, RUNTIME, PROCESSORS].iter().any(|&field| job[field].is_nan()) => incomplete += 1,
                _ => columns.iter_mut().zip(COLUMNS).for_each(|(values, (_, field, _))| values.push(job[field])),
            });
            tally.count(outcome, || source.place(number))?;
            data::check_size((tally.rows * COLUMNS.len()) as f64, data::MOST_VALUES, "cells")?;
        }
        Ok(true)
    })?;
    tally.finish()?;
    ensure!(!columns[0].is_empty(), "{} has no job with a submit time, a run time and processors", path.display());
    for (count, why) in [
        (incomplete, "for lack of a submit time, a run time or processors"),
        (parts, "as parts of jobs that were pre-empted"),
    ] {
        if count > 0 {
            warn(format!(
                "left out {} of {} {why}",
                words::count(count, "line"),
                words::grouped(&tally.rows.to_string())
            ));
        }
    }
    let dates =
        start.map(|start| ("submitted", Column::numbers(columns[1].iter().map(|arrival| start + arrival), Unit::Date)));
    let named = COLUMNS.iter().zip(columns).map(|(&(name, _, unit), values)| (name, Column::numbers(values, unit)));
    Table::of(named.chain(dates)).sorted(&["arrival".into()], false)
}

/// What is unknown is NaN.
fn fields(line: &str) -> Result<[f64; FIELDS]> {
    let found = line.split_whitespace().count();
    ensure!(
        found == FIELDS,
        "a job of the Standard Workload Format has {FIELDS} numbers between spaces, but this line has {found}"
    );
    let mut job = [f64::NAN; FIELDS];
    for (field, text) in job.iter_mut().zip(line.split_whitespace()) {
        let number = numbers::plain(text).ok_or_else(|| error!("`{}` is not a number", words::shorten(text)))?;
        *field = if number < 0.0 { f64::NAN } else { number };
    }
    job[PROCESSORS] =
        [job[PROCESSORS], job[PROCESSORS_REQUESTED]].into_iter().find(|&count| count > 0.0).unwrap_or(f64::NAN);
    let processors = job[PROCESSORS];
    ensure!(processors.is_nan() || processors.fract() == 0.0, "the number of processors is not a whole number");
    Ok(job)
}
