//! Sampled series of resources, per host.

mod derive;
mod probes;
mod series;
mod tables;

use std::sync::Arc;

pub use derive::{Capacity, Formula};
pub use probes::{Duplicates, ProbeLog, Sampling};
use series::Series;

use super::{MOST_HOSTS, Window};
use crate::context::{Result, bail, ensure, error, words};
use crate::data::{Object, Record, Text, Unit, Value, Vector, check_size, readable};

/// One host's probes, about a step apart with none left out. A lost one has NaN for its values.
#[derive(Debug, Clone)]
pub struct Probes {
    pub host: Text,
    /// Each probe holds until the next, and the last for one step.
    pub times: Series,
    /// A series for each resource.
    pub values: Vec<Series>,
    /// The mean capacity for each resource, or NaN.
    capacities: Vec<f64>,
}

#[derive(Debug, Clone)]
pub struct Usage {
    /// Sorted by name; each has at least one probe.
    hosts: Arc<[Probes]>,
    resources: Arc<[Text]>,
    step: f64,
    window: Window,
    /// The only periods that count, if not all do. Probes outside them have no values, but are not lost.
    watched: Option<Arc<[Window]>>,
    /// How the file was read, for series that came from one.
    reading: Option<Record>,
}

impl Usage {
    fn new(mut hosts: Vec<Probes>, resources: Arc<[Text]>, step: f64) -> Result<Self> {
        hosts.retain(|probes| !probes.times.is_empty());
        ensure!(!hosts.is_empty() && !resources.is_empty(), "there are no samples");
        check_size(hosts.len() as f64, MOST_HOSTS, "hosts")?;
        hosts.sort_by(|a, b| a.host.cmp(&b.host));
        if let Some(pair) = hosts.windows(2).find(|pair| pair[0].host == pair[1].host) {
            bail!("there are two hosts named `{}`; give each its own `host`", words::shorten(&pair[0].host));
        }
        let from = hosts.iter().map(|probes| probes.times[0]).fold(f64::INFINITY, f64::min);
        let last = hosts.iter().map(|probes| probes.times[probes.times.len() - 1]).fold(from, f64::max);
        Ok(Self {
            hosts: hosts.into(),
            resources,
            step,
            window: Window::new(from, last + step)?,
            watched: None,
            reading: None,
        })
    }

    /// Each resource has its name, its values and its capacity, which may be NaN.
    pub fn of_one_host(host: &str, resources: Vec<(Text, Vector, f64)>, from: f64, step: f64) -> Result<Self> {
        let length = resources.first().map_or(0, |(_, values, _)| values.len());
        for (name, values, _) in &resources {
            ensure!(
                values.len() == length,
                "`{name}` has {} values but `{}` has {length}",
                values.len(),
                resources[0].0
            );
            ensure!(!values.iter().any(|x| x.is_infinite()), "`{name}` has an infinite value; a lost probe is `()`");
        }
        let probes = Probes {
            host: host.into(),
            times: (0..length).map(|index| from + index as f64 * step).collect(),
            values: resources.iter().map(|(_, values, _)| values.clone().into()).collect(),
            capacities: resources.iter().map(|(.., capacity)| *capacity).collect(),
        };
        Self::new(vec![probes], resources.into_iter().map(|(name, ..)| name).collect(), step)
    }

    pub fn hosts(&self) -> &[Probes] {
        &self.hosts
    }

    pub fn host_position(&self, name: &str) -> Result<usize> {
        let names = self.hosts.iter().map(|probes| probes.host.as_ref());
        let found = self.hosts.binary_search_by(|probes| probes.host.as_ref().cmp(name));
        found.map_err(|_| error!("{}", words::unknown("host", name, names)))
    }

    pub fn resources(&self) -> &[Text] {
        &self.resources
    }

    /// Letter case does not matter, unless it tells two resources apart.
    pub fn resource_position(&self, name: &str) -> Result<usize> {
        let find = |same: &dyn Fn(&str) -> bool| self.resources.iter().position(|resource| same(resource));
        let found = find(&|own| own == name).or_else(|| find(&|own| own.to_lowercase() == name.trim().to_lowercase()));
        found.ok_or_else(|| error!("{}", words::unknown("resource", name, self.resources.iter().map(AsRef::as_ref))))
    }

    /// The position of a resource that has at least one sample.
    pub fn measured_resource(&self, name: &str) -> Result<usize> {
        let position = self.resource_position(name)?;
        let has_sample = self.hosts.iter().any(|probes| probes.values[position].iter().any(|x| !x.is_nan()));
        ensure!(has_sample, "the series of `{}` is all gaps: every probe was lost", words::shorten(name));
        Ok(position)
    }

    pub fn step(&self) -> f64 {
        self.step
    }

    /// The whole number of steps nearest to a length of time.
    pub fn steps_in(&self, seconds: f64) -> usize {
        (seconds / self.step).round() as usize
    }

    /// When a host's probe starts to hold; one past the last gives its end.
    #[inline]
    pub fn edge(&self, probes: &Probes, index: usize) -> f64 {
        probes.times.get(index).copied().unwrap_or_else(|| probes.times[probes.times.len() - 1] + self.step)
    }

    /// How long before the end a host's probes stopped, if that is more than jitter.
    pub fn silence(&self, probes: &Probes) -> Option<f64> {
        Some(self.window.to - self.edge(probes, probes.times.len())).filter(|&silence| silence > 1.5 * self.step)
    }

    pub fn window(&self) -> Window {
        self.window
    }

    pub fn is_always_watched(&self) -> bool {
        self.watched.is_none()
    }

    #[inline]
    pub fn is_watched(&self, time: f64) -> bool {
        self.watched.as_ref().is_none_or(|periods| super::calendar::covers(periods, time))
    }

    pub fn time_unit(&self) -> Unit {
        self.window.time_unit()
    }

    pub fn reading(&self) -> Option<&Record> {
        self.reading.as_ref()
    }

    pub fn with_reading(self, reading: Record) -> Self {
        Self { reading: Some(reading), ..self }
    }
}

/// NaN if every value is.
#[inline]
pub fn mean_of_present(values: &[f64]) -> f64 {
    let mut present = values.iter().filter(|x| !x.is_nan());
    let Some(&first) = present.next() else { return f64::NAN };
    // Taken from the first, so that equal values have exactly their own mean however many are lost.
    let (sum, count) = present.fold((0.0, 1.0), |(sum, count), x| (sum + (x - first), count + 1.0));
    first + sum / count
}

impl Object for Usage {
    fn describe(&self) -> String {
        let (hosts, step) = (words::count(self.hosts.len(), "host"), readable::duration(self.step));
        format!("usage of {} on {hosts}, every {step} {}", words::list(self.resources.iter()), self.window.describe())
    }

    fn contents(&self) -> Value {
        let instant = |time| Value::Number(time, self.time_unit());
        Record::new()
            .with("hosts", Value::count(self.hosts.len()))
            .with("step", Value::seconds(self.step))
            .with("from", instant(self.window.from))
            .with("to", instant(self.window.to))
            .with("resources", self.summary())
            .into()
    }
}
