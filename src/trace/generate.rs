//! Synthetic traces: independent hosts that alternate between two distributions, or outages drawn elsewhere.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use rand::RngExt;
use rand_distr::StandardNormal;
use rayon::prelude::*;

use super::timeline::TimelineBuilder;
use super::{Entry, MOST_HOSTS, State, Trace, Window};
use crate::context::progress::Progress;
use crate::context::{Result, interrupt};
use crate::data::{self, Table, Text, Vector};
use crate::stats::distributions::Equilibrium;
use crate::stats::special::normal_ln_sf;
use crate::stats::{Distribution, Rng, Stream};

const MOST_INTERVALS: usize = 400_000_000;

#[derive(Debug)]
pub struct Population {
    /// What each host's name starts with.
    pub name: String,
    pub hosts: usize,
    pub up: Distribution,
    pub down: Distribution,
    pub from: f64,
    pub lifetime: Lifetime,
}

#[derive(Debug)]
pub enum Lifetime {
    /// Each host starts in equilibrium, so the trace looks the same at its start as at its end.
    Span(f64),
    /// Each host starts as an uptime begins, and is lost from sight after its last repair.
    Cycles {
        count: Distribution,
        /// Factors for the uptimes in turn, repeated as needed.
        pattern: Vector,
        /// The correlation of successive uptimes on the normal scale.
        persistence: f64,
    },
}

pub fn generate(population: &Population, stream: Stream) -> Result<Trace> {
    let Population { name, hosts, up, down, from, lifetime } = population;
    data::check_size(*hosts as f64, MOST_HOSTS, "hosts")?;
    for distribution in [up, down] {
        distribution.require_lengths()?;
    }
    let (cycles, first_lengths) = match lifetime {
        Lifetime::Span(span) => {
            (span / (up.mean() + down.mean()), Some([Equilibrium::of(up)?, Equilibrium::of(down)?]))
        }
        Lifetime::Cycles { count, .. } => (count.mean(), None),
    };
    data::check_size((2.0 * *hosts as f64 * cycles).round(), MOST_INTERVALS, "intervals")?;

    let generator = Generator { population, first_lengths, generated: AtomicUsize::new(0) };
    let progress = Progress::start("generating hosts", *hosts as u64);
    let build = |index: usize| {
        let (mut builder, rng) =
            (TimelineBuilder::with_room((2.0 * cycles).min(4096.0) as usize), &mut stream.rng(index));
        let end = generator.fill(&mut builder, rng)?;
        progress.advance(1).map(|()| (builder.finish(), end))
    };
    let built: Vec<_> = (0..*hosts).into_par_iter().map(build).collect::<Result<_>>()?;
    let window = Window::new(*from, built.iter().map(|(_, end)| *end).fold(*from, f64::max))?;
    let entered_service = matches!(lifetime, Lifetime::Cycles { .. }).then_some(*from);
    Ok(Trace::of_numbered_hosts(name, built.into_iter().map(|(timeline, _)| timeline), window, entered_service))
}

impl Trace {
    /// Numbered hosts that are up but for their outages, which are in order. The causes are sorted.
    pub(crate) fn of_outages(
        name: &str,
        outages: Vec<Vec<Entry>>,
        causes: Arc<[Text]>,
        attributes: Table,
        window: Window,
    ) -> Self {
        let timeline = |outages: Vec<Entry>| {
            let (mut builder, mut now) = (TimelineBuilder::with_room(2 * outages.len() + 1), window.from);
            for outage in outages {
                if outage.start_seen {
                    builder.up(now, outage.start);
                }
                builder.down(outage);
                now = outage.end;
            }
            builder.up(now, f64::INFINITY);
            builder.finish()
        };
        Self { causes, attributes, ..Self::of_numbered_hosts(name, outages.into_iter().map(timeline), window, None) }
    }
}

struct Generator<'a> {
    population: &'a Population,
    /// Of an uptime and of an outage in progress.
    first_lengths: Option<[Equilibrium; 2]>,
    generated: AtomicUsize,
}

impl Generator<'_> {
    /// Returns when the host is last watched.
    fn fill(&self, builder: &mut TimelineBuilder, rng: &mut Rng) -> Result<f64> {
        let Population { up, down, from, lifetime, .. } = self.population;
        let mut now = *from;
        let mut add = |state: State, length: f64, end_seen: bool| {
            builder.add(Entry { start_seen: builder.len() > 0, end_seen, ..Entry::span(now, now + length, state) });
            now += length;
            self.count(builder.len()).map(|()| now)
        };
        match (lifetime, &self.first_lengths) {
            (Lifetime::Span(span), Some(first_lengths)) => {
                let mut side = usize::from(rng.random::<f64>() >= up.mean() / (up.mean() + down.mean()));
                let mut length = first_lengths[side].draw(rng);
                while add([State::Up, State::Down][side], length, false)? < from + span {
                    side = 1 - side;
                    length = [up, down][side].draw(rng);
                }
                Ok(from + span)
            }
            (Lifetime::Cycles { count, pattern, persistence }, _) => {
                let (mut score, mut end): (f64, f64) = (rng.sample(StandardNormal), *from);
                for factor in pattern.iter().cycle().take(count.draw(rng).round().max(1.0) as usize) {
                    let uptime = if *persistence == 0.0 { up.draw(rng) } else { up.at_ln_sf(normal_ln_sf(score)) };
                    score = persistence * score
                        + (1.0 - persistence * persistence).sqrt() * rng.sample::<f64, _>(StandardNormal);
                    add(State::Up, factor * uptime, false)?;
                    end = add(State::Down, down.draw(rng), true)?;
                }
                Ok(end)
            }
            (Lifetime::Span(_), None) => Ok(*from),
        }
    }

    /// A very skewed distribution can give far more intervals than its mean suggests.
    #[inline(always)]
    fn count(&self, own_intervals: usize) -> Result<()> {
        const BATCH: usize = 1 << 12;
        if !own_intervals.is_multiple_of(BATCH) {
            return Ok(());
        }
        interrupt::check()?;
        data::check_size(self.generated.fetch_add(BATCH, Ordering::Relaxed) as f64, MOST_INTERVALS, "intervals")
    }
}
