//! Keeps a module's calls of its own functions its own.
//!
//! Rhai caches what a name resolves to and keeps that cache from one module to the next, so of two modules with a
//! function of one name, either may get the other's. Each such call is therefore parsed under a name that no
//! other module has, and the function is defined under that name too.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::sync::atomic::{AtomicUsize, Ordering};

use rhai::{AST, Engine, FnAccess, Module, ParseError, Position, ScriptFuncDef, Token};

use super::outline;
use super::tokens::Tokens;

thread_local! {
    /// By line and column.
    static NEW_NAMES: RefCell<HashMap<(usize, usize), String>> = RefCell::default();
}

pub fn renamed(token: Token, position: Position) -> Token {
    let new_name = position
        .line()
        .zip(position.position())
        .and_then(|place| NEW_NAMES.with_borrow_mut(|names| names.remove(&place)));
    match (token, new_name) {
        (Token::Identifier(old), Some(new)) if new.starts_with(old.as_str()) => Token::Identifier(Box::new(new.into())),
        (token, _) => token,
    }
}

pub fn compile_module(engine: &Engine, text: &str) -> Result<AST, ParseError> {
    static MODULES: AtomicUsize = AtomicUsize::new(0);
    let suffix = format!("__in_module_{}", MODULES.fetch_add(1, Ordering::Relaxed));
    let tokens = Tokens::of(text);
    let defined: HashSet<(&str, usize)> =
        outline::definitions(&tokens).iter().map(|own| (own.name, own.parameters.len())).collect();

    let mut new_names = HashMap::new();
    let (mut line, mut column, mut counted) = (1, 1, 0);
    for open in 1..tokens.code.len() {
        let Some(name) = tokens.callee(open).filter(|_| !["fn", ".", "?.", "::"].contains(&tokens.before(open, 2)))
        else {
            continue;
        };
        if defined.contains(&(name, tokens.items(open).iter().filter(|item| !item.is_empty()).count())) {
            let start = tokens.code[open - 1].start;
            for c in text[counted..start].chars() {
                (line, column) = if c == '\n' { (line + 1, 1) } else { (line, column + 1) };
            }
            counted = start;
            new_names.insert((line, column), format!("{name}{suffix}"));
        }
    }
    NEW_NAMES.set(new_names);
    let parsed = engine.compile(text);
    NEW_NAMES.take();

    let (ast, mut aliases) = (parsed?, Module::new());
    for function in
        ast.iter_fn_def().filter(|function| defined.contains(&(function.name.as_str(), function.params.len())))
    {
        let name = format!("{}{suffix}", function.name).into();
        aliases.set_script_fn(ScriptFuncDef { name, access: FnAccess::Private, ..(**function).clone() });
    }
    Ok(ast.merge(&AST::new_from_module(aliases)))
}
