//! Operators on vectors, masks, durations and distributions.

use std::any::TypeId;

use rhai::{Array, Dynamic, ImmutableString, Module};

use super::scalars::NUMBER_TYPES;
use crate::context::{Result, bail, ensure};
use crate::data::{Durations, Mask, Unit, Value, Vector};
use crate::script::argument::Arg;
use crate::script::convert::number;
use crate::script::fault::register_raw;
use crate::stats::Distribution;

/// Each has a loop of its own, into which its operation is compiled.
type Operator<T> = (&'static str, fn(&[&mut Dynamic]) -> Result<(Vec<T>, [Option<Unit>; 2])>);

const ARITHMETIC: [Operator<f64>; 6] = [
    ("+", |sides| pairwise(sides, |a, b| a + b)),
    ("-", |sides| pairwise(sides, |a, b| a - b)),
    ("*", |sides| pairwise(sides, |a, b| a * b)),
    ("/", |sides| pairwise(sides, |a, b| a / b)),
    ("%", |sides| pairwise(sides, |a, b| a % b)),
    ("**", |sides| pairwise(sides, f64::powf)),
];
const COMPARISONS: [Operator<bool>; 6] = [
    ("<", |sides| pairwise(sides, |a, b| a < b)),
    ("<=", |sides| pairwise(sides, |a, b| a <= b)),
    (">", |sides| pairwise(sides, |a, b| a > b)),
    (">=", |sides| pairwise(sides, |a, b| a >= b)),
    ("==", |sides| pairwise(sides, |a, b| a == b)),
    ("!=", |sides| pairwise(sides, |a, b| a != b)),
];
const LOGIC: [Operator<bool>; 2] = [
    ("&", |sides| pairwise(sides, |a, b| (a != 0.0) & (b != 0.0))),
    ("|", |sides| pairwise(sides, |a, b| (a != 0.0) | (b != 0.0))),
];

const VECTOR: TypeId = TypeId::of::<Vector>();
const MASK: TypeId = TypeId::of::<Mask>();

fn side<'a>(operands: &'a [&mut Dynamic], index: usize) -> Arg<'a> {
    Arg { name: ["the left side", "the right side"][index], value: operands[index] }
}

pub fn register(module: &mut Module) {
    let partners = [NUMBER_TYPES[0], NUMBER_TYPES[1], TypeId::of::<Array>(), VECTOR, MASK];
    for types in
        [VECTOR, MASK].into_iter().flat_map(|own| partners.map(|partner| [[own, partner], [partner, own]])).flatten()
    {
        for (symbol, apply) in ARITHMETIC {
            register_raw(module, symbol, &types, move |_, operands| {
                let (values, units) = apply(operands)?;
                Ok(Dynamic::from(Vector::new(values, unit_of(symbol, units))))
            });
        }
        for (symbol, holds) in COMPARISONS {
            register_raw(module, symbol, &types, move |_, operands| {
                Ok(Dynamic::from(Mask::from_iter(holds(operands)?.0)))
            });
        }
    }
    // A column of text is an array, and stock Rhai would answer `column == "down"` with a single false.
    let singles = [TypeId::of::<ImmutableString>(), TypeId::of::<bool>()];
    let pairs = [TypeId::of::<Array>(), VECTOR, MASK].into_iter().flat_map(|many| singles.map(|one| (many, one)));
    for (many, one) in pairs.chain(NUMBER_TYPES.map(|one| (TypeId::of::<Array>(), one))) {
        for (symbol, wanted) in [("==", true), ("!=", false)] {
            register_raw(module, symbol, &[many, one], move |_, operands| {
                Ok(Dynamic::from(matching(side(operands, 0), side(operands, 1), wanted)?))
            });
            register_raw(module, symbol, &[one, many], move |_, operands| {
                Ok(Dynamic::from(matching(side(operands, 1), side(operands, 0), wanted)?))
            });
        }
    }
    register_raw(module, "-", &[VECTOR], |_, operands| Ok(Dynamic::from(side(operands, 0).vector()?.map(|x| -x))));

    register_raw(module, "!", &[MASK], |_, operands| {
        Ok(Dynamic::from(side(operands, 0).mask()?.iter().map(|flag| !flag).collect::<Mask>()))
    });
    for (symbol, apply) in LOGIC {
        register_raw(module, symbol, &[MASK, MASK], move |_, operands| {
            Ok(Dynamic::from(Mask::from_iter(apply(operands)?.0)))
        });
    }

    for number in NUMBER_TYPES {
        for scalable in [TypeId::of::<Distribution>(), TypeId::of::<Durations>()] {
            register_raw(module, "*", &[scalable, number], |_, operands| {
                Ok(rescaled(side(operands, 0), side(operands, 1), |x, k| x * k)?)
            });
            register_raw(module, "*", &[number, scalable], |_, operands| {
                Ok(rescaled(side(operands, 1), side(operands, 0), |x, k| x * k)?)
            });
            register_raw(module, "/", &[scalable, number], |_, operands| {
                Ok(rescaled(side(operands, 0), side(operands, 1), |x, k| x / k)?)
            });
        }
        for (symbol, _) in COMPARISONS {
            for types in [[TypeId::of::<Durations>(), number], [number, TypeId::of::<Durations>()]] {
                register_raw(module, symbol, &types, |_, _| {
                    bail!("durations cannot be compared with a number; compare their `.values`")
                });
            }
        }
    }
}

/// Applies `f` item by item; a single number pairs with every item. Also gives each side's unit.
fn pairwise<T>(operands: &[&mut Dynamic], f: impl Fn(f64, f64) -> T) -> Result<(Vec<T>, [Option<Unit>; 2])> {
    if let Some(a) = number(operands[0]) {
        let right = side(operands, 1).vector()?;
        return Ok((right.iter().map(|&b| f(a, b)).collect(), [None, Some(right.unit)]));
    }
    let left = side(operands, 0).vector()?;
    if let Some(b) = number(operands[1]) {
        return Ok((left.iter().map(|&a| f(a, b)).collect(), [Some(left.unit), None]));
    }
    let right = side(operands, 1).vector()?;
    ensure!(left.len() == right.len(), "the two sides differ in length: {} and {}", left.len(), right.len());
    Ok((left.iter().zip(right.iter()).map(|(&a, &b)| f(a, b)).collect(), [Some(left.unit), Some(right.unit)]))
}

/// Which items equal `one`, or with `wanted` false which do not.
fn matching(many: Arg, one: Arg, wanted: bool) -> Result<Mask> {
    let (column, one) = (many.column()?, one.to_value()?);
    let kind = std::mem::discriminant::<Value>;
    let is_comparable = column.cells().any(|cell| kind(&cell) == kind(&one))
        || column.cells().all(|cell| matches!(cell, Value::Missing));
    ensure!(is_comparable, "no item is of the same type as {}, so none could equal it", one.brief());
    Ok(column
        .cells()
        .map(|cell| (kind(&cell) == kind(&one) && cell.plain_text() == one.plain_text()) == wanted)
        .collect())
}

/// Only sums and differences of two vectors of times still have a unit that is certain.
fn unit_of(symbol: &str, units: [Option<Unit>; 2]) -> Unit {
    match (symbol, units) {
        ("-", [Some(Unit::Date), Some(Unit::Date)]) | ("+" | "-", [Some(Unit::Seconds), Some(Unit::Seconds)]) => {
            Unit::Seconds
        }
        ("+" | "-", [Some(Unit::Date), Some(Unit::Seconds)]) => Unit::Date,
        _ => Unit::Plain,
    }
}

fn rescaled(scalable: Arg, factor: Arg, apply: fn(f64, f64) -> f64) -> Result<Dynamic> {
    let factor = Arg { name: "the factor", ..factor }.positive()?;
    if scalable.is::<Distribution>() {
        return Ok(Dynamic::from(scalable.distribution()?.scaled(apply(1.0, factor))?));
    }
    let durations = scalable.durations()?;
    Ok(Dynamic::from(durations.map(|x| apply(x, factor))?))
}
