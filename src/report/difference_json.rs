//! The difference between two runs, for programs.

use serde_json::{Value as Json, json};

use super::difference::{Change, Difference};
use super::main_changes;

/// A value that a run lacks has no field.
fn listed<'a>(changes: impl IntoIterator<Item = &'a Change>) -> Json {
    let one = |change: &Change| {
        let values = [("first", &change.before), ("second", &change.after)];
        let values = values.into_iter().filter_map(|(run, value)| Some((run, json!(value.as_ref()?))));
        Json::from_iter([("name", json!(change.name))].into_iter().chain(values))
    };
    changes.into_iter().map(one).collect()
}

impl Difference {
    pub fn as_json(&self) -> Json {
        let sentences = |title: &str| {
            let found = self.sentences.iter().find(|sentences| sentences.title == title);
            let [first, second] = found.map_or([&[][..]; 2], |found| [&found.before[..], &found.after[..]]);
            json!({ "first": first, "second": second })
        };
        json!({
            "same_results": !self.changes_results(),
            "main": listed(main_changes::of(&self.records)),
            "setup": listed(&self.setup),
            "scripts": self.scripts,
            "inputs": self.inputs,
            "parameters": listed(&self.parameters),
            "records": listed(self.records.iter().flatten()),
            "claims": listed(&self.claims),
            "checks": listed(&self.checks),
            "findings": sentences("Findings"),
            "warnings": sentences("Warnings"),
            "notes": sentences("Notes"),
            "shown": listed(self.shown.iter().flatten()),
            "figures": self.hashed,
        })
    }
}
