//! Which columns hold a row's start and its end, by their names or else by the times in them.

use super::options::TraceOptions;
use crate::context::{Result, ensure, error, warn, words};
use crate::formats::cells::dates::DateOrder;
use crate::formats::cells::numbers::{self, Decimal};
use crate::formats::rows::column_names::{DURATION, END, Role, START, TIME};
use crate::formats::rows::conventions::Conventions;
use crate::formats::rows::finder::Finder;
use crate::formats::rows::options::{ColumnRef, TimeOptions};
use crate::formats::rows::times::{TimeReader, means_not_ended};

pub enum SpanEnd {
    Time(usize),
    Duration(usize),
}

const OPENING_WORDS: [&str; 7] = ["open", "start", "creat", "report", "detect", "fail", "down"];
const CLOSING_WORDS: [&str; 8] = ["resol", "recover", "clos", "restor", "repair", "fix", "clear", "end"];

fn sounds_like_end(key: &str) -> bool {
    END.contains(&key)
        || key.starts_with("up") && !key.starts_with("upd")
        || CLOSING_WORDS.iter().any(|word| key.contains(word))
}

fn sounds_like_time(key: &str) -> bool {
    let is_instant = [TIME, START].iter().any(|role| role.contains(&key))
        || OPENING_WORDS.iter().any(|word| key.contains(word))
        || sounds_like_end(key);
    is_instant && !DURATION.contains(&key) && key != "uptime" && key != "up"
}

/// A column's first times, under each order of day and month.
struct Times {
    column: usize,
    is_numeric: bool,
    by_order: [Vec<Option<f64>>; 3],
}

/// The columns whose first cells are dates, or numbers under the name of a time.
fn time_columns(finder: &Finder, options: &TimeOptions) -> Result<Vec<Times>> {
    let of_column = |(column, cells): (usize, Vec<String>)| {
        let filled = || cells.iter().filter(|cell| !means_not_ended(cell));
        let is_numeric = filled().all(|cell| numbers::is_number(cell));
        let by_order = [DateOrder::Dmy, DateOrder::Mdy, DateOrder::Ymd].map(|order| {
            let mut reader = TimeReader::new(options, Some(Conventions { order, decimal: Decimal::Point }));
            cells
                .iter()
                .map(|cell| reader.read(cell, false).ok().filter(|_| !means_not_ended(cell)))
                .collect::<Vec<_>>()
        });
        let is_mostly_times = by_order.iter().any(|times| 2 * times.iter().flatten().count() > filled().count());
        (is_mostly_times && (!is_numeric || sounds_like_time(&finder.keys[column]))).then_some(Times {
            column,
            is_numeric,
            by_order,
        })
    };
    let mut found: Vec<Times> = finder.first_cells()?.into_iter().enumerate().filter_map(of_column).collect();
    if found.iter().any(|times| !times.is_numeric) {
        found.retain(|times| !times.is_numeric);
    }
    Ok(found)
}

/// The earlier and the later column, if just two hold times.
pub fn two_times(finder: &Finder, options: &TimeOptions) -> Result<Option<[usize; 2]>> {
    let [left, right] = &time_columns(finder, options)?[..] else { return Ok(None) };
    let rows = left.by_order.iter().flatten().zip(right.by_order.iter().flatten());
    let votes: i32 =
        rows.filter_map(|(left, right)| right.as_ref()?.partial_cmp(left.as_ref()?)).map(|order| order as i32).sum();
    let [start, end] = if votes >= 0 { [left.column, right.column] } else { [right.column, left.column] };
    // A small number under `Recovery time` is a duration.
    Ok((!left.is_numeric || sounds_like_end(&finder.keys[end])).then_some([start, end]))
}

/// The column of a row's one time. If none is named like the `role`, it may be any that alone holds times.
pub fn only_time(finder: &Finder, given: &Option<ColumnRef>, role: Role, options: &TimeOptions) -> Result<usize> {
    if !finder.has(role, given) {
        if let [only] = &time_columns(finder, options)?[..] {
            return Ok(only.column);
        }
        if let [named] = [TIME, START].map(|role| finder.candidates(role)).concat()[..] {
            return Ok(named);
        }
    }
    Ok(finder.require(role, given)?.unwrap_or_default())
}

pub fn find(finder: &Finder, options: &TraceOptions) -> Result<(usize, SpanEnd)> {
    ensure!(
        options.end.is_none() || options.duration.is_none(),
        BadArgument,
        "give the `end` option or the `duration` option, not both"
    );
    let with_duration = || {
        let start = only_time(finder, &options.start, START, &options.times).or_else(|fault| {
            let pair = two_times(finder, &options.times)?.filter(|_| !finder.has(START, &options.start));
            pair.map(|[earlier, _]| earlier).ok_or(fault)
        })?;
        Ok((start, SpanEnd::Duration(finder.require(DURATION, &options.duration)?.unwrap_or_default())))
    };
    if options.duration.is_some() {
        return with_duration();
    }
    let (start, end) = (finder.find(START, options.start.as_ref())?, finder.find(END, options.end.as_ref())?);
    if let Some((start, end)) = start.zip(end) {
        return Ok((start, SpanEnd::Time(end)));
    }
    let agrees = |[earlier, later]: &[usize; 2]| {
        start.is_none_or(|start| start == *earlier) && end.is_none_or(|end| end == *later)
    };
    let pair = two_times(finder, &options.times)?.filter(agrees);
    let is_sure = end.is_some() || pair.is_some_and(|[_, later]| sounds_like_end(&finder.keys[later]));
    if !is_sure && finder.has(DURATION, &None) {
        return with_duration();
    }
    let Some([start, end]) = pair else {
        let start = finder.require(START, &options.start)?;
        let end = finder
            .require(END, &options.end)
            .map_err(|fault| error!("{fault}, or with the `duration` option if it holds lengths"))?;
        return Ok((start.unwrap_or_default(), SpanEnd::Time(end.unwrap_or_default())));
    };
    if !is_sure {
        let name = words::shorten(&finder.rows.header()[end]);
        warn(format!(
            "column `{name}` holds the later of two times, and was taken for the end; `end: {name:?}` confirms that"
        ));
    }
    Ok((start, SpanEnd::Time(end)))
}
