//! Chooses the reader for a path of samples, and turns what it read into usage.

use std::path::{Path, PathBuf};

use super::columns::{UNNAMED_RESOURCE, UsageColumns, names_a_resource, resource_of_file, with_preset};
use super::from_rows::{self, SampleReading, resource_of_column};
use super::options::{CapacitySource, ResourceSource, UsageLayout, UsageOptions};
use crate::context::{Result, ensure, error, warn, words};
use crate::data::{Record, Table, Value};
use crate::formats::containers::{self, host_named_by};
use crate::formats::files::faults::{reading, reading_rows};
use crate::formats::files::paths::files_at;
use crate::formats::files::text_file::TextFile;
use crate::formats::rows::column_names::{is_bare, names_host_or_time};
use crate::formats::rows::of_table::TableRows;
use crate::formats::rows::options::ColumnRef;
use crate::formats::rows::row::Rows;
use crate::formats::rows::tally::Tally;
use crate::formats::rows::time_units::warn_of_unlikely_unit;
use crate::formats::traces::presets::prometheus;
use crate::trace::usage::{Capacity, Formula, ProbeLog, Usage};

pub fn read_usage(path: &Path, options: &UsageOptions) -> Result<Usage> {
    reading(path, || {
        let files = files_at(path)?;
        let origin = Record::new().with("source", path.display().to_string()).with("files", Value::count(files.len()));
        let is_reply = prometheus::recognises(&TextFile::new(&files[0], options.text.encoding).opening()?);
        if options.layout.map_or(is_reply, |layout| layout == UsageLayout::Prometheus) {
            let formulas = options.resources.as_deref().map(|resources| formulas(resources, None)).transpose()?;
            return assemble(replies(&files, options)?, formulas, origin, options)
                .map_err(|fault| fault.at(path.display()));
        }
        let is_wanted = |cell: &str| names_host_or_time(cell) || names_a_resource(cell);
        from_rows(&containers::borrowed(&containers::open_all(&files, &options.text, &is_wanted)?), origin, options)
    })
}

pub fn usage_from_table(table: &Table, options: &UsageOptions) -> Result<Usage> {
    reading_rows(|| {
        ensure!(!table.is_empty(), "there are no rows of data");
        from_rows(
            &[&TableRows::new(table)],
            Record::new().with("source", Value::Missing).with("files", Value::count(0)),
            options,
        )
    })
}

fn from_rows(sources: &[&dyn Rows], origin: Record, options: &UsageOptions) -> Result<Usage> {
    let (first, options) = (sources[0], &with_preset(sources[0].header(), options));
    let in_first = |fault: crate::context::Error| fault.at(first.name());
    let columns = UsageColumns::of(first, options).map_err(in_first)?;
    let long = (columns.layout == UsageLayout::Long).then_some((first, &columns));
    let formulas =
        options.resources.as_deref().map(|resources| formulas(resources, long)).transpose().map_err(in_first)?;
    let wanted = formulas.as_ref().map(|formulas| {
        let capacity = |formula: &Formula| match &formula.capacity {
            Some(Capacity::Resource(name)) => Some(name.clone()),
            _ => None,
        };
        let mut names: Vec<String> =
            formulas.iter().flat_map(|formula| formula.terms.iter().cloned().chain(capacity(formula))).collect();
        names.sort();
        names.dedup();
        names
    });
    let reading = options.choice.apply(sources, |chosen| from_rows::read(chosen, wanted.as_deref(), options))?;
    let place = origin
        .get("source")
        .filter(|source| !matches!(source, Value::Missing))
        .map_or_else(|| first.name(), Value::brief);
    assemble(reading, formulas, origin, options).map_err(|fault| fault.at(place))
}

/// In the long layout a column is found in the first file; in the others it is a resource's name.
fn formulas(resources: &[ResourceSource], long: Option<(&dyn Rows, &UsageColumns)>) -> Result<Vec<Formula>> {
    let name_of = |column: &ColumnRef| match (long, column) {
        (Some((rows, _)), ColumnRef::Name(name)) if name == UNNAMED_RESOURCE && is_bare(rows.header()) => {
            Ok(name.clone())
        }
        (Some((rows, _)), _) => rows.position(column).map(|column| resource_of_column(rows.header(), column)),
        (None, ColumnRef::Name(name)) => Ok(name.clone()),
        (None, ColumnRef::Index(_)) => {
            Err(error!(BadArgument, "in this layout, `resources` takes names and not indices"))
        }
    };
    let formula = |ResourceSource { name, columns, capacity }: &ResourceSource| {
        let terms: Vec<String> = columns.iter().map(name_of).collect::<Result<_>>()?;
        let capacity = match capacity {
            None => None,
            Some(CapacitySource::Fixed(capacity)) => Some(Capacity::Fixed(*capacity)),
            Some(CapacitySource::Column(column)) => Some(Capacity::Resource(name_of(column)?)),
            Some(CapacitySource::Whole(whole)) => {
                let column = long.filter(|(_, columns)| columns.values.contains(whole));
                let column = column
                    .map(|(rows, _)| resource_of_column(rows.header(), *whole))
                    .filter(|name| !terms.contains(name));
                if let Some(column) = &column {
                    warn(format!(
                        "`capacity: {whole}` was read as the column `{}`; give its name to confirm that, or \
                         {whole}.0 for a fixed capacity",
                        words::shorten(column)
                    ));
                }
                Some(column.map_or(Capacity::Fixed(*whole as f64), Capacity::Resource))
            }
        };
        Ok(Formula { name: name.as_str().into(), terms, capacity })
    };
    ensure!(!resources.is_empty(), BadArgument, "`resources` names none");
    resources.iter().map(formula).collect()
}

fn replies(files: &[PathBuf], options: &UsageOptions) -> Result<SampleReading> {
    ensure!(
        options.time.is_none() && options.times.unit.is_none_or(|unit| unit == 1.0) && options.times.format.is_none(),
        BadArgument,
        "a Prometheus reply has its own times, in seconds; leave out `time`, `unit` and `time_format`"
    );
    let (mut log, mut tally, mut counter) = (ProbeLog::default(), Tally::default(), None);
    for file in files {
        let mut hosts = prometheus::Hosts::new(options.host.as_deref())?;
        let mut reply = prometheus::read(&TextFile::new(file, options.text.encoding))?;
        reply.retain(|series| series.is_chosen(&options.choice));
        let step = prometheus::step_of(&reply);
        for series in reply {
            let (name, metric) = (hosts.name_of(&series, file)?, series.labels.get(prometheus::NAME));
            let resource = metric.cloned().unwrap_or_else(|| resource_of_file(&host_named_by(file).to_lowercase()));
            if options.sampling.duplicates.is_none() {
                hosts
                    .check_alone(&name, &resource, &series, step)
                    .map_err(|fault| error!("{}: {fault}, or give `duplicates`", file.display()))?;
            }
            counter = counter.or_else(|| metric.filter(|name| name.ends_with("_total")).cloned());
            tally.rows += series.values.len();
            let (host, resource) = (log.host(&name)?, log.resource(&resource)?);
            series.values.iter().for_each(|&(time, value)| log.push(host, resource, time, value));
        }
    }
    if let Some(name) = counter {
        warn(format!("`{}` is a counter, which only ever rises; query its `rate()` instead", words::shorten(&name)));
    }
    Ok(SampleReading { log, layout: UsageLayout::Prometheus, tally, times: "Unix seconds".into() })
}

fn assemble(
    reading: SampleReading,
    formulas: Option<Vec<Formula>>,
    origin: Record,
    options: &UsageOptions,
) -> Result<Usage> {
    let SampleReading { log, layout, tally, times } = reading;
    tally.finish()?;
    let (raw, merged) = log.assemble(&options.sampling)?;
    let usage = formulas.map_or(Ok(raw.clone()), |formulas| raw.derived(&formulas))?;
    let has_sample =
        usage.hosts().iter().flat_map(|probes| &probes.values).any(|values| values.iter().any(|x| !x.is_nan()));
    ensure!(has_sample, "the series are all gaps: every probe was lost");
    if options.times.unit.is_none() && times.are_numbers {
        warn_of_unlikely_unit(usage.window());
    }
    let record = origin
        .with("layout", layout.name())
        .with("times", times.words)
        .with("timezone", options.times.zone_name())
        .with("step", Value::seconds(usage.step()))
        .with("rows", Value::count(tally.rows))
        .with("skipped", Value::count(tally.skipped))
        .with("merged", Value::count(merged));
    Ok(usage.with_reading(record))
}
