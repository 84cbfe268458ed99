//! Copies of a study and its imports, which run as the originals did.

use std::collections::HashSet;
use std::path::{Component, Path, PathBuf};

use super::Script;
use super::modules::Modules;
use super::outline::{self, Parameters};
use super::tokens::Tokens;
use crate::formats::ledger::sha256;
use crate::formats::on_disk;
use crate::report::{Origin, ScriptCopy};

/// The folder of the copies, inside that of a run or a sweep.
const FOLDER: &str = "source";

impl Script {
    pub fn from_copy(copy: &ScriptCopy) -> Self {
        Self {
            name: copy.name.clone(),
            text: copy.text.clone(),
            file: (copy.origin == Origin::File).then(|| copy.name.clone().into()),
            built_in: copy.origin == Origin::BuiltIn,
        }
    }

    /// What its text imports, directly or not. A path that is computed or cannot be read is left to the run.
    pub fn imports(&self) -> Vec<Self> {
        self.readable_imports().0
    }

    pub fn parameters(&self) -> Parameters {
        let (own, (imports, are_all_read)) = (outline::parameters(self.text()), self.readable_imports());
        let declares_none = |module: &Self| {
            let parameters = outline::parameters(module.text());
            parameters.are_all_known && parameters.declared.is_empty()
        };
        Parameters { are_all_known: own.are_all_known && are_all_read && imports.iter().all(declares_none), ..own }
    }

    /// With whether they are all that the texts name.
    fn readable_imports(&self) -> (Vec<Self>, bool) {
        let (mut found, mut seen) = (vec![self.clone()], HashSet::from([self.identity()]));
        let (mut next, mut are_all_read) = (0, true);
        while let Some(importer) = found.get(next).cloned() {
            let tokens = Tokens::of(&importer.text);
            let paths = tokens.code.windows(2).filter(|pair| pair[0].text == "import");
            for path in paths.filter_map(|pair| pair[1].literal()) {
                let unseen = Modules::locate(importer.folder(), &path)
                    .and_then(|(identity, file)| seen.insert(identity).then(|| Modules::read(&path, file)).transpose());
                are_all_read &= unseen.is_ok();
                found.extend(unseen.ok().flatten());
            }
            next += 1;
        }
        (found.into_iter().skip(1).collect(), are_all_read)
    }

    /// Copies of itself and then of the modules among `others`. Files keep their places relative to each other.
    pub fn copies_with(&self, mut others: Vec<Self>) -> Vec<ScriptCopy> {
        others.retain(|other| other.name() != self.name() && (other.file.is_some() || other.is_built_in()));
        others.sort_by(|a, b| a.name().cmp(b.name()));
        let sources = || std::iter::once(self).chain(&others);
        let whole = |file: &Path| path_clean::clean(std::path::absolute(on_disk(file)).unwrap_or_else(|_| file.into()));
        let files: Vec<PathBuf> = sources().filter_map(|source| source.file.as_deref()).map(whole).collect();
        let holds_all = |folder: &&Path| files.iter().all(|file| file.starts_with(folder));
        let root = files.first().and_then(|file| file.ancestors().skip(1).find(holds_all)).unwrap_or(Path::new(""));

        let mut taken = HashSet::new();
        let copy = |source: &Script| {
            let (origin, mut place) = match source.file.as_deref().map(whole) {
                Some(file) => {
                    let parts = file.strip_prefix(root).unwrap_or(&file).components();
                    let names = parts.filter(|part| matches!(part, Component::Normal(_)));
                    (Origin::File, names.map(|name| name.as_os_str().to_string_lossy()).collect::<Vec<_>>().join("/"))
                }
                None if source.built_in => (Origin::BuiltIn, format!("{}.rhai", source.name)),
                None => (Origin::Inline, "eval.rhai".into()),
            };
            while !taken.insert(place.to_lowercase()) {
                place.insert(0, '_');
            }
            let (name, text) = (source.name.clone(), source.text.clone());
            ScriptCopy { name, origin, copy: format!("{FOLDER}/{place}"), sha256: sha256(&text), text }
        };
        sources().map(copy).collect()
    }
}
