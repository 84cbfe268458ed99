//! Which hosts' intervals could be independent draws from one distribution.

use rayon::prelude::*;

use crate::context::progress::Progress;
use crate::context::{Result, interrupt};
use crate::data::{Column, Durations, HostSamples, Table, Unit};
use crate::stats::hypothesis::{self, Test};
use crate::trace::{Host, State, Trace};

pub type OrderTest = fn(&[f64]) -> Result<Test>;

pub const TESTS: [(&str, OrderTest); 3] =
    [("runs", hypothesis::runs), ("runs_up_down", hypothesis::runs_up_down), ("kendall", hypothesis::kendall)];

/// A user's tests, by their place in a list: given a host's name and values, the result, or `None` if there is none.
/// They are called from one thread, in a fixed order.
pub type OwnTests<'a> = &'a mut dyn FnMut(usize, &str, Vec<f64>) -> Result<Option<Test>>;

/// One test on each host's complete values, or with `None` the user's first. Where it cannot be made, its cells are
/// missing.
pub fn test_hosts(samples: &HostSamples, test: Option<OrderTest>, own: OwnTests) -> Result<Table> {
    let results: Vec<Option<Test>> = match test {
        Some(test) => {
            let one = |sample: &Durations| interrupt::check().map(|()| test(&sample.complete()).ok());
            samples.samples.par_iter().map(one).collect::<Result<_>>()?
        }
        None => {
            let hosts = samples.hosts.iter().zip(samples.samples.iter());
            hosts.map(|(host, sample)| own(0, host, sample.complete().to_vec())).collect::<Result<_>>()?
        }
    };
    let column =
        |read: fn(Test) -> f64| Column::numbers(results.iter().map(|test| test.map_or(f64::NAN, read)), Unit::Plain);
    let sizes = samples.samples.iter().map(|sample| (sample.len() - sample.censored().count()) as f64);
    Ok(Table::of([
        ("host", Column::Texts(samples.hosts.clone())),
        ("n", Column::numbers(sizes, Unit::Count)),
        ("statistic", column(|test| test.statistic)),
        ("p_value", column(|test| test.p_value)),
    ]))
}

#[derive(Debug)]
pub struct Screen {
    /// Each with its name. `None` stands for the user's own test of that place.
    pub tests: Vec<(String, Option<OrderTest>)>,
    /// The fewest complete values of each state that a host needs to be tested.
    pub least: usize,
    pub significance: f64,
}

const SIDES: [(&str, State); 2] = [("up", State::Up), ("down", State::Down)];

struct Screened {
    counts: [usize; 2],
    is_enough: bool,
    /// For each side, a p-value for each test.
    p_values: [Vec<f64>; 2],
}

fn complete_lengths(host: &Host, state: State) -> Vec<f64> {
    let mut lengths = Vec::with_capacity(host.stored_changes().div_ceil(2));
    let complete = host.intervals().filter(|interval| interval.state == state && interval.end_seen);
    complete.for_each(|interval| lengths.push(interval.length()));
    lengths
}

impl Screen {
    /// Every test on the uptimes and on the downtimes of each host that has enough of both.
    pub fn apply(&self, trace: &Trace, own: OwnTests) -> Result<Table> {
        let progress = Progress::start("screening hosts", trace.hosts().len() as u64);
        let screen = |host| progress.advance(1).map(|()| self.by_built_in_tests(host));
        // Long-lived hosts take far longer than others, and may all have similar names.
        let mut rows: Vec<Screened> = trace.hosts().par_iter().with_max_len(256).map(screen).collect::<Result<_>>()?;
        for test in (0..self.tests.len()).filter(|&test| self.tests[test].1.is_none()) {
            for (host, row) in trace.hosts().iter().zip(&mut rows).filter(|(_, row)| row.is_enough) {
                for (p_values, (_, state)) in row.p_values.iter_mut().zip(SIDES) {
                    let found = own(test, &host.name, complete_lengths(host, state))?;
                    p_values[test] = found.map_or(f64::NAN, |found| found.p_value);
                }
            }
        }

        let count = |side: usize| Column::numbers(rows.iter().map(|row| row.counts[side] as f64), Unit::Count);
        let mut table = Table::of([
            ("host", trace.host_names()),
            ("uptimes", count(0)),
            ("downtimes", count(1)),
            ("enough", Column::Flags(rows.iter().map(|row| row.is_enough).collect())),
        ]);
        for (side, (state, _)) in SIDES.into_iter().enumerate() {
            for (test, (name, _)) in self.tests.iter().enumerate() {
                let p_values = Column::numbers(rows.iter().map(|row| row.p_values[side][test]), Unit::Plain);
                table = table.with_column(&format!("{state}_{name}"), p_values)?;
            }
        }
        let passes = |row: &Screened| row.is_enough && row.p_values.iter().flatten().all(|&p| p >= self.significance);
        table.with_column("passed", Column::Flags(rows.iter().map(passes).collect()))
    }

    fn by_built_in_tests(&self, host: &Host) -> Screened {
        let sequences = SIDES.map(|(_, state)| complete_lengths(host, state));
        let is_enough = sequences.iter().all(|sequence| sequence.len() >= self.least);
        let p_values = sequences.each_ref().map(|sequence| {
            let results = self.tests.iter().map(|(_, test)| test.filter(|_| is_enough)?(sequence).ok());
            results.map(|result| result.map_or(f64::NAN, |result| result.p_value)).collect()
        });
        Screened { counts: sequences.map(|sequence| sequence.len()), is_enough, p_values }
    }
}
