//! What a script says while it runs, gathered for the report.

use super::{Claim, Gauge};
use crate::data::Value;

/// A value to show, with the words around it.
#[derive(Debug, Clone)]
pub struct Shown {
    /// The table, figure or other value.
    pub value: Value,
    /// What stands above it.
    pub title: Option<String>,
    /// What stands below it.
    pub caption: Option<String>,
    /// How many of a table's rows to show.
    pub(crate) rows: usize,
}

impl Shown {
    pub(crate) const USUAL_ROWS: usize = 30;

    pub(crate) fn bare(value: Value) -> Self {
        Self { value, title: None, caption: None, rows: Self::USUAL_ROWS }
    }
}

/// A parameter that a study has declared with `param`.
#[derive(Debug, Clone)]
pub struct Parameter {
    /// The name by which a setting changes it.
    pub name: String,
    /// Its value in this run.
    pub value: Value,
    /// The value as a script would write it.
    pub(crate) literal: String,
    /// What the study says of it.
    pub description: String,
    pub(crate) is_default: bool,
}

/// Something that a script says. Each is named after the function that says it.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub enum Event {
    /// The report's title, from `report_title`.
    Title(String),
    /// The title of a new section.
    Section(String),
    /// A paragraph.
    Note(String),
    /// One of the sentences that open the report.
    Finding(String),
    /// A table, a figure or another value for the reader.
    Show(Shown),
    /// A result for programs, with its name.
    Record(String, Value),
    /// A published figure beside the computed one.
    Claim(Claim),
    /// The name of a check, and whether it passed.
    Check(String, bool),
    /// A figure for monitoring.
    Metric(Gauge),
    /// A parameter, and the value that it has.
    Parameter(Parameter),
    /// A warning, from the script or from a function that it called.
    Warning(String),
    /// Text for the terminal alone, which no report keeps.
    Print(String),
}

#[derive(Debug)]
pub struct Report {
    pub study: String,
    pub seed: u64,
    /// Whether tables and figures are also wanted as LaTeX and PDF.
    pub is_for_paper: bool,
    pub events: Vec<Event>,
}

impl Report {
    pub fn title(&self) -> &str {
        let given =
            self.events.iter().rev().find_map(|event| if let Event::Title(title) = event { Some(title) } else { None });
        given.unwrap_or(&self.study)
    }

    pub fn findings(&self) -> Vec<&str> {
        self.events
            .iter()
            .filter_map(|event| if let Event::Finding(text) = event { Some(text.as_str()) } else { None })
            .collect()
    }

    pub fn warnings(&self) -> Vec<&str> {
        self.events
            .iter()
            .filter_map(|event| if let Event::Warning(text) = event { Some(text.as_str()) } else { None })
            .collect()
    }

    pub fn claims(&self) -> Vec<Claim> {
        self.events
            .iter()
            .filter_map(|event| if let Event::Claim(claim) = event { Some(claim.clone()) } else { None })
            .collect()
    }

    /// Each one's name, and whether it passed.
    pub fn checks(&self) -> impl Iterator<Item = (&str, bool)> {
        self.events.iter().filter_map(|event| {
            if let Event::Check(name, passed) = event { Some((name.as_str(), *passed)) } else { None }
        })
    }

    pub fn failed_checks(&self) -> Vec<&str> {
        self.checks().filter(|(_, passed)| !passed).map(|(name, _)| name).collect()
    }

    pub fn parameters(&self) -> impl Iterator<Item = &Parameter> {
        self.events
            .iter()
            .filter_map(|event| if let Event::Parameter(parameter) = event { Some(parameter) } else { None })
    }

    pub fn records(&self) -> impl Iterator<Item = (&str, Value)> {
        self.events.iter().filter_map(|event| {
            if let Event::Record(name, value) = event { Some((name.as_str(), value.clone())) } else { None }
        })
    }
}
