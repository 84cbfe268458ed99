//! The words that mean up and down.

use std::collections::{BTreeSet, HashMap};

use super::{TraceOptions, column_names, numbers};
use crate::context::{Result, bail, ensure, words};
use crate::trace::{Layout, State};

const UP: [&str; 13] = [
    "up",
    "online",
    "on",
    "available",
    "alive",
    "ok",
    "running",
    "reachable",
    "healthy",
    "recovered",
    "recovery",
    "repaired",
    "restored",
];
const DOWN: [&str; 12] = [
    "down",
    "offline",
    "off",
    "unavailable",
    "dead",
    "unreachable",
    "unhealthy",
    "fail",
    "failed",
    "failure",
    "fault",
    "outage",
];
const OPENING: [&str; 7] = ["open", "opened", "start", "begin", "firing", "raised", "fault_start"];
const CLOSING: [&str; 6] = ["close", "closed", "end", "resolved", "cleared", "fault_end"];

pub fn truth(text: &str) -> Option<bool> {
    match canonical(text).as_str() {
        "1" | "true" | "yes" => Some(true),
        "0" | "false" | "no" => Some(false),
        _ => None,
    }
}

/// Lower case, with `1.0` and `1,0` as `1`.
fn canonical(text: &str) -> String {
    numbers::plain(&text.replace(',', ".")).map_or_else(|| text.trim().to_lowercase(), |number| number.to_string())
}

#[derive(Debug, Clone)]
pub struct StateReader {
    meanings: HashMap<String, State>,
    /// What 1, true and yes mean, where that is clear.
    truth_means: Option<State>,
    blank_is_unknown: bool,
    /// A file has few spellings, and comparing them beats hashing.
    spellings: Vec<(String, State)>,
    seen: BTreeSet<State>,
}

impl StateReader {
    pub fn new(layout: Layout, column_name: &str, options: &TraceOptions) -> Result<Self> {
        let mut meanings = HashMap::from([("unknown".to_owned(), State::Unknown)]);
        let mut learn = |words: &[&str], state| meanings.extend(words.iter().map(|word| (canonical(word), state)));
        if layout == Layout::Faults {
            learn(&OPENING, State::Down);
            learn(&CLOSING, State::Up);
        }
        learn(&UP, State::Up);
        learn(&DOWN, State::Down);

        let mut truth_means =
            (layout != Layout::Faults && column_names::is_affirmative(column_name)).then_some(State::Up);
        for (given, state, other) in [(&options.up, State::Up, State::Down), (&options.down, State::Down, State::Up)] {
            for word in given {
                ensure!(
                    state == State::Up || !options.up.iter().any(|up| canonical(up) == canonical(word)),
                    "`{word}` cannot mean both up and down"
                );
                meanings.insert(canonical(word), state);
                truth_means = truth(word).map(|truth| if truth { state } else { other }).or(truth_means);
            }
        }
        let truth_means = truth_means.filter(|_| options.up.is_empty() || options.down.is_empty());
        Ok(Self {
            meanings,
            truth_means,
            blank_is_unknown: layout == Layout::Probes,
            spellings: Vec::new(),
            seen: BTreeSet::new(),
        })
    }

    #[inline(always)]
    pub fn read(&mut self, text: &str) -> Result<State> {
        let known = self.spellings.iter().find(|(spelling, _)| spelling == text).map(|(_, state)| *state);
        known.map_or_else(|| self.learn(text), Ok)
    }

    fn learn(&mut self, text: &str) -> Result<State> {
        const MOST_SPELLINGS: usize = 16;
        let state = match (self.meanings.get(&canonical(text)), truth(text).zip(self.truth_means)) {
            (Some(state), _) => *state,
            (None, Some((truth, meaning))) => {
                if truth == (meaning == State::Up) {
                    State::Up
                } else {
                    State::Down
                }
            }
            _ if self.blank_is_unknown && numbers::is_missing(text) => State::Unknown,
            _ if text.is_empty() => bail!("the state is missing"),
            _ => bail!(
                "the state `{}` is not known to mean up or down; list the values that mean each in the `up` and `down` options",
                words::shorten(text)
            ),
        };
        self.seen.insert(state);
        if self.spellings.len() < MOST_SPELLINGS {
            self.spellings.push((text.into(), state));
        }
        Ok(state)
    }

    pub fn absorb(&mut self, other: &Self) {
        self.seen.extend(&other.seen);
    }

    /// Whether it has read both an up and a down.
    pub fn saw_both(&self) -> bool {
        [State::Up, State::Down].iter().all(|state| self.seen.contains(state))
    }
}
