use super::give;
use super::reading::path;
use crate::context::{Result, ensure};
use crate::data::Unit;
use crate::formats;
use crate::script::argument::probability;
use crate::script::call::{Call, SEED};
use crate::script::fault::Outcome;
use crate::script::function::Function;
use crate::stats::Distribution;

pub const FUNCTIONS: &[Function] = &[
    Function::new(
        "exponential(mean)",
        "The exponential law. Every law has the fields `family` and `params`, and `law * k` rescales it.",
        "exponential(hours(2))",
        |call| give(Distribution::exponential(call.arg(0).number()?)?),
    ),
    Function::new(
        "weibull(shape, scale)",
        "The Weibull law; a shape below 1 means a falling hazard.",
        "weibull(0.5, days(2))",
        |call| with_two(call, Distribution::weibull),
    ),
    Function::new(
        "gamma(shape, scale)",
        "The gamma law, whose mean is shape times scale.",
        "gamma(0.3, hours(90))",
        |call| with_two(call, Distribution::gamma),
    ),
    Function::new(
        "lognormal(mu, sigma)",
        "The law whose natural logarithm is normal with mean mu and standard deviation sigma.",
        "lognormal(ln(600), 1.5)",
        |call| with_two(call, Distribution::lognormal),
    ),
    Function::new("normal(mu, sigma)", "The normal law.", "normal(10, 2)", |call| with_two(call, Distribution::normal)),
    Function::new(
        "pareto(shape, scale)",
        "The Pareto law of type I, whose least value is `scale`.",
        "pareto(2.5, 300)",
        |call| with_two(call, Distribution::pareto),
    ),
    Function::new(
        "gen_pareto(shape, scale)",
        "The generalized Pareto law from 0: bounded, exponential or heavy-tailed as the shape is below, at or above 0.",
        "gen_pareto(0.3, 20)",
        |call| with_two(call, Distribution::gen_pareto),
    ),
    Function::new(
        "hyper_exp(weights, means)",
        "A mixture of exponentials; its `params` list them by rising mean.",
        "hyper_exp([0.8, 0.2], [minutes(2), hours(9)])",
        |call| give(Distribution::hyper_exp(&call.arg(0).vector()?, &call.arg(1).vector()?)?),
    ),
    Function::new(
        "inverse_gaussian(mean, shape)",
        "The inverse Gaussian law, whose variance is mean³ over shape.",
        "inverse_gaussian(38.5, 19000)",
        |call| with_two(call, Distribution::inverse_gaussian),
    ),
    Function::new("uniform(low, high)", "The uniform law.", "uniform(0, 10)", |call| {
        with_two(call, Distribution::uniform)
    }),
    Function::new("constant(value)", "The law that always gives one value.", "constant(60)", |call| {
        give(Distribution::constant(call.arg(0).number()?)?)
    }),
    Function::new(
        "empirical(xs)",
        "The law that gives each value of a sample the same chance.",
        "empirical([3, 8, 8, 20])",
        |call| {
            let xs = call.arg(0).values()?;
            give(Distribution::empirical(&xs)?.with_unit(xs.unit))
        },
    ),
    Function::new(
        "count_law(p1, p2, tail)",
        "A law of whole numbers: 1 and 2 with the chances given, and otherwise 3 plus a rounded draw from `tail`. Its `pdf` is the chance of exactly x.",
        "count_law(0.17, 0.08, gen_pareto(0.33, 20.82)).mean()",
        |call| {
            give(Distribution::count(
                call.arg(0).number()?,
                call.arg(1).number()?,
                call.arg(2).distribution_or_number()?,
            )?)
        },
    ),
    Function::new(
        "mixture(weights, laws)",
        "Draws from one of several laws, chosen by weight.",
        "mixture([0.1, 0.9], [constant(0), weibull(0.5, 60)])",
        |call| {
            give(Distribution::mixture(
                &call.arg(0).vector()?,
                call.arg(1).one_or_many(|distribution| distribution.distribution())?,
            )?)
        },
    ),
    Function::new(
        "truncated(law, low, high)",
        "A law, given a value from `low` to `high`; either may be infinite.",
        "truncated(normal(2.1, 1.4), 0, infinity())",
        |call| give(call.arg(0).distribution()?.truncated(call.arg(1).number()?, call.arg(2).number()?)?),
    ),
    Function::new(
        "residual(law, age)",
        "The law of the time left, given survival past `age`.",
        "weibull(0.5, 10).residual(100).mean()",
        |call| give(call.arg(0).distribution()?.residual(call.arg(1).number()?)?),
    ),
    Function::new(
        "write_law(law, path)",
        "Saves a law as JSON.",
        r#"write_law(weibull(0.5, 10), "law.json")"#,
        |call| give(formats::write_distribution(&call.arg(0).distribution()?, &path(call.arg(1))?)?),
    ),
    Function::new(
        "read_law(path)",
        "Loads a law that `write_law` saved.",
        r#"write_law(weibull(0.5, 10), "law.json"); read_law("law.json")"#,
        |call| give(formats::read_distribution(&path(call.arg(0))?)?),
    ),
    Function::new(
        "pdf(law, x)",
        "The density at x, a number or a vector; for a constant or empirical law, the chance of exactly x.",
        "weibull(2, 1).pdf([0.5, 1])",
        |call| at_each(call, Distribution::pdf),
    ),
    Function::new("cdf(law, x)", "The chance of a value of at most x.", "exponential(1).cdf(1)", |call| {
        at_each(call, Distribution::cdf)
    }),
    Function::new(
        "sf(law, x)",
        "The chance of a value above x, precise far into the tail.",
        "exponential(1).sf(100)",
        |call| at_each(call, Distribution::sf),
    ),
    Function::new(
        "hazard(law, x)",
        "The rate of ending at age x, given survival until then.",
        "weibull(0.5, 10).hazard([1, 100])",
        |call| at_each(call, Distribution::hazard),
    ),
    Function::new(
        "quantile(law, p)",
        "The least x whose CDF reaches p, a number or a vector.",
        "gamma(0.3, 5).quantile([0.001, 0.5])",
        |call| {
            let distribution = call.arg(0).distribution()?;
            Ok(call.arg(1).each(distribution.unit(), |p| defined(distribution.quantile(probability(p)?)))?)
        },
    )
    .on::<Distribution>(),
    Function::new("median(law)", "The quantile at one half.", "lognormal(0, 1).median()", |call| {
        in_its_unit(call, |distribution| distribution.quantile(0.5))
    })
    .on::<Distribution>(),
    Function::new("mean(law)", "The mean, which may be infinite.", "weibull(0.5, 10).mean()", |call| {
        in_its_unit(call, Distribution::mean)
    })
    .on::<Distribution>(),
    Function::new("variance(law)", "The variance, which may be infinite.", "gamma(2, 3).variance()", |call| {
        give(defined(call.arg(0).distribution()?.variance())?)
    })
    .on::<Distribution>(),
    Function::new("sd(law)", "The standard deviation.", "gamma(4, 3).sd()", |call| {
        in_its_unit(call, |distribution| distribution.variance().sqrt())
    })
    .on::<Distribution>(),
    Function::new(
        "sample(law, n, options?)",
        "A vector of n independent draws.",
        "exponential(1).sample(3, #{ seed: 7 })",
        |call| give(call.arg(0).distribution()?.sample(call.arg(1).count()?, call.options()?.stream()?)?),
    )
    .with_options(&[&[SEED]]),
];

fn with_two(call: &Call, distribution: fn(f64, f64) -> Result<Distribution>) -> Outcome {
    give(distribution(call.arg(0).number()?, call.arg(1).number()?)?)
}

fn at_each(call: &Call, f: fn(&Distribution, f64) -> f64) -> Outcome {
    let distribution = call.arg(0).distribution()?;
    Ok(call.arg(1).each(Unit::Plain, |x| defined(f(&distribution, x)))?)
}

fn in_its_unit(call: &Call, measure: fn(&Distribution) -> f64) -> Outcome {
    let distribution = call.arg(0).distribution()?;
    Ok(crate::script::convert::quantity(defined(measure(&distribution))?, distribution.unit()))
}

fn defined(result: f64) -> Result<f64> {
    ensure!(!result.is_nan(), "floating point cannot hold this calculation for such extreme parameters or arguments");
    Ok(result)
}
