//! The rows that a regression of lifetimes takes, checked.

use rayon::prelude::*;

use super::design::{Formula, Predictor, finite, numbers};
use super::labels::Labels;
use crate::context::{Result, bail, ensure, error, warn, words};
use crate::data::{Record, Table, Value, Vector, readable};
use crate::stats::describe::are_tied;

/// The names of the columns. The formula's response is the time.
#[derive(Debug)]
pub struct LifetimeFormula {
    pub formula: Formula,
    pub event: String,
    pub entry: Option<String>,
    pub strata: Option<String>,
    pub weights: Option<String>,
}

/// A term is fitted centred and divided by its range, so that its scale costs no digits.
#[derive(Debug)]
pub struct Term {
    pub name: String,
    pub values: Vector,
    pub centre: f64,
    pub range: f64,
}

impl Term {
    fn new((name, values): (String, Vector)) -> Result<Self> {
        let (mut least, mut most, mut total) = (f64::INFINITY, f64::NEG_INFINITY, 0.0);
        for &x in values.iter() {
            (least, most, total) = (if x < least { x } else { least }, if x > most { x } else { most }, total + x);
        }
        ensure!(least < most, TooLittleData, "`{name}` has one value in all rows, so it has no effect to estimate");
        Ok(Self { name, centre: total / values.len() as f64, range: most - least, values })
    }

    pub fn scaled(&self, x: f64) -> f64 {
        (x - self.centre) / self.range
    }
}

#[derive(Debug)]
pub struct Lifetimes {
    pub time_name: String,
    pub times: Vector,
    pub failed: Vec<bool>,
    /// An entry of 0 means seen from the start.
    pub entries: Option<Vector>,
    pub weights: Option<Vector>,
    pub strata: Option<(String, Labels)>,
    clusters: Option<Labels>,
    pub terms: Vec<Term>,
    pub predictors: Vec<Predictor>,
}

impl LifetimeFormula {
    /// A model of the logarithm of time cannot take `zero_times`.
    pub(super) fn lifetimes(&self, table: &Table, zero_times: bool) -> Result<Lifetimes> {
        let rows = self.informative_rows(table, zero_times)?;
        let events = finite(table, &self.event, &rows)?;
        if let Some(other) = events.iter().find(|&&x| x != 0.0 && x != 1.0) {
            let (name, other) = (&self.event, readable::exact(*other));
            bail!("`{name}` holds {other}; it must be true or 1 for a failure, and false or 0 for a censored row");
        }
        ensure!(events.contains(&1.0), TooLittleData, "no row has a failure in `{}`", self.event);
        let optional = |name: &Option<String>| name.as_ref().map(|name| finite(table, name, &rows)).transpose();
        let entries = optional(&self.entry)?.filter(|entries| entries.iter().any(|&entry| entry > 0.0));
        let weights = optional(&self.weights)?;
        let strata = match &self.strata {
            Some(name) => Some((name.clone(), Labels::of(table.column(name)?, &rows).sorted())),
            None => None,
        };
        let design = self.formula.design_of(table, rows)?;
        ensure!(
            design.clusters.as_ref().is_none_or(|clusters| clusters.count() > 1),
            TooLittleData,
            "`cluster` has one value in all rows; it takes at least two clusters"
        );
        let terms: Vec<Result<Term>> = design.terms.into_par_iter().map(Term::new).collect();
        Ok(Lifetimes {
            time_name: self.formula.response.clone(),
            times: design.response,
            failed: events.iter().map(|&x| x == 1.0).collect(),
            entries,
            weights,
            strata,
            clusters: design.clusters,
            terms: terms.into_iter().collect::<Result<_>>()?,
            predictors: design.predictors,
        })
    }

    /// The rows that have every value, a weight, and some time at risk.
    fn informative_rows(&self, table: &Table, zero_times: bool) -> Result<Vec<usize>> {
        let time = &self.formula.response;
        let others = [&self.event].into_iter().chain(&self.entry).chain(&self.strata).chain(&self.weights);
        let mut rows = self.formula.complete_rows(table, &Vec::from_iter(others))?;
        for name in [time].into_iter().chain(&self.entry).chain(&self.weights) {
            let values = numbers(table, name)?;
            if let Some(&row) = rows.iter().find(|&&row| values[row] < 0.0) {
                bail!("`{name}` is negative in row {row} ({})", readable::exact(values[row]));
            }
        }
        let times = numbers(table, time)?;
        let leave_out = |rows: &mut Vec<usize>, is_empty: &dyn Fn(usize) -> bool, why: String| {
            let before = rows.len();
            rows.retain(|&row| !is_empty(row));
            if rows.len() < before {
                warn(format!("left out {} in which {why}", words::count(before - rows.len(), "row")));
            }
        };
        if let Some(name) = &self.entry {
            let entries = numbers(table, name)?;
            let is_empty = |row: usize| entries[row] > 0.0 && are_tied(times[row], entries[row]);
            if let Some(row) = rows.iter().find(|&&row| entries[row] > times[row] && !is_empty(row)) {
                bail!("`{name}` is later than `{time}` in row {row}; both are ages, counted from the same start");
            }
            leave_out(&mut rows, &is_empty, format!("`{name}` equals `{time}`"));
        }
        if !zero_times {
            leave_out(&mut rows, &|row| times[row] == 0.0, format!("`{time}` is 0, which has no logarithm"));
        }
        if let Some(name) = &self.weights {
            let weights = numbers(table, name)?;
            rows.retain(|&row| weights[row] > 0.0);
        }
        Ok(rows)
    }
}

impl Lifetimes {
    pub fn len(&self) -> usize {
        self.times.len()
    }

    pub fn weight(&self, row: usize) -> f64 {
        self.weights.as_ref().map_or(1.0, |weights| weights[row])
    }

    pub fn stratum(&self, row: usize) -> usize {
        self.strata.as_ref().map_or(0, |(_, strata)| strata.of_row[row] as usize)
    }

    /// Whether each weight is a number of like rows.
    pub fn has_whole_weights(&self) -> bool {
        self.weights.as_ref().is_none_or(|weights| weights.iter().all(|weight| weight.fract() == 0.0))
    }

    /// The cluster of each of these rows, if the errors must be robust. Weights that are not counts make each row one.
    pub fn clusters_of(&self, rows: impl Iterator<Item = u32>) -> Option<Vec<u32>> {
        match &self.clusters {
            Some(clusters) => Some(rows.map(|row| clusters.of_row[row as usize]).collect()),
            None => (!self.has_whole_weights()).then(|| rows.collect()),
        }
    }

    pub fn count_clusters(&self) -> Option<usize> {
        self.clusters.as_ref().map(Labels::count)
    }

    pub fn predictor(&self, name: &str) -> Result<&Predictor> {
        let names = self.predictors.iter().map(|predictor| predictor.name.as_str());
        let found = self.predictors.iter().find(|predictor| predictor.name == name);
        found.ok_or_else(|| error!("{}", words::unknown("term", name, names)))
    }

    /// The scaled terms and the stratum of a new row.
    pub fn encode(&self, row: &Record) -> Result<(Vec<f64>, usize)> {
        let value = |name: &str| {
            let given = row.get(name).filter(|value| !matches!(value, Value::Missing));
            given.ok_or_else(|| error!("the row has no value for `{name}`"))
        };
        let mut values = Vec::new();
        for predictor in &self.predictors {
            values.extend(predictor.encode(value(&predictor.name)?)?);
        }
        let scaled = self.terms.iter().zip(values).map(|(term, x)| term.scaled(x)).collect();
        let Some((name, strata)) = &self.strata else { return Ok((scaled, 0)) };
        let (names, wanted) = (strata.names(), value(name)?.plain_text());
        let unknown = || words::unknown(&format!("`{name}` called"), &wanted, names.iter().map(String::as_str));
        Ok((scaled, names.iter().position(|own| *own == wanted).ok_or_else(|| error!("{}", unknown()))?))
    }
}
