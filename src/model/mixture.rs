//! A likelihood mixture over whole hosts: each host draws all its values from one gamma or Weibull distribution.
//!
//! Clusters are added one at a time. Each addition tries splitting every cluster, and seeding one in
//! either tail of the hosts' means. No step is random.

use rayon::prelude::*;

use super::mixture_hosts::{Component, HostSummary, Hosts, Members};
use crate::context::progress::Progress;
use crate::context::{Result, ensure, interrupt, warn, words};
use crate::data::{Column, HostSamples, Table, Text, Unit, vectorised};
use crate::stats::special::exp_in_lanes;
use crate::stats::{Distribution, reduce};

pub const MOST_CLUSTERS: usize = 50;

#[derive(Debug)]
pub struct Mixture {
    pub hosts: Vec<Text>,
    pub labels: Vec<usize>,
    /// By rising mean.
    pub distributions: Vec<Distribution>,
    pub weights: Vec<f64>,
    /// `k`, `loglik` and `bic` of each size tried.
    pub scores: Table,
}

#[derive(Debug, Clone)]
struct State {
    components: Vec<Component>,
    weights: Vec<f64>,
    /// For each component, each host's posterior.
    shares: Vec<Vec<f64>>,
    loglik: f64,
}

impl State {
    /// One round of EM from these posteriors. Both families are tried where there is no `previous`.
    fn from_shares(hosts: &Hosts, shares: &[Vec<f64>], previous: Option<&[Component]>) -> Option<Self> {
        let refit = |(index, shares): (usize, &Vec<f64>)| {
            let members = Members::new(hosts, shares)?;
            Some(match previous.map(|components| &components[index]) {
                Some(Component::Gamma { .. }) => members.gamma().0,
                Some(weibull) => members.weibull(weibull, 1).0,
                None => {
                    let gamma = members.gamma();
                    let weibull = members.weibull(&gamma.0, 8);
                    if weibull.1 > gamma.1 { weibull.0 } else { gamma.0 }
                }
            })
        };
        // With few hosts, sharing a step among threads costs more than it saves.
        let grain = if hosts.len() < 2000 { MOST_CLUSTERS } else { 1 };
        let scored = |(index, shares): (usize, &Vec<f64>)| {
            let (component, weight) =
                (refit((index, shares))?, reduce::sum_in_lanes(shares, |share| share) / hosts.len() as f64);
            let scores = component.scores(hosts, weight.ln());
            Some((component, weight, scores))
        };
        let scored: Vec<_> = shares.par_iter().enumerate().with_min_len(grain).map(scored).collect::<Option<_>>()?;
        let (components, weights, mut shares): (Vec<_>, Vec<_>, Vec<_>) = scored.into_iter().collect();

        let loglik = vectorised(
            #[inline(always)]
            || normalise(&mut shares),
        );
        loglik.is_finite().then_some(Self { components, weights, shares, loglik })
    }

    /// Runs EM in rounds of ten steps, the first of which may change each cluster's family.
    fn climbed(self, hosts: &Hosts, most_rounds: usize) -> Option<Self> {
        /// Far below the ln(hosts) × 1.5 that a cluster must earn.
        const SETTLED: f64 = 0.02;
        let mut state = self;
        for _ in (0..most_rounds).take_while(|_| !interrupt::requested()) {
            let before = state.loglik;
            for step in 0..10 {
                state = Self::from_shares(hosts, &state.shares, (step > 0).then_some(&state.components))?;
            }
            if state.loglik - before < SETTLED {
                break;
            }
        }
        Some(state)
    }

    /// The best mixture with one more cluster.
    fn grown(&self, hosts: &Hosts, by_mean: &[usize]) -> Option<Self> {
        const FINALISTS: usize = 2;
        let moving = |moves: &dyn Fn(usize, usize) -> bool| {
            let mut shares = self.shares.clone();
            let take = |host: usize| {
                shares
                    .iter_mut()
                    .enumerate()
                    .filter(|(from, _)| moves(*from, host))
                    .map(|(_, old)| std::mem::take(&mut old[host]))
                    .sum()
            };
            let new = (0..hosts.len()).map(take).collect();
            shares.push(new);
            shares
        };
        let mut ranks = vec![0; hosts.len()];
        by_mean.iter().enumerate().for_each(|(rank, &host)| ranks[host] = rank);
        let tail = hosts.len().div_ceil(200);
        let start = |attempt: usize| match attempt.checked_sub(self.components.len()) {
            None => {
                let mut below = 0.0;
                let half = self.weights[attempt] * hosts.len() as f64 / 2.0;
                let middle = by_mean.iter().take_while(|&&host| {
                    below += self.shares[attempt][host];
                    below <= half + 1e-6
                });
                let middle = middle.count();
                moving(&|from, host| from == attempt && ranks[host] >= middle)
            }
            Some(0) => moving(&|_, host| ranks[host] >= hosts.len() - tail),
            Some(_) => moving(&|_, host| ranks[host] < tail),
        };
        let attempt = |attempt| Self::from_shares(hosts, &start(attempt), None)?.climbed(hosts, 2);
        let mut candidates: Vec<Self> = (0..self.components.len() + 2).into_par_iter().filter_map(attempt).collect();
        candidates.sort_by(|a, b| b.loglik.total_cmp(&a.loglik));
        candidates.truncate(FINALISTS);
        let finished: Vec<Self> = candidates.into_par_iter().filter_map(|state| state.climbed(hosts, 100)).collect();
        finished.into_iter().max_by(|a, b| a.loglik.total_cmp(&b.loglik))
    }

    fn bic(&self) -> f64 {
        (3 * self.components.len() - 1) as f64 * (self.shares[0].len() as f64).ln() - 2.0 * self.loglik
    }
}

/// Turns each component's log-likelihood of each host into its posterior, and returns the mixture's log-likelihood.
#[inline(always)]
fn normalise(scores: &mut [Vec<f64>]) -> f64 {
    // So many hosts stay in the processor's cache, and the product of their totals cannot overflow.
    const AT_ONCE: usize = 128;
    let (hosts, mut loglik) = (scores[0].len(), 0.0);
    for some in (0..hosts).step_by(AT_ONCE).map(|first| first..hosts.min(first + AT_ONCE)) {
        let (mut best, mut totals) = ([f64::NEG_INFINITY; AT_ONCE], [0.0; AT_ONCE]);
        for scores in &*scores {
            for (best, &score) in best.iter_mut().zip(&scores[some.clone()]) {
                *best = if score > *best { score } else { *best };
            }
        }
        for scores in &mut *scores {
            for ((score, best), total) in scores[some.clone()].iter_mut().zip(&best).zip(&mut totals) {
                *score = if *score < best - 30.0 { 0.0 } else { exp_in_lanes(*score - best) };
                *total += *score;
            }
        }
        loglik +=
            reduce::sum_in_lanes(&best[..some.len()], |best| best) + totals[..some.len()].iter().product::<f64>().ln();
        totals.iter_mut().for_each(|total| *total = total.recip());
        for shares in &mut *scores {
            shares[some.clone()].iter_mut().zip(&totals).for_each(|(share, scale)| *share *= scale);
        }
    }
    loglik
}

/// Uses complete values above zero, and the hosts that have any. Without `k`, BIC chooses up to `most`.
pub fn fit_mixture(samples: &HostSamples, k: Option<usize>, most: usize) -> Result<Mixture> {
    let summarise = |(name, sample): (&Text, &crate::data::Durations)| {
        let values: Vec<f64> = sample.pairs().filter(|&(x, censored)| x > 0.0 && !censored).map(|(x, _)| x).collect();
        (!values.is_empty() && !interrupt::requested()).then(|| (name.clone(), HostSummary::of(&values)))
    };
    let (names, summaries): (Vec<Text>, Vec<_>) =
        samples.hosts.par_iter().zip(samples.samples.par_iter()).filter_map(summarise).unzip();
    interrupt::check()?;
    let hosts = Hosts::new(&summaries);
    drop(summaries);
    let largest = k.unwrap_or(most.min(hosts.len()).max(1));
    ensure!(largest <= MOST_CLUSTERS, PastLimit, "{largest} clusters are too many; the limit is {MOST_CLUSTERS}");
    ensure!(
        largest <= hosts.len(),
        TooLittleData,
        "{} of the {} have a complete value above zero, too few for {}",
        hosts.len(),
        words::count(samples.hosts.len(), "host"),
        words::count(largest, "cluster")
    );

    let mut by_mean = Vec::from_iter(0..hosts.len());
    by_mean.sort_by(|&a, &b| hosts.mean(a).total_cmp(&hosts.mean(b)));
    let progress = Progress::start("adding clusters", largest as u64);
    let mut state = State::from_shares(&hosts, &[vec![1.0; hosts.len()]], None)
        .ok_or_else(|| crate::context::error!(NoFiniteFit, "the values are too extreme to fit"))?;
    let (mut best, mut scores) = (state.clone(), vec![[1.0, state.loglik, state.bic()]]);
    // BIC can rise for one size and fall again, so the search looks two sizes past its best.
    while state.components.len() < largest && (k.is_some() || state.components.len() < best.components.len() + 2) {
        let grown = state.grown(&hosts, &by_mean);
        progress.advance(1)?;
        let Some(grown) = grown else { break };
        state = grown;
        scores.push([state.components.len() as f64, state.loglik, state.bic()]);
        if k.is_some() || state.bic() < best.bic() {
            best = state.clone();
        }
    }
    match k {
        Some(k) if best.components.len() < k => {
            warn(format!("the hosts support only {} of the {k} clusters asked for", best.components.len()))
        }
        None if best.components.len() == most && most > 1 => warn(format!(
            "BIC was still falling at {most} clusters, so more may fit better; raise the option `most` to try them"
        )),
        _ => {}
    }

    let mut order = Vec::from_iter(0..best.components.len());
    order.sort_by(|&a, &b| best.components[a].ln_mean().total_cmp(&best.components[b].ln_mean()));
    let label = |host: usize| {
        (0..order.len())
            .max_by(|&a, &b| best.shares[order[a]][host].total_cmp(&best.shares[order[b]][host]))
            .unwrap_or_default()
    };
    let unit = samples.samples[0].unit();
    let column = |index: usize, unit| Column::numbers(scores.iter().map(|row| row[index]), unit);
    Ok(Mixture {
        labels: (0..hosts.len()).map(label).collect(),
        hosts: names,
        distributions: order
            .iter()
            .map(|&index| Ok(best.components[index].distribution()?.with_unit(unit)))
            .collect::<Result<_>>()?,
        weights: order.iter().map(|&index| best.weights[index]).collect(),
        scores: Table::of([
            ("k", column(0, Unit::Count)),
            ("loglik", column(1, Unit::Plain)),
            ("bic", column(2, Unit::Plain)),
        ]),
    })
}

/// Each host's most probable distribution. Given the true distributions and weights, no method does better on average.
pub fn classify(samples: &HostSamples, distributions: &[Distribution], weights: &[f64]) -> Result<Vec<usize>> {
    ensure!(
        distributions.len() == weights.len() && !distributions.is_empty(),
        "there are {} weights for {} distributions",
        weights.len(),
        distributions.len()
    );
    ensure!(
        weights.iter().all(|&weight| weight >= 0.0 && weight.is_finite()),
        "the weights must be finite and at least 0"
    );
    let label = |(host, sample): (&Text, &crate::data::Durations)| {
        interrupt::check()?;
        let loglik = |distribution: &Distribution| {
            sample
                .pairs()
                .filter(|(x, _)| *x > 0.0)
                .map(|(x, censored)| if censored { distribution.ln_sf(x) } else { distribution.ln_pdf(x) })
                .sum::<f64>()
        };
        let scores: Vec<f64> = distributions
            .iter()
            .zip(weights)
            .map(|(distribution, weight)| weight.ln() + loglik(distribution))
            .collect();
        let best = crate::stats::describe::max(&scores);
        ensure!(best > f64::NEG_INFINITY, "no distribution could give the values of host `{}`", words::shorten(host));
        Ok(crate::stats::describe::position(&scores, best))
    };
    samples.hosts.par_iter().zip(samples.samples.par_iter()).map(label).collect()
}
