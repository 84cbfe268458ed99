//! From what a user typed to the files that it means.

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};

use super::folder::on_disk;
use super::ledger;
use crate::context::{Error, Result, ensure, error, warn};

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
    if let Some(inner) = found
        .iter()
        .find(|entry| on_disk(path).is_dir() && on_disk(entry).is_dir() && !is_aside(&lowercase_name(entry)))
    {
        warn(format!(
            "folders such as {} were not read; the pattern \"{}/**/*\" includes them",
            inner.display(),
            path.display()
        ));
    }
    let mut files: Vec<PathBuf> =
        found.into_iter().filter(|file| !on_disk(file).is_dir() && !is_aside(&lowercase_name(file))).collect();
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
    if let Some(pattern) = path.to_str().filter(|text| text.contains(['*', '?', '[']) && !on_disk(path).exists()) {
        return matching(pattern).map(Some);
    }
    on_disk(path).is_dir().then(|| listing(path).map_err(|cause| Error::cannot_read(path, &cause))).transpose()
}

fn matching(pattern: &str) -> Result<Vec<PathBuf>> {
    let start = if Path::new(pattern).is_relative() { on_disk("") } else { PathBuf::new() };
    let matches = glob::glob(&(glob::Pattern::escape(&start.to_string_lossy()) + pattern))
        .map_err(|cause| error!(BadArgument, "`{pattern}` is not a valid pattern: {}", cause.msg))?;
    let as_spelt = |found: &Path| found.strip_prefix(&start).unwrap_or(found).to_owned();
    let spelt = |found: glob::GlobResult| match found {
        Ok(found) => Ok(as_spelt(&found)),
        Err(cause) => Err(Error::cannot_read(&as_spelt(cause.path()), cause.error())),
    };
    matches.map(spelt).collect()
}

/// The files that a run whose writes are diverted has put there, by the names that it gave them.
fn diverted_entries(path: &Path) -> Result<Vec<PathBuf>> {
    let is_fixed = |part: &&Path| !part.to_string_lossy().contains(['*', '?', '[']);
    let folder = path.ancestors().find(is_fixed).unwrap_or(path);
    let Some(diverted) = ledger::diversion(folder) else { return Ok(Vec::new()) };
    let sought = match path.strip_prefix(folder) {
        Ok(pattern) if folder != path => Path::new(&glob::Pattern::escape(&diverted.to_string_lossy())).join(pattern),
        _ if on_disk(&diverted).is_dir() => diverted.clone(),
        _ => return Ok(Vec::new()),
    };
    let found = entries_at(&sought)?.unwrap_or_default().into_iter().filter(|entry| on_disk(entry).is_file());
    Ok(found.filter_map(|file| Some(folder.join(file.strip_prefix(&diverted).ok()?))).collect())
}

/// A folder's entries, with those of its partitions in their place.
fn listing(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    for entry in on_disk(folder).read_dir()? {
        let entry = entry?;
        let path = folder.join(entry.file_name());
        let is_partition = entry.file_type()?.is_dir() && partition_of(&path).is_some();
        found.extend(if is_partition { listing(&path)? } else { vec![path] });
    }
    Ok(found)
}

/// The column and value that a folder such as `host=a` stands for.
pub fn partition_of(folder: &Path) -> Option<(&str, &str)> {
    folder.file_name()?.to_str()?.split_once('=').filter(|(key, _)| !key.is_empty())
}

/// The file's name without the ending of its compression.
pub fn unpacked_name(path: &Path) -> String {
    without_endings(&path.file_name().unwrap_or_default().to_string_lossy(), &["gz", "zst", "zip"])
}

/// The same in lower case.
pub fn lowercase_name(path: &Path) -> String {
    unpacked_name(path).to_lowercase()
}

/// Of each file's short name and full name, the first, unless another file shares it.
pub fn distinct(names: impl Iterator<Item = (String, String)>) -> Vec<String> {
    let names: Vec<(String, String)> = names.collect();
    let mut holders: HashMap<&str, usize> = HashMap::new();
    names.iter().for_each(|(short, _)| *holders.entry(short).or_default() += 1);
    names.iter().map(|(short, full)| if holders[short.as_str()] == 1 { short } else { full }.clone()).collect()
}

pub fn without_endings<'a>(name: &str, endings: impl IntoIterator<Item = &'a &'a str>) -> String {
    let is_listed = |(_, ending): &(&str, &str)| endings.into_iter().any(|listed| listed.eq_ignore_ascii_case(ending));
    name.rsplit_once('.').filter(is_listed).map_or(name, |(stem, _)| stem).into()
}
