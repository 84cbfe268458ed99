//! Traces made of other traces.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::timeline::TimelineBuilder;
use super::{CauseId, Host, Hosts, Interval, MOST_HOSTS, Trace, Window};
use crate::context::{Result, bail, ensure, words};
use crate::data::{Column, Table, Text, Value, check_size};

impl Trace {
    /// All the hosts of several traces. Each is unknown outside its own trace's window.
    pub(crate) fn joined(traces: &[Self]) -> Result<Self> {
        let Some(first) = traces.first() else { bail!("there are no traces to join") };
        check_size(traces.iter().map(|trace| trace.hosts.len() as f64).sum(), MOST_HOSTS, "hosts")?;
        let causes: Arc<[Text]> =
            BTreeSet::from_iter(traces.iter().flat_map(|trace| trace.causes.iter().cloned())).into_iter().collect();
        let mut members: Vec<(&Self, usize)> =
            traces.iter().flat_map(|trace| (0..trace.hosts.len()).map(move |host| (trace, host))).collect();
        members.sort_by_key(|&(trace, host)| &trace.hosts[host].name);
        let hosts: Hosts =
            members.iter().map(|&(trace, host)| trace.with_causes_of(&trace.hosts[host], &causes)).collect();
        if let Some(pair) = hosts.windows(2).find(|pair| pair[0].name == pair[1].name) {
            bail!(
                "two of the traces have a host `{}`; give generated traces different `name` options",
                words::shorten(&pair[0].name)
            );
        }

        let mut attributes = Table::default();
        for name in traces.iter().flat_map(|trace| trace.attributes.names()) {
            if attributes.find(name).is_none() {
                let cells = members.iter().map(|&(trace, host)| {
                    trace.attributes.find(name).map_or(Value::Missing, |column| column.get(host))
                });
                attributes = attributes.with_column(name, Column::from_values(cells.collect()))?;
            }
        }
        let widened = |all: Window, trace: &Self| Window {
            from: all.from.min(trace.window.from),
            to: all.to.max(trace.window.to),
            ..all
        };
        let decimals = traces.iter().filter_map(|trace| trace.decimals).max();
        Ok(Self {
            hosts,
            attributes,
            causes,
            window: traces.iter().fold(first.window, widened),
            decimals,
            reading: None,
        })
    }

    /// The host with its causes renumbered for a longer list.
    fn with_causes_of(&self, host: &Host, causes: &[Text]) -> Host {
        if self.causes.is_empty() || *self.causes == *causes {
            return host.clone();
        }
        let mut builder = TimelineBuilder::default();
        for interval in host.intervals() {
            let cause = self
                .cause_of(&interval)
                .map_or(CauseId::NONE, |name| CauseId::at(causes.partition_point(|other| other < name)));
            builder.add(Interval { cause, ..interval });
        }
        Host { timeline: Arc::new(builder.finish()), ..host.clone() }
    }

    pub(crate) fn with_attribute(&self, name: &str, values: Column) -> Result<Self> {
        ensure!(
            values.len() == self.hosts.len(),
            "there are {} values for {}",
            values.len(),
            words::count(self.hosts.len(), "host")
        );
        ensure!(!["", "host", "cause"].contains(&name), "an attribute cannot be called `{name}`");
        Ok(Self { attributes: self.attributes.with_column(name, values)?, ..self.clone() })
    }
}
