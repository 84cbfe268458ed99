//! The jobs of a queue: what a table says of each, and what a rule may know of it.

use std::hint::select_unpredictable;

use super::schedule::Waiting;
use crate::context::{Error, Result, bail, ensure, error, warn, words};
use crate::data::{Column, Record, Table, Unit, Value, Vector, readable};
use crate::sim::pool::Clock;
use crate::sim::scoring;
use crate::trace::Trace;

/// Columns of a log that tell how a job turned out.
const HINDSIGHT: &[&str] = &[
    "runtime",
    "wait",
    "status",
    "start",
    "end",
    "slowdown",
    "reserved",
    "state",
    "hosts",
    "killed",
    "failed_hosts",
    "outage_start",
    "cause",
];

#[derive(Debug, Clone, Copy)]
pub struct Job {
    pub row: u32,
    pub hosts: u32,
    pub arrival: f64,
    pub runtime: f64,
    pub estimate: f64,
}

pub struct Jobs {
    /// In order of arrival, with times from the start of the simulation.
    pub all: Vec<Job>,
    /// That of the table's arrivals.
    pub clock: Clock,
    pub table: Table,
    known_in_advance: Table,
}

impl Jobs {
    pub fn of(table: &Table, hosts: usize, trace: Option<&Trace>) -> Result<Self> {
        ensure!(!table.is_empty(), "the table has no jobs");
        ensure!(
            !matches!(table.column("arrival")?, Column::Texts(_)),
            "column `arrival` holds text; if that is dates, use `jobs.add_column(\"arrival\", date(jobs.arrival))`"
        );
        let (arrivals, tasks, runtimes) =
            (table.numbers("arrival")?, table.numbers("tasks")?, table.numbers("runtime")?);
        let requested = table.find("requested_time").map(|_| table.numbers("requested_time")).transpose()?;
        let clock = clock_of(&arrivals, trace)?;
        let [times, widths, runtimes, asked] = [&arrivals, &tasks, &runtimes, requested.as_ref().unwrap_or(&runtimes)]
            .map(|column| &column[..table.len()]);
        let is_sound = |&row: &usize| {
            let is_width = (1.0..=hosts as f64).contains(&widths[row]) & (f64::from(widths[row] as u32) == widths[row]);
            times[row].is_finite() & (0.0..f64::INFINITY).contains(&runtimes[row]) & is_width
        };
        if let Some(row) = (0..table.len()).find(|row| !is_sound(row)) {
            return Err(fault_in(row, [times[row], widths[row], runtimes[row]], hosts));
        }
        let job = |row: usize| {
            let (runtime, asked) = (runtimes[row], asked[row]);
            let estimate = select_unpredictable((runtime < asked) & (asked < f64::INFINITY), asked, runtime);
            Job { row: row as u32, hosts: widths[row] as u32, arrival: times[row] - clock.origin, runtime, estimate }
        };
        let mut all = Vec::from_iter((0..table.len()).map(job));
        if !arrivals.is_sorted() {
            all.sort_by(|a: &Job, b| a.arrival.total_cmp(&b.arrival));
        }
        let known = table.columns().filter(|(name, _)| !HINDSIGHT.contains(name));
        let known_in_advance = Table::of(known.map(|(name, column)| (name, column.clone())));
        Ok(Self { all, clock, table: table.clone(), known_in_advance })
    }

    /// The waiting jobs, as a priority rule sees them.
    pub fn view(&self, waiting: &[Waiting], interruptions: &[f64], now: f64, free: usize) -> Record {
        let jobs = || waiting.iter().map(|waiting| &self.all[waiting.job as usize]);
        let interruptions = waiting.iter().map(|waiting| interruptions[waiting.job as usize]);
        let view = Record::new()
            .with("time", self.clock.value(now))
            .with("free", Value::count(free))
            .with("waited", Vector::new(jobs().map(|job| now - job.arrival).collect(), Unit::Seconds))
            .with("estimate", Vector::new(waiting.iter().map(|job| job.length).collect(), Unit::Seconds))
            .with("interruptions", Vector::new(interruptions.collect(), Unit::Count));
        scoring::with_rows(view, &self.known_in_advance, &Vec::from_iter(jobs().map(|job| job.row as usize)))
    }

    /// What a rule that picks hosts is told of the job.
    pub fn about(&self, job: &Waiting) -> Record {
        Record::new().with("needed", Value::count(job.hosts as usize)).with("estimate", Value::seconds(job.length))
    }
}

fn fault_in(row: usize, [arrival, width, runtime]: [f64; 3], hosts: usize) -> Error {
    let shown = readable::exact;
    if !arrival.is_finite() {
        error!("the job in row {row} has no `arrival`")
    } else if !(0.0..f64::INFINITY).contains(&runtime) {
        error!("the `runtime` in row {row} must be at least 0, but is {}", shown(runtime))
    } else if width > hosts as f64 {
        error!(
            "the job in row {row} needs {}, but the cluster has only {}; `tasks` counts hosts, so divide cores by the \
             cores of a host",
            words::count(width as usize, "host"),
            words::grouped(&hosts.to_string())
        )
    } else {
        error!("`tasks` in row {row} must be a whole number of at least 1, but is {}", shown(width))
    }
}

/// Arrivals are on the trace's clock if the first lies within the trace, and otherwise count from its start.
fn clock_of(arrivals: &Vector, trace: Option<&Trace>) -> Result<Clock> {
    let first = arrivals.iter().copied().fold(f64::INFINITY, |least, time| if time < least { time } else { least });
    let unit = if arrivals.unit == Unit::Date { Unit::Date } else { Unit::Seconds };
    let Some(trace) = trace.filter(|_| first.is_finite()) else { return Ok(Clock { origin: first, unit }) };
    let window = trace.window();
    if (window.from..window.to).contains(&first) {
        Ok(Clock::of_trace(trace))
    } else if unit != Unit::Date && (0.0..window.length()).contains(&first) {
        if trace.time_unit() != Unit::Date {
            let [first, from] = [first, window.from].map(readable::instant);
            warn(format!(
                "the first job arrives at {first} and the trace starts at {from}, so all arrivals were counted from \
                 the trace's start; add that start to `arrival` to say so"
            ));
        }
        Ok(Clock::FROM_ZERO)
    } else {
        let [first, from, to] = [first, window.from, window.to].map(readable::instant);
        bail!("the first job arrives at {first}, but the trace runs from {from} to {to}; shift `arrival` into it")
    }
}
