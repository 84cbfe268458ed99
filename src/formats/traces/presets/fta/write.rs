//! A trace as the tables of the Failure Trace Archive.

use std::io;
use std::path::Path;

use super::read::EVENT_COLUMNS;
use crate::context::{Result, interrupt};
use crate::data::Value;
use crate::formats::files::atomic::{write_file, write_folder};
use crate::formats::traces::losses::{Keeps, has_causes_without_uptime};
use crate::trace::{State, Trace};

const TABLES: [&str; 3] = ["event_trace.tab", "node.tab", "platform.tab"];

/// The tables have no quoting.
fn is_barred(c: char) -> bool {
    c.is_control() || c == '"'
}

fn cell(text: &str) -> String {
    if text.is_empty() {
        "NULL".into()
    } else {
        super::super::escaped(text, |c| is_barred(c) || text.eq_ignore_ascii_case("null"))
    }
}

/// The header's names are split by spaces, and those that end in `_id` are the archive's own.
fn column_name(attribute: &str) -> String {
    let name = attribute.to_lowercase().replace(|c: char| c.is_whitespace() || is_barred(c) || ",;|".contains(c), "_");
    if name.ends_with("_id") || name == "node_name" { name + "_" } else { name }
}

pub fn write(trace: &Trace, folder: &Path) -> Result<Keeps> {
    let [events, nodes, platforms] = TABLES;
    let names: Vec<String> = trace.attributes().names().map(column_name).collect();
    write_folder(
        folder,
        |name| TABLES.contains(&name),
        |folder| {
            write_file(&folder.join(platforms), |out| {
                writeln!(
                    out,
                    "# platform_id platform_name platform_location platform_type notes\n0\tavailab\tNULL\tNULL\tNULL"
                )
            })?;
            write_file(&folder.join(nodes), |out| {
                writeln!(
                    out,
                    "{}",
                    ["# node_id platform_id node_name".into()]
                        .iter()
                        .chain(&names)
                        .cloned()
                        .collect::<Vec<_>>()
                        .join(" ")
                )?;
                trace.hosts().iter().enumerate().try_for_each(|(node, host)| {
                    let attributes = trace
                        .attributes()
                        .columns()
                        .map(|(_, column)| format!("\t{}", cell(&column.get(node).plain_text())));
                    writeln!(out, "{node}\t0\t{}{}", cell(&host.name), attributes.collect::<String>())
                })
            })?;
            write_file(&folder.join(events), |out| {
                writeln!(out, "# {}", EVENT_COLUMNS.join(" "))?;
                for (node, host) in trace.hosts().iter().enumerate() {
                    interrupt::check().map_err(io::Error::other)?;
                    let name = cell(&host.name);
                    for (event, interval) in host.intervals().enumerate() {
                        let is_up = interval.state == State::Up;
                        let [start, end] = [interval.start, interval.end].map(|time| Value::from(time).plain_text());
                        let reason = cell(trace.cause_of(&interval).filter(|_| is_up).map_or("", AsRef::as_ref));
                        writeln!(out, "{event}\t0\t{node}\t0\t{name}\t{}\t{start}\t{end}\t{reason}", u8::from(is_up))?;
                    }
                }
                Ok(())
            })
        },
    )?;
    Ok(Keeps {
        unknown_time: true,
        instant_outages: true,
        instant_uptimes: true,
        causes: !has_causes_without_uptime(trace),
        attributes: true,
        attribute_names: trace.attributes().names().eq(names.iter().map(String::as_str)),
        is_respelt: |text| !text.is_empty() && cell(text) != text,
        ..Keeps::NOTHING
    })
}
