//! The places where scripts do nothing with a column but index it or take its length.

use std::collections::HashMap;
use std::sync::{PoisonError, RwLock};

use rhai::{AST, ASTFlags, ASTNode, Expr, ImmutableString, Position};

/// Rhai tells a function the line and column of its call, but not reliably the script. So a place counts only if every
/// script that has the same name there looks into the value.
#[derive(Debug, Default)]
pub struct LookupPlaces(RwLock<HashMap<(Position, ImmutableString), bool>>);

/// Stands for the name in `table[name]`, which is known only as the script runs.
const ANY_NAME: &str = "";

impl LookupPlaces {
    pub fn note(&self, ast: &AST) {
        let mut places = self.0.write().unwrap_or_else(PoisonError::into_inner);
        ast.walk(&mut |path| {
            if let [.., ASTNode::Expr(link)] = path
                && let Some((place, is_lookup)) = place_of(link)
            {
                *places.entry(place).or_insert(true) &= is_lookup;
            }
            true
        });
    }

    pub fn is_one(&self, position: Position, name: &str) -> bool {
        let places = self.0.read().unwrap_or_else(PoisonError::into_inner);
        let verdicts = [name, ANY_NAME].map(|name| places.get(&(position, name.into())).copied());
        verdicts.contains(&Some(true)) && !verdicts.contains(&Some(false))
    }
}

/// For a dot or a bracket: where Rhai will say that it is, the name after it, and whether that value is only looked
/// into.
fn place_of(link: &Expr) -> Option<((Position, ImmutableString), bool)> {
    let (Expr::Dot(chain, flags, position) | Expr::Index(chain, flags, position)) = link else { return None };
    let ends_here = matches!(link, Expr::Index(..)) && flags.contains(ASTFlags::BREAK);
    let (step, is_lookup) = match &chain.rhs {
        Expr::Index(next, ..) if !ends_here => (&next.lhs, true),
        Expr::Dot(next, ..) if !ends_here => (&next.lhs, is_length(&next.rhs)),
        last => (last, false),
    };
    let place = match (link, step) {
        (Expr::Index(..), _) => (*position, ANY_NAME.into()),
        (_, Expr::Property(names, _)) => (*position, names.2.clone()),
        (_, Expr::MethodCall(call, position)) => (*position, call.name.clone()),
        _ => return None,
    };
    Some((place, is_lookup))
}

fn is_length(step: &Expr) -> bool {
    match step {
        Expr::Property(names, _) => names.2 == "len",
        Expr::MethodCall(call, _) => call.name == "len" && call.args.is_empty(),
        _ => false,
    }
}
