//! The reply to a Prometheus range query.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Deserializer};

use crate::context::{Place, Result, bail, ensure, error, warn, words};
use crate::data::{Record, Value};
use crate::formats::containers::host_named_by;
use crate::formats::files::text_file::TextFile;
use crate::formats::rows::choice::RowChoice;
use crate::formats::rows::options::ColumnRef;
use crate::formats::rows::tally::Tally;
use crate::formats::traces::options::{Reading, TraceOptions};
use crate::formats::traces::preset::{Preset, Reader};
use crate::formats::traces::states::StateReader;
use crate::trace::{Entry, Layout, Log};

pub const FORMAT: Preset = Preset {
    name: "prometheus",
    reader: Some(Reader {
        rules: Layout::Probes,
        options: &["host", "up", "down", "unknown", "attributes", "only", "except"],
        recognises: |clues| recognises(&clues.opening),
        files: Ok,
        read: read_probes,
        notes_lines: false,
    }),
    writer: None,
};

pub const NAME: &str = "__name__";

type Labels = BTreeMap<String, String>;

#[derive(Debug, Deserialize)]
pub struct Series {
    #[serde(rename = "metric")]
    pub labels: Labels,
    /// Unix seconds, and a value that is NaN where it is not finite.
    #[serde(default, deserialize_with = "samples")]
    pub values: Vec<(f64, f64)>,
}

impl Series {
    /// As in Prometheus, a label that is absent is empty.
    pub fn is_chosen(&self, choice: &RowChoice) -> bool {
        choice.keeps(|label| self.labels.get(label).map_or("", String::as_str))
    }
}

#[derive(Deserialize)]
struct Reply {
    status: Option<String>,
    error: Option<String>,
    data: Option<Data>,
    #[serde(default)]
    warnings: Vec<String>,
}

#[derive(Deserialize)]
struct Data {
    #[serde(rename = "resultType")]
    kind: Option<String>,
    result: Vec<Series>,
}

/// Values are sent as text, since JSON has no NaN.
#[derive(Deserialize)]
#[serde(try_from = "String")]
struct Number(f64);

impl TryFrom<String> for Number {
    type Error = String;

    fn try_from(text: String) -> std::result::Result<Self, String> {
        let number: f64 = text.parse().map_err(|_| format!("`{}` is not a number", words::shorten(&text)))?;
        Ok(Self(if number.is_finite() { number } else { f64::NAN }))
    }
}

fn samples<'de, D: Deserializer<'de>>(json: D) -> std::result::Result<Vec<(f64, f64)>, D::Error> {
    Ok(Vec::<(f64, Number)>::deserialize(json)?.into_iter().map(|(time, value)| (time, value.0)).collect())
}

pub fn recognises(opening: &str) -> bool {
    let has = |key: &str| opening.contains(&format!("\"{key}\""));
    opening.trim_start().starts_with('{')
        && (has("resultType")
            || (has("status") && has("error") && has("errorType"))
            || (has("result") && has("metric")))
}

pub fn read(source: &TextFile) -> Result<Vec<Series>> {
    let name = source.path.display();
    let reply: Reply = source.json("the reply to a Prometheus range query")?;
    if reply.status.as_deref() == Some("error") {
        bail!("{name} holds an error from Prometheus: {}", words::shorten(&reply.error.unwrap_or_default()));
    }
    let data = reply
        .data
        .ok_or_else(|| error!(WrongFormat, "{name} is not the reply to a Prometheus range query: it has no `data`"))?;
    ensure!(
        data.kind.as_deref().is_none_or(|kind| kind == "matrix"),
        "{name} is the reply to an instant query, which has one time only; ask /api/v1/query_range"
    );
    reply
        .warnings
        .iter()
        .take(5)
        .for_each(|warning| warn(format!("{name}: Prometheus warns: {}", words::shorten(warning))));
    if data.result.is_empty() {
        warn(format!("{name} holds no series: the query matched nothing"));
    }
    Ok(data.result)
}

fn label_names(given: &[ColumnRef]) -> Result<Vec<String>> {
    let name = |column: &ColumnRef| match column {
        ColumnRef::Name(name) => Ok(name.clone()),
        ColumnRef::Index(_) => {
            Err(error!(BadArgument, "for a Prometheus reply, give the names of labels and not indices"))
        }
    };
    given.iter().map(name).collect()
}

/// A series' labels, and the first and last time of each stretch in which it has no gap.
type Extent = (Labels, Vec<[f64; 2]>);

/// The least time between two samples of a series, which in a range query's reply is its step.
pub fn step_of(reply: &[Series]) -> f64 {
    let gaps = reply.iter().flat_map(|series| series.values.windows(2).map(|pair| pair[1].0 - pair[0].0));
    gaps.filter(|&gap| gap > 0.0).reduce(f64::min).unwrap_or(0.0)
}

/// Names each series' host by its labels, and finds the series that would be mixed into one.
pub struct Hosts {
    labels: Vec<String>,
    /// By host and metric.
    seen: BTreeMap<(String, String), Vec<Extent>>,
}

impl Hosts {
    pub fn new(given: Option<&[ColumnRef]>) -> Result<Self> {
        Ok(Self { labels: given.map_or(Ok(vec!["instance".into()]), label_names)?, seen: BTreeMap::new() })
    }

    pub fn name_of(&self, series: &Series, file: &Path) -> Result<String> {
        let value = |label: &String| {
            let unknown = || words::unknown("label", label, series.labels.keys().map(String::as_str));
            series
                .labels
                .get(label)
                .map(String::as_str)
                .ok_or_else(|| error!("{}: {}; `host` names the labels of a host", file.display(), unknown()))
        };
        let parts = self.labels.iter().map(value).collect::<Result<Vec<_>>>()?;
        Ok(if parts.is_empty() { host_named_by(file) } else { parts.join("/") })
    }

    /// A label that changes, such as a version, starts a new series of the same host, and one that changes back goes on
    /// with the old series. Two at once are an error.
    pub fn check_alone(&mut self, host: &str, metric: &str, series: &Series, step: f64) -> Result<()> {
        let unbroken = series.values.chunk_by(|a, b| b.0 - a.0 <= 1.5 * step);
        let stretches: Vec<[f64; 2]> = unbroken.map(|samples| [samples[0].0, samples[samples.len() - 1].0]).collect();
        let overlaps = |&[from, to]: &[f64; 2]| {
            stretches.get(stretches.partition_point(|[_, last]| *last < from)).is_some_and(|[first, _]| *first <= to)
        };
        let earlier = self.seen.entry((host.into(), metric.into())).or_default();
        let clashes = |(other, others): &&Extent| *other != series.labels && others.iter().any(overlaps);
        if let Some((other, _)) = earlier.iter().find(clashes) {
            let differing =
                series.labels.keys().chain(other.keys().filter(|label| !series.labels.contains_key(*label)));
            let differing = words::list(differing.filter(|label| other.get(*label) != series.labels.get(*label)));
            bail!(
                "`{}` has several series at once, which differ in {differing}; choose one with the `only` option, \
                 combine them in the query, or add those labels to `host`",
                words::shorten(host)
            );
        }
        earlier.push((series.labels.clone(), stretches));
        Ok(())
    }
}

/// Each sample is a probe. The labels that do not name the host describe it.
fn read_probes(files: &[PathBuf], options: &TraceOptions) -> Result<Reading> {
    let (mut log, mut tally, mut hosts) =
        (Log::default(), Tally::new(options.skip_bad_rows), Hosts::new(options.host.as_deref())?);
    let chosen = options.attributes.as_deref().map(label_names).transpose()?;
    for file in files {
        let mut reply = read(&TextFile::new(file, options.text.encoding))?;
        reply.retain(|series| series.is_chosen(&options.choice));
        let step = step_of(&reply);
        if options.up.is_empty()
            && options.down.is_empty()
            && reply.iter().any(|series| !series.labels.contains_key(NAME))
        {
            warn(
                "the series have no metric's name, so 1 was taken to mean up; `up: 1` confirms that, and `down: 1` \
                 reverses it",
            );
        }
        for series in reply {
            let name = hosts.name_of(&series, file)?;
            hosts.check_alone(&name, "", &series, step).map_err(|fault| fault.at(file.display()))?;
            let (host, metric) = (log.host(&name)?, series.labels.get(NAME).map_or("", String::as_str));
            let mut states =
                StateReader::new(Layout::Probes, if metric.ends_with("_up") { "up" } else { metric }, options)?;
            for &(time, value) in &series.values {
                let outcome = states
                    .read(&Value::from(value).plain_text())
                    .map(|state| log.push(host, Entry::span(time, time, state)));
                tally.count(outcome, || {
                    Place::called(format!("{}, `{}` at {time}", file.display(), words::shorten(&name)))
                })?;
            }
            let is_own = |label: &String| label != NAME && hosts.labels.last() != Some(label);
            for (label, value) in series
                .labels
                .iter()
                .filter(|(label, _)| chosen.as_ref().map_or_else(|| is_own(label), |chosen| chosen.contains(label)))
            {
                log.describe(host, label, value, series.values.first().map_or(f64::INFINITY, |(time, _)| *time));
                log.check_attributes()?;
            }
        }
    }
    let columns = Record::new().with("host", hosts.labels.join(" + "));
    Ok(Reading { columns, ..Reading::new(log, tally, "Unix seconds".into()) })
}
