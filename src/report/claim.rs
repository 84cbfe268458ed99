use crate::context::words;
use crate::data::{Column, Record, Table, Unit, Value};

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
    /// Where it is printed.
    pub(crate) source: Option<String>,
    /// Why this run cannot judge it, worded to follow "because".
    pub(crate) no_verdict: Option<String>,
}

impl Claim {
    pub(crate) fn agrees(&self) -> bool {
        // 0.84 is within 0.01 of 0.85, though not in binary.
        let rounding = 4.0 * f64::EPSILON * self.published.abs();
        (self.computed - self.published).abs() <= self.tolerance + rounding
    }

    pub(crate) fn verdict(&self) -> &'static str {
        match (self.agrees(), self.basis) {
            _ if self.no_verdict.is_some() => "no verdict",
            (false, _) => "disagrees",
            (true, Basis::Calibrated) => "agrees by construction",
            (true, _) => "agrees",
        }
    }

    /// Its `claim`, `published`, `computed`, `tolerance`, `basis` and `verdict`, as `results.json` has them. Its
    /// `source` follows if it has one, and so does the `reason` for a verdict of "no verdict".
    pub fn record(&self) -> Record {
        let figure = |x| Value::measured(x, self.unit);
        let record = Record::new()
            .with("claim", self.name.as_str())
            .with("published", figure(self.published))
            .with("computed", figure(self.computed))
            .with("tolerance", figure(self.tolerance))
            .with("basis", Basis::NAMES[self.basis as usize].0)
            .with("verdict", self.verdict());
        let texts = [("source", &self.source), ("reason", &self.no_verdict)];
        texts.into_iter().fold(record, |record, (name, text)| match text {
            Some(text) => record.with(name, text.as_str()),
            None => record,
        })
    }

    /// Those that have a verdict. Each row has its own unit, so the figures are text.
    pub(crate) fn table(claims: &[Self]) -> Table {
        const COLUMNS: [&str; 7] = ["claim", "source", "published", "computed", "tolerance", "basis", "verdict"];
        let judged: Vec<Record> = claims.iter().filter(|claim| claim.no_verdict.is_none()).map(Self::record).collect();
        let has_column = |name: &&str| judged.iter().any(|record| record.get(name).is_some());
        let column = |name| {
            let cells = judged.iter().map(|record| record.get(name).map(Value::brief).unwrap_or_default());
            (name, Column::texts(cells))
        };
        Table::of(COLUMNS.into_iter().filter(has_column).map(column))
    }

    /// For each reason that some claims have no verdict, a sentence that gives it, and the names of those claims.
    pub(crate) fn unjudged(claims: &[Self]) -> Vec<(String, Vec<&str>)> {
        let mut reasons: Vec<(&String, Vec<&str>)> = Vec::new();
        for (reason, name) in claims.iter().filter_map(|claim| Some((claim.no_verdict.as_ref()?, &*claim.name))) {
            match reasons.iter_mut().find(|(known, _)| *known == reason) {
                Some((_, names)) => names.push(name),
                None => reasons.push((reason, vec![name])),
            }
        }
        let sentence = |reason, names: &[&str]| match names {
            [name] => format!("There is no verdict on “{name}”, because {reason}."),
            _ => format!("There is no verdict on {}, because {reason}.", words::count(names.len(), "claim")),
        };
        reasons.into_iter().map(|(reason, names)| (sentence(reason, &names), names)).collect()
    }
}
