//! The entries that worked, rewritten as one script that gives the same numbers.

use std::collections::{BTreeMap, HashSet};
use std::ops::Range;
use std::path::Path;

use rhai::{ASTFlags, ASTNode, Engine, Stmt};

use super::tokens::{Kind, Tokens};
use super::{Script, help, outline};
use crate::context::warn;
use crate::formats::on_disk;

#[derive(Debug, Default)]
pub struct Transcript(Vec<(Script, Reply)>);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Reply {
    Silent,
    /// It gave a value, which was shown and became `ans`.
    Answered,
}

type Edit = (Range<usize>, String);

impl Transcript {
    pub fn push(&mut self, script: &Script, reply: Reply) {
        self.0.push((script.clone(), reply));
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    fn len(&self) -> usize {
        self.0.len()
    }

    /// The text of a script that is to lie in `folder`.
    pub(super) fn script(&self, folder: &Path) -> String {
        let engine = super::engine::build(&Default::default());
        let all: Vec<Tokens> = self.0.iter().map(|(source, _)| Tokens::of(&source.text)).collect();
        let keeps_answers = all.iter().flat_map(|tokens| &tokens.code).any(|token| token.text == "ans");
        let mut versions = Versions::new(&all);
        let mut parts = Vec::new();
        for (index, ((source, reply), tokens)) in self.0.iter().zip(&all).enumerate() {
            let repeated = versions.define(tokens);
            parts.extend(repeated.iter().map(|text| versions.renamed(text)));
            let text = versions.renamed(&edited(&source.text, moved_imports(tokens, source.folder(), folder)));
            let ending = if tokens.calls_of("exit").next().is_some() {
                Some("an `exit`")
            } else {
                may_return(&engine, &text).then_some("a `return`")
            };
            if let Some(ending) = ending.filter(|_| index + 1 < self.len()) {
                warn(format!("{} holds {ending}; where that is reached, the saved script ends too", source.name));
            }
            if outline::definitions(tokens).iter().any(|own| own.name == "show" && own.parameters.len() == 1) {
                warn(format!("{} defines `show`, which the saved script needs for printing values", source.name));
            }
            parts.push(match reply {
                Reply::Answered => answered(&engine, &text, keeps_answers),
                Reply::Silent => terminated(&text),
            });
        }
        parts.iter().map(|part| format!("{}\n", part.trim())).collect()
    }
}

/// The edits must be in order.
fn edited(text: &str, edits: impl IntoIterator<Item = Edit>) -> String {
    let (mut result, mut done) = (String::new(), 0);
    for (span, replacement) in edits {
        result.extend([&text[done..span.start], &replacement]);
        done = span.end;
    }
    result + &text[done..]
}

/// Imports start from the importing file, so they must be spelt out if the text moves.
fn moved_imports(tokens: &Tokens, from: &Path, to: &Path) -> Vec<Edit> {
    let [from, to] =
        [from, to].map(|folder| on_disk(".").join(folder).canonicalize().unwrap_or_else(|_| folder.into()));
    let paths = tokens.code.windows(2).filter(|pair| pair[0].text == "import" && from != to).map(|pair| pair[1]);
    let moved = paths.filter_map(|token| {
        let path = from.join(token.literal().filter(|path| !path.starts_with("std/"))?);
        Some((token.span(), serde_json::to_string(path.strip_prefix(&to).unwrap_or(&path)).ok()?))
    });
    moved.collect()
}

fn may_return(engine: &Engine, text: &str) -> bool {
    // Rhai marks a `throw` as a return that breaks.
    let mut goes_on = |path: &[ASTNode]| match path.last() {
        Some(ASTNode::Stmt(Stmt::Return(_, flags, _))) => flags.contains(ASTFlags::BREAK),
        _ => true,
    };
    engine.compile(text).is_ok_and(|ast| !ast.clone_statements_only().walk(&mut goes_on))
}

fn terminated(text: &str) -> String {
    let tokens = Tokens::of(text);
    let defined_to = outline::definitions(&tokens).last().map(|definition| definition.span.end);
    let last = tokens.code.last().filter(|last| last.text != ";" && Some(last.end()) != defined_to);
    edited(text, last.map(|last| (last.end()..last.end(), ";".into())))
}

/// Shows the value of the last statement.
fn answered(engine: &Engine, text: &str, keeps_answer: bool) -> String {
    let spans: Vec<Range<usize>> =
        outline::definitions(&Tokens::of(text)).into_iter().map(|found| found.span).collect();
    let functions: String = spans.iter().map(|span| format!("{}\n", &text[span.clone()])).collect();
    let text = edited(text, spans.into_iter().map(|span| (span, String::new())));
    let tokens = Tokens::of(&text);
    let end = tokens.code.iter().rposition(|token| token.text != ";").map_or(0, |last| last + 1);
    let follows = |mark, at: usize| at == 0 || (tokens.text(at - 1) == mark && tokens.code[at - 1].parent.is_none());
    let first = (0..end).rfind(|&at| follows(";", at)).unwrap_or(0);
    // A block needs no semicolon, so the statement may begin after one.
    let is_one_expression = |span: &Range<usize>| {
        let is_whole = |code: String| engine.compile(code).is_ok();
        is_whole(text[..span.start].into()) && is_whole(format!("[{}]", &text[span.clone()]))
    };
    let starts = (first..end).filter(|&at| at == first || follows("}", at));
    let whole = tokens.span(first..end);
    let (span, expression) = match starts.map(|at| tokens.span(at..end)).find(is_one_expression) {
        Some(span) => (span.clone(), text[span].to_owned()),
        None => (whole.clone(), format!("{{ {} }}", &text[whole])),
    };
    let shown = if keeps_answer { format!("let ans = {expression}; show(ans)") } else { format!("show({expression})") };
    functions + terminated(&edited(&text, [(span, shown)])).trim()
}

/// A script defines each function once, for all its lines. So a function that is defined again gets a new name
/// from there on, and so do those that call it. The same goes for the alias of a module.
struct Versions<'a> {
    /// Each function's latest text, by its name and number of parameters.
    texts: BTreeMap<(&'a str, usize), &'a str>,
    names: BTreeMap<&'a str, String>,
    called: HashSet<&'a str>,
    /// Those that a value or an `eval` may still refer to by name.
    held: HashSet<&'a str>,
    imports: BTreeMap<&'a str, &'a str>,
    variables: HashSet<&'a str>,
    taken: HashSet<String>,
}

impl<'a> Versions<'a> {
    fn new(all: &[Tokens<'a>]) -> Self {
        let pairs = all.iter().flat_map(|tokens| tokens.code.windows(2));
        let words = all.iter().flat_map(|tokens| &tokens.code).filter(|token| token.kind == Kind::Name);
        Self {
            texts: BTreeMap::new(),
            names: BTreeMap::new(),
            called: HashSet::new(),
            held: HashSet::new(),
            imports: BTreeMap::new(),
            variables: pairs.filter(|pair| ["let", "const"].contains(&pair[0].text)).map(|pair| pair[1].text).collect(),
            taken: words.map(|token| token.text.into()).collect(),
        }
    }

    /// Takes in an entry's functions, and returns the earlier ones that must be written again.
    fn define(&mut self, tokens: &Tokens<'a>) -> Vec<&'a str> {
        let (mut changed, mut defined) = (Vec::new(), Vec::new());
        for definition in outline::definitions(tokens) {
            let key = (definition.name, definition.parameters.len());
            let hides_built_in = self.called.contains(key.0) && !help::named(key.0, &[]).is_empty();
            let is_repeated = self.texts.insert(key, &tokens.source[definition.span]).is_some();
            if (is_repeated || hides_built_in) && !changed.contains(&key.0) {
                changed.push(key.0);
            }
            defined.push(key);
        }
        for import in outline::imports(tokens) {
            if self.imports.insert(import.alias.text, import.path.text).is_some_and(|before| before != import.path.text)
            {
                changed.push(import.alias.text);
            }
        }
        self.called.extend((0..tokens.code.len()).filter_map(|open| tokens.callee(open)));
        let calls_any =
            |text, names: &[&str]| self.mentions(&Tokens::of(text)).iter().any(|(_, name)| names.contains(name));
        while let Some(((caller, _), _)) =
            self.texts.iter().find(|((name, _), text)| !changed.contains(name) && calls_any(text, &changed))
        {
            changed.push(caller);
        }
        for name in &changed {
            if self.held.contains(name) || self.called.contains("eval") {
                warn(format!(
                    "`{name}` changed after it was used by name, as in `policy: {name}`; a value that holds it from \
                     before keeps the old `{name}` in the saved script, so make that value again"
                ));
            }
            let fresh = (2..).map(|version| format!("{name}_{version}")).find(|fresh| self.taken.insert(fresh.clone()));
            self.names.extend(fresh.map(|fresh| (*name, fresh)));
        }
        let is_call = |span: &Range<usize>| {
            tokens.source[span.end..].trim_start().starts_with(['(', ':'])
                || self.imports.contains_key(&tokens.source[span.clone()])
        };
        let held: Vec<&str> =
            self.mentions(tokens).into_iter().filter(|(span, _)| !is_call(span)).map(|(_, name)| name).collect();
        self.held.extend(held);
        let repeated = self.texts.iter().filter(|(key, _)| changed.contains(&key.0) && !defined.contains(key));
        repeated.map(|(_, text)| *text).collect()
    }

    /// The names that may stand for a function of the script's own.
    fn mentions<'t>(&self, tokens: &Tokens<'t>) -> Vec<(Range<usize>, &'t str)> {
        let mention = |at: usize| {
            let (token, next) = (tokens.code[at], tokens.text(at + 1));
            if token.literal().is_some() && tokens.before(at, 2) == "Fn" {
                return Some((token.start + 1..token.end() - 1, token.text.trim_matches('"')));
            }
            let is_pointer = !tokens.is_member(at) && next != ":" && !self.variables.contains(token.text);
            let is_own = token.kind == Kind::Name && tokens.before(at, 1) != "::";
            (is_own && (["(", "::"].contains(&next) || tokens.before(at, 1) == "as" || is_pointer))
                .then(|| (token.span(), token.text))
        };
        (0..tokens.code.len()).filter_map(mention).collect()
    }

    fn renamed(&self, text: &str) -> String {
        let mentions = self.mentions(&Tokens::of(text)).into_iter();
        edited(text, mentions.filter_map(|(span, name)| Some((span, self.names.get(name)?.clone()))))
    }
}
