use rhai::Dynamic;

use super::clusters::as_vector;
use super::give;
use crate::context::{Result, bail, ensure, error, words};
use crate::data::{self, Unit, Vector};
use crate::model::{self, routing};
use crate::script::argument::{Arg, Fields};
use crate::script::call::{Call, LEVEL, Options, SEED};
use crate::script::callback::Callbacks;
use crate::script::convert::describe;
use crate::script::fault::Outcome;
use crate::script::function::Function;
use crate::script::option::{OptionDoc, names, option};
use crate::script::receivers::VIEW;
use crate::script::rule::Rule;
use crate::script::task;
use crate::sim::{
    AfterOutage, Behaviour, Broker, BrokerPolicy, BrokerView, BuiltInPolicy, Cluster, DivisibleJob, MOST_NODES,
    Routing, Service, Split, Workload,
};
use crate::stats::Stream;

const SERVICES: &[(&str, bool)] = &[("pinned", false), ("fluid", true)];
const AFTER_OUTAGE: &[(&str, AfterOutage)] = &[("resume", AfterOutage::Resume), ("restart", AfterOutage::Restart)];
const SPLITS: &[(&str, Split)] = &[("fluid", Split::Fluid), ("static", Split::Static)];
const REPLAYS: &[(&str, bool)] = &[("independent", false), ("aligned", true)];
const WORK: OptionDoc = option("work", "Seconds of work, summed over the nodes");
const NODES: &[OptionDoc] = &[
    option("nodes", "How many nodes"),
    option("up", "The law of a node's uptime"),
    option("down", "The law of its downtime"),
];
const JOB_DISTRIBUTIONS: &[OptionDoc] = &[
    option("arrivals", "The law of the time between jobs"),
    option("tasks", "Tasks per job, as a law or a number; rounded, and at least 1"),
    option("runtime", "Seconds of work per task, as a law or a number"),
];

pub const FUNCTIONS: &[Function] = &[
    Function::new(
        "kleinrock(options)",
        "The law of the time that volatile nodes take over divisible work, in the limit of many cycles per node.",
        "kleinrock(#{ work: hours(20000), nodes: 1211, up: gamma(0.34, hours(152)), down: exponential(hours(11)) })",
        |call| {
            let options = call.options()?;
            let (work, nodes) = (options.required("work")?.positive()?, options.required("nodes")?.positive()?);
            give(model::kleinrock(
                work,
                nodes,
                &options.required("up")?.distribution_or_number()?,
                &options.required("down")?.distribution_or_number()?,
            )?)
        },
    )
    .with_options(&[&[WORK], NODES]),
    Function::new(
        "simulate_job(options)",
        "The completion times of one divisible job, each run from nodes in equilibrium.",
        "simulate_job(#{ work: 1000, nodes: 20, up: exponential(10), down: exponential(5), runs: 100 }).mean()",
        simulate_job,
    )
    .with_options(&[
        &[WORK],
        NODES,
        &[
            option("trace", "A trace to drive the nodes, in place of the laws"),
            option(
                "replay",
                "\"independent\" (default) starts each node at its own point of the trace; \"aligned\" gives the \
                 nodes its first hosts, on one clock, so that they fail together as they did",
            )
            .among(|| names(REPLAYS)),
            option("runs", "How many runs; default 1000"),
            option(
                "split",
                "\"fluid\" (default), where nodes share the work as they go, or \"static\", where each gets an \
                 equal part",
            )
            .among(|| names(SPLITS)),
            SEED,
        ],
    ]),
    Function::new(
        "optimal_split(rates, arrival_rate)",
        "The share of jobs for each of several M/M/1 queues that minimises the mean response time.",
        "optimal_split([1, 4, 0.05, 2], 3)",
        |call| give(Vector::new(routing::optimal_split(&call.arg(0).vector()?, call.arg(1).positive()?)?, Unit::Share)),
    ),
    Function::new(
        "billiard_sequence(shares, n)",
        "n indices, each in its share and as evenly spaced as can be.",
        "billiard_sequence([0.5, 0.3, 0.2], 10)",
        |call| {
            let (mut billiard, n) = (routing::Billiard::new(&call.arg(0).vector()?)?, call.arg(1).count()?);
            data::check_size(n as f64, data::MOST_VALUES / 5, "indices")?;
            let next = |_| crate::context::interrupt::check().map(|()| billiard.next_index());
            give(as_vector(&(0..n).map(next).collect::<Result<Vec<_>>>()?))
        },
    ),
    Function::new(
        "generate_jobs(options)",
        "The jobs that `simulate_broker` would draw, as a table: `arrival`, `tasks`, and the mean `runtime` of each \
         job's tasks. Replayed, a job's tasks are equally long, which changes the result under pinned service.",
        "generate_jobs(#{ jobs: 3, arrivals: exponential(60), tasks: 10, runtime: exponential(30) })",
        |call| {
            let options = call.options()?;
            give(drawn_workload(&options, options.stream()?.child(0))?.table()?)
        },
    )
    .with_options(&[&[option("jobs", "How many jobs")], JOB_DISTRIBUTIONS, &[SEED]]),
    Function::new(
        "simulate_broker(options)",
        "Routes jobs to clusters of volatile nodes. It gives the `mean` completion time and its confidence interval \
         `ci`, which is [0, infinity] if the system is not `stable` or the run is `too_short` for one. It adds the \
         jobs left out as `warm_up`, the number of `batches`, each job's `times` and `waits`, and per cluster the \
         jobs `routed`, its `capacity` and its `load`.",
        "simulate_broker(#{ clusters: [#{ nodes: 4, up: exponential(50), down: exponential(5) }, #{ nodes: 2 }], \
         arrivals: exponential(10), tasks: 8, runtime: exponential(5), jobs: 2000 })",
        simulate_broker,
    )
    .with_options(&[
        &[
            option(
                "clusters",
                "An array of #{ nodes, up, down }, #{ nodes, trace }, or #{ nodes } for nodes that never fail. With \
                 `replay: \"aligned\"`, the hosts of a trace fail together as they did",
            ),
            option("jobs", "How many jobs, or a table of them with `arrival`, `tasks` and `runtime` (per task)"),
        ],
        JOB_DISTRIBUTIONS,
        &[
            option(
                "policy",
                "\"billiard\" (default), \"bernoulli\", \"random\", \"round_robin\", \"shortest_queue\", \
                 \"least_work\", a closure from the broker's view to a cluster's index, or #{ state, choose }, whose \
                 closure sees its state as `this`",
            )
            .among(|| names(&BuiltInPolicy::NAMES)),
            option("shares", "The shares for \"billiard\" or \"bernoulli\"; default those of `optimal_split`"),
            option(
                "service",
                "\"pinned\" (default), where a task stays on its node through outages, or \"fluid\", where a \
                 cluster is one steady server",
            )
            .among(|| names(SERVICES)),
            option("after_outage", "Whether a pinned task will \"resume\" (default) or \"restart\"")
                .among(|| names(AFTER_OUTAGE)),
            LEVEL,
            SEED,
        ],
    ]),
    Function::method(
        VIEW,
        "random(view)",
        "In a policy, a uniform draw from 0 to 1 from the policy's own stream. The view's fields are `job`, `time`, \
         `tasks`, and per cluster `capacity`, `queued`, `backlog` and `routed`.",
        "simulate_broker(#{ clusters: [#{ nodes: 1 }, #{ nodes: 1 }], arrivals: 2, tasks: 1, runtime: 1, jobs: 200, \
         policy: |s| floor(2 * s.random()) }).routed",
        |call| give(call.arg(0).native::<BrokerView>("the view that a policy is given")?.random()),
    ),
];

/// `get` finds the entries of a map that describes a cluster.
fn cluster<'a>(get: impl Fn(&'static str) -> Option<Arg<'a>>) -> Result<Cluster> {
    let nodes = get("nodes").ok_or_else(|| error!("`nodes` is missing"))?.positive_count()?;
    data::check_size(nodes as f64, MOST_NODES, "nodes")?;
    let is_aligned = get("replay").map(|replay| replay.choice(REPLAYS)).transpose()?;
    ensure!(is_aligned.is_none() || get("trace").is_some(), "`replay` goes with `trace`");
    let behaviour = match (get("up"), get("down"), get("trace")) {
        (None, None, None) => Behaviour::AlwaysUp,
        (Some(up), Some(down), None) => {
            Behaviour::of_distributions(up.distribution_or_number()?, down.distribution_or_number()?)?
        }
        (None, None, Some(trace)) if is_aligned == Some(true) => Behaviour::aligned(&trace.trace()?, nodes)?,
        (None, None, Some(trace)) => Behaviour::of_trace(&trace.trace()?)?,
        _ => bail!("give both `up` and `down`, or `trace` alone, or none of them for nodes that never fail"),
    };
    Ok(Cluster { nodes, behaviour })
}

fn clusters(given: Arg) -> Result<Vec<Cluster>> {
    let read = |(index, value): (usize, &Dynamic)| {
        Fields::among(Arg { name: "a cluster", value }, &["nodes", "up", "down", "trace", "replay", "name"])
            .and_then(|fields| cluster(|name| fields.get(name)))
            .map_err(|fault| fault.at(format!("cluster {index}")))
    };
    let clusters: Vec<Cluster> = given.items()?.iter().enumerate().map(read).collect::<Result<_>>()?;
    data::check_size(clusters.iter().map(|cluster| cluster.nodes as f64).sum(), MOST_NODES, "nodes").map(|()| clusters)
}

fn simulate_job(call: &Call) -> Outcome {
    let options = call.options()?;
    let split = options.read("split", |split| split.choice(SPLITS))?.unwrap_or(Split::Fluid);
    let job = DivisibleJob {
        cluster: cluster(|name| options.get(name))?,
        work: options.required("work")?.positive()?,
        split,
    };
    give(job.simulate(options.read("runs", Arg::positive_count)?.unwrap_or(1000), options.stream()?)?)
}

fn drawn_workload(options: &Options, stream: Stream) -> Result<Workload> {
    let [arrivals, tasks, runtime] =
        ["arrivals", "tasks", "runtime"].map(|key| options.required(key).and_then(Arg::distribution_or_number));
    Workload::from_distributions(options.required("jobs")?.positive_count()?, &arrivals?, &tasks?, &runtime?, stream)
}

fn workload(options: &Options, stream: Stream) -> Result<Workload> {
    let jobs = options.required("jobs")?;
    if jobs.is_number() {
        return drawn_workload(options, stream);
    }
    ensure!(
        options.get("arrivals").or(options.get("tasks")).is_none(),
        "a table of jobs has its own arrivals and tasks; leave those options out"
    );
    Workload::from_table(&jobs.table()?, options.read("runtime", Arg::distribution_or_number)?.as_ref(), stream)
        .map_err(|fault| fault.at("`jobs`"))
}

fn service(options: &Options) -> Result<Service> {
    let after_outage = options.read("after_outage", |choice| choice.choice(AFTER_OUTAGE))?;
    let is_fluid = options.read("service", |choice| choice.choice(SERVICES))?.unwrap_or(false);
    ensure!(!is_fluid || after_outage != Some(AfterOutage::Restart), "fluid service has no outages to restart after");
    Ok(if is_fluid { Service::Fluid } else { Service::Pinned(after_outage.unwrap_or(AfterOutage::Resume)) })
}

fn simulate_broker(call: &Call) -> Outcome {
    let options = call.options()?;
    let (stream, level) = (options.stream()?, options.level()?);
    let broker = Broker {
        clusters: clusters(options.required("clusters")?)?,
        service: service(&options)?,
        workload: workload(&options, stream.child(0))?,
        host_stream: stream.child(1),
        policy_stream: stream.child(2),
    };
    let shares = options.read("shares", Arg::vector)?.map(|shares| shares.to_vec());
    let name = options.get("policy").filter(|policy| policy.value.is_string()).map(Arg::text).transpose()?;
    let registered = name.as_ref().and_then(|name| task::session().policies.start(name));
    let built_in = match name.filter(|_| registered.is_none()) {
        Some(name) => Some(built_in_policy(&name)?),
        None => options.get("policy").is_none().then_some(BuiltInPolicy::Billiard),
    };
    ensure!(
        shares.is_none() || matches!(built_in, Some(BuiltInPolicy::Billiard | BuiltInPolicy::Bernoulli)),
        "`shares` goes with the policies \"billiard\" and \"bernoulli\""
    );
    if let Some(policy) = built_in {
        return give(broker.simulate(Routing::BuiltIn(policy, shares), level)?);
    }
    if let Some(mut policy) = registered {
        return give(broker.simulate(Routing::Custom(&mut *policy), level)?);
    }

    let rule =
        Rule::of(options.required("policy")?, "the policy", "a policy's name, a closure, or #{ state, choose }")?;
    let mut policy = ScriptPolicy { callbacks: Callbacks::new(call.context, [&rule.closure]), rule };
    let result = broker.simulate(Routing::Custom(&mut policy), level);
    give(policy.callbacks.finish(result)?)
}

fn built_in_policy(name: &str) -> Result<BuiltInPolicy> {
    let found = BuiltInPolicy::NAMES.iter().find(|(known, _)| known.eq_ignore_ascii_case(name));
    found.map(|(_, policy)| *policy).ok_or_else(|| {
        let registered = task::session().policies.names();
        let known = names(&BuiltInPolicy::NAMES).into_iter().chain(registered.iter().map(String::as_str));
        error!("{}", words::unknown("`policy` called", name, known))
    })
}

struct ScriptPolicy<'a> {
    callbacks: Callbacks<'a>,
    rule: Rule,
}

impl BrokerPolicy for ScriptPolicy<'_> {
    fn choose(&mut self, view: BrokerView) -> Result<usize> {
        let (job, clusters) = (view.job, view.capacity.len());
        let read = |answer: &Dynamic| {
            let index = Arg { name: "", value: answer }.count().ok().filter(|&index| index < clusters);
            index.ok_or_else(|| {
                error!("the policy returned {}, not a cluster's index from 0 to {}", describe(answer), clusters - 1)
            })
        };
        let activity = || format!("the policy was choosing a cluster for job {job}");
        self.rule.ask(&mut self.callbacks, [Dynamic::from(view)], activity, read)
    }
}
