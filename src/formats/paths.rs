//! From what a user typed to the files that it means.

use std::collections::HashMap;
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, Mutex, PoisonError};

use tempfile::TempPath;

use super::ledger;
use crate::context::{Error, Result, ensure, error, interrupt, warn};

/// A path as people type it, where `~/` is their home.
pub fn typed_path(text: &str) -> PathBuf {
    text.strip_prefix("~/").zip(dirs::home_dir()).map_or_else(|| text.into(), |(rest, home)| home.join(rest))
}

/// A file, the files of a folder, or those that match a pattern, in order of name.
pub fn files_at(path: &Path) -> Result<Vec<PathBuf>> {
    let files = files_around(path).inspect_err(|_| ledger::note_absence(path))?;
    if files != [path] {
        ledger::note_listing(path, &files);
    }
    Ok(files)
}

/// The same, for a reader that only looks among them, so that other files there are no input of the run.
pub fn files_around(path: &Path) -> Result<Vec<PathBuf>> {
    let (given, own) = (entries_at(path)?, diverted_entries(path)?);
    if given.is_none() && own.is_empty() {
        return Ok(vec![path.into()]);
    }
    let found = [given.unwrap_or_default(), own].concat();
    if let Some(inner) = found.iter().find(|entry| path.is_dir() && entry.is_dir() && !is_aside(&lowercase_name(entry)))
    {
        warn(format!(
            "folders such as {} were not read; the pattern \"{}/**/*\" includes them",
            inner.display(),
            path.display()
        ));
    }
    let mut files: Vec<PathBuf> =
        found.into_iter().filter(|file| !file.is_dir() && !is_aside(&lowercase_name(file))).collect();
    ensure!(!files.is_empty(), "there is no data file at {}", path.display());
    files.sort();
    files.dedup();
    Ok(files)
}

/// Whether a name in lower case is that of a file that lies beside the data.
pub fn is_aside(name: &str) -> bool {
    let is_sparks = ["_success", "_metadata", "_common_metadata"].contains(&name);
    is_sparks || [".", "~", "readme", "licen"].iter().any(|start| name.starts_with(start))
}

/// `None` if the path is neither a folder nor a pattern.
fn entries_at(path: &Path) -> Result<Option<Vec<PathBuf>>> {
    if let Some(pattern) = path.to_str().filter(|text| text.contains(['*', '?', '[']) && !path.exists()) {
        let matches =
            glob::glob(pattern).map_err(|cause| error!("`{pattern}` is not a valid pattern: {}", cause.msg))?;
        let matches = matches.map(|found| found.map_err(|cause| Error::io("read", cause.path(), cause.error())));
        return matches.collect::<Result<_>>().map(Some);
    }
    path.is_dir().then(|| listing(path).map_err(|cause| Error::io("read", path, &cause))).transpose()
}

/// The files that a run whose writes are diverted has put there, by the names that it gave them.
fn diverted_entries(path: &Path) -> Result<Vec<PathBuf>> {
    let is_fixed = |part: &&Path| !part.to_string_lossy().contains(['*', '?', '[']);
    let folder = path.ancestors().find(is_fixed).unwrap_or(path);
    let Some(diverted) = ledger::diversion(folder) else { return Ok(Vec::new()) };
    let sought = match path.strip_prefix(folder) {
        Ok(pattern) if folder != path => Path::new(&glob::Pattern::escape(&diverted.to_string_lossy())).join(pattern),
        _ if diverted.is_dir() => diverted.clone(),
        _ => return Ok(Vec::new()),
    };
    let found = entries_at(&sought)?.unwrap_or_default().into_iter().filter(|entry| entry.is_file());
    Ok(found.filter_map(|file| Some(folder.join(file.strip_prefix(&diverted).ok()?))).collect())
}

/// A folder's entries, with those of its partitions in their place.
fn listing(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    for entry in folder.read_dir()? {
        let entry = entry?;
        let is_partition = entry.file_type()?.is_dir() && partition_of(&entry.path()).is_some();
        found.extend(if is_partition { listing(&entry.path())? } else { vec![entry.path()] });
    }
    Ok(found)
}

/// The column and value that a folder such as `host=a` stands for.
pub fn partition_of(folder: &Path) -> Option<(&str, &str)> {
    folder.file_name()?.to_str()?.split_once('=').filter(|(key, _)| !key.is_empty())
}

/// The file's name without the ending of its compression.
fn unpacked_name(path: &Path) -> String {
    without_endings(&path.file_name().unwrap_or_default().to_string_lossy(), &[".gz", ".zst", ".zip"])
}

/// The same in lower case.
pub fn lowercase_name(path: &Path) -> String {
    unpacked_name(path).to_lowercase()
}

/// What a file that is about one host calls it. Only a data file's endings go: `db.example.org.csv.gz` is `db.example.org`.
pub fn host_named_by(path: &Path) -> String {
    const ENDINGS: [&str; 13] = [
        ".csv", ".tsv", ".tab", ".txt", ".log", ".dat", ".json", ".jsonl", ".ndjson", ".xlsx", ".xls", ".ods",
        ".parquet",
    ];
    if is_piped(path) { "host".into() } else { without_endings(&unpacked_name(path), &ENDINGS) }
}

/// Of each file's short name and full name, the first, unless another file shares it.
pub fn distinct(names: impl Iterator<Item = (String, String)>) -> Vec<String> {
    let names: Vec<(String, String)> = names.collect();
    let mut holders: HashMap<&str, usize> = HashMap::new();
    names.iter().for_each(|(short, _)| *holders.entry(short).or_default() += 1);
    names.iter().map(|(short, full)| if holders[short.as_str()] == 1 { short } else { full }.clone()).collect()
}

fn without_endings(name: &str, endings: &[&str]) -> String {
    let ending = endings.iter().find(|ending| name.to_ascii_lowercase().ends_with(*ending));
    name[..name.len() - ending.map_or(0, |ending| ending.len())].into()
}

/// Standard input, or a shell's `<(...)`.
pub fn is_piped(path: &Path) -> bool {
    path == "-" || path == "/dev/stdin" || path.starts_with("/dev/fd") || path.starts_with("/proc/self/fd")
}

/// Readers go over their input more than once, which a pipe does not allow.
static SPOOLED: LazyLock<Mutex<HashMap<PathBuf, TempPath>>> = LazyLock::new(Mutex::default);

/// Where a path's bytes can be read from the start.
pub fn stored_at(path: &Path) -> Result<PathBuf> {
    original_at(&ledger::source(path)?)
}

/// The same, unknown to the ledger.
pub fn original_at(path: &Path) -> Result<PathBuf> {
    let cannot_read = |cause| interrupt::check().err().unwrap_or_else(|| Error::io("read", path, &cause));
    if !is_piped(path) {
        ensure!(
            path.metadata().map_err(cannot_read)?.is_file(),
            "{} is not a regular file; pipe it in, and read \"-\"",
            path.display()
        );
        return Ok(path.into());
    }
    let mut spooled = SPOOLED.lock().unwrap_or_else(PoisonError::into_inner);
    if !spooled.contains_key(path) {
        ensure!(path != "-" || !io::stdin().is_terminal(), "\"-\" means standard input, but nothing is piped in");
        spooled.insert(path.into(), spool(path).map_err(cannot_read)?);
    }
    Ok(spooled[path].to_path_buf())
}

fn spool(path: &Path) -> io::Result<TempPath> {
    const CHUNK: u64 = 1 << 20;
    const MOST_CHUNKS: usize = 64 << 10;
    let mut pipe: Box<dyn Read> =
        if path == "-" { Box::new(io::stdin()) } else { Box::new(std::fs::File::open(path)?) };
    let mut copy = tempfile::Builder::new().prefix("availab-").tempfile()?;
    for _ in 0..MOST_CHUNKS {
        interrupt::check().map_err(io::Error::other)?;
        if io::copy(&mut pipe.by_ref().take(CHUNK), &mut copy)? == 0 {
            return Ok(copy.into_temp_path());
        }
    }
    Err(io::Error::other("it is longer than the limit of 64 GiB for a pipe; save it to a file"))
}

/// Removes the copies of piped input. Statics are never dropped, so this is called before leaving.
pub fn forget_piped_input() {
    SPOOLED.try_lock().iter_mut().for_each(|spooled| spooled.clear());
}
