//! Months, weeks and the like, and what happened in each.

use jiff::civil::Date;
use jiff::tz::TimeZone;
use jiff::{Span, Timestamp};

use super::outages::Outage;
use super::{Host, State, Trace, Window};
use crate::context::{Result, ensure, error};
use crate::data::{self, Column, DAY, Durations, Record, Table, Unit, Value, readable};
use crate::stats::KaplanMeier;

const MOST_PERIODS: usize = 1_000_000;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum PeriodKind {
    Day,
    Week,
    Month,
    Quarter,
    Year,
}

impl PeriodKind {
    pub const NAMES: [(&'static str, Self); 5] = [
        ("day", Self::Day),
        ("week", Self::Week),
        ("month", Self::Month),
        ("quarter", Self::Quarter),
        ("year", Self::Year),
    ];

    /// Its length in a log that has no calendar.
    fn days(self) -> f64 {
        [1.0, 7.0, 30.0, 90.0, 365.0][self as usize]
    }

    /// The first day of the period that holds a date, and the step to the next.
    fn start(self, date: Date) -> std::result::Result<(Date, Span), jiff::Error> {
        let step = Span::new();
        Ok(match self {
            Self::Day => (date, step.days(1)),
            Self::Week => (date.checked_sub(step.days(date.weekday().to_monday_zero_offset()))?, step.weeks(1)),
            Self::Month => (date.first_of_month(), step.months(1)),
            Self::Quarter => (Date::new(date.year(), (date.month() - 1) / 3 * 3 + 1, 1)?, step.months(3)),
            Self::Year => (date.first_of_year(), step.years(1)),
        })
    }

    fn name(self, first: Date) -> String {
        match self {
            Self::Day => first.to_string(),
            Self::Week => first.strftime("%G-W%V").to_string(),
            Self::Month => first.strftime("%Y-%m").to_string(),
            Self::Quarter => format!("{}-Q{}", first.year(), (first.month() + 2) / 3),
            Self::Year => first.year().to_string(),
        }
    }
}

/// Periods that follow each other without a gap.
#[derive(Debug)]
pub struct NamedPeriods {
    names: Vec<String>,
    edges: Vec<f64>,
}

impl NamedPeriods {
    /// All that the window touches.
    pub fn of_kind(kind: PeriodKind, window: Window, zone: &TimeZone) -> Result<Self> {
        let length = kind.days() * DAY;
        let count = (window.length() / length).ceil();
        data::check_size(count, MOST_PERIODS, "periods")?;
        if window.time_unit() == Unit::Date {
            return Self::of_calendar(kind, window, zone).map_err(|cause| error!("{cause}"));
        }
        Ok(Self {
            names: (1..=count as usize)
                .map(|number| format!("{} {number}", PeriodKind::NAMES[kind as usize].0))
                .collect(),
            edges: (0..=count as usize).map(|index| window.from + index as f64 * length).collect(),
        })
    }

    fn of_calendar(kind: PeriodKind, window: Window, zone: &TimeZone) -> std::result::Result<Self, jiff::Error> {
        let (mut first, step) = kind.start(zone.to_datetime(Timestamp::from_second(window.from as i64)?).date())?;
        let mut periods = Self { names: Vec::new(), edges: Vec::new() };
        loop {
            let edge = zone.to_timestamp(first.at(0, 0, 0, 0))?.as_second() as f64;
            periods.edges.push(edge);
            if edge >= window.to {
                return Ok(periods);
            }
            periods.names.push(kind.name(first));
            first = first.checked_add(step)?;
        }
    }

    pub fn between(edges: &[f64]) -> Result<Self> {
        data::check_size(edges.len() as f64, MOST_PERIODS, "periods")?;
        ensure!(
            edges.len() > 1 && edges.iter().all(|edge| edge.is_finite()) && edges.is_sorted_by(|a, b| a < b),
            "the edges of the periods must be at least two times, in rising order"
        );
        let names = edges[..edges.len() - 1].iter().map(|&edge| readable::instant(edge)).collect();
        Ok(Self { names, edges: edges.to_vec() })
    }

    /// A trace can end with a failure, which then belongs to the period that ends there too.
    fn containing(&self, time: f64, window: Window) -> Option<usize> {
        let begun = self.edges.partition_point(|&edge| edge <= time && edge < window.to);
        begun.checked_sub(1).filter(|&period| period < self.names.len())
    }

    /// The host-seconds in each period. An interval costs the same however many periods it covers.
    fn time_in(&self, spans: impl Iterator<Item = [f64; 2]>) -> Vec<f64> {
        let (edges, count) = (&self.edges, self.names.len());
        let (mut time, mut covering) = (vec![0.0; count], vec![0_i64; count + 1]);
        for span in spans {
            let [start, end] = span.map(|time| time.clamp(edges[0], edges[count]));
            let [first, last] = [start, end].map(|time| edges[1..count].partition_point(|&edge| edge <= time));
            time[first] += end.min(edges[first + 1]) - start;
            if last > first {
                time[last] += end - edges[last];
                covering[first + 1] += 1;
                covering[last] -= 1;
            }
        }
        let mut hosts = 0;
        for period in 0..count {
            hosts += covering[period];
            time[period] += hosts as f64 * (edges[period + 1] - edges[period]);
        }
        time
    }
}

impl Trace {
    /// A failure within `repeat` seconds of its host's last repair is a repeat failure.
    pub(crate) fn by_period(&self, periods: &NamedPeriods, repeat: f64) -> Result<Table> {
        let [up, down] = [State::Up, State::Down].map(|state| {
            let intervals = self.hosts.iter().flat_map(Host::intervals).filter(|interval| interval.state == state);
            periods.time_in(intervals.map(|interval| [interval.start, interval.end]))
        });
        let mut failures: Vec<Vec<Outage>> = vec![Vec::new(); periods.names.len()];
        for outage in self.hosts.iter().flat_map(Host::outages).filter(|outage| outage.interval.is_failure()) {
            if let Some(period) = periods.containing(outage.interval.start, self.window) {
                failures[period].push(outage);
            }
        }
        let has_repairs = self.has_repairs();
        let row = |(period, failures): (usize, &Vec<Outage>)| {
            let (start, end, up, down) = (periods.edges[period], periods.edges[period + 1], up[period], down[period]);
            let covered = (end.min(self.window.to) - start.max(self.window.from)).max(0.0) / (end - start);
            let repairs = failures.iter().map(|outage| (outage.interval.length(), !outage.interval.end_seen));
            let repairs = Durations::from_pairs(repairs, Unit::Seconds);
            let ended = repairs.complete().len();
            let curve = (has_repairs && ended > 0).then(|| KaplanMeier::new(&repairs, 0.95)).transpose()?;
            let repair = |read: &dyn Fn(&KaplanMeier) -> Option<f64>| {
                Value::Number(curve.as_ref().and_then(read).unwrap_or(f64::NAN), Unit::Seconds)
            };
            let rate = if up > 0.0 { failures.len() as f64 / up } else { f64::NAN };
            let repeats = failures.iter().filter(|outage| outage.since_repair <= repeat).count();
            Ok(Record::new()
                .with("start", Value::Number(start, self.time_unit()))
                .with("end", Value::Number(end, self.time_unit()))
                .with("covered", Value::Number(covered, Unit::Share))
                .with("failures", Value::count(failures.len()))
                .with("repeats", Value::count(repeats))
                .with("up", Value::seconds(up))
                .with("down", Value::seconds(down))
                .with("rate", Value::Number(rate, Unit::PerSecond))
                .with("availability", Value::Number(if has_repairs { up / (up + down) } else { f64::NAN }, Unit::Share))
                .with("mean_repair", repair(&|curve| Some(curve.restricted_mean(curve.longest()))))
                .with("median_repair", repair(&|curve| curve.quantile(0.5)))
                .with("p90_repair", repair(&|curve| curve.quantile(0.9)))
                .with("open_repairs", Value::count(failures.len() - ended)))
        };
        let figures = Table::from_rows(&failures.iter().enumerate().map(row).collect::<Result<Vec<_>>>()?);
        let names = ("period", Column::texts(periods.names.iter().map(String::as_str)));
        Ok(Table::of([names].into_iter().chain(figures.columns().map(|(name, column)| (name, column.clone())))))
    }
}
