//! A fleet model as tables that an operator can read.

use super::{Applies, Cause, Effect, FleetModel, Margins};
use crate::data::{Column, DAY, Record, Table, Unit, YEAR, readable};

const PER_THOUSAND_DAYS: f64 = 1000.0 * DAY;

/// The hosts that are under one rate of a baseline with these steps.
pub fn class_name(steps: &[f64], class: usize) -> String {
    let [from, to] = [class.wrapping_sub(1), class].map(|at| steps.get(at).map(|&step| readable::duration(step)));
    match (from, to) {
        _ if class > steps.len() => "not yet seen to fail".into(),
        (None, None) => "after a repair".into(),
        (None, Some(to)) => format!("up to {to} after a repair"),
        (Some(from), Some(to)) => format!("{from} to {to} after a repair"),
        (Some(from), None) => format!("over {from} after a repair"),
    }
}

/// A power of ten of units, over which a ratio for each unit comes to neither almost 1 nor something huge.
fn readable_step(ratio: f64) -> f64 {
    let change = ratio.ln().abs();
    if change == 0.0 || (0.02..2.0).contains(&change) { 1.0 } else { 10_f64.powf((0.2 / change).log10().round()) }
}

#[derive(Default)]
struct Rows(Vec<Record>);

impl Rows {
    /// With no margin there is no confidence interval.
    fn add(&mut self, part: &str, term: &str, estimate: f64, margin: Option<&f64>, unit: &str) {
        let bound = |side: f64| margin.filter(|&&margin| margin > 0.0).map(|margin| estimate * (side * margin).exp());
        let row = Record::new().with("part", part).with("term", term).with("estimate", estimate);
        self.0.push(row.with("low", bound(-1.0)).with("high", bound(1.0)).with("unit", unit));
    }
}

impl FleetModel {
    pub fn estimates(&self) -> Table {
        let (mut rows, none) = (Rows::default(), Margins::default());
        let margins = self.fit.as_ref().map_or(&none, |fit| &fit.margins);
        self.add_baseline(&mut rows, margins);
        self.add_effects(&mut rows, margins);
        if self.frailty > 0.0 {
            rows.add("frailty", "variance among hosts", self.frailty, Some(&margins.frailty), "about a mean of 1");
        }
        if let Some(worst) = self.lemons.iter().copied().reduce(f64::max) {
            rows.add("lemons", "far worse than the rest", self.lemons.len() as f64, None, "hosts");
            rows.add("lemons", "the worst", worst, None, "times the usual rate");
        }
        if self.trend != 1.0 {
            rows.add("trend", "at the end of the log", self.trend, Some(&margins.trend), "times the first rate");
        }
        if self.fluctuation.variance > 0.0 {
            let part = "busy periods";
            rows.add(part, "a typical rise or fall", self.fluctuation.variance.sqrt().exp(), None, "times the rate");
            rows.add(part, "a typical length", self.fluctuation.time / DAY, None, "days");
        }
        self.add_shocks(&mut rows, margins);
        Table::from_rows(&rows.0)
    }

    fn add_baseline(&self, rows: &mut Rows, margins: &Margins) {
        let (steps, rates) = (&self.baseline.steps, &self.baseline.rates);
        let has_unseen = rates[steps.len()] != rates[steps.len() + 1];
        for (class, rate) in rates.iter().enumerate().take(steps.len() + 1 + usize::from(has_unseen)) {
            let name = match (class == steps.len() && !has_unseen, class) {
                (true, 0) => "at all times".into(),
                (true, _) => format!("{}, or never", class_name(steps, class)),
                _ => class_name(steps, class),
            };
            rows.add("failure rate", &name, rate * PER_THOUSAND_DAYS, margins.rates.get(class), "per 1,000 host-days");
        }
    }

    fn add_effects(&self, rows: &mut Rows, margins: &Margins) {
        let named = |value: &str| if value.is_empty() { "no value".into() } else { value.to_string() };
        for (at, effect) in self.effects.iter().enumerate() {
            let is_reference = |other: &Effect| other.attribute == effect.attribute && other.ratio == 1.0;
            let (part, margin) = (&effect.attribute, margins.effects.get(at));
            match &effect.applies {
                Applies::ToValue(value) => {
                    let reference = self.effects.iter().position(is_reference);
                    let unit = reference.map_or("times the rate", |row| {
                        if row == at { "the reference" } else { "times the reference" }
                    });
                    rows.add(part, &named(value), effect.ratio, margin, unit);
                }
                Applies::PerUnitAbove(mean) => {
                    let units = readable_step(effect.ratio);
                    let term = format!("each {} above {}", readable::number(units), readable::number(*mean));
                    rows.add(
                        part,
                        &term,
                        effect.ratio.powf(units),
                        margin.map(|margin| margin * units).as_ref(),
                        "times the rate",
                    );
                }
            }
        }
    }

    fn add_shocks(&self, rows: &mut Rows, margins: &Margins) {
        let (kinds, rate, victims) = (&self.shocks.kinds, self.shocks.rate(), self.shocks.victim_rate());
        if rate == 0.0 {
            return;
        }
        let largest = kinds.iter().map(|shock| shock.hosts).max().unwrap_or(0);
        let together: f64 = kinds.iter().map(|shock| shock.rate * shock.hosts as f64 * shock.together).sum();
        rows.add("shocks", "how often", rate * YEAR, Some(&margins.shocks), "a year");
        rows.add("shocks", "mean size", victims / rate, None, "hosts");
        rows.add("shocks", "largest", largest as f64, None, "hosts");
        rows.add("shocks", "returned together", 100.0 * together / victims, None, "% of their hosts");
        if let Some(group) = &self.shocks.group {
            let local: f64 = kinds.iter().filter(|shock| shock.is_local).map(|shock| shock.rate).sum();
            rows.add("shocks", &format!("within one {group}"), 100.0 * local / rate, None, "% of shocks");
        }
    }

    /// A row for each cause, with its share of the failures outside shocks, and its repairs.
    pub fn repairs(&self) -> Table {
        let column = |unit, read: &dyn Fn(&Cause) -> f64| Column::numbers(self.causes.iter().map(read), unit);
        let total: f64 = self.causes.iter().map(|cause| cause.share).sum();
        let name = |cause: &Cause| if cause.name.is_empty() { "(none)".into() } else { cause.name.clone() };
        Table::of([
            ("cause", Column::texts(self.causes.iter().map(name))),
            ("share", column(Unit::Share, &|cause| (1e6 * cause.share / total).round() / 1e6)),
            ("median_repair", column(Unit::Seconds, &|cause| cause.repair.quantile(0.5))),
            ("mean_repair", column(Unit::Seconds, &|cause| cause.repair.mean())),
        ])
    }

    pub fn left_out(&self) -> Table {
        let parts = || self.fit.iter().flat_map(|fit| &fit.left_out);
        Table::of([0, 1].map(|side| (["part", "reason"][side], Column::texts(parts().map(|part| part[side].as_str())))))
    }

    /// What is shown of a model.
    pub fn tables(&self) -> impl Iterator<Item = Table> {
        const MOST_CAUSES: usize = 8;
        let tables = [self.estimates(), self.repairs().head(MOST_CAUSES), self.left_out()];
        tables.into_iter().filter(|table| !table.is_empty())
    }
}
