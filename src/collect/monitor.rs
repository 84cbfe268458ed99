//! Polls node exporters in rounds, and appends what each has free.

use std::collections::HashSet;
use std::path::PathBuf;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use super::exporter::{self, Counters, Loss, Target};
use super::log_file::LogFile;
use super::poller::{Poller, most_connections};
use crate::context::progress::Progress;
use crate::context::{Result, bail, error, interrupt};
use crate::data::check_size;
use crate::formats::recordings::MONITOR_COLUMNS;

const MOST_NODES: usize = 5000;

#[derive(Debug)]
pub struct Monitor {
    pub file: PathBuf,
    pub targets: Vec<Target>,
    pub every: Duration,
    /// `None` goes on until it is stopped.
    pub length: Option<Duration>,
}

/// What a user would want to hear of as it happens.
#[derive(Debug)]
pub enum News<'a> {
    Started,
    /// The limit on open files allows only so many probes at once.
    Throttled {
        at_once: usize,
    },
    Lost {
        host: &'a str,
        why: &'a str,
    },
    Back {
        host: &'a str,
    },
    Recorded {
        lost: usize,
    },
}

#[derive(Debug, Default)]
struct Node {
    last: Option<Counters>,
    /// Why the last probe was lost, if it was.
    status: Option<String>,
}

impl Monitor {
    pub fn run(&self, tell: &mut dyn FnMut(News)) -> Result<()> {
        check_size(self.targets.len() as f64, MOST_NODES, "nodes")?;
        let mut names = HashSet::new();
        if let Some(twice) = self.targets.iter().find(|target| !names.insert(&target.name)) {
            bail!("{} is named twice", twice.name);
        }
        let mut log = LogFile::open(&self.file, &MONITOR_COLUMNS)?;
        // The rest of a round is left for writing it.
        let agent = exporter::agent(self.every.mul_f64(0.8).min(Duration::from_secs(30)));
        let mut nodes: Vec<Node> = self.targets.iter().map(|_| Node::default()).collect();
        tell(News::Started);
        let at_once = most_connections().min(self.targets.len());
        if at_once < self.targets.len() {
            tell(News::Throttled { at_once });
        }
        let poller = Poller { agent, targets: self.targets.as_slice().into(), at_once };

        // A rate takes two readings, so the first round gives no rows.
        let mut tick = now() + self.every / 2;
        self.round(&poller, &mut nodes, tick, tell)?;
        let rounds = self.length.map(|length| length.div_duration_f64(self.every).round().max(1.0) as u64);
        let progress = rounds.map(|rounds| Progress::start("monitoring", rounds));
        for _ in 0..rounds.unwrap_or(u64::MAX) {
            tick = self.wait_for_tick_after(tick)?;
            let rows = self.round(&poller, &mut nodes, tick, tell)?;
            log.append(&rows, &[1])?;
            tell(News::Recorded { lost: nodes.iter().filter(|node| node.status.is_some()).count() });
            progress.as_ref().map_or(Ok(()), |progress| progress.advance(1))?;
        }
        Ok(())
    }

    /// Rounds fall on whole multiples of `every`, so that a restart keeps to the same steps.
    fn wait_for_tick_after(&self, last: Duration) -> Result<Duration> {
        const PATIENCE: Duration = Duration::from_millis(50);
        let every = self.every.as_nanos();
        let after = |time: Duration| Duration::from_nanos(((time.as_nanos() / every + 1) * every) as u64);
        loop {
            interrupt::check()?;
            // Rounds that are long past, as after the machine has slept, are not made up for.
            let tick = after(last.max(now().saturating_sub(self.every / 4)));
            match tick.checked_sub(now()) {
                Some(left) => std::thread::sleep(left.min(PATIENCE)),
                None => return Ok(tick),
            }
        }
    }

    fn round(
        &self,
        poller: &Poller,
        nodes: &mut [Node],
        tick: Duration,
        tell: &mut dyn FnMut(News),
    ) -> Result<Vec<Vec<String>>> {
        let time =
            jiff::Timestamp::from_millisecond(tick.as_millis() as i64).map_err(|cause| error!("{cause}"))?.to_string();
        let mut rows = Vec::new();
        for ((target, node), fetched) in self.targets.iter().zip(nodes).zip(poller.fetch_all()?) {
            let host = target.name.as_str();
            let mut values = [None; 3];
            match fetched {
                Ok(counters) => {
                    // A mean over a long silence would say little of the present.
                    let earlier = node.last.as_ref().filter(|last| counters.taken - last.taken < 5 * self.every);
                    let free_cores = earlier.and_then(|earlier| counters.free_cores(earlier));
                    // A cache that repeats a reply says nothing of the time since.
                    let is_repeat = earlier.is_some_and(|earlier| counters.repeats(earlier));
                    let network = earlier.filter(|_| !is_repeat).and_then(|earlier| counters.network_use(earlier));
                    values = [
                        free_cores.map(|cores| (cores * 1e4).round() / 1e4),
                        counters.free_memory,
                        network.map(f64::round),
                    ];
                    if !is_repeat {
                        node.last = Some(counters);
                    }
                    if node.status.take().is_some() {
                        tell(News::Back { host });
                    }
                }
                Err(Loss { status, detail }) => {
                    if node.status.replace(status).is_none() {
                        tell(News::Lost { host, why: &detail });
                    }
                }
            }
            let [cpu, memory, network] = values.map(|value| value.map_or(String::new(), |value| value.to_string()));
            rows.push(vec![
                time.clone(),
                host.into(),
                cpu,
                memory,
                network,
                node.status.clone().unwrap_or("ok".into()),
            ]);
        }
        Ok(rows)
    }
}

fn now() -> Duration {
    SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default()
}
