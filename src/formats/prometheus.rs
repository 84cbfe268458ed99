//! The reply to a Prometheus range query.

use std::collections::BTreeMap;
use std::io::BufReader;

use serde::{Deserialize, Deserializer};

use super::source::Source;
use crate::context::{Result, bail, ensure, error, words};

pub type Labels = BTreeMap<String, String>;

#[derive(Debug, Deserialize)]
pub struct Series {
    #[serde(rename = "metric")]
    pub labels: Labels,
    /// Unix seconds, and a value that is NaN where it is not finite.
    #[serde(default, deserialize_with = "samples")]
    pub values: Vec<(f64, f64)>,
}

#[derive(Deserialize)]
struct Reply {
    status: Option<String>,
    error: Option<String>,
    data: Option<Data>,
}

#[derive(Deserialize)]
struct Data {
    #[serde(rename = "resultType")]
    kind: Option<String>,
    result: Vec<Series>,
}

/// Values are sent as text, since JSON has no NaN.
#[derive(Deserialize)]
#[serde(try_from = "String")]
struct Number(f64);

impl TryFrom<String> for Number {
    type Error = String;

    fn try_from(text: String) -> std::result::Result<Self, String> {
        let number: f64 = text.parse().map_err(|_| format!("`{}` is not a number", words::shorten(&text)))?;
        Ok(Self(if number.is_finite() { number } else { f64::NAN }))
    }
}

fn samples<'de, D: Deserializer<'de>>(json: D) -> std::result::Result<Vec<(f64, f64)>, D::Error> {
    Ok(Vec::<(f64, Number)>::deserialize(json)?.into_iter().map(|(time, value)| (time, value.0)).collect())
}

pub fn read(source: &Source) -> Result<Vec<Series>> {
    let name = source.path.display();
    let reply: Reply = serde_json::from_reader(BufReader::new(source.open()?))
        .map_err(|cause| error!("{name} is not the reply to a Prometheus range query: {cause}"))?;
    if reply.status.as_deref() == Some("error") {
        bail!("{name} holds an error from Prometheus: {}", words::shorten(&reply.error.unwrap_or_default()));
    }
    let data =
        reply.data.ok_or_else(|| error!("{name} is not the reply to a Prometheus range query: it has no `data`"))?;
    ensure!(
        data.kind.as_deref().is_none_or(|kind| kind == "matrix"),
        "{name} is the reply to an instant query, which has one time only; ask /api/v1/query_range"
    );
    ensure!(!data.result.is_empty(), "{name} holds no series: the query matched nothing");
    Ok(data.result)
}
