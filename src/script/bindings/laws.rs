use super::give;
use crate::context::Result;
use crate::data::Unit;
use crate::script::argument::probability;
use crate::script::call::{Call, SEED};
use crate::script::function::{Function, Outcome};
use crate::stats::Law;

pub const FUNCTIONS: &[Function] = &[
    Function::new(
        "exponential(mean)",
        "The exponential law. Every law has the fields `family` and `params`, and `law * k` rescales it.",
        "exponential(hours(2))",
        |call| give(Law::exponential(call.arg(0).number()?)?),
    ),
    Function::new(
        "weibull(shape, scale)",
        "The Weibull law; a shape below 1 means a falling hazard.",
        "weibull(0.5, days(2))",
        |call| with_two(call, Law::weibull),
    ),
    Function::new(
        "gamma(shape, scale)",
        "The gamma law, whose mean is shape times scale.",
        "gamma(0.3, hours(90))",
        |call| with_two(call, Law::gamma),
    ),
    Function::new(
        "lognormal(mu, sigma)",
        "The law whose natural logarithm is normal with mean mu and standard deviation sigma.",
        "lognormal(ln(600), 1.5)",
        |call| with_two(call, Law::lognormal),
    ),
    Function::new("pdf(law, x)", "The density at x, a number or a vector.", "weibull(2, 1).pdf([0.5, 1])", |call| {
        at_each(call, Law::pdf)
    }),
    Function::new("cdf(law, x)", "The chance of a value of at most x.", "exponential(1).cdf(1)", |call| {
        at_each(call, Law::cdf)
    }),
    Function::new(
        "sf(law, x)",
        "The chance of a value above x, precise far into the tail.",
        "exponential(1).sf(100)",
        |call| at_each(call, Law::sf),
    ),
    Function::new(
        "hazard(law, x)",
        "The rate of ending at age x, given survival until then.",
        "weibull(0.5, 10).hazard([1, 100])",
        |call| at_each(call, Law::hazard),
    ),
    Function::new(
        "quantile(law, p)",
        "The least x whose CDF reaches p, a number or a vector.",
        "gamma(0.3, 5).quantile([0.001, 0.5])",
        |call| {
            let law = call.arg(0).law()?;
            Ok(call.arg(1).each(law.unit(), |p| Ok(law.quantile(probability(p)?)))?)
        },
    )
    .on::<Law>(),
    Function::new("median(law)", "The quantile at one half.", "lognormal(0, 1).median()", |call| {
        give(call.arg(0).law()?.quantile(0.5))
    })
    .on::<Law>(),
    Function::new("mean(law)", "The mean, which may be infinite.", "weibull(0.5, 10).mean()", |call| {
        give(call.arg(0).law()?.mean())
    })
    .on::<Law>(),
    Function::new("variance(law)", "The variance, which may be infinite.", "gamma(2, 3).variance()", |call| {
        give(call.arg(0).law()?.variance())
    })
    .on::<Law>(),
    Function::new("sd(law)", "The standard deviation.", "gamma(4, 3).sd()", |call| {
        give(call.arg(0).law()?.variance().sqrt())
    })
    .on::<Law>(),
    Function::new(
        "sample(law, n, options?)",
        "A vector of n independent draws.",
        "exponential(1).sample(3, #{ seed: 7 })",
        |call| give(call.arg(0).law()?.sample(call.arg(1).count()?, call.options()?.stream()?)?),
    )
    .with_options(&[&[SEED]]),
];

fn with_two(call: &Call, law: fn(f64, f64) -> Result<Law>) -> Outcome {
    give(law(call.arg(0).number()?, call.arg(1).number()?)?)
}

fn at_each(call: &Call, f: fn(&Law, f64) -> f64) -> Outcome {
    let law = call.arg(0).law()?;
    Ok(call.arg(1).each(Unit::Plain, |x| Ok(f(&law, x)))?)
}
