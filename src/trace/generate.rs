//! Synthetic traces: independent hosts that alternate between two laws.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use rand::RngExt;
use rayon::prelude::*;

use super::timeline::{Timeline, TimelineBuilder};
use super::{Entry, Host, MOST_HOSTS, State, Trace, Window};
use crate::context::progress::Progress;
use crate::context::{Result, ensure, interrupt};
use crate::data::{self, Table};
use crate::stats::laws::Equilibrium;
use crate::stats::{Law, Rng, Stream};

const MOST_INTERVALS: usize = 400_000_000;

#[derive(Debug)]
pub struct Population {
    pub hosts: usize,
    pub up: Law,
    pub down: Law,
    pub window: Window,
}

/// Each host starts in equilibrium, so the trace looks the same at its start as at its end.
pub fn generate(population: &Population, stream: Stream) -> Result<Trace> {
    let Population { hosts, up, down, window } = population;
    ensure!(*hosts > 0, "hosts must be at least 1");
    data::check_size(*hosts as f64, MOST_HOSTS, "hosts")?;
    let generator = Generator {
        population,
        first_up: Equilibrium::of(up).map_err(|fault| fault.at("up"))?,
        first_down: Equilibrium::of(down).map_err(|fault| fault.at("down"))?,
        availability: up.mean() / (up.mean() + down.mean()),
        generated: AtomicUsize::new(0),
    };
    let expected = 2.0 * *hosts as f64 * window.length() / (up.mean() + down.mean());
    data::check_size(expected.round(), MOST_INTERVALS, "intervals")?;

    let progress = Progress::start("generating hosts", *hosts as u64);
    let width = (hosts - 1).to_string().len();
    let host = |index: usize| {
        let timeline = Arc::new(generator.timeline(&mut stream.rng(index))?);
        progress.advance(1)?;
        Ok(Host { name: format!("host-{index:0width$}").into(), timeline, watched: *window })
    };
    let hosts: Vec<Host> = (0..*hosts).into_par_iter().map(host).collect::<Result<_>>()?;
    Ok(Trace {
        hosts: hosts.into(),
        attributes: Table::default(),
        causes: Arc::default(),
        window: *window,
        reading: None,
    })
}

struct Generator<'a> {
    population: &'a Population,
    first_up: Equilibrium,
    first_down: Equilibrium,
    availability: f64,
    generated: AtomicUsize,
}

impl Generator<'_> {
    fn timeline(&self, rng: &mut Rng) -> Result<Timeline> {
        const BATCH: usize = 1 << 12;
        let Population { up, down, window, .. } = self.population;
        let mut builder = TimelineBuilder::default();
        let mut is_up = rng.random::<f64>() < self.availability;
        let mut length = if is_up { &self.first_up } else { &self.first_down }.draw(rng);
        let mut start = window.from;
        while start < window.to {
            let state = if is_up { State::Up } else { State::Down };
            builder.add(Entry { start_seen: builder.len() > 0, ..Entry::span(start, start + length, state) });
            start += length;
            is_up = !is_up;
            length = if is_up { up } else { down }.draw(rng);
            // A very skewed law can give far more intervals than its mean suggests.
            if builder.len().is_multiple_of(BATCH) {
                interrupt::check()?;
                data::check_size(
                    self.generated.fetch_add(BATCH, Ordering::Relaxed) as f64,
                    MOST_INTERVALS,
                    "intervals",
                )?;
            }
        }
        Ok(builder.finish())
    }
}
