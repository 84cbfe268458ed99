//! A law as JSON: `{"format", "family", "params"}`, with `"unit"` if it is known to be in seconds.

use std::path::Path;

use serde_json::Value as Json;

use super::saved;
use crate::context::{Result, bail, error, words};
use crate::data::{Record, Unit};
use crate::stats::Law;

const FORMAT: u64 = 1;

pub fn write_law(law: &Law, path: &Path) -> Result<()> {
    let fields = Record::new().with("family", law.name()).with("params", law.params());
    saved::write(&if law.unit() == Unit::Seconds { fields.with("unit", "seconds") } else { fields }, FORMAT, path)
}

pub fn read_law(path: &Path) -> Result<Law> {
    let unit = |file: &Json| if file["unit"] == "seconds" { Unit::Seconds } else { Unit::Plain };
    saved::read(path, FORMAT, |file| Ok(law(file)?.with_unit(unit(file))))
}

struct Params<'a>(&'a Json);

impl Params<'_> {
    fn get(&self, name: &str) -> Result<&Json> {
        self.0.get(name).ok_or_else(|| error!("the parameter `{name}` is missing"))
    }

    fn number(&self, name: &str) -> Result<f64> {
        self.get(name)?.as_f64().ok_or_else(|| error!("the parameter `{name}` is not a number"))
    }

    /// JSON writes an infinite bound as `null`.
    fn bound(&self, name: &str, unbounded: f64) -> Result<f64> {
        if self.get(name)?.is_null() { Ok(unbounded) } else { self.number(name) }
    }

    fn list<T>(&self, name: &str, read: impl Fn(&Json) -> Result<T>) -> Result<Vec<T>> {
        self.get(name)?
            .as_array()
            .ok_or_else(|| error!("the parameter `{name}` is not an array"))?
            .iter()
            .map(read)
            .collect()
    }

    fn numbers(&self, name: &str) -> Result<Vec<f64>> {
        self.list(name, |item| {
            item.as_f64().ok_or_else(|| {
                error!("the parameter `{name}` holds {}, which is not a number", words::shorten(&item.to_string()))
            })
        })
    }
}

pub(super) fn law(json: &Json) -> Result<Law> {
    let (Some(family), Some(given)) = (json["family"].as_str(), json["params"].as_object()) else {
        bail!("a law needs a `family` and its `params`")
    };
    let p = Params(&json["params"]);
    let law = match family {
        "exponential" => Law::exponential(p.number("mean")?),
        "weibull" => Law::weibull(p.number("shape")?, p.number("scale")?),
        "gamma" => Law::gamma(p.number("shape")?, p.number("scale")?),
        "lognormal" => Law::lognormal(p.number("mu")?, p.number("sigma")?),
        "normal" => Law::normal(p.number("mu")?, p.number("sigma")?),
        "pareto" => Law::pareto(p.number("shape")?, p.number("scale")?),
        "gen_pareto" => Law::gen_pareto(p.number("shape")?, p.number("scale")?),
        "hyper_exp" => Law::hyper_exp(&p.numbers("weights")?, &p.numbers("means")?),
        "inverse_gaussian" => Law::inverse_gaussian(p.number("mean")?, p.number("shape")?),
        "uniform" => Law::uniform(p.number("low")?, p.number("high")?),
        "constant" => Law::constant(p.number("value")?),
        "empirical" => Law::empirical(&p.numbers("values")?),
        "count_law" => Law::count(p.number("p1")?, p.number("p2")?, law(p.get("tail")?)?),
        "mixture" => Law::mixture(&p.numbers("weights")?, p.list("laws", law)?),
        "truncated" => {
            law(p.get("law")?)?.truncated(p.bound("low", f64::NEG_INFINITY)?, p.bound("high", f64::INFINITY)?)
        }
        "residual" => law(p.get("law")?)?.residual(p.number("age")?),
        _ => bail!("there is no family `{}`", words::shorten(family)),
    }?;
    // A `loc` or a `rate` from another tool must not be dropped in silence.
    let own = law.params();
    let stray = given.keys().find(|name| law.name() == family && own.get(name).is_none());
    stray.map_or(Ok(law), |name| Err(error!("{}", words::unknown(&format!("{family} parameter"), name, own.names()))))
}
