use jiff::tz::TimeZone;
use rhai::Dynamic;

use super::give;
use super::reading::{instant, zone_of};
use super::series::{LEVELS, regime_distributions};
use super::traces::{HOST_NAME, on_sample};
use crate::context::{Result, bail, error, words};
use crate::data::{DAY, Record, Table, Unit, Value};
use crate::formats::TimeOptions;
use crate::script::argument::{Arg, Fields};
use crate::script::call::{Call, Options, SEED};
use crate::script::convert::native;
use crate::script::fault::Outcome;
use crate::script::function::Function;
use crate::script::option::{OptionDoc, names, option};
use crate::script::receivers::{ANY_TRACE, TRACE};
use crate::trace::calendar::{CalendarPart, DAY_NAMES, Split};
use crate::trace::calendar_periods::{NamedPeriods, PeriodKind};
use crate::trace::usage::Usage;
use crate::trace::work::WorkTrace;
use crate::trace::{Regimes, Trace, Window};

const ZONE: OptionDoc = option(
    "timezone",
    "The time zone in which days and hours are counted, such as \"Europe/Paris\"; by default the zone that the data \
     were read in, or else UTC",
);

pub const FUNCTIONS: &[Function] = &[
    Function::method(
        ANY_TRACE,
        "during(data, options)",
        "Restricts a trace, a work trace or usage data to certain days and hours. All other time becomes unknown, so \
         an interval that crosses an edge is cut there and censored.",
        on_sample!(r#"during(#{ days: "weekday", hours: [9, 17], timezone: "Europe/Paris" }).summary()"#),
        |call| {
            let (data, options) = (Dated::of(call.arg(0))?, call.options()?);
            let part = CalendarPart {
                days: options.read("days", days)?.unwrap_or([true; 7]),
                hours: options.read("hours", hours)?.unwrap_or(CalendarPart::ALL_DAY),
                zone: zone(&options, data.reading())?,
            };
            Ok(data.during(&part)?.into_dynamic())
        },
    )
    .with_options(&[&[
        option("days", "The days to keep: \"weekday\", \"weekend\", a day's name, or an array of those; default all")
            .among(|| ["weekday", "weekend"].into_iter().chain(DAY_NAMES).collect()),
        option(
            "hours",
            "The hours of the day to keep, as [from, to]. For example, [22, 6] keeps the night; default the whole day",
        ),
        ZONE,
    ]]),
    Function::method(
        ANY_TRACE,
        "calendar_summary(data, by, options?)",
        "Shows the daily or weekly pattern of a trace, a work trace or usage data. Returns a table with the `summary` \
         for each part of the calendar. `by` is \"day_type\" (weekday or weekend), \"day\" (of the week) or \"hour\" \
         (of the day).",
        on_sample!(r#"calendar_summary("day")"#),
        calendar_summary,
    )
    .with_choices(1, || names(&Split::NAMES))
    .with_options(&[&[ZONE]]),
    Function::method(
        TRACE,
        "by_period(trace, period, options?)",
        "Summarises a trace for each calendar \"day\", \"week\", \"month\", \"quarter\" or \"year\". `period` can also \
         be a vector of times, which are then the edges of the periods. Returns a table with each `period`, its \
         `start` and `end`, and the share of it that the trace `covered`. `failures` counts the failures that began in \
         the period, and `repeats` the repeat failures among them. The table also has the time `up` and `down`, the \
         failure `rate` per second of uptime, and the `availability`. `mean_repair`, `median_repair` and `p90_repair` \
         are Kaplan-Meier estimates from the period's own failures, with its unfinished repairs (`open_repairs`) \
         censored. In a trace without dates, a month has 30 days.",
        on_sample!(r#"by_period("month").select(["period", "failures", "availability", "mean_repair"])"#),
        by_period,
    )
    .with_choices(1, || names(&PeriodKind::NAMES))
    .with_options(&[&[
        ZONE,
        option(
            "repeat",
            "A failure within this many seconds of its host's last repair counts as a repeat failure; default a day",
        ),
    ]]),
    Function::new(
        "generate_regimes(options)",
        "Generates a random sequence of regimes for each host. A regime is a period in which a level stays constant. \
         Returns a table of `host`, `start`, `end` and `level`. With the levels 1 and 0, the rows are the up and down \
         intervals of a trace. With shares as levels, the table can be given to `work_trace`.",
        concat!(
            r#"generate_regimes(#{ hosts: 2, from: "2025-03-07", to: "2025-03-09", lengths: [hours(9), hours(3)], "#,
            "levels: [1, 0], weekend: #{ lengths: [days(1), 60] } })"
        ),
        generate_regimes,
    )
    .with_options(&[&[
        option("hosts", "The number of hosts; default 1"),
        option("from", "The start time, in seconds or as a date; default 0"),
        option("to", "The end time, in seconds or as a date"),
        option(
            "lengths",
            "The distribution of a regime's length in seconds, or an array of distributions that are used in turn",
        ),
        LEVELS,
        option("weekend", "Different #{ lengths, levels } for the regimes that start on a Saturday or Sunday"),
        option("timezone", "The time zone of the dates and of the weekend; default UTC"),
        HOST_NAME,
        SEED,
    ]]),
];

enum Dated {
    Trace(Trace),
    Work(WorkTrace),
    Usage(Usage),
}

impl Dated {
    fn of(data: Arg) -> Result<Self> {
        let found = native(data.value)
            .map(Self::Trace)
            .or_else(|| native(data.value).map(Self::Work))
            .or_else(|| native(data.value).map(Self::Usage));
        found.ok_or_else(|| data.expected("a trace, a work trace or usage"))
    }

    fn reading(&self) -> Option<&Record> {
        match self {
            Self::Trace(trace) => trace.reading(),
            Self::Work(work) => work.trace().reading(),
            Self::Usage(usage) => usage.reading(),
        }
    }

    fn during(&self, part: &CalendarPart) -> Result<Self> {
        Ok(match self {
            Self::Trace(trace) => Self::Trace(trace.during(&part.periods(trace.window())?)),
            Self::Work(work) => {
                let periods = part.periods(work.trace().window())?;
                Self::Work(work.under(work.trace().during(&periods), &periods)?)
            }
            Self::Usage(usage) => Self::Usage(usage.during(&part.periods(usage.window())?)),
        })
    }

    /// The rows of each part's summary.
    fn summaries(&self, parts: &[CalendarPart]) -> Result<Vec<Vec<Record>>> {
        let Self::Trace(trace) = self else { return parts.iter().map(|part| self.summary_rows(part)).collect() };
        let periods = parts.iter().map(|part| part.periods(trace.window())).collect::<Result<Vec<_>>>()?;
        Ok(trace.summaries_during(&periods).into_iter().map(|row| vec![row]).collect())
    }

    fn summary_rows(&self, part: &CalendarPart) -> Result<Vec<Record>> {
        crate::context::interrupt::check()?;
        Ok(match self.during(part)? {
            Self::Usage(usage) => {
                let summary = usage.summary();
                (0..summary.len()).map(|row| summary.row(row)).collect()
            }
            Self::Work(work) => vec![work.summary()],
            Self::Trace(trace) => vec![trace.summary()],
        })
    }

    fn into_dynamic(self) -> Dynamic {
        match self {
            Self::Trace(trace) => Dynamic::from(trace),
            Self::Work(work) => Dynamic::from(work),
            Self::Usage(usage) => Dynamic::from(usage),
        }
    }
}

fn zone(options: &Options, reading: Option<&Record>) -> Result<TimeZone> {
    let given = options.read("timezone", |zone| TimeOptions::zone_named(&zone.text()?))?;
    Ok(given.or(zone_of(reading)?).unwrap_or(TimeZone::UTC))
}

fn days(given: Arg) -> Result<[bool; 7]> {
    let mut chosen = [false; 7];
    for name in given.texts()? {
        let days = match name.to_lowercase().as_str() {
            "weekday" | "weekdays" => CalendarPart::WEEKDAYS,
            "weekend" | "weekends" => CalendarPart::WEEKEND,
            day => Some(DAY_NAMES.map(|full| day.len() >= 3 && full.starts_with(day)))
                .filter(|days| days.contains(&true))
                .ok_or_else(|| {
                    error!("{}", words::unknown("day", day, ["weekday", "weekend"].into_iter().chain(DAY_NAMES)))
                })?,
        };
        chosen = std::array::from_fn(|day| chosen[day] || days[day]);
    }
    Ok(chosen)
}

fn hours(given: Arg) -> Result<[f64; 2]> {
    match given.vector().as_deref() {
        Ok(&[from, to]) if from != to && [from, to].iter().all(|hour| (0.0..=24.0).contains(hour)) => Ok([from, to]),
        _ => bail!("`hours` must be [from, to], two different hours from 0 to 24"),
    }
}

fn calendar_summary(call: &Call) -> Outcome {
    let (data, split) = (Dated::of(call.arg(0))?, call.arg(1).choice(&Split::NAMES)?);
    let mut rows = Vec::new();
    let parts = CalendarPart::parts(split, &zone(&call.options()?, data.reading())?);
    for (index, summary) in data.summaries(&parts)?.into_iter().enumerate() {
        let key: (&str, Value) = match split {
            Split::DayType => ("day_type", ["weekday", "weekend"][index].into()),
            Split::Day => ("day", DAY_NAMES[index].into()),
            Split::Hour => ("hour", Value::Number(index as f64, Unit::Integer)),
        };
        let keyed = |row: Record| {
            [key.clone()].into_iter().chain(row.iter().map(|(name, value)| (name, value.clone()))).collect()
        };
        rows.extend(summary.into_iter().map(keyed));
    }
    give(Table::from_rows(&rows))
}

fn by_period(call: &Call) -> Outcome {
    let (trace, period, options) = (call.arg(0).trace()?, call.arg(1), call.options()?);
    let periods = if period.value.is_string() {
        NamedPeriods::of_kind(period.choice(&PeriodKind::NAMES)?, trace.window(), &zone(&options, trace.reading())?)?
    } else {
        NamedPeriods::between(
            &period.vector().map_err(|_| period.expected("a name such as \"month\", or a vector of times"))?,
        )?
    };
    give(trace.by_period(&periods, options.read("repeat", Arg::not_negative)?.unwrap_or(DAY))?)
}

fn generate_regimes(call: &Call) -> Outcome {
    let options = call.options()?;
    let zone = zone(&options, None)?;
    let times = TimeOptions { zone: Some(zone.clone()), ..TimeOptions::default() };
    let window = Window::new(
        options.read("from", |from| instant(from, &times))?.unwrap_or(0.0),
        instant(options.required("to")?, &times)?,
    )?;
    let (lengths, levels) = (options.required("lengths")?, options.required("levels")?);
    let weekend = |weekend: Arg| {
        let fields = Fields::among(weekend, &["lengths", "levels"])?;
        let periods =
            CalendarPart { days: CalendarPart::WEEKEND, hours: CalendarPart::ALL_DAY, zone }.periods(window)?;
        Ok((
            periods,
            regime_distributions(fields.get("lengths").unwrap_or(lengths), fields.get("levels").unwrap_or(levels))?,
        ))
    };
    let regimes = Regimes {
        name: options.read("name", Arg::text)?.unwrap_or_else(|| "host".into()),
        hosts: options.read("hosts", Arg::positive_count)?.unwrap_or(1),
        window,
        usual: regime_distributions(lengths, levels)?,
        special: options.read("weekend", weekend)?,
    };
    give(regimes.generate(options.stream()?)?)
}
