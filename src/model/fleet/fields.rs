//! A fleet model as plain fields, which a script can read and change and a file can hold.

use std::collections::HashSet;

use super::given::{FINITE, Given, NOT_NEGATIVE, POSITIVE, SHARE, WHOLE};
use super::{Applies, Baseline, Cause, Effect, Evidence, FleetModel, Fluctuation, Margins, Shock, Shocks, terms};
use crate::context::{Result, bail, ensure, error, words};
use crate::data::{DAY, Record, Table, Text, Unit, Value, Vector, YEAR, check_size};
use crate::stats::Distribution;
use crate::trace::{MOST_HOSTS, Window};

const FIELDS: [&str; 21] = [
    "hosts",
    "from",
    "to",
    "steps",
    "rates",
    "unseen_rate",
    "effects",
    "attributes",
    "frailty",
    "lemons",
    "lemon_share",
    "trend",
    "fluctuation",
    "fluctuation_time",
    "causes",
    "shocks",
    "shock_group",
    "shock_aim",
    "shocks_are_repairs",
    "within",
    "down_at_start",
];
const EFFECT: [&str; 4] = ["attribute", "value", "above", "ratio"];
const CAUSE: [&str; 4] = ["cause", "share", "shares", "repair"];
const SHOCK: [&str; 7] = ["rate", "hosts", "cause", "spread", "local", "together", "repair"];
const MARGINS: [&str; 5] = ["rates", "effects", "frailty", "trend", "shocks"];
pub const MOST_STEPS: usize = 50;

fn numbers(values: &[f64], unit: Unit) -> Value {
    Vector::new(values.into(), unit).into()
}

fn table<const N: usize>(names: [&str; N], rows: impl Iterator<Item = [Value; N]>) -> Table {
    Table::with_columns(&names, &Vec::from_iter(rows.map(|row| names.into_iter().zip(row).collect())))
}

impl FleetModel {
    pub const FIELDS: [&str; FIELDS.len()] = FIELDS;

    /// With `fit` last, if the model was fitted.
    pub fn fields(&self) -> Record {
        let (baseline, shocks) = (&self.baseline, &self.shocks);
        let effects = self.effects.iter().map(|effect| {
            let [value, above] = match &effect.applies {
                Applies::ToValue(value) => [value.clone().into(), Value::Missing],
                Applies::PerUnitAbove(mean) => [Value::Missing, Value::from(*mean)],
            };
            [effect.attribute.clone().into(), value, above, effect.ratio.into()]
        });
        let causes = self.causes.iter().map(|Cause { name, share, shares, repair }| {
            let shares = (!shares.is_empty()).then(|| numbers(shares, Unit::Share));
            [name.clone().into(), Value::Number(*share, Unit::Share), shares.into(), Value::object(repair.clone())]
        });
        let kinds = shocks.kinds.iter().map(|shock| {
            [
                Value::Number(shock.rate, Unit::PerSecond),
                Value::count(shock.hosts),
                self.causes[shock.cause].name.clone().into(),
                Value::seconds(shock.spread),
                shock.is_local.into(),
                Value::Number(shock.together, Unit::Share),
                Value::seconds(shock.repair),
            ]
        });
        let values: [Value; FIELDS.len()] = [
            Value::count(self.hosts),
            Value::Number(self.window.from, self.window.time_unit()),
            Value::Number(self.window.to, self.window.time_unit()),
            numbers(&baseline.steps, Unit::Seconds),
            numbers(&baseline.rates[..baseline.unseen()], Unit::PerSecond),
            Value::Number(baseline.rates[baseline.unseen()], Unit::PerSecond),
            table(EFFECT, effects).into(),
            self.attributes.clone().into(),
            self.frailty.into(),
            numbers(&self.lemons, Unit::Plain),
            Value::Number(self.lemon_share, Unit::Share),
            self.trend.into(),
            self.fluctuation.variance.into(),
            Value::seconds(self.fluctuation.time),
            table(CAUSE, causes).into(),
            table(SHOCK, kinds).into(),
            shocks.group.clone().into(),
            Value::Number(shocks.aim, Unit::Share),
            shocks.are_repairs.into(),
            Value::seconds(shocks.within),
            Value::Number(self.down_at_start, Unit::Share),
        ];
        let fit = self.fit.as_ref().map(|fit| ("fit", self.evidence(fit).into()));
        FIELDS.into_iter().zip(values).chain(fit).collect()
    }

    fn evidence(&self, fit: &Evidence) -> Record {
        let Margins { rates, effects, frailty, trend, shocks } = &fit.margins;
        let margins = [
            numbers(rates, Unit::Plain),
            numbers(effects, Unit::Plain),
            (*frailty).into(),
            (*trend).into(),
            (*shocks).into(),
        ];
        Record::new()
            .with("failures", Value::count(fit.failures))
            .with("level", Value::Number(fit.level, Unit::Share))
            .with("margins", Record::from_iter(MARGINS.into_iter().zip(margins)))
            .with("left_out", self.left_out())
    }

    /// The same model with other values for some fields. It is no longer a fit, so it has no confidence intervals.
    /// With more `hosts`, its shocks come that much more often.
    pub fn changed(&self, changes: &Record) -> Result<Self> {
        let is_changed = |name| changes.get(name).is_some();
        let (rates, mut fields) = (&self.baseline.rates, self.fields().with("fit", Value::Missing));
        // A field that only followed from another goes on following it.
        if rates[rates.len() - 1] == rates[rates.len() - 2] {
            fields = fields.with("unseen_rate", Value::Missing);
        }
        if self.lemons.is_empty() {
            fields = fields.with("lemon_share", Value::Missing);
        }
        let mut model =
            Self::from_fields(&changes.iter().fold(fields, |fields, (name, value)| fields.with(name, value.clone())))?;
        if !is_changed("shocks") {
            let growth = model.hosts as f64 / self.hosts as f64;
            model.shocks.kinds.iter_mut().for_each(|shock| shock.rate *= growth);
        }
        Ok(model)
    }

    pub fn from_fields(fields: &Record) -> Result<Self> {
        let given = Given::among(fields, &[&FIELDS[..], &["fit"]].concat())?;
        let hosts = given.number("hosts", None, WHOLE)?;
        check_size(hosts, MOST_HOSTS, "hosts")?;
        let from = given.number("from", Some(0.0), FINITE)?;
        let baseline = baseline(&given)?;
        let causes = given.each("causes", &CAUSE, |row| cause(row, baseline.rates.len()))?;
        ensure!(
            causes.iter().any(|cause| cause.share > 0.0),
            "`causes` must have a row with a `repair`, and a `share` above 0"
        );
        let names = HashSet::<&Text>::from_iter(causes.iter().map(|cause| &cause.name));
        ensure!(names.len() == causes.len(), "`causes` names a cause twice");
        let lemons = given.numbers("lemons", POSITIVE)?;
        let mut model = Self {
            hosts: hosts as usize,
            window: Window::new(from, given.number("to", Some(from + YEAR), FINITE)?)?,
            baseline,
            effects: given.each("effects", &EFFECT, effect)?,
            attributes: given.table("attributes")?,
            frailty: given.number("frailty", Some(0.0), NOT_NEGATIVE)?,
            lemon_share: given.number("lemon_share", Some((lemons.len() as f64 / hosts).min(1.0)), SHARE)?,
            lemons,
            trend: given.number("trend", Some(1.0), POSITIVE)?,
            fluctuation: Fluctuation {
                variance: given.number("fluctuation", Some(0.0), NOT_NEGATIVE)?,
                time: given.number("fluctuation_time", Some(7.0 * DAY), POSITIVE)?,
            },
            shocks: Shocks {
                kinds: given.each("shocks", &SHOCK, |row| shock(row, &causes, hosts))?,
                group: given.text("shock_group")?,
                aim: given.number("shock_aim", Some(0.0), SHARE)?,
                are_repairs: given.flag("shocks_are_repairs", true)?,
                within: given.number("within", Some(300.0), NOT_NEGATIVE)?,
            },
            causes,
            down_at_start: given.number("down_at_start", Some(0.0), SHARE)?,
            fit: None,
        };
        model.check()?;
        model.fit =
            given.inner("fit", &["failures", "level", "margins", "left_out"])?.map(|fit| evidence(&fit)).transpose()?;
        Ok(model)
    }

    /// It also brings each attribute's effects together.
    fn check(&mut self) -> Result<()> {
        let order = Vec::from_iter(self.effects.iter().map(|effect| effect.attribute.clone()));
        self.effects.sort_by_cached_key(|effect| order.iter().position(|name| *name == effect.attribute));
        for own in self.effects.chunk_by(|a, b| a.attribute == b.attribute) {
            let is_by_value = own.iter().all(|effect| matches!(effect.applies, Applies::ToValue(_)));
            ensure!(
                own.len() == 1 || is_by_value,
                "`{}` has an effect for each unit, so it can have no other",
                own[0].attribute
            );
        }
        terms::factors(&self.effects, &self.attributes, self.attributes.len())?;
        terms::check_values(&self.effects, &self.attributes)?;
        match &self.shocks.group {
            Some(group) => ensure!(
                self.attributes.find(group).is_some(),
                "`shock_group`: {}",
                words::unknown("attribute", group, self.attributes.names())
            ),
            None => {
                ensure!(self.shocks.kinds.iter().all(|shock| !shock.is_local), "a `local` shock needs a `shock_group`")
            }
        }
        ensure!(self.lemons.is_empty() || self.lemon_share < 1.0, "there must be fewer `lemons` than `hosts`");
        Ok(())
    }

    pub fn check_steps(steps: &[f64]) -> Result<()> {
        check_size(steps.len() as f64, MOST_STEPS, "steps")?;
        let is_rising = steps.is_sorted_by(|a, b| a < b) && steps.iter().all(|&step| POSITIVE.0(step));
        ensure!(is_rising, "`steps` must be finite times above 0, in rising order");
        Ok(())
    }
}

fn baseline(given: &Given) -> Result<Baseline> {
    let (steps, mut rates) = (given.numbers("steps", FINITE)?, given.numbers("rates", NOT_NEGATIVE)?);
    FleetModel::check_steps(&steps)?;
    ensure!(
        rates.len() == steps.len() + 1,
        "with {}, `rates` needs {}, one before the first step and one after each, but it has {}",
        words::count(steps.len(), "step"),
        words::count(steps.len() + 1, "value"),
        rates.len()
    );
    rates.push(given.number("unseen_rate", rates.last().copied(), NOT_NEGATIVE)?);
    Ok(Baseline { steps, rates })
}

fn effect(row: &Given) -> Result<Effect> {
    let applies = match (row.text("value")?, row.get("above")) {
        (Some(value), None) => Applies::ToValue(value),
        (None, Some(_)) => Applies::PerUnitAbove(row.number("above", None, FINITE)?),
        _ => bail!("give either a `value`, or `above` for an effect of each unit above a number"),
    };
    let attribute = row.text("attribute")?.ok_or_else(|| error!("`attribute` is missing"))?;
    Ok(Effect { attribute, applies, ratio: row.number("ratio", None, POSITIVE)? })
}

fn cause(row: &Given, classes: usize) -> Result<Cause> {
    let shares = row.numbers("shares", SHARE)?;
    ensure!(
        shares.is_empty() || shares.len() == classes,
        "`shares` needs {classes} values: one for each of `rates`, and one for `unseen_rate`"
    );
    let fitted =
        row.get("repair").and_then(|fit| if let Value::Record(fit) = fit { fit.get("dist") } else { Some(fit) });
    let repair = match fitted.and_then(Value::as_object::<Distribution>) {
        Some(distribution) => distribution.clone(),
        None => Distribution::constant(row.number(
            "repair",
            None,
            (NOT_NEGATIVE.0, "a distribution or a number of seconds"),
        )?)?,
    };
    repair.require_lengths()?;
    let (name, share) = (row.text("cause")?.unwrap_or_default(), row.number("share", Some(1.0), SHARE)?);
    Ok(Cause { name, share, shares, repair: repair.with_unit(Unit::Seconds) })
}

fn shock(row: &Given, causes: &[Cause], hosts: f64) -> Result<Shock> {
    let names = || causes.iter().map(|cause| &*cause.name);
    let position = |name: Text| {
        names().position(|known| known == &*name).ok_or_else(|| error!("{}", words::unknown("cause", &name, names())))
    };
    let (size, together) = (row.number("hosts", None, WHOLE)?, row.number("together", Some(0.0), SHARE)?);
    // A fleet that grew can have had shocks beyond its average size.
    check_size(size, (1000.0 * hosts) as usize, "hosts in a shock")?;
    Ok(Shock {
        rate: row.number("rate", None, NOT_NEGATIVE)?,
        hosts: size as usize,
        cause: row.text("cause")?.map_or(Ok(0), position)?,
        spread: row.number("spread", Some(0.0), NOT_NEGATIVE)?,
        is_local: row.flag("local", false)?,
        together,
        repair: row.number("repair", (together == 0.0).then_some(0.0), NOT_NEGATIVE)?,
    })
}

fn evidence(fit: &Given) -> Result<Evidence> {
    let given = fit.inner("margins", &MARGINS)?.ok_or_else(|| error!("`margins` is missing"))?;
    let [frailty, trend, shocks] = ["frailty", "trend", "shocks"].map(|name| given.number(name, None, NOT_NEGATIVE));
    let [rates, effects] = ["rates", "effects"].map(|name| given.numbers(name, NOT_NEGATIVE));
    let part =
        |row: &Given| Ok([row.text("part")?, row.text("reason")?].map(|text| text.unwrap_or_default().to_string()));
    Ok(Evidence {
        failures: fit.number("failures", None, WHOLE)? as usize,
        level: fit.number("level", None, SHARE)?,
        margins: Margins { rates: rates?, effects: effects?, frailty: frailty?, trend: trend?, shocks: shocks? },
        left_out: fit.each("left_out", &["part", "reason"], part)?,
    })
}
