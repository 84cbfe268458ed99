//! What the mixture keeps of each host, so that a step of EM costs the same however many values it has.

use std::sync::Arc;

use statrs::function::gamma::digamma;

use crate::context::Result;
use crate::data::vectorised;
use crate::stats::special::{exp_in_lanes, gamma_normaliser};
use crate::stats::{Distribution, reduce};

/// Weibull shapes are held on a grid in their logarithm, from 0.05 to 55.
const LOWEST_LN_SHAPE: f64 = -3.0;
const GRID_STEP: f64 = 0.25;
const NODES: usize = 29;
const HIGHEST_LN_SHAPE: f64 = LOWEST_LN_SHAPE + GRID_STEP * (NODES - 1) as f64;

/// Sufficient statistics for a gamma distribution.
#[derive(Debug, Clone, Copy)]
pub(super) struct HostSummary {
    n: f64,
    sum: f64,
    sum_of_logs: f64,
    largest_log: f64,
}

/// A Weibull distribution has none, so it gets a table: at each shape k of the grid, ln Σ (x / largest)ᵏ and its slope
/// in ln k.
pub(super) type Powers = [[f64; 2]; NODES];

/// The same in columns, which vector instructions can read.
#[derive(Debug)]
pub(super) struct Hosts {
    n: Vec<f64>,
    sums: Vec<f64>,
    sums_of_logs: Vec<f64>,
    largest_logs: Vec<f64>,
    powers: [[Vec<f64>; 2]; NODES],
}

impl HostSummary {
    /// Takes at least one value, all above zero.
    pub fn of(values: &[f64]) -> (Self, Powers) {
        let logs: Vec<f64> = values.iter().map(|x| x.ln()).collect();
        let largest_log = logs.iter().copied().fold(f64::NEG_INFINITY, f64::max);
        let below_largest: Vec<f64> = logs.iter().map(|log| log - largest_log).collect();
        let mut powers = vec![0.0; logs.len()];
        let node = |index: usize| {
            let shape = (LOWEST_LN_SHAPE + GRID_STEP * index as f64).exp();
            vectorised(
                #[inline(always)]
                || {
                    for (power, log) in powers.iter_mut().zip(&below_largest) {
                        // Far smaller terms would be as good as nothing too, but slow to multiply.
                        *power = exp_in_lanes((shape * log).max(-100.0));
                    }
                    let total = reduce::sum_in_lanes(&powers, |power| power);
                    [total.ln(), shape * reduce::dot(&powers, &below_largest) / total]
                },
            )
        };
        let summary =
            Self { n: values.len() as f64, sum: values.iter().sum(), sum_of_logs: logs.iter().sum(), largest_log };
        (summary, std::array::from_fn(node))
    }
}

impl Hosts {
    pub fn new(hosts: &[(HostSummary, Powers)]) -> Self {
        let column = |read: fn(&HostSummary) -> f64| hosts.iter().map(|(summary, _)| read(summary)).collect();
        Self {
            n: column(|host| host.n),
            sums: column(|host| host.sum),
            sums_of_logs: column(|host| host.sum_of_logs),
            largest_logs: column(|host| host.largest_log),
            powers: std::array::from_fn(|node| {
                [0, 1].map(|part| hosts.iter().map(|(_, all)| all[node][part]).collect())
            }),
        }
    }

    pub fn len(&self) -> usize {
        self.n.len()
    }

    pub fn mean(&self, host: usize) -> f64 {
        self.sums[host] / self.n[host]
    }

    fn sums_of_powers(&self, shape: Shape, offset: f64) -> PowerSums {
        let mut sums = vec![0.0; self.len()];
        vectorised(
            #[inline(always)]
            || {
                let ([left, left_slope], [right, right_slope]) =
                    (&self.powers[shape.cell], &self.powers[shape.cell + 1]);
                let ends = left.iter().zip(left_slope).zip(right.iter().zip(right_slope));
                let [a, b, c, d] = shape.weights;
                for ((sum, largest), ((left, left_slope), (right, right_slope))) in
                    sums.iter_mut().zip(&self.largest_logs).zip(ends)
                {
                    let ln_sum = shape.value * largest + a * left + b * left_slope + c * right + d * right_slope;
                    *sum = exp_in_lanes(ln_sum - offset);
                }
            },
        );
        PowerSums { by_host: sums, offset }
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

/// Each host's Σ xᵏ for one shape, over e to the power of `offset`. They take most of a step's time, so they are kept.
#[derive(Debug)]
pub(super) struct PowerSums {
    by_host: Vec<f64>,
    offset: f64,
}

#[derive(Debug, Clone)]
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
        sums: Arc<PowerSums>,
    },
}

const NEGLIGIBLE: f64 = 1e-9;

/// Hosts with how far each belongs to one component.
pub(super) struct Members<'a> {
    hosts: &'a Hosts,
    shares: Vec<f64>,
    n: f64,
    sum: f64,
    sum_of_logs: f64,
}

impl<'a> Members<'a> {
    pub fn new(hosts: &'a Hosts, shares: &[f64]) -> Option<Self> {
        let shares: Vec<f64> = shares.iter().map(|&share| if share > NEGLIGIBLE { share } else { 0.0 }).collect();
        let [n, sum, sum_of_logs] = [&hosts.n, &hosts.sums, &hosts.sums_of_logs].map(|all| reduce::dot(&shares, all));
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
        self.weibull_with(shape, Arc::new(self.hosts.sums_of_powers(shape, shape.value * (self.sum / self.n).ln())))
    }

    fn weibull_with(&self, shape: Shape, sums: Arc<PowerSums>) -> (Component, f64) {
        let ln_level = sums.offset + (reduce::dot(&self.shares, &sums.by_host) / self.n).ln();
        (
            Component::Weibull { shape, ln_level, sums },
            self.n * (shape.ln - ln_level - 1.0) + (shape.value - 1.0) * self.sum_of_logs,
        )
    }

    /// A Weibull distribution at least as good as one near `start`, after some Newton steps on the profile of its
    /// shape.
    pub fn weibull(&self, start: &Component, steps: usize) -> (Component, f64) {
        const H: f64 = 0.01;
        let (mut ln_shape, mut best) = match start {
            Component::Weibull { shape, sums, .. } => (shape.ln, self.weibull_with(*shape, sums.clone())),
            Component::Gamma { shape, .. } => {
                let ln_shape = (0.6 * shape.ln()).clamp(LOWEST_LN_SHAPE, HIGHEST_LN_SHAPE);
                (ln_shape, self.weibull_of(ln_shape))
            }
        };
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
        let (each, shape, rate, last_terms) = match *self {
            Self::Gamma { shape, mean, normaliser } => {
                (normaliser + shape * (1.0 - mean.ln()), shape, shape / mean, &hosts.sums)
            }
            Self::Weibull { shape, ln_level, ref sums } => {
                (shape.ln - ln_level, shape.value, (sums.offset - ln_level).exp(), &sums.by_host)
            }
        };
        let all = hosts.n.iter().zip(&hosts.sums_of_logs).zip(last_terms);
        all.map(|((n, logs), last)| ln_weight + n * each + (shape - 1.0) * logs - rate * last).collect()
    }

    pub fn ln_mean(&self) -> f64 {
        match *self {
            Self::Gamma { mean, .. } => mean.ln(),
            Self::Weibull { shape, ln_level, .. } => ln_level / shape.value + libm::lgamma(1.0 + 1.0 / shape.value),
        }
    }

    pub fn distribution(&self) -> Result<Distribution> {
        match *self {
            Self::Gamma { shape, mean, .. } => Distribution::gamma(shape, mean / shape),
            Self::Weibull { shape, ln_level, .. } => Distribution::weibull(shape.value, (ln_level / shape.value).exp()),
        }
    }
}
