//! Wald tests and confidence intervals, allowing for clusters of rows that depend on each other.
//!
//! The plain sandwich is too small when a few clusters carry a term, and a test that inverts it rejects far too often
//! when a factor has many levels. So each cluster's influence is raised for its leverage, as in a jackknife, and a
//! test divides the usual statistic by the mean design effect (Rao and Scott, 1984).

use nalgebra::{DMatrix, DVector};
use statrs::function::beta::checked_beta_reg;

use super::columns::{combinations, combined, cross_products, group_totals};
use crate::context::Result;
use crate::stats::hypothesis::student_critical;
use crate::stats::reduce::dot;
use crate::stats::special::{gamma_ln_sf, normal_critical};

/// What the rows of each cluster contribute.
pub struct Contributions {
    /// For each parameter, each cluster's score.
    pub scores: Vec<Vec<f64>>,
    pub leverage: Option<Leverage>,
    /// Whether the model's own variance is a lower bound, which it is not if the scale of the weights is arbitrary.
    pub has_floor: bool,
}

pub struct Leverage {
    pub cluster_of_row: Vec<u32>,
    /// Columns whose products over a cluster's rows are about its information.
    pub roots: Vec<Vec<f64>>,
}

struct Clusters {
    /// For each parameter, how far each cluster moves it.
    shifts: Vec<Vec<f64>>,
    /// How much further it would move if the cluster were left out, squared.
    inflation: Vec<f64>,
    /// Its roots have been multiplied by the covariance, as the scores were to give the shifts.
    leverage: Option<Leverage>,
    has_floor: bool,
}

pub struct Wald {
    estimate: DVector<f64>,
    covariance: DMatrix<f64>,
    clusters: Option<Clusters>,
}

/// A test that some combinations of the parameters are all zero.
#[derive(Debug, Clone, Copy)]
pub struct Test {
    /// As if the rows were independent.
    pub chi_square: f64,
    pub df: usize,
    /// How many times the variance exceeds that of independent rows.
    pub design_effect: f64,
    /// The degrees of freedom of the variance; infinite without clusters.
    pub freedom: f64,
    pub p_value: f64,
}

impl Test {
    pub const NONE: Self =
        Self { chi_square: f64::NAN, df: 0, design_effect: f64::NAN, freedom: f64::INFINITY, p_value: f64::NAN };
}

pub struct Coefficient {
    pub value: f64,
    /// With clusters, the plain sandwich.
    pub se: f64,
    pub interval: [f64; 2],
    pub test: Test,
}

impl Wald {
    pub fn new(estimate: DVector<f64>, covariance: DMatrix<f64>, contributions: Option<Contributions>) -> Self {
        let clusters = contributions.map(|Contributions { scores, leverage, has_floor }| {
            let shifts = combinations(&scores, &covariance);
            let inflation = match &leverage {
                Some(leverage) => leverage.inflation(&scores, &shifts),
                None => vec![1.0; scores[0].len()],
            };
            let leverage = leverage.map(|own| Leverage { roots: combinations(&own.roots, &covariance), ..own });
            Clusters { shifts, inflation, leverage, has_floor }
        });
        Self { estimate, covariance, clusters }
    }

    pub fn into_shifts(self) -> Option<Vec<Vec<f64>>> {
        self.clusters.map(|clusters| clusters.shifts)
    }

    pub fn coefficient(&self, combination: DVector<f64>, level: f64) -> Result<Coefficient> {
        let value = combination.dot(&self.estimate);
        let variance = combination.dot(&(&self.covariance * &combination));
        let test = self.test(&DMatrix::from_row_slice(1, combination.len(), combination.as_slice()));
        let (se, critical) = match &self.clusters {
            Some(clusters) => {
                let shifts = combined(&clusters.shifts, combination.as_slice());
                (dot(&shifts, &shifts).sqrt(), student_critical(level, test.freedom.min(1e9))?)
            }
            None => (variance.sqrt(), normal_critical(level)),
        };
        let reach = critical * (variance * test.design_effect).sqrt();
        Ok(Coefficient { value, se, interval: [value - reach, value + reach], test })
    }

    /// Each row of `contrasts` is a combination.
    pub fn test(&self, contrasts: &DMatrix<f64>) -> Test {
        let df = contrasts.nrows();
        let factors = (contrasts * &self.covariance * contrasts.transpose()).cholesky().filter(|_| df > 0);
        let Some(whitened) = factors.and_then(|factors| factors.l().solve_lower_triangular(contrasts)) else {
            return Test::NONE;
        };
        let chi_square = (&whitened * &self.estimate).norm_squared();
        let Some(clusters) = &self.clusters else {
            let p_value = gamma_ln_sf(df as f64 / 2.0, chi_square / 2.0).exp();
            return Test { chi_square, df, design_effect: 1.0, freedom: f64::INFINITY, p_value };
        };

        let directions = whitened.transpose();
        let moves = combinations(&clusters.shifts, &directions);
        let effects = cross_products(&moves, &clusters.inflation);
        let share_of = |(cluster, inflation): (usize, &f64)| {
            inflation * moves.iter().map(|axis| axis[cluster] * axis[cluster]).sum::<f64>()
        };
        // Satterthwaite's degrees of freedom: the fourth moment of a normal variable is three times its variance's
        // square. A few clusters can look even by chance, so their shares of the information bound it too.
        let mut freedom = 3.0 * effective_count(clusters.inflation.iter().enumerate().map(share_of));
        let count = clusters.inflation.len();
        if let Some(leverage) = &clusters.leverage {
            freedom = freedom.min(leverage.effective_clusters(&directions, count) - 1.0);
        }
        let freedom = freedom.min(count as f64 - 1.0).max(1.0);
        let total = if clusters.has_floor { effects.trace().max(df as f64) } else { effects.trace() };
        let spread_over = (effects.trace().powi(2) / effects.norm_squared()).max(1.0);
        let below = freedom / (freedom + spread_over * chi_square / total);
        let p_value = checked_beta_reg(freedom / 2.0, spread_over / 2.0, below).unwrap_or(f64::NAN);
        Test { chi_square, df, design_effect: total / df as f64, freedom, p_value }
    }
}

impl Leverage {
    /// A cluster's leverage is its share of the information in the direction in which it moves the estimate.
    fn inflation(&self, scores: &[Vec<f64>], shifts: &[Vec<f64>]) -> Vec<f64> {
        // Fay and Graubard's (2001) bound.
        const MOST_LEVERAGE: f64 = 0.75;
        let mut along = vec![0.0; self.cluster_of_row.len()];
        for (roots, shifts) in self.roots.iter().zip(shifts) {
            for ((sum, root), &cluster) in along.iter_mut().zip(roots).zip(&self.cluster_of_row) {
                *sum += root * shifts[cluster as usize];
            }
        }
        let own = group_totals(&self.cluster_of_row, scores[0].len(), along.iter().map(|x| x * x));
        let of_cluster = |(cluster, own): (usize, f64)| {
            let all: f64 = scores.iter().zip(shifts).map(|(scores, shifts)| scores[cluster] * shifts[cluster]).sum();
            if all > 0.0 { (1.0 - (own / all).min(MOST_LEVERAGE)).powi(-2) } else { 1.0 }
        };
        own.into_iter().enumerate().map(of_cluster).collect()
    }

    /// How many equal clusters would share the information in these directions as evenly.
    fn effective_clusters(&self, directions: &DMatrix<f64>, count: usize) -> f64 {
        let mut squares = vec![0.0; self.cluster_of_row.len()];
        for along in combinations(&self.roots, directions) {
            squares.iter_mut().zip(along).for_each(|(sum, x)| *sum += x * x);
        }
        effective_count(group_totals(&self.cluster_of_row, count, squares).into_iter())
    }
}

fn effective_count(shares: impl Iterator<Item = f64>) -> f64 {
    let (sum, squares) = shares.fold((0.0, 0.0), |(sum, squares), x| (sum + x, squares + x * x));
    sum * sum / squares
}
