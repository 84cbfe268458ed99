//! Turns Rhai's errors into messages that show the line and a way out.

use std::ops::Range;
use std::sync::Arc;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use rhai::{Engine, EvalAltResult, ParseErrorType, Position, Scope};

use super::engine::DEEPEST_CALLS;
use super::sources::{Source, Sources};
use super::{bindings, convert};
use crate::context::{Error, words};
use crate::report::text;

/// Marks a frame of an error whose name is not a function's but says what was going on.
const CIRCUMSTANCE: &str = "while ";

/// Adds to a closure's error what its native caller was doing.
pub(super) fn during(activity: &str, error: Box<EvalAltResult>, call: Position) -> Box<EvalAltResult> {
    EvalAltResult::ErrorInFunctionCall(format!("{CIRCUMSTANCE}{activity}"), String::new(), error, call).into()
}

/// Why a script stopped.
#[derive(Debug, Clone)]
pub struct Failure {
    pub interrupted: bool,
    message: String,
    help: Vec<String>,
    /// Where it happened, then the calls that led there.
    places: Vec<(Arc<Source>, Position)>,
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self {
            interrupted: error == Error::Interrupted,
            message: error.to_string(),
            help: Vec::new(),
            places: Vec::new(),
        }
    }
}

impl Failure {
    pub fn message(&self) -> &str {
        &self.message
    }

    pub fn with_message(self, message: String) -> Self {
        Self { message, ..self }
    }

    pub fn render(&self, colour: bool) -> String {
        let message = text::safe(&self.message);
        let mut report = annotate_snippets::Group::with_title(Level::ERROR.secondary_title(&message));
        for (index, (source, position)) in self.places.iter().enumerate() {
            let mark = if index == 0 { AnnotationKind::Primary } else { AnnotationKind::Context }
                .span(span(&source.text, *position));
            report = report.element(
                Snippet::source(&source.text)
                    .path(&source.name)
                    .annotation(mark.label((index > 0).then_some("called from here"))),
            );
        }
        let report = report.elements(self.help.iter().map(|help| Level::HELP.message(help)));
        if colour { Renderer::styled() } else { Renderer::plain() }.render(&[report])
    }
}

/// The word or symbol at a position.
fn span(text: &str, position: Position) -> Range<usize> {
    let line_start: usize = text.split_inclusive('\n').take(position.line().unwrap_or(1) - 1).map(str::len).sum();
    let column = text[line_start..].char_indices().nth(position.position().unwrap_or(1) - 1);
    let Some((offset, first)) = column else { return text.trim_end().len()..text.trim_end().len() };
    let start = line_start + offset;
    let word = text[start..].find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(text.len() - start);
    start..start + word.max(first.len_utf8())
}

pub fn explain(error: &EvalAltResult, script: &str, sources: &Sources, engine: &Engine, scope: &Scope) -> Failure {
    const MOST_PLACES: usize = 4;
    let (mut error, mut source) = (error, script.to_owned());
    let mut places = Vec::new();
    let (mut in_function, mut circumstance) = (false, String::new());
    loop {
        places.extend(
            sources.get(&source).filter(|_| !error.position().is_none()).map(|source| (source, error.position())),
        );
        (error, source) = match error {
            EvalAltResult::ErrorInFunctionCall(name, _, inner, _) if name.starts_with(CIRCUMSTANCE) => {
                circumstance = format!(", {name}");
                (inner, source)
            }
            EvalAltResult::ErrorInFunctionCall(name, reported, inner, _) => {
                in_function |= !name.starts_with("anon$");
                (inner, sources.definer(name, reported).unwrap_or(source))
            }
            EvalAltResult::ErrorInModule(name, inner, _) => (inner, name.clone()),
            _ => break,
        };
    }
    places.reverse();
    places.dedup_by(|a, b| a.0.name == b.0.name && a.1.line() == b.1.line());
    // Built-in code that refuses its input is not where the user can mend anything.
    if matches!(error, EvalAltResult::ErrorRuntime(..)) {
        places.retain(|(source, _)| !source.built_in);
    }
    places.truncate(MOST_PLACES);
    let (message, help) = Explainer { sources, engine, scope, in_function }.words_for(error);
    // A question ends the message, so what was going on comes before it.
    let (fault, question) = message.split_at(message.find("; did you mean").unwrap_or(message.len()));
    Failure { interrupted: false, message: format!("{fault}{circumstance}{question}"), help, places }
}

struct Explainer<'a> {
    sources: &'a Sources,
    engine: &'a Engine,
    scope: &'a Scope<'a>,
    in_function: bool,
}

impl Explainer<'_> {
    fn words_for(&self, error: &EvalAltResult) -> (String, Vec<String>) {
        let advised = |message: String, help: &str| (message, vec![help.to_owned()]);
        match error {
            EvalAltResult::ErrorRuntime(thrown, _) if thrown.is_string() => (thrown.to_string(), Vec::new()),
            EvalAltResult::ErrorRuntime(thrown, _) => {
                (format!("the script threw {}", convert::literal(thrown)), Vec::new())
            }
            EvalAltResult::ErrorFunctionNotFound(call, _) => self.missing_function(call),
            EvalAltResult::ErrorVariableNotFound(name, _) => self.missing_variable(name),
            EvalAltResult::ErrorPropertyNotFound(key, _) => advised(
                format!("the map has no key `{key}`"),
                &format!("a key that may be absent is read with `m.get(\"{key}\") ?? fallback`"),
            ),
            EvalAltResult::ErrorStackOverflow(_) => {
                (format!("the recursion is too deep; the limit is {DEEPEST_CALLS} nested calls"), Vec::new())
            }
            EvalAltResult::ErrorDataRace(..) => advised(
                "a closure uses this variable while one of the variable's methods is running".into(),
                "write the outer call as `f(x, ...)` instead of `x.f(...)`",
            ),
            EvalAltResult::ErrorAssignmentToConstant(..) | EvalAltResult::ErrorNonPureMethodCallOnConstant(..) => {
                advised(
                    without_position(error),
                    "constants cannot change, nor can the variables that a parallel task captures; return the value instead",
                )
            }
            EvalAltResult::ErrorMismatchDataType(wanted, found, _) if wanted == "i64" && found == "f64" => advised(
                "a whole number is needed here".into(),
                "`/` always gives a float; use `div(a, b)` or `to_int(x)`",
            ),
            EvalAltResult::ErrorMismatchDataType(wanted, found, _)
                if wanted == "bool" && found.to_lowercase().ends_with("mask") =>
            {
                advised(
                    "a mask holds many flags, but one is needed here".into(),
                    "use `any(mask)` or `all(mask)`, and combine masks with `&` and `|`",
                )
            }
            EvalAltResult::ErrorDotExpr(cause, _) | EvalAltResult::ErrorIndexingType(cause, _)
                if cause.contains("setter") || cause.contains("] = ") =>
            {
                ("this value cannot be changed; make a new one instead".into(), Vec::new())
            }
            EvalAltResult::ErrorParsing(ParseErrorType::Reserved(word), _) if word == "#" => {
                advised("`#` only opens a map, as in #{ key: 1 }".into(), "a comment starts with `//`")
            }
            EvalAltResult::ErrorParsing(ParseErrorType::Reserved(word), _) => {
                (format!("`{word}` is a reserved word; choose another name"), Vec::new())
            }
            EvalAltResult::ErrorParsing(cause, _) => (format!("syntax: {}", lowered(&cause.to_string())), Vec::new()),
            _ => (without_position(error), Vec::new()),
        }
    }

    /// Rhai words the call as `name (type, type)`.
    fn missing_function(&self, call: &str) -> (String, Vec<String>) {
        let (name, types) = call.split_once(" (").unwrap_or((call, ")"));
        let types = plain_types(types.strip_suffix(')').unwrap_or(types));
        if name.starts_with("anon$") {
            return (
                format!("the closure does not take these arguments: ({types})"),
                vec!["check how many parameters it has between its bars".into()],
            );
        }
        if !name.starts_with(|c: char| c.is_alphabetic() || c == '_') {
            let help = types.contains("array").then(|| "arithmetic on an array needs `vector(array)`".to_owned());
            return (format!("`{name}` does not apply to ({types})"), Vec::from_iter(help));
        }
        let stock = self
            .engine
            .gen_fn_signatures(true)
            .into_iter()
            .filter_map(|signature| Some(signature.split_once('(')?.0.to_owned()));
        let known: Vec<String> =
            stock.chain(self.sources.function_names()).filter(|name| !name.contains('$')).collect();
        let own_name = name.rsplit("::").next().unwrap_or(name);
        if known.iter().any(|known| known == own_name) {
            let usages = bindings::functions()
                .filter(|function| function.name() == name)
                .map(|function| format!("it is called as `{}`", function.signature));
            return (format!("`{name}` does not take ({types})"), usages.collect());
        }
        let near =
            words::nearest(own_name, known.iter().map(String::as_str)).map(|near| format!("did you mean `{near}`?"));
        (format!("there is no function `{name}`"), Vec::from_iter(near))
    }

    fn missing_variable(&self, name: &str) -> (String, Vec<String>) {
        let help = if self.in_function && self.scope.contains(name) {
            Some("a function sees only its parameters; pass the value to it, or use a closure".to_owned())
        } else if let Some(function) = bindings::functions().find(|function| function.name() == name) {
            Some(format!("`{name}` is a function, called as `{}`", function.signature))
        } else {
            words::nearest(name, self.scope.iter_raw().map(|(name, ..)| name))
                .map(|near| format!("did you mean `{near}`?"))
        };
        (format!("there is no variable `{name}`"), Vec::from_iter(help))
    }
}

fn plain_types(types: &str) -> String {
    let plain = [
        ("&str | ImmutableString | String", "text"),
        ("string", "text"),
        ("i64", "number"),
        ("f64", "number"),
        ("Fn", "function"),
    ];
    plain.iter().fold(types.to_owned(), |types, (rust, plain)| types.replace(rust, plain))
}

fn without_position(error: &EvalAltResult) -> String {
    let text = error.to_string();
    lowered(text.rsplit_once(" (line ").map_or(&text, |(message, _)| message))
}

fn lowered(sentence: &str) -> String {
    let mut characters = sentence.chars();
    characters.next().into_iter().flat_map(char::to_lowercase).chain(characters).collect()
}
