//! How unevenly a total is spread over the values (Feitelson's mass-count curves).

use super::describe;
use crate::context::{Result, ensure};
use crate::data::{Column, Table, Unit, Vector};

fn sorted_with_total(xs: &[f64]) -> Result<(Vec<f64>, f64)> {
    describe::require_finite(xs, 1)?;
    let sorted = describe::sorted(xs);
    let total: f64 = sorted.iter().sum();
    ensure!(
        sorted[0] >= 0.0 && total > 0.0 && total.is_finite(),
        "the values must be at least 0, with a total above 0"
    );
    Ok((sorted, total))
}

/// For each distinct value, the share of the values and of their total that lies at or below it.
pub fn curves(xs: &Vector) -> Result<Table> {
    let (sorted, total) = sorted_with_total(xs)?;
    let (mut rows, mut mass) = (Vec::new(), 0.0);
    for (index, &value) in sorted.iter().enumerate() {
        mass += value;
        if sorted.get(index + 1) != Some(&value) {
            rows.push([value, (index + 1) as f64 / sorted.len() as f64, mass / total]);
        }
    }
    let column = |index: usize, unit| Column::numbers(rows.iter().map(|row| row[index]), unit);
    Ok(Table::of([("value", column(0, xs.unit)), ("count", column(1, Unit::Share)), ("mass", column(2, Unit::Share))]))
}

/// The least share of the values, taken from the largest down, that holds this share of the total.
pub fn share_holding(xs: &[f64], mass: f64) -> Result<f64> {
    let (sorted, total) = sorted_with_total(xs)?;
    let mut held = 0.0;
    let needed = sorted.iter().rev().take_while(|&&value| {
        let is_short = held < mass * total * (1.0 - 1e-12);
        held += value;
        is_short
    });
    Ok(needed.count() as f64 / sorted.len() as f64)
}
