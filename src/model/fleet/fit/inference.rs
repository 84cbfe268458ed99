//! Tests and confidence intervals for the parts of a fit.

use nalgebra::{DMatrix, DVector};

use super::Fitted;
use crate::context::{ErrorKind, Result};
use crate::model::fleet::Fluctuation;
use crate::model::fleet::calendar::{CALM, CalendarFit};
use crate::model::fleet::hazard::{self, LEAST_FAILURES};
use crate::model::fleet::history::CELLS;
use crate::model::fleet::shocks::Burst;
use crate::stats::DEFAULT_LEVEL;
use crate::stats::hypothesis::{student_critical, student_p_value};
use crate::stats::special::{gamma_ln_sf, normal_sf};
use crate::trace::Trace;

impl Fitted {
    /// Those of the hazard's fit, with what the rates lose by the calendar being unknown.
    fn covariances(&self) -> [DMatrix<f64>; 2] {
        let classes = self.parts.classes.len();
        let mut added = self.of_calendar.covariance.view((0, 0), (classes, classes)).into_owned();
        (0..classes).for_each(|class| added[(class, class)] -= 1.0 / self.calendar.totals[class].max(LEAST_FAILURES));
        self.hazard.covariances.clone().map(|mut covariance| {
            covariance.view_mut((0, 0), (classes, classes)).zip_apply(&added, |sum, term| *sum += term);
            covariance
        })
    }

    /// Wald's test that some contrasts of the hazard's point are all 0, under whichever covariance is less sure.
    fn p_value(&self, contrasts: &DMatrix<f64>, covariances: &[DMatrix<f64>; 2]) -> f64 {
        let estimates = contrasts * DVector::from_row_slice(&self.hazard.point);
        let statistic = |covariance: &DMatrix<f64>| {
            let factors = (contrasts * covariance * contrasts.transpose()).cholesky();
            factors.map_or(f64::INFINITY, |factors| estimates.dot(&factors.solve(&estimates)))
        };
        let least = statistic(&covariances[0]).min(statistic(&covariances[1]));
        if least.is_finite() { gamma_ln_sf(contrasts.nrows() as f64 / 2.0, least / 2.0).exp() } else { 1.0 }
    }

    /// For each class but the last, whether the next one differs.
    pub(super) fn step_p_values(&self) -> Vec<f64> {
        let (size, covariances) = (self.hazard.point.len(), self.covariances());
        let contrast = |class| DMatrix::from_fn(1, size, |_, at| f64::from(at == class) - f64::from(at == class + 1));
        (0..self.parts.classes.len() - 1).map(|class| self.p_value(&contrast(class), &covariances)).collect()
    }

    pub(super) fn attribute_p_values(&self) -> Vec<f64> {
        let places = hazard::positions(self.parts.classes.len(), &self.parts.attributes).into_iter();
        let contrasts = places
            .map(|own| DMatrix::from_fn(own.len(), self.hazard.point.len(), |i, at| f64::from(at == own.start + i)));
        contrasts.map(|contrasts| self.p_value(&contrasts, &self.hazard.covariances)).collect()
    }

    /// The degrees of freedom of an estimate whose variance is `fluctuating` in part, and that part known only from as
    /// many busy and quiet periods as the log holds (Satterthwaite).
    fn freedom(&self, variance: f64, fluctuating: f64) -> f64 {
        let periods = self.calendar.grid.width * CELLS as f64 / (4.0 * self.of_calendar.fluctuation.time);
        (periods.max(3.0) * (variance / fluctuating.max(0.0)).powi(2)).min(1e6)
    }

    /// The logarithm of the trend, its standard error and its degrees of freedom.
    pub(super) fn trend(&self) -> Result<Option<[f64; 3]>> {
        if !self.calendar.has_trend {
            return Ok(None);
        }
        let at = self.calendar.totals.len();
        let (variance, if_calm) = (self.of_calendar.covariance[(at, at)], self.calm()?.covariance[(at, at)]);
        Ok(Some([self.of_calendar.ln_trend(at), variance.sqrt(), self.freedom(variance, variance - if_calm)]))
    }

    pub(super) fn calm(&self) -> Result<CalendarFit> {
        self.calendar.fit(Fluctuation { variance: CALM, ..self.of_calendar.fluctuation }, None)
    }

    /// The plain failure rate must have the trend too. Where the hazard falls with age, hosts not yet seen to fail get
    /// ever safer, which looks like a trend to the model alone.
    pub(super) fn trend_p_value(&self, trace: &Trace) -> Result<f64> {
        let Some([estimate, error, freedom]) = self.trend()? else { return Ok(1.0) };
        let plain = match trace.trend_test(None, DEFAULT_LEVEL) {
            Err(fault) if fault.kind() == ErrorKind::TooLittleData => return Ok(1.0),
            test => test?,
        };
        Ok(student_p_value(estimate / error, freedom)?.max(plain.number("p_value").unwrap_or(1.0)))
    }

    /// For each part of the hazard's point.
    pub(super) fn margins(&self, level: f64) -> Result<Vec<f64>> {
        let ([by_model, by_hosts], hosts) = (self.covariances(), self.tallies.hosts().max(2) as f64);
        let margin = |at: usize| {
            let variance = by_model[(at, at)].max(by_hosts[(at, at)]);
            let fluctuating = by_model[(at, at)] - self.hazard.covariances[0][(at, at)];
            let freedom = self.freedom(variance, fluctuating).min((hosts - 1.0).max(5.0));
            Ok(student_critical(level, freedom)? * variance.sqrt())
        };
        (0..self.hazard.point.len()).map(margin).collect()
    }

    /// Bursts that were put down to chance add to the noise.
    pub(super) fn shock_margin(&self, bursts: &[Burst], level: f64) -> Result<f64> {
        let at = self.parts.classes.len();
        let Some(shocks) = self.calendar.totals.get(at).map(|total| total.max(LEAST_FAILURES)) else { return Ok(0.0) };
        let known = self.of_calendar.covariance[(at, at)];
        let variance = known + (bursts.len() as f64 - shocks).max(0.0) / (shocks * shocks);
        Ok(student_critical(level, self.freedom(variance, known - 1.0 / shocks))? * variance.sqrt())
    }
}

/// From a gain in log-likelihood, for a variance that the null puts at 0.
pub(super) fn p_value_at_edge(gain: f64) -> f64 {
    if gain > 0.0 { normal_sf((2.0 * gain).sqrt()) } else { 1.0 }
}
