//! What the mixture keeps of each host, so that a step of EM costs the same however many values it has.

use statrs::function::gamma::digamma;

use crate::context::Result;
use crate::stats::Distribution;
use crate::stats::special::gamma_normaliser;

/// Weibull shapes are held on a grid in their logarithm, from 0.05 to 55.
const LOWEST_LN_SHAPE: f64 = -3.0;
const GRID_STEP: f64 = 0.25;
const NODES: usize = 29;
const HIGHEST_LN_SHAPE: f64 = LOWEST_LN_SHAPE + GRID_STEP * (NODES - 1) as f64;

/// Sufficient statistics for a gamma distribution.
#[derive(Debug, Clone, Copy)]
pub(super) struct HostSummary {
    pub n: f64,
    pub sum: f64,
    sum_of_logs: f64,
    largest_log: f64,
}

/// A Weibull distribution has none, so it gets a table: at each shape k of the grid, ln Σ (x / largest)ᵏ and its slope
/// in ln k.
pub(super) type Powers = [[f64; 2]; NODES];

#[derive(Debug)]
pub(super) struct Hosts {
    pub summaries: Vec<HostSummary>,
    /// By node and then by host, since a step reads two nodes of every host.
    powers: [Vec<[f64; 2]>; NODES],
}

impl HostSummary {
    /// Takes at least one value, all above zero.
    pub fn of(values: &[f64]) -> (Self, Powers) {
        let logs: Vec<f64> = values.iter().map(|x| x.ln()).collect();
        let largest_log = logs.iter().copied().fold(f64::NEG_INFINITY, f64::max);
        let node = |index: usize| {
            let shape = (LOWEST_LN_SHAPE + GRID_STEP * index as f64).exp();
            let exponents = logs.iter().map(|log| shape * (log - largest_log)).filter(|&exponent| exponent > -40.0);
            let (total, moment) = exponents
                .map(|exponent| (exponent.exp(), exponent))
                .fold((0.0, 0.0), |sums, (power, exponent)| (sums.0 + power, sums.1 + power * exponent));
            [total.ln(), moment / total]
        };
        let summary =
            Self { n: values.len() as f64, sum: values.iter().sum(), sum_of_logs: logs.iter().sum(), largest_log };
        (summary, std::array::from_fn(node))
    }
}

impl Hosts {
    pub fn new(hosts: &[(HostSummary, Powers)]) -> Self {
        Self {
            summaries: hosts.iter().map(|(summary, _)| *summary).collect(),
            powers: std::array::from_fn(|node| hosts.iter().map(|(_, powers)| powers[node]).collect()),
        }
    }

    pub fn len(&self) -> usize {
        self.summaries.len()
    }

    fn ln_sum_of_powers(&self, host: usize, shape: &Shape) -> f64 {
        let [left, right] = [self.powers[shape.cell][host], self.powers[shape.cell + 1][host]];
        let [a, b, c, d] = shape.weights;
        shape.value * self.summaries[host].largest_log + a * left[0] + b * left[1] + c * right[0] + d * right[1]
    }
}

/// A Weibull shape with its place on the grid, for cubic Hermite interpolation.
#[derive(Debug, Clone, Copy)]
pub(super) struct Shape {
    ln: f64,
    value: f64,
    cell: usize,
    weights: [f64; 4],
}

impl Shape {
    fn at(ln: f64) -> Self {
        let ln = ln.clamp(LOWEST_LN_SHAPE, HIGHEST_LN_SHAPE);
        let position = (ln - LOWEST_LN_SHAPE) / GRID_STEP;
        let cell = (position as usize).min(NODES - 2);
        let (t, s) = (position - cell as f64, 1.0 - (position - cell as f64));
        Self {
            ln,
            value: ln.exp(),
            cell,
            weights: [(1.0 + 2.0 * t) * s * s, GRID_STEP * t * s * s, (1.0 + 2.0 * s) * t * t, -GRID_STEP * s * t * t],
        }
    }
}

#[derive(Debug, Clone, Copy)]
pub(super) enum Component {
    Gamma {
        shape: f64,
        mean: f64,
        normaliser: f64,
    },
    /// `ln_level` is shape × ln scale.
    Weibull {
        shape: Shape,
        ln_level: f64,
    },
}

const NEGLIGIBLE: f64 = 1e-9;

/// Hosts with how far each belongs to one component.
pub(super) struct Members<'a> {
    hosts: &'a Hosts,
    shares: &'a [f64],
    n: f64,
    sum: f64,
    sum_of_logs: f64,
}

impl<'a> Members<'a> {
    pub fn new(hosts: &'a Hosts, shares: &'a [f64]) -> Option<Self> {
        let (mut n, mut sum, mut sum_of_logs) = (0.0, 0.0, 0.0);
        for (host, &share) in hosts.summaries.iter().zip(shares) {
            let share = if share > NEGLIGIBLE { share } else { 0.0 };
            (n, sum, sum_of_logs) =
                (n + share * host.n, sum + share * host.sum, sum_of_logs + share * host.sum_of_logs);
        }
        (n >= 1.0).then_some(Self { hosts, shares, n, sum, sum_of_logs })
    }

    /// The best gamma distribution, and its log-likelihood.
    pub fn gamma(&self) -> (Component, f64) {
        // Identical values would otherwise give an unbounded likelihood; this is a shape of about 5,000.
        const LEAST_DEVIANCE: f64 = 1e-4;
        let mean = self.sum / self.n;
        let deviance = mean.ln() - self.sum_of_logs / self.n;
        let target = deviance.max(LEAST_DEVIANCE);
        let shape = (0..16).fold(0.5 / target, |shape: f64, _| shape * (shape.ln() - digamma(shape)) / target);
        let normaliser = gamma_normaliser(shape);
        (Component::Gamma { shape, mean, normaliser }, self.n * (normaliser - shape * deviance) - self.sum_of_logs)
    }

    fn weibull_of(&self, ln_shape: f64) -> (Component, f64) {
        let shape = Shape::at(ln_shape);
        let offset = shape.value * (self.sum / self.n).ln();
        let members = self.shares.iter().enumerate().filter(|(_, share)| **share > NEGLIGIBLE);
        let powers: f64 =
            members.map(|(host, share)| share * (self.hosts.ln_sum_of_powers(host, &shape) - offset).exp()).sum();
        let ln_level = offset + (powers / self.n).ln();
        (
            Component::Weibull { shape, ln_level },
            self.n * (shape.ln - ln_level - 1.0) + (shape.value - 1.0) * self.sum_of_logs,
        )
    }

    /// A Weibull distribution at least as good as one near `start`, after some Newton steps on the profile of its
    /// shape.
    pub fn weibull(&self, start: &Component, steps: usize) -> (Component, f64) {
        const H: f64 = 0.01;
        let mut ln_shape = match start {
            Component::Weibull { shape, .. } => shape.ln,
            Component::Gamma { shape, .. } => (0.6 * shape.ln()).clamp(LOWEST_LN_SHAPE, HIGHEST_LN_SHAPE),
        };
        let mut best = self.weibull_of(ln_shape);
        for _ in 0..steps {
            let (ahead, behind) = (self.weibull_of(ln_shape + H).1, self.weibull_of(ln_shape - H).1);
            let step = (H / 2.0 * (ahead - behind) / (2.0 * best.1 - ahead - behind).abs()).clamp(-0.5, 0.5);
            let Some(next) = step.is_finite().then(|| self.weibull_of(ln_shape + step)).filter(|next| next.1 > best.1)
            else {
                break;
            };
            (ln_shape, best) = ((ln_shape + step).clamp(LOWEST_LN_SHAPE, HIGHEST_LN_SHAPE), next);
        }
        best
    }
}

impl Component {
    /// Each host's log-likelihood, plus `ln_weight`.
    pub fn scores(&self, hosts: &Hosts, ln_weight: f64) -> Vec<f64> {
        let all = hosts.summaries.iter();
        match *self {
            Self::Gamma { shape, mean, normaliser } => {
                let (each, rate) = (normaliser + shape * (1.0 - mean.ln()), shape / mean);
                all.map(|host| ln_weight + host.n * each + (shape - 1.0) * host.sum_of_logs - rate * host.sum).collect()
            }
            Self::Weibull { shape, ln_level } => {
                let score = |(index, host): (usize, &HostSummary)| {
                    ln_weight + host.n * (shape.ln - ln_level) + (shape.value - 1.0) * host.sum_of_logs
                        - (hosts.ln_sum_of_powers(index, &shape) - ln_level).exp()
                };
                all.enumerate().map(score).collect()
            }
        }
    }

    pub fn ln_mean(&self) -> f64 {
        match *self {
            Self::Gamma { mean, .. } => mean.ln(),
            Self::Weibull { shape, ln_level } => ln_level / shape.value + libm::lgamma(1.0 + 1.0 / shape.value),
        }
    }

    pub fn distribution(&self) -> Result<Distribution> {
        match *self {
            Self::Gamma { shape, mean, .. } => Distribution::gamma(shape, mean / shape),
            Self::Weibull { shape, ln_level } => Distribution::weibull(shape.value, (ln_level / shape.value).exp()),
        }
    }
}
