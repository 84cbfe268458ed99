//! A law as JSON: `{"format", "family", "params"}`, with `"unit"` if it is known to be in seconds.

use std::path::Path;

use serde_json::Value as Json;

use super::source::Source;
use super::write_bytes;
use crate::context::{Result, bail, ensure, error, words};
use crate::data::{Record, Unit, Value};
use crate::stats::Law;

const FORMAT: u64 = 1;

pub fn write_law(law: &Law, path: &Path) -> Result<()> {
    let file = Record::new()
        .with("format", Value::count(FORMAT as usize))
        .with("family", law.name())
        .with("params", law.params());
    let file = if law.unit() == Unit::Seconds { file.with("unit", "seconds") } else { file };
    let text = serde_json::to_string_pretty(&Value::Record(file)).map_err(|cause| error!("{cause}"))?;
    write_bytes(path, (text + "\n").as_bytes())
}

pub fn read_law(path: &Path) -> Result<Law> {
    let text = std::io::BufReader::new(Source::new(path, None).open()?);
    let file: Json =
        serde_json::from_reader(text).map_err(|cause| error!("{} is not JSON: {cause}", path.display()))?;
    law_in_file(&file).map_err(|fault| fault.at(path.display()))
}

fn law_in_file(file: &Json) -> Result<Law> {
    // A law cut from `results.json` has no version; it has the same fields.
    let format = file.get("format").map_or(Some(FORMAT), Json::as_u64).filter(|&format| format > 0);
    let format = format.ok_or_else(|| error!("its `format` is {}, not a version number", file["format"]))?;
    ensure!(format <= FORMAT, "it is of format {format}, from a newer availab; this one reads up to format {FORMAT}");
    Ok(law(file)?.with_unit(if file["unit"] == "seconds" { Unit::Seconds } else { Unit::Plain }))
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

fn law(json: &Json) -> Result<Law> {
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
