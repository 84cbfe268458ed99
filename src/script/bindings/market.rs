use rhai::{Dynamic, FnPtr};

use super::give;
use crate::context::{Result, bail, ensure, words};
use crate::data::{Vector, readable};
use crate::script::argument::Arg;
use crate::script::call::{Call, Options, SEED};
use crate::script::callback::Callbacks;
use crate::script::fault::Outcome;
use crate::script::function::Function;
use crate::script::option::{names, option};
use crate::script::receivers::VIEW;
use crate::sim::market::{
    Bidding, Churn, CustomRules, Departure, Market, MarketView, Price, Question, Rules, Valuation,
};
use crate::stats::{Distribution, Stream};

const PRICES: &[(&str, Price)] = &[("first", Price::First), ("second", Price::Second)];
const BIDDINGS: &[(&str, Bidding)] = &[("equilibrium", Bidding::Equilibrium), ("truthful", Bidding::Truthful)];
const DEPARTURES: &[(&str, Departure)] = &[("abrupt", Departure::Abrupt), ("graceful", Departure::Graceful)];
pub const FUNCTIONS: &[Function] = &[
    Function::new(
        "simulate_market(options)",
        "Providers that come and go auction their CPU to users in budget groups. It gives the mean `participation`, \
         the totals `departures`, `failures`, `completed`, `jobs` and `revenue`, the mean `price`, and the tables \
         `steps`, `groups` (by step and group) and `resubmissions`.",
        "simulate_market(#{ providers: 20, users: 200, steps: 300, up: pareto(1.03, 100), down: uniform(10, 190), \
         valuation: |s| s.balance / s.queued_work })",
        simulate_market,
    )
    .with_options(&[&[
        option("providers", "How many providers, with one CPU each; with a trace, default all its hosts"),
        option("users", "How many users"),
        option("steps", "How many steps; default 1000"),
        option("up", "The law of a provider's stay, in steps; without it and `trace`, nobody leaves"),
        option("down", "The law of its time away"),
        option("trace", "A trace to drive the providers, in place of the laws"),
        option("step", "With a trace: the seconds in a step; by default the steps span the trace"),
        option("departure", "\"abrupt\" (default) fails the job in progress; \"graceful\" finishes it first")
            .among(|| names(DEPARTURES)),
        option("speeds", "A provider's length of job per step: a number, a law, or one for each; default 1"),
        option("groups", "Each equal group's multiple of the budget; default [1, 1.3, 1.6, 1.9]"),
        option("budget", "A user's money at the start, times its group's factor; default 50000"),
        option("replenishment", "What is added to it every period, likewise; default the budget"),
        option("period", "The steps between replenishments; default 100"),
        option("jobs", "The law of the number of jobs that a user starts with; default 1 to 150 alike"),
        option("length", "The law of a job's length; default 2 to 8 alike"),
        option(
            "valuation",
            "What a step is worth to each bidder: \"per_period\" (default), \"per_queued_work\", \"per_job\", \
             \"by_group\", or a closure of the bidders' view",
        )
        .among(|| names(&valuations(0.0))),
        option("bid", "\"equilibrium\" (default), \"truthful\", or a closure of that view, which then has `value`")
            .among(|| names(BIDDINGS)),
        option(
            "appeal",
            "A closure from the free providers' view to the weights by which users pick one; default all alike",
        ),
        option("price", "Whether the winner pays the \"first\" (default) or the \"second\" highest bid")
            .among(|| names(PRICES)),
        option("reserve", "The least price for a step; default 0"),
        SEED,
    ]]),
    Function::method(
        VIEW,
        "random(view)",
        "In a rule of a market, a uniform draw from 0 to 1 for each item of the view. Both views have `step`, \
         `period`, and the vectors `provider`, `speed` and `age`. The bidders' also has `user`, `group`, `factor`, \
         `balance`, `queued`, `queued_work`, `duration` and `bidders`.",
        "simulate_market(#{ providers: 5, users: 40, steps: 50, valuation: |s| s.factor * 500 * s.random() }).price",
        |call| give(call.arg(0).native::<MarketView>("the view that a rule is given")?.random()),
    )
    .on::<MarketView>(),
];

fn churn(options: &Options, steps: usize) -> Result<(Churn, usize)> {
    let providers = || Market::check_traders(options.required("providers")?.positive_count()?, "providers");
    ensure!(
        options.get("step").is_none() || options.get("trace").is_some(),
        "`step` goes with `trace`; the number of steps is `steps`"
    );
    match (options.get("up"), options.get("down"), options.read("trace", Arg::trace)?) {
        (None, None, None) => Ok((Churn::None, providers()?)),
        (Some(up), Some(down), None) => {
            Ok((Churn::of_distributions(up.distribution_or_number()?, down.distribution_or_number()?)?, providers()?))
        }
        (None, None, Some(trace)) => {
            let providers = if options.get("providers").is_some() { providers()? } else { trace.hosts().len() };
            let step = options.read("step", Arg::positive)?.unwrap_or(trace.window().length() / steps as f64);
            Ok((Churn::of_trace(&trace, providers, step, steps)?, providers))
        }
        _ => bail!("give both `up` and `down`, or `trace` alone, or none of them for providers that stay"),
    }
}

fn speeds(options: &Options, providers: usize, stream: Stream) -> Result<Vec<f64>> {
    let given = match options.get("speeds") {
        Some(speeds) if speeds.distribution().is_ok() => speeds.distribution()?.sample(providers, stream)?,
        Some(speeds) => speeds.numbers_for(providers)?,
        None => vec![1.0].into(),
    };
    Ok(given.iter().copied().cycle().take(providers).collect())
}

/// A preset by its name, or else `scripted` and the closure.
fn rule<T: Copy>(given: Option<Arg>, presets: &[(&str, T)], scripted: T) -> Result<(T, Option<FnPtr>)> {
    match given {
        None => Ok((presets[0].1, None)),
        Some(name) if name.value.is_string() => Ok((name.choice(presets)?, None)),
        Some(closure) => {
            Ok((scripted, Some(closure.closure().map_err(|_| closure.expected("a rule's name or a closure"))?)))
        }
    }
}

fn valuations(budget_per_step: f64) -> [(&'static str, Valuation); 4] {
    [
        ("per_period", Valuation::PerPeriod),
        ("per_queued_work", Valuation::PerQueuedWork),
        ("per_job", Valuation::PerJob),
        ("by_group", Valuation::ByGroup(budget_per_step)),
    ]
}

fn simulate_market(call: &Call) -> Outcome {
    let options = call.options()?;
    let (stream, steps) = (options.stream()?, options.read("steps", Arg::positive_count)?.unwrap_or(1000));
    let (churn, providers) = churn(&options, steps)?;
    let (budget, period) = (
        options.read("budget", Arg::finite_not_negative)?.unwrap_or(50_000.0),
        options.read("period", Arg::positive_count)?.unwrap_or(100),
    );
    let (valuation, of_value) = rule(options.get("valuation"), &valuations(budget / period as f64), Valuation::Custom)?;
    let (bidding, of_bid) = rule(options.get("bid"), BIDDINGS, Bidding::Custom)?;
    let appeal = options.read("appeal", Arg::closure)?;
    let alike = |key, low: u8, high: u8| {
        options
            .read(key, Arg::distribution_or_number)?
            .map_or_else(|| Distribution::empirical(&(low..=high).map(f64::from).collect::<Vec<_>>()), Ok)
    };

    let market = Market {
        speeds: speeds(&options, providers, stream.child(3))?,
        churn,
        departure: options.read("departure", |kind| kind.choice(DEPARTURES))?.unwrap_or(Departure::Abrupt),
        users: options.required("users")?.positive_count()?,
        factors: options.read("groups", Arg::vector)?.map_or(vec![1.0, 1.3, 1.6, 1.9], |factors| factors.to_vec()),
        budget,
        replenishment: options.read("replenishment", Arg::finite_not_negative)?.unwrap_or(budget),
        period,
        jobs: alike("jobs", 1, 150)?,
        length: alike("length", 2, 8)?,
        rules: Rules {
            valuation,
            bidding,
            has_appeal: appeal.is_some(),
            price: options.read("price", |price| price.choice(PRICES))?.unwrap_or(Price::First),
            reserve: options.read("reserve", Arg::finite_not_negative)?.unwrap_or(0.0),
        },
        steps,
    };
    let closures = [appeal, of_value, of_bid];
    let mut script = ScriptRules { callbacks: Callbacks::new(call.context, closures.iter().flatten()), closures };
    let result = market.simulate(&mut script, stream);
    give(script.callbacks.finish(result)?)
}

struct ScriptRules<'a> {
    callbacks: Callbacks<'a>,
    /// In the order of [`Question`].
    closures: [Option<FnPtr>; 3],
}

impl CustomRules for ScriptRules<'_> {
    fn answer(&mut self, question: Question, view: MarketView) -> Result<Vector> {
        let (name, item) = [("appeal", "provider"), ("valuation", "user"), ("bid", "user")][question as usize];
        let Some(closure) = &self.closures[question as usize] else { bail!("there is no closure for `{name}`") };
        let read = |answer: &Dynamic| {
            let answer = Arg { name, value: answer };
            let values = if answer.is_number() {
                vec![answer.finite().unwrap_or(f64::NAN); view.size()].into()
            } else {
                answer.vector()?
            };
            let crowd =
                words::count(view.size(), if question == Question::Appeal { "free provider" } else { "bidder" });
            ensure!(values.len() == view.size(), "the {name} has {} for {crowd}", words::count(values.len(), "value"));
            if let Some(index) = values.iter().position(|x| !(0.0..f64::INFINITY).contains(x)) {
                let whose =
                    if let Some(crate::data::Value::Vector(all)) = view.field(item) { all[index] } else { f64::NAN };
                let value =
                    if values[index].is_nan() { "not a number".into() } else { readable::number(values[index]) };
                bail!("the {name} of {item} {whose} is {value}, but must be finite and at least 0");
            }
            Ok(values)
        };
        let activity = || format!("the market was in step {}", view.step());
        self.callbacks.ask(closure, None, [Dynamic::from(view.clone())], activity, read)
    }
}
