//! The conditions of `--fail-if`, which are judged on the records of a finished run.

use crate::context::{Result, error};
use crate::data::{Record, Value};
use crate::report::{Event, Report};
use crate::script::{Script, Session, Setup};

/// Adds a check that fails if the condition is true.
pub(super) fn judge(report: &mut Report, condition: &str) -> Result<()> {
    let records = report.records().fold(Record::new(), |all, (name, value)| all.with(name, value));
    let mut session = Session::new(Setup::silent(report.seed));
    session.set("records", records.clone().into());
    for (name, value) in records.iter() {
        session.set(name, value.clone());
    }
    match session.run(&Script::inline("--fail-if", condition))? {
        Value::Flag(is_met) => report.events.push(Event::Check(format!("--fail-if {condition}"), !is_met)),
        other => {
            return Err(error!("--fail-if needs true or false, but `{condition}` gives {}", other.brief()).in_usage());
        }
    }
    Ok(())
}
