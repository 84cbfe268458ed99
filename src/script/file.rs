//! A script to run: typed, built in, or read from a file.

use std::io::Read;
use std::path::{Path, PathBuf};

use super::embedded::STUDIES;
use super::outline;
use crate::context::{Error, Result, bail, ensure, words};
use crate::formats::on_disk;

#[derive(Debug, Clone)]
pub struct Script {
    /// What errors call it. No two scripts of a session share a name.
    pub(super) name: String,
    pub(super) text: String,
    pub(super) file: Option<PathBuf>,
    pub(super) built_in: bool,
}

impl Script {
    /// Code with no file of its own; its imports start from the workbench's folder.
    pub fn inline(name: &str, text: &str) -> Self {
        Self { name: name.into(), text: text.into(), file: None, built_in: false }
    }

    /// Errors do not quote it, since the user cannot mend it.
    pub fn built_in(name: &str, text: &str) -> Self {
        Self { built_in: true, ..Self::inline(name, text) }
    }

    /// A built-in study by name, or else a file.
    pub fn study(name: &str) -> Result<Self> {
        if let Some(text) = STUDIES.text(name) {
            return Ok(Self::built_in(name, text));
        }
        let path = Path::new(name);
        if !on_disk(path).exists() && path.extension().is_none() && path.components().count() == 1 {
            let meant = path.with_extension("rhai");
            ensure!(
                !on_disk(&meant).exists(),
                "there is no built-in study `{name}`; did you mean `{}`?",
                meant.display()
            );
            bail!("{}, or name a .rhai file", words::unknown("built-in study", name, STUDIES.names()));
        }
        read_script(path)
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn is_built_in(&self) -> bool {
        self.built_in
    }

    pub fn introduction(&self) -> String {
        outline::introduction(self.text())
    }

    /// Its file as it is now, if that can be read and differs.
    pub fn changed(&self) -> Option<Self> {
        read_script(self.file.as_deref()?).ok().filter(|now| now.text != self.text)
    }

    /// Where its relative imports start.
    pub(super) fn folder(&self) -> &Path {
        self.file.as_deref().and_then(Path::parent).unwrap_or(Path::new(""))
    }

    pub(super) fn identity(&self) -> PathBuf {
        self.file.as_ref().and_then(|file| on_disk(file).canonicalize().ok()).unwrap_or_default()
    }
}

pub(super) fn read_script(path: &Path) -> Result<Script> {
    const LONGEST: u64 = 64 << 20;
    let mut text = String::new();
    let read = |file| {
        encoding_rs_io::DecodeReaderBytesBuilder::new()
            .utf8_passthru(true)
            .strip_bom(true)
            .build(file)
            .take(LONGEST + 1)
            .read_to_string(&mut text)
    };
    let length = std::fs::File::open(on_disk(path)).and_then(read).map_err(|cause| Error::cannot_read(path, &cause))?;
    ensure!(
        length as u64 <= LONGEST,
        PastLimit,
        "{} is longer than the limit of {} MiB for a script",
        path.display(),
        LONGEST >> 20
    );
    if text.starts_with("#!") {
        text.replace_range(..2, "//");
    }
    Ok(Script { name: path.display().to_string(), text, file: Some(path.into()), built_in: false })
}
