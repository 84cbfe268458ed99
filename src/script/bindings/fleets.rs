use super::give;
use super::reading::{instant, path};
use crate::context::{Result, ensure};
use crate::data::{Record, Value, check_size};
use crate::formats::{self, TimeOptions};
use crate::model::fleet::{Choices, FleetModel, Outlook, Synthetic, Wanted, fit_fleet};
use crate::script::argument::Arg;
use crate::script::call::{Call, LEVEL, Options, SEED};
use crate::script::fault::Outcome;
use crate::script::function::Function;
use crate::script::option::option;
use crate::script::receivers::{FLEET_MODEL, TRACE};
use crate::trace::Window;

const MOST_RUNS: usize = 1_000_000;

macro_rules! on_model {
    ($code:literal) => {
        concat!(
            r#"let t = read_trace("examples/outages.csv", #{ layout: "outages", attributes: "rack" }); "#,
            "let model = fit_fleet(t); ",
            $code
        )
    };
}

pub const FUNCTIONS: &[Function] = &[
    Function::method(
        TRACE,
        "fit_fleet(trace, options?)",
        "One model of a fleet's failures: the time since a repair, attributes, frailty, lemons, a trend, busy and \
         quiet periods, shared shocks, causes and repairs. It has the tables `estimates`, `repairs` and `left_out`, \
         which names each part that the trace does not support, and the fields of `fleet_model`. `generate_trace` \
         draws fleets from it.",
        on_model!("model.estimates"),
        fit,
    )
    .with_options(&[&[
        option(
            "steps",
            "The times since a repair at which the hazard changes; by default those that the trace supports",
        ),
        option("attributes", "The attributes that get an effect; by default those that the trace supports"),
        option("frailty", "True to let hosts differ by a gamma factor, and false not to; by default a test decides"),
        option("lemons", "False gives no host a factor of its own, however far it lies beyond the frailty"),
        option("trend", "True or false, as for `frailty`"),
        option("fluctuation", "True or false, as for `frailty`: whether the fleet has busy and quiet periods"),
        option("shocks", "True or false, as for `frailty`: whether several hosts can fail at once"),
        option("shock_group", "The attribute within whose groups shocks can stay; by default a test chooses"),
        option(
            "within",
            "Failures at most this many seconds apart can be of one shock; by default five minutes, or less on a \
             busy trace",
        ),
        option("significance", "The level of the test for each part; default 0.05"),
        LEVEL,
    ]]),
    Function::new(
        "fleet_model(fields, changes?)",
        "A fleet model from its fields, of which `hosts`, `rates` and `causes` must be given. `fleet_model(model, \
         #{ ... })` changes some fields of another model. Times are in seconds and rates are per second.",
        "fleet_model(#{ hosts: 100, steps: [days(1)], rates: [1 / days(5), 1 / days(200)], frailty: 0.5, causes: \
         [#{ cause: \"GPU\", repair: exponential(hours(6)) }] }).estimates",
        build,
    )
    .with_options(&[&[
        option("hosts", "The size of the fleet in which the shocks have their rates. Changing it scales those rates"),
        option("from", "When the trend starts; default 0"),
        option("to", "When it ends; by default a year later"),
        option("steps", "The times since a repair at which the hazard changes"),
        option("rates", "A host's hazard before the first step, and after each"),
        option("unseen_rate", "That of a host not yet seen to fail; by default the last of `rates`"),
        option("attributes", "A table whose rows give generated hosts their attributes, in equal shares"),
        option(
            "effects",
            "Rows with an `attribute`, a `ratio`, and the `value` that it applies to. With `above` in place of \
             `value`, it applies once for each unit above that number",
        ),
        option("frailty", "The variance of each host's own factor, which is gamma with mean 1; default 0"),
        option("lemons", "Factors that a few hosts get in place of that"),
        option("lemon_share", "The share of the hosts that get one of those; by default their number over `hosts`"),
        option("trend", "The hazard at `to` over that at `from`; default 1"),
        option("fluctuation", "The variance of the logarithm of a factor that all hosts share; default 0"),
        option("fluctuation_time", "The time in which its autocorrelation falls to 1/e; default a week"),
        option(
            "causes",
            "Rows with a `cause`, its `share` and the distribution of its `repair`. `shares` can give its share under \
             each of `rates`, and last under `unseen_rate`",
        ),
        option(
            "shocks",
            "A row for each kind of shock, with its `rate` and how many `hosts` it takes down. It can have a `cause`, \
             a `spread` from first failure to last, `local: true`, and the share of its hosts that return `together` \
             after the time `repair`",
        ),
        option("shock_group", "The attribute within whose groups local shocks stay"),
        option(
            "shock_aim",
            "The share of a shock's hosts that are picked in proportion to their hazards; by default all \
             are equally likely",
        ),
        option("shocks_are_repairs", "False if a shock leaves the time since a host's last repair running"),
        option("within", "In a forecast, past failures at most this far apart can be of one shock; default 300"),
        option("down_at_start", "The share of the hosts that are down as a generated trace opens; default 0"),
    ]]),
    Function::method(
        FLEET_MODEL,
        "forecast(model, trace, horizon, options?)",
        "What a fleet model expects in the `horizon` seconds after a trace ends: the mean number of `failures`, its \
         prediction `interval`, and the distribution of that `count`. In the table `hosts`, each host that is still \
         watched has its `risk` of failing at least once, its `state`, its `failures` so far, the time `since_repair` \
         and its estimated `frailty`. The highest risk comes first.",
        on_model!("forecast(model, t, days(7)).hosts.head(3)"),
        forecast,
    )
    .with_options(&[&[
        LEVEL,
        option(
            "runs",
            "How often to simulate the fleet for its count; by default 1,000, or down to 200 for a large one",
        ),
        SEED,
    ]]),
    Function::method(
        FLEET_MODEL,
        "write_fleet_model(model, path)",
        "Saves a fleet model as JSON.",
        on_model!(r#"write_fleet_model(model, "fleet.json")"#),
        |call| give(formats::write_fleet_model(&model(call.arg(0))?, &path(call.arg(1))?)?),
    )
    .with_path(1),
    Function::new(
        "read_fleet_model(path)",
        "Loads a model that `write_fleet_model` saved.",
        on_model!(r#"write_fleet_model(model, "fleet.json"); read_fleet_model("fleet.json").rates"#),
        |call| give(formats::read_fleet_model(&path(call.arg(0))?)?),
    )
    .with_path(0),
];

fn model(given: Arg) -> Result<FleetModel> {
    given.native("a fleet model, from `fit_fleet` or `fleet_model`")
}

fn fit(call: &Call) -> Outcome {
    let (trace, options) = (call.arg(0).trace()?, call.options()?);
    let wanted = |key| {
        let given = options.read(key, Arg::flag)?;
        Ok::<_, crate::context::Error>(
            given.map_or(Wanted::IfSupported, |is| if is { Wanted::Always } else { Wanted::Never }),
        )
    };
    let steps = options.read("steps", |steps| steps.one_or_many(|step| step.positive()))?;
    steps.as_deref().map(FleetModel::check_steps).transpose()?;
    let choices = Choices {
        steps,
        attributes: options.read("attributes", |names| names.one_or_many(|name| name.text()))?,
        frailty: wanted("frailty")?,
        lemons: options.read("lemons", Arg::flag)?.unwrap_or(true),
        trend: wanted("trend")?,
        fluctuation: wanted("fluctuation")?,
        shocks: wanted("shocks")?,
        shock_group: options.read("shock_group", Arg::text)?,
        within: options.read("within", Arg::finite_not_negative)?,
        significance: options.read("significance", Arg::level)?.unwrap_or(0.05),
        level: options.level()?,
    };
    give(fit_fleet(&trace, &choices)?)
}

fn fields(given: Arg) -> Result<Record> {
    let Value::Record(fields) = given.to_value()? else { return Err(given.expected("a map such as #{ key: value }")) };
    Ok(fields)
}

fn build(call: &Call) -> Outcome {
    let first = call.arg(0);
    let model = if first.is::<FleetModel>() { model(first)? } else { FleetModel::from_fields(&fields(first)?)? };
    give(match call.optional(1) {
        Some(changes) => model.changed(&fields(changes)?)?,
        None => model,
    })
}

fn forecast(call: &Call) -> Outcome {
    let (model, trace, options) = (model(call.arg(0))?, call.arg(1).trace()?, call.options()?);
    let runs = options.read("runs", Arg::positive_count)?;
    check_size(runs.unwrap_or(0) as f64, MOST_RUNS, "runs")?;
    let outlook = Outlook { horizon: call.arg(2).positive()?, level: options.level()?, runs };
    give(model.forecast(&trace, outlook, options.stream()?)?)
}

/// For `generate_trace`, whose options these are.
pub fn generate(given: Arg, options: &Options) -> Outcome {
    let model = model(given)?;
    for key in ["up", "down", "cycles", "pattern", "persistence"] {
        ensure!(options.get(key).is_none(), "`{key}` does not go with `model`; `fleet_model` changes a model");
    }
    let from = options.read("from", |from| instant(from, &TimeOptions::default()))?.unwrap_or(model.window.from);
    let fleet = Synthetic {
        name: options.read("name", Arg::text)?.unwrap_or_else(|| "host".into()),
        hosts: options.read("hosts", Arg::positive_count)?.unwrap_or(model.hosts),
        window: Window::new(from, from + options.read("span", Arg::positive)?.unwrap_or(model.window.length()))?,
    };
    give(model.generate(fleet, options.stream()?)?)
}
