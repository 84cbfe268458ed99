//! Fields, indexing and `for` loops over native values. Rhai reads `x.name` as `x["name"]`.

use std::any::TypeId;

use rhai::{Dynamic, Module};

use super::lookups::Lookup;
use crate::context::{Error, Result, bail, ensure, error, words};
use crate::data::{Column, Durations, HostSamples, Mask, Record, Table, Value, Vector};
use crate::model::fleet::FleetModel;
use crate::model::hierarchy::Distances;
use crate::script::argument::Arg;
use crate::script::bindings;
use crate::script::convert::{self, NATIVE_TYPES, ToDynamic, describe};
use crate::script::fault::register_raw;
use crate::sim::BrokerView;
use crate::sim::market::MarketView;
use crate::stats::Distribution;
use crate::stats::regression::Regression;
use crate::trace::Trace;
use crate::trace::usage::Usage;
use crate::trace::work::WorkTrace;

pub fn register(module: &mut Module) {
    for native in NATIVE_TYPES {
        register_raw(module, "index$get$", &[native.id, TypeId::of::<Dynamic>()], |context, operands| {
            let index = Arg { name: "the index", value: operands[1] };
            if !index.value.is_string() {
                return Ok(items(operands[0], index)?);
            }
            let name = index.text()?;
            Ok(match long_field(operands[0], &name) {
                Some(lookup) => lookup.given_at(context.call_position(), &name),
                None => field(operands[0], &name)?,
            })
        });
    }
    register_raw(module, "+", &[TypeId::of::<Record>(), TypeId::of::<rhai::Map>()], |_, operands| {
        let [result, changes] = [0, 1].map(|side| Arg { name: "each side", value: operands[side] });
        // A result holds only data, so one that gains a closure becomes a map.
        if changes.entries()?.iter().any(|(_, value)| value.is_fnptr()) {
            let entries = result.entries()?.into_iter().chain(changes.entries()?);
            return Ok(rhai::Map::from_iter(entries.map(|(name, value)| (name.into(), value))).into());
        }
        Ok(Dynamic::from(changed(result.native("a result")?, changes)?))
    });
    for sequence in [TypeId::of::<Vector>(), TypeId::of::<Mask>(), TypeId::of::<Table>(), TypeId::of::<HostSamples>()] {
        module.set_iter(sequence, |sequence| {
            convert::to_value(&sequence)
                .ok()
                .as_ref()
                .and_then(convert::iterate)
                .unwrap_or(Box::new(std::iter::empty()))
        });
    }
}

/// A number keeps the unit of the one that it replaces.
fn changed(mut result: Record, changes: Arg) -> Result<Record> {
    for (name, value) in changes.entries()? {
        let value = match (convert::to_value(&value)?, result.get(&name)) {
            (Value::Number(x, _), Some(Value::Number(_, unit))) if !unit.is_whole() => Value::Number(x, *unit),
            (value, _) => value,
        };
        result = result.with(&name, value);
    }
    Ok(result)
}

/// A field's name and how to get it, which may take time.
type Field<'a> = (&'a str, Box<dyn Fn() -> Dynamic + 'a>);

fn fields_of(value: &Value) -> Vec<Field<'_>> {
    fn field<'a, T: Into<Value>>(name: &'a str, read: impl Fn() -> T + 'a) -> Field<'a> {
        (name, Box::new(move || read().into().to_dynamic()))
    }
    let names = |column: Column| Value::List(column.cells().collect());
    let fitted = value.as_object::<Regression>().map(Regression::fields);
    if let Some(record) = if let Value::Record(record) = value { Some(record) } else { fitted } {
        record.iter().map(|(name, value)| field(name, || value.clone())).collect()
    } else if let Value::Table(table) = value {
        table.columns().map(|(name, column)| -> Field { (name, Box::new(|| column.clone().to_dynamic())) }).collect()
    } else if let Some(durations) = value.as_object::<Durations>() {
        vec![
            field("values", || durations.values().clone()),
            field("censored", || durations.censored().clone()),
            field("complete", || durations.complete()),
            field("unseen_starts", || durations.unseen_starts().collect::<Mask>()),
            field("entry", || Vector::new(durations.entries_or_zeros().collect(), durations.unit())),
        ]
    } else if let Some(distribution) = value.as_object::<Distribution>() {
        vec![field("family", || distribution.name()), field("params", || distribution.params())]
    } else if let Some(samples) = value.as_object::<HostSamples>() {
        vec![field("hosts", move || names(Column::Texts(samples.hosts.clone())))]
    } else if let Some(distances) = value.as_object::<Distances>() {
        vec![
            field("hosts", move || names(Column::Texts(distances.hosts.clone()))),
            field("values", || distances.values.clone()),
        ]
    } else if let Some(trace) = value.as_object::<Trace>() {
        vec![
            field("hosts", move || names(trace.host_names())),
            field("from", || trace.window().from),
            field("to", || trace.window().to),
            field("has_calendar", || trace.time_unit() == crate::data::Unit::Date),
            field("has_repairs", || trace.has_repairs()),
            field("attributes", move || names(Column::texts(trace.attributes().names()))),
            field("causes", move || names(Column::texts(trace.causes().iter().cloned()))),
            field("reading", || trace.reading().cloned().map(Value::Record)),
        ]
    } else if let Some(model) = value.as_object::<FleetModel>() {
        let tables = [
            field("estimates", || model.estimates()),
            field("repairs", || model.repairs()),
            field("left_out", || model.left_out()),
        ];
        let own = FleetModel::FIELDS.map(|name| field(name, move || model.fields().get(name).cloned()));
        tables.into_iter().chain(own).collect()
    } else if let Some(view) = value.as_object::<MarketView>() {
        view.names().map(|name| field(name, move || view.field(name))).collect()
    } else if let Some(work) = value.as_object::<WorkTrace>() {
        vec![field("trace", || Value::object(work.trace().clone())), field("gaps", || work.gaps().clone())]
    } else if let Some(usage) = value.as_object::<Usage>() {
        vec![
            field("hosts", move || names(usage.host_names())),
            field("resources", move || names(Column::texts(usage.resources().iter().cloned()))),
            field("step", || usage.step()),
            field("from", || usage.window().from),
            field("to", || usage.window().to),
            field("has_calendar", || usage.time_unit() == crate::data::Unit::Date),
            field("reading", || usage.reading().cloned().map(Value::Record)),
        ]
    } else {
        Vec::new()
    }
}

/// The fields that are arrays with an item for each row or host.
fn long_field(owner: &Dynamic, name: &str) -> Option<Lookup> {
    if let Some(table) = owner.read_lock::<Table>() {
        return Lookup::of(table.find(name)?);
    }
    let owner = Some(owner).filter(|_| name == "hosts")?;
    if let Some(trace) = convert::native::<Trace>(owner) {
        return Some(Lookup::new(trace.hosts().len(), move |host| trace.hosts()[host].name.clone().into()));
    }
    if let Some(usage) = convert::native::<Usage>(owner) {
        return Some(Lookup::new(usage.hosts().len(), move |host| usage.hosts()[host].host.clone().into()));
    }
    let names = convert::native::<HostSamples>(owner).map(|samples| samples.hosts);
    Lookup::of(&Column::Texts(names.or_else(|| Some(convert::native::<Distances>(owner)?.hosts))?))
}

fn with_fields(owner: &Dynamic) -> Result<Value> {
    convert::native::<BrokerView>(owner).map_or_else(|| convert::to_value(owner), |view| Ok(view.record().into()))
}

pub fn field_names(owner: &Dynamic) -> Vec<String> {
    with_fields(owner)
        .map_or_else(|_| Vec::new(), |value| fields_of(&value).iter().map(|(name, _)| (*name).into()).collect())
}

pub fn field(owner: &Dynamic, name: &str) -> Result<Dynamic> {
    let value = with_fields(owner)?;
    if let Some(found) = if let Value::Record(record) = &value { Record::get(record, name) } else { None } {
        return Ok(found.clone().to_dynamic());
    }
    if let Some(samples) = value.as_object::<HostSamples>()
        && let Ok(host) = samples.hosts.binary_search_by(|host| host.as_ref().cmp(name))
        && name != "hosts"
    {
        return Ok(Dynamic::from(samples.samples[host].clone()));
    }
    let fields = fields_of(&value);
    if let Some((_, read)) = fields.iter().find(|(field, _)| *field == name) {
        return Ok(read());
    }
    let kind = if matches!(value, Value::Table(_)) { "column" } else { "field" };
    let is_function = bindings::functions().any(|function| function.name() == name);
    ensure!(
        !is_function || matches!(value, Value::Record(_)),
        "there is no {kind} `{name}`; it is a function, so write `.{name}()`"
    );
    bail!("{}", words::unknown(kind, name, fields.iter().map(|(name, _)| *name)))
}

fn items(owner: &Dynamic, index: Arg) -> Result<Dynamic> {
    let value = convert::to_value(owner)?;
    let (durations, samples) = (value.as_object::<Durations>(), value.as_object::<HostSamples>());
    let length = match &value {
        Value::Vector(values) => values.len(),
        Value::Mask(flags) => flags.len(),
        Value::Table(table) => table.len(),
        _ => durations
            .map(Durations::len)
            .or(samples.map(|samples| samples.samples.len()))
            .ok_or_else(|| error!("{} has no items to index", describe(owner)))?,
    };
    let picked = positions(index, length)?;
    let single = picked.first().copied().filter(|_| index.is_number());
    Ok(match (&value, single, durations, samples) {
        (Value::Vector(values), Some(at), ..) => Value::Number(values[at], values.unit).to_dynamic(),
        (Value::Vector(values), None, ..) => Dynamic::from(values.pick(&picked)),
        (Value::Mask(flags), Some(at), ..) => flags[at].into(),
        (Value::Mask(flags), None, ..) => Column::Flags(flags.clone()).pick(&picked).to_dynamic(),
        (Value::Table(table), Some(at), ..) => Dynamic::from(table.row(at)),
        (Value::Table(table), None, ..) => Dynamic::from(table.pick(&picked)),
        (_, None, Some(durations), _) => Dynamic::from(durations.pick(&picked)),
        (_, Some(at), _, Some(samples)) => Dynamic::from(samples.samples[at].clone()),
        (_, None, _, Some(samples)) => Dynamic::from(samples.pick(picked)),
        _ => bail!("one of several durations is read from their `.values` or `.censored`"),
    })
}

/// A negative index counts from the end, as it does in Rhai's arrays.
fn positions(index: Arg, length: usize) -> Result<Vec<usize>> {
    let outside = |index: f64| -> Error { error!("index {index} is outside {}", words::count(length, "item")) };
    let position = |index: f64| {
        ensure!(index.fract() == 0.0, "an index must be a whole number, not {index}; `div(a, b)` divides to one");
        let position = if index < 0.0 { index + length as f64 } else { index };
        if (0.0..length as f64).contains(&position) { Ok(position as usize) } else { Err(outside(index)) }
    };
    if index.is_number() {
        return Ok(vec![position(index.number()?)?]);
    }
    if let Some(range) = convert::range_of(index.value) {
        // Rhai writes `a..` as a range to the largest whole number.
        let end = if range.end == rhai::INT::MAX { length as rhai::INT } else { range.end };
        return match [range.start, end].into_iter().find(|&edge| edge < 0 || edge > length as rhai::INT) {
            Some(edge) => Err(outside(edge as f64)),
            None => Ok(Vec::from_iter(range.start as usize..end as usize)),
        };
    }
    match index.mask() {
        Ok(mask) if !mask.is_empty() => mask.indices_into(length),
        _ => index.vector()?.iter().map(|&index| position(index)).collect(),
    }
}
