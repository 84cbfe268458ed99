//! The names that people give the columns of a log.

use super::{ColumnRef, TimeOptions, TraceOptions};
use crate::context::{Result, bail, words};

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

/// Words that may end a column's name, and the `unit` that each suggests.
const UNIT_WORDS: [(&str, &[&str]); 7] = [
    ("s", &["s", "sec", "secs", "seconds", "utc", "unix", "epoch"]),
    ("ns", &["ns", "nanoseconds"]),
    ("us", &["us", "µs", "μs", "usec", "microseconds"]),
    ("ms", &["ms", "msec", "millis", "milliseconds"]),
    ("min", &["min", "mins", "minute", "minutes"]),
    ("h", &["h", "hr", "hrs", "hour", "hours"]),
    ("d", &["d", "day", "days"]),
];

/// A name without case, punctuation or unit, and that unit: `Start Time [ms]` is `starttime` in `ms`.
pub fn key(name: &str) -> (String, Option<&'static str>) {
    let name = name.to_lowercase();
    let mut words: Vec<&str> = name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let unit = UNIT_WORDS
        .iter()
        .find(|(_, spellings)| words.len() > 1 && words.last().is_some_and(|last| spellings.contains(last)));
    words.truncate(words.len() - usize::from(unit.is_some()));
    (words.concat(), unit.map(|(unit, _)| *unit))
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
            "the name of column `{}` suggests that times are not in seconds; give `unit: \"{unit}\"`, or `unit: \"s\"` if they are",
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

/// Whether a cell could be the name of a column that the reader wants.
pub fn is_wanted(cell: &str, options: &TraceOptions) -> bool {
    let single = [&options.start, &options.end, &options.time, &options.state].into_iter().flatten();
    let mut given = single.chain([&options.host, &options.cause, &options.attributes].into_iter().flatten().flatten());
    let (name, _) = key(cell);
    [HOST, START, END, TIME, STATE, CAUSE].iter().any(|role| role.contains(&name.as_str()))
        || given.any(|column| matches!(column, ColumnRef::Name(given) if given.trim().eq_ignore_ascii_case(cell)))
}
