//! Slurm's job accounting, from `sacct -P` or `sacct -p`.

mod header;
mod job;
mod records;
mod values;

use std::path::PathBuf;

use header::{Field, Header};
use job::{Job, JobReader, LABELS};
use rayon::prelude::*;
use records::Records;

use super::jobs::JobOptions;
use crate::context::{Result, ensure, warn, words};
use crate::data::{self, Column, Table, Text, Unit};
use crate::formats::files::text_file::TextFile;
use crate::formats::rows::tally::Tally;
use crate::formats::rows::times::TimeReader;

const MOST_JOBS: usize = 30_000_000;

/// Output without its header counts too, so that it gets this format's advice.
pub fn recognises(opening: &str) -> bool {
    let has_state = |line: &str| ["COMPLETED", "FAIL", "CANCELLED", "RUNNING"].iter().any(|state| line.contains(state));
    opening.lines().any(|line| header::is_header(line) || (has_state(line) && !line.starts_with([';', '#'])))
}

pub fn read(files: &[PathBuf], options: &JobOptions) -> Result<Table> {
    let (mut reader, mut tally) = (JobReader::new(&options.times), Tally::new(options.skip_bad_rows));
    let header_of = |path| Header::of(&TextFile::new(path, options.text.encoding), options.separator.as_deref());
    let (mut jobs, first) = (Vec::new(), header_of(&files[0])?);
    for path in files {
        let (file, header) = (TextFile::new(path, options.text.encoding), header_of(path)?);
        // Otherwise a job that both list would count twice, and the GPUs of one file not at all.
        ensure!(
            header.is_like(&first),
            "{} has other columns than {}; export both with the same --format",
            path.display(),
            files[0].display()
        );
        let records = Records { header: &header, times: TimeReader::new(&options.times, None) };
        records.each(&file, |line, record| {
            let job = records.cells(record).and_then(|cells| reader.read(&header, &cells));
            tally.count(job.map(|job| jobs.extend(job)), || file.place(line))?;
            data::check_size(jobs.len() as f64, MOST_JOBS, "jobs")
        })?;
    }
    tally.finish()?;
    ensure!(
        !jobs.is_empty(),
        "{} has no job that started. Without -S, sacct lists only today's jobs, and without -a only your own",
        files[0].display()
    );
    reader.times.finish()?;
    if reader.miscounted > 0 {
        warn(format!(
            "NNodes and NodeList disagree for {}; `tasks` counts the hosts in NodeList",
            words::count(reader.miscounted, "job")
        ));
    }
    keep_each_attempt_once(&mut jobs);
    Ok(table(&jobs, &first.fields, reader.latest))
}

/// The exports of two months both list a job that ran in both, and the first may show it as still running.
fn keep_each_attempt_once(jobs: &mut Vec<Job>) {
    // The sort is stable, so that jobs which arrived and started together stay in the order of the file.
    jobs.par_sort_by(|a, b| a.submitted.total_cmp(&b.submitted).then(a.start.total_cmp(&b.start)));
    let mut is_repeat = vec![false; jobs.len()];
    let mut first = 0;
    for together in jobs.chunk_by(|a, b| a.submitted.total_cmp(&b.submitted).is_eq() && a.start == b.start) {
        let attempt = |index: usize| (&together[index].id, &together[index].hosts, &together[index].labels);
        let mut order = Vec::from_iter(0..together.len());
        order.sort_by(|&a, &b| attempt(a).cmp(&attempt(b)).then(together[a].end.total_cmp(&together[b].end)));
        for pair in order.windows(2) {
            is_repeat[first + pair[1]] = attempt(pair[0]) == attempt(pair[1]);
        }
        first += together.len();
    }
    let mut repeats = is_repeat.into_iter();
    jobs.retain(|_| repeats.next() == Some(false));
}

fn table(jobs: &[Job], fields: &[Field], latest: f64) -> Table {
    let numbers = |read: &dyn Fn(&Job) -> f64, unit| Column::numbers(jobs.iter().map(read), unit);
    let texts = |read: &dyn Fn(&Job) -> &Text| Column::texts(jobs.iter().map(|job| read(job).clone()));
    let has = |field| fields.contains(&field);
    let has_limit = has(Field::Limit) || has(Field::LimitInMinutes);
    let columns = [
        Some(("job", texts(&|job| &job.id))),
        Some(("state", texts(&|job| &job.state))),
        has(Field::Submit).then(|| ("arrival", numbers(&|job| job.submitted, Unit::Date))),
        Some(("start", numbers(&|job| job.start, Unit::Date))),
        Some(("end", numbers(&|job| if job.end.is_finite() { job.end } else { f64::NAN }, Unit::Date))),
        Some(("tasks", numbers(&|job| job.nodes, Unit::Count))),
        has(Field::Resources).then(|| ("gpus", numbers(&|job| job.gpus, Unit::Count))),
        Some(("runtime", numbers(&|job| job.end.min(latest) - job.start, Unit::Seconds))),
        has(Field::Submit).then(|| ("wait", numbers(&|job| job.start - job.submitted, Unit::Seconds))),
        has_limit.then(|| ("requested_time", numbers(&|job| job.limit, Unit::Seconds))),
        has(Field::Hosts).then(|| ("hosts", texts(&|job| &job.hosts))),
    ];
    let labels = LABELS.iter().enumerate().filter(|(_, (_, field))| has(*field));
    let labels = labels.map(|(index, (name, _))| (*name, texts(&|job| &job.labels[index])));
    Table::of(columns.into_iter().flatten().chain(labels))
}
