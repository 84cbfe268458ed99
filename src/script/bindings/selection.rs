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
    "How to treat a lost probe: let it \"fail\" the requirement (default), \"carry\" the last value forward, or count \
     the time as \"unknown\"",
)
.among(|| names(LOST_PROBES));
const RULE: &[OptionDoc] = &[
    option("history", "The seconds of recent samples that decide whether a host becomes eligible; default 20 steps"),
    option(
        "margin",
        "The number of standard deviations by which the mean of the history must clear each bound; default 2",
    ),
    option("tolerate", "The seconds for which probes may fail in a row without ending an eligible period; default 0"),
    LOST,
    option(
        "leave",
        "What ends an eligible period: the current \"sample\" failing the requirement (default), or the \"mean\" of \
         the history failing it",
    )
    .among(|| names(LEAVING)),
];

pub const FUNCTIONS: &[Function] = &[
    Function::method(
        USAGE,
        "eligibility(usage, requirement, options?)",
        "Finds when each host is eligible, which means that it has reliably met a resource requirement. The \
         requirement maps each resource to #{ at_least } for a free amount, or to #{ at_most } for an amount in use. \
         Returns a trace in which a host is up while it is eligible. The cause of each outage is what ended the \
         eligible period. The attribute `goodness` is the share of a host's probes that met the requirement while it \
         was eligible.",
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
        "Returns a trace in which a host is up whenever its current sample meets a resource requirement. Unlike \
         `eligibility`, it ignores the host's history.",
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
        "Finds which resources keep hosts from being eligible. For each resource, it returns the number of `probes` at \
         which that resource was the only obstacle, and its `share` of all such probes.",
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
        "Returns a trace in which a host counts as up only once it has proved stable. An uptime counts after it has \
         lasted `wait` seconds, or from its start if the previous uptime was longer than `previous`.",
        on_usage!("eligibility(#{ cpu: #{ at_least: 2 } }).profiled().summary()"),
        |call| give(call.arg(0).trace()?.profiled(profile(&call.options()?, 5.0 * MINUTE)?)),
    )
    .with_options(&[&[option("wait", "The seconds that an uptime must last before it counts; default 300"), PREVIOUS]]),
    Function::method(
        USAGE,
        "select_nodes(usage, requirement, options?)",
        "Selects the hosts that are eligible at the end of the data, best first. Returns a table with each `host`, \
         whether it is `profiled` (has proved stable), how long it has been eligible (`eligible_for`), its \
         `eligible_share` of the time, and the `reason`.",
        on_usage!("select_nodes(#{ cpu: #{ at_least: 2 }, memory: #{ at_least: 4e9 } }, #{ count: 2 })"),
        select_nodes,
    )
    .with_options(&[
        &[
            option(
                "count",
                "The number of hosts to select, with a warning if fewer are eligible; default all that are eligible",
            ),
            option(
                "all",
                "Whether to list the other hosts too, each with the reason why it is not eligible. This adds the \
                 column `eligible`; default false",
            ),
            option(
                "rank",
                "A closure that scores an eligible host, where higher is better. It is given the `host`, `profiled`, \
                 `eligible_for`, `eligible_share`, its earlier `periods`, and its `headroom`. Headroom is the smallest \
                 margin by which it clears a bound, as a share of that bound. By default profiled hosts come first, \
                 and then those that have been eligible longest",
            ),
            option(
                "wait",
                "The seconds for which a host must be eligible to count as profiled; default the length of the history",
            ),
            PREVIOUS,
        ],
        RULE,
    ]),
    Function::method(
        TRACE,
        "replay_placement(trace, options?)",
        "Simulates a service that runs on a random host that is up, and migrates when that host goes down. Returns the \
         mean number of `migrations` and its confidence interval `ci`. It also returns the shares of time in which the \
         service was `served` and was `waiting` for a host, and the `span` of time simulated. `std/selection` uses it \
         to compare ways of selecting hosts.",
        on_usage!("eligibility(#{ cpu: #{ at_least: 2 } }).replay_placement()"),
        replay_placement,
    )
    .with_options(&[&[
        option(
            "stay_while",
            "A second trace. The service stays on a host while that host is up in it; default the first trace",
        ),
        option("delay", "The seconds between the end of a stay and the service's move; default 0"),
        option("served_while", "A trace that says when a host really delivers the service; default `stay_while`"),
        option("from", "The time at which the service starts; default the start of the trace"),
        option("to", "The time at which the service ends; default the end of the trace"),
        option("runs", "The number of runs, which differ in the hosts chosen; default 200"),
        LEVEL,
        SEED,
    ]]),
    Function::method(
        USAGE,
        "predict_capacity(usage, resource, options?)",
        "Predicts how much of a resource each host will have free in the next period, as a lower bound at a given \
         confidence. The table `next` has the predictions for the period after the data, and `predictions` has all \
         earlier ones. The fields `published` and `calibrated` score two prediction rules on the past. Each has the \
         observed `miss_rate`, the miss rate `expected`, the `rank` of the past change that the rule uses, the number \
         of predictions `judged`, and the number that were `zeros`.",
        on_usage!(r#"predict_capacity("cpu", #{ confidence: 0.9 }).next"#),
        predict_capacity,
    )
    .with_options(&[&[
        option(
            "period",
            "The length in seconds of the period whose mean is predicted; default 60, or the step if that is longer",
        ),
        option(
            "observation",
            "The seconds just before that period whose mean is the prediction's starting point; default the period",
        ),
        option("history", "The seconds of past changes on which the prediction is based; default 30 periods"),
        option(
            "confidence",
            "The probability, from 0 to 1, that a host has at least the predicted amount; default 0.95. An \
             array of them gives an array of results, and is quicker than a call for each",
        ),
        option(
            "bound",
            "The limit of a resource that is measured as an amount in use. The free amount is this limit minus the use",
        ),
        option(
            "predictor",
            "A prediction rule of your own, which adds a score and columns named `own`. It is a closure that returns \
             the capacity to promise. It is given the `current` mean, the `confidence`, the `means` of the periods in \
             the history, and the `ratios` of each to the mean before it, both oldest first. It is called wherever the \
             built-in rules can predict",
        ),
    ]]),
];

const PREVIOUS: OptionDoc = option(
    "previous",
    "A host need not wait if its previous period lasted longer than this many seconds; default six times `wait`",
);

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
        confidences: options.read("confidence", |arg| arg.one_or_many(|one| one.level()))?.unwrap_or(vec![0.95]),
    };
    let is_one = options.get("confidence").is_none_or(Arg::is_number);
    let give_results = |mut results: Vec<Record>| {
        if is_one { give(results.remove(0)) } else { Ok(results.into_iter().map(Dynamic::from).collect()) }
    };
    let Some(closure) = options.read("predictor", Arg::closure)? else {
        return give_results(predictor.predict(&usage, None)?);
    };
    let mut callbacks = Callbacks::new(call.context, [&closure]);
    let mut own = |host: &str, past: Record| {
        // A promise of less than nothing is no promise.
        let read = |value: &Dynamic| Ok(Arg { name: "the capacity", value }.finite()?.max(0.0));
        let activity = || format!("predicting for the host `{}`", words::shorten(host));
        callbacks.ask(&closure, None, [Dynamic::from(past)], activity, read)
    };
    let predicted = predictor.predict(&usage, Some(&mut own));
    give_results(callbacks.finish(predicted)?)
}
