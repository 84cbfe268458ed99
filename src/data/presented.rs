//! A table as text for people, whatever it is then written in.

use super::readable::{self, Scale};
use super::{Column, Table, Unit, Vector};
use crate::context::words::grouped;

#[derive(Debug, serde::Serialize)]
pub struct PresentedColumn {
    /// The name and, where all cells share one, the unit.
    pub heading: String,
    pub numeric: bool,
    pub cells: Vec<String>,
}

impl PresentedColumn {
    /// Whether it has rows but nothing in them, so that showing it would only take room.
    pub fn is_blank(&self) -> bool {
        !self.cells.is_empty() && self.cells.iter().all(String::is_empty)
    }
}

impl Table {
    pub(crate) fn presented(&self) -> Vec<PresentedColumn> {
        let present = |(name, column): (&str, &Column)| match column {
            Column::Numbers(values) => present_numbers(name, values, &self.scale_mates(name, values)),
            _ => PresentedColumn {
                heading: name.into(),
                numeric: false,
                cells: column.cells().map(|cell| cell.brief()).collect(),
            },
        };
        self.columns().map(present).collect()
    }

    /// The values that must share a scale: a column's own and, if `low` and `high` follow it, theirs.
    fn scale_mates(&self, name: &str, own: &Vector) -> Vec<f64> {
        let columns: Vec<(&str, &Column)> = self.columns().collect();
        let has_interval = |three: &&[(&str, &Column)]| {
            [three[1].0, three[2].0] == ["low", "high"] && three.iter().any(|(mate, _)| *mate == name)
        };
        let Some(three) = columns.windows(3).find(has_interval) else { return own.to_vec() };
        let alike = three
            .iter()
            .filter_map(|(_, column)| if let Column::Numbers(values) = column { Some(values) } else { None });
        alike.filter(|values| values.unit == own.unit).flat_map(|values| values.iter().copied()).collect()
    }
}

fn present_numbers(name: &str, values: &Vector, mates: &[f64]) -> PresentedColumn {
    /// Beyond this ratio of largest to smallest, each cell gets its own unit and digits.
    const WIDEST_RANGE: f64 = 2000.0;
    let column = |unit: Option<&str>, show: &dyn Fn(f64) -> String| PresentedColumn {
        heading: unit.map_or_else(|| name.into(), |unit| format!("{name} ({unit})")),
        numeric: true,
        cells: values.iter().map(|&x| if x.is_finite() { show(x) } else { readable::number(x) }).collect(),
    };
    let each_its_own = |x| readable::quantity(x, values.unit);
    let magnitudes = mates.iter().map(|x| x.abs()).filter(|x| x.is_finite() && *x > 0.0);
    let (least, most) = magnitudes.fold((f64::INFINITY, 0.0_f64), |(least, most), x| (least.min(x), most.max(x)));

    if values.unit == Unit::Date {
        let all_multiples_of = |unit: f64| values.iter().all(|x| !x.is_finite() || x.floor() % unit == 0.0);
        let formats = [(super::DAY, "%Y-%m-%d"), (super::MINUTE, "%Y-%m-%d %H:%M")];
        let format =
            formats.iter().find(|(unit, _)| all_multiples_of(*unit)).map_or("%Y-%m-%d %H:%M:%S", |(_, format)| format);
        return column(Some("UTC"), &|x| readable::date_as(x, format));
    }
    if values.unit == Unit::Share && least >= 1e-3 {
        let decimals =
            values.iter().map(|&x| readable::share(x).split_once('.').map_or(0, |(_, digits)| digits.len() - 1)).max();
        return column(None, &|x| format!("{:.*}%", decimals.unwrap_or(0), 100.0 * x));
    }
    let scale = Scale::of(values.unit, (least * most).sqrt());
    let size = scale.map_or(1.0, |scale| scale.size);
    let aligned = most > 0.0 && most <= WIDEST_RANGE * least && least / size >= 1e-4 && most / size < 1e12;
    if !aligned || values.unit.is_whole() || values.unit == Unit::Share {
        return column(None, &each_its_own);
    }
    let digits = if scale.is_some() { 3.0 } else { 4.0 };
    let decimals_for = |x: f64, digits: f64| digits - 1.0 - (x / size).log10().floor();
    let enough = decimals_for(most, digits).max(decimals_for(least, digits - 1.0)).max(0.0) as usize;
    // Values that were rounded already get no zeros added.
    let is_exact = |decimals: usize| {
        values.iter().all(|x| !x.is_finite() || format!("{:.decimals$}", x / size).parse() == Ok(x / size))
    };
    let decimals = (0..enough).find(|&decimals| is_exact(decimals)).unwrap_or(enough);
    column(scale.map(|scale| scale.name), &|x| grouped(&format!("{:.decimals$}", x / size)))
}
