//! The samples of measuring tasks: a host, a task, a time and the operations done by then since the last.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::Path;

use crate::context::{ErrorKind, Result, ensure, error, words};
use crate::data::{Record, Table, Value};
use crate::formats::cells::numbers::{self, Decimal, DecimalEvidence};
use crate::formats::containers;
use crate::formats::files::faults::{reading, reading_rows};
use crate::formats::files::paths::files_at;
use crate::formats::rows::choice::RowChoice;
use crate::formats::rows::column_names::{HOST, Role, TIME, check_unit_in_name, key};
use crate::formats::rows::conventions::Evidence;
use crate::formats::rows::finder::Finder;
use crate::formats::rows::of_table::TableRows;
use crate::formats::rows::options::{ColumnRef, TextOptions, TimeOptions};
use crate::formats::rows::row::{Row, Rows, is_blank, own_hosts, warn_of_stray_times};
use crate::formats::rows::tally::Tally;
use crate::formats::rows::time_units::warn_of_unlikely_unit;
use crate::formats::rows::times::TimeReader;
use crate::trace::Years;
use crate::trace::calendar::covers;
use crate::trace::work::{Cleaning, WorkLog, WorkSample, WorkTrace};

const TASK: Role = &["task", "taskid", "taskname", "job", "jobid", "run", "runid"];
const OPERATIONS: Role = &["operations", "ops", "work", "iterations"];
const END_TIME: Role = &["time", "end", "endtime"];
const SPEED: Role = &["speed"];

#[derive(Debug, Clone)]
pub struct WorkOptions {
    /// An empty list says that each file is one host.
    pub host: Option<Vec<ColumnRef>>,
    pub task: Option<ColumnRef>,
    pub time: Option<ColumnRef>,
    /// The time of day, where it has a column of its own.
    pub clock: Option<ColumnRef>,
    pub operations: Option<ColumnRef>,
    pub speed_column: Option<ColumnRef>,
    pub speed: Option<f64>,
    pub choice: RowChoice,
    pub skip_bad_rows: bool,
    pub text: TextOptions,
    pub times: TimeOptions,
    pub cleaning: Cleaning,
}

struct Columns {
    host: Vec<usize>,
    task: Option<usize>,
    time: usize,
    clock: Option<usize>,
    operations: usize,
    speed: Option<usize>,
}

pub fn read_work(path: &Path, options: &WorkOptions) -> Result<WorkTrace> {
    reading(path, || {
        let is_wanted =
            |cell: &str| [HOST, TASK, TIME, OPERATIONS].iter().any(|role| role.contains(&key(cell).0.as_str()));
        let opened = containers::open_all(&files_at(path)?, &options.text, &is_wanted)?;
        options
            .choice
            .apply(&containers::borrowed(&opened), |chosen| read(chosen, path.display().to_string().into(), options))
    })
}

pub fn work_from_table(table: &Table, options: &WorkOptions) -> Result<WorkTrace> {
    reading_rows(|| {
        ensure!(!table.is_empty(), "there are no rows of data");
        options.choice.apply(&[&TableRows::new(table)], |chosen| read(chosen, Value::Missing, options))
    })
}

impl Columns {
    fn of(rows: &dyn Rows, options: &WorkOptions) -> Result<Self> {
        let finder = Finder::new(rows);
        let operations = finder.require(OPERATIONS, &options.operations).map_err(|fault| {
            // Without this column, the file is some other kind of log.
            if finder.has(OPERATIONS, &options.operations) { fault } else { fault.with_kind(ErrorKind::WrongFormat) }
        })?;
        finder.check_whole_time(&options.time)?;
        let time_names = if finder.find(TIME, None).is_ok_and(|found| found.is_none()) { END_TIME } else { TIME };
        Ok(Self {
            host: options
                .host
                .as_ref()
                .map_or_else(|| finder.find(HOST, None).map(Vec::from_iter), |given| finder.all(given))?,
            task: finder.find(TASK, options.task.as_ref())?,
            time: finder.require(time_names, &options.time)?.unwrap_or_default(),
            clock: options.clock.as_ref().map(|clock| rows.position(clock)).transpose()?,
            operations: operations.unwrap_or_default(),
            speed: finder.find(SPEED, options.speed_column.as_ref())?.filter(|_| options.speed.is_none()),
        })
    }
}

fn read(sources: &[&dyn Rows], source: Value, options: &WorkOptions) -> Result<WorkTrace> {
    let (mut time_evidence, mut decimal_evidence) = (Evidence::default(), DecimalEvidence::default());
    let mut parts = Vec::new();
    for &rows in sources {
        let (columns, mut last_row) = (Columns::of(rows, options).map_err(|fault| fault.at(rows.name()))?, 0);
        rows.scan(&mut |row| {
            last_row = row.number;
            time_evidence.observe_cell(rows, row, Some(columns.time), &options.times);
            for text in [Some(columns.operations), columns.speed].into_iter().filter_map(|column| row.untyped(column?))
            {
                decimal_evidence.observe(text, rows.has_semicolons(), || rows.place(row.number));
            }
            Ok(true)
        })?;
        parts.push((columns, last_row));
    }
    let (conventions, decimal) = time_evidence.decide_with_values(&decimal_evidence, options.text.decimal)?;
    let mut times = TimeReader::new(&options.times, Some(conventions));
    let (mut log, mut tally) = (WorkLog::default(), Tally::new(options.skip_bad_rows));
    let mut years = Years::default();
    for ((&rows, (columns, last_row)), mut host) in sources.iter().zip(&parts).zip(own_hosts(sources)) {
        tally.scan_log(rows, *last_row, |row| {
            row.check_width(rows.header())?;
            let task = columns.task.map(|column| row.cell(column, rows.header())).transpose()?;
            ensure!(task.is_none_or(|task| !is_blank(task)), "the task is missing");
            let sample = WorkSample {
                time: times.read_cell(rows, row, columns.time, columns.clock)?,
                operations: amount(rows, row, columns.operations, decimal)?,
                task: task.map(|task| BuildHasherDefault::<DefaultHasher>::default().hash_one(task)),
            };
            let speed = columns
                .speed
                .filter(|&column| row.typed(column).is_some() || !row.get(column).is_none_or(numbers::is_missing));
            let speed = speed.map(|column| amount(rows, row, column, decimal)).transpose()?.or(options.speed);
            if options.cleaning.campaigns.as_ref().is_none_or(|campaigns| covers(campaigns, sample.time)) {
                years.add(sample.time, (rows, row.number));
            }
            log.push(row.host(&columns.host, rows.header(), &mut host)?, sample, speed)
        })?;
        if times.saw_numbers() {
            check_unit_in_name(&rows.header()[columns.time], &options.times).map_err(|fault| fault.at(rows.name()))?;
        }
    }
    warn_of_stray_times(&years);
    let place = if sources.len() == 1 { sources[0].name() } else { source.brief() };
    let finished =
        times.finish().and_then(|spelling| Ok((spelling, tally.finish().and_then(|()| log.clean(&options.cleaning))?)));
    let (spelling, (work, step)) = finished.map_err(|fault| fault.at(place))?;
    if options.times.unit.is_none() && times.saw_numbers() {
        warn_of_unlikely_unit(work.trace().window());
    }
    let reading = Record::new()
        .with("source", source)
        .with("times", spelling.words)
        .with("timezone", options.times.zone_name())
        .with("step", Value::seconds(step))
        .with("rows", Value::count(tally.rows))
        .with("skipped", Value::count(tally.skipped));
    Ok(work.with_reading(reading))
}

fn amount(rows: &dyn Rows, row: Row, column: usize, decimal: Decimal) -> Result<f64> {
    if let Some(amount) = row.number_in(column).filter(|&amount| amount >= 0.0) {
        return Ok(amount);
    }
    let text = row.cell(column, rows.header())?;
    let fault = || {
        error!(
            "column `{}`: `{}` is not a number of at least 0",
            words::shorten(&rows.header()[column]),
            words::shorten(text)
        )
    };
    decimal.parse(text).filter(|&amount| amount >= 0.0).ok_or_else(fault)
}
