//! A trace as the fleet model sees it: failures, and uptime by the time since the last repair.

use rayon::prelude::*;

use crate::trace::{CauseId, Host, Interval, State, Trace, Window};

/// Hosts are summed in blocks of a fixed size, so that the number of threads does not change the rounding.
pub const HOSTS_PER_BLOCK: usize = 256;

/// How finely the calendar is fitted.
pub const CELLS: usize = 400;

#[derive(Debug, Clone, Copy)]
pub struct Failure {
    pub time: f64,
    pub host: u32,
    pub cause: CauseId,
    /// The time since the host's last repair, if it has had one.
    pub age: Option<f64>,
    pub repair: f64,
    pub is_repaired: bool,
    /// The chance that it was the host's own, and not part of a shock.
    pub own: f64,
    /// Whether the host had been seen up for some time. If not, the failure says nothing of any rate.
    pub was_at_risk: bool,
    /// Its repair was that of its shock, and says nothing of its cause.
    pub has_shared_repair: bool,
}

impl Failure {
    /// How much it counts towards its host's hazard.
    pub fn weight(&self) -> f64 {
        if self.was_at_risk { self.own } else { 0.0 }
    }
}

/// Which outages end in a repair that restarts a host's clock.
#[derive(Debug, Clone, Default)]
pub struct Repairs {
    /// The host and the start of each outage that does not, in order.
    passed_over: Vec<(u32, f64)>,
}

impl Repairs {
    pub fn apart_from_shocks(failures: &[Failure]) -> Self {
        let of_shocks = failures.iter().filter(|failure| failure.own <= 0.5);
        let mut passed_over = Vec::from_iter(of_shocks.map(|failure| (failure.host, failure.time)));
        passed_over.sort_by_key(|outage| outage.0);
        Self { passed_over }
    }

    pub fn count_shocks(&self) -> bool {
        self.passed_over.is_empty()
    }

    /// Gives each interval of a host with the time of its last repair, if it has had one. No failure is assumed in
    /// unknown time.
    pub fn along<'a>(&'a self, trace: &'a Trace, host: usize) -> impl Iterator<Item = (Interval, Option<f64>)> + 'a {
        let first = self.passed_over.partition_point(|outage| (outage.0 as usize) < host);
        let (mut passed_over, mut repaired, mut is_in_repair) = (&self.passed_over[first..], None, false);
        trace.hosts()[host].intervals().map(move |interval| {
            if is_in_repair {
                repaired = Some(interval.start);
            }
            is_in_repair = interval.state == State::Down;
            if interval.is_failure() && passed_over.first() == Some(&(host as u32, interval.start)) {
                (passed_over, is_in_repair) = (&passed_over[1..], false);
            }
            (interval, repaired)
        })
    }

    /// In order of time, which is the same whichever repairs count.
    pub fn failures_of(&self, trace: &Trace) -> Vec<Failure> {
        let mut failures = Vec::new();
        for host in 0..trace.hosts().len() {
            let mut was_at_risk = false;
            for (interval, repaired) in self.along(trace, host) {
                was_at_risk |= interval.state == State::Up && interval.length() > 0.0;
                failures.extend(interval.is_failure().then(|| Failure {
                    time: interval.start,
                    host: host as u32,
                    cause: interval.cause,
                    age: repaired.map(|repaired| interval.start - repaired),
                    repair: interval.length(),
                    is_repaired: interval.end_seen,
                    own: 1.0,
                    was_at_risk,
                    has_shared_repair: false,
                }));
            }
        }
        failures.par_sort_by(|a, b| a.time.total_cmp(&b.time));
        failures
    }

    /// The same failures, with their ages by these repairs.
    pub fn aged(&self, failures: &[Failure], trace: &Trace) -> Vec<Failure> {
        failures
            .iter()
            .zip(self.failures_of(trace))
            .map(|(&failure, aged)| Failure { age: aged.age, ..failure })
            .collect()
    }
}

/// The states of a host that have a rate of their own.
#[derive(Debug, Clone)]
pub struct Classes {
    pub steps: Vec<f64>,
    /// If not, hosts not yet seen to fail are with those past the last step.
    pub has_unseen: bool,
    pub repairs: Repairs,
}

impl Classes {
    pub fn len(&self) -> usize {
        self.steps.len() + 1 + usize::from(self.has_unseen)
    }

    pub fn at(&self, age: Option<f64>) -> usize {
        age.map_or(self.len() - 1, |age| self.steps.partition_point(|&step| step <= age))
    }

    /// Joins a class to the one after it.
    pub fn join(&mut self, class: usize) {
        if class < self.steps.len() {
            self.steps.remove(class);
        } else {
            self.has_unseen = false;
        }
    }

    /// Cuts a stretch of uptime where its class changes.
    pub fn split(&self, [mut from, to]: [f64; 2], repaired: Option<f64>, mut visit: impl FnMut(usize, [f64; 2])) {
        let Some(repaired) = repaired else { return visit(self.len() - 1, [from, to]) };
        for class in self.at(Some(from - repaired))..=self.steps.len() {
            let end = self.steps.get(class).map_or(to, |step| (repaired + step).clamp(from, to));
            visit(class, [from, end]);
            if end >= to {
                return;
            }
            from = end;
        }
    }

    fn split_uptimes(&self, trace: &Trace, host: usize, mut visit: impl FnMut(usize, [f64; 2])) {
        let uptimes = self.repairs.along(trace, host).filter(|(interval, _)| interval.state == State::Up);
        uptimes.for_each(|(up, repaired)| self.split([up.start, up.end], repaired, &mut visit));
    }
}

/// A window cut into equal cells.
#[derive(Debug, Clone, Copy)]
pub struct Grid {
    pub from: f64,
    pub width: f64,
    pub cells: usize,
}

impl Grid {
    pub fn over(window: Window, cells: usize) -> Self {
        Self { from: window.from, width: window.length() / cells as f64, cells }
    }

    /// The cell of a time, and how far into it the time lies, from 0 to 1.
    #[inline]
    pub fn place(self, time: f64) -> (usize, f64) {
        let position = (time - self.from) / self.width;
        let cell = (position as i32).clamp(0, self.cells as i32 - 1);
        (cell as usize, position - f64::from(cell))
    }

    pub fn middle(self, cell: usize) -> f64 {
        self.from + (cell as f64 + 0.5) * self.width
    }
}

/// A factor of the hazard that all hosts share, and that is constant in each cell.
#[derive(Debug, Clone)]
pub struct Factor {
    pub grid: Grid,
    pub values: Vec<f64>,
    sums_before: Vec<f64>,
}

impl Factor {
    pub fn new(grid: Grid, values: Vec<f64>) -> Self {
        let sums_before = values.iter().scan(0.0, |sum, value| Some(std::mem::replace(sum, *sum + value))).collect();
        Self { grid, values, sums_before }
    }

    #[inline]
    pub fn integral(&self, span: [f64; 2]) -> f64 {
        let [from, to] = span.map(|time| {
            let (cell, part) = self.grid.place(time);
            self.sums_before[cell] + part * self.values[cell]
        });
        (to - from).max(0.0) * self.grid.width
    }
}

/// Weighted time in each cell of a grid, kept as differences so that a long span costs no more than a short one.
pub struct Cover {
    grid: Grid,
    changes: Vec<f64>,
}

impl Cover {
    pub fn new(grid: Grid) -> Self {
        Self { grid, changes: vec![0.0; grid.cells + 1] }
    }

    #[inline]
    pub fn add(&mut self, [from, to]: [f64; 2], weight: f64) {
        for (time, weight) in [(from, weight), (to, -weight)] {
            let (cell, part) = self.grid.place(time);
            self.changes[cell] += weight * (1.0 - part);
            self.changes[cell + 1] += weight * part;
        }
    }

    pub fn by_cell(&self) -> Vec<f64> {
        let sums = self.changes[..self.grid.cells].iter().scan(0.0, |sum, change| {
            *sum += change;
            Some(f64::max(*sum, 0.0) * self.grid.width)
        });
        sums.collect()
    }
}

/// Own failures and uptime, with a row for each host and a column for each class.
pub struct Tallies {
    pub classes: usize,
    pub failures: Vec<f64>,
    /// Each second counts as the calendar's factor does.
    pub exposure: Vec<f64>,
}

impl Tallies {
    pub fn of(trace: &Trace, failures: &[Failure], classes: &Classes, factor: &Factor) -> Self {
        let (width, hosts) = (classes.len(), trace.hosts());
        let (mut counts, mut exposure) = (vec![0.0; hosts.len() * width], vec![0.0; hosts.len() * width]);
        for failure in failures {
            counts[failure.host as usize * width + classes.at(failure.age)] += failure.weight();
        }
        exposure.par_chunks_mut(width).enumerate().with_min_len(HOSTS_PER_BLOCK).for_each(|(host, row)| {
            classes.split_uptimes(trace, host, |class, span| row[class] += factor.integral(span));
        });
        Self { classes: width, failures: counts, exposure }
    }

    pub fn hosts(&self) -> usize {
        self.failures.len() / self.classes
    }

    /// A host's failures and exposure.
    pub fn row(&self, host: usize) -> [&[f64]; 2] {
        [&self.failures, &self.exposure].map(|all| &all[host * self.classes..][..self.classes])
    }

    /// Each class's failures and exposure, over some hosts.
    pub fn totals(&self, is_counted: impl Fn(usize) -> bool) -> [Vec<f64>; 2] {
        let hosts = || (0..self.hosts()).filter(|&host| is_counted(host));
        [0, 1]
            .map(|side| (0..self.classes).map(|class| hosts().map(|host| self.row(host)[side][class]).sum()).collect())
    }
}

/// For each class and cell, the uptime of the hosts, each times its weight.
pub fn uptime_by_cell(trace: &Trace, classes: &Classes, weights: &[f64], grid: Grid) -> Vec<Vec<f64>> {
    let hosts_per_block = HOSTS_PER_BLOCK.max(trace.hosts().len() / 64);
    let of_block = |(block, weights): (usize, &[f64])| {
        let mut covers = Vec::from_iter((0..classes.len()).map(|_| Cover::new(grid)));
        for (host, &weight) in (block * hosts_per_block..).zip(weights) {
            classes.split_uptimes(trace, host, |class, span| covers[class].add(span, weight));
        }
        Vec::from_iter(covers.iter().map(Cover::by_cell))
    };
    let blocks: Vec<_> = weights.par_chunks(hosts_per_block).enumerate().map(of_block).collect();
    let total = |class: usize, cell: usize| blocks.iter().map(|block| block[class][cell]).sum();
    (0..classes.len()).map(|class| (0..grid.cells).map(|cell| total(class, cell)).collect()).collect()
}

/// The seconds for which hosts were watched in each cell, and those for which they were up.
pub fn watched_and_up(trace: &Trace, grid: Grid) -> [Vec<f64>; 2] {
    let [mut watched, mut up] = [Cover::new(grid), Cover::new(grid)];
    for interval in trace.hosts().iter().flat_map(Host::intervals) {
        watched.add([interval.start, interval.end], 1.0);
        up.add([interval.start, interval.end], f64::from(interval.state == State::Up));
    }
    [watched.by_cell(), up.by_cell()]
}
