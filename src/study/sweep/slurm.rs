//! Slurm's commands, as a sweep needs them. No shell reads anything that is passed to them.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io::ErrorKind;
use std::path::Path;
use std::process::{Command, Stdio};

use serde::{Deserialize, Serialize};

use crate::context::{Result, ensure, error};
use crate::formats::on_disk;
use crate::report::text;
use crate::study::{Listener, News};

/// The CPUs that Slurm has granted, if this process is part of a job. Not every cluster enforces them.
pub fn granted_cpus() -> Option<usize> {
    let count = |name| std::env::var(name).ok()?.parse().ok().filter(|&count: &usize| count > 0);
    ["SLURM_CPUS_PER_TASK", "SLURM_CPUS_ON_NODE"].into_iter().filter_map(count).min()
}

/// Returns what it printed, on standard output and on standard error.
fn call(program: &str, arguments: impl IntoIterator<Item = impl Into<OsString>>) -> Result<(String, String)> {
    let mut command = Command::new(program);
    command.args(arguments.into_iter().map(Into::into)).stdin(Stdio::null()).current_dir(on_disk("."));
    // A user's defaults for these could hide the job, or make cancelling ask questions.
    let is_default =
        |name: &OsString| ["SQUEUE_", "SCANCEL_"].iter().any(|start| name.to_string_lossy().starts_with(start));
    for name in std::env::vars_os().map(|(name, _)| name).filter(is_default).chain(["SBATCH_WAIT".into()]) {
        command.env_remove(name);
    }
    // Ctrl-C must not end `sbatch` between submitting a job and naming it.
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    let output = command.output().map_err(|cause| match cause.kind() {
        ErrorKind::NotFound => error!("--slurm needs Slurm's `{program}`, which is not on the PATH"),
        _ => error!("cannot start `{program}`: {cause}"),
    })?;
    let [said, complaint] =
        [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).trim().to_owned());
    ensure!(output.status.success(), "`{program}` failed: {complaint}");
    Ok((said, complaint))
}

/// Refuses the options of `sbatch` that would take the array or the waiting out of our hands.
pub fn check_options(options: &[String]) -> Result<()> {
    for option in options {
        let name = option.split('=').next().unwrap_or_default();
        let is_array = name == "--array" || name.starts_with("-a");
        ensure!(!is_array, "the sweep makes its own array; shape it with --tasks and --at-once");
        ensure!(
            !["--wrap", "--wait", "-W"].contains(&name),
            "the sweep runs its own script and waits for it, so it cannot pass on {name}"
        );
    }
    Ok(())
}

/// An option of `sbatch` less its `--quiet`, which would hide the job's number from the sweep.
pub fn without_quiet(option: &str) -> Option<String> {
    let is_flags = option.strip_prefix('-').is_some_and(|flags| flags.chars().all(|flag| "HOQsv".contains(flag)));
    // Long options may be cut short, as long as they stay distinct.
    let is_quiet = option.len() > "--q".len() && "--quiet".starts_with(option);
    let rest = if is_flags { option.replace('Q', "") } else { option.into() };
    (!is_quiet && (rest != "-" || option == "-")).then_some(rest)
}

/// The most tasks that one array may have, on the cluster that these options of `sbatch` choose.
pub fn array_limit(options: &[String]) -> Result<usize> {
    let mut words = options.iter();
    let cluster = std::iter::from_fn(|| {
        let word = words.next()?.as_str();
        let joined = word.strip_prefix("--clusters=").or(word.strip_prefix("-M"));
        Some(if ["-M", "--clusters"].contains(&word) { words.next().map(String::as_str) } else { joined })
    });
    let cluster =
        cluster.flatten().last().and_then(|names| names.split(',').next()).map(|name| format!("--clusters={name}"));
    let limit = limit_in(&call("scontrol", cluster.into_iter().chain(["show".into(), "config".into()]))?.0);
    ensure!(limit > 0, "this cluster allows no job arrays; submit jobs that each run the sweep with --shard I/N");
    Ok(limit)
}

fn limit_in(config: &str) -> usize {
    const SLURMS_DEFAULT: usize = 1001;
    let setting =
        |name: &str| config.lines().filter_map(|line| line.split_once('=')).find(|(key, _)| key.trim() == name);
    let size = setting("MaxArraySize").and_then(|(_, size)| size.trim().parse().ok()).unwrap_or(SLURMS_DEFAULT);
    let scheduling = setting("SchedulerParameters").map_or("", |(_, all)| all).to_lowercase();
    let tasks = scheduling.split(',').find_map(|one| one.trim().strip_prefix("max_array_tasks=")?.parse().ok());
    size.min(tasks.unwrap_or(size))
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Job {
    pub id: u64,
    cluster: Option<String>,
}

/// How many of a job's tasks are in each state.
#[derive(Debug, Default)]
pub struct Queue {
    states: BTreeMap<String, usize>,
    is_live: bool,
}

impl Queue {
    pub fn is_live(&self) -> bool {
        self.is_live
    }

    pub fn describe(&self) -> String {
        self.states.iter().map(|(state, count)| format!("{count} {state}")).collect::<Vec<_>>().join(", ")
    }
}

impl Job {
    pub fn submit(arguments: Vec<OsString>, tell: Listener) -> Result<Self> {
        let (said, remarks) = call("sbatch", std::iter::once("--parsable".into()).chain(arguments))?;
        remarks.lines().for_each(|line| tell(News::Notice(&text::safe(line))));
        // A site's own wrapper may print more.
        let named = said.lines().rev().find_map(|line| {
            let mut parts = line.trim().split(';');
            Some(Self { id: parts.next()?.parse().ok()?, cluster: parts.next().map(String::from) })
        });
        named.ok_or_else(|| {
            let said = if said.is_empty() { String::new() } else { format!(" ({said})") };
            error!("`sbatch` named no job{said}; `squeue --me` shows whether it submitted one all the same")
        })
    }

    fn on_cluster(&self) -> Option<String> {
        self.cluster.as_ref().map(|name| format!("--clusters={name}"))
    }

    /// Slurm uses a number again in time, so a job counts as ours only if it runs our script.
    pub fn queue(&self, script: &Path) -> Result<Queue> {
        const ENDED: [&str; 10] = [
            "BOOT_FAIL",
            "CANCELLED",
            "COMPLETED",
            "DEADLINE",
            "FAILED",
            "NODE_FAIL",
            "OUT_OF_MEMORY",
            "PREEMPTED",
            "REVOKED",
            "TIMEOUT",
        ];
        let options = ["--noheader", "--all", "--array", "--states=all", "--format=task|%T|%r|%o"].map(String::from);
        let listed =
            match call("squeue", options.into_iter().chain([format!("--jobs={}", self.id)]).chain(self.on_cluster())) {
                Err(fault) if fault.to_string().contains("Invalid job id") => return Ok(Queue::default()),
                listed => listed?.0,
            };
        let mut queue = Queue::default();
        if !listed.contains(&*script.to_string_lossy()) {
            return Ok(queue);
        }
        for line in listed.lines() {
            let ["task", state, reason, ..] = line.split('|').collect::<Vec<_>>()[..] else { continue };
            queue.is_live |= !ENDED.contains(&state);
            let why = if state == "PENDING" && reason != "None" { format!(" ({reason})") } else { String::new() };
            *queue.states.entry(state.to_lowercase().replace('_', " ") + why.as_str()).or_default() += 1;
        }
        Ok(queue)
    }

    pub fn cancel(&self) -> Result<()> {
        call("scancel", self.on_cluster().into_iter().chain([self.id.to_string()])).map(drop)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quiet_is_taken_out_of_the_options_however_it_is_spelt() {
        let options = ["--quiet", "--qui", "-Q", "-HQ", "--qos=Q", "-q", "Q", "-pQ"];
        assert_eq!(Vec::from_iter(options.into_iter().filter_map(without_quiet)), ["-H", "--qos=Q", "-q", "Q", "-pQ"]);
    }

    #[test]
    fn the_array_limit_is_the_lower_of_slurms_two() {
        assert_eq!(limit_in("MaxArraySize            = 5001\nSchedulerParameters     = (null)"), 5001);
        assert_eq!(
            limit_in("MaxArraySize = 100001\nSchedulerParameters = defer,max_array_tasks=300,bf_window=60"),
            300
        );
        assert_eq!(limit_in("MaxArraySize = 0"), 0);
    }
}
