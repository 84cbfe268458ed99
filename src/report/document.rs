//! What a script says while it runs, gathered for the report.

use super::Claim;
use crate::data::Value;

/// A value to show, with the words around it.
#[derive(Debug, Clone)]
pub struct Shown {
    pub value: Value,
    pub title: Option<String>,
    pub caption: Option<String>,
    /// How many of a table's rows to show.
    pub rows: usize,
}

impl Shown {
    pub const USUAL_ROWS: usize = 30;

    pub fn bare(value: Value) -> Self {
        Self { value, title: None, caption: None, rows: Self::USUAL_ROWS }
    }
}

#[derive(Debug, Clone)]
pub struct Parameter {
    pub name: String,
    pub value: Value,
    /// The value as a script would write it.
    pub literal: String,
    pub description: String,
    pub is_default: bool,
}

#[derive(Debug, Clone)]
pub enum Event {
    Title(String),
    Section(String),
    Note(String),
    Finding(String),
    Show(Shown),
    Record(String, Value),
    Claim(Claim),
    Parameter(Parameter),
    Warning(String),
    /// For the terminal alone.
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
