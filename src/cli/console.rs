//! Results go to standard output; warnings and errors to standard error.

use std::io::{self, IsTerminal, Write};
use std::path::Path;

use super::analyze::as_flags;
use crate::context::{Result, error};
use crate::data::Value;
use crate::report::plot::Figure;
use crate::report::{Claim, Event, Report, Shown, text};
use crate::script::Failure;

/// How much of what a script says is printed as it happens.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Console {
    Everything,
    /// Everything, but on standard error.
    Aside,
    /// All but the findings and claims, which come at the end.
    Study,
    /// Warnings, worded for flags; the findings come at the end.
    Findings,
    Warnings,
}

impl Console {
    pub fn event(self, event: &Event) {
        let said = || text::event(event, width());
        match (self, event) {
            (Self::Findings, Event::Warning(message)) => warning(&as_flags(message.trim_start_matches("read_trace: "))),
            (_, Event::Warning(message)) => warning(message),
            (Self::Findings | Self::Warnings, _) | (Self::Study, Event::Finding(_) | Event::Claim(_)) => {}
            (Self::Aside, _) => said().iter().for_each(|text| aside(text)),
            // The run goes on without its listener; the last line printed reports the fault.
            (Self::Everything | Self::Study, _) => drop(said().map(|text| line(&text))),
        }
    }
}

fn width() -> usize {
    const USUAL: usize = 110;
    terminal_size::terminal_size_of(io::stdout())
        .map_or(USUAL, |(columns, _)| usize::from(columns.0).clamp(40, 2 * USUAL))
}

fn has_colour() -> bool {
    io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
}

/// A reader that has gone, as `head` does, is no fault.
pub fn line(text: &str) -> Result<()> {
    match super::progress::suspended(|| writeln!(io::stdout(), "{text}")) {
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => {
            Err(error!("cannot write to standard output: {cause}"))
        }
        _ => Ok(()),
    }
}

fn aside(text: &str) {
    // There is nowhere left to report that standard error is closed.
    super::progress::suspended(|| writeln!(io::stderr(), "{text}")).ok();
}

fn warning(message: &str) {
    let label = if has_colour() { "\x1b[1;33mwarning\x1b[0m" } else { "warning" };
    aside(&format!("{label}: {}", text::safe(message)));
}

pub fn failure(failure: &Failure) {
    aside(&failure.render(has_colour()));
}

pub fn value(value: Value) -> Result<()> {
    if value.as_object::<Figure>().is_some() {
        return line(&format!("{}; `write_figure(figure, \"name.svg\")` saves it", text::safe(&value.brief())));
    }
    if matches!(value, Value::Missing) { Ok(()) } else { line(&text::shown(&Shown::bare(value), width())) }
}

pub fn json(value: &Value) -> Result<()> {
    line(&serde_json::to_string(value).map_err(|cause| error!("cannot write JSON: {cause}"))?)
}

pub fn conclusion(report: &Report, page: &Path, after_output: bool) -> Result<()> {
    let findings: Vec<String> =
        report.findings().into_iter().map(|finding| text::wrapped(finding, "• ", width())).collect();
    let claims = report.claims();
    let mut parts = Vec::new();
    if !claims.is_empty() {
        parts.push(text::table(&Claim::table(&claims), claims.len(), width()));
    }
    if !findings.is_empty() {
        parts.push(format!("{}\n{}", text::safe(report.title()), findings.join("\n")));
    }
    parts.push(format!("Report: {}", page.display()));
    line(&format!("{}{}", if after_output { "\n" } else { "" }, parts.join("\n\n")))
}
