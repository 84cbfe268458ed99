//! JSON and JSON Lines: an object for each row, whose nested keys are columns named by dotted paths.

use std::cell::Cell;
use std::io::{self, BufReader, Read};
use std::path::Path;
use std::rc::Rc;

use csv::StringRecord;
use rustc_hash::FxHashMap;
use serde::de::DeserializeSeed;
use serde_json::{Deserializer, Value};

use super::shape::{Outline, Search, Stream, transposed};
use super::{lines, plain_lines};
use crate::context::{Place, Result, bail, ensure, error, words};
use crate::formats::containers::{check_columns, host_named_by};
use crate::formats::files::paths::lowercase_name;
use crate::formats::files::text_file::{LONGEST_LINE, TextFile};
use crate::formats::rows::column_names::{HOST, key, names_a_role};
use crate::formats::rows::options::TextOptions;
use crate::formats::rows::row::{Cells, Row, Rows, Shares};

pub struct Json {
    source: TextFile,
    shape: Shape,
    /// Whether the user gave the path, and so wants what stands beside it too.
    is_chosen: bool,
    /// Whether each line is a document, so that rows go by their lines.
    has_lines: bool,
    /// Whether threads can share its lines.
    is_plain: bool,
    header: Vec<String>,
    positions: FxHashMap<String, usize>,
}

enum Shape {
    /// An array's items, or a run of documents. Each is a record, or has an array of them at the path.
    Many { path: Vec<String> },
    /// One object around an array of records, with the plain values outside that array.
    Wrapped { path: Vec<String>, beside: Vec<(Vec<String>, Value)> },
    /// One object that is a record or a whole table.
    Lone,
}

/// A record, or why its line is broken.
type Record<'a> = std::result::Result<&'a Value, &'a str>;

fn is_usual(name: &str) -> bool {
    names_a_role(name)
}

fn names_host(name: &str) -> bool {
    HOST.contains(&key(name).0.as_str())
}

impl Json {
    pub fn open(path: &Path, options: &TextOptions, known: &dyn Fn(&str) -> bool) -> Result<Self> {
        const SPARSEST: usize = 1000;
        let source = TextFile::new(path, options.encoding);
        let chosen = options
            .records
            .as_ref()
            .map(|dotted| dotted.split('.').filter(|key| !key.is_empty()).map(Into::into).collect());
        let known = |name: &str| known(name) || is_usual(name);
        let (is_chosen, has_lines) = (chosen.is_some(), lines::recognises(&source)?);
        let shape = if has_lines {
            Shape::Many { path: chosen.unwrap_or_default() }
        } else {
            shape_of(&source, chosen, &known)?
        };
        let header = (has_lines && !is_chosen).then(|| plain_lines::header(&source)).flatten().unwrap_or_default();
        let positions = header.iter().cloned().zip(0..).collect();
        let mut json = Self { source, shape, is_chosen, has_lines, is_plain: !header.is_empty(), header, positions };
        if json.is_plain {
            return Ok(json);
        }
        let (mut header, mut positions, mut values, mut inner_rows) = (Vec::new(), FxHashMap::default(), 0, None);
        let (mut records, mut first_fault) = (0, None);
        json.each_record(&mut |number, record| {
            let record = match record {
                Ok(record) => record,
                Err(why) => {
                    first_fault.get_or_insert_with(|| error!("{why}").at_row(json.place(number)));
                    return Ok(true);
                }
            };
            records += 1;
            each_leaf(record, &mut String::new(), &mut |name, value| {
                values += 1;
                if !positions.contains_key(name) {
                    positions.insert(name.to_owned(), header.len());
                    header.push(name.to_owned());
                }
                if inner_rows.is_none()
                    && value[0].as_object().is_some_and(|first| first.keys().filter(|key| known(key)).count() > 1)
                {
                    inner_rows = Some(name.to_owned());
                }
            });
            // Each row is as wide as all the keys together.
            let is_sparse = header.len() > SPARSEST && header.len() * records > SPARSEST * values;
            ensure!(
                !is_sparse,
                PastLimit,
                "{}: the records share hardly any keys; the limit is {SPARSEST} columns for each value in a record",
                json.name()
            );
            check_columns(header.len()).map_err(|fault| fault.at(json.name())).map(|()| true)
        })?;
        if let Some(fault) = first_fault.filter(|_| header.is_empty()) {
            return Err(fault);
        }
        if let Some(inner) = inner_rows.filter(|_| !is_chosen && header.iter().filter(|name| known(name)).count() < 2) {
            bail!(
                "{}: the rows seem to be inside each record; if so give `records: {inner:?}`, and if not, `records: \
                 \"\"`",
                json.name()
            );
        }
        (json.header, json.positions) = (header, positions);
        Ok(json)
    }

    /// Calls `visit` with each record and its number, from 1, until it returns false.
    fn each_record(&self, visit: &mut dyn FnMut(usize, Record) -> Result<bool>) -> Result<()> {
        if self.has_lines {
            return lines::each_line(&self.source, &mut |number, line| match line {
                Ok(documents) => self.visit_documents(number, documents, visit),
                Err(why) => visit(number, Err(&why)),
            });
        }
        let held = Rc::new(Cell::new(0));
        let mut json =
            Deserializer::from_reader(BufReader::new(Bounded { text: self.source.text()?, held: held.clone() }));
        let (mut number, mut outcome) = (0, Ok(true));
        let mut take = |value: Value| {
            held.set(0);
            outcome = self.records_in(value).and_then(|records| {
                for record in records {
                    number += 1;
                    if !visit(number, as_record(&record))? {
                        return Ok(false);
                    }
                }
                Ok(true)
            });
            matches!(outcome, Ok(true))
        };
        let path = if let Shape::Wrapped { path, .. } = &self.shape { &path[..] } else { &[] };
        let mut parsed = Ok(());
        // `end` fails, and consumes nothing, where another document follows.
        while parsed.is_ok() {
            parsed = match json.end() {
                Ok(()) => break,
                Err(cause) if cause.is_io() => Err(cause),
                Err(_) => Stream { path, take: &mut take }.deserialize(&mut json),
            };
        }
        if outcome? { parsed.map_err(|cause| self.source.json_fault(cause)) } else { Ok(()) }
    }

    fn visit_documents(
        &self,
        line: usize,
        documents: Vec<Value>,
        visit: &mut dyn FnMut(usize, Record) -> Result<bool>,
    ) -> Result<bool> {
        let items = |document| if let Value::Array(items) = document { items } else { vec![document] };
        for item in documents.into_iter().flat_map(items) {
            let records = if item.is_object() { self.records_in(item)? } else { vec![item] };
            for record in records {
                if !visit(line, as_record(&record))? {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }

    fn records_in(&self, mut value: Value) -> Result<Vec<Value>> {
        Ok(match &self.shape {
            Shape::Many { path } if path.is_empty() => vec![value],
            Shape::Many { path } => {
                let inner = path.iter().try_fold(&mut value, |outer, key| outer.get_mut(key)).map(Value::take);
                let records = match inner {
                    Some(Value::Array(records)) => records,
                    Some(Value::Null) => Vec::new(),
                    Some(record) => vec![record],
                    None => {
                        bail!("{}: there is no key `{}` in every record", self.name(), words::shorten(&path.join(".")))
                    }
                };
                let mut outline = Outline::default();
                Search { path: Vec::new(), found: &mut outline }
                    .deserialize(value)
                    .map_err(|cause| self.source.json_fault(cause))?;
                records.into_iter().map(|record| self.joined(record, &outline.scalars)).collect()
            }
            Shape::Wrapped { beside, .. } => vec![self.joined(value, beside)],
            Shape::Lone => transposed(&value, &is_usual).unwrap_or_else(|| vec![value]),
        })
    }

    /// A host named beside the rows is theirs. Anything else there, such as a reply's `status`, must not pass for their
    /// own.
    fn joined(&self, mut record: Value, beside: &[(Vec<String>, Value)]) -> Value {
        let Some(fields) = record.as_object_mut().filter(|fields| !fields.is_empty()) else { return record };
        let lacks_host = !fields.keys().any(|name| names_host(name));
        for (name, value) in beside.iter().map(|(path, value)| (path.join("."), value)) {
            if lacks_host && names_host(&name) {
                fields.insert(name, value.clone());
            } else if self.is_chosen {
                fields.insert(format!("parent.{name}"), value.clone());
            }
        }
        record
    }
}

fn as_record(value: &Value) -> Record<'_> {
    if value.is_object() { Ok(value) } else { Err("this is not an object with a key for each column") }
}

fn shape_of(source: &TextFile, chosen: Option<Vec<String>>, known: &dyn Fn(&str) -> bool) -> Result<Shape> {
    let name = lowercase_name(&source.path);
    let (mut json, mut found) = (Deserializer::from_reader(BufReader::new(source.text()?)), Outline::default());
    let may_be_lone =
        !name.ends_with(".jsonl") && !name.ends_with(".ndjson") && source.opening()?.trim_start().starts_with('{');
    if may_be_lone {
        Search { path: Vec::new(), found: &mut found }
            .deserialize(&mut json)
            .map_err(|cause| source.json_fault(cause))?;
    }
    if !may_be_lone || json.end().is_err() {
        return Ok(Shape::Many { path: chosen.unwrap_or_default() });
    }
    let Outline { mut arrays_of_objects, empty_arrays, scalars: beside } = found;
    // This describes the columns of pandas' "table" layout.
    arrays_of_objects.retain(|path| *path != ["schema", "fields"]);
    let may_be_record = beside.iter().filter(|(path, _)| known(&path.join("."))).count() > 1;
    let path = match (chosen, &arrays_of_objects[..], &empty_arrays[..]) {
        (Some(path), ..) => path,
        (None, [], [empty, ..]) if !may_be_record => empty.clone(),
        (None, [], _) => Vec::new(),
        (None, [only], _) if !may_be_record => only.clone(),
        (None, [first, ..], _) => bail!(
            "{}: the rows could be in {}; choose with `records: {:?}`, or with `records: \"\"` if the file is one row",
            source.path.display(),
            words::list(arrays_of_objects.iter().map(|path| path.join("."))),
            first.join(".")
        ),
    };
    Ok(if path.is_empty() { Shape::Lone } else { Shape::Wrapped { path, beside } })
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

    fn place(&self, number: usize) -> Place {
        if self.has_lines {
            self.source.place(number)
        } else {
            Place::called(format!("{}, record {number}", self.name()))
        }
    }

    fn scan(&self, visit: &mut dyn FnMut(Row) -> Result<bool>) -> Result<()> {
        let (mut texts, mut cells) = (vec![String::new(); self.header.len()], StringRecord::new());
        self.each_record(&mut |number, record| {
            let record = match record {
                Ok(record) => record,
                Err(why) => return visit(Row { number, cells: Cells::Broken(why), is_delimited: false }),
            };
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
                return Err(
                    error!("two keys both give the column `{}`", words::shorten(&name)).at_row(self.place(number))
                );
            }
            cells.clear();
            for text in &mut texts {
                cells.push_field(text);
                text.clear();
            }
            Ok(cells.as_slice().is_empty() || visit(Row::of_values(number, &cells))?)
        })
    }

    fn shares(&self) -> Option<Box<dyn Shares + '_>> {
        Some(Box::new(self.is_plain.then(|| plain_lines::SharedLines::new(&self.source, &self.header))??))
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
                "a record, or a table laid out by column, is longer than the limit of {limit} MiB; save an object \
                 for each row"
            )));
        }
        Ok(length)
    }
}
