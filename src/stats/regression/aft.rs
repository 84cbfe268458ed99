//! Accelerated failure time: the logarithm of a lifetime is a linear function of the terms, plus a scale times noise.

use nalgebra::{DMatrix, DVector};
use rayon::prelude::*;

use super::columns::{combined, cross_products, group_totals};
use super::concordance::concordance;
use super::lifetimes::Lifetimes;
use super::risk_sets::{RiskSets, Ties};
use super::search::{self, Maximum};
use super::summary::Summary;
use super::wald::{Contributions, Leverage, Wald};
use crate::context::{Result, ensure};
use crate::data::{Column, Record, Table, Unit, Value, check_size};
use crate::stats::fit::newton::Local;
use crate::stats::fit::standard::{Gaussian, Gumbel, Logistic, Standard};
use crate::stats::reduce::dot;
use crate::stats::{Distribution, describe, reduce};

/// The logarithm of a density or a survival function, and its first two derivatives.
type LogAndSlopes = fn(f64) -> [f64; 3];

#[derive(Debug, Clone, Copy)]
pub struct AftFamily {
    ln_pdf: LogAndSlopes,
    ln_sf: LogAndSlopes,
    has_scale: bool,
    /// From the location and the scale of the logarithm.
    distribution: fn(f64, f64) -> Result<Distribution>,
}

impl AftFamily {
    pub const NAMES: [(&'static str, Self); 4] = [
        ("weibull", Self::of::<Gumbel>(true, |location, scale| Distribution::weibull(1.0 / scale, location.exp()))),
        ("lognormal", Self::of::<Gaussian>(true, Distribution::lognormal)),
        (
            "loglogistic",
            Self::of::<Logistic>(true, |location, scale| Distribution::loglogistic(1.0 / scale, location.exp())),
        ),
        ("exponential", Self::of::<Gumbel>(false, |location, _| Distribution::exponential(location.exp()))),
    ];

    const fn of<S: Standard>(has_scale: bool, distribution: fn(f64, f64) -> Result<Distribution>) -> Self {
        Self { ln_pdf: S::ln_pdf, ln_sf: S::ln_sf, has_scale, distribution }
    }
}

/// A row's weighted log-likelihood, and its derivatives in its location and in the logarithm of its scale.
#[derive(Debug, Clone, Copy)]
struct RowTerms {
    value: f64,
    by_location: f64,
    by_scale: f64,
    by_location_twice: f64,
    by_both: f64,
    by_scale_twice: f64,
}

/// Its parameters are the intercept, the scaled terms' coefficients, and the logarithm of each stratum's scale.
struct Likelihood<'a> {
    lifetimes: &'a Lifetimes,
    family: AftFamily,
    columns: Vec<Vec<f64>>,
    ln_times: Vec<f64>,
    strata: Vec<u32>,
}

impl Likelihood<'_> {
    fn rows(&self, point: &[f64]) -> Vec<RowTerms> {
        let Self { lifetimes, family, .. } = self;
        let ln_scales = if family.has_scale { &point[self.columns.len()..] } else { &[0.0] };
        let scales: Vec<f64> = ln_scales.iter().map(|ln_scale| ln_scale.exp()).collect();
        let of_row = |(row, location): (usize, f64)| {
            let (stratum, failed) = (self.strata[row] as usize, lifetimes.failed[row]);
            let scale = scales[stratum];
            let at = |ln_time: f64, f: LogAndSlopes| {
                let z = (ln_time - location) / scale;
                let [value, slope, curve] = f(z);
                let bend = curve * z + slope;
                [value, -slope / scale, -slope * z, curve / (scale * scale), bend / scale, bend * z]
            };
            let mut terms = at(self.ln_times[row], if failed { family.ln_pdf } else { family.ln_sf });
            if failed {
                terms[0] -= ln_scales[stratum] + self.ln_times[row];
                terms[2] -= 1.0;
            }
            if let Some(entry) = lifetimes.entries.as_ref().map(|entries| entries[row]).filter(|&entry| entry > 0.0) {
                terms.iter_mut().zip(at(entry.ln(), family.ln_sf)).for_each(|(term, before)| *term -= before);
            }
            let [value, by_location, by_scale, by_location_twice, by_both, by_scale_twice] =
                terms.map(|term| term * lifetimes.weight(row));
            RowTerms { value, by_location, by_scale, by_location_twice, by_both, by_scale_twice }
        };
        combined(&self.columns, point).into_par_iter().enumerate().with_min_len(4096).map(of_row).collect()
    }

    fn local(&self, point: &[f64]) -> Local {
        let (rows, p, size) = (self.rows(point), self.columns.len(), point.len());
        let (mut gradient, mut hessian) = (DVector::zeros(size), DMatrix::zeros(size, size));
        let curvatures = reduce::map(&rows, |row| row.by_location_twice);
        hessian.view_mut((0, 0), (p, p)).copy_from(&cross_products(&self.columns, &curvatures));
        let slopes = reduce::map(&rows, |row| row.by_location);
        self.columns.iter().enumerate().for_each(|(j, column)| gradient[j] = dot(column, &slopes));
        if self.family.has_scale {
            let by_stratum = |values: &mut dyn Iterator<Item = f64>| group_totals(&self.strata, size - p, values);
            gradient.rows_mut(p, size - p).copy_from_slice(&by_stratum(&mut rows.iter().map(|row| row.by_scale)));
            for (own, curvature) in (p..).zip(by_stratum(&mut rows.iter().map(|row| row.by_scale_twice))) {
                hessian[(own, own)] = curvature;
            }
            let mixed = reduce::map(&rows, |row| row.by_both);
            let with_scales = |column: &Vec<f64>| {
                group_totals(&self.strata, size - p, column.iter().zip(&mixed).map(|(x, mixed)| x * mixed))
            };
            for (j, totals) in self.columns.par_iter().map(with_scales).collect::<Vec<_>>().into_iter().enumerate() {
                (p..).zip(totals).for_each(|(own, total)| (hessian[(own, j)], hessian[(j, own)]) = (total, total));
            }
        }
        Local::exact(reduce::sum(&rows, |row| row.value), gradient, hessian)
    }

    /// The exponential's estimate without terms, and a scale wide enough for every row.
    fn start(&self, scales: usize) -> DVector<f64> {
        let lifetimes = self.lifetimes;
        let total = |of_row: &dyn Fn(usize) -> f64| -> f64 {
            (0..lifetimes.len()).map(|row| lifetimes.weight(row) * of_row(row)).sum()
        };
        let mean = total(&|row| lifetimes.times[row]) / total(&|row| f64::from(lifetimes.failed[row]));
        let mut start = DVector::zeros(self.columns.len() + scales);
        start[0] = mean.ln();
        start.rows_mut(self.columns.len(), scales).fill(describe::variance(&self.ln_times).max(1.0).ln() / 2.0);
        start
    }

    fn contributions(&self, point: &[f64]) -> Option<Contributions> {
        let cluster_of_row = self.lifetimes.clusters_of(0..self.lifetimes.len() as u32)?;
        let (rows, count) = (self.rows(point), self.lifetimes.count_clusters().unwrap_or(self.lifetimes.len()));
        let of_column = |column: &Vec<f64>| -> (Vec<f64>, Vec<f64>) {
            let with_rows = || column.iter().zip(&rows);
            let scores = group_totals(&cluster_of_row, count, with_rows().map(|(x, row)| x * row.by_location));
            (scores, with_rows().map(|(x, row)| x * (-row.by_location_twice).max(0.0).sqrt()).collect())
        };
        let (mut scores, roots): (Vec<_>, _) = self.columns.par_iter().map(of_column).unzip();
        for stratum in 0..(point.len() - self.columns.len()) as u32 {
            let own = rows.iter().zip(&self.strata).map(|(row, &own)| if own == stratum { row.by_scale } else { 0.0 });
            scores.push(group_totals(&cluster_of_row, count, own));
        }
        let leverage = Some(Leverage { cluster_of_row, roots });
        Some(Contributions { scores, leverage, has_floor: self.lifetimes.has_whole_weights() })
    }
}

#[derive(Debug)]
pub struct Aft {
    pub(super) lifetimes: Lifetimes,
    pub(super) maximum: Maximum,
    family: AftFamily,
}

impl Aft {
    pub(super) fn fit(lifetimes: Lifetimes, family: AftFamily, level: f64) -> Result<(Self, Record)> {
        let (n, scales) = (lifetimes.len(), scale_names(&lifetimes, family)?);
        ensure!(
            !family.has_scale || describe::min(&lifetimes.times) < describe::max(&lifetimes.times),
            NoFiniteFit,
            "`{}` has one value in all rows, so there is no scale to estimate",
            lifetimes.time_name
        );
        let scaled = lifetimes.terms.iter().map(|term| term.values.iter().map(|&x| term.scaled(x)).collect());
        let likelihood = Likelihood {
            lifetimes: &lifetimes,
            family,
            columns: [vec![1.0; n]].into_iter().chain(scaled).collect(),
            ln_times: reduce::map(&lifetimes.times, |time| time.ln()),
            strata: (0..n).map(|row| lifetimes.stratum(row) as u32).collect(),
        };
        let terms = lifetimes.terms.iter().map(|term| &term.name).chain(&scales).map(String::as_str);
        let names: Vec<&str> = ["intercept"].into_iter().chain(terms).collect();
        search::require_independent(&cross_products(&likelihood.columns, &vec![1.0; n]), 1.0, &names)?;
        let start = likelihood.start(scales.len());
        let at_start = likelihood.local(start.as_slice());
        let maximum = search::maximise(start, at_start, &|point| likelihood.local(point), &names)?;
        ensure!(
            maximum.limits[likelihood.columns.len()..].iter().all(Option::is_none),
            NoFiniteFit,
            "no finite estimate exists: the `scale` runs to zero or to infinity, as it does with too few failures"
        );

        let point = maximum.point.as_slice();
        let (sets, locations) = (RiskSets::new(&lifetimes, Ties::Breslow, 1), combined(&likelihood.columns, point));
        let risks: Vec<f64> = sets.order.iter().map(|&row| -locations[row as usize]).collect();
        let wald = Wald::new(maximum.point.clone(), maximum.covariance.clone(), likelihood.contributions(point));
        let fit = Self { lifetimes, maximum, family };
        let Self { lifetimes, maximum, .. } = &fit;
        let summary = Summary { lifetimes, maximum, wald: &wald, has_intercept: true, ratio: "time_ratio", level };
        let record = summary.record(concordance(&sets, &risks))?;
        let record = record.with("family", fit.distribution(0.0, 0)?.name()).with("scale", fit.scales());
        Ok((fit, record))
    }

    fn scale(&self, stratum: usize) -> f64 {
        self.maximum.point.get(1 + self.lifetimes.terms.len() + stratum).map_or(1.0, |ln_scale| ln_scale.exp())
    }

    fn scales(&self) -> Value {
        let Some((_, strata)) = &self.lifetimes.strata else { return self.scale(0).into() };
        let scales = Column::numbers((0..strata.count()).map(|stratum| self.scale(stratum)), Unit::Plain);
        Table::of([("stratum", Column::texts(strata.names())), ("scale", scales)]).into()
    }

    /// `effect` is the sum of the scaled terms times their coefficients.
    pub(super) fn distribution(&self, effect: f64, stratum: usize) -> Result<Distribution> {
        let distribution = (self.family.distribution)(self.maximum.point[0] + effect, self.scale(stratum))?;
        Ok(distribution.with_unit(self.lifetimes.times.unit.averaged()))
    }
}

/// Each stratum has a scale of its own, which takes failures to estimate.
fn scale_names(lifetimes: &Lifetimes, family: AftFamily) -> Result<Vec<String>> {
    const MOST_STRATA: usize = 100;
    let Some((name, strata)) = &lifetimes.strata else {
        return Ok(Vec::from_iter(family.has_scale.then(|| "scale".into())));
    };
    ensure!(family.has_scale, "`strata` gives each stratum its own scale, and the exponential has none to fit");
    check_size(strata.count() as f64, MOST_STRATA, "strata")?;
    let failures = group_totals(&strata.of_row, strata.count(), lifetimes.failed.iter().copied().map(f64::from));
    let named = |(value, failures): (String, f64)| {
        ensure!(failures > 0.0, TooLittleData, "the stratum `{name}={value}` has no failure, so it has no scale");
        Ok(format!("scale of {name}={value}"))
    };
    strata.names().into_iter().zip(failures).map(named).collect()
}
