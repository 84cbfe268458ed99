//! A fitted regression of lifetimes, as scripts hold it.

use std::sync::Arc;

use rayon::prelude::*;

use super::aft::{Aft, AftFamily};
use super::cox::Cox;
use super::lifetimes::{LifetimeFormula, Lifetimes};
use super::risk_sets::Ties;
use crate::context::{Result, bail, interrupt, words};
use crate::data::{Object, Record, Table, Value, Vector, check_size};
use crate::stats::describe;
use crate::stats::reduce::dot;

#[derive(Debug)]
enum Model {
    Cox(Box<Cox>),
    Aft(Box<Aft>),
}

#[derive(Debug, Clone)]
pub struct Regression {
    model: Arc<Model>,
    fields: Record,
    level: f64,
}

impl Regression {
    pub fn cox(table: &Table, formula: &LifetimeFormula, ties: Ties, level: f64) -> Result<Self> {
        let (cox, fields) = Cox::fit(formula.lifetimes(table, true)?, ties, level)?;
        Ok(Self { model: Arc::new(Model::Cox(Box::new(cox))), fields, level })
    }

    pub fn aft(table: &Table, formula: &LifetimeFormula, family: AftFamily, level: f64) -> Result<Self> {
        let (aft, fields) = Aft::fit(formula.lifetimes(table, false)?, family, level)?;
        Ok(Self { model: Arc::new(Model::Aft(Box::new(aft))), fields, level })
    }

    pub fn fields(&self) -> &Record {
        &self.fields
    }

    pub fn level(&self) -> f64 {
        self.level
    }

    pub fn as_cox(&self) -> Result<&Cox> {
        match &*self.model {
            Model::Cox(cox) => Ok(cox),
            Model::Aft(_) => bail!("this checks proportional hazards, so it takes a fit from `cox`, not from `aft`"),
        }
    }

    fn lifetimes(&self) -> &Lifetimes {
        match &*self.model {
            Model::Cox(cox) => &cox.lifetimes,
            Model::Aft(aft) => &aft.lifetimes,
        }
    }

    /// The name and the values of the column of times.
    pub fn times(&self) -> (&str, &Vector) {
        (&self.lifetimes().time_name, &self.lifetimes().times)
    }

    /// Those of the scaled terms.
    fn coefficients(&self) -> &[f64] {
        match &*self.model {
            Model::Cox(cox) => cox.maximum.point.as_slice(),
            Model::Aft(aft) => &aft.maximum.point.as_slice()[1..=aft.lifetimes.terms.len()],
        }
    }

    /// The rows of the table `coefficients` that belong to these columns, or to all. The intercept is none of them.
    pub fn effects(&self, columns: Option<&[String]>) -> Result<Table> {
        let lifetimes = self.lifetimes();
        let Some(Value::Table(all)) = self.fields.get("coefficients") else { bail!(Internal, "no coefficients") };
        let mut terms = Vec::new();
        for name in columns.unwrap_or_default() {
            terms.extend(lifetimes.predictor(name)?.terms.clone());
        }
        terms.extend((0..lifetimes.terms.len()).filter(|_| columns.is_none()));
        Ok(all.pick(&Vec::from_iter(terms.into_iter().map(|term| term + all.len() - lifetimes.terms.len()))))
    }

    /// A survival curve from a Cox model, and a distribution from the others.
    pub fn predict(&self, row: &Record) -> Result<Value> {
        let (terms, stratum) = self.lifetimes().encode(row)?;
        Ok(match &*self.model {
            Model::Cox(cox) => Value::object(cox.curve(&terms, stratum, self.level)?),
            Model::Aft(aft) => Value::object(aft.distribution(dot(&terms, self.coefficients()), stratum)?),
        })
    }

    /// The values of a column to compare: a factor's levels, or a number's 10th, 50th and 90th percentiles.
    pub fn usual_values(&self, column: &str) -> Result<Vec<Value>> {
        let predictor = self.lifetimes().predictor(column)?;
        if let Some(levels) = &predictor.levels {
            return Ok(levels.iter().map(|level| level.as_str().into()).collect());
        }
        let values = &self.lifetimes().terms[predictor.terms.start].values;
        let sorted = describe::sorted(values);
        let mut usual = [0.1, 0.5, 0.9].map(|share| sorted[(share * sorted.len() as f64) as usize]).to_vec();
        usual.dedup();
        if usual.len() == 1 {
            usual = vec![sorted[0], sorted[sorted.len() - 1]];
        }
        Ok(usual.into_iter().map(|x| Value::Number(x, values.unit)).collect())
    }

    /// For each value, the mean survival of the rows at each of these rising times, had they all had that value in
    /// `column` (direct adjustment).
    pub fn adjusted_survival(&self, column: &str, values: &[Value], times: &[f64]) -> Result<Vec<Vec<f64>>> {
        const MOST_CURVES: usize = 50;
        check_size(values.len() as f64, MOST_CURVES, "curves")?;
        let (lifetimes, coefficients) = (self.lifetimes(), self.coefficients());
        let predictor = lifetimes.predictor(column)?;
        let effect = |term: usize, x: f64| coefficients[term] * lifetimes.terms[term].scaled(x);
        let others = || (0..coefficients.len()).filter(|term| !predictor.terms.contains(term));
        let of_others = |row: usize| others().map(|term| effect(term, lifetimes.terms[term].values[row])).sum();
        let kinds = like_rows((0..lifetimes.len()).map(|row| Rows {
            stratum: lifetimes.stratum(row),
            effect: of_others(row),
            weight: lifetimes.weight(row),
        }));
        let total: f64 = kinds.iter().map(|rows| rows.weight).sum();
        let baselines = self.as_cox().map(|cox| cox.ln_baselines(times)).unwrap_or_default();

        let curve = |value: &Value| {
            let own: f64 = predictor.terms.clone().zip(predictor.encode(value)?).map(|(j, x)| effect(j, x)).sum();
            let mut means = vec![0.0; times.len()];
            for &Rows { stratum, effect, weight } in &kinds {
                interrupt::check()?;
                let survival: Vec<f64> = match &*self.model {
                    Model::Cox(_) => baselines[stratum].iter().map(|ln| (-(ln + own + effect).exp()).exp()).collect(),
                    Model::Aft(aft) => {
                        let distribution = aft.distribution(own + effect, stratum)?;
                        times.iter().map(|&time| distribution.sf(time)).collect()
                    }
                };
                means.iter_mut().zip(survival).for_each(|(mean, survival)| *mean += survival * weight / total);
            }
            Ok(means)
        };
        values.iter().map(curve).collect()
    }
}

#[derive(Debug, Clone, Copy)]
struct Rows {
    stratum: usize,
    effect: f64,
    weight: f64,
}

/// Merges rows whose effects are too close for a figure to tell apart.
fn like_rows(rows: impl Iterator<Item = Rows>) -> Vec<Rows> {
    let kind = |rows: &Rows| (rows.stratum, (rows.effect * 1000.0).round() as i64);
    let mut rows: Vec<Rows> = rows.collect();
    rows.par_sort_by_key(kind);
    let merged = |like: &[Rows]| {
        let weight: f64 = like.iter().map(|rows| rows.weight).sum();
        Rows { effect: like.iter().map(|rows| rows.weight * rows.effect).sum::<f64>() / weight, weight, ..like[0] }
    };
    rows.chunk_by(|a, b| kind(a) == kind(b)).map(merged).collect()
}

impl Object for Regression {
    fn describe(&self) -> String {
        let model = match self.fields.get("family") {
            Some(family) => format!("accelerated failure time model ({})", family.brief()),
            None => "Cox model".into(),
        };
        let lifetimes = self.lifetimes();
        format!("{model} of `{}` in {}", lifetimes.time_name, words::count(lifetimes.len(), "row"))
    }

    fn contents(&self) -> Value {
        self.fields.clone().into()
    }
}
