//! Slurm's node events, from `sacctmgr -P show event`. Each is an outage.

use std::collections::HashSet;
use std::path::PathBuf;

use csv::StringRecord;

use crate::context::{Result, ensure, error};
use crate::formats::column_names::{HOST, is_wanted, key};
use crate::formats::read_trace::Reading;
use crate::formats::roles::Finder;
use crate::formats::rows::{Cells, Row, Rows};
use crate::formats::source::Source;
use crate::formats::{ColumnRef, FileLayout, TextOptions, TraceOptions, containers, trace_rows};
use crate::trace::Layout;

/// Older versions put spaces in these names.
pub fn recognises(opening: &str) -> bool {
    opening
        .lines()
        .take(10)
        .map(|line| key(line).0)
        .any(|line| ["nodename", "timestart", "timeend"].iter().all(|name| line.contains(name)))
}

pub fn read(files: &[PathBuf], options: &TraceOptions) -> Result<Reading> {
    let (mut opened, mut clusters) = (Vec::<Box<dyn Rows>>::new(), HashSet::new());
    for file in files {
        let opening = Source::new(file, options.text.encoding).opening()?;
        ensure!(
            !opening.lines().take(12).any(|line| line.starts_with("---") && line.contains("- -")),
            "{}: without -P, sacctmgr cuts long names and reasons short; save `sacctmgr -P show event All_Time`",
            file.display()
        );
        let is_as_printed = opening.lines().find(|line| line.contains('|')).is_some_and(|header| !header.contains('"'));
        let text = TextOptions { has_no_quoting: is_as_printed, ..options.text.clone() };
        let rows = containers::open(file, &text, &|cell| is_wanted(cell, options))?;
        let finder = Finder::new(&*rows);
        let node = finder.find(HOST, None)?.ok_or_else(|| {
            error!("{}: there is no column NodeName; sacctmgr leaves the header out with -n", rows.name())
        })?;
        let (cluster, reason) =
            (finder.find(&["cluster"], None)?, finder.find(&["reason"], None)?.filter(|_| is_as_printed));
        let events = NodeEvents { rows, node, reason };
        events.scan(&mut |row| {
            clusters.extend(cluster.and_then(|column| row.get(column)).map(String::from));
            Ok(clusters.len() < 2)
        })?;
        opened.push(Box::new(events));
    }
    // Two clusters may each have a node of one name.
    let node =
        || Finder::new(&*opened[0]).find(HOST, None).ok().flatten().map(|column| opened[0].header()[column].clone());
    let host = node()
        .filter(|_| clusters.len() > 1)
        .map(|node| vec![ColumnRef::Name("Cluster".into()), ColumnRef::Name(node)]);
    let as_outages = TraceOptions { layout: Some(FileLayout::Rows(Layout::Outages)), host, ..options.clone() };
    Ok(Reading { layout: FileLayout::Sacctmgr, ..trace_rows::read(&containers::borrowed(&opened), &as_outages)? })
}

/// The rows that are about a node.
struct NodeEvents {
    rows: Box<dyn Rows>,
    node: usize,
    /// The one column of free text, in which sacctmgr does not escape a bar.
    reason: Option<usize>,
}

impl Rows for NodeEvents {
    fn name(&self) -> String {
        self.rows.name()
    }

    fn host_name(&self) -> String {
        self.rows.host_name()
    }

    fn header(&self) -> &[String] {
        self.rows.header()
    }

    fn place(&self, number: usize) -> String {
        self.rows.place(number)
    }

    fn scan(&self, visit: &mut dyn FnMut(Row) -> Result<bool>) -> Result<()> {
        self.rows.scan(&mut |row| {
            let surplus = row.cells.len().saturating_sub(self.header().len());
            let mended = self.reason.filter(|_| surplus > 0).map(|reason| {
                let mut cells: Vec<String> = row.cells.iter().map(Into::into).collect();
                let whole = cells.drain(reason..=reason + surplus).collect::<Vec<_>>().join("|");
                cells.insert(reason, whole);
                StringRecord::from(cells)
            });
            let row = Row { cells: mended.as_ref().map_or(row.cells, Cells::Record), ..row };
            Ok(row.get(self.node) == Some("") || visit(row)?)
        })
    }
}
