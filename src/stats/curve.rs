//! An estimate that changes in steps over time, with a pointwise confidence band.

use std::sync::Arc;

use super::describe::are_tied;
use super::hypothesis::student_critical;
use super::special::normal_critical;
use crate::context::{Result, words};
use crate::data::{Column, Object, Table, Text, Unit, Value, readable};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Survival,
    Incidence,
    MeanCumulative,
}

impl Kind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Survival => "predicted survival",
            Self::Incidence => "cumulative incidence",
            Self::MeanCumulative => "mean cumulative failures per host",
        }
    }

    pub fn unit(self) -> Unit {
        if self == Self::MeanCumulative { Unit::Plain } else { Unit::Share }
    }
}

/// The curve from one time until the next.
#[derive(Debug, Clone, Copy)]
pub struct Estimate {
    pub time: f64,
    pub value: f64,
    pub se: f64,
}

#[derive(Debug, Clone)]
pub struct Curve {
    pub kind: Kind,
    steps: Arc<[Estimate]>,
    /// The data say nothing beyond this time.
    pub end: f64,
    /// NaN if there is no band.
    critical: f64,
    pub time_name: Text,
    pub time_unit: Unit,
}

impl Curve {
    /// `clusters` is how many the standard errors were estimated from, if they are robust.
    pub fn new(kind: Kind, steps: &[Estimate], end: f64, clusters: Option<usize>, level: f64) -> Result<Self> {
        let critical = match clusters.map(|count| count as f64) {
            None => normal_critical(level),
            Some(count) if count < 2.0 => f64::NAN,
            Some(count) => student_critical(level, count - 1.0)? * (count / (count - 1.0)).sqrt(),
        };
        Ok(Self { kind, steps: steps.into(), end, critical, time_name: "time".into(), time_unit: Unit::Plain })
    }

    pub fn over(self, time_name: &str, time_unit: Unit) -> Self {
        Self { time_name: time_name.into(), time_unit, ..self }
    }

    pub fn steps(&self) -> &[Estimate] {
        &self.steps
    }

    pub fn at(&self, time: f64) -> Estimate {
        let passed = self.steps.partition_point(|step| step.time <= time || are_tied(step.time, time));
        let at_start = Estimate { time, value: f64::from(self.kind == Kind::Survival), se: 0.0 };
        self.steps[..passed].last().map_or(at_start, |&step| Estimate { time, ..step })
    }

    /// It is symmetric in the logarithm of the cumulative hazard or count, which keeps it within bounds.
    pub fn band(&self, &Estimate { value, se, .. }: &Estimate) -> [f64; 2] {
        let around = |x: f64, se: f64| [-1.0, 1.0].map(|side| x * (side * self.critical * se / x).exp());
        match self.kind {
            _ if self.critical.is_nan() => [f64::NAN; 2],
            _ if value <= 0.0 || (value >= 1.0 && self.kind != Kind::MeanCumulative) => [value; 2],
            Kind::MeanCumulative => around(value, se),
            Kind::Incidence => around(-(-value).ln_1p(), se / (1.0 - value)).map(|hazard| -(-hazard).exp_m1()),
            Kind::Survival => {
                let [low, high] = around(-value.ln(), se / value);
                [(-high).exp(), (-low).exp()]
            }
        }
    }

    pub fn table(&self) -> Table {
        let column = |unit, read: &dyn Fn(&Estimate) -> f64| Column::numbers(self.steps.iter().map(read), unit);
        let unit = self.kind.unit();
        Table::of([
            ("time", column(self.time_unit, &|step| step.time)),
            ("value", column(unit, &|step| step.value)),
            ("low", column(unit, &|step| self.band(step)[0])),
            ("high", column(unit, &|step| self.band(step)[1])),
            ("se", column(unit, &|step| if self.critical.is_nan() { f64::NAN } else { step.se })),
        ])
    }
}

impl Object for Curve {
    fn describe(&self) -> String {
        let last = readable::quantity(self.at(self.end).value, self.kind.unit());
        let (steps, end) = (words::count(self.steps.len(), "step"), readable::quantity(self.end, self.time_unit));
        format!("curve of {} with {steps}, {last} at {end}", self.kind.name())
    }

    fn contents(&self) -> Value {
        self.table().into()
    }
}
