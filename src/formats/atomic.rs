//! Files appear whole or not at all.

use std::io::{self, BufWriter, Write};
use std::path::Path;

use crate::context::{Error, Result, interrupt};

/// In lower case; empty if there is none.
pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// Creates missing folders, and replaces an existing file only once `write` has succeeded.
pub fn write_atomically(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let attempt = || {
        std::fs::create_dir_all(folder)?;
        // An ordinary new file, since a temporary one could be read by its owner alone.
        let file =
            tempfile::Builder::new().prefix(".availab-").make_in(folder, |path| std::fs::File::create_new(path))?;
        let mut buffered = BufWriter::new(file);
        write(&mut buffered)?;
        buffered.into_inner()?.persist(path)?;
        Ok(())
    };
    attempt().or_else(|cause: io::Error| interrupt::check().and(Err(Error::io("write", path, &cause))))
}

pub fn write_bytes(path: &Path, bytes: &[u8]) -> Result<()> {
    write_atomically(path, |file| file.write_all(bytes))
}
