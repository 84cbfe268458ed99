//! What could come next in a line that is being typed: completions, and a hint of the call's signature.

use rhai::{Dynamic, Map};

use super::convert::NATIVE_TYPES;
use super::embedded::STDLIB;
use super::help::{self, Entry, OptionEntry};
use super::tokens::{KEYWORDS, Kind, Tokens};
use super::{Session, language};

#[derive(Debug, Default)]
pub struct Completion {
    /// Where the text that a candidate replaces begins.
    pub start: usize,
    pub candidates: Vec<String>,
    /// Whether a file's name would do too.
    pub takes_path: bool,
}

/// The text up to the cursor.
struct Cursor<'a> {
    session: &'a Session,
    own: Vec<Entry>,
    tokens: Tokens<'a>,
}

impl Session {
    pub fn complete(&self, typed: &str) -> Completion {
        let mut completion = Cursor::new(self, typed).complete();
        let begun = &typed[completion.start..];
        completion.candidates.retain(|candidate| candidate.starts_with(begun) && !candidate.contains(char::is_control));
        completion.candidates.sort();
        completion.candidates.dedup();
        completion
    }

    /// The meaning of the option that is being given, or else the signature of the call.
    pub fn hint(&self, typed: &str) -> Option<String> {
        let cursor = Cursor::new(self, typed);
        let signature = || {
            let entries = cursor.called(cursor.call()?);
            Some(entries.iter().map(|entry| entry.signature()).collect::<Vec<_>>().join("  or  "))
        };
        let meaning = cursor.key().and_then(|key| cursor.options(key).find(|option| !option.meaning.is_empty()));
        meaning.map(|option| option.meaning.clone()).or_else(signature).filter(|hint| !hint.is_empty())
    }

    /// The functions and topics that `help` knows.
    pub fn help_names(&self) -> Vec<String> {
        let own = self.own_functions();
        let functions = own.iter().chain(help::built_in()).map(|entry| entry.name.clone());
        functions.chain(help::topics().iter().map(|topic| topic.title.clone())).collect()
    }
}

impl<'a> Cursor<'a> {
    fn new(session: &'a Session, typed: &'a str) -> Self {
        Self { session, own: session.own_functions(), tokens: Tokens::of(typed) }
    }

    fn complete(&self) -> Completion {
        let Tokens { source, code, comments, open } = &self.tokens;
        let nothing = Completion { start: source.len(), ..Completion::default() };
        let touching = code.last().filter(|last| last.end() == source.len());
        let (word, start) = match touching {
            _ if comments.last().is_some_and(|comment| comment.is_unclosed) => return nothing,
            Some(last) if last.is_unclosed && last.text.starts_with('"') => return self.in_text(code.len() - 1),
            Some(last) if matches!(last.kind, Kind::Name | Kind::Keyword) => (code.len() - 1, last.start),
            Some(last) if matches!(last.kind, Kind::Text | Kind::Number | Kind::Close) => return nothing,
            _ => (code.len(), source.len()),
        };
        let is_begun = start < source.len();
        let candidates = match self.tokens.before(word, 1) {
            "." | "?." => self.members(word.checked_sub(2), &source[start..]),
            "::" => {
                let prefix = format!("{}::", self.tokens.before(word, 2));
                self.own.iter().filter_map(|entry| Some(format!("{}(", entry.name.strip_prefix(&prefix)?))).collect()
            }
            "#{" | "," if self.tokens.text(*open) == "#{" => self.keys(is_begun),
            "let" | "const" | "fn" | "as" => Vec::new(),
            _ => self.names(word, is_begun),
        };
        Completion { start, candidates, takes_path: false }
    }

    /// Functions are too many to list before their first letter.
    fn names(&self, word: usize, is_begun: bool) -> Vec<String> {
        let mut names: Vec<String> = self.session.variables().map(|(name, _)| name.into()).collect();
        let is_declared = |&at: &usize| {
            ["let", "const", "for"].contains(&self.tokens.before(at, 1))
                || self.tokens.text(self.tokens.code[at].parent) == "|"
        };
        names.extend(
            (0..word).filter(|&at| self.tokens.is_name(at)).filter(is_declared).map(|at| self.tokens.text(at).into()),
        );
        if is_begun {
            let begun = self.tokens.text(word);
            let native = help::built_in().filter(|entry| !entry.name.contains("::"));
            let mut functions: Vec<&Entry> = self.own.iter().chain(native).collect();
            if !functions.iter().any(|entry| entry.name.starts_with(begun)) {
                functions.extend(help::stock());
            }
            let opening = |entry: &Entry| {
                entry
                    .name
                    .split_once("::")
                    .map_or_else(|| format!("{}(", entry.name), |(module, _)| format!("{module}::"))
            };
            names.extend(functions.into_iter().map(opening).chain(KEYWORDS.map(Into::into)));
            names.push("print(".into());
        }
        names
    }

    /// The fields of the value that ends at a token, and the functions that take it first.
    fn members(&self, owner: Option<usize>, begun: &str) -> Vec<String> {
        let value = owner.and_then(|owner| self.value_at(owner));
        let mut members = value.as_ref().map_or_else(Vec::new, field_names);
        members.retain(|name| rhai::is_valid_identifier(name));
        let as_method = |entry: &Entry| {
            let is_possible = !begun.is_empty() && !entry.parameters.is_empty();
            let suits = value.as_ref().map_or(is_possible, |value| entry.receivers.contains(&value.type_id()));
            (suits && !entry.name.contains("::")).then(|| format!("{}(", entry.name))
        };
        members.extend(help::built_in().filter_map(as_method));
        members.extend(value.as_ref().filter(|value| value.is_fnptr()).map(|_| "call(".into()));
        // Rhai's own would crowd out the rest.
        if !members.iter().any(|member| member.starts_with(begun)) {
            members.extend(help::stock().iter().filter_map(as_method));
        }
        members
    }

    /// A variable, or a chain of its fields. Nothing is called, since that could take long or write a file.
    fn value_at(&self, last: usize) -> Option<Dynamic> {
        let first = (0..=last).rev().step_by(2).find(|&at| !self.tokens.is_member(at) || !self.tokens.is_name(at))?;
        let (_, variable) = self.session.variables().find(|(name, _)| *name == self.tokens.text(first))?;
        (first + 2..=last).step_by(2).try_fold(variable.flatten_clone(), |owner, at| match owner.read_lock::<Map>() {
            Some(map) => map.get(self.tokens.text(at)).cloned(),
            None => language::field(&owner, self.tokens.text(at)).ok(),
        })
    }

    /// A map outside any call may be meant for any function.
    fn keys(&self, is_begun: bool) -> Vec<String> {
        let mut entries = self.taking_options();
        if entries.is_empty() && is_begun {
            entries.extend(help::built_in());
        }
        let items = self.tokens.open.map_or_else(Vec::new, |map| self.tokens.items(map));
        let is_given = |key: &str| items.iter().any(|item| item.len() > 1 && self.tokens.text(item.start) == key);
        let keys = entries.into_iter().flat_map(|entry| &entry.options).filter(|option| !is_given(&option.key));
        keys.map(|option| format!("{}: ", option.key)).collect()
    }

    fn in_text(&self, text: usize) -> Completion {
        let start = self.tokens.code[text].start + 1;
        let (mut choices, mut takes_path) = (Vec::new(), true);
        if self.tokens.before(text, 1) == "import" {
            let is_in_folder = self.tokens.text(text).matches('/').count() > 1;
            let nested = STDLIB.nested_names().filter(|_| is_in_folder);
            choices.extend(STDLIB.names().chain(nested).map(|name| format!("std/{name}")));
        } else if let Some(key) = self.key() {
            choices.extend(self.options(key).flat_map(|option| &option.choices).map(ToString::to_string));
            takes_path = false;
        } else if let Some(call) = self.call() {
            let entries = self.called(call);
            let position = self.tokens.items(call).len() - 1 + usize::from(self.tokens.is_member(call - 1));
            takes_path = entries.iter().all(|entry| !entry.is_native || entry.path == Some(position));
            if self.tokens.callee(call) == Some("help") {
                choices.extend(self.session.help_names());
            }
            let listed = entries.iter().flat_map(|entry| &entry.choices).filter(|(argument, _)| *argument == position);
            choices.extend(listed.flat_map(|(_, names)| names).map(ToString::to_string));
        }
        let table = self.call().and_then(|call| self.subject(call)).filter(|value| value.is::<crate::data::Table>());
        choices.extend(table.iter().filter(|_| !takes_path).flat_map(field_names));
        let candidates =
            choices.into_iter().filter(|choice| !choice.contains(['"', '\\'])).map(|choice| choice + "\"").collect();
        Completion { start, candidates, takes_path }
    }

    /// The opening parenthesis of the innermost call.
    fn call(&self) -> Option<usize> {
        self.tokens.outwards(self.tokens.open).find(|&open| self.tokens.callee(open).is_some())
    }

    /// A call's first argument, if it can be told.
    fn subject(&self, call: usize) -> Option<Dynamic> {
        if self.tokens.is_member(call - 1) {
            return self.value_at(call.checked_sub(3)?);
        }
        self.value_at(self.tokens.items(call).first()?.clone().next_back()?)
    }

    /// Of several functions with the call's name, those that suit its first argument.
    fn called(&self, call: usize) -> Vec<&Entry> {
        let all = help::named(self.tokens.callee(call).unwrap_or_default(), &self.own);
        let receiver = self.subject(call).map(|subject| subject.type_id());
        let suits = |entry: &&Entry| receiver.is_some_and(|receiver| entry.receivers.contains(&receiver));
        if all.iter().any(suits) { all.into_iter().filter(suits).collect() } else { all }
    }

    /// The functions that get the open map as an argument of their own.
    fn taking_options(&self) -> Vec<&Entry> {
        let map = self.tokens.outwards(self.tokens.open).find(|&open| self.tokens.text(open) == "#{");
        let call = map.and_then(|map| self.tokens.code[map].parent).filter(|&open| self.tokens.callee(open).is_some());
        call.map_or_else(Vec::new, |call| self.called(call))
    }

    /// The key whose value is being typed, unless the cursor is within a call there.
    fn key(&self) -> Option<&'a str> {
        let map = self.tokens.outwards(self.tokens.open).find(|&open| self.tokens.text(open) != "[")?;
        let item = self.tokens.items(map).pop().filter(|item| item.len() > 1 && self.tokens.text(map) == "#{")?;
        Some(self.tokens.text(item.start))
    }

    fn options(&self, key: &'a str) -> impl Iterator<Item = &OptionEntry> {
        self.taking_options().into_iter().flat_map(|entry| &entry.options).filter(move |option| option.key == key)
    }
}

fn field_names(value: &Dynamic) -> Vec<String> {
    match value.read_lock::<Map>() {
        Some(map) => map.keys().map(ToString::to_string).collect(),
        None if NATIVE_TYPES.iter().any(|native| native.id == value.type_id()) => language::field_names(value),
        None => Vec::new(),
    }
}
