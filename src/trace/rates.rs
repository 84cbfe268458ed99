//! Failure rates over time, with confidence intervals.

use super::over_time::Periods;
use super::summary::{NO_CAUSE, column_name};
use super::{Activity, Host, Interval, PERIODS, State, Trace};
use crate::context::{Result, interrupt};
use crate::data::{Column, Record, Table, Unit, Value};
use crate::stats::dispersion::Dispersion;
use crate::stats::hypothesis::{Period, student_critical, trend};
use crate::stats::poisson_interval;
use crate::stats::special::normal_critical;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum RateInterval {
    /// Exact if failures are independent.
    Poisson,
    /// Widened by how much the failures cluster.
    Robust,
}

/// The activity of each cause or group of hosts in each period.
struct Series {
    keys: Option<Column>,
    periods: Periods,
    activity: Vec<Vec<Activity>>,
}

impl Trace {
    /// Failures per second of uptime in each period.
    pub(crate) fn failure_rate(&self, every: f64, by: Option<&str>, method: RateInterval, level: f64) -> Result<Table> {
        const COLUMNS: [&str; 7] = ["start", "end", "failures", "exposure", "rate", "low", "high"];
        let series = self.series(every, by)?;
        let dispersions = match method {
            RateInterval::Poisson => vec![1.0; series.activity.len()],
            RateInterval::Robust => self.dispersions(&series, by, level)?,
        };
        let (periods, mut rows) = (series.periods, Vec::new());
        for (activity, dispersion) in series.activity.iter().zip(dispersions) {
            for (index, period) in activity.iter().enumerate() {
                let [low, high] = poisson_interval(period.failures, dispersion, level)?;
                let per_second = |count: f64| {
                    Value::measured(if period.up > 0.0 { count / period.up } else { f64::NAN }, Unit::PerSecond)
                };
                let cells = [
                    Value::Number(periods.edge(index), self.time_unit()),
                    Value::Number(periods.edge(index + 1), self.time_unit()),
                    Value::count(period.failures),
                    Value::seconds(period.up),
                    per_second(period.failures as f64),
                    per_second(low),
                    per_second(high),
                ];
                rows.push(COLUMNS.into_iter().zip(cells).collect::<Record>());
            }
            interrupt::check()?;
        }
        let rates = Table::with_columns(&COLUMNS, &rows);
        let Some((by, keys)) = by.zip(series.keys) else { return Ok(rates) };
        let keys = keys.pick(&(0..rows.len()).map(|row| row / periods.count).collect::<Vec<_>>());
        let name = column_name(by, COLUMNS.into_iter());
        Ok(Table::of(
            [(name.as_str(), keys)].into_iter().chain(rates.columns().map(|(name, column)| (name, column.clone()))),
        ))
    }

    /// For each series, the factor on a Poisson count's variance, raised for its own uncertainty.
    fn dispersions(&self, series: &Series, by: Option<&str>, level: f64) -> Result<Vec<f64>> {
        let attribute = by.filter(|&by| by != "cause");
        // A few long periods cannot show their own scatter, so it is built up from shorter ones and from the hosts.
        let (shorter, hosts) = if series.periods.count <= PERIODS {
            let groups =
                attribute.map_or_else(|| Ok(vec![self.all_positions()]), |by| self.groups_by(by).map(|all| all.1))?;
            (Some(self.series(self.window.length() / PERIODS as f64, by)?), self.scatter_in(&groups, series.periods))
        } else {
            (None, None)
        };
        let steps: Vec<Steps> = shorter.as_ref().unwrap_or(series).activity.iter().map(|all| Steps::of(all)).collect();
        // A rack that had no burst could have had its neighbour's. Causes differ in kind, so each stands alone.
        let pooled = attribute.map_or(0.0, |_| {
            steps.iter().map(|own| own.squares).sum::<f64>() / steps.iter().map(|own| own.if_poisson).sum::<f64>()
        });
        let of_series = |steps: &Steps| {
            let own = steps.dispersion();
            let Dispersion { factor, freedom } =
                Dispersion { factor: own.factor.max(pooled), ..own }.and_over_hosts(hosts);
            let for_uncertainty = (student_critical(level, freedom)? / normal_critical(level)).powi(2);
            Ok(1.0 + (factor - 1.0) * for_uncertainty)
        };
        steps.iter().map(of_series).collect()
    }

    fn series(&self, every: f64, by: Option<&str>) -> Result<Series> {
        let all = || self.hosts.iter().flat_map(Host::intervals);
        match by {
            None => {
                let periods = Periods::new(self.window, every, 1)?;
                Ok(Series { keys: None, periods, activity: vec![periods.activity(all())] })
            }
            Some("cause") => {
                self.require_causes()?;
                let periods = Periods::new(self.window, every, self.causes.len() + 1)?;
                let exposure: Vec<Activity> = periods.activity(all().filter(|interval| interval.state == State::Up));
                let mut by_cause = vec![exposure; self.causes.len() + 1];
                for failure in all().filter(Interval::is_failure) {
                    let cause = failure.cause.index().unwrap_or(self.causes.len());
                    by_cause[cause][periods.containing(failure.start)].failures += 1;
                }
                let names = self.causes.iter().cloned().chain([NO_CAUSE.into()]);
                let occurs = |activity: &[Activity]| activity.iter().any(|period| period.failures > 0);
                let (names, activity): (Vec<_>, Vec<_>) =
                    names.zip(by_cause).filter(|(_, activity)| occurs(activity)).unzip();
                Ok(Series { keys: Some(Column::texts(names)), periods, activity })
            }
            Some(attribute) => {
                let (keys, groups) = self.groups_by(attribute)?;
                let periods = Periods::new(self.window, every, groups.len())?;
                let activity = groups.iter().map(|hosts| self.activity_of(hosts, periods)).collect();
                Ok(Series { keys: Some(keys), periods, activity })
            }
        }
    }
}

/// How unevenly neighbouring periods share their failures. Unlike the scatter about one rate, a trend hardly raises it.
#[derive(Debug, Default)]
struct Steps {
    squares: f64,
    if_poisson: f64,
    count: usize,
}

impl Steps {
    fn of(activity: &[Activity]) -> Self {
        let watched: Vec<&Activity> = activity.iter().filter(|period| period.up > 0.0).collect();
        let mut steps = Self::default();
        for pair in watched.windows(2) {
            let (failures, share) =
                ((pair[0].failures + pair[1].failures) as f64, pair[0].up / (pair[0].up + pair[1].up));
            steps.squares += (pair[0].failures as f64 - share * failures).powi(2);
            steps.if_poisson += failures * share * (1.0 - share);
            steps.count += 1;
        }
        steps
    }

    fn dispersion(&self) -> Dispersion {
        const FEWEST: usize = 4;
        if self.count < FEWEST || self.if_poisson <= 0.0 {
            return Dispersion::POISSON;
        }
        // Each period is in two steps, so three steps are worth two independent ones.
        Dispersion { factor: self.squares / self.if_poisson, freedom: 2.0 * self.count as f64 / 3.0 }
    }
}

impl Trace {
    /// `every` is the length of a period.
    pub(crate) fn trend_test(&self, every: Option<f64>, level: f64) -> Result<Record> {
        let every = every.unwrap_or(self.window.length() / PERIODS as f64);
        let rates = self.failure_rate(every, None, RateInterval::Poisson, level)?;
        trend(&Period::all_in(&rates)?, self.scatter_of_trends(), level)
    }
}
