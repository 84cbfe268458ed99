//! The words that mean up and down.

use std::collections::{BTreeSet, HashMap};

use super::options::TraceOptions;
use crate::context::{Error, Result, bail, error, words};
use crate::formats::cells::numbers;
use crate::formats::rows::batch::{BatchColumn, RawText};
use crate::formats::rows::column_names;
use crate::formats::rows::spellings::Spellings;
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

const SURVIVED: [&str; 9] =
    ["s", "suspended", "suspension", "censored", "right censored", "survived", "working", "in service", "operating"];
const DIED: [&str; 3] = ["f", "died", "event"];

/// The names of a life table's column of flags, and what a 1 in it means.
pub const LIFE_FLAGS: [(&str, State); 7] = [
    ("dead", State::Down),
    ("died", State::Down),
    ("failed", State::Down),
    ("failure", State::Down),
    ("event", State::Down),
    ("censored", State::Up),
    ("suspended", State::Up),
];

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
    layout: Layout,
    /// What any other word means, if it is no fault.
    otherwise: Option<State>,
    spellings: Spellings<State>,
    seen: BTreeSet<State>,
    /// Whether a 1 or a 0 was read by convention.
    pub has_read_flags: bool,
}

impl StateReader {
    pub fn new(layout: Layout, column_name: &str, options: &TraceOptions) -> Result<Self> {
        let sorts_outages = layout == Layout::Outages && options.sorts_outages();
        let mut meanings = HashMap::new();
        let mut learn = |words: &[&str], state| meanings.extend(words.iter().map(|word| (canonical(word), state)));
        if !sorts_outages {
            learn(&UP, State::Up);
            learn(&DOWN, State::Down);
            if layout == Layout::Lifetimes {
                learn(&SURVIVED, State::Up);
                learn(&DIED, State::Down);
            } else {
                learn(&["unknown"], State::Unknown);
            }
        }
        if layout == Layout::Faults {
            learn(&OPENING, State::Down);
            learn(&CLOSING, State::Up);
        }

        let mut truth_means = match layout {
            Layout::Faults => None,
            Layout::Lifetimes => {
                LIFE_FLAGS.iter().find(|(name, _)| *name == column_names::key(column_name).0).map(|(_, state)| *state)
            }
            _ => column_names::is_affirmative(column_name).then_some(State::Up),
        };
        let mut given_meanings = HashMap::new();
        for (given, state) in
            [(&options.up, State::Up), (&options.down, State::Down), (&options.unknown, State::Unknown)]
        {
            for word in given {
                if let Some(other) = given_meanings.insert(canonical(word), state).filter(|&other| other != state) {
                    bail!(BadArgument, "`{word}` cannot mean both {} and {}", other.name(), state.name());
                }
                let truth = truth(word).filter(|_| state != State::Unknown);
                truth_means = truth.map(|truth| if truth { state } else { opposite(state) }).or(truth_means);
            }
        }
        meanings.extend(given_meanings);
        Ok(Self {
            meanings,
            truth_means: truth_means.filter(|_| (options.up.is_empty() || options.down.is_empty()) && !sorts_outages),
            layout,
            otherwise: (sorts_outages && options.down.is_empty()).then_some(State::Down),
            has_read_flags: false,
            spellings: Spellings::default(),
            seen: BTreeSet::new(),
        })
    }

    #[inline(always)]
    pub fn read(&mut self, text: &str) -> Result<State> {
        self.spellings.get(RawText::of(text)).map_or_else(|| self.learn(text), Ok)
    }

    /// The state in each of a column's `rows`, if it is spelt as one before it was.
    pub fn read_known(&self, column: &BatchColumn, rows: usize) -> Vec<Option<State>> {
        self.spellings.get_all(column, rows)
    }

    fn learn(&mut self, text: &str) -> Result<State> {
        let state = match (self.meanings.get(&canonical(text)), truth(text).zip(self.truth_means)) {
            (Some(state), _) => *state,
            (None, Some((truth, meaning))) => {
                self.has_read_flags = true;
                if truth { meaning } else { opposite(meaning) }
            }
            _ if self.layout == Layout::Probes && numbers::is_missing(text) => State::Unknown,
            _ => self.otherwise.ok_or_else(|| self.not_known(text))?,
        };
        self.seen.insert(state);
        self.spellings.note(RawText::of(text), state);
        Ok(state)
    }

    pub fn absorb(&mut self, other: &Self) {
        self.seen.extend(&other.seen);
        self.has_read_flags |= other.has_read_flags;
    }

    pub fn saw(&self, state: State) -> bool {
        self.seen.contains(&state)
    }

    fn not_known(&self, text: &str) -> Error {
        let shown = words::shorten(text);
        let way_out = match self.layout {
            _ if text.is_empty() => return error!("the state is missing"),
            Layout::Lifetimes => {
                return error!(
                    "`{shown}` is not known to mean that a unit failed or that it was still working; list the \
                     values that mean failed in the `down` option, and the others in the `up` option"
                );
            }
            Layout::Faults => String::new(),
            Layout::Intervals => format!(
                ", or give `unknown: {shown:?}` if it counts as neither. If every row is an outage, give `layout: \
                 \"outages\"`"
            ),
            _ => format!(", or give `unknown: {shown:?}` if it counts as neither"),
        };
        error!(
            "the state `{shown}` is not known to mean up or down; list the values that mean each in the `up` and \
             `down` options{way_out}"
        )
    }
}

fn opposite(state: State) -> State {
    if state == State::Up { State::Down } else { State::Up }
}
