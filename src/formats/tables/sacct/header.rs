//! The header of sacct's output: its delimiter, and what each column holds.

use crate::context::{Result, bail, ensure, words};
use crate::data::invisible;
use crate::formats::files::text_file::TextFile;

const COMMAND: &str = "sacct -a -X -D -P -S DATE -o JobID,User,Partition,State,Submit,Start,End,NodeList,AllocTRES";
const LINES_BEFORE_HEADER: usize = 30;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Field {
    Job,
    RawJob,
    State,
    Submit,
    Start,
    End,
    Limit,
    LimitInMinutes,
    Nodes,
    Hosts,
    Resources,
    User,
    Account,
    Partition,
    Cluster,
    /// Written by a user, so it may hold the delimiter or a line break.
    FreeText,
    /// What follows the last delimiter of `sacct -p`.
    Nothing,
    Other,
}

const NAMES: [(Field, &[&str]); 17] = [
    (Field::Job, &["jobid"]),
    (Field::RawJob, &["jobidraw"]),
    (Field::State, &["state"]),
    (Field::Submit, &["submit"]),
    (Field::Start, &["start"]),
    (Field::End, &["end"]),
    (Field::Limit, &["timelimit"]),
    (Field::LimitInMinutes, &["timelimitraw"]),
    (Field::Nodes, &["nnodes", "allocnodes"]),
    (Field::Hosts, &["nodelist"]),
    (Field::Resources, &["alloctres"]),
    (Field::User, &["user"]),
    (Field::Account, &["account"]),
    (Field::Partition, &["partition"]),
    (Field::Cluster, &["cluster"]),
    (Field::FreeText, FREE_TEXT),
    (Field::Nothing, &[""]),
];

#[rustfmt::skip]
const FREE_TEXT: &[&str] = &[
    "jobname", "comment", "admincomment", "systemcomment", "constraints", "container", "extra", "licenses",
    "reservation", "stderr", "stdin", "stdout", "submitline", "wckey", "workdir",
];

impl Field {
    fn named(name: &str) -> Self {
        let is_it = |names: &[&str]| names.iter().any(|known| known.eq_ignore_ascii_case(name));
        NAMES.iter().find(|(_, names)| is_it(names)).map_or(Self::Other, |(field, _)| *field)
    }

    pub fn is_read(self) -> bool {
        !matches!(self, Self::FreeText | Self::Nothing | Self::Other)
    }
}

#[derive(Debug)]
pub struct Header {
    /// Its line's number.
    pub line: usize,
    pub text: String,
    pub delimiter: String,
    pub fields: Vec<Field>,
}

impl Header {
    pub fn of(file: &TextFile, delimiter: Option<&str>) -> Result<Self> {
        let mut lines = Vec::new();
        file.each_line(|number, line| {
            lines.push(line.to_owned());
            Ok(number < LINES_BEFORE_HEADER)
        })?;
        let name = file.path.display();
        ensure!(lines.iter().any(|line| !line.trim().is_empty()), "{name}: the file is empty");
        let Some(index) = lines.iter().position(|line| is_header(line)) else {
            bail!(
                WrongFormat,
                "{name}: no line names the columns, such as JobID and State. sacct leaves that line out with -n or \
                 --noheader; save the output of `{COMMAND}`"
            );
        };
        let text = lines.swap_remove(index);
        let is_ruled = lines.iter().any(|line| line.starts_with("--") && line.contains("- -"));
        let delimiter = delimiter.unwrap_or_else(|| delimiter_of(&text)).to_owned();
        ensure!(
            !(delimiter.trim().is_empty() && (is_ruled || text.contains("  "))),
            WrongFormat,
            "{name}: without -P, sacct lines its columns up and cuts long values short; save the output of `{COMMAND}`"
        );
        let mut fields: Vec<Field> = text.split(&delimiter).map(|name| Field::named(bare(name))).collect();
        // An index that a table's tool has added has no name either.
        let last = fields.len() - 1;
        fields[..last].iter_mut().filter(|field| **field == Field::Nothing).for_each(|field| *field = Field::Other);
        let header = Self { line: index + 1, text, delimiter, fields };
        header.check().map_err(|fault| fault.at(name))?;
        Ok(header)
    }

    pub fn position(&self, field: Field) -> Option<usize> {
        self.fields.iter().position(|&candidate| candidate == field)
    }

    /// Whether the same columns are read from both, in whichever order.
    pub fn is_like(&self, other: &Self) -> bool {
        let mut read = self.fields.iter().chain(&other.fields).filter(|field| field.is_read());
        read.all(|field| self.fields.contains(field) && other.fields.contains(field))
    }

    fn check(&self) -> Result<()> {
        let needed: [(&str, &[Field]); 5] = [
            ("JobID", &[Field::Job, Field::RawJob]),
            ("State", &[Field::State]),
            ("Start", &[Field::Start]),
            ("End", &[Field::End]),
            ("NodeList", &[Field::Hosts, Field::Nodes]),
        ];
        let is_missing = |fields: &[Field]| fields.iter().all(|field| self.position(*field).is_none());
        let missing =
            Vec::from_iter(needed.iter().filter(|(_, any)| is_missing(any)).map(|(name, _)| name.to_string()));
        ensure!(
            missing.len() < needed.len() - 1 || self.fields.iter().filter(|field| field.is_read()).count() > 1,
            "`{}` does not cut the header into sacct's columns; give sacct's --delimiter as `separator`",
            words::shorten(&self.delimiter)
        );
        ensure!(
            missing.is_empty(),
            "there is no column {}; save the output of `{COMMAND}`",
            words::joined(&missing, "or")
        );
        Ok(())
    }
}

/// It names at least two of sacct's columns, and is no command that was pasted above the output.
pub fn is_header(line: &str) -> bool {
    let line = line.to_ascii_lowercase();
    let named = ["jobid", "state", "nodelist", "alloctres", "jobname", "nnodes", "elapsed"];
    named.iter().filter(|name| line.contains(*name)).count() > 1 && !line.contains("sacct") && !line.starts_with(';')
}

/// What stands between the first two names.
fn delimiter_of(header: &str) -> &str {
    let rest = header.trim_start_matches(|c: char| !c.is_alphanumeric()).trim_start_matches(char::is_alphanumeric);
    let between = &rest[..rest.find(char::is_alphanumeric).unwrap_or(rest.len())];
    [between.trim_matches([' ', '"']), between, "|"].into_iter().find(|text| !text.is_empty()).unwrap_or_default()
}

/// Without the padding and the quotes that an editor or a spreadsheet may have added.
pub fn bare(cell: &str) -> &str {
    let cell = invisible::trimmed(cell);
    cell.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(cell)
}
