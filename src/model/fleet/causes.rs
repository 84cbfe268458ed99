//! Which causes failures have, and how long each takes to repair.

use statrs::function::gamma::ln_gamma;

use super::history::Failure;
use super::{Baseline, Cause};
use crate::context::{ErrorKind, Result};
use crate::data::{Durations, Text, Unit};
use crate::stats::Distribution;
use crate::stats::hypothesis::log_rank;
use crate::stats::special::normal_sf;
use crate::trace::{CauseId, Trace};

/// A cause with fewer repairs shares the distribution of the other rare ones.
const FEWEST_REPAIRS: usize = 10;
const MOST_COMPARED: usize = 100;

/// The causes that occur, commonest first.
pub struct Ranking {
    names: Vec<Text>,
    /// By the cause's place in the trace, with no cause last.
    positions: Vec<usize>,
}

impl Ranking {
    pub fn of(trace: &Trace, failures: &[Failure]) -> Self {
        let known = trace.causes().len();
        let mut counts = vec![0_usize; known + 1];
        failures.iter().for_each(|failure| counts[failure.cause.index().unwrap_or(known)] += 1);
        let mut order = Vec::from_iter((0..=known).filter(|&cause| counts[cause] > 0));
        order.sort_by_key(|&cause| std::cmp::Reverse(counts[cause]));
        let mut positions = vec![0; known + 1];
        order.iter().enumerate().for_each(|(position, &cause)| positions[cause] = position);
        Self {
            names: order.iter().map(|&cause| trace.causes().get(cause).cloned().unwrap_or_default()).collect(),
            positions,
        }
    }

    pub fn position(&self, cause: CauseId) -> usize {
        self.positions[cause.index().unwrap_or(self.positions.len() - 1)]
    }

    /// The causes, and what about them the failures do not support.
    pub fn causes(
        &self,
        failures: &[Failure],
        baseline: &Baseline,
        significance: f64,
    ) -> Result<(Vec<Cause>, Vec<[String; 2]>)> {
        let mut counts = vec![vec![0.0; self.names.len()]; baseline.rates.len()];
        for failure in failures {
            // A cause that only shocks had keeps a slight share, so that no class is without causes.
            counts[baseline.class_at(failure.age)][self.position(failure.cause)] += failure.own.max(1e-9);
        }
        let total: f64 = counts.iter().flatten().sum();
        let shares =
            Vec::from_iter((0..self.names.len()).map(|at| counts.iter().map(|row| row[at]).sum::<f64>() / total));
        let strength = prior_strength(&counts, &shares, significance);
        let (repairs, do_repairs_differ) = self.repairs(failures, significance)?;
        let cause = |(at, repair): (usize, Distribution)| {
            let in_class = |row: &Vec<f64>, strength: f64| {
                (row[at] + strength * shares[at]) / (row.iter().sum::<f64>() + strength)
            };
            let by_class = strength.map(|strength| counts.iter().map(|row| in_class(row, strength)).collect());
            Cause { name: self.names[at].clone(), share: shares[at], shares: by_class.unwrap_or_default(), repair }
        };
        let unsupported = [
            (
                strength.is_none(),
                "causes by time since repair",
                "the mix of causes does not clearly change with that time",
            ),
            (!do_repairs_differ, "repairs by cause", "the causes' repair times do not differ clearly"),
        ];
        let left_out = unsupported.into_iter().filter(|part| part.0 && self.names.len() > 1);
        let left_out = left_out.map(|(_, part, reason)| [part.into(), reason.into()]).collect();
        Ok((repairs.into_iter().enumerate().map(cause).collect(), left_out))
    }

    /// A distribution for each cause, and whether they differ by the log-rank test.
    fn repairs(&self, failures: &[Failure], significance: f64) -> Result<(Vec<Distribution>, bool)> {
        let unshared = failures.iter().filter(|failure| !failure.has_shared_repair).count();
        let mut samples = vec![Vec::new(); self.names.len()];
        for failure in failures.iter().filter(|failure| !failure.has_shared_repair || unshared < FEWEST_REPAIRS) {
            samples[self.position(failure.cause)].push((failure.repair, !failure.is_repaired));
        }
        let has_own = |at: usize| at < MOST_COMPARED && samples[at].len() >= FEWEST_REPAIRS;
        let all = samples.concat();
        let rare = Vec::from_iter((0..samples.len()).filter(|&at| !has_own(at)).flat_map(|at| samples[at].clone()));
        let compared = (0..samples.len()).filter(|&at| has_own(at)).map(|at| &samples[at]);
        let compared = compared.chain(Some(&rare).filter(|rare| rare.len() >= FEWEST_REPAIRS));
        let compared =
            Vec::from_iter(compared.map(|pairs| Durations::from_pairs(pairs.iter().copied(), Unit::Seconds)));
        let do_differ = match log_rank(&compared) {
            Ok(test) => test.number("p_value").is_some_and(|p_value| p_value <= significance),
            Err(fault) if fault.kind() == ErrorKind::TooLittleData => false,
            Err(fault) => return Err(fault),
        };
        let pooled = product_limit(if do_differ && rare.len() >= FEWEST_REPAIRS { rare } else { all })?;
        let of_cause =
            |at| if do_differ && has_own(at) { product_limit(samples[at].clone()) } else { Ok(pooled.clone()) };
        Ok(((0..samples.len()).map(of_cause).collect::<Result<_>>()?, do_differ))
    }
}

/// How many failures the overall mix of causes is worth beside those of one class, by the Dirichlet-multinomial
/// likelihood. It is `None` where one mix serves all classes.
fn prior_strength(counts: &[Vec<f64>], shares: &[f64], significance: f64) -> Option<f64> {
    let gain = |strength: f64| {
        let rise = |from: f64, count: f64| {
            if count > 1e-6 { ln_gamma(from + count) - ln_gamma(from) - count * from.ln() } else { 0.0 }
        };
        let of_class = |row: &Vec<f64>| {
            let causes = row.iter().zip(shares).map(|(&count, share)| rise(strength * share, count));
            causes.sum::<f64>() - rise(strength, row.iter().sum())
        };
        counts.iter().map(of_class).sum::<f64>()
    };
    let tried = (0..16).map(|power| 2_f64.powi(power)).map(|strength| (strength, gain(strength)));
    let (strength, gain) = tried.max_by(|a, b| a.1.total_cmp(&b.1))?;
    (gain > 0.0 && normal_sf((2.0 * gain).sqrt()) <= significance).then_some(strength)
}

/// The Kaplan-Meier distribution of lengths that are flagged if censored, as the means of equally likely slices. The
/// longest length takes the chance that is left over.
fn product_limit(mut lengths: Vec<(f64, bool)>) -> Result<Distribution> {
    const MOST_SLICES: usize = 1000;
    lengths.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
    if lengths[0].0 == lengths[lengths.len() - 1].0 {
        return Ok(Distribution::constant(lengths[0].0)?.with_unit(Unit::Seconds));
    }
    let mut means = vec![0.0; lengths.len().min(MOST_SLICES)];
    // Chances are counted in slices.
    let (slices, mut reached) = (means.len() as f64, 0.0_f64);
    for (rank, &(length, is_censored)) in lengths.iter().enumerate() {
        let at_risk = lengths.len() - rank;
        let next = if is_censored && at_risk > 1 { reached } else { reached + (slices - reached) / at_risk as f64 };
        for slice in reached as usize..(next.ceil() as usize).min(means.len()) {
            means[slice] += length * (next.min(slice as f64 + 1.0) - reached.max(slice as f64));
        }
        reached = next;
    }
    Distribution::empirical(&means)
}
