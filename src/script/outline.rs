//! What a script declares, read from its text without running it.

use std::ops::Range;

use super::tokens::{Kind, Token, Tokens};

#[derive(Debug)]
pub struct Definition<'a> {
    pub name: &'a str,
    pub parameters: Vec<&'a str>,
    pub is_private: bool,
    /// The `///` lines above it.
    pub comments: Vec<&'a str>,
    /// The keys that it gives to `with_defaults`.
    pub options: Vec<&'a str>,
    /// Its bytes, with its comments.
    pub span: Range<usize>,
}

pub fn definitions<'a>(tokens: &Tokens<'a>) -> Vec<Definition<'a>> {
    (0..tokens.code.len()).filter(|&at| tokens.text(at) == "fn").filter_map(|at| definition(tokens, at)).collect()
}

fn definition<'a>(tokens: &Tokens<'a>, keyword: usize) -> Option<Definition<'a>> {
    let open = (keyword + 2..tokens.code.len()).take(3).find(|&at| tokens.text(at) == "(")?;
    let body = tokens.closing(open).map(|close| close + 1).filter(|&body| tokens.text(body) == "{")?;
    let end = tokens.closing(body)?;
    let is_private = tokens.before(keyword, 1) == "private";
    let first = keyword - usize::from(is_private);
    let code = tokens.span(first..end + 1);

    let after = first.checked_sub(1).map_or(0, |last| tokens.code[last].end());
    let [from, to] = [after, code.start].map(|at| tokens.comments.partition_point(|comment| comment.start < at));
    let above = || tokens.comments[from..to].iter().filter(|comment| comment.text.starts_with("///"));
    let heads =
        |open| tokens.items(open).into_iter().filter(|item| !item.is_empty()).map(|item| tokens.text(item.start));
    let defaults = (body..end).find(|&at| tokens.callee(at) == Some("with_defaults"));
    let defaults =
        defaults.and_then(|call| Some(tokens.items(call).get(1)?.start)).filter(|&at| tokens.text(at) == "#{");
    Some(Definition {
        name: tokens.text(open - 1),
        parameters: heads(open).collect(),
        is_private,
        comments: above().map(|comment| comment.text[3..].trim()).collect(),
        options: defaults.map_or_else(Vec::new, |map| heads(map).collect()),
        span: above().next().map_or(code.start, |comment| comment.start)..code.end,
    })
}

/// `import "path" as alias`.
pub struct Import<'a> {
    pub path: Token<'a>,
    pub alias: Token<'a>,
}

pub fn imports<'a>(tokens: &Tokens<'a>) -> Vec<Import<'a>> {
    let statements = tokens.code.windows(4).filter(|four| four[0].text == "import" && four[2].text == "as");
    statements.map(|four| Import { path: four[1], alias: four[3] }).collect()
}

/// The comment that a script opens with, as one paragraph.
pub fn introduction(text: &str) -> String {
    let is_shebang = |line: &&str| line.starts_with("///usr") || line.starts_with("///bin");
    let lines = text.lines().filter(|line| !is_shebang(line)).map_while(|line| line.strip_prefix("//"));
    lines.map(|line| line.trim_start_matches(['/', '!']).trim()).collect::<Vec<_>>().join(" ").trim().into()
}

/// The options of `param` that bound a number: the key, its words, and whether a number keeps to the bound.
pub type Bound = (&'static str, &'static str, fn(&f64, &f64) -> bool);
pub const BOUNDS: [Bound; 4] = [
    ("min", "at least", f64::ge),
    ("above", "above", f64::gt),
    ("max", "at most", f64::le),
    ("below", "below", f64::lt),
];

/// A call of `param`, as written.
#[derive(Debug)]
pub struct Declared {
    pub name: String,
    pub default: String,
    pub description: String,
    /// Phrases such as "at least 2".
    pub limits: Vec<String>,
}

#[derive(Debug)]
pub struct Parameters {
    pub declared: Vec<Declared>,
    /// False if a computed name or an import may add to them.
    pub are_all_known: bool,
}

pub fn parameters(text: &str) -> Parameters {
    let tokens = Tokens::of(text);
    let written =
        |item: &Range<usize>| text[tokens.span(item.clone())].split_whitespace().collect::<Vec<_>>().join(" ");
    let literal = |item: &Range<usize>| -> Option<String> {
        let is_sum = item.len() % 2 == 1 && item.clone().skip(1).step_by(2).all(|at| tokens.text(at) == "+");
        item.clone().step_by(2).map(|at| tokens.code[at].literal()).collect::<Option<_>>().filter(|_| is_sum)
    };
    let limit = |entry: Range<usize>| {
        let value = Some(entry.start + 2..entry.end).filter(|value| !value.is_empty())?;
        match tokens.text(entry.start) {
            "choices" => Some(format!("one of {}", written(&value).trim_matches(['[', ']', ' ', ',']))),
            "closure" => (written(&value) == "true").then(|| "or a closure".into()),
            key => {
                BOUNDS.iter().find(|bound| bound.0 == key).map(|(_, phrase, _)| format!("{phrase} {}", written(&value)))
            }
        }
    };
    let read = |open| {
        let [name, default, description, rest @ ..] = &tokens.items(open)[..] else { return None };
        let options = rest.first().filter(|options| !options.is_empty() && tokens.text(options.start) == "#{");
        Some(Declared {
            name: literal(name)?,
            default: written(default),
            description: literal(description).unwrap_or_else(|| written(description)),
            limits: options
                .map_or_else(Vec::new, |map| tokens.items(map.start).into_iter().filter_map(limit).collect()),
        })
    };
    let calls: Vec<Option<Declared>> = tokens.calls_of("param").map(read).collect();
    let is_computed_import = |at: usize| {
        let is_import = tokens.code[at].kind == Kind::Keyword && tokens.text(at) == "import";
        let has_path = tokens.code.get(at + 1).is_some_and(|path| path.literal().is_some());
        is_import && !(has_path && ["as", ";"].contains(&tokens.text(at + 2)))
    };
    let are_all_known = !(0..tokens.code.len()).any(is_computed_import) && calls.iter().all(Option::is_some);
    Parameters { declared: calls.into_iter().flatten().collect(), are_all_known }
}
