use super::Options;
use super::already_running::Lengths;
use crate::context::{Result, bail, ensure, warn, words};
use crate::data::{Durations, Unit, readable};
use crate::stats::{Distribution, describe, reduce};

/// Equal values that were rounded to a grid: each lay between `low` and `high`.
#[derive(Debug, Clone, Copy)]
pub struct Cell {
    pub low: f64,
    pub high: f64,
    pub count: f64,
}

impl Cell {
    /// A point inside the cell, and above zero if it reaches above zero.
    pub fn positive_middle(&self) -> f64 {
        self.low.max(0.0).midpoint(self.high)
    }
}

/// Values, sorted by what is known of each. Either `exact` or `cells` is empty.
#[derive(Debug)]
pub struct Sample {
    pub exact: Vec<f64>,
    pub cells: Vec<Cell>,
    /// Censored values: the true one was larger.
    pub survived: Vec<f64>,
    pub size: usize,
    pub unit: Unit,
    /// The same values, if some have unseen starts or entered late. The fields above ignore that.
    pub already_running: Option<Lengths>,
}

impl Sample {
    pub fn new(durations: &Durations, options: &Options) -> Result<Self> {
        ensure!(durations.len() > 0, TooLittleData, "the sample is empty");
        let (mut exact, mut survived) = durations.split_by_censoring();
        if options.drop_zeros {
            [&mut exact, &mut survived].into_iter().for_each(|values| values.retain(|&x| x != 0.0));
        }
        let largest = describe::max(durations.values()).max(-describe::min(durations.values()));
        let size = exact.len() + survived.len();
        ensure!(size > 0, TooLittleData, "every value is zero, so none is left to fit");
        ensure!(
            !exact.is_empty(),
            NoFiniteFit,
            "every value is censored, so the likelihood has no maximum: it needs at least one that ended"
        );
        ensure!(
            largest == 0.0 || (1e-100..1e100).contains(&largest),
            BadArgument,
            "the largest value is {}; rescale the values so that it lies between 1e-100 and 1e100",
            readable::number(largest)
        );
        let mut cells = Vec::new();
        if let Some(width) = options.resolution {
            ensure!(
                width >= 1e-12 * largest,
                BadArgument,
                "the resolution is below the precision of the values; leave it out"
            );
            if options.drop_zeros && size < durations.len() {
                warn(
                    "dropping zeros from rounded values leaves out the shortest and biases the fit; give `resolution` \
                     without `zeros` to keep them",
                );
            }
            let cell = |tied: &[f64]| Cell {
                low: tied[0] - width / 2.0,
                high: tied[0] + width / 2.0,
                count: tied.len() as f64,
            };
            cells = describe::sorted(&std::mem::take(&mut exact)).chunk_by(|a, b| a == b).map(cell).collect();
        }
        let is_seen_whole = durations.count_unseen_starts() == 0 && durations.entries().is_none();
        let already_running = (!is_seen_whole).then(|| Lengths::of(durations, options));
        Ok(Self { exact, cells, survived, size, unit: durations.unit(), already_running })
    }

    /// How many values are not censored.
    pub fn ended(&self) -> f64 {
        (self.size - self.survived.len()) as f64
    }

    /// The sum of all values, censored ones included.
    pub fn exposure(&self) -> f64 {
        let rounded = reduce::sum(&self.cells, |cell| cell.count * cell.positive_middle());
        describe::sum(&self.exact) + describe::sum(&self.survived) + rounded
    }

    /// The mean and standard deviation of `f` over all values where it is finite: a start for a search.
    pub fn rough_moments(&self, f: impl Fn(f64) -> f64 + Sync) -> (f64, f64) {
        const ENOUGH: usize = 2000;
        let thinned = |xs: &[f64]| {
            let stride = xs.len().div_ceil(ENOUGH).max(1);
            // The extremes keep the spread above zero whichever values the stride skips.
            let extremes = (stride > 1).then(|| [(describe::min(xs), 1.0), (describe::max(xs), 1.0)]);
            xs.iter()
                .step_by(stride)
                .map(|&x| (x, stride as f64))
                .chain(extremes.into_iter().flatten())
                .collect::<Vec<_>>()
        };
        let rounded = self
            .cells
            .iter()
            .map(|cell| (if cell.high > 0.0 { cell.positive_middle() } else { cell.high }, cell.count));
        let all = thinned(&self.exact).into_iter().chain(thinned(&self.survived)).chain(rounded);
        let points: Vec<(f64, f64)> = all.map(|(x, weight)| (f(x), weight)).filter(|(y, _)| y.is_finite()).collect();
        let [total, sum] = reduce::sums(&points, &|&(y, weight)| [weight, weight * y]);
        let mean = sum / total;
        (mean, (reduce::sum(&points, |&(y, weight)| weight * (y - mean).powi(2)) / total).sqrt())
    }

    /// The part of the log-likelihood that censored and rounded values contribute.
    pub fn inexact_loglik(&self, distribution: &Distribution) -> f64 {
        reduce::sum(&self.survived, |&x| distribution.ln_sf(x)) + self.cells_loglik(distribution)
    }

    pub fn cells_loglik(&self, distribution: &Distribution) -> f64 {
        reduce::sum(&self.cells, |cell| cell.count * distribution.ln_mass(cell.low, cell.high))
    }

    pub fn require_not_negative(&self) -> Result<()> {
        let rounded: f64 = self.cells.iter().filter(|cell| cell.low + cell.high < 0.0).map(|cell| cell.count).sum();
        let negative = self.exact.iter().chain(&self.survived).filter(|&&x| x < 0.0).count() + rounded as usize;
        ensure!(negative == 0, "the sample has {}, and this family has none", words::count(negative, "negative value"));
        Ok(())
    }

    pub fn require_positive(&self) -> Result<()> {
        self.require_not_negative()?;
        let zeros = self.exact.iter().filter(|&&x| x == 0.0).count();
        ensure!(
            zeros == 0,
            "the sample has {}, which this family cannot take; pass `zeros: \"drop\"`, or `resolution` if the \
             values were rounded to a grid",
            words::count(zeros, "zero")
        );
        Ok(())
    }

    /// A family with a free spread has no fit when one point could explain every value.
    pub fn require_spread(&self) -> Result<()> {
        let least_upper = self.cells.first().map_or_else(|| describe::min(&self.exact), |cell| cell.high);
        let greatest_lower = self.cells.last().map_or_else(|| describe::max(&self.exact), |cell| cell.low);
        // Neighbouring cells share an edge only up to rounding.
        let slack = self.cells.first().map_or(0.0, |cell| 1e-6 * (cell.high - cell.low));
        if greatest_lower.max(describe::max(&self.survived)) <= least_upper + slack {
            let cause = match self.cells.first() {
                Some(cell) => format!(
                    "all the values lie within one or two steps of the resolution, {}",
                    readable::quantity(cell.high - cell.low, self.unit.averaged())
                ),
                None => format!(
                    "no value is known to differ from {}",
                    readable::quantity(least_upper, self.unit.averaged())
                ),
            };
            bail!("no finite estimate exists: {cause}, so the likelihood keeps rising as the distribution narrows");
        }
        Ok(())
    }
}
