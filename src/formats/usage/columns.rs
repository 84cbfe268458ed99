//! Which columns of a file of samples hold the hosts, the times and the values.

use super::options::{CapacitySource, ResourceSource, UsageLayout, UsageOptions};
use crate::context::{Result, bail, ensure, words};
use crate::formats::rows::column_names::{HOST, Role, TIME, is_unnamed, key};
use crate::formats::rows::finder::Finder;
use crate::formats::rows::options::{ColumnRef, TimeOptions};
use crate::formats::rows::row::Rows;

/// The resource of a file that does not name it.
pub const UNNAMED_RESOURCE: &str = "value";
const METRIC: Role = &["resource", "metric", "metricname", "measure", "measurement", "variable"];
const VALUE: Role = &["value"];

#[derive(Debug)]
pub struct UsageColumns {
    pub layout: UsageLayout,
    pub host: Vec<usize>,
    pub time: Option<usize>,
    pub clock: Option<usize>,
    /// In the tidy layout, the column that names each value's resource.
    pub metric: Option<usize>,
    /// All the other columns that have a name.
    pub values: Vec<usize>,
}

impl UsageColumns {
    pub fn of(rows: &dyn Rows, options: &UsageOptions) -> Result<Self> {
        let (finder, header) = (Finder::new(rows), rows.header());
        let time = finder.find(TIME, options.time.as_ref())?;
        finder.check_whole_time(&options.time)?;
        let clock = options.clock.as_ref().map(|clock| rows.position(clock)).transpose()?;
        let host = match (&options.host, options.layout) {
            (Some(_), Some(UsageLayout::Wide)) => {
                bail!(BadArgument, "the option `host` has no meaning in the layout \"wide\"")
            }
            (None, Some(UsageLayout::Wide)) => Vec::new(),
            (Some(given), _) => finder.all(given)?,
            (None, _) => Vec::from_iter(finder.find(HOST, None)?),
        };
        let has_names = !(0..header.len()).all(|column| is_unnamed(header, column));
        let is_key = |column: usize| [time, clock].contains(&Some(column)) || host.contains(&column);
        let is_value = |&column: &usize| !(is_key(column) || has_names && is_unnamed(header, column));
        let values: Vec<usize> = (0..header.len()).filter(is_value).collect();
        let is_explained = options.time.is_some() || options.resources.is_some() || options.layout.is_some();
        ensure!(
            has_names || header.len() == 1 || is_explained,
            "the file has {} columns and no header; choose them by index, as in `time: 0, resources: #{{ cpu: 1 }}`",
            header.len()
        );
        ensure!(
            time.is_some() || options.sampling.step.is_some(),
            "no column is named like `time`; choose one of {} with the `time` option, or give `step`, the seconds \
             between rows",
            words::list(header)
        );

        let columns = Self { layout: UsageLayout::Long, host, time, clock, metric: None, values };
        let tidy = || Ok::<_, crate::context::Error>(finder.find(METRIC, None)?.zip(finder.find(VALUE, None)?));
        match options.layout {
            Some(UsageLayout::Prometheus) => bail!("the layout \"prometheus\" is for JSON files only"),
            Some(layout @ (UsageLayout::Long | UsageLayout::Wide)) => Ok(Self { layout, ..columns }),
            asked => match tidy()? {
                Some((metric, value)) => {
                    Ok(Self { layout: UsageLayout::Tidy, metric: Some(metric), values: vec![value], ..columns })
                }
                None if asked.is_some() => {
                    bail!("the layout \"tidy\" needs columns named `resource` (or `metric`) and `value`")
                }
                None => columns.check_not_wide(header, options).map(|()| columns),
            },
        }
    }

    /// Without a host column, the others could be the resources of one host or the hosts of one resource.
    fn check_not_wide(&self, header: &[String], options: &UsageOptions) -> Result<()> {
        let names = || self.values.iter().map(|&column| &header[column]);
        let is_settled = options.host.is_some() || options.resources.is_some() || !self.host.is_empty();
        ensure!(
            is_settled || self.values.len() < 2 || names().any(|name| names_a_resource(name)),
            "no column is named like `host`; give `host` if one of {} names hosts, `layout: \"wide\"` if each is a \
             host, or `layout: \"long\"` if they are one host's resources",
            words::list(names())
        );
        Ok(())
    }
}

/// `cpu` and `Free memory (GB)` do; `gpu-01` is a host.
pub fn names_a_resource(name: &str) -> bool {
    const WORDS: [&str; 13] = [
        "cpu",
        "cores",
        "mem",
        "memory",
        "ram",
        "swap",
        "disk",
        "net",
        "network",
        "bandwidth",
        "load",
        "util",
        "utilization",
    ];
    let name = name.to_lowercase();
    let words = || name.split(|c: char| !c.is_alphanumeric());
    !name.contains(|c: char| c.is_ascii_digit() || c == '.') && words().any(|word| WORDS.contains(&word))
}

/// `node_no` and `Worker ID` do, though their cells are numbers.
pub fn numbers_hosts(name: &str) -> bool {
    let (name, _) = key(name);
    let ending = ["host", "node", "machine", "server", "worker", "vm"].iter().find_map(|word| name.strip_prefix(word));
    name == "id" || ending.is_some_and(|ending| ["", "id", "no", "nr", "num", "number", "index"].contains(&ending))
}

/// The resource of a file that holds one for many hosts: `cpu.csv` holds `cpu`, but `monday.csv` does not say.
pub fn resource_of_file(stem: &str) -> String {
    if names_a_resource(stem) { stem.to_lowercase() } else { UNNAMED_RESOURCE.into() }
}

/// The Grid Workloads Archive's Bitbrains files give seconds under "Timestamp [ms]", and use beside capacity.
pub fn with_preset(header: &[String], options: &UsageOptions) -> UsageOptions {
    const COLUMNS: [&str; 6] = [
        "cpucapacityprovisionedmhz",
        "cpuusagemhz",
        "memorycapacityprovisionedkb",
        "memoryusagekb",
        "networkreceivedthroughputkb",
        "networktransmittedthroughputkb",
    ];
    let find = |wanted: &str| header.iter().find(|name| key(name).0 == wanted).cloned().map(ColumnRef::Name);
    let [Some(cores), Some(cpu), Some(size), Some(memory), Some(received), Some(sent)] = COLUMNS.map(find) else {
        return options.clone();
    };
    let resource = |name: &str, columns, capacity: Option<ColumnRef>| ResourceSource {
        name: name.into(),
        columns,
        capacity: capacity.map(CapacitySource::Column),
    };
    let usual = vec![
        resource("cpu", vec![cpu], Some(cores)),
        resource("memory", vec![memory], Some(size)),
        resource("network", vec![received, sent], None),
    ];
    UsageOptions {
        resources: options.resources.clone().or(Some(usual)),
        times: TimeOptions { unit: options.times.unit.or(Some(1.0)), ..options.times.clone() },
        ..options.clone()
    }
}
