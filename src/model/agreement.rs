//! How two labellings of the same items relate.

use crate::context::{Result, ensure};
use crate::data::{Column, Record, Table, Unit, Value, check_size};
use crate::stats::special::gamma_ln_sf;

fn paired(a: &Column, b: &Column) -> Result<Table> {
    ensure!(
        a.len() == b.len() && a.len() > 1,
        "the two labellings must be equally long, with at least 2 items, not {} and {}",
        a.len(),
        b.len()
    );
    Ok(Table::of([("a", a.clone()), ("b", b.clone())]))
}

/// Hubert and Arabie's (1985) index: 1 for the same partition, and 0 on average for an unrelated one.
pub fn adjusted_rand(a: &Column, b: &Column) -> Result<f64> {
    let table = paired(a, b)?;
    let pairs = |size: usize| size as f64 * (size as f64 - 1.0) / 2.0;
    let together = |by: &[&str]| {
        Ok::<f64, crate::context::Error>(
            table
                .groups(&Vec::from_iter(by.iter().map(|&name| name.into())))?
                .iter()
                .map(|group| pairs(group.len()))
                .sum(),
        )
    };
    let (in_a, in_b, in_both) = (together(&["a"])?, together(&["b"])?, together(&["a", "b"])?);
    let (by_chance, at_best) = (in_a * in_b / pairs(table.len()), in_a.midpoint(in_b));
    Ok(if at_best == by_chance { 1.0 } else { (in_both - by_chance) / (at_best - by_chance) })
}

/// Pearson's χ² test, with Cramér's V and each pair of labels' observed and expected count.
pub fn independence_test(a: &Column, b: &Column) -> Result<Record> {
    let table = paired(a, b)?;
    let sorted_groups = |name: &str, column: &Column| {
        table.groups(&[name.into()]).map(|mut groups| {
            groups.sort_by(|x, y| column.compare(x[0], y[0], false));
            groups
        })
    };
    let (rows, columns) = (sorted_groups("a", a)?, sorted_groups("b", b)?);
    ensure!(rows.len() > 1 && columns.len() > 1, TooLittleData, "each labelling needs at least 2 different labels");
    check_size((rows.len() * columns.len()) as f64, 1_000_000, "pairs of labels")?;
    let mut column_of = vec![0; table.len()];
    columns.iter().enumerate().for_each(|(column, items)| items.iter().for_each(|&item| column_of[item] = column));

    let (mut cells, mut statistic, mut sparse) = (Vec::new(), 0.0, 0);
    for row in &rows {
        let mut counts = vec![0; columns.len()];
        row.iter().for_each(|&item| counts[column_of[item]] += 1);
        for (column, observed) in columns.iter().zip(counts) {
            let expected = row.len() as f64 * column.len() as f64 / table.len() as f64;
            statistic += (observed as f64 - expected).powi(2) / expected;
            sparse += usize::from(expected < 5.0);
            cells.push(
                Record::new()
                    .with("a", a.get(row[0]))
                    .with("b", b.get(column[0]))
                    .with("observed", Value::count(observed))
                    .with("expected", expected),
            );
        }
    }
    if 5 * sparse > cells.len() {
        crate::context::warn("over a fifth of the expected counts are below 5, so the p-value is rough");
    }
    let freedom = ((rows.len() - 1) * (columns.len() - 1)) as f64;
    Ok(Record::new()
        .with("statistic", statistic)
        .with("p_value", gamma_ln_sf(freedom / 2.0, statistic / 2.0).exp())
        .with("df", Value::Number(freedom, Unit::Count))
        .with("cramers_v", (statistic / (table.len() * (rows.len().min(columns.len()) - 1)) as f64).sqrt())
        .with("counts", Table::from_rows(&cells)))
}
