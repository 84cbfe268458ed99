use crate::data::{Record, Table, Unit, Value};

/// Where a computed figure comes from, and so what its agreement is worth.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Basis {
    Parameters,
    Trace,
    Calibrated,
}

impl Basis {
    pub const NAMES: [(&'static str, Self); 3] =
        [("parameters", Self::Parameters), ("trace", Self::Trace), ("calibrated", Self::Calibrated)];
}

/// A published figure beside ours.
#[derive(Debug, Clone)]
pub struct Claim {
    pub(crate) name: String,
    pub(crate) published: f64,
    pub(crate) computed: f64,
    pub(crate) tolerance: f64,
    pub(crate) basis: Basis,
    pub(crate) unit: Unit,
}

impl Claim {
    pub(crate) fn agrees(&self) -> bool {
        // 0.84 is within 0.01 of 0.85, though not in binary.
        let rounding = 4.0 * f64::EPSILON * self.published.abs();
        (self.computed - self.published).abs() <= self.tolerance + rounding
    }

    pub(crate) fn verdict(&self) -> &'static str {
        match (self.agrees(), self.basis) {
            (false, _) => "disagrees",
            (true, Basis::Calibrated) => "agrees by construction",
            (true, _) => "agrees",
        }
    }

    /// Its `claim`, `published`, `computed`, `tolerance`, `basis` and `verdict`, as `results.json` has them.
    pub fn record(&self) -> Record {
        let figure = |x| Value::measured(x, self.unit);
        Record::new()
            .with("claim", self.name.as_str())
            .with("published", figure(self.published))
            .with("computed", figure(self.computed))
            .with("tolerance", figure(self.tolerance))
            .with("basis", Basis::NAMES[self.basis as usize].0)
            .with("verdict", self.verdict())
    }

    /// Each row has its own unit, so the figures are text.
    pub(crate) fn table(claims: &[Self]) -> Table {
        let row = |claim: &Self| claim.record().iter().map(|(name, value)| (name, value.brief().into())).collect();
        Table::from_rows(&claims.iter().map(row).collect::<Vec<Record>>())
    }
}
