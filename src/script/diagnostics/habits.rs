//! Advice for people who bring the habits of Python and R.

use rhai::ParseErrorType;

use crate::script::help::other_languages::counterpart;
use crate::script::help::{self, Entry};
use crate::script::tokens::{Kind, Tokens};

const VALUES: &[(&[&str], &str)] = &[
    (&["True", "TRUE"], "true"),
    (&["False", "FALSE"], "false"),
    (&["None", "NULL", "NA"], "()"),
    (&["Inf", "inf"], "infinity()"),
    (&["pi"], "PI()"),
];

const WORDS: &[(&[&str], &str)] = &[
    (&["_"], "ans"),
    (&["and"], "a && b`, or for masks `a & b"),
    (&["or"], "a || b`, or for masks `a | b"),
    (&["not"], "!a"),
    (&["lambda", "function"], "|x| x + 1"),
    (&["def"], "fn name(x) { x + 1 }"),
    (&["elif"], "else if"),
    (&["null", "nil"], "()"),
    (&["var"], "let x = 1;`, or for the variance `variance(xs)"),
    (&["$"], "table.column"),
];

pub fn in_variable(tokens: &Tokens, at: usize, own: &[Entry]) -> Option<String> {
    let (name, next) = (tokens.text(at), [tokens.text(at + 1), tokens.text(at + 2)]);
    if next[0] == "=" {
        return Some(format!("a new variable is made with `let {name} = ...`"));
    }
    if tokens.before(at, 1) == "import" || tokens.before(at, 2) == "library" {
        return Some("availab's functions need no import; a script is imported with `import \"file\" as name;`".into());
    }
    if name == "global" || tokens.before(at, 2) == "global" {
        return Some("a function sees the constants of its own script or entry only; pass the value to it".into());
    }
    let member = format!("{name}::{}", next[1]);
    if next[0] == "." && !help::named(&member, own).is_empty() {
        return Some(format!("a module's function is written `{member}`"));
    }
    counterpart(VALUES, name)
}

/// Rhai notices the fault at the foreign word, or just after it.
pub fn in_syntax(tokens: &Tokens, at: usize, cause: &ParseErrorType) -> Option<String> {
    let here = tokens.code.get(at);
    let around = here.map_or(tokens.open, |token| token.parent);
    let (word, previous) = (tokens.text(at), tokens.before(at, 1));
    let is_keyword_call = previous == ")" && (0..at).any(|earlier| tokens.text(earlier) == "function");
    if let Some(advice) =
        counterpart(WORDS, word).or_else(|| counterpart(WORDS, if is_keyword_call { "function" } else { previous }))
    {
        return Some(advice);
    }
    let starts_line = here
        .zip(at.checked_sub(1))
        .is_some_and(|(here, last)| tokens.source[tokens.code[last].end()..here.start].contains('\n'));
    let is_open_text =
        here.is_some_and(|token| token.kind == Kind::Text && (token.is_unclosed || word.ends_with('\n')));
    let advice = match (word, tokens.text(around)) {
        _ if word.starts_with('#') && word != "#{" => "a comment starts with `//`",
        _ if word.starts_with('\'') => "text goes between double quotes",
        _ if is_open_text => "the text has no closing quote",
        ("=", "(") => "options go in a map, as in `f(x, #{ seed: 1 })`; a comparison is `==`",
        ("=", "#{") => "a map's entries are written `key: value`",
        (":", "{") => "a map opens with `#{`",
        (":", _)
            if tokens.text(around) == "[" || tokens.code.get(at + 1).is_some_and(|next| next.kind == Kind::Number) =>
        {
            "a range is written `0..10`, or with its end `1..=10`"
        }
        ("in", "(") if around.is_some_and(|open| tokens.before(open, 1) == "for") => {
            "a loop has no parentheses: `for i in 0..3 { ... }`"
        }
        ("for", "[") => "write `xs.map(|x| 2 * x)`",
        _ if previous == "f" && word.starts_with('"') => {
            "text with values in it goes between backticks, with each value in `${...}`"
        }
        _ if [[previous, word], [word, tokens.text(at + 1)]].iter().any(|pair| matches!(pair, ["|" | "%", ">"])) => {
            "calls are chained with dots, as in `t.head(3).len()`"
        }
        (":", _) => "a block goes between braces, as in `if x > 1 { ... }`",
        ("<", _) if tokens.text(at + 1) == "-" => {
            "a new variable is made with `let x = ...`, and a comparison is written `x < -1`"
        }
        _ if starts_line && matches!(cause, ParseErrorType::MissingToken(token, _) if token == ";") => {
            "the line before needs a `;` at its end"
        }
        (_, "(" | "[" | "#{" | "{") if here.is_none_or(|token| token.text == ";") && tokens.open.is_some() => {
            let open = tokens.code[around?];
            return Some(format!(
                "the `{}` on line {} is not closed",
                open.text,
                tokens.source[..open.start].matches('\n').count() + 1
            ));
        }
        _ => return None,
    };
    Some(advice.into())
}
