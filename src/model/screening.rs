//! Which hosts' intervals could be independent draws from one distribution.

use rayon::prelude::*;

use crate::context::progress::Progress;
use crate::context::{Result, interrupt};
use crate::data::{Column, HostSamples, Table, Unit};
use crate::stats::hypothesis::{self, Test};
use crate::trace::{Host, State, Trace};

pub type OrderTest = fn(&[f64]) -> Result<Test>;

pub const TESTS: [(&str, OrderTest); 3] =
    [("runs", hypothesis::runs), ("runs_up_down", hypothesis::runs_up_down), ("kendall", hypothesis::kendall)];

/// One test on each host's complete values. Where it cannot be made, its cells are missing.
pub fn test_hosts(samples: &HostSamples, test: OrderTest) -> Result<Table> {
    let one = |sample: &crate::data::Durations| {
        let values = sample.complete();
        interrupt::check().map(|()| (values.len() as f64, test(&values).ok()))
    };
    let results: Vec<(f64, Option<Test>)> = samples.samples.par_iter().map(one).collect::<Result<_>>()?;
    let column = |read: fn(Test) -> f64| {
        Column::numbers(results.iter().map(|(_, test)| test.map_or(f64::NAN, read)), Unit::Plain)
    };
    Ok(Table::of([
        ("host", Column::Texts(samples.hosts.clone())),
        ("n", Column::numbers(results.iter().map(|(n, _)| *n), Unit::Count)),
        ("statistic", column(|test| test.statistic)),
        ("p_value", column(|test| test.p_value)),
    ]))
}

/// All three tests on both sequences of each host that has at least `least` complete values of each.
pub fn screen_hosts(trace: &Trace, least: usize, significance: f64) -> Result<Table> {
    let progress = Progress::start("screening hosts", trace.hosts().len() as u64);
    let screen = |host: &Host| {
        let complete = |state| {
            host.intervals()
                .filter(|interval| interval.state == state && interval.end_seen)
                .map(|interval| interval.length())
                .collect()
        };
        let sequences: [Vec<f64>; 2] = [State::Up, State::Down].map(complete);
        let enough = sequences.iter().all(|sequence| sequence.len() >= least);
        let p_value = |sequence: &[f64], test: OrderTest| {
            enough.then(|| test(sequence).ok()).flatten().map_or(f64::NAN, |test| test.p_value)
        };
        let p_values = sequences.each_ref().map(|sequence| TESTS.map(|(_, test)| p_value(sequence, test)));
        progress.advance(1).map(|()| (sequences.map(|sequence| sequence.len() as f64), enough, p_values))
    };
    let rows: Vec<_> = trace.hosts().par_iter().map(screen).collect::<Result<_>>()?;

    let mut table = Table::of([
        ("host", trace.host_names()),
        ("uptimes", Column::numbers(rows.iter().map(|(counts, ..)| counts[0]), Unit::Count)),
        ("downtimes", Column::numbers(rows.iter().map(|(counts, ..)| counts[1]), Unit::Count)),
        ("enough", Column::Flags(rows.iter().map(|(_, enough, _)| *enough).collect())),
    ]);
    for (side, state) in ["up", "down"].into_iter().enumerate() {
        for (test, (name, _)) in TESTS.iter().enumerate() {
            table = table.with_column(
                &format!("{state}_{name}"),
                Column::numbers(rows.iter().map(|(.., p_values)| p_values[side][test]), Unit::Plain),
            )?;
        }
    }
    table.with_column(
        "passed",
        Column::Flags(
            rows.iter().map(|(.., p_values)| p_values.iter().flatten().all(|&p| p >= significance)).collect(),
        ),
    )
}
