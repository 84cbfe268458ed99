//! Finds code that Rhai would run, but not as it reads.

use std::cell::RefCell;

use rhai::{AST, Expr, Position, Stmt, Token};

#[derive(Debug, Clone, Copy, PartialEq)]
enum Kind {
    Negation,
    NegativeNumber,
    /// A name, a number, or a dot between them.
    Operand,
    Open,
    Close,
    Power,
    Other,
}

thread_local! {
    static TOKENS: RefCell<Option<Vec<(Kind, Position)>>> = const { RefCell::new(None) };
}

pub fn observe(token: &Token, position: Position) {
    let kind = match token {
        Token::UnaryMinus => Kind::Negation,
        Token::IntegerConstant(whole) if *whole < 0 => Kind::NegativeNumber,
        Token::FloatConstant(float) if float.0.is_sign_negative() => Kind::NegativeNumber,
        Token::IntegerConstant(_)
        | Token::FloatConstant(_)
        | Token::Identifier(_)
        | Token::Period
        | Token::DoubleColon => Kind::Operand,
        Token::Reserved(word) if word.as_str() == "this" => Kind::Operand,
        Token::LeftParen | Token::LeftBracket => Kind::Open,
        Token::RightParen | Token::RightBracket => Kind::Close,
        Token::PowerOf => Kind::Power,
        _ => Kind::Other,
    };
    TOKENS.with_borrow_mut(|tokens| tokens.as_mut().map(|tokens| tokens.push((kind, position))));
}

/// Runs `parse`, and finds the first minus sign that stands before the base of a power: Rhai reads `-x ** 2` as
/// `(-x) ** 2`. The syntax tree forgets parentheses, so this watches the tokens as they are parsed.
pub fn negated_base<T>(parse: impl FnOnce() -> T) -> (T, Option<Position>) {
    TOKENS.set(Some(Vec::new()));
    let parsed = parse();
    // For each open bracket, the minus sign before the operand that is being read.
    let mut signs: Vec<Option<Position>> = Vec::new();
    let mut sign = None;
    for (kind, position) in TOKENS.take().unwrap_or_default() {
        match kind {
            Kind::Negation | Kind::NegativeNumber => sign = Some(position),
            Kind::Open => signs.push(sign.take()),
            Kind::Close => sign = signs.pop().flatten(),
            Kind::Power if sign.is_some() => return (parsed, sign),
            Kind::Operand => {}
            Kind::Power | Kind::Other => sign = None,
        }
    }
    (parsed, None)
}

/// Of two modules under one alias, Rhai goes on calling the first.
pub fn reused_alias(ast: &AST) -> Option<(String, Position)> {
    let mut paths = std::collections::HashMap::new();
    ast.statements().iter().find_map(|statement| {
        let Stmt::Import(import, _) = statement else { return None };
        let (Expr::StringConstant(path, _), alias) = &**import else { return None };
        let is_reused = !alias.name.is_empty() && *paths.entry(&alias.name).or_insert(path) != path;
        is_reused.then(|| (alias.name.to_string(), alias.pos))
    })
}
