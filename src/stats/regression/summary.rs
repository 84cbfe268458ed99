//! The fields that every regression of lifetimes has.

use nalgebra::{DMatrix, DVector};

use super::design::Predictor;
use super::lifetimes::Lifetimes;
use super::search::Maximum;
use super::wald::{Coefficient, Test, Wald};
use crate::context::{Result, interrupt, warn, words};
use crate::data::{Record, Table, Unit, Value};

pub struct Summary<'a> {
    pub lifetimes: &'a Lifetimes,
    pub maximum: &'a Maximum,
    pub wald: &'a Wald,
    /// If so, it is the first parameter. The terms come next.
    pub has_intercept: bool,
    /// The name of the column for the exponential of a coefficient.
    pub ratio: &'static str,
    pub level: f64,
}

impl Summary<'_> {
    pub fn record(&self, concordance: f64) -> Result<Record> {
        let Self { lifetimes, maximum, .. } = self;
        let tests = lifetimes.predictors.iter().map(|predictor| (&*predictor.name, self.joint_test(predictor)));
        let record = Record::new()
            .with("coefficients", self.coefficients()?)
            .with("terms", table_of_tests(tests))
            .with("loglik", maximum.loglik)
            .with("aic", 2.0 * (maximum.point.len() as f64 - maximum.loglik))
            .with("concordance", Value::measured(concordance, Unit::Plain))
            .with("n", Value::count(lifetimes.len()))
            .with("events", Value::count(lifetimes.failed.iter().filter(|&&failed| failed).count()));
        Ok(lifetimes.count_clusters().into_iter().fold(record, |all, count| all.with("clusters", Value::count(count))))
    }

    /// Each coefficient's name, how it follows from the parameters, and its limit if it runs away.
    fn combinations(&self) -> Vec<(&str, DVector<f64>, Option<f64>)> {
        let (terms, limits) = (&self.lifetimes.terms, &self.maximum.limits);
        let (first, size) = (usize::from(self.has_intercept), limits.len());
        let mut all = Vec::new();
        if self.has_intercept {
            // The intercept belongs where every term is zero.
            let at_zero = [1.0].into_iter().chain(terms.iter().map(|term| term.scaled(0.0)));
            let combination = DVector::from_iterator(size, at_zero.chain(std::iter::repeat(0.0)).take(size));
            let variance = combination.dot(&(&self.maximum.covariance * &combination));
            let runs_away = limits.iter().any(Option::is_some) && variance > UNBOUNDED * combination.norm_squared();
            let limit = runs_away.then(|| f64::INFINITY.copysign(combination.dot(&self.maximum.point)));
            all.push(("intercept", combination, limit));
        }
        for (place, term) in (first..).zip(terms) {
            all.push((&term.name, DVector::from_fn(size, |j, _| f64::from(j == place) / term.range), limits[place]));
        }
        all
    }

    fn coefficients(&self) -> Result<Table> {
        const FEWEST_DEGREES: f64 = 4.0;
        let (mut rows, mut infinite, mut thin) = (Vec::new(), Vec::new(), Vec::new());
        for (name, combination, limit) in self.combinations() {
            interrupt::check()?;
            let Coefficient { value, se, interval, test } = match limit {
                Some(value) => Coefficient { value, se: f64::NAN, interval: [f64::NAN; 2], test: Test::NONE },
                None => self.wald.coefficient(combination, self.level)?,
            };
            infinite.extend(limit.map(|_| name));
            thin.extend((test.freedom < FEWEST_DEGREES).then_some(name));
            let row = Record::new().with("term", name).with("coef", value).with("se", se).with(self.ratio, value.exp());
            rows.push(row.with("low", interval[0].exp()).with("high", interval[1].exp()).with("p_value", test.p_value));
        }
        if !infinite.is_empty() {
            warn(format!(
                "the coefficient of {} runs to infinity, as when the rows with one value have no failures. It has no \
                 confidence interval, and the test in `terms` leaves it out; merge that value with another",
                words::list(infinite)
            ));
        }
        if !thin.is_empty() {
            warn(format!(
                "fewer than five clusters carry most of the information on {}, so the standard error is too small \
                 and the confidence interval is rough",
                words::list(thin)
            ));
        }
        Ok(Table::from_rows(&rows))
    }

    /// Where coefficients run away, it tests the combinations of them that stay finite.
    fn joint_test(&self, predictor: &Predictor) -> Test {
        let (first, count) = (predictor.terms.start + usize::from(self.has_intercept), predictor.terms.len());
        let own = DMatrix::from_fn(count, self.maximum.point.len(), |i, j| f64::from(j == first + i));
        if self.maximum.limits[first..first + count].iter().all(Option::is_none) {
            return self.wald.test(&own);
        }
        let eigen = self.maximum.covariance.view((first, first), (count, count)).into_owned().symmetric_eigen();
        let finite = Vec::from_iter((0..count).filter(|&axis| eigen.eigenvalues[axis] < UNBOUNDED));
        self.wald.test(&(eigen.eigenvectors.select_columns(&finite).transpose() * own))
    }
}

/// The variance of a scaled coefficient that has run away is far above this.
const UNBOUNDED: f64 = 1e3;

pub fn table_of_tests<'a>(tests: impl Iterator<Item = (&'a str, Test)>) -> Table {
    let rows: Vec<Record> = tests.map(|(name, test)| with_test(Record::new().with("term", name), test)).collect();
    Table::with_columns(&["term", "statistic", "df", "design_effect", "p_value"], &rows)
}

pub fn with_test(record: Record, test: Test) -> Record {
    let known = |x| Value::measured(x, Unit::Plain);
    let record = record.with("statistic", known(test.chi_square)).with("df", Value::count(test.df));
    record.with("design_effect", known(test.design_effect)).with("p_value", known(test.p_value))
}
