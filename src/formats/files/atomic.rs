//! Files and folders appear whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;

use flate2::write::GzEncoder;

use super::drafts::{self, DraftFolder};
use super::folder::{here, on_disk};
use super::{ledger, zstandard};
use crate::context::{Error, Result, bail, ensure, interrupt};

/// In lower case; empty if there is none.
pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

fn cannot_write(path: &Path) -> impl Fn(io::Error) -> Error {
    move |cause| interrupt::check().err().unwrap_or_else(|| Error::io("write", path, &cause))
}

/// Creates missing folders, and replaces an existing file only once `write` has succeeded without an interruption.
pub fn write_atomically(path: &Path, write: impl FnOnce(&mut (dyn Write + Send)) -> io::Result<()>) -> Result<()> {
    let destination = on_disk(ledger::destination(path));
    let attempt = || {
        // What is replaced is the file that a link leads to, and it keeps its permissions.
        let path = &destination.canonicalize().ok().filter(|target| target.is_file()).unwrap_or(destination);
        let file = drafts::file_in(folder_of(path))?;
        if let Some(old) = path.metadata().ok().filter(fs::Metadata::is_file) {
            file.as_file().set_permissions(old.permissions())?;
        }
        let mut buffered = BufWriter::new(file);
        write(&mut buffered)?;
        interrupt::check().map_err(io::Error::other)?;
        buffered.into_inner()?.persist(path)?;
        Ok(())
    };
    attempt().map_err(cannot_write(path))
}

pub fn write_bytes(path: &Path, bytes: &[u8]) -> Result<()> {
    write_atomically(path, |file| file.write_all(bytes))
}

/// Leaves an existing file alone, also one that another process is just making. A power cut leaves no torn one.
pub fn write_once(path: &Path, bytes: &[u8]) -> Result<()> {
    let target = on_disk(path);
    let attempt = || {
        let mut file = drafts::file_in(folder_of(&target))?;
        file.write_all(bytes)?;
        file.as_file().sync_data()?;
        match file.persist_noclobber(&target) {
            Err(fault) if fault.error.kind() != io::ErrorKind::AlreadyExists => Err(fault.error),
            _ => Ok(()),
        }
    };
    if target.exists() { Ok(()) } else { attempt().map_err(cannot_write(path)) }
}

/// Compressed, if the name ends in `.gz` or `.zst`.
pub fn write_packed(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    fn through<W: Write>(encoder: W, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<W> {
        let mut buffered = BufWriter::new(encoder);
        write(&mut buffered)?;
        buffered.into_inner().map_err(io::IntoInnerError::into_error)
    }
    write_atomically(path, |file| match extension(path).as_str() {
        "gz" => through(GzEncoder::new(file, flate2::Compression::fast()), write)?.try_finish(),
        "zst" => zstandard::pack(file, |encoder| through(encoder, write).map(drop)),
        _ => write(file),
    })
}

/// A file inside [`write_folder`].
pub fn write_file(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let mut file = BufWriter::new(File::create_new(path)?);
    write(&mut file)?;
    file.flush()
}

/// An existing folder is replaced only if it holds nothing but files that `is_ours` knows by name.
pub fn write_folder(
    path: &Path,
    is_ours: impl Fn(&str) -> bool,
    fill: impl FnOnce(&Path) -> io::Result<()>,
) -> Result<()> {
    let target = on_disk(ledger::destination(path));
    let target = if target.exists() { target.canonicalize().map_err(cannot_write(path))? } else { target };
    if target.exists() {
        ensure!(target.is_dir(), "this layout is a folder, but {} is a file", path.display());
        ensure!(here().is_ok_and(|current| current != target), "the current folder cannot be replaced; name a new one");
        for entry in target.read_dir().map_err(cannot_write(path))? {
            let entry = entry.map_err(cannot_write(path))?;
            if entry.path().is_dir() || !is_ours(&entry.file_name().to_string_lossy()) {
                bail!(
                    "{} holds other things, such as {}; name a new folder",
                    path.display(),
                    entry.file_name().display()
                );
            }
        }
    }
    let attempt = || {
        let hidden = DraftFolder::within(folder_of(&target))?;
        let [new, old] = ["new", "old"].map(|name| hidden.join(name));
        fs::create_dir(&new)?;
        fill(&new)?;
        if target.exists() {
            if drafts::exchange(&new, &target).is_ok() {
                return Ok(());
            }
            fs::rename(&target, &old)?;
        }
        fs::rename(&new, &target).inspect_err(|_| drop(fs::rename(&old, &target)))
    };
    attempt().map_err(cannot_write(path))
}
