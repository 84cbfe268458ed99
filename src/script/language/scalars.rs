//! Operators on single numbers.
//!
//! Stock Rhai compares floats within a tolerance (so `1e-20 > 0.0` is false), truncates `1 / 2`,
//! reads `2 ^ 3` as exclusive or, and answers `() < 1` with false.

use std::any::TypeId;

use rhai::{
    Array, Dynamic, Engine, FuncRegistration, INT, ImmutableString, Map, Module, NativeCallContext, RhaiFunc, Shared,
};

use crate::context::bail;
use crate::script::argument::Arg;
use crate::script::convert::{describe, number};
use crate::script::fault::{RhaiResult, register_raw};

pub const NUMBER_TYPES: [TypeId; 2] = [TypeId::of::<INT>(), TypeId::of::<f64>()];

type Comparison = (&'static str, fn(f64, f64) -> bool);

const COMPARISONS: [Comparison; 6] = [
    ("<", |a, b| a < b),
    ("<=", |a, b| a <= b),
    (">", |a, b| a > b),
    (">=", |a, b| a >= b),
    ("==", |a, b| a == b),
    ("!=", |a, b| a != b),
];

pub fn replace(engine: &mut Engine) {
    for (symbol, holds) in COMPARISONS {
        engine.register_fn(symbol, move |a: f64, b: f64| holds(a, b));
        engine.register_fn(symbol, move |a: INT, b: f64| holds(a as f64, b));
        engine.register_fn(symbol, move |a: f64, b: INT| holds(a, b as f64));
    }
    engine.register_fn("/", |a: INT, b: INT| a as f64 / b as f64);
    engine.register_fn("/=", |_: &mut INT, _: INT| -> RhaiResult<()> {
        Err("`/=` would truncate a whole number; write `a = a / b`, or `a = div(a, b)`".into())
    });
    engine.register_fn("**", |base: INT, exponent: INT| {
        let whole = u32::try_from(exponent).ok().and_then(|exponent| base.checked_pow(exponent));
        whole.map_or_else(|| Dynamic::from((base as f64).powf(exponent as f64)), Dynamic::from)
    });
}

/// Rhai's own would change a number in place, which would leave it the tag of a unit that it may no longer have.
fn register_assignments(module: &mut Module) {
    type Assignment = (&'static str, fn(f64, f64) -> f64);
    let assignments: [Assignment; 6] = [
        ("+=", |a, b| a + b),
        ("-=", |a, b| a - b),
        ("*=", |a, b| a * b),
        ("/=", |a, b| a / b),
        ("%=", |a, b| a % b),
        ("**=", f64::powf),
    ];
    for ((symbol, apply), other) in
        assignments.into_iter().flat_map(|assignment| NUMBER_TYPES.map(|other| (assignment, other)))
    {
        let func = Shared::new(move |_: Option<NativeCallContext>, operands: &mut [&mut Dynamic]| {
            let [a, b] = [0, 1].map(|side| number(operands[side]).unwrap_or(f64::NAN));
            *operands[0] = apply(a, b).into();
            Ok(Dynamic::UNIT)
        });
        let function = RhaiFunc::Method { func, has_context: false, is_pure: false, is_volatile: true };
        FuncRegistration::new(symbol).in_global_namespace().set_into_module_raw(
            module,
            [NUMBER_TYPES[1], other],
            function,
        );
    }
}

pub fn register(module: &mut Module) {
    register_assignments(module);
    let (int, float) = (NUMBER_TYPES[0], NUMBER_TYPES[1]);
    for types in [[int, float], [float, int], [float, float]] {
        register_raw(module, "**", &types, |_, operands| {
            let [base, exponent] = [0, 1].map(|side| number(operands[side]).unwrap_or(f64::NAN));
            Ok(base.powf(exponent).into())
        });
        for (symbol, inclusive) in [("..", false), ("..=", true)] {
            register_raw(module, symbol, &types, move |_, ends| {
                let end = |side: usize| Arg { name: "the end of a range", value: ends[side] }.whole();
                Ok(if inclusive { Dynamic::from(end(0)?..=end(1)?) } else { Dynamic::from(end(0)?..end(1)?) })
            });
        }
    }

    let others = [
        TypeId::of::<()>(),
        TypeId::of::<bool>(),
        TypeId::of::<ImmutableString>(),
        TypeId::of::<Array>(),
        TypeId::of::<Map>(),
    ];
    for number in NUMBER_TYPES {
        for (symbol, base) in ["^", "^="]
            .into_iter()
            .flat_map(|symbol| [int, float, TypeId::of::<crate::data::Vector>()].map(|base| (symbol, base)))
        {
            register_raw(module, symbol, &[base, number], |_, _| bail!("`^` is not a power; write `**`"));
        }
        for ((symbol, _), other) in
            COMPARISONS[..4].iter().flat_map(|comparison| others.map(|other| (comparison, other)))
        {
            for types in [[number, other], [other, number]] {
                register_raw(module, symbol, &types, |_, operands| {
                    let advice = if operands.iter().any(|operand| operand.is_array()) {
                        "; `vector(array)` compares item by item"
                    } else {
                        ""
                    };
                    bail!("{} and {} cannot be put in order{advice}", describe(operands[0]), describe(operands[1]))
                });
            }
        }
    }
}
