//! The message for each of Rhai's errors, and the ways out.

use rhai::{Dynamic, EvalAltResult, ParseErrorType, Scope};

use super::habits;
use crate::context::words;
use crate::script::embedded::STDLIB;
use crate::script::engine::DEEPEST_CALLS;
use crate::script::help::{self, Entry};
use crate::script::tokens::Tokens;
use crate::script::{convert, language, outline};

/// Where an error arose, and what could be seen from there.
pub struct Site<'a> {
    pub tokens: Tokens<'a>,
    /// The index of the token.
    pub at: usize,
    pub own: Vec<Entry>,
    pub scope: &'a Scope<'a>,
    pub in_function: bool,
    /// The argument that a native function would not take.
    pub refused: Option<&'a str>,
}

type Worded = (String, Vec<String>);

fn advised(message: impl Into<String>, help: &str) -> Worded {
    (message.into(), vec![help.into()])
}

impl Site<'_> {
    /// In a closure, Rhai reads the name of one of the file's functions as that function, even where a variable has
    /// that name too.
    pub fn hidden_variable(&self, message: &str) -> Option<String> {
        let tokens = &self.tokens;
        if !["type function", "a function", "Fn"].iter().any(|words| message.contains(words)) {
            return None;
        }
        let functions = outline::definitions(tokens);
        let is_variable = |name: &str| {
            functions.iter().any(|function| function.parameters.contains(&name))
                || (0..tokens.code.len()).any(|at| tokens.text(at) == name && tokens.before(at, 1) == "let")
        };
        let nearby = (self.at.saturating_sub(2)..self.at + 4).filter(|&at| tokens.text(at + 1) != "(");
        let mut names = nearby.map(|at| tokens.text(at));
        let name = names.find(|name| functions.iter().any(|function| function.name == *name) && is_variable(name))?;
        Some(format!(
            "`{name}` names both a variable and a function, and a closure sees the function; rename one of them"
        ))
    }

    pub fn words_for(&self, error: &EvalAltResult) -> Worded {
        match error {
            EvalAltResult::ErrorRuntime(thrown, _) if thrown.is_string() => self.refusal(thrown.to_string()),
            EvalAltResult::ErrorRuntime(thrown, _) => {
                (format!("the script threw {}", convert::literal(thrown)), Vec::new())
            }
            EvalAltResult::ErrorFunctionNotFound(call, _) => self.missing_function(call),
            EvalAltResult::ErrorVariableNotFound(name, _) => self.missing_variable(name),
            EvalAltResult::ErrorModuleNotFound(name, _) => {
                let near = words::nearest(name, STDLIB.names()).map(help::import_of);
                let statement = near.unwrap_or_else(|| format!("import \"file\" as {name};"));
                advised(format!("no module is imported as `{name}`"), &format!("write `{statement}` first"))
            }
            EvalAltResult::ErrorPropertyNotFound(key, _) => self.missing_key(key),
            EvalAltResult::ErrorUnboundThis(_) => advised(
                "there is no `this` here",
                "a policy with memory is written `#{ state: 0, choose: |s| ... }`, and its state is then `this`",
            ),
            EvalAltResult::ErrorStackOverflow(_) => {
                (format!("the recursion is too deep; the limit is {DEEPEST_CALLS} nested calls"), Vec::new())
            }
            EvalAltResult::ErrorDataRace(..) => advised(
                "a closure uses this variable while one of the variable's methods is running",
                "write the outer call as `f(x, ...)` instead of `x.f(...)`",
            ),
            EvalAltResult::ErrorAssignmentToConstant(..) | EvalAltResult::ErrorNonPureMethodCallOnConstant(..) => {
                advised(
                    without_position(error),
                    "constants cannot change, nor can the variables that a parallel task captures; return the value \
                     instead",
                )
            }
            EvalAltResult::ErrorArrayBounds(length, index, _) => advised(
                format!("index {index} is outside {}", words::count(*length, "item")),
                "indices start at 0, and -1 is the last",
            ),
            EvalAltResult::ErrorMismatchDataType(wanted, found, _) => mismatch(wanted, found),
            EvalAltResult::ErrorDotExpr(cause, _) | EvalAltResult::ErrorIndexingType(cause, _)
                if cause.contains("setter") || cause.contains("] = ") =>
            {
                advised(
                    "this value cannot be changed; make a new one instead",
                    "use `add_column(table, name, values)`, `if_else(mask, a, b)` or `result + #{ ... }`",
                )
            }
            EvalAltResult::ErrorDotExpr(cause, _) if cause.contains("getter") => self.missing_field(cause),
            EvalAltResult::ErrorParsing(cause, _) => self.syntax(cause),
            _ => (without_position(error), Vec::new()),
        }
    }

    fn word(&self) -> &str {
        self.tokens.text(self.at)
    }

    /// The variable before the dot, if the error is in one of its members.
    fn owner(&self) -> Option<Dynamic> {
        let is_plain =
            self.tokens.is_member(self.at) && !self.tokens.is_member(self.at.saturating_sub(2)) && !self.in_function;
        self.scope.get(self.tokens.before(self.at, 2)).filter(|_| is_plain).map(Dynamic::flatten_clone)
    }

    fn usages(&self, name: &str) -> Vec<String> {
        const MOST: usize = 4;
        let entries = help::named(name, &self.own).into_iter().take(MOST);
        entries.map(|entry| format!("it is called as `{}`", entry.signature())).collect()
    }

    /// The signature helps where a function has refused one of its own arguments.
    fn refusal(&self, message: String) -> Worded {
        let is_blamed = |parameter: &String| self.refused == Some(parameter.trim_end_matches('?'));
        let entries = help::named(self.word(), &self.own);
        let blamed = entries.iter().any(|entry| entry.parameters.len() > 1 && entry.parameters.iter().any(is_blamed));
        let help = if blamed { self.usages(self.word()) } else { Vec::new() };
        (message, help)
    }

    fn syntax(&self, cause: &ParseErrorType) -> Worded {
        let message = match cause {
            ParseErrorType::Reserved(word) if word == "#" => "`#` only opens a map, as in #{ key: 1 }".into(),
            ParseErrorType::Reserved(word) if rhai::is_valid_identifier(word) => {
                format!("`{word}` is a reserved word; choose another name")
            }
            _ if self.word() == "<" && self.tokens.text(self.at + 1) == "-" => "syntax: there is no `<-`".into(),
            _ => format!("syntax: {}", lowered(&cause.to_string())),
        };
        (message, Vec::from_iter(habits::in_syntax(&self.tokens, self.at, cause)))
    }

    /// Rhai words the call as `name (type, type)`.
    fn missing_function(&self, call: &str) -> Worded {
        let (name, types) = call.split_once(" (").unwrap_or((call, ")"));
        let types = plain_types(types.strip_suffix(')').unwrap_or(types));
        if name.starts_with("anon$") {
            return advised(
                format!("the closure does not take these arguments: ({types})"),
                "check how many parameters it has between its bars",
            );
        }
        if !name.starts_with(|c: char| c.is_alphabetic() || c == '_') {
            let help = types.contains("array").then(|| "arithmetic on an array needs `vector(array)`".to_owned());
            return (format!("`{name}` does not apply to ({types})"), Vec::from_iter(help));
        }
        let absent = format!("there is no function `{name}`");
        if self.owner().is_some_and(|owner| language::field_names(&owner).iter().any(|field| field == name)) {
            return advised(format!("`{name}` is a field here, not a function"), "leave out the parentheses");
        }
        if self.scope.get(name).is_some_and(Dynamic::is_fnptr) {
            return advised(absent, &format!("`{name}` holds a closure, which is called as `{name}.call(...)`"));
        }
        if self.tokens.is_member(self.at) && self.own.iter().any(|entry| entry.name == name && !entry.is_native) {
            return advised(
                format!("`{name}` cannot be called with a dot"),
                &format!("a script's own function is called as `{name}(x, ...)`"),
            );
        }
        let instead = match name {
            "print" => Some("it takes one value; put several in text between backticks, each in `${...}`"),
            "range" => Some("whole numbers in a row are written `0..3`"),
            "plot" => Some("it takes a table, as in `plot(table(#{ x: xs, y: ys }), #{ x: \"x\", y: \"y\" })`"),
            _ => None,
        };
        if let Some(instead) = instead {
            return (
                format!("`{name}` does not take ({types})"),
                self.usages(name).into_iter().filter(|_| name != "print").chain([instead.into()]).collect(),
            );
        }
        match self.usages(name) {
            usages
                if usages.is_empty()
                    && types == "result"
                    && self.tokens.is_member(self.at)
                    && self.function_like(name).is_none() =>
            {
                advised(absent, "a result's fields are read without parentheses")
            }
            usages if usages.is_empty() => (absent, Vec::from_iter(self.function_like(name))),
            usages => (format!("`{name}` does not take ({types})"), usages),
        }
    }

    fn function_like(&self, name: &str) -> Option<String> {
        let known = || self.own.iter().chain(help::built_in().chain(help::stock()));
        if let Some((module, own_name)) = name.split_once("::") {
            let siblings = self.own.iter().filter_map(|entry| entry.name.strip_prefix(module)?.strip_prefix("::"));
            let siblings: Vec<&str> = siblings.collect();
            let near = words::nearest(own_name, siblings.iter().copied())
                .map(|near| format!("did you mean `{module}::{near}`?"));
            return near
                .or_else(|| (!siblings.is_empty()).then(|| format!("`{module}` has {}", words::list(siblings))));
        }
        if let Some(entry) = known().find(|entry| entry.own_name() == name) {
            let is_imported = self.own.iter().any(|own| own.name == entry.name);
            let import =
                entry.name.split_once("::").filter(|_| !is_imported).map(|(module, _)| help::import_of(module));
            return Some(format!(
                "it is called as `{}`{}",
                entry.signature(),
                import.map_or_else(String::new, |import| format!(", after `{import}`"))
            ));
        }
        let plain = known().map(|entry| entry.name.as_str()).filter(|name| !name.contains("::")).chain(["print"]);
        help::other_languages::function(name)
            .or_else(|| words::nearest(name, plain).map(|near| format!("did you mean `{near}`?")))
    }

    fn missing_variable(&self, name: &str) -> Worded {
        let is_declared = |pair: &[crate::script::tokens::Token]| {
            ["let", "const"].contains(&pair[0].text) && pair[0].parent.is_none() && pair[1].text == name
        };
        let help = if self.in_function && (self.scope.contains(name) || self.tokens.code.windows(2).any(is_declared)) {
            Some(format!(
                "a function sees only its parameters, not the script's `{name}`; pass the value to it, or use a \
                 closure"
            ))
        } else if let Some(advice) = habits::in_variable(&self.tokens, self.at, &self.own) {
            Some(advice)
        } else if let Some(entry) = help::built_in().find(|entry| entry.name == name) {
            Some(format!("`{name}` is a function, called as `{}`", entry.signature()))
        } else {
            // Parameters and the variables of a block have left the scope by now.
            let is_local = |&at: &usize| {
                self.tokens.is_name(at) && !self.tokens.is_member(at) && !["(", ":"].contains(&self.tokens.text(at + 1))
            };
            let locals = (0..self.at).filter(is_local).map(|at| self.tokens.text(at));
            let variables = self.scope.iter_raw().map(|(name, ..)| name).chain(locals);
            words::nearest(name, variables.filter(|other| *other != name)).map(|near| format!("did you mean `{near}`?"))
        };
        (format!("there is no variable `{name}`"), Vec::from_iter(help))
    }

    fn missing_key(&self, key: &str) -> Worded {
        let map = self.owner().and_then(|owner| owner.try_cast::<rhai::Map>()).unwrap_or_default();
        let near =
            words::nearest(key, map.keys().map(|key| key.as_str())).map(|near| format!("did you mean `{near}`?"));
        let help =
            near.unwrap_or_else(|| format!("a key that may be absent is read with `m.get(\"{key}\") ?? fallback`"));
        advised(format!("the map has no key `{key}`"), &help)
    }

    /// Rhai ends its message with the type in quotes.
    fn missing_field(&self, cause: &str) -> Worded {
        let (name, owner) = (self.word(), plain_types(cause.rsplit('\'').nth(1).unwrap_or_default()));
        let help =
            (!help::named(name, &[]).is_empty()).then(|| format!("`{name}` is a function, so write `.{name}()`"));
        (format!("there is no field `{name}` in a value of type {owner}"), Vec::from_iter(help))
    }
}

fn mismatch(wanted: &str, found: &str) -> Worded {
    match (wanted, found) {
        ("i64", "f64") => {
            advised("a whole number is needed here", "`/` always gives a float; use `div(a, b)` or `to_int(x)`")
        }
        ("bool", _) if found.to_lowercase().ends_with("mask") => advised(
            "a mask holds many flags, but one is needed here",
            "use `any(mask)` or `all(mask)`, and combine masks with `&` and `|`",
        ),
        ("bool", _) => advised(
            format!("true or false is needed here, not a value of type {}", plain_types(found)),
            "compare it, as in `x != 0`",
        ),
        _ => (
            format!("a value of type {} is needed here, not of type {}", plain_types(wanted), plain_types(found)),
            Vec::new(),
        ),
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
