//! A run's figures in the text format of Prometheus.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use super::{Event, Report};
use crate::context::{Result, ensure, words};

/// The label that tells the files of one collector apart.
const FILE_LABEL: &str = "report";

/// A figure for monitoring, from `metric`.
#[derive(Debug, Clone)]
pub struct Gauge {
    name: String,
    help: String,
    labels: BTreeMap<String, String>,
    value: f64,
}

impl Gauge {
    pub(crate) fn new(name: &str, value: f64, help: &str, labels: BTreeMap<String, String>) -> Result<Self> {
        for word in labels.keys().map(String::as_str).chain([name]) {
            ensure!(
                word.starts_with(|c: char| c.is_ascii_alphabetic())
                    && word.chars().all(|c| c.is_ascii_alphanumeric() || c == '_'),
                "`{}` cannot name a metric or a label; use letters, digits and underscores, and start with a letter",
                words::shorten(word)
            );
        }
        ensure!(!labels.contains_key(FILE_LABEL), "the label `{FILE_LABEL}` is kept for the name of the metrics' file");
        Ok(Self { name: name.into(), help: help.into(), labels, value })
    }

    fn labels(&self, file: &str) -> String {
        let labels =
            self.labels.iter().map(|(name, value)| (name.as_str(), value.as_str())).chain([(FILE_LABEL, file)]);
        Vec::from_iter(labels.map(|(name, value)| format!("{name}=\"{}\"", escaped(value).replace('"', "\\\""))))
            .join(",")
    }
}

fn escaped(text: &str) -> String {
    text.replace('\\', "\\\\").replace('\n', "\\n")
}

impl Report {
    pub fn metrics(&self) -> impl Iterator<Item = &Gauge> {
        self.events.iter().filter_map(|event| if let Event::Metric(metric) = event { Some(metric) } else { None })
    }

    /// Every series has the label `report`, whose value is `file`. `now` is in Unix seconds.
    pub fn as_prometheus(&self, file: &str, now: f64) -> Result<String> {
        let mut own = vec![Gauge::new("run_timestamp_seconds", now, "When the run finished.", BTreeMap::new())?];
        let failed = self.failed_checks();
        for name in BTreeSet::from_iter(self.checks().map(|(name, _)| name)) {
            let (value, labels) = (f64::from(failed.contains(&name)), [("check".into(), name.into())].into());
            own.push(Gauge::new("check_failed", value, "Whether the check failed.", labels)?);
        }
        // The lines of one name must stand together, and the last value of a series is the one that counts.
        let mut families = BTreeMap::<&str, (&str, BTreeMap<String, f64>)>::new();
        for metric in self.metrics().chain(&own).filter(|metric| metric.value.is_finite()) {
            let (_, series) = families.entry(&metric.name).or_insert((&metric.help, BTreeMap::new()));
            series.insert(metric.labels(file), metric.value);
        }
        let mut text = String::new();
        for (name, (help, series)) in families {
            _ = writeln!(text, "# HELP availab_{name} {}\n# TYPE availab_{name} gauge", escaped(help));
            series.iter().for_each(|(labels, value)| _ = writeln!(text, "availab_{name}{{{labels}}} {value}"));
        }
        Ok(text)
    }
}
