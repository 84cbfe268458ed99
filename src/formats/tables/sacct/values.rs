//! How sacct spells each kind of value.

use super::header::Field;
use crate::context::{Result, ensure, error, words};
use crate::data::MINUTE;
use crate::data::hostlist::Hostlist;
use crate::formats::cells::spelt_durations;
use crate::formats::rows::times::{TimeReader, means_not_ended};

pub const NO_HOSTS: &str = "None assigned";

/// Whether a column of this kind could hold the text.
pub fn fits(field: Field, text: &str, times: &TimeReader) -> bool {
    match field {
        Field::Job | Field::RawJob => is_job(text),
        Field::State => state(text).is_ok(),
        Field::Submit | Field::Start | Field::End => means_not_ended(text) || times.afresh().read(text, false).is_ok(),
        Field::Limit => limit(text).is_ok(),
        Field::LimitInMinutes => limit_in_minutes(text).is_ok(),
        Field::Nodes => node_count(text).is_ok(),
        Field::Hosts => text == NO_HOSTS || hosts(text).is_ok(),
        Field::Resources => gpus(text).is_ok(),
        Field::User | Field::Account | Field::Partition | Field::Cluster => !text.contains(['\n', '"']),
        Field::Nothing => text.is_empty(),
        Field::FreeText | Field::Other => true,
    }
}

/// `7`, an array's `7_2` or `7_[3-9%2]`, a heterogeneous job's `7+1`, or a step of one, such as `7.batch`.
pub fn is_job(text: &str) -> bool {
    let (job, step) = text.split_once('.').unwrap_or((text, ""));
    let is_number = |digits: &str| !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
    let (number, part) = job.split_once(['_', '+']).unwrap_or((job, "0"));
    is_number(number)
        && (is_number(part) || (part.starts_with('[') && part.ends_with(']')))
        && step.chars().all(|c| c.is_ascii_alphanumeric() || "+_".contains(c))
}

pub fn refuse_truncated(text: &str) -> Result<()> {
    ensure!(
        !text.ends_with('+'),
        "the + in `{}` shows that sacct cut it short, as it does without -P",
        words::shorten(text)
    );
    Ok(())
}

/// Without the `by 1001` of a cancelled job.
pub fn state(text: &str) -> Result<&str> {
    refuse_truncated(text)?;
    let (state, user) = text.split_once(" by ").unwrap_or((text, "0"));
    ensure!(
        state.len() > 2
            && state.bytes().all(|byte| byte.is_ascii_alphabetic() || byte == b'_')
            && user.parse::<i64>().is_ok(),
        "`{}` is not the state of a job",
        words::shorten(text)
    );
    Ok(state)
}

pub fn hosts(text: &str) -> Result<Hostlist<'_>> {
    refuse_truncated(text)?;
    ensure!(
        text.chars().all(|c| c.is_alphanumeric() || "[],-_.".contains(c)),
        "`{}` is not a list of hosts",
        words::shorten(text)
    );
    Hostlist::parse(text)
}

/// Older versions write 2048 as `2K`, and 1500 as the rounded `1.46K`, which is `None`.
pub fn node_count(text: &str) -> Result<Option<usize>> {
    let in_thousands = text.strip_suffix('K').filter(|number| number.parse::<f64>().is_ok_and(f64::is_finite));
    if let Some(number) = in_thousands {
        return Ok(number.parse::<u16>().ok().map(|number| usize::from(number) * 1024));
    }
    let count = text.parse::<u32>().map_err(|_| error!("`{}` is not a number of nodes", words::shorten(text)))?;
    Ok(Some(count as usize))
}

/// `gres/gpu` counts every GPU, and `gres/gpu:a100` counts those of one type again. NaN if nothing is listed.
pub fn gpus(resources: &str) -> Result<f64> {
    refuse_truncated(resources)?;
    if resources.is_empty() {
        return Ok(f64::NAN);
    }
    let (mut all, mut typed) = (None, 0.0);
    for resource in resources.split(',') {
        let fault = || error!("`{}` is not a resource such as gres/gpu=8", words::shorten(resource));
        let is_amount = |amount: &str| amount.trim_end_matches(['K', 'M', 'G', 'T', 'P']).parse::<f64>().is_ok();
        let (name, amount) = resource.split_once('=').filter(|(_, amount)| is_amount(amount)).ok_or_else(fault)?;
        let count = || amount.parse::<u32>().map(f64::from).map_err(|_| fault());
        match name.strip_prefix("gres/gpu") {
            Some("") => all = Some(count()?),
            Some(kind) if kind.starts_with(':') => typed += count()?,
            _ => {}
        }
    }
    Ok(all.unwrap_or(typed))
}

fn is_no_limit(text: &str) -> bool {
    ["", "UNLIMITED", "Partition_Limit", "INVALID"].iter().any(|word| word.eq_ignore_ascii_case(text))
}

/// `1-12:00:00`, `12:00:00` or minutes and seconds. NaN if the job has no limit of its own.
pub fn limit(text: &str) -> Result<f64> {
    match text.matches(':').count() {
        _ if is_no_limit(text) => Ok(f64::NAN),
        1 => spelt_durations::parse(&format!("00:{text}")),
        _ => spelt_durations::parse(text),
    }
}

pub fn limit_in_minutes(text: &str) -> Result<f64> {
    if is_no_limit(text) {
        return Ok(f64::NAN);
    }
    let minutes = text.parse::<u32>().map_err(|_| error!("`{}` is not a number of minutes", words::shorten(text)))?;
    Ok(f64::from(minutes) * MINUTE)
}
