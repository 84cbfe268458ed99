//! Life tables: a row for each unit, or each group of like units, with its age and whether it had failed by then.

use std::collections::HashSet;

use super::columns::Columns;
use super::options::TraceOptions;
use super::states::LIFE_FLAGS;
use crate::context::{Result, bail, ensure, warn, words};
use crate::formats::cells::{numbers, spelt_durations};
use crate::formats::rows::column_names::{
    DURATION, HOST, Role, START, STATE, TIME, key, names_identifier, unit_of_lengths,
};
use crate::formats::rows::finder::Finder;

/// Each unit becomes a host, which takes some hundred bytes.
pub const MOST_UNITS: usize = 5_000_000;

const AGE: Role = &["age", "life", "lifetime", "lifespan", "timetofailure", "ttf", "poweron", "operating", "service"];
const COUNT: Role =
    &["count", "counts", "quantity", "qty", "n", "units", "frequency", "freq", "number", "numberinstate"];

/// `age`, `age_years` or `hours`, but not `day`, which numbers the days.
fn names_age(name: &str) -> bool {
    let (key, _) = key(name);
    let has_unit = unit_of_lengths(name).is_some();
    let is_unit_alone = has_unit && key.len() > 3 && key.ends_with('s') && spelt_durations::unit_named(&key).is_some();
    is_unit_alone || AGE[..6].contains(&key.as_str()) || (has_unit && AGE.iter().any(|word| key.starts_with(word)))
}

/// The columns that could hold the age.
fn ages(finder: &Finder) -> Vec<usize> {
    let could_be = |&column: &usize| {
        names_age(&finder.rows.header()[column])
            || [TIME, DURATION].iter().any(|role| role.contains(&finder.keys[column].as_str()))
    };
    (0..finder.keys.len()).filter(could_be).collect()
}

fn flags(finder: &Finder) -> Vec<usize> {
    (0..finder.keys.len()).filter(|&column| LIFE_FLAGS.iter().any(|(name, _)| *name == finder.keys[column])).collect()
}

/// Whether the columns give one age, each in the unit that it is named after or else in seconds.
fn agree(finder: &Finder, ages: &[usize], cells: &[Vec<String>]) -> bool {
    let seconds = |column: usize, row: usize| {
        let unit = unit_of_lengths(&finder.rows.header()[column]).map_or(1.0, |(_, seconds)| seconds);
        numbers::plain(&cells[column][row].replace(',', ".")).map(|number| number * unit)
    };
    let is_near =
        |column, row| seconds(ages[0], row).zip(seconds(column, row)).is_some_and(|(a, b)| (a - b).abs() <= 0.01 * a);
    ages[1..].iter().all(|&column| (0..cells[column].len()).all(|row| is_near(column, row)))
}

/// Whether the rows can only be lives: they have an age and a fate, and no host has several.
pub fn recognises(finder: &Finder, options: &TraceOptions) -> Result<bool> {
    if options.count.is_some() {
        return Ok(true);
    }
    let (ages, header) = (ages(finder), finder.rows.header());
    let has_fate = !flags(finder).is_empty() || finder.has(STATE, &options.state);
    let has_calendar = finder.has(START, &options.start) || options.time.is_some() || options.assembly.step.is_some();
    if !has_fate || has_calendar || !ages.iter().any(|&column| names_age(&header[column])) {
        return Ok(false);
    }
    let cells = finder.first_cells()?;
    let names_units = |column: usize| {
        !ages.contains(&column) && HashSet::<&String>::from_iter(&cells[column]).len() == cells[column].len()
    };
    Ok(agree(finder, &ages, &cells) && (finder.candidates(HOST).is_empty() || (0..header.len()).any(names_units)))
}

pub fn find_columns(columns: &mut Columns, finder: &Finder, options: &TraceOptions) -> Result<()> {
    ensure!(
        options.time.is_none() || options.duration.is_none(),
        BadArgument,
        "a life table has one column of ages; give the `duration` option alone"
    );
    let (given, ages) = (options.duration.clone().or(options.time.clone()), ages(finder));
    columns.duration = match ages[..] {
        [only] if given.is_none() => Some(only),
        [first, ..] if given.is_none() => {
            columns.has_proven_unit = agree(finder, &ages, &finder.first_cells()?) && options.times.unit.is_none();
            if !columns.has_proven_unit {
                bail!(
                    "each of {} could be the age; choose one with the `duration` option",
                    finder.names(ages.into_iter())
                );
            }
            Some(first)
        }
        _ => finder.require(DURATION, &given)?,
    };
    columns.state = match flags(finder)[..] {
        [only] if options.state.is_none() => Some(only),
        [_, ..] if options.state.is_none() => bail!(
            "each of {} could say whether a unit failed; choose one with the `state` option",
            finder.names(flags(finder).into_iter())
        ),
        _ => finder.require(STATE, &options.state)?,
    };
    columns.count = finder.find(COUNT, options.count.as_ref())?;
    Ok(())
}

/// Without its counts, a table of groups would pass for a few single units. Units that have names are no groups.
pub fn warn_of_unread_counts(columns: &Columns, finder: &Finder) -> Result<()> {
    if columns.count.is_some() || !columns.host.is_empty() {
        return Ok(());
    }
    let (cells, header, ages, used) = (finder.first_cells()?, finder.rows.header(), ages(finder), columns.used());
    let unused = || (0..cells.len()).filter(|column| !used.contains(column) && !ages.contains(column));
    let is_whole = |&column: &usize| cells[column].iter().all(|cell| cell.parse::<u32>().is_ok());
    let names_units = |column: usize| {
        names_identifier(&header[column]) && HashSet::<&String>::from_iter(&cells[column]).len() == cells[column].len()
    };
    let has_several = |&column: &usize| cells[column].iter().any(|cell| !["0", "1"].contains(&cell.as_str()));
    let suspects: Vec<usize> = unused().filter(is_whole).filter(has_several).collect();
    if !suspects.is_empty() && !unused().any(names_units) {
        warn(format!(
            "each row was read as one unit, and the whole numbers in {} were not read. If a column says how many \
             units a row stands for, give it in the `count` option; if it describes the unit, give it in \
             `attributes`",
            finder.names(suspects.into_iter())
        ));
    }
    Ok(())
}

/// How many units a cell counts.
pub fn count(text: &str, number: Option<f64>) -> Result<f64> {
    let Some(count) = number.filter(|count| *count >= 0.0 && count.fract() == 0.0) else {
        bail!("`{}` is not a whole number of units", words::shorten(text));
    };
    Ok(count)
}
