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

/// A call of `param`, as written.
#[derive(Debug)]
pub struct Declared {
    pub name: String,
    pub default: String,
    pub description: String,
}

#[derive(Debug)]
pub struct Parameters {
    pub declared: Vec<Declared>,
    /// False if an import or a computed name may add to them.
    pub are_all_known: bool,
}

pub fn parameters(text: &str) -> Parameters {
    let tokens = Tokens::of(text);
    let written =
        |item: &Range<usize>| text[tokens.span(item.clone())].split_whitespace().collect::<Vec<_>>().join(" ");
    let literal = |item: &Range<usize>| if item.len() == 1 { tokens.code[item.start].literal() } else { None };
    let read = |open| {
        let [name, default, description, ..] = &tokens.items(open)[..] else { return None };
        Some(Declared {
            name: literal(name)?,
            default: written(default),
            description: literal(description).unwrap_or_else(|| written(description)),
        })
    };
    let calls: Vec<Option<Declared>> = tokens.calls_of("param").map(read).collect();
    let imports_a_file = tokens.code.iter().enumerate().any(|(at, token)| {
        token.kind == Kind::Keyword && token.text == "import" && !tokens.text(at + 1).starts_with("\"std/")
    });
    let are_all_known = !imports_a_file && calls.iter().all(Option::is_some);
    Parameters { declared: calls.into_iter().flatten().collect(), are_all_known }
}
