//! Which hosts each job ran on. Many jobs have the same hosts, so each distinct list is held once.

use rustc_hash::FxHashMap;

use super::log::{JobLog, texts};
use crate::context::{Result, ensure, interrupt};
use crate::data::hostlist::Hostlist;
use crate::data::{MOST_VALUES, Text, check_size};
use crate::trace::MOST_HOSTS;

/// The lists of a table's rows, with hosts as positions in [`Allocations::names`].
#[derive(Debug, Default)]
pub struct Allocations {
    pub names: Vec<Text>,
    pub positions: FxHashMap<Text, u32>,
    /// Each is sorted, and has no host twice.
    lists: Vec<Box<[u32]>>,
    list_of_job: Vec<u32>,
}

impl Allocations {
    pub fn of(log: &JobLog) -> Result<Self> {
        ensure!(log.table.find("hosts").is_some(), "the jobs have no column `hosts`; add NodeList to sacct's columns");
        let hosts = texts(&log.table, "hosts")?;
        // As in a trace from sacctmgr, the hosts of several clusters are named `cluster/node`.
        let clusters = log.table.find("cluster").map(|_| texts(&log.table, "cluster")).transpose()?;
        let clusters = clusters.filter(|clusters| clusters.iter().any(|cluster| *cluster != clusters[0]));
        let (mut all, mut known, mut listed) = (Self::default(), FxHashMap::default(), 0);
        for (job, text) in hosts.iter().enumerate() {
            let cluster = clusters.as_ref().map(|clusters| &*clusters[job]);
            let list = *known.entry((cluster, &**text)).or_insert(all.lists.len());
            all.list_of_job.push(list as u32);
            if list == all.lists.len() {
                let hostlist = Hostlist::parse(text).map_err(|fault| fault.at(format_args!("row {job}")))?;
                ensure!(hostlist.count() > 0, "the job in row {job} has no `hosts`");
                listed += hostlist.count();
                check_size(listed as f64, MOST_VALUES, "hosts in the jobs' distinct lists")?;
                all.add(&hostlist, cluster);
                check_size(all.names.len() as f64, MOST_HOSTS, "hosts")?;
                interrupt::check()?;
            }
        }
        Ok(all)
    }

    fn add(&mut self, hostlist: &Hostlist, cluster: Option<&str>) {
        let mut list = Vec::with_capacity(hostlist.count());
        hostlist.each(|name| match cluster {
            Some(cluster) => list.push(self.position(&format!("{cluster}/{name}"))),
            None => list.push(self.position(name)),
        });
        list.sort_unstable();
        list.dedup();
        self.lists.push(list.into());
    }

    fn position(&mut self, name: &str) -> u32 {
        self.positions.get(name).copied().unwrap_or_else(|| {
            let (name, position) = (Text::from(name), self.names.len() as u32);
            self.positions.insert(name.clone(), position);
            self.names.push(name);
            position
        })
    }

    pub fn hosts(&self, job: usize) -> &[u32] {
        &self.lists[self.list_of_job[job] as usize]
    }
}

/// The other way round: which jobs each host ran.
pub struct JobsOfHosts {
    lists_of_host: Vec<Vec<u32>>,
    /// As places in `order`.
    jobs_of_list: Vec<Vec<u32>>,
    order: Vec<usize>,
}

impl JobsOfHosts {
    pub fn new(log: &JobLog, allocations: &Allocations) -> Self {
        let mut lists_of_host = vec![Vec::new(); allocations.names.len()];
        for (list, hosts) in allocations.lists.iter().enumerate() {
            hosts.iter().for_each(|&host| lists_of_host[host as usize].push(list as u32));
        }
        let (mut jobs_of_list, order) = (vec![Vec::new(); allocations.lists.len()], log.in_order_of_start());
        for (place, &job) in order.iter().enumerate() {
            jobs_of_list[allocations.list_of_job[job] as usize].push(place as u32);
        }
        Self { lists_of_host, jobs_of_list, order }
    }

    /// In order of start.
    pub fn of(&self, host: u32) -> Vec<usize> {
        let lists = self.lists_of_host[host as usize].iter();
        let mut places: Vec<u32> = lists.flat_map(|&list| &self.jobs_of_list[list as usize]).copied().collect();
        places.sort_unstable();
        places.into_iter().map(|place| self.order[place as usize]).collect()
    }
}
