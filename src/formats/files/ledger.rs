//! What a run reads, noted so that it can be repeated; and where its writes go while it is.
//!
//! A workbench carries out one run at a time, and its threads share the ledger. Without one, nothing is hashed.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::folder::{here, on_disk};
use super::pipes::{is_piped, original_at};
use crate::context::{Error, Result, ensure, interrupt};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Input {
    /// As the script named it.
    pub path: String,
    pub bytes: u64,
    pub sha256: String,
}

impl Input {
    /// The file as it is now.
    pub fn at(path: &Path) -> Result<Self> {
        let stored = original_at(path)?;
        let hash = || {
            let mut file = BufReader::with_capacity(1 << 20, File::open(&stored)?);
            let (mut hasher, mut bytes) = (Sha256::new(), 0);
            while let chunk @ [_, ..] = file.fill_buf()? {
                interrupt::check().map_err(io::Error::other)?;
                hasher.update(chunk);
                let length = chunk.len();
                bytes += length as u64;
                file.consume(length);
            }
            Ok(Self { path: path.display().to_string(), bytes, sha256: hex::encode(hasher.finalize()) })
        };
        hash().map_err(|cause| interrupt::check().err().unwrap_or_else(|| Error::cannot_read(path, &cause)))
    }

    pub fn is_piped(&self) -> bool {
        is_piped(Path::new(&self.path))
    }
}

pub fn sha256(bytes: impl AsRef<[u8]>) -> String {
    hex::encode(Sha256::digest(bytes))
}

/// The files that a folder or a pattern stood for.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Listing {
    pub path: String,
    pub files: Vec<String>,
}

#[derive(Debug, Default)]
pub struct LedgerRules {
    /// A folder that takes the run's writes in place of the paths that it names.
    pub writes_to: Option<PathBuf>,
    pub refuses_pipes: bool,
}

#[derive(Debug, Default)]
pub struct Account {
    pub inputs: Vec<Input>,
    pub listings: Vec<Listing>,
    /// What the run looked for in vain.
    pub absent: Vec<String>,
    /// Inputs that changed while the run went on, so that their hashes may not be of what it read.
    pub unsteady: Vec<String>,
    /// The files and folders that the script wrote itself.
    pub written: Vec<PathBuf>,
}

type Stamp = Option<(u64, SystemTime)>;

#[derive(Default)]
struct Ledger {
    rules: LedgerRules,
    inputs: BTreeMap<PathBuf, (Input, Stamp)>,
    listings: BTreeMap<PathBuf, Listing>,
    absent: BTreeSet<String>,
    written: BTreeSet<PathBuf>,
}

/// Holds a ledger while a run is going on.
#[derive(Clone, Default)]
pub struct SharedLedger(Arc<Mutex<Option<Ledger>>>);

thread_local! {
    static OWN: OnceCell<SharedLedger> = const { OnceCell::new() };
}

impl SharedLedger {
    pub fn attach(&self) {
        OWN.with(|own| _ = own.set(self.clone()));
    }
}

fn with_slot<T>(use_it: impl FnOnce(&mut Option<Ledger>) -> T) -> T {
    OWN.with(|own| use_it(&mut own.get_or_init(SharedLedger::default).0.lock().unwrap_or_else(PoisonError::into_inner)))
}

fn with_ledger<T>(use_it: impl FnOnce(&mut Ledger) -> T) -> Option<T> {
    with_slot(|slot| slot.as_mut().map(use_it))
}

pub fn keep<T>(rules: LedgerRules, run: impl FnOnce() -> T) -> (T, Account) {
    with_slot(|slot| *slot = Some(Ledger { rules, ..Ledger::default() }));
    let outcome = run();
    let ledger = with_slot(Option::take).unwrap_or_default();
    let unsteady = ledger.inputs.iter().filter(|(path, (_, then))| !ledger.has_written(path) && stamp(path) != *then);
    let unsteady = unsteady.map(|(_, (input, _))| input.path.clone()).collect();
    let absent = ledger.absent.into_iter().collect();
    let inputs = ledger.inputs.into_values().map(|(input, _)| input).collect();
    let (listings, written) = (ledger.listings.into_values().collect(), ledger.written.into_iter().collect());
    (outcome, Account { inputs, listings, absent, unsteady, written })
}

fn stamp(path: &Path) -> Stamp {
    let file = on_disk(path).metadata().ok().filter(|_| !is_piped(path))?;
    Some((file.len(), file.modified().ok()?))
}

/// One spelling for each path: from the workbench's folder if it is inside it, and else from the root.
fn plain(path: &Path) -> PathBuf {
    let here = here().unwrap_or_default();
    let whole = path_clean::clean(here.join(path));
    whole.strip_prefix(&here).unwrap_or(&whole).into()
}

impl Ledger {
    fn has_written(&self, path: &Path) -> bool {
        !self.written.is_empty() && plain(path).ancestors().any(|written| self.written.contains(written))
    }

    fn diverted(&self, path: &Path) -> PathBuf {
        let Some(folder) = &self.rules.writes_to else { return path.into() };
        let plain = plain(path);
        let inside = plain.components().filter(|part| matches!(part, Component::Normal(_)));
        folder.join(if plain.is_absolute() { "root" } else { "" }).join(inside.collect::<PathBuf>())
    }
}

/// Notes that the run reads a file, and says where it is. What the run wrote itself is no input.
pub fn source(path: &Path) -> Result<PathBuf> {
    let look = |ledger: &mut Ledger| {
        let own = ledger.has_written(path).then(|| ledger.diverted(path));
        (own, ledger.inputs.contains_key(path), ledger.rules.refuses_pipes)
    };
    match with_ledger(look) {
        Some((Some(own), ..)) => return Ok(own),
        Some((None, false, refuses_pipes)) => {
            ensure!(!refuses_pipes || !is_piped(path), "many runs cannot share piped input; save it to a file");
            let then = stamp(path);
            let input = Input::at(path).inspect_err(|_| {
                if !on_disk(path).exists() {
                    note_absence(path)
                }
            })?;
            with_ledger(|ledger| ledger.inputs.insert(path.into(), (input, then)));
        }
        _ => {}
    }
    Ok(path.into())
}

/// Notes that the run writes a file or a folder, and says where that goes.
pub(super) fn destination(path: &Path) -> PathBuf {
    let note = |ledger: &mut Ledger| {
        ledger.written.insert(plain(path));
        ledger.diverted(path)
    };
    with_ledger(note).unwrap_or_else(|| path.into())
}

/// Where the run's diverted writes to a folder or a pattern would be, if it has made any at all.
pub(super) fn diversion(path: &Path) -> Option<PathBuf> {
    with_ledger(|ledger| {
        (ledger.rules.writes_to.is_some() && !ledger.written.is_empty()).then(|| ledger.diverted(path))
    })?
}

pub(super) fn note_absence(path: &Path) {
    with_ledger(|ledger| ledger.absent.insert(path.display().to_string()));
}

pub(super) fn note_listing(path: &Path, files: &[PathBuf]) {
    with_ledger(|ledger| {
        let given = files.iter().filter(|file| !ledger.has_written(file));
        let files: Vec<String> = given.map(|file| file.display().to_string()).collect();
        if !files.is_empty() {
            ledger.listings.entry(path.into()).or_insert_with(|| Listing { path: path.display().to_string(), files });
        }
    });
}

/// Where a path's bytes can be read from the start.
pub fn stored_at(path: &Path) -> Result<PathBuf> {
    original_at(&source(path)?)
}
