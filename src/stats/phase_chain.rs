//! Where a chain of exponential phases stands after some time.
//!
//! The closed form divides by differences of rates, so it fails where they are close, as in an Erlang distribution.
//! This takes the matrix exponential by repeated squaring instead. Every term is positive, so nothing cancels, and
//! the decay of the slowest phase is kept apart, so nothing underflows.

pub const MOST_PHASES: usize = 8;

/// After this many means of the slowest phase, only that phase's decay shows in a logarithm.
const FAR_TAIL: f64 = 1e12;

type ByPhase = [f64; MOST_PHASES];

#[derive(Debug)]
pub struct PhaseChain {
    phases: usize,
    rates: ByPhase,
    /// The rates of moving to the next phase, and of ending.
    moving: ByPhase,
    ending: ByPhase,
    fastest: f64,
    slowest: f64,
    /// Leaps over times that double, from one short enough for a series.
    leaps: Vec<Leap>,
}

/// What becomes of each phase over one length of time.
#[derive(Debug)]
struct Leap {
    length: f64,
    decay: f64,
    from: [Stage; MOST_PHASES],
}

/// The chance of being in each phase is `relative` times the exponential of `ln_decay`.
#[derive(Debug, Clone, Copy, Default)]
pub struct Stage {
    relative: ByPhase,
    ln_decay: f64,
    ended: f64,
}

impl Stage {
    pub fn ln_sf(&self) -> f64 {
        if self.ended < 0.5 { (-self.ended).ln_1p() } else { self.relative.iter().sum::<f64>().ln() + self.ln_decay }
    }

    /// The mean of a value for each phase, given that the chain has not ended.
    pub fn average(&self, values: impl Iterator<Item = f64>) -> f64 {
        let total: f64 = self.relative.iter().sum();
        self.relative.iter().zip(values).map(|(share, value)| share / total * value).sum()
    }
}

impl PhaseChain {
    /// `onward` has the chance of going on after each phase but the last.
    pub fn new(means: &[f64], onward: &[f64]) -> Self {
        let rates: ByPhase = std::array::from_fn(|phase| means.get(phase).map_or(0.0, |mean| mean.recip()));
        let chance = |phase: usize| onward.get(phase).copied().unwrap_or(0.0);
        let mut chain = Self {
            phases: means.len(),
            rates,
            moving: std::array::from_fn(|phase| rates[phase] * chance(phase)),
            ending: std::array::from_fn(|phase| rates[phase] * (1.0 - chance(phase))),
            fastest: rates.iter().copied().fold(0.0, f64::max),
            slowest: rates[..means.len()].iter().copied().fold(f64::INFINITY, f64::min),
            leaps: Vec::new(),
        };
        // A power of two, so that taking leaps from a time rounds nothing.
        let mut length = (0.125 / chain.fastest).log2().floor().exp2();
        while length * chain.slowest <= FAR_TAIL {
            let from = std::array::from_fn(|phase| match chain.leaps.last() {
                _ if phase >= chain.phases => Stage::default(),
                None => chain.by_series(phase, length),
                Some(half) => {
                    let mut stage = chain.leap(&half.from[phase], half.decay, half);
                    // Squaring would double the error of this one each time.
                    stage.relative[phase] = ((chain.slowest - rates[phase]) * length).exp();
                    stage
                }
            });
            chain.leaps.push(Leap { length, decay: (-chain.slowest * length).exp(), from });
            length *= 2.0;
        }
        chain
    }

    /// The stage at time x, from a start in the first phase.
    pub fn at(&self, x: f64) -> Stage {
        let shortest = self.leaps[0].length;
        let reached = x.min(FAR_TAIL / self.slowest);
        let mut steps = (reached / shortest) as u128;
        let mut stage = self.by_series(0, reached - steps as f64 * shortest);
        let mut decay = stage.ln_decay.exp();
        while steps > 0 {
            let leap = &self.leaps[steps.trailing_zeros() as usize];
            stage = self.leap(&stage, decay, leap);
            decay *= leap.decay;
            steps &= steps - 1;
        }
        Stage { ln_decay: -self.slowest * x, ..stage }
    }

    pub fn hazard(&self, stage: &Stage) -> f64 {
        stage.average(self.ending.into_iter())
    }

    pub fn ln_pdf(&self, x: f64) -> f64 {
        let stage = self.at(x);
        stage.relative.iter().zip(self.ending).map(|(share, rate)| share * rate).sum::<f64>().ln() + stage.ln_decay
    }

    /// `decay` is the exponential of the stage's `ln_decay`, which the caller has at hand.
    fn leap(&self, stage: &Stage, decay: f64, leap: &Leap) -> Stage {
        let mut next =
            Stage { relative: ByPhase::default(), ln_decay: stage.ln_decay - self.slowest * leap.length, ..*stage };
        for (share, from) in stage.relative.iter().zip(&leap.from).take(self.phases) {
            next.ended += decay * share * from.ended;
            next.relative.iter_mut().zip(from.relative).for_each(|(total, reached)| *total += share * reached);
        }
        next
    }

    /// Uniformisation: events come at the fastest rate, and each moves the chain on or leaves it where it is.
    fn by_series(&self, start: usize, time: f64) -> Stage {
        // With at most an eighth of an event expected, this many past the last phase reach full precision.
        const FURTHER_TERMS: usize = 9;
        let (mut term, mut ended_term) = (ByPhase::default(), 0.0);
        term[start] = 1.0;
        let (mut total, mut ended) = (term, 0.0);
        for events in 1..=self.phases + FURTHER_TERMS {
            let weight = time / events as f64;
            let (mut arriving, mut ending) = (0.0, self.fastest * ended_term);
            for phase in start..self.phases {
                let here = term[phase];
                term[phase] = weight * (arriving + here * (self.fastest - self.rates[phase]));
                total[phase] += term[phase];
                (arriving, ending) = (here * self.moving[phase], ending + here * self.ending[phase]);
            }
            ended_term = weight * ending;
            ended += ended_term;
        }
        let to_relative = ((self.slowest - self.fastest) * time).exp();
        Stage {
            relative: total.map(|share| share * to_relative),
            ln_decay: -self.slowest * time,
            ended: ended * (-self.fastest * time).exp(),
        }
    }
}
