//! What the runs of a sweep have read.

use std::collections::HashSet;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::context::warnings;
use crate::formats::ledger::{Input, Listing};
use crate::formats::{files_at, on_disk};
use crate::report::difference::{change_on_disk, describe_change};

/// What the first run to read a path found there. Every later run must find the same.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Seen {
    File(Input),
    Listing(Listing),
    Absent { path: String },
}

impl Seen {
    pub fn path(&self) -> &str {
        match self {
            Self::File(Input { path, .. }) | Self::Listing(Listing { path, .. }) | Self::Absent { path } => path,
        }
    }

    pub fn change_to(&self, now: &Self) -> Option<String> {
        match (self, now) {
            _ if self == now => None,
            (Self::File(then), Self::File(now)) => describe_change(then, now),
            (Self::Listing(then), Self::Listing(now)) => {
                let only_in = |these: &Listing, those: &Listing| {
                    let those: HashSet<&String> = those.files.iter().collect();
                    these.files.iter().find(|file| !those.contains(file)).cloned()
                };
                let added = only_in(now, then).map(|file| format!("{file} is new"));
                added.or_else(|| only_in(then, now).map(|file| format!("{file} is gone")))
            }
            _ => Some(format!("{} has changed", self.path())),
        }
    }

    pub fn change_on_disk(&self) -> Option<String> {
        let path = self.path().to_owned();
        match self {
            Self::File(input) => change_on_disk(input),
            Self::Absent { .. } => {
                let files = warnings::collect(|| files_at(Path::new(&path))).0.unwrap_or_default();
                files.iter().find(|file| on_disk(file).exists()).map(|file| format!("{} is new", file.display()))
            }
            Self::Listing(_) => match warnings::collect(|| files_at(Path::new(&path))).0 {
                Ok(files) => {
                    let files = files.iter().map(|file| file.display().to_string()).collect();
                    self.change_to(&Self::Listing(Listing { path, files }))
                }
                Err(fault) => Some(fault.to_string()),
            },
        }
    }
}
