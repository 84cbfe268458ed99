use super::give;
use crate::context::{Result, ensure};
use crate::data::{Mask, Unit, Value, Vector};
use crate::script::argument::probability;
use crate::script::call::Call;
use crate::script::convert::{ToDynamic, quantity};
use crate::script::fault::Outcome;
use crate::script::function::Function;
use crate::script::receivers::SAMPLE;
use crate::stats::{describe, mass_count};

pub const FUNCTIONS: &[Function] = &[
    Function::method(
        SAMPLE,
        "sum(xs)",
        "The total; of a mask, how many flags are set.",
        "sum(vector([1, 2, 3]) > 1)",
        |call| {
            if call.arg(0).is::<Mask>() {
                return Ok(call.arg(0).mask()?.count().to_dynamic());
            }
            summary(call, 0, of_length, describe::sum)
        },
    ),
    Function::method(SAMPLE, "mean(xs)", "The arithmetic mean.", "mean([1, 2, 6])", |call| {
        summary(call, 1, Unit::averaged, describe::mean)
    }),
    Function::method(
        SAMPLE,
        "variance(xs)",
        "The sample variance, with divisor n − 1.",
        "variance([1, 2, 6])",
        |call| summary(call, 2, |_| Unit::Plain, describe::variance),
    ),
    Function::method(
        SAMPLE,
        "sd(xs)",
        "The sample standard deviation, with divisor n − 1.",
        "sd([1, 2, 6])",
        |call| summary(call, 2, of_length, |xs| describe::variance(xs).sqrt()),
    ),
    Function::method(SAMPLE, "min(xs)", "The least value.", "min([3, 1, 2])", |call| extreme(call, describe::min)),
    Function::method(SAMPLE, "max(xs)", "The greatest value.", "max([3, 1, 2])", |call| extreme(call, describe::max)),
    Function::method(
        SAMPLE,
        "argmin(xs)",
        "The index of the least value; of equal ones, the first.",
        "argmin([3, 1, 2])",
        |call| position(call, describe::min),
    ),
    Function::method(
        SAMPLE,
        "argmax(xs)",
        "The index of the greatest value; of equal ones, the first.",
        "argmax([3, 1, 2])",
        |call| position(call, describe::max),
    ),
    Function::method(SAMPLE, "median(xs)", "The middle value.", "median([1, 2, 6, 7])", |call| {
        summary(call, 1, Unit::averaged, |xs| describe::quantile_of_sorted(&describe::sorted(xs), 0.5))
    }),
    Function::method(
        SAMPLE,
        "quantile(xs, p)",
        "The quantile at p, a number or a vector, by linear interpolation (R's type 7).",
        "quantile([1, 2, 6, 7], [0.1, 0.9])",
        |call| {
            let xs = sample(call, 1)?;
            let sorted = describe::sorted(&xs);
            Ok(call.arg(1).each(xs.unit.averaged(), |p| Ok(describe::quantile_of_sorted(&sorted, probability(p)?)))?)
        },
    ),
    Function::method(
        SAMPLE,
        "mass_count(xs)",
        "A table that gives, for each `value`, the share of the values (`count`) and of their total (`mass`) at or \
         below it.",
        "mass_count([1, 1, 2, 6])",
        |call| give(mass_count::curves(&call.arg(0).values()?)?),
    ),
    Function::method(
        SAMPLE,
        "share_holding(xs, mass)",
        "The share of the values, from the largest down, that holds that share of their total.",
        "share_holding([1, 1, 2, 16], 0.8)",
        |call| give(mass_count::share_holding(&call.arg(0).values()?, probability(call.arg(1).number()?)?)?),
    ),
];

fn sample(call: &Call, at_least: usize) -> Result<Vector> {
    let xs = call.arg(0).values()?;
    describe::require(&xs, at_least)?;
    Ok(xs)
}

fn summary(call: &Call, at_least: usize, unit: fn(Unit) -> Unit, f: fn(&[f64]) -> f64) -> Outcome {
    let xs = sample(call, at_least)?;
    let result = f(&xs);
    ensure!(
        !result.is_nan(),
        "it is undefined, since some values are infinite or too large; keep the finite ones with xs[is_finite(xs)]"
    );
    Ok(quantity(result, unit(xs.unit)))
}

/// A sum or a spread of dates is no date, nor is a sum of shares a share.
fn of_length(unit: Unit) -> Unit {
    if unit == Unit::Seconds { unit } else { Unit::Plain }
}

fn extreme(call: &Call, f: fn(&[f64]) -> f64) -> Outcome {
    let xs = sample(call, 1)?;
    Ok(Value::Number(f(&xs), xs.unit).to_dynamic())
}

fn position(call: &Call, f: fn(&[f64]) -> f64) -> Outcome {
    let xs = sample(call, 1)?;
    Ok(describe::position(&xs, f(&xs)).to_dynamic())
}
