//! The steps in which each provider takes part. They do not depend on the trading.

use std::ops::Range;

use crate::context::{Result, ensure, warn, words};
use crate::data::readable;
use crate::sim::Uptime;
use crate::stats::{Distribution, Rng, Stream};
use crate::trace::{Host, Trace};

const NEVER: usize = usize::MAX;

#[derive(Debug)]
pub enum Churn {
    None,
    /// In steps. Everyone is up at step 0.
    Distributions {
        up: Distribution,
        down: Distribution,
    },
    /// Each provider's stays.
    Trace(Vec<Vec<Range<usize>>>),
}

impl Churn {
    pub fn of_distributions(up: Distribution, down: Distribution) -> Result<Self> {
        for distribution in [&up, &down] {
            distribution.require_lengths()?;
        }
        Ok(Self::Distributions { up, down })
    }

    /// The first hosts of a trace, from its start, with `step` seconds to a step. Unknown time counts as away.
    pub fn of_trace(trace: &Trace, providers: usize, step: f64, steps: usize) -> Result<Self> {
        let (hosts, window) = (trace.hosts(), trace.window());
        ensure!(
            providers <= hosts.len(),
            "each provider needs a host, but the trace has {} for {}",
            words::count(hosts.len(), "host"),
            words::count(providers, "provider")
        );
        ensure!(
            steps as f64 * step <= window.length() * (1.0 + 1e-9),
            "{} of {} take {}, but the trace lasts {}",
            words::count(steps, "step"),
            readable::duration(step),
            readable::duration(steps as f64 * step),
            readable::duration(window.length())
        );
        let at = |time: f64| if time >= window.to { NEVER } else { ((time - window.from) / step).round() as usize };
        let (mut seen, mut missed) = (0, 0);
        let stays = |host: &Host| {
            let mut stays: Vec<Range<usize>> = Vec::new();
            for uptime in Uptime::of_host(host).filter(|uptime| at(uptime.from) < steps) {
                // An outage of any length ends the job in progress, so it takes at least a step.
                let stay =
                    at(uptime.from).max(stays.last().map_or(0, |last| last.end.saturating_add(1)))..at(uptime.until);
                (seen, missed) = (seen + 1, missed + usize::from(stay.is_empty()));
                stays.extend((!stay.is_empty()).then_some(stay));
            }
            stays
        };
        let stays = hosts[..providers].iter().map(stays).collect();
        if 4 * missed > seen {
            let share = readable::share(missed as f64 / seen as f64);
            warn(format!(
                "{share} of the uptimes are too short for a step of {}, and were left out",
                readable::duration(step)
            ));
        }
        Ok(Self::Trace(stays))
    }
}

/// One provider's present or next stay.
#[derive(Debug)]
pub struct Presence {
    pub stay: Range<usize>,
    count: usize,
    rng: Rng,
}

impl Presence {
    pub fn first(churn: &Churn, provider: usize, stream: Stream) -> Self {
        let mut presence = Self { stay: 0..0, count: 0, rng: stream.rng(provider) };
        presence.advance(churn, provider);
        presence
    }

    pub fn advance(&mut self, churn: &Churn, provider: usize) {
        let mut steps = |distribution: &Distribution| (distribution.draw(&mut self.rng).round() as usize).max(1);
        self.stay = match churn {
            Churn::None => 0..NEVER,
            Churn::Distributions { up, down } => {
                let start = if self.count == 0 { 0 } else { self.stay.end.saturating_add(steps(down)) };
                start..start.saturating_add(steps(up))
            }
            Churn::Trace(stays) => stays[provider].get(self.count).cloned().unwrap_or(NEVER..NEVER),
        };
        self.count += 1;
    }
}
