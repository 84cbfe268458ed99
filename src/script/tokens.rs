//! The words and brackets of Rhai text. Rhai's own lexer stops at the first fault, needs its parser to
//! get through `${...}` and gives no byte offsets, so it cannot follow a line that is still being typed.

use std::ops::Range;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Name,
    Keyword,
    Number,
    Text,
    Comment,
    /// A bracket, `#{`, `${`, or the bar before a closure's parameters.
    Open,
    Close,
    Symbol,
}

#[derive(Debug, Clone, Copy)]
pub struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    pub start: usize,
    /// The index of the innermost bracket around it.
    pub parent: Option<usize>,
    /// Set for a text or a comment that more typing would add to.
    pub is_unclosed: bool,
}

impl Token<'_> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    pub fn span(&self) -> Range<usize> {
        self.start..self.end()
    }

    /// What a text in double quotes stands for.
    pub fn literal(&self) -> Option<String> {
        let inside = self.text.strip_prefix('"')?.strip_suffix('"')?;
        Some(serde_json::from_str(self.text).unwrap_or_else(|_| inside.into()))
    }
}

#[derive(Debug)]
pub struct Tokens<'a> {
    pub source: &'a str,
    pub code: Vec<Token<'a>>,
    pub comments: Vec<Token<'a>>,
    /// The innermost bracket that is open at the end.
    pub open: Option<usize>,
}

impl<'a> Tokens<'a> {
    pub fn of(source: &'a str) -> Self {
        let mut tokens = Self { source, code: Vec::new(), comments: Vec::new(), open: None };
        let (mut at, mut in_template) = (0, false);
        loop {
            if !in_template {
                at = source.len() - source[at..].trim_start().len();
            }
            let rest = &source[at..];
            if rest.is_empty() && !in_template {
                return tokens;
            }
            let (kind, length) = if in_template { (Kind::Text, template(rest, 0)) } else { tokens.next(rest) };
            let text = &rest[..length.unwrap_or(rest.len())];
            in_template = kind == Kind::Close && tokens.text(tokens.open) == "${";
            if kind == Kind::Close {
                tokens.open = tokens.open.and_then(|open| tokens.code[open].parent);
            }
            let token = Token { kind, text, start: at, parent: tokens.open, is_unclosed: length.is_none() };
            if kind == Kind::Open {
                tokens.open = Some(tokens.code.len());
            }
            if kind == Kind::Comment { &mut tokens.comments } else { &mut tokens.code }.push(token);
            at = token.end();
        }
    }

    /// The kind of token that `rest` starts with, and its length if it ends.
    fn next(&self, rest: &str) -> (Kind, Option<usize>) {
        const PAIRS: [&str; 11] = ["::", "?.", "??", "..", "||", "&&", "==", "!=", "<=", ">=", "=>"];
        let first = rest.chars().next().unwrap_or_default();
        let follows_value = self.code.last().is_some_and(|last| {
            !matches!(last.kind, Kind::Open | Kind::Symbol | Kind::Keyword) && last.text != "|"
                || ["this", "true", "false"].contains(&last.text)
        });
        let hashes = rest.len() - rest.trim_start_matches('#').len();
        match first {
            '/' if rest.starts_with("//") => (Kind::Comment, rest.find('\n')),
            '/' if rest.starts_with("/*") => (Kind::Comment, block_comment(rest)),
            '"' | '\'' => (Kind::Text, quoted(rest, first)),
            '`' => (Kind::Text, template(rest, 1)),
            '#' if rest[hashes..].starts_with('"') => {
                let closing = format!("\"{}", &rest[..hashes]);
                (Kind::Text, rest[hashes + 1..].find(&closing).map(|at| at + 2 * closing.len()))
            }
            '#' | '$' if rest[1..].starts_with('{') => (Kind::Open, Some(2)),
            '(' | '[' | '{' => (Kind::Open, Some(1)),
            ')' | ']' | '}' => (Kind::Close, Some(1)),
            '|' if self.text(self.open) == "|" => (Kind::Close, Some(1)),
            '|' if !follows_value && !rest.starts_with("||") => (Kind::Open, Some(1)),
            '0'..='9' => (Kind::Number, Some(number(rest))),
            _ if is_in_name(first) => {
                let word = &rest[..rest.find(|c| !is_in_name(c)).unwrap_or(rest.len())];
                (if KEYWORDS.contains(&word) { Kind::Keyword } else { Kind::Name }, Some(word.len()))
            }
            _ if hashes > 0 => (Kind::Symbol, Some(hashes)),
            _ if PAIRS.iter().any(|pair| rest.starts_with(pair)) => (Kind::Symbol, Some(2)),
            _ => (Kind::Symbol, Some(first.len_utf8())),
        }
    }

    /// Empty where there is no such token.
    pub fn text(&self, index: impl Into<Option<usize>>) -> &'a str {
        index.into().and_then(|index| self.code.get(index)).map_or("", |token| token.text)
    }

    /// The text of the token `steps` before another.
    pub fn before(&self, index: usize, steps: usize) -> &'a str {
        self.text(index.checked_sub(steps))
    }

    pub fn is_name(&self, index: impl Into<Option<usize>>) -> bool {
        index.into().and_then(|index| self.code.get(index)).is_some_and(|token| token.kind == Kind::Name)
    }

    /// Whether a name stands after a dot.
    pub fn is_member(&self, index: usize) -> bool {
        [".", "?."].contains(&self.before(index, 1))
    }

    /// The bracket that closes `open`.
    pub fn closing(&self, open: usize) -> Option<usize> {
        (open + 1..self.code.len()).find(|&index| self.code[index].parent == self.code[open].parent)
    }

    /// The tokens between the commas of a bracket. The last may be empty.
    pub fn items(&self, open: usize) -> Vec<Range<usize>> {
        let end = self.closing(open).unwrap_or(self.code.len());
        let commas = (open + 1..end).filter(|&index| self.text(index) == "," && self.code[index].parent == Some(open));
        let edges: Vec<usize> = [open].into_iter().chain(commas).chain([end]).collect();
        edges.windows(2).map(|pair| pair[0] + 1..pair[1]).collect()
    }

    /// The bytes from the first of some tokens to the last.
    pub fn span(&self, tokens: Range<usize>) -> Range<usize> {
        match &self.code[tokens] {
            [first, .., last] => first.start..last.end(),
            [only] => only.span(),
            [] => 0..0,
        }
    }

    /// The brackets around a token, innermost first, from its `parent`.
    pub fn outwards(&self, from: Option<usize>) -> impl Iterator<Item = usize> {
        std::iter::successors(from, |&open| self.code[open].parent)
    }

    /// The name before a parenthesis, with its module if it has one.
    pub fn callee(&self, open: usize) -> Option<&'a str> {
        let name = open.checked_sub(1).filter(|&name| self.text(open) == "(" && self.is_name(name))?;
        let first = if self.before(name, 1) == "::" { name.saturating_sub(2) } else { name };
        Some(&self.source[self.span(first..open)])
    }

    /// The opening parenthesis of each plain call of `name`.
    pub fn calls_of(&self, name: &str) -> impl Iterator<Item = usize> {
        (0..self.code.len()).filter(move |&open| self.callee(open) == Some(name) && self.before(open, 2) != "fn")
    }
}

pub const KEYWORDS: [&str; 25] = [
    "let", "const", "fn", "private", "if", "else", "switch", "for", "in", "while", "until", "do", "loop", "break",
    "continue", "return", "throw", "try", "catch", "import", "export", "as", "this", "true", "false",
];

fn is_in_name(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

fn number(rest: &str) -> usize {
    let bytes = rest.as_bytes();
    let goes_on = |&at: &usize| match bytes[at] {
        b'.' => bytes.get(at + 1).is_some_and(u8::is_ascii_digit),
        b'+' | b'-' => bytes[at - 1] == b'e' && !rest.starts_with("0x"),
        byte => byte.is_ascii_alphanumeric() || byte == b'_',
    };
    1 + (1..bytes.len()).take_while(goes_on).count()
}

fn quoted(rest: &str, quote: char) -> Option<usize> {
    let mut is_escaped = false;
    rest.char_indices().skip(1).find_map(|(at, c)| {
        let ends = !is_escaped && (c == quote || c == '\n');
        is_escaped = !is_escaped && c == '\\';
        ends.then_some(at + 1)
    })
}

/// A piece of text between backticks, up to the last of them or to a `${`.
fn template(rest: &str, from: usize) -> Option<usize> {
    rest.match_indices(['`', '$']).filter(|(at, _)| *at >= from).find_map(|(at, mark)| match mark {
        "`" => Some(at + 1),
        _ => (rest[at..].starts_with("${") && !rest[..at].ends_with('\\')).then_some(at),
    })
}

/// These nest.
fn block_comment(rest: &str) -> Option<usize> {
    let (mut at, mut depth) = (2, 1);
    while depth > 0 {
        (at, depth) = match rest.as_bytes().get(at..at + 2)? {
            b"/*" => (at + 2, depth + 1),
            b"*/" => (at + 2, depth - 1),
            _ => (at + 1, depth),
        };
    }
    Some(at)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::script::embedded::{STDLIB, STUDIES};

    fn texts(source: &str) -> Vec<&str> {
        Tokens::of(source).code.iter().map(|token| token.text).collect()
    }

    #[test]
    fn code_inside_text_and_text_inside_code_are_told_apart() {
        assert_eq!(texts("`a ${f(\"}\")} b` // c"), ["`a ", "${", "f", "(", "\"}\"", ")", "}", " b`"]);
        assert_eq!(texts("1..2.5e-3.abs /* /* */ */ #\"\"\"#"), ["1", "..", "2.5e-3", ".", "abs", "#\"\"\"#"]);
    }

    #[test]
    fn commas_between_bars_part_no_arguments() {
        let tokens = Tokens::of("f(|a, b| a | b, || 1, [2, 3]");
        let items: Vec<&str> = tokens.items(1).into_iter().map(|item| &tokens.source[tokens.span(item)]).collect();
        assert_eq!(items, ["|a, b| a | b", "|| 1", "[2, 3]"]);
        assert_eq!(tokens.open, Some(1));
    }

    #[test]
    fn every_built_in_script_closes_its_brackets() {
        for folder in [&STUDIES, &STDLIB] {
            for name in folder.names().chain(folder.nested_names()) {
                let tokens = Tokens::of(folder.text(name).unwrap());
                assert_eq!(tokens.open, None, "{name}");
                let is_stray = |token: &&Token| token.is_unclosed || token.kind == Kind::Close && token.text == "|";
                let bars = tokens.code.iter().filter(|token| token.kind == Kind::Open && token.text == "|").count();
                assert_eq!(tokens.code.iter().filter(is_stray).count(), bars, "{name}");
            }
        }
    }
}
