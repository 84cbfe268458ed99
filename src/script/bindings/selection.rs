use rhai::Dynamic;

use super::give;
use super::reading::instant;
use super::usage::on_usage;
use crate::context::{Result, ensure, warn, words};
use crate::data::{Column, MINUTE, Record, Value, readable};
use crate::formats::TimeOptions;
use crate::model::eligibility::{self, Bound, LostProbe, Rule};
use crate::model::prediction::Predictor;
use crate::script::argument::{Arg, Fields};
use crate::script::call::{Call, LEVEL, Options, SEED};
use crate::script::callback::Callbacks;
use crate::script::fault::Outcome;
use crate::script::function::Function;
use crate::script::option::{OptionDoc, names, option};
use crate::script::receivers::{TRACE, USAGE};
use crate::sim::Placement;
use crate::trace::Profile;
use crate::trace::usage::Usage;

const LEAVING: &[(&str, bool)] = &[("sample", false), ("mean", true)];
const LOST_PROBES: &[(&str, LostProbe)] =
    &[("fail", LostProbe::Fails), ("carry", LostProbe::CarriesLastValue), ("unknown", LostProbe::IsUnknown)];
const LOST: OptionDoc = option(
    "lost",
    "What a lost probe means: \"fail\" (default), \"carry\" the last value forward, or \"unknown\" time",
)
.among(|| names(LOST_PROBES));
const RULE: &[OptionDoc] = &[
    option("history", "Seconds of samples that a host enters on; default 20 steps"),
    option("margin", "By how many standard deviations their mean must clear each bound; default 2"),
    option("tolerate", "Seconds of failing probes in a row that do not end a period; default 0"),
    LOST,
    option("leave", "Whether a period ends by the present \"sample\" (default) or by the history's \"mean\"")
        .among(|| names(LEAVING)),
];

pub const FUNCTIONS: &[Function] = &[
    Function::method(
        USAGE,
        "eligibility(usage, requirement, options?)",
        "A trace that is up while a host is eligible. The requirement maps resources to #{ at_least } for what is \
         free, or #{ at_most } for a use. An outage's cause is what ended the period, and the attribute `goodness` \
         is the share of a host's eligible probes that met the requirement.",
        on_usage!(
            "eligibility(#{ cpu: #{ at_least: 2 }, network: #{ at_most: 5e6 } }, #{ history: 300, tolerate: 60 \
             }).uptimes()"
        ),
        |call| {
            let usage = call.arg(0).usage()?;
            give(eligibility::eligibility(&usage, &rule(&usage, call.arg(1), &call.options()?)?)?)
        },
    )
    .with_options(&[RULE]),
    Function::method(
        USAGE,
        "meeting(usage, requirement, options?)",
        "A trace that is up whenever a host's present sample meets the requirement.",
        on_usage!("meeting(#{ cpu: #{ at_least: 2 } }).summary()"),
        |call| {
            let usage = call.arg(0).usage()?;
            give(eligibility::meeting(&usage, bounds(&usage, call.arg(1))?, lost_probe(&call.options()?)?)?)
        },
    )
    .with_options(&[&[LOST]]),
    Function::method(
        USAGE,
        "blame(usage, requirement, options?)",
        "For each resource, the `probes` at which it alone kept a host from being eligible, and its `share` of all \
         those.",
        on_usage!("blame(#{ cpu: #{ at_least: 2 }, memory: #{ at_least: 4e9 } })"),
        |call| {
            let usage = call.arg(0).usage()?;
            give(eligibility::blame(&usage, &rule(&usage, call.arg(1), &call.options()?)?)?)
        },
    )
    .with_options(&[RULE]),
    Function::method(
        TRACE,
        "profiled(trace, options?)",
        "A trace in which each uptime counts only once it has lasted a while, or at once if the one before it was \
         long.",
        on_usage!("eligibility(#{ cpu: #{ at_least: 2 } }).profiled().summary()"),
        |call| give(call.arg(0).trace()?.profiled(profile(&call.options()?, 5.0 * MINUTE)?)),
    )
    .with_options(&[&[option("wait", "Seconds until an uptime counts; default 300"), PREVIOUS]]),
    Function::method(
        USAGE,
        "select_nodes(usage, requirement, options?)",
        "The hosts that are eligible at the end of the data, best first: `host`, whether it is `profiled`, for how \
         long it has been eligible (`eligible_for`), its `eligible_share` of the time, and the `reason`.",
        on_usage!("select_nodes(#{ cpu: #{ at_least: 2 }, memory: #{ at_least: 4e9 } }, #{ count: 2 })"),
        select_nodes,
    )
    .with_options(&[
        &[
            option("count", "How many hosts are wanted; it warns if there are fewer"),
            option(
                "all",
                "Whether to list the other hosts too, with what is against each and a column `eligible`; default \
                 false",
            ),
            option(
                "rank",
                "A closure that scores an eligible host, higher for better. It is given the `host`, `profiled`, \
                 `eligible_for`, `eligible_share`, its earlier `periods`, and its `headroom`: the least room beyond a \
                 level, as a share of that level. By default the profiled come first, and then the longest eligible",
            ),
            option("wait", "Seconds until an eligible host is profiled; default the history"),
            PREVIOUS,
        ],
        RULE,
    ]),
    Function::method(
        TRACE,
        "replay_placement(trace, options?)",
        "Runs a service on a random host that is up, and moves it when that host goes down. It gives the mean \
         `migrations` and their `ci`, the shares of time `served` and `waiting` for a host, and the `span`. \
         `std/selection` compares ways of selecting with it.",
        on_usage!("eligibility(#{ cpu: #{ at_least: 2 } }).replay_placement()"),
        replay_placement,
    )
    .with_options(&[&[
        option("stay_while", "A trace that says how long the service stays on a host; default the first"),
        option("delay", "Seconds from the end of a stay until the service leaves; default 0"),
        option("served_while", "A trace that says when a host really serves; default `stay_while`"),
        option("from", "When the service starts; default the start of the trace"),
        option("to", "When it ends; default the end of the trace"),
        option("runs", "How many runs, which differ in the hosts chosen; default 200"),
        LEVEL,
        SEED,
    ]]),
    Function::method(
        USAGE,
        "predict_capacity(usage, resource, options?)",
        "What each host will have free in the next period, with some confidence. `published` and `calibrated` score \
         two rules: their `miss_rate`, the rate `expected`, the `rank` used, the predictions `judged`, and those \
         that were `zeros`. The table `next` is for the period after the data, and `predictions` holds all before \
         it.",
        on_usage!(r#"predict_capacity("cpu", #{ confidence: 0.9 }).next"#),
        predict_capacity,
    )
    .with_options(&[&[
        option("period", "Seconds to predict the mean of; default 60, or the step if that is longer"),
        option("observation", "Seconds before it that the prediction starts from; default the period"),
        option("history", "Seconds of past changes that it rests on; default 30 periods"),
        option("confidence", "The chance, from 0 to 1, of having at least what is predicted; default 0.95"),
        option("bound", "For a resource that is a use: what is free is this less the use"),
        option(
            "predictor",
            "A rule of your own, which adds a score and columns named `own`. It is a closure that returns the capacity \
             to promise, given the `current` mean, the `means` of the history's periods and their `ratios` to the mean \
             before, both oldest first, and the `confidence`. It is asked wherever the other rules can predict",
        ),
    ]]),
];

const PREVIOUS: OptionDoc =
    option("previous", "A previous period longer than this waives the wait; default six times the wait");

fn bounds(usage: &Usage, requirement: Arg) -> Result<Vec<Bound>> {
    let mut bounds = Vec::new();
    for (name, value) in &requirement.entries()? {
        let (resource, limits) = (usage.measured_resource(name)?, Arg { name, value });
        let expected = || limits.expected("#{ at_least: x } for what is free, or #{ at_most: x } for a use");
        limits.entries().map_err(|_| expected())?;
        let fields = Fields::among(limits, &["at_least", "at_most"])?;
        let [floor, ceiling] = ["at_least", "at_most"].map(|key| fields.get(key).map(Arg::finite).transpose());
        let (floor, ceiling) = (floor?, ceiling?);
        floor.or(ceiling).ok_or_else(expected)?;
        ensure!(
            floor.zip(ceiling).is_none_or(|(floor, ceiling)| floor <= ceiling),
            "`{name}` has `at_least` above `at_most`"
        );
        bounds.extend(floor.map(|level| Bound { resource, level, is_ceiling: false }));
        bounds.extend(ceiling.map(|level| Bound { resource, level, is_ceiling: true }));
    }
    ensure!(!bounds.is_empty(), "the requirement names no resource; choose from {}", words::list(usage.resources()));
    Ok(bounds)
}

fn lost_probe(options: &Options) -> Result<LostProbe> {
    Ok(options.read("lost", |meaning| meaning.choice(LOST_PROBES))?.unwrap_or(LostProbe::Fails))
}

fn rule(usage: &Usage, requirement: Arg, options: &Options) -> Result<Rule> {
    let tolerate = options.read("tolerate", Arg::not_negative)?.unwrap_or(0.0);
    // A step that was measured can exceed the one meant by a little.
    let steps = tolerate / usage.step();
    let tolerated = steps.round().min((1.05 * steps).floor()) as usize;
    if tolerate > 0.0 && tolerated == 0 {
        warn(format!(
            "`tolerate` is shorter than the step, {}, so it tolerates nothing",
            readable::duration(usage.step())
        ));
    }
    Ok(Rule {
        bounds: bounds(usage, requirement)?,
        history: options.read("history", |history| Rule::history_of(usage, history.finite()?))?.unwrap_or(20),
        margin: options.read("margin", Arg::finite_not_negative)?.unwrap_or(2.0),
        tolerated,
        lost: lost_probe(options)?,
        leaves_by_mean: options.read("leave", |by| by.choice(LEAVING))?.unwrap_or(false),
    })
}

fn profile(options: &Options, usual_wait: f64) -> Result<Profile> {
    let wait = options.read("wait", Arg::not_negative)?.unwrap_or(usual_wait);
    Ok(Profile { wait, previous: options.read("previous", Arg::not_negative)?.unwrap_or(6.0 * wait) })
}

fn select_nodes(call: &Call) -> Outcome {
    let (usage, options) = (call.arg(0).usage()?, call.options()?);
    let rule = rule(&usage, call.arg(1), &options)?;
    let profile = profile(&options, rule.history as f64 * usage.step())?;
    let hosts = match options.read("rank", Arg::closure)? {
        None => eligibility::select_nodes(&usage, &rule, profile, None)?,
        Some(closure) => {
            let mut callbacks = Callbacks::new(call.context, [&closure]);
            let mut rank = |view: Record| {
                let host = view.get("host").map(Value::brief).unwrap_or_default();
                let read = |value: &Dynamic| Arg { name: "the score", value }.number();
                let activity = || format!("ranking the host `{}`", words::shorten(&host));
                callbacks.ask(&closure, None, [Dynamic::from(view)], activity, read)
            };
            let hosts = eligibility::select_nodes(&usage, &rule, profile, Some(&mut rank));
            callbacks.finish(hosts)?
        }
    };
    let eligible = if let Column::Flags(flags) = hosts.column("eligible")? { flags.count() } else { 0 };
    let count = options.read("count", Arg::positive_count)?;
    if options.read("all", Arg::flag)?.unwrap_or(false) {
        ensure!(count.is_none(), "give `count` or `all`, not both");
        return give(hosts);
    }
    if eligible < count.unwrap_or(1) {
        let (all, verb) = (words::count(hosts.len(), "host"), if eligible == 1 { "is" } else { "are" });
        warn(format!("of {all}, {eligible} {verb} eligible now; `all: true` says what is against the others"));
    }
    let columns: Vec<String> = hosts.names().filter(|&name| name != "eligible").map(String::from).collect();
    give(hosts.head(eligible.min(count.unwrap_or(usize::MAX))).select(&columns)?)
}

fn replay_placement(call: &Call) -> Outcome {
    let (choose_from, options) = (call.arg(0).trace()?, call.options()?);
    let stay_while = options.read("stay_while", Arg::trace)?.unwrap_or_else(|| choose_from.clone());
    let [from, to] = ["from", "to"].map(|key| options.read(key, |time| instant(time, &TimeOptions::default())));
    let placement = Placement {
        served_while: options.read("served_while", Arg::trace)?.unwrap_or_else(|| stay_while.clone()),
        delay: options.read("delay", Arg::not_negative)?.unwrap_or(0.0),
        from: from?.unwrap_or(choose_from.window().from),
        to: to?.unwrap_or(f64::INFINITY),
        choose_from,
        stay_while,
    };
    give(placement.replay(options.read("runs", Arg::count)?.unwrap_or(200), options.level()?, options.stream()?)?)
}

fn predict_capacity(call: &Call) -> Outcome {
    let (usage, options) = (call.arg(0).usage()?, call.options()?);
    let steps = |seconds: Arg| {
        let step = readable::duration(usage.step());
        ensure!(
            seconds.positive()? >= 0.99 * usage.step(),
            "`{}` is shorter than the step between samples, {step}",
            seconds.name
        );
        Ok(usage.steps_in(seconds.positive()?))
    };
    let period = options.read("period", steps)?.unwrap_or(usage.steps_in(MINUTE).max(1));
    let seconds = period as f64 * usage.step();
    let ratios =
        options.read("history", Arg::positive)?.map_or(30, |history| (history / seconds + 0.02).floor() as usize);
    ensure!(ratios >= 2, "the `history` is shorter than two periods of {}", readable::duration(seconds));
    let predictor = Predictor {
        resource: usage.measured_resource(&call.arg(1).text()?)?,
        bound: options.read("bound", Arg::finite)?,
        period,
        observation: options.read("observation", steps)?.unwrap_or(period),
        ratios,
        confidence: options.read("confidence", Arg::level)?.unwrap_or(0.95),
    };
    let Some(closure) = options.read("predictor", Arg::closure)? else {
        return give(predictor.predict(&usage, None)?);
    };
    let mut callbacks = Callbacks::new(call.context, [&closure]);
    let mut own = |host: &str, past: Record| {
        // A promise of less than nothing is no promise.
        let read = |value: &Dynamic| Ok(Arg { name: "the capacity", value }.finite()?.max(0.0));
        let activity = || format!("predicting for the host `{}`", words::shorten(host));
        callbacks.ask(&closure, None, [Dynamic::from(past)], activity, read)
    };
    let predicted = predictor.predict(&usage, Some(&mut own));
    give(callbacks.finish(predicted)?)
}
