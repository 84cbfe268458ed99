//! Distances as scripts give them: a name, a closure, or a matrix.

use rhai::Dynamic;

use crate::context::{Result, bail};
use crate::data::{Column, Table, Unit, Vector};
use crate::model::distance::Distance;
use crate::model::hierarchy::{Distances, is_distance, numbered};
use crate::script::argument::Arg;
use crate::script::call::Call;
use crate::script::callback::Callbacks;
use crate::script::convert;
use crate::script::fault::Outcome;
use crate::stats::hypothesis::Metric;

/// Does some work with the distance that `metric` names or computes. A closure's samples have this unit.
pub fn with_distance<T>(
    call: &Call,
    metric: Option<Arg>,
    unit: Unit,
    work: impl FnOnce(&mut Distance) -> Result<T>,
) -> Outcome<T> {
    let Some(closure) = metric.and_then(|metric| metric.closure().ok()) else {
        let named = |metric: Arg| match metric.value.is_string() {
            true => metric.choice(&Metric::NAMES),
            false => Err(metric.expected("a name such as \"cvm\", or a closure of two samples")),
        };
        return Ok(work(&mut Distance::Statistic(metric.map_or(Ok(Metric::CramerVonMises), named)?))?);
    };
    let mut callbacks = Callbacks::new(call.context, [&closure]);
    let mut own = |xs: &[f64], ys: &[f64]| {
        let samples = [xs, ys].map(|values| Dynamic::from(Vector::new(values.to_vec(), unit)));
        callbacks.ask(&closure, None, samples, || "measuring the distance between two samples".into(), distance)
    };
    let result = work(&mut Distance::Own(&mut own));
    callbacks.finish(result)
}

fn distance(answer: &Dynamic) -> Result<f64> {
    let refused = || Arg { name: "the distance", value: answer }.expected("a finite number of at least 0");
    convert::number(answer).filter(|&value| is_distance(value)).ok_or_else(refused)
}

/// The distances between the rows of a table or the items of an array, which only a closure can know.
pub fn between_items(call: &Call, items: Arg, metric: Option<Arg>) -> Outcome<Distances> {
    let Some(closure) = metric.and_then(|metric| metric.closure().ok()) else {
        return Err(items
            .expected("samples by host, as from `t.uptimes_by_host()`, unless `metric` is a closure of two items")
            .into());
    };
    let names = convert::native::<Table>(items.value).and_then(|table| table.find("host").cloned());
    let items = items.items()?;
    let hosts = names
        .map_or_else(|| numbered(items.len()), |names| names.cells().map(|name| name.plain_text().into()).collect());
    let mut callbacks = Callbacks::new(call.context, [&closure]);
    let distances = Distances::of_pairs(hosts, |i, j| {
        let activity = || format!("measuring the distance between items {i} and {j}");
        callbacks.ask(&closure, None, [items[i].clone(), items[j].clone()], activity, distance)
    });
    callbacks.finish(distances)
}

/// What `distance_matrix` gave, an upper triangle, or a square matrix as an array of rows or a table.
pub fn given(distances: Arg) -> Result<Distances> {
    if let Some(distances) = convert::native::<Distances>(distances.value) {
        return Ok(distances);
    }
    if let Some(table) = convert::native::<Table>(distances.value) {
        let numbers = |(_, column): (&str, &Column)| match column {
            Column::Numbers(values) => Some(values.clone()),
            _ => None,
        };
        return Distances::of_square(&Vec::from_iter(table.columns().filter_map(numbers)));
    }
    if let Ok(triangle) = distances.vector() {
        return Distances::of_triangle(triangle);
    }
    match distances.one_or_many(|row| row.vector()) {
        Ok(rows) => Distances::of_square(&rows),
        Err(_) => bail!(
            "`distances` must come from `distance_matrix`, or be a square matrix or its upper triangle, not {}",
            convert::describe(distances.value)
        ),
    }
}
