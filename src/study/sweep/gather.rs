//! The stored runs of a sweep as one table.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::folder::{Finished, State, Sweep};
use crate::context::{Result, interrupt};
use crate::data::flatten::flatten;
use crate::data::{Column, Table, Text, Unit, Value};
use crate::formats::on_disk;

/// A longer vector or table is data, not a measure.
pub const MOST_ITEMS: usize = 100;

/// Things by name, in order of first mention.
#[derive(Debug)]
pub struct Named<T> {
    pub entries: Vec<(String, T)>,
    places: HashMap<String, usize>,
}

impl<T: Default> Named<T> {
    fn new() -> Self {
        Self { entries: Vec::new(), places: HashMap::new() }
    }

    fn entry(&mut self, name: &str) -> &mut T {
        if !self.places.contains_key(name) {
            self.places.insert(name.into(), self.entries.len());
            self.entries.push((name.into(), T::default()));
        }
        &mut self.entries[self.places[name]].1
    }
}

#[derive(Debug)]
pub struct Gathered {
    /// For each axis, what each of its values came to.
    pub axes: Vec<Column>,
    /// A cell for each run.
    pub records: Named<Vec<Value>>,
    /// The parameters that were not varied.
    parameters: Named<Vec<Value>>,
    /// The runs that gave each.
    pub errors: Named<Vec<usize>>,
    pub warnings: Named<Vec<usize>>,
    /// The records that have no column.
    pub left_out: BTreeSet<String>,
    pub versions: BTreeSet<String>,
    pub runs_with_files: Vec<usize>,
}

fn set(cells: &mut Vec<Value>, run: usize, value: Value) {
    cells.resize(run, Value::Missing);
    cells.push(value);
}

impl Gathered {
    pub fn from(sweep: &Sweep, states: &[State]) -> Result<Self> {
        let plan = &sweep.plan;
        let mut all = Self {
            axes: Vec::new(),
            records: Named::new(),
            parameters: Named::new(),
            errors: Named::new(),
            warnings: Named::new(),
            left_out: BTreeSet::new(),
            versions: BTreeSet::new(),
            runs_with_files: Vec::new(),
        };
        let mut axes: Vec<Vec<Option<Value>>> = plan.axes.iter().map(|axis| vec![None; axis.values.len()]).collect();
        for (run, state) in states.iter().enumerate() {
            interrupt::check()?;
            if *state != State::Finished {
                all.errors.entry(&sweep.failure(run)?.error).push(run);
                continue;
            }
            let finished = sweep.finished(run)?;
            for (name, value) in &finished.parameters {
                match plan.axes.iter().position(|axis| axis.name == *name) {
                    Some(axis) => {
                        _ = axes[axis][plan.position(run / plan.reps, axis)].get_or_insert(Value::from_json(value))
                    }
                    None => set(all.parameters.entry(name), run, Value::from_json(value)),
                }
            }
            all.add(run, finished, plan.runs());
            all.runs_with_files.extend(on_disk(&sweep.folder).join(sweep.files_of(run)).exists().then_some(run));
        }
        let columns = all.records.entries.iter_mut().chain(&mut all.parameters.entries);
        columns.for_each(|(_, cells)| cells.resize(plan.runs(), Value::Missing));
        for (axis, values) in plan.axes.iter().zip(axes) {
            let is_text = values.iter().flatten().all(|value| matches!(value, Value::Text(_)));
            let cell = |(value, typed): (Option<Value>, &String)| {
                // Where every run at a value failed, nothing says what it came to.
                let value = value.or_else(|| super::axis::number(typed).filter(|_| !is_text).map(Value::from));
                match value {
                    Some(Value::Number(x, _)) if axis.is_time => Value::seconds(x),
                    Some(Value::Number(x, _)) => x.into(),
                    Some(single @ (Value::Flag(_) | Value::Text(_))) => single,
                    _ => typed.as_str().into(),
                }
            };
            all.axes.push(Column::from_values(values.into_iter().zip(&axis.values).map(cell).collect()));
        }
        Ok(all)
    }

    fn add(&mut self, run: usize, finished: Finished, runs: usize) {
        // Below a spreadsheet's limit, and about a gigabyte in all.
        let most_columns = (30_000_000 / runs).min(10_000);
        let mut taken = HashSet::new();
        for (record, value) in &finished.records {
            for flat in flatten(record, &Value::from_json(value), MOST_ITEMS) {
                let is_single = flat.is_single();
                let mut flat = flat.measured_in(&finished.record_units);
                while !taken.insert(flat.name.clone()) {
                    flat.name.push('_');
                }
                if !is_single {
                    self.left_out.insert(flat.kind);
                } else if self.records.entries.len() < most_columns || self.records.places.contains_key(&flat.name) {
                    set(self.records.entry(&flat.name), run, flat.value);
                } else {
                    self.left_out.insert(record.clone());
                }
            }
        }
        finished.warnings.iter().for_each(|warning| self.warnings.entry(warning).push(run));
        self.versions.insert(finished.availab);
    }

    pub fn failures(&self) -> usize {
        self.errors.entries.iter().map(|(_, runs)| runs.len()).sum()
    }

    /// A column for each axis, and a row for each of these points.
    pub fn coordinates(&self, sweep: &Sweep, points: &[usize]) -> Vec<(Text, Column)> {
        let column = |(at, axis): (usize, &super::axis::Axis)| {
            let positions: Vec<usize> = points.iter().map(|&point| sweep.plan.position(point, at)).collect();
            (axis.name.as_str().into(), self.axes[at].pick(&positions))
        };
        sweep.plan.axes.iter().enumerate().map(column).collect()
    }

    /// A row for each run.
    pub fn table(&self, sweep: &Sweep) -> Result<Table> {
        let plan = &sweep.plan;
        let runs = || 0..plan.runs();
        let mut errors = vec![""; plan.runs()];
        self.errors.entries.iter().for_each(|(error, runs)| runs.iter().for_each(|&run| errors[run] = error));
        let mut columns = self.coordinates(sweep, &runs().map(|run| run / plan.reps).collect::<Vec<_>>());
        let mut names = Headings::of(&columns);
        let mut named = |all: &Named<Vec<Value>>, prefix| {
            let column =
                |(name, cells): &(String, Vec<Value>)| (names.claim(name, prefix), Column::from_values(cells.clone()));
            all.entries.iter().map(column).collect::<Vec<_>>()
        };
        let (records, parameters) = (named(&self.records, "record"), named(&self.parameters, "param"));
        columns.push((
            names.claim("rep", "run"),
            Column::numbers(runs().map(|run| (run % plan.reps) as f64), Unit::Integer),
        ));
        columns.push((names.claim("seed", "run"), Column::texts(runs().map(|run| plan.seed(run).to_string()))));
        columns.extend(records.into_iter().chain(parameters));
        if !self.runs_with_files.is_empty() {
            let folder =
                |run| self.runs_with_files.binary_search(&run).map(|_| sweep.files_of(run)).unwrap_or_default();
            columns.push((names.claim("files", "run"), Column::texts(runs().map(folder))));
        }
        columns.push((names.claim("error", "run"), Column::texts(errors)));
        Table::new(columns)
    }
}

/// The names of a table's columns. Whoever asks first keeps a name, and the next gets a prefix.
pub struct Headings(HashSet<Text>);

impl Headings {
    pub fn of(columns: &[(Text, Column)]) -> Self {
        Self(columns.iter().map(|(name, _)| name.clone()).collect())
    }

    pub fn claim(&mut self, name: &str, prefix: &str) -> Text {
        let mut name: Text = name.into();
        while !self.0.insert(name.clone()) {
            name = format!("{prefix}.{name}").into();
        }
        name
    }
}
