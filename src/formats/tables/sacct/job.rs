//! What the cells of one record say of a job.

use rustc_hash::{FxHashMap, FxHashSet};

use super::header::{Field, Header};
use super::values;
use crate::context::{Result, ensure, error, words};
use crate::data::{HOUR, Text, readable};
use crate::formats::rows::options::TimeOptions;
use crate::formats::rows::times::{TimeReader, means_not_ended};

pub const LABELS: [(&str, Field); 4] =
    [("user", Field::User), ("account", Field::Account), ("partition", Field::Partition), ("cluster", Field::Cluster)];

/// One attempt. A number that is not known is NaN.
#[derive(Debug)]
pub struct Job {
    pub id: Text,
    pub state: Text,
    pub submitted: f64,
    pub start: f64,
    /// Infinite while it runs.
    pub end: f64,
    pub limit: f64,
    pub nodes: f64,
    pub gpus: f64,
    pub hosts: Text,
    /// In the order of [`LABELS`].
    pub labels: [Text; 4],
}

pub struct JobReader<'a> {
    pub times: TimeReader<'a>,
    has_zone: bool,
    /// Jobs share the text of their states, users and so on.
    texts: FxHashSet<Text>,
    host_counts: FxHashMap<Text, usize>,
    /// The latest time at which a job started or ended.
    pub latest: f64,
    /// How many jobs list another number of hosts than NNodes says.
    pub miscounted: usize,
}

impl<'a> JobReader<'a> {
    pub fn new(options: &'a TimeOptions) -> Self {
        Self {
            times: TimeReader::new(options, None),
            has_zone: options.zone.is_some(),
            texts: FxHashSet::default(),
            host_counts: FxHashMap::default(),
            latest: f64::NEG_INFINITY,
            miscounted: 0,
        }
    }

    /// `None` for a step, and for a job that never started.
    pub fn read(&mut self, header: &Header, cells: &[&str]) -> Result<Option<Job>> {
        let cell = |field| header.position(field).map(|column| cells[column]);
        let text = |field| cell(field).unwrap_or_default();
        let id = cell(Field::Job).unwrap_or_else(|| text(Field::RawJob));
        if id.split_once('.').is_some_and(|(job, _)| values::is_job(job)) {
            return Ok(None);
        }
        values::refuse_truncated(id)?;
        let state = self.shared(&values::state(text(Field::State))?.to_ascii_uppercase());
        if &*state == "PENDING" || text(Field::Hosts) == values::NO_HOSTS || is_never(text(Field::Start)) {
            return Ok(None);
        }
        ensure!(values::is_job(id), "`{}` is not the ID of a job", words::shorten(id));
        let [submitted, start, end] = self.read_times(cell(Field::Submit), text(Field::Start), text(Field::End))?;
        let is_over = !["RUNNING", "SUSPENDED", "COMPLETING", "CONFIGURING", "STOPPED"].contains(&&*state);
        ensure!(end.is_finite() || !is_over, "the job is {state}, but has no End");

        let counted = cell(Field::Nodes).map(values::node_count).transpose()?.flatten();
        let listed = cell(Field::Hosts).map(|hosts| self.hosts(hosts)).transpose()?;
        let nodes = listed.as_ref().map(|(_, count)| *count).or(counted);
        let nodes = nodes.ok_or_else(|| error!("NNodes is rounded; add NodeList to sacct's columns"))?;
        // A job that was cancelled while it waited has the time of that as its start.
        if nodes == 0 && start == end {
            return Ok(None);
        }
        ensure!(nodes > 0, "the job ran, but has no nodes");
        let limit = cell(Field::Limit).map(values::limit);
        let limit = limit.or_else(|| cell(Field::LimitInMinutes).map(values::limit_in_minutes));
        let job = Job {
            id: id.into(),
            state,
            submitted,
            start,
            end,
            limit: limit.transpose()?.unwrap_or(f64::NAN),
            nodes: nodes as f64,
            gpus: values::gpus(text(Field::Resources))?,
            hosts: listed.map_or_else(|| self.shared(""), |(hosts, _)| hosts),
            labels: LABELS.map(|(_, field)| self.shared(text(field))),
        };
        self.miscounted += usize::from(counted.is_some_and(|counted| counted != nodes));
        self.latest = self.latest.max(if end.is_finite() { end } else { start });
        Ok(Some(job))
    }

    fn read_times(&mut self, submit: Option<&str>, start: &str, end: &str) -> Result<[f64; 3]> {
        let submitted = submit.map(|text| self.times.read(text, false).map_err(|fault| fault.at("column `Submit`")));
        let submitted = submitted.transpose()?;
        // Reading it as an end settles an hour that the clocks repeated. Clocks that disagree can put it early.
        let after_submission = submitted.and_then(|time| self.times.read_end(start, time, false).ok());
        let started =
            after_submission.filter(|time| time.is_finite()).map_or_else(|| self.times.read(start, false), Ok);
        let started = started.map_err(|fault| fault.at("column `Start`"))?;
        ensure!(
            !self.times.needs_conventions,
            "`{}` could be read in more than one way; give SLURM_TIME_FORMAT as `time_format`",
            words::shorten(start)
        );
        ensure!(
            !self.times.saw_numbers() || readable::is_calendar_time(started),
            "`{}` is neither a date nor a Unix time; for a spreadsheet's count of days give `time_format: \"serial\"`",
            words::shorten(start)
        );
        let ended = self.times.read_end(end, started, false).map_err(|fault| {
            let is_within_an_hour = self.times.afresh().read(end, false).is_ok_and(|end| started - end <= HOUR);
            let advice =
                if is_within_an_hour && !self.has_zone { "; if the clocks went back, give `timezone`" } else { "" };
            fault.at("column `End`").reworded(|cause| format!("{cause}{advice}"))
        })?;
        Ok([submitted.map_or(f64::NAN, |time| time.min(started)), started, ended])
    }

    fn hosts(&mut self, text: &str) -> Result<(Text, usize)> {
        if let Some((hosts, count)) = self.host_counts.get_key_value(text) {
            return Ok((hosts.clone(), *count));
        }
        let (hosts, count) = (Text::from(text), values::hosts(text)?.count());
        self.host_counts.insert(hosts.clone(), count);
        Ok((hosts, count))
    }

    fn shared(&mut self, text: &str) -> Text {
        if let Some(known) = self.texts.get(text) {
            return known.clone();
        }
        let new = Text::from(text);
        self.texts.insert(new.clone());
        new
    }
}

/// An empty cell is not among these: sacct never leaves a time out.
fn is_never(start: &str) -> bool {
    !start.is_empty() && means_not_ended(start)
}
