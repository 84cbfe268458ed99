use super::give;
use crate::context::Result;
use crate::data::MINUTE;
use crate::data::hostlist::Hostlist;
use crate::model::jobs::{JobLog, link_outages, mttf_by_size, suspect_hosts};
use crate::script::argument::Arg;
use crate::script::call::{Call, LEVEL, Options};
use crate::script::function::Function;
use crate::script::option::{OptionDoc, option};
use crate::script::receivers::TABLE;

const TO: OptionDoc = option("to", "Takes the log as it stood at this time, in seconds; default all of it");

pub const FUNCTIONS: &[Function] = &[
    Function::new(
        "expand_hosts(text)",
        "The names in one of Slurm's lists of hosts, as an array. A list may have at most 1,000,000.",
        r#"expand_hosts("gpu[08-10,12],login")"#,
        |call| {
            let (text, mut names) = (call.arg(0).text()?, rhai::Array::new());
            Hostlist::parse(&text)?.each(|name| names.push(name.into()));
            give(names)
        },
    ),
    Function::method(
        TABLE,
        "link_outages(jobs, trace, options?)",
        "Which outage killed which job of Slurm's. It gives the `jobs` with four more columns: whether a node `killed` \
         each, the `failed_hosts`, the `outage_start` and its `cause`. It also gives the `outages`, with the \
         `jobs_killed` by each. A job was killed if its state is NODE_FAIL or BOOT_FAIL, or if it failed as one of its \
         hosts went down, unless outages of that cause follow finished jobs as often, as a planned drain does. It \
         warns if the two logs seem to have different names or clocks.",
        r#"read_jobs("examples/sacct.txt").link_outages(read_trace("examples/sacctmgr.txt")).outages.head(3)"#,
        |call| {
            let within = call.options()?.read("within", Arg::finite_not_negative)?.unwrap_or(10.0 * MINUTE);
            give(link_outages(&call.arg(0).table()?, &call.arg(1).trace()?, within)?)
        },
    )
    .with_options(&[&[option(
        "within",
        "How many seconds may lie between a job's end and the outage's start, either way; default 600",
    )]]),
    Function::method(
        TABLE,
        "mttf_by_size(jobs, options?)",
        "How long Slurm's jobs run before a node kills them. A row for each `size`, in powers of two, gives its mean \
         `nodes`, `jobs`, how many were `killed`, their `runtime` in all, and the `mttf` with a confidence interval \
         from `low` to `high`. Other jobs are censored. `predicted` is the mean time to failure if all nodes failed \
         independently at one rate. The column `killed`, or else the state, says which jobs a node killed.",
        r#"read_jobs("examples/sacct.txt").mttf_by_size().select(["size", "killed", "mttf", "low", "high"])"#,
        |call| {
            let options = call.options()?;
            give(mttf_by_size(&log(call, &options)?, options.level()?)?)
        },
    )
    .with_options(&[&[TO, LEVEL]]),
    Function::method(
        TABLE,
        "suspect_hosts(jobs, options?)",
        "A table of the hosts that are in more killed or failed jobs than their use explains, most certain first: \
         `host`, its `jobs`, `killed` and `expected_killed`, `failed` and `expected_failed`, the end of the `latest` \
         such job, `p_value`, and `q_value`, which allows for testing every host. Retries and repeat failures are not \
         counted. `alternatives` lists hosts that share so many of those jobs that one of them could be the bad one \
         instead. The jobs from `link_outages` give a far sharper test, since they say which host went down.",
        r#"read_jobs("examples/sacct.txt").suspect_hosts()"#,
        |call| {
            let options = call.options()?;
            let false_discoveries = options.read("false_discoveries", Arg::share)?.unwrap_or(0.05);
            give(suspect_hosts(&log(call, &options)?, false_discoveries)?)
        },
    )
    .with_options(&[&[
        option("false_discoveries", "The share of the hosts named that may be so by chance; default 0.05"),
        TO,
    ]]),
];

fn log(call: &Call, options: &Options) -> Result<JobLog> {
    JobLog::new(&call.arg(0).table()?, options.read("to", Arg::finite)?.unwrap_or(f64::INFINITY))
}
