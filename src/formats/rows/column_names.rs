//! The names that people give the columns of a log.

use super::options::TimeOptions;
use crate::context::{Result, bail, words};
use crate::data::DAY;
use crate::formats::cells::spelt_durations::unit_named;

/// Columns whose names start so describe the host; `write_trace` names attributes this way.
pub const ATTRIBUTE_PREFIX: &str = "host.";

/// An option, and the names (see [`key`]) that make it needless. The first is the option's own.
pub type Role = &'static [&'static str];

pub const HOST: Role = &[
    "host",
    "hostname",
    "hostid",
    "node",
    "nodename",
    "nodeid",
    "machine",
    "machinename",
    "machineid",
    "server",
    "servername",
    "serverid",
    "instance",
    "instanceid",
    "device",
    "deviceid",
    "devicename",
    "peer",
    "peerid",
    "vm",
    "computer",
    "computername",
];
pub const START: Role = &[
    "start",
    "starttime",
    "startdate",
    "startdatetime",
    "starttimestamp",
    "startts",
    "started",
    "startedat",
    "startat",
    "timestart",
    "begin",
    "begintime",
    "from",
    "since",
    "outagestart",
    "downstart",
    "sessionstart",
];
pub const END: Role = &[
    "end",
    "endtime",
    "enddate",
    "enddatetime",
    "endtimestamp",
    "endts",
    "ended",
    "endedat",
    "endat",
    "timeend",
    "stop",
    "stoptime",
    "finish",
    "finished",
    "finishtime",
    "to",
    "until",
    "outageend",
    "downend",
    "sessionend",
];
pub const TIME: Role = &["time", "timestamp", "datetime", "date", "ts", "t", "eventtime", "when"];
pub const STATE: Role = &[
    "state",
    "status",
    "up",
    "isup",
    "available",
    "availability",
    "online",
    "alive",
    "event",
    "eventtype",
    "newstate",
];
pub const CAUSE: Role = &["cause", "rootcause", "failurecause", "reason", "failurereason"];
pub const DURATION: Role = &["duration", "downtime", "outageduration", "timetorepair", "ttr"];

/// A name without case, punctuation or unit, and that unit: `Start Time [ms]` is `starttime` in `ms`.
pub fn key(name: &str) -> (String, Option<&'static str>) {
    let name = name.to_lowercase();
    let mut words: Vec<&str> = name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let unit = words.last().filter(|_| words.len() > 1).and_then(|&last| match last {
        "utc" | "unix" | "epoch" => Some("s"),
        _ => unit_named(last).filter(|(_, seconds)| *seconds <= DAY).map(|(unit, _)| unit),
    });
    words.truncate(words.len() - usize::from(unit.is_some()));
    (words.concat(), unit)
}

/// The last word of a name in lower case, where `JobID` and `durationMs` have two.
fn last_word(name: &str) -> String {
    let last = name.rsplit(|c: char| !c.is_alphanumeric()).find(|word| !word.is_empty()).unwrap_or_default();
    let capitals = last.char_indices().skip(1).zip(last.chars());
    let start = capitals.filter(|((_, c), before)| c.is_uppercase() && before.is_lowercase()).last();
    last[start.map_or(0, |((at, _), _)| at)..].to_lowercase()
}

/// The unit that a column of lengths is named after, as `hours` and `Duration (min)` are.
pub fn unit_of_lengths(name: &str) -> Option<(&'static str, f64)> {
    unit_named(&last_word(name)).filter(|_| name.len() > 1)
}

/// Whether a column of this name holds names, however much they look like numbers.
pub fn names_identifier(name: &str) -> bool {
    const WORDS: [&str; 11] =
        ["id", "name", "job", "jobid", "task", "taskid", "step", "serial", "sn", "version", "key"];
    WORDS.contains(&last_word(name).as_str())
        || HOST.contains(&key(name).0.as_str())
        || key(name).0.starts_with("jobid")
}

/// Whether a 1 in a column of this name surely means up. In `failed` or `exit_status` it does not.
pub fn is_affirmative(name: &str) -> bool {
    const NAMES: [&str; 15] = [
        "",
        "state",
        "newstate",
        "status",
        "value",
        "up",
        "isup",
        "available",
        "availability",
        "online",
        "alive",
        "reachable",
        "ok",
        "healthy",
        "probesuccess",
    ];
    let (key, _) = key(name);
    NAMES.contains(&key.as_str()) || key.strip_prefix("column").is_some_and(|index| index.parse::<usize>().is_ok())
}

/// For a column of numeric times: refuses a name that mentions a unit, unless the user has given one.
pub fn check_unit_in_name(name: &str, options: &TimeOptions) -> Result<()> {
    match key(name).1.filter(|unit| *unit != "s" && options.unit.is_none()) {
        Some(unit) => bail!(
            "the name of column `{}` suggests that times are not in seconds; give `unit: \"{unit}\"`, or `unit: \
             \"s\"` if they are",
            words::shorten(name)
        ),
        None => Ok(()),
    }
}

/// Beside named columns, one without a name is a row index or comes from a trailing separator.
pub fn is_unnamed(header: &[String], column: usize) -> bool {
    let is_numbered =
        |prefix| header[column].strip_prefix(prefix).is_some_and(|number: &str| number.parse() == Ok(column));
    is_numbered("column") || is_numbered("Unnamed: ") || header[column] == "__index_level_0__"
}

/// Whether a file is one column with no header.
pub fn is_bare(header: &[String]) -> bool {
    header.len() == 1 && is_unnamed(header, 0)
}

pub fn names_host_or_time(name: &str) -> bool {
    [HOST, TIME].iter().any(|role| role.contains(&key(name).0.as_str()))
}

/// Whether a name is one that the columns of a trace usually have.
pub fn names_a_role(name: &str) -> bool {
    let (name, _) = key(name);
    [HOST, START, END, TIME, STATE, CAUSE].iter().any(|role| role.contains(&name.as_str()))
}
