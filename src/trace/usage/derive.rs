//! Usage made from usage.

use std::sync::Arc;

use rayon::prelude::*;

use super::{Probes, Series, Usage, mean_of_present};
use crate::context::{Result, bail, ensure, words};
use crate::data::{Text, readable};
use crate::trace::Window;
use crate::trace::calendar::covers;

/// A resource as the sum of others, taken from a capacity if there is one.
#[derive(Debug, Clone)]
pub struct Formula {
    pub name: Text,
    pub terms: Vec<String>,
    pub capacity: Option<Capacity>,
}

#[derive(Debug, Clone)]
pub enum Capacity {
    Fixed(f64),
    Resource(String),
}

impl Usage {
    /// Use beyond the capacity leaves nothing free.
    pub fn derived(&self, formulas: &[Formula]) -> Result<Self> {
        let mut hosts: Vec<Probes> = self
            .hosts
            .iter()
            .map(|probes| Probes { values: Vec::new(), capacities: Vec::new(), ..probes.clone() })
            .collect();
        for Formula { name, terms, capacity } in formulas {
            let terms = terms.iter().map(|term| self.resource_position(term)).collect::<Result<Vec<_>>>()?;
            ensure!(!terms.is_empty(), "the resource `{}` names no column", words::shorten(name));
            for (derived, probes) in hosts.iter_mut().zip(self.hosts.iter()) {
                let length = probes.times.len();
                let capacities = match capacity {
                    None => None,
                    Some(Capacity::Fixed(capacity)) => Some(Series::from_iter(vec![*capacity; length])),
                    Some(Capacity::Resource(name)) => Some(probes.values[self.resource_position(name)?].clone()),
                };
                let value = |index: usize| {
                    let sum: f64 = terms.iter().map(|&term| probes.values[term][index]).sum();
                    capacities.as_ref().map_or(sum, |capacities| (capacities[index] - sum).clamp(0.0, f64::INFINITY))
                };
                derived.values.push((0..length).map(value).collect());
                derived.capacities.push(capacities.map_or(f64::NAN, |capacities| mean_of_present(&capacities)));
            }
        }
        Self::new(hosts, formulas.iter().map(|formula| formula.name.clone()).collect(), self.step)
    }

    fn with_hosts(&self, hosts: Vec<Probes>, step: f64) -> Result<Self> {
        Ok(Self {
            watched: self.watched.clone(),
            reading: self.reading.clone(),
            ..Self::new(hosts, self.resources.clone(), step)?
        })
    }

    /// Only the probes within the periods, which are in order and apart.
    pub fn during(&self, periods: &[Window]) -> Self {
        let overlaps = |earlier: &[Window]| {
            let near = |period: &Window| {
                let first = earlier.partition_point(|other| other.to <= period.from);
                earlier[first..]
                    .iter()
                    .take_while(|other| other.from < period.to)
                    .map(|other| other.within(*period))
                    .collect::<Vec<_>>()
            };
            periods.iter().flat_map(near).collect()
        };
        let watched: Arc<[Window]> = self.watched.as_deref().map_or_else(|| periods.into(), overlaps);
        let within = |probes: &Probes| {
            let kept: Vec<bool> = probes.times.iter().map(|&time| covers(&watched, time)).collect();
            let blanked =
                |values: &Series| values.iter().zip(&kept).map(|(&x, &kept)| if kept { x } else { f64::NAN }).collect();
            Probes { values: probes.values.iter().map(blanked).collect(), ..probes.clone() }
        };
        let hosts: Vec<Probes> = self.hosts.par_iter().map(within).collect();
        Self { hosts: hosts.into(), watched: Some(watched), ..self.clone() }
    }

    pub fn joined(parts: &[Self]) -> Result<Self> {
        let Some(first) = parts.first() else { bail!("there is nothing to join") };
        let mut hosts = Vec::new();
        for part in parts {
            ensure!(
                (part.step / first.step - 1.0).abs() < 0.01,
                "the steps differ, {} and {}; `resample` makes them equal",
                readable::duration(first.step),
                readable::duration(part.step)
            );
            ensure!(
                part.resources.len() == first.resources.len(),
                "the resources differ: {} against {}",
                words::list(first.resources.iter()),
                words::list(part.resources.iter())
            );
            let order = first.resources.iter().map(|name| part.resource_position(name)).collect::<Result<Vec<_>>>()?;
            hosts.extend(part.hosts.iter().map(|probes| Probes {
                values: order.iter().map(|&resource| probes.values[resource].clone()).collect(),
                capacities: order.iter().map(|&resource| probes.capacities[resource]).collect(),
                ..probes.clone()
            }));
        }
        ensure!(
            parts.iter().all(|part| part.watched == first.watched),
            "they cover different parts of the calendar; join them before `during`"
        );
        first.with_hosts(hosts, first.step)
    }

    pub fn select(&self, mut positions: Vec<usize>) -> Result<Self> {
        ensure!(!positions.is_empty(), "no host was selected");
        positions.sort_unstable();
        positions.dedup();
        let hosts: Arc<[Probes]> = positions.iter().map(|&position| self.hosts[position].clone()).collect();
        Ok(Self { hosts, ..self.clone() })
    }

    /// The probes from one time until another. Hosts that have none are left out.
    pub fn cut(&self, from: f64, to: f64) -> Result<Self> {
        let cut = |probes: &Probes| {
            let [first, end] = [from, to.max(from)].map(|edge| probes.times.partition_point(|&time| time < edge));
            let part = |values: &Series| values.part(first..end);
            Probes { times: part(&probes.times), values: probes.values.iter().map(part).collect(), ..probes.clone() }
        };
        let hosts: Vec<Probes> = self.hosts.iter().map(cut).collect();
        ensure!(
            hosts.iter().any(|probes| !probes.times.is_empty()),
            "no probe lies from {} to {}; they run from {} to {}",
            readable::instant(from),
            readable::instant(to),
            readable::instant(self.window.from),
            readable::instant(self.window.to)
        );
        self.with_hosts(hosts, self.step)
    }

    /// Summarises the samples in each period of `step` from the start. A period with none is a lost probe.
    pub fn resampled(&self, step: f64, summary: fn(&[f64]) -> f64) -> Result<Self> {
        ensure!(
            step >= 0.99 * self.step,
            "the new step, {}, is shorter than the present one, {}, and would invent samples",
            readable::duration(step),
            readable::duration(self.step)
        );
        // A probe counts where the middle of its step lies, so that jitter moves none across an edge.
        let period = |time: f64| ((time - self.window.from + self.step / 2.0) / step).floor();
        let resample = |probes: &Probes| {
            let (first, last) = (period(probes.times[0]), period(probes.times[probes.times.len() - 1]));
            let periods = || (0..=(last - first) as usize).map(|index| first + index as f64);
            let edges: Vec<usize> = periods()
                .chain([last + 1.0])
                .map(|wanted| probes.times.partition_point(|&time| period(time) < wanted))
                .collect();
            let summarise = |values: &Series| edges.windows(2).map(|ends| summary(&values[ends[0]..ends[1]])).collect();
            Probes {
                times: periods().map(|period| self.window.from + period * step).collect(),
                values: probes.values.iter().map(summarise).collect(),
                ..probes.clone()
            }
        };
        self.with_hosts(self.hosts.par_iter().map(resample).collect(), step)
    }
}
