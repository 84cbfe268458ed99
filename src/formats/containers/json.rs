//! JSON and JSON Lines: an object for each row, whose nested keys are columns named by dotted paths.

use std::cell::Cell;
use std::io::{self, BufReader, Read};
use std::path::Path;
use std::rc::Rc;

use csv::StringRecord;
use rustc_hash::FxHashMap;
use serde::de::DeserializeSeed;
use serde_json::{Deserializer, Value};

use super::json_shape::{Search, Stream, transposed};
use crate::context::{Result, bail, ensure, error, words};
use crate::formats::TextOptions;
use crate::formats::paths::{host_named_by, lowercase_name};
use crate::formats::rows::{Row, Rows};
use crate::formats::source::{LONGEST_LINE, Source};

pub struct Json {
    source: Source,
    /// The keys that lead to the array of records, in each of the file's documents.
    path: Vec<String>,
    header: Vec<String>,
    positions: FxHashMap<String, usize>,
}

impl Json {
    pub fn open(path: &Path, options: &TextOptions) -> Result<Self> {
        const SPARSEST: usize = 1000;
        let source = Source::new(path, options.encoding);
        let keys = match &options.records {
            Some(dotted) => dotted.split('.').filter(|key| !key.is_empty()).map(Into::into).collect(),
            None => find_records(&source)?,
        };
        let mut json = Self { source, path: keys, header: Vec::new(), positions: FxHashMap::default() };
        let (mut header, mut positions, mut values) = (Vec::new(), FxHashMap::default(), 0);
        json.each_record(&mut |number, record| {
            each_leaf(record, &mut String::new(), &mut |name, _| {
                values += 1;
                if !positions.contains_key(name) {
                    positions.insert(name.to_owned(), header.len());
                    header.push(name.to_owned());
                }
            });
            // Each row is as wide as all the keys together.
            let is_sparse = header.len() > SPARSEST && header.len() * number > SPARSEST * values;
            ensure!(
                !is_sparse,
                "{}: the records share hardly any keys; the limit is {SPARSEST} columns for each value in a record",
                json.name()
            );
            super::check_columns(header.len()).map_err(|fault| fault.at(json.name())).map(|()| true)
        })?;
        (json.header, json.positions) = (header, positions);
        Ok(json)
    }

    /// Calls `visit` with each record and its number, from 1, until it returns false.
    fn each_record(&self, visit: &mut dyn FnMut(usize, &Value) -> Result<bool>) -> Result<()> {
        let held = Rc::new(Cell::new(0));
        let mut json =
            Deserializer::from_reader(BufReader::new(Bounded { text: self.source.text()?, held: held.clone() }));
        let (mut number, mut outcome) = (0, Ok(true));
        let mut take = |value: Value| {
            held.set(0);
            let mut give = |record: &Value| {
                number += 1;
                ensure!(record.is_object(), "{}: this is not an object with a key for each column", self.place(number));
                visit(number, record)
            };
            outcome = match transposed(&value) {
                Some(records) => {
                    records.iter().try_fold(true, |goes_on, record| if goes_on { give(record) } else { Ok(false) })
                }
                None => give(&value),
            };
            outcome == Ok(true)
        };
        let mut parsed = Ok(());
        // `end` fails, and consumes nothing, where another document follows.
        while parsed.is_ok() {
            parsed = match json.end() {
                Ok(()) => break,
                Err(cause) if cause.is_io() => Err(cause),
                Err(_) => Stream { path: &self.path, take: &mut take }.deserialize(&mut json),
            };
        }
        if outcome? { parsed.map_err(|cause| self.source.json_fault(cause)) } else { Ok(()) }
    }
}

/// A lone object may wrap the records. Of several documents, each is a record or an array of them.
fn find_records(source: &Source) -> Result<Vec<String>> {
    let name = lowercase_name(&source.path);
    if name.ends_with(".jsonl") || name.ends_with(".ndjson") || !source.opening()?.trim_start().starts_with('{') {
        return Ok(Vec::new());
    }
    let (mut json, mut found) = (Deserializer::from_reader(BufReader::new(source.text()?)), Vec::new());
    Search { path: Vec::new(), found: &mut found }.deserialize(&mut json).map_err(|cause| source.json_fault(cause))?;
    // This describes the columns of pandas' "table" layout.
    found.retain(|path| *path != ["schema", "fields"]);
    if found.len() > 1 && json.end().is_ok() {
        let paths = words::list(found.iter().map(|path| path.join(".")));
        bail!(
            "{}: each of {paths} could hold the rows; choose one, as in `records: \"{}\"`",
            source.path.display(),
            found[0].join(".")
        );
    }
    Ok(found.pop().filter(|_| json.end().is_ok()).unwrap_or_default())
}

fn each_leaf(value: &Value, path: &mut String, visit: &mut dyn FnMut(&str, &Value)) {
    let Value::Object(fields) = value else { return visit(path, value) };
    let length = path.len();
    for (key, inner) in fields {
        path.extend([if length == 0 { "" } else { "." }, key.trim()]);
        each_leaf(inner, path, visit);
        path.truncate(length);
    }
}

impl Rows for Json {
    fn name(&self) -> String {
        self.source.path.display().to_string()
    }

    fn host_name(&self) -> String {
        host_named_by(&self.source.path)
    }

    fn header(&self) -> &[String] {
        &self.header
    }

    fn place(&self, number: usize) -> String {
        format!("{}, record {number}", self.name())
    }

    fn scan(&self, visit: &mut dyn FnMut(Row) -> Result<bool>) -> Result<()> {
        let (mut texts, mut cells) = (vec![String::new(); self.header.len()], StringRecord::new());
        self.each_record(&mut |number, record| {
            let mut clash = None;
            each_leaf(record, &mut String::new(), &mut |name, value| {
                let Some(text) = self.positions.get(name).map(|&column| &mut texts[column]) else { return };
                if !text.is_empty() {
                    clash = Some(name.to_owned());
                }
                match value {
                    Value::Null => {}
                    Value::String(own) => text.push_str(own),
                    other => text.push_str(&other.to_string()),
                }
            });
            if let Some(name) = clash {
                return Err(error!(
                    "{}: two keys both give the column `{}`",
                    self.place(number),
                    words::shorten(&name)
                ));
            }
            cells.clear();
            for text in &mut texts {
                cells.push_field(text);
                text.clear();
            }
            Ok(cells.as_slice().is_empty() || visit(Row { number, cells: &cells, is_delimited: false })?)
        })
    }
}

/// A record is held whole, so it is bounded as a line is.
struct Bounded<R> {
    text: R,
    held: Rc<Cell<usize>>,
}

impl<R: Read> Read for Bounded<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.text.read(buffer)?;
        self.held.set(self.held.get() + length);
        if self.held.get() > LONGEST_LINE {
            let limit = LONGEST_LINE >> 20;
            return Err(io::Error::other(format!(
                "a record, or a table laid out by column, is longer than the limit of {limit} MiB; save an object for each row"
            )));
        }
        Ok(length)
    }
}
