//! Totals of a trace: overall, by host, by attribute and by cause.

use std::sync::Arc;

use rayon::prelude::*;

use super::{Activity, Host, State, Trace, Window};
use crate::context::{Result, ensure, error, words};
use crate::data::{self, Column, Record, Table, Unit, Value};
use crate::stats::describe;

/// Names a failure for which the log gives no cause.
pub(super) const NO_CAUSE: &str = "(none)";

#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Totals {
    hosts: usize,
    failures: usize,
    up: f64,
    down: f64,
    unknown: f64,
}

type Measure = (&'static str, Unit, fn(&Totals) -> f64);

const MEASURES: [Measure; 8] = [
    ("hosts", Unit::Count, |totals| totals.hosts as f64),
    ("failures", Unit::Count, |totals| totals.failures as f64),
    ("up", Unit::Seconds, |totals| totals.up),
    ("down", Unit::Seconds, |totals| totals.down),
    ("unknown", Unit::Seconds, |totals| totals.unknown),
    ("availability", Unit::Share, |totals| totals.up / (totals.up + totals.down)),
    ("mttf", Unit::Seconds, |totals| totals.up / totals.failures as f64),
    (
        "mttr",
        Unit::Seconds,
        |totals| if totals.failures == 0 { f64::NAN } else { totals.down / totals.failures as f64 },
    ),
];

impl Totals {
    fn of(host: &Host, window: Window) -> Self {
        let mut totals = Self { hosts: 1, ..Self::default() };
        let mut known_until = window.from;
        host.intervals().for_each(
            #[inline(always)]
            |interval| {
                let is_up = interval.state == State::Up;
                totals.up += if is_up { interval.length() } else { 0.0 };
                totals.down += if is_up { 0.0 } else { interval.length() };
                totals.failures += usize::from(interval.is_failure());
                totals.unknown += interval.start - known_until;
                known_until = interval.end;
            },
        );
        totals.unknown += window.to - known_until;
        totals
    }

    fn plus(self, other: &Self) -> Self {
        Self {
            hosts: self.hosts + other.hosts,
            failures: self.failures + other.failures,
            up: self.up + other.up,
            down: self.down + other.down,
            unknown: self.unknown + other.unknown,
        }
    }
}

/// The key column, then the measures that `keep` accepts.
fn tabulate(key: (&str, Column), rows: &[Totals], keep: impl Fn(&str) -> bool) -> Table {
    let measures = MEASURES.iter().filter(|(name, ..)| keep(name));
    let columns = measures.map(|(name, unit, measure)| (*name, Column::numbers(rows.iter().map(measure), *unit)));
    Table::of([key].into_iter().chain(columns))
}

/// An attribute's name as a column beside `taken`.
pub(super) fn column_name<'a>(attribute: &str, mut taken: impl Iterator<Item = &'a str>) -> String {
    if taken.any(|name| name == attribute) { format!("host.{attribute}") } else { attribute.into() }
}

impl Trace {
    fn totals_by_host(&self) -> Arc<[Totals]> {
        let work = || self.hosts.par_iter().map(|host| Totals::of(host, self.window)).collect::<Vec<_>>().into();
        self.hosts.known().totals.or_work_out(work)
    }

    fn totals(&self) -> Totals {
        self.totals_by_host().iter().fold(Totals::default(), Totals::plus)
    }

    /// False if there are outages and none has any length, as in a log of failure times or a life table.
    pub(crate) fn has_repairs(&self) -> bool {
        let mut outages =
            self.hosts.iter().flat_map(Host::intervals).filter(|interval| interval.state == State::Down).peekable();
        outages.peek().is_none() || outages.any(|outage| outage.length() > 0.0)
    }

    /// What `summary()` gives in a script: `hosts`, `failures`, `availability`, `mttf`, `mttr` and more.
    pub fn summary(&self) -> Record {
        let totals = self.totals();
        MEASURES.iter().map(|(name, unit, measure)| (*name, Value::measured(measure(&totals), *unit))).collect()
    }

    /// For each list of periods, the summary of `during`, less hosts and unknown time. One pass serves them all.
    pub(crate) fn summaries_during(&self, parts: &[Vec<Window>]) -> Vec<Record> {
        let mut edges =
            describe::into_sorted(parts.iter().flatten().flat_map(|period| [period.from, period.to]).collect());
        edges.dedup();
        let activity = self.activity_between(&edges);
        let summary = |periods: &Vec<Window>| {
            let position = |time: f64| edges.partition_point(|&edge| edge < time);
            let mut totals = Totals::default();
            for stretch in periods.iter().flat_map(|period| &activity[position(period.from)..position(period.to)]) {
                let Activity { up, down, failures } = *stretch;
                totals = totals.plus(&Totals { up, down, failures, ..Totals::default() });
            }
            let measures = MEASURES.iter().filter(|(name, ..)| !["hosts", "unknown"].contains(name));
            measures.map(|(name, unit, measure)| (*name, Value::measured(measure(&totals), *unit))).collect()
        };
        parts.iter().map(summary).collect()
    }

    pub(crate) fn summary_by(&self, by: &str) -> Result<Table> {
        if by == "cause" {
            return self.summary_by_cause();
        }
        let (keys, groups) = self.groups_by(by)?;
        let by_host = self.totals_by_host();
        let total = |hosts: &Vec<usize>| hosts.iter().map(|&host| &by_host[host]).fold(Totals::default(), Totals::plus);
        let name = column_name(by, MEASURES.iter().map(|(name, ..)| *name));
        Ok(tabulate((&name, keys), &groups.iter().map(total).collect::<Vec<_>>(), |_| true))
    }

    /// The distinct values of an attribute, sorted, and the hosts that have each.
    pub(crate) fn groups_by(&self, attribute: &str) -> Result<(Column, Vec<Vec<usize>>)> {
        if attribute == "host" {
            return Ok((self.host_names(), (0..self.hosts.len()).map(|host| vec![host]).collect()));
        }
        let choices = self.attributes.names().chain(["host", "cause"]);
        let values = self
            .attributes
            .find(attribute)
            .ok_or_else(|| error!("{}", words::unknown("attribute", attribute, choices)))?;
        let mut groups = self.attributes.groups(&[attribute.into()])?;
        groups.sort_by(|a, b| values.compare(a[0], b[0], false));
        Ok((values.pick(&groups.iter().map(|hosts| hosts[0]).collect::<Vec<_>>()), groups))
    }

    pub(super) fn require_causes(&self) -> Result<()> {
        ensure!(
            !self.causes.is_empty(),
            "this trace has no causes; name their column with the `cause` option of read_trace"
        );
        Ok(())
    }

    fn summary_by_cause(&self) -> Result<Table> {
        self.require_causes()?;
        let mut rows = vec![Totals { up: self.totals().up, ..Totals::default() }; self.causes.len() + 1];
        let mut last_host = vec![usize::MAX; rows.len()];
        for (position, host) in self.hosts.iter().enumerate() {
            for outage in host.intervals().filter(|interval| interval.state == State::Down) {
                let cause = outage.cause.index().unwrap_or(self.causes.len());
                rows[cause].hosts += usize::from(std::mem::replace(&mut last_host[cause], position) != position);
                rows[cause].failures += usize::from(outage.is_failure());
                rows[cause].down += outage.length();
            }
        }
        let names = self.causes.iter().cloned().chain([NO_CAUSE.into()]);
        let (names, rows): (Vec<_>, Vec<_>) = names.zip(rows).filter(|(_, totals)| totals.hosts > 0).unzip();
        Ok(tabulate(("cause", Column::texts(names)), &rows, |name| !matches!(name, "up" | "unknown" | "availability")))
    }

    pub(crate) fn host_names(&self) -> Column {
        Column::texts(self.hosts.iter().map(|host| host.name.clone()))
    }

    /// The same for each host, as a table.
    pub fn per_host(&self) -> Result<Table> {
        let totals = tabulate(("host", self.host_names()), &self.totals_by_host(), |name| name != "hosts");
        self.attributes.columns().try_fold(totals, |table, (name, column)| {
            table.with_column(&column_name(name, table.names()), column.clone())
        })
    }

    /// A row for each interval: `host`, `start`, `end`, `state` and `censored`.
    pub fn intervals(&self) -> Result<Table> {
        let count: usize = self.hosts.par_iter().map(|host| host.intervals().count()).sum();
        data::check_size(count as f64, data::MOST_VALUES / 10, "rows")?;
        let all = || self.hosts.iter().flat_map(Host::intervals);
        let [up, down, none]: [data::Text; 3] = ["up".into(), "down".into(), "".into()];
        let table = Table::of([
            ("host", Column::texts(self.hosts.iter().flat_map(|host| host.intervals().map(|_| host.name.clone())))),
            ("start", Column::numbers(all().map(|interval| interval.start), self.time_unit())),
            ("end", Column::numbers(all().map(|interval| interval.end), self.time_unit())),
            (
                "state",
                Column::texts(all().map(|interval| if interval.state == State::Up { &up } else { &down }.clone())),
            ),
            ("censored", Column::Flags(all().map(|interval| !interval.end_seen).collect())),
        ]);
        if self.causes.is_empty() {
            return Ok(table);
        }
        let causes = all().map(|interval| {
            self.cause_of(&interval).filter(|_| interval.state == State::Down).unwrap_or(&none).clone()
        });
        table.with_column("cause", Column::texts(causes))
    }
}
