use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Output;
use std::time::Duration;

use serde_json::Value;
use tempfile::TempDir;

pub const ROOT: &str = env!("CARGO_MANIFEST_DIR");
pub const BINARY: &str = env!("CARGO_BIN_EXE_availab");

/// An empty folder to run commands in.
pub struct Folder(TempDir);

#[derive(Debug)]
pub struct Ran {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Ran {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { status: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }
}

impl Ran {
    #[track_caller]
    pub fn ok(self) -> Self {
        assert_eq!(self.status, Some(0), "{}", self.stderr);
        self
    }

    /// Looks for the words outside the quoted source, which would hold most of them anyway.
    #[track_caller]
    pub fn failed_with(self, status: i32, words: &[&str]) -> Self {
        assert_eq!(self.status, Some(status), "{}{}", self.stdout, self.stderr);
        let is_source = |line: &&str| {
            line.trim_start().trim_start_matches(|c: char| c.is_ascii_digit()).trim_start().starts_with('|')
        };
        let message = self.stderr.lines().filter(|line| !is_source(line)).collect::<Vec<_>>().join("\n");
        for word in words {
            assert!(message.contains(word), "no {word:?} in:\n{}", self.stderr);
        }
        self
    }
}

impl Folder {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn with_examples() -> Self {
        let folder = Self::new();
        for file in Path::new(ROOT).join("examples").read_dir().unwrap().map(Result::unwrap) {
            if file.path().extension().is_some_and(|ending| ending == "rs") {
                continue;
            }
            folder.write(&format!("examples/{}", file.file_name().display()), std::fs::read(file.path()).unwrap());
        }
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> &Self {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), contents).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn list(&self, name: &str) -> Vec<String> {
        let entries = self.path(name).read_dir().unwrap();
        let mut names: Vec<String> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    pub fn run_with_input(&self, arguments: &[&str], input: &str) -> Ran {
        const HANG: Duration = Duration::from_secs(300);
        let mut command = assert_cmd::Command::new(BINARY);
        command.current_dir(self.0.path()).args(arguments).write_stdin(input).timeout(HANG).output().unwrap().into()
    }

    pub fn run(&self, arguments: &[&str]) -> Ran {
        self.run_with_input(arguments, "")
    }

    #[track_caller]
    pub fn eval(&self, code: &str) -> Value {
        serde_json::from_str(&self.run(&["eval", "--json", code]).ok().stdout).unwrap()
    }

    #[track_caller]
    pub fn fails(&self, code: &str, words: &[&str]) {
        self.run(&["eval", code]).failed_with(1, words);
    }

    #[track_caller]
    pub fn warns(&self, code: &str, word: &str) {
        let ran = self.run(&["eval", code]).ok();
        assert!(ran.stderr.starts_with("warning") && ran.stderr.contains(word), "no {word:?} in: {}", ran.stderr);
    }
}

#[track_caller]
pub fn eval(code: &str) -> Value {
    Folder::new().eval(code)
}

#[track_caller]
pub fn fails(code: &str, words: &[&str]) {
    Folder::new().fails(code, words);
}

/// Code for a trace over 0 to `to` from [host, start, end] of each outage.
pub fn outages(rows: impl IntoIterator<Item = (usize, f64, f64)>, hosts: usize, to: f64) -> String {
    let rows: Vec<String> = rows
        .into_iter()
        .map(|(host, start, end)| format!("#{{ host: \"h{host}\", start: {start}, end: {end} }}"))
        .collect();
    format!(r#"trace([{}], #{{ layout: "outages", fleet: {hosts}, from: 0, to: {to} }})"#, rows.join(", "))
}

pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn matches(actual: &Value, expected: &Value, tolerance: f64) -> bool {
    match (actual, expected) {
        (Value::Number(a), Value::Number(e)) => {
            (a.as_f64().unwrap() - e.as_f64().unwrap()).abs() <= tolerance * e.as_f64().unwrap().abs()
        }
        (Value::Array(a), Value::Array(e)) => {
            a.len() == e.len() && a.iter().zip(e).all(|(a, e)| matches(a, e, tolerance))
        }
        (Value::Object(a), Value::Object(e)) => {
            e.iter().all(|(key, e)| a.get(key).is_some_and(|a| matches(a, e, tolerance)))
        }
        _ => actual == expected,
    }
}

/// Numbers agree within a relative tolerance, and objects in the keys that `expected` has.
#[track_caller]
pub fn assert_close(actual: &Value, expected: &Value, tolerance: f64) {
    assert!(matches(actual, expected, tolerance), "\n     got {actual}\nexpected {expected}");
}

#[track_caller]
pub fn assert_like(actual: &Value, expected: &Value) {
    assert_close(actual, expected, 1e-12);
}

/// `gives!("code", json)` checks the value of some code, exactly or within a relative tolerance.
macro_rules! gives {
    ($code:expr, within $tolerance:expr, $($expected:tt)+) => {
        $crate::support::assert_close(&$crate::support::eval($code), &serde_json::json!($($expected)+), $tolerance)
    };
    ($code:expr, $($expected:tt)+) => {
        $crate::support::assert_like(&$crate::support::eval($code), &serde_json::json!($($expected)+))
    };
}
pub(crate) use gives;
