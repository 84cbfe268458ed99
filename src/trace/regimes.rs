//! For each host, a level that holds for a while and is then drawn again, by distributions that may change at weekends.

use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;

use super::calendar::covers;
use super::{MOST_HOSTS, Window, numbered_names};
use crate::context::{Result, interrupt};
use crate::data::{Column, Table, Unit, check_size};
use crate::stats::series::RegimeDistributions;
use crate::stats::{Distribution, Stream};

const MOST_REGIMES: usize = 50_000_000;

#[derive(Debug)]
pub struct Regimes {
    /// What each host's name starts with.
    pub name: String,
    pub hosts: usize,
    pub window: Window,
    pub usual: RegimeDistributions,
    /// Other distributions for regimes that start within these periods.
    pub special: Option<(Vec<Window>, RegimeDistributions)>,
}

impl Regimes {
    pub fn generate(&self, stream: Stream) -> Result<Table> {
        check_size(self.hosts as f64, MOST_HOSTS, "hosts")?;
        let mean_length =
            self.usual.lengths.iter().map(Distribution::mean).sum::<f64>() / self.usual.lengths.len() as f64;
        check_size((self.hosts as f64 * self.window.length() / mean_length).round(), MOST_REGIMES, "regimes")?;
        let generated = AtomicUsize::new(0);
        let of_host = |host: usize| {
            let (rng, mut now, mut rows) = (&mut stream.rng(host), self.window.from, Vec::new());
            while now < self.window.to {
                let special = self.special.as_ref().filter(|(periods, _)| covers(periods, now));
                let RegimeDistributions { lengths, levels } =
                    special.map_or(&self.usual, |(_, distributions)| distributions);
                let end = self.window.to.min(now + lengths[rows.len() % lengths.len()].draw(rng));
                rows.push([now, end, levels[rows.len() % levels.len()].draw(rng)]);
                now = end;
                // A very skewed distribution can give far more regimes than its mean suggests.
                if rows.len().is_multiple_of(1 << 12) {
                    interrupt::check()?;
                    check_size(generated.fetch_add(1 << 12, Ordering::Relaxed) as f64, MOST_REGIMES, "regimes")?;
                }
            }
            Ok(rows)
        };
        let rows: Vec<Vec<[f64; 3]>> = (0..self.hosts).into_par_iter().map(of_host).collect::<Result<_>>()?;
        let name = numbered_names(&self.name, self.hosts);
        let names = rows.iter().enumerate().flat_map(|(host, own)| std::iter::repeat_n(name(host), own.len()));
        let column = |index: usize, unit| Column::numbers(rows.iter().flatten().map(|row| row[index]), unit);
        let time = self.window.time_unit();
        Ok(Table::of([
            ("host", Column::texts(names)),
            ("start", column(0, time)),
            ("end", column(1, time)),
            ("level", column(2, Unit::Plain)),
        ]))
    }
}
