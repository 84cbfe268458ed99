//! A sample against a distribution given in advance.

use rayon::prelude::*;

use super::{Test, anderson_darling, cramer_von_mises, kolmogorov};
use crate::context::progress::Progress;
use crate::context::{Result, ensure, warn, words};
use crate::data::{self, Object, Record, Value, readable};
use crate::stats::special::ln_1m_exp;
use crate::stats::{Distribution, Stream, describe, reduce};

pub(super) const MOST_RESAMPLES: usize = 10_000_000;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Statistic {
    KolmogorovSmirnov,
    AndersonDarling,
    CramerVonMises,
}

impl Statistic {
    pub const NAMES: [(&'static str, Self); 3] =
        [("ks", Self::KolmogorovSmirnov), ("ad", Self::AndersonDarling), ("cvm", Self::CramerVonMises)];

    pub(super) fn of(self, sorted: &[f64], distribution: &Distribution) -> f64 {
        if self == Self::KolmogorovSmirnov && distribution.has_atoms() {
            return largest_gap(sorted, |x| [distribution.cdf(x.next_down()), distribution.cdf(x)]);
        }
        let n = sorted.len() as f64;
        let ln_sf = reduce::map(sorted, |&x| distribution.ln_sf(x));
        // Each value's log-survival, and the middle of its step of the empirical CDF.
        let ranked = ln_sf.iter().enumerate().map(|(rank, &ln_sf)| (ln_sf, (rank as f64 + 0.5) / n));
        match self {
            Self::KolmogorovSmirnov => {
                0.5 / n + ranked.map(|(ln_sf, middle)| (middle + ln_sf.exp_m1()).abs()).fold(0.0, f64::max)
            }
            Self::CramerVonMises => {
                1.0 / (12.0 * n) + ranked.map(|(ln_sf, middle)| (middle + ln_sf.exp_m1()).powi(2)).sum::<f64>()
            }
            Self::AndersonDarling => {
                let terms: Vec<f64> = ranked
                    .map(|(ln_sf, middle)| -1.0 - 2.0 * (middle * ln_1m_exp(ln_sf) + (1.0 - middle) * ln_sf))
                    .collect();
                describe::sum(&terms)
            }
        }
    }

    fn test(self, sorted: &[f64], distribution: &Distribution) -> Test {
        let p_value = match self {
            Self::KolmogorovSmirnov => kolmogorov::p_value,
            Self::AndersonDarling => anderson_darling::p_value,
            Self::CramerVonMises => cramer_von_mises::p_value,
        };
        let statistic = self.of(sorted, distribution);
        Test::new(statistic, p_value(statistic, sorted.len()))
    }

    fn check(self, sorted: &[f64], distribution: &Distribution, tested_size: usize) -> Result<()> {
        if distribution.has_atoms() {
            ensure!(
                self == Self::KolmogorovSmirnov,
                "this test needs a continuous distribution, which {} is not; `ks_test` takes it",
                distribution.describe()
            );
            warn(
                "the distribution is not continuous, so the p-value is too large: the test rejects less often than \
                 its level",
            );
        } else {
            warn_of_ties(sorted, tested_size);
        }
        let impossible = || {
            sorted.partition_point(|&x| distribution.ln_sf(x) == 0.0) + sorted.len()
                - sorted.partition_point(|&x| distribution.ln_sf(x).is_finite())
        };
        if self == Self::AndersonDarling
            && [sorted[0], sorted[sorted.len() - 1]]
                .iter()
                .any(|&x| distribution.ln_sf(x) == 0.0 || distribution.ln_sf(x).is_infinite())
        {
            warn(format!(
                "the sample has {} at or beyond the ends of the distribution, which makes A² infinite",
                words::count(impossible(), "value")
            ));
        }
        Ok(())
    }
}

/// The largest gap to a CDF with jumps; `cdf_around` gives it just below and just above a value.
pub(super) fn largest_gap(sorted: &[f64], cdf_around: impl Fn(f64) -> [f64; 2]) -> f64 {
    let (mut passed, mut largest) = (0, 0.0_f64);
    for tied in sorted.chunk_by(|a, b| a == b) {
        for (count, cdf) in [passed, passed + tied.len()].into_iter().zip(cdf_around(tied[0])) {
            largest = largest.max((count as f64 / sorted.len() as f64 - cdf).abs());
        }
        passed += tied.len();
    }
    largest
}

/// A few ties do no harm; it takes a jump comparable to the statistic's own spread of 1/√n.
pub(super) fn warn_of_ties(sorted: &[f64], tested_size: usize) {
    let commonest = sorted.chunk_by(|a, b| a == b).max_by_key(|tied| tied.len()).unwrap_or_default();
    let share = commonest.len() as f64 / sorted.len() as f64;
    if commonest.len() > 2 && share * (tested_size as f64).sqrt() > 0.2 {
        warn(format!(
            "{} of the values equal {}; ties make a test of a continuous distribution reject too often. For rounded \
             values use `gof_test` with `resolution`",
            readable::share(share),
            readable::exact(commonest[0])
        ));
    }
}

pub fn test_against(xs: &[f64], distribution: &Distribution, statistic: Statistic) -> Result<Test> {
    describe::require_finite(xs, if statistic == Statistic::KolmogorovSmirnov { 1 } else { 2 })?;
    let sorted = describe::sorted(xs);
    statistic.check(&sorted, distribution, xs.len())?;
    Ok(statistic.test(&sorted, distribution))
}

/// Tests many small subsamples, drawn without replacement, where the whole sample would reject any distribution.
pub fn mean_p_value(
    xs: &[f64],
    distribution: &Distribution,
    statistic: Statistic,
    size: usize,
    subsamples: usize,
    stream: Stream,
) -> Result<Record> {
    ensure!(size >= 2 && subsamples >= 2, "`size` and `subsamples` must each be at least 2");
    data::check_size(subsamples as f64, MOST_RESAMPLES, "subsamples")?;
    describe::require_finite(xs, size)?;
    let sorted = describe::sorted(xs);
    statistic.check(&sorted, distribution, size)?;

    let progress = Progress::start("testing subsamples", subsamples as u64);
    let test = |index: usize| {
        let mut picked = rand::seq::index::sample(&mut stream.rng(index), sorted.len(), size).into_vec();
        picked.sort_unstable();
        let test = statistic.test(&picked.into_iter().map(|index| sorted[index]).collect::<Vec<_>>(), distribution);
        progress.advance(1).map(|()| (test.statistic, test.p_value))
    };
    let (statistics, p_values): (Vec<f64>, Vec<f64>) =
        (0..subsamples).into_par_iter().map(test).collect::<Result<Vec<_>>>()?.into_iter().unzip();
    let means = Test::new(describe::mean(&statistics), describe::mean(&p_values));
    Ok(means.record().with("sd", describe::variance(&p_values).sqrt()).with("subsamples", Value::count(subsamples)))
}
