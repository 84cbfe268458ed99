//! Rows of samples into a log. One pass finds the columns of numbers and their spelling, and a second reads them.

use super::columns::{UNNAMED_RESOURCE, UsageColumns, numbers_hosts, resource_of_file};
use super::options::{UsageLayout, UsageOptions};
use crate::context::{Result, ensure, error, warn, words};
use crate::formats::cells::numbers::{self, Decimal, DecimalEvidence};
use crate::formats::cells::spreadsheet::{is_lost_value, lost_value};
use crate::formats::rows::column_names::{check_unit_in_name, is_bare};
use crate::formats::rows::conventions::Evidence;
use crate::formats::rows::options::ColumnRef;
use crate::formats::rows::row::{Row, Rows, own_hosts, warn_of_stray_times};
use crate::formats::rows::tally::Tally;
use crate::formats::rows::times::{TimeReader, TimeSpelling};
use crate::trace::Years;
use crate::trace::usage::ProbeLog;

/// What a reader of samples found.
#[derive(Debug)]
pub struct SampleReading {
    pub log: ProbeLog,
    pub layout: UsageLayout,
    pub tally: Tally,
    pub times: TimeSpelling,
}

/// The resource that a column holds in the long layout.
pub fn resource_of_column(header: &[String], column: usize) -> String {
    if is_bare(header) { UNNAMED_RESOURCE.into() } else { header[column].to_lowercase() }
}

/// In the long layout only the `wanted` columns are read, if any are named.
pub fn read(sources: &[&dyn Rows], wanted: Option<&[String]>, options: &UsageOptions) -> Result<SampleReading> {
    let (mut time_evidence, mut decimal_evidence) = (Evidence::default(), DecimalEvidence::default());
    let mut parts: Vec<(UsageColumns, usize)> = Vec::new();
    for &rows in sources {
        let mut columns = UsageColumns::of(rows, options).map_err(|fault| fault.at(rows.name()))?;
        let first = parts.first().map_or(columns.layout, |(first, _)| first.layout);
        ensure!(
            first == columns.layout,
            "{} has the layout \"{}\", but {} has \"{}\"",
            rows.name(),
            columns.layout.name(),
            sources[0].name(),
            first.name()
        );
        check_for_hidden_host(rows, &columns, options).map_err(|fault| fault.at(rows.name()))?;
        let named = wanted.filter(|_| columns.layout == UsageLayout::Long);
        if let Some(names) = named {
            let find = |name: &String| {
                if is_bare(rows.header()) { Ok(0) } else { rows.position(&ColumnRef::Name(name.clone())) }
            };
            columns.values = names.iter().map(find).collect::<Result<_>>().map_err(|fault| fault.at(rows.name()))?;
        }
        let survey = survey(rows, &columns, options, &mut time_evidence, &mut decimal_evidence)?;
        if named.is_none() {
            columns.values = survey.numeric(rows, &columns)?;
        }
        parts.push((columns, survey.last_row));
    }

    let (conventions, decimal) = time_evidence.decide_with_values(&decimal_evidence, options.text.decimal)?;
    let (mut log, mut tally) = (ProbeLog::default(), Tally::new(options.skip_bad_rows));
    let mut times = TimeReader::new(&options.times, Some(conventions));
    let wanted = options.sampling.from.unwrap_or(f64::NEG_INFINITY)..options.sampling.to.unwrap_or(f64::INFINITY);
    let mut years = Years::default();
    for ((&rows, (columns, last_row)), own_host) in sources.iter().zip(&parts).zip(own_hosts(sources)) {
        let mut reader = RowReader::new(rows, columns, options, own_host, decimal, &mut log, &mut times)?;
        tally.scan_log(rows, *last_row, |row| {
            let time = reader.add(row)?;
            if wanted.contains(&time) {
                years.add(time, (rows, row.number));
            }
            Ok(())
        })?;
        if let Some(time) = columns.time.filter(|_| times.saw_numbers()) {
            check_unit_in_name(&rows.header()[time], &options.times).map_err(|fault| fault.at(rows.name()))?;
        }
    }
    warn_of_stray_times(&years);
    let spelling = if parts[0].0.time.is_some() { times.finish()? } else { "none; a row for each step".into() };
    Ok(SampleReading { log, layout: parts[0].0.layout, tally, times: spelling })
}

/// Hosts that are probed in turn would pass for one host with a shorter step.
fn check_for_hidden_host(rows: &dyn Rows, columns: &UsageColumns, options: &UsageOptions) -> Result<()> {
    const ENOUGH_ROWS: usize = 1000;
    if options.host.is_some() || !columns.host.is_empty() || columns.layout == UsageLayout::Wide {
        return Ok(());
    }
    let others: Vec<usize> = (0..rows.header().len())
        .filter(|&column| ![columns.time, columns.clock, columns.metric].contains(&Some(column)))
        .collect();
    let (mut firsts, mut seen) = (vec![None::<String>; others.len()], 0);
    rows.scan(&mut |row| {
        for (&column, first) in others.iter().zip(&mut firsts) {
            let name = &rows.header()[column];
            let is_name = |text: &&str| !is_lost(text) && (numbers_hosts(name) || looks_like_name(text));
            if let Some(text) = row.get(column).filter(is_name) {
                ensure!(
                    first.get_or_insert_with(|| text.into()) == text,
                    "no column is named like `host`; give `host: \"{}\"` if that column names hosts, or `host: []` \
                     if the file is one host",
                    words::shorten(name)
                );
            }
        }
        seen += 1;
        Ok(seen < ENOUGH_ROWS)
    })
}

struct Survey {
    /// For each column of values: its numbers, its texts, and one of those that starts like a number.
    cells: Vec<(usize, usize, Option<String>)>,
    last_row: usize,
}

fn survey(
    rows: &dyn Rows,
    columns: &UsageColumns,
    options: &UsageOptions,
    times: &mut Evidence,
    decimal: &mut DecimalEvidence,
) -> Result<Survey> {
    let mut survey = Survey { cells: vec![(0, 0, None); columns.values.len()], last_row: 0 };
    let mut percentages = vec![None; columns.values.len()];
    rows.scan(&mut |row| {
        let place = || rows.place(row.number);
        survey.last_row = row.number;
        times.observe_cell(rows, row, columns.time, &options.times);
        let cells = survey.cells.iter_mut().zip(&mut percentages);
        for (&column, ((numbers, texts, nearly), has_percentages)) in columns.values.iter().zip(cells) {
            if row.number_in(column).is_some() {
*numbers += 1;
continue;
}
            let Some(text) = row.get(column).filter(|text| !is_lost(text)) else { continue };
            let percentage = numbers::percentage(text);
            if percentage.is_some() || numbers::is_number(text) {
                *numbers += 1;
                decimal.observe(percentage.unwrap_or(text), rows.has_semicolons(), place);
                // 0.03 beside 3% may be the same amount.
                let is_percentage =
                    numbers::plain(text).is_none_or(|number| number != 0.0).then_some(percentage.is_some());
                *has_percentages = has_percentages.or(is_percentage);
                if is_percentage.is_some() && is_percentage != *has_percentages && columns.layout != UsageLayout::Tidy {
let name = words::shorten(&rows.header()[column]);
let fault = error!("column `{name}` mixes percentages with plain numbers, which may be shares of 1; spell them alike");
return Err(fault.at_row(place()));
}
            } else {
                *texts += 1;
                if nearly.is_none() && (text.starts_with(|c: char| c.is_ascii_digit()) || is_lost_value(text)) {
                    *nearly = Some(words::shorten(text));
                }
            }
        }
        Ok(true)
    })?;
    Ok(survey)
}

/// A word or an IP address, and not a number with a unit or a spreadsheet's error.
fn looks_like_name(text: &str) -> bool {
    text.starts_with(char::is_alphabetic) || (text.matches('.').count() == 3 && !numbers::is_number(text))
}

fn is_lost(text: &str) -> bool {
    numbers::is_missing(text) || text == "undefined"
}

impl Survey {
    /// Columns of text describe the probe, and are no resource.
    fn numeric(&self, rows: &dyn Rows, columns: &UsageColumns) -> Result<Vec<usize>> {
        let mut numeric = Vec::new();
        for (&column, (numbers, texts, nearly)) in columns.values.iter().zip(&self.cells) {
            if numbers >= texts || columns.layout == UsageLayout::Tidy {
                numeric.push(column);
            } else if let Some(text) = nearly {
                let name = words::shorten(&rows.header()[column]);
                warn(format!(
                    "{}: column `{name}` was left out, since cells such as `{text}` are not plain numbers",
                    rows.name()
                ));
            }
        }
        ensure!(
            !numeric.is_empty(),
            "{}: no column holds samples, which must be plain numbers without a unit",
            rows.name()
        );
        Ok(numeric)
    }
}

struct RowReader<'a, 'options> {
    rows: &'a dyn Rows,
    columns: &'a UsageColumns,
    step: f64,
    decimal: Decimal,
    log: &'a mut ProbeLog,
    times: &'a mut TimeReader<'options>,
    /// The file's host, or else the host of the present row.
    name: String,
    /// For each column of values, its host or else its resource.
    targets: Vec<usize>,
    wide_resource: usize,
    /// Where rows have no times: how many each host and resource has had.
    counts: rustc_hash::FxHashMap<(usize, usize), f64>,
    values: Vec<f64>,
}

impl<'a, 'options> RowReader<'a, 'options> {
    fn new(
        rows: &'a dyn Rows,
        columns: &'a UsageColumns,
        options: &UsageOptions,
        name: String,
        decimal: Decimal,
        log: &'a mut ProbeLog,
        times: &'a mut TimeReader<'options>,
    ) -> Result<Self> {
        let (header, is_wide) = (rows.header(), columns.layout == UsageLayout::Wide);
        let target = |&column: &usize| match columns.layout {
            UsageLayout::Wide => log.host(&header[column]),
            UsageLayout::Long => log.resource(&resource_of_column(header, column)),
            UsageLayout::Tidy | UsageLayout::Prometheus => Ok(0),
        };
        let targets: Vec<usize> = columns.values.iter().map(target).collect::<Result<_>>()?;
        let mut seen = rustc_hash::FxHashSet::default();
        if let Some(twice) = targets.iter().position(|target| !seen.insert(target)) {
            let name = words::shorten(&header[columns.values[twice]]);
            return Err(error!("{}: two columns are named `{name}`", rows.name()));
        }
        let wide_resource = if is_wide { log.resource(&resource_of_file(&rows.host_name()))? } else { 0 };
        let step = options.sampling.step.unwrap_or_default();
        Ok(Self {
            rows,
            columns,
            step,
            decimal,
            log,
            times,
            name,
            targets,
            wide_resource,
            counts: Default::default(),
            values: Vec::new(),
        })
    }

    /// Returns the row's time. A bad row leaves no sample in the log.
    fn add(&mut self, row: Row) -> Result<f64> {
        let (header, columns) = (self.rows.header(), self.columns);
        let host = match columns.layout {
            UsageLayout::Wide => 0,
            _ => self.log.host(row.host(&columns.host, header, &mut self.name)?)?,
        };
        let metric =
            columns.metric.map(|column| self.log.resource(&row.cell(column, header)?.to_lowercase())).transpose()?;
        let time = self.time(row, (host, metric.unwrap_or(0)))?;
        row.check_width(header)?;
        self.values.clear();
        for &column in &columns.values {
            if let Some(value) = row.number_in(column) {
                self.values.push(value);
                continue;
            }
            let text = row.cell(column, header)?;
            let value = if is_lost(text) {
                Some(f64::NAN)
            } else {
                self.decimal.parse(numbers::percentage(text).unwrap_or(text))
            };
            let fault = || {
                let cause = if is_lost_value(text) {
                    lost_value(text)
                } else {
                    error!("`{}` is not a plain number", words::shorten(text))
                };
                cause.at(format_args!("column `{}`", words::shorten(&header[column])))
            };
            self.values.push(value.ok_or_else(fault)?);
        }
        for (&target, &value) in self.targets.iter().zip(&self.values) {
            match columns.layout {
                UsageLayout::Wide => self.log.push(target, self.wide_resource, time, value),
                _ => self.log.push(host, metric.unwrap_or(target), time, value),
            }
        }
        Ok(time)
    }

    fn time(&mut self, row: Row, series: (usize, usize)) -> Result<f64> {
        let Some(column) = self.columns.time else {
            let count = self.counts.entry(series).or_default();
            *count += 1.0;
            return Ok((*count - 1.0) * self.step);
        };
        self.times.read_cell(self.rows, row, column, self.columns.clock)
    }
}
