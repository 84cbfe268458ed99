//! The `fleet` option: a total, a list of names, or a table of hosts or groups, which may be a file.

use crate::context::{Result, bail, ensure};
use crate::data::{Column, Table, Value, invisible};
use crate::formats::cells::numbers;
use crate::formats::files::paths::typed_path;
use crate::formats::rows::instants::parse_instants;
use crate::formats::rows::options::TimeOptions;
use crate::formats::tables::read::{TableOptions, read_table};
use crate::trace::{Fleet, FleetGroup};

pub fn fleet_from(value: &Value, times: &TimeOptions) -> Result<Fleet> {
    let named = |name: Value| FleetGroup { key: vec![name_of(&name)], ..FleetGroup::default() };
    match value {
        Value::Number(total, _) => Ok(Fleet::Total(whole(*total)?)),
        Value::Vector(names) => Ok(Fleet::Hosts(Column::Numbers(names.clone()).cells().map(named).collect())),
        Value::Table(table) => from_table(table, times),
        Value::Text(path) if !numbers::is_number(path.trim()) => {
            let table = read_table(&typed_path(path), &TableOptions::default());
            from_table(&table.map_err(|fault| fault.at("it is neither a number nor a table"))?, times)
        }
        Value::List(items) => {
            let rows: Vec<_> = items
                .iter()
                .filter_map(|item| if let Value::Record(row) = item { Some(row.clone()) } else { None })
                .collect();
            if rows.is_empty() {
                return Ok(Fleet::Hosts(items.iter().cloned().map(named).collect()));
            }
            ensure!(rows.len() == items.len(), "it mixes names and maps");
            from_table(&Table::from_rows(&rows), times)
        }
        other => bail!("it must be a number of hosts, an array of their names, or a table, not {}", other.brief()),
    }
}

fn name_of(cell: &Value) -> String {
    invisible::removed(cell.plain_text().trim()).into()
}

fn whole(count: f64) -> Result<usize> {
    ensure!(count >= 0.0 && count.fract() == 0.0, "a number of hosts must be whole and at least 0, not {count}");
    Ok(count as usize)
}

fn from_table(table: &Table, times: &TimeOptions) -> Result<Fleet> {
    let find =
        |wanted: &str| table.columns().find(|(name, _)| name.eq_ignore_ascii_case(wanted)).map(|(_, column)| column);
    let is_reserved =
        |name: &str| ["host", "count", "from", "to"].iter().any(|reserved| name.eq_ignore_ascii_case(reserved));
    let others: Vec<(&str, &Column)> = table.columns().filter(|(name, _)| !is_reserved(name)).collect();

    let cells = |name| find(name).map_or_else(|| vec![Value::Missing; table.len()], |column| column.cells().collect());
    let instants = parse_instants(&[cells("from"), cells("to")].concat(), times)?;
    let instant = |index: usize| Some(instants[index]).filter(|time| !time.is_nan());
    let text = |column: &Column, row| name_of(&column.get(row));

    let group = |row: usize| {
        let count = match find("count").map(|column| column.get(row)) {
            None | Some(Value::Missing) => None,
            Some(Value::Number(count, _)) => Some(whole(count)?),
            Some(other) => bail!("row {row}: `count` is {}, not a number", other.brief()),
        };
        let described = others.iter().map(|(name, column)| (name.to_string(), text(column, row)));
        let (key, attributes) = match find("host") {
            Some(hosts) => (vec![text(hosts, row)], described.collect()),
            None => (described.map(|(_, value)| value).collect(), Vec::new()),
        };
        ensure!(
            find("host").is_none() || count.is_none_or(|count| count == 1),
            "row {row} names one host but has a count of {}",
            count.unwrap_or(0)
        );
        Ok(FleetGroup { key, count, from: instant(row), to: instant(table.len() + row), attributes })
    };
    let groups = (0..table.len()).map(group).collect::<Result<_>>()?;
    if find("host").is_some() {
        return Ok(Fleet::Hosts(groups));
    }
    ensure!(!others.is_empty(), "its table needs a `host` column, or a column that names groups of hosts");
    Ok(Fleet::Groups { attributes: others.iter().map(|(name, _)| name.to_string()).collect(), groups })
}
