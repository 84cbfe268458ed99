//! A file's bytes, decompressed if they need it.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use flate2::bufread::MultiGzDecoder;

use super::ledger::stored_at;
use super::paths::lowercase_name;
use super::{zipped, zstandard};
use crate::context::progress::Progress;
use crate::context::{Error, Result};

/// Logs shrink some tens of times. What grows far more than that is made to exhaust the reader.
const MOST_GROWTH: u64 = 500;
const ALWAYS_ALLOWED: u64 = 128 << 20;

pub fn most_unpacked(packed: u64) -> u64 {
    ALWAYS_ALLOWED.max(packed.saturating_mul(MOST_GROWTH))
}

pub fn grows_too_much() -> io::Error {
    let limit =
        format!("it unpacks to over {} MiB and {MOST_GROWTH} times its size, which is the limit", ALWAYS_ALLOWED >> 20);
    io::Error::new(io::ErrorKind::FileTooLarge, limit + "; if it really is that large, save it uncompressed as CSV")
}

fn compression(start: &[u8]) -> Option<&'static str> {
    match start {
        [0x1f, 0x8b, ..] => Some("gzip"),
        // The second is a skippable frame, with which pzstd begins.
        [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => Some("zstd"),
        _ => None,
    }
}

type Bytes = Box<dyn Read + Send>;

pub fn bytes(path: &Path) -> Result<Bytes> {
    let stored = stored_at(path)?;
    unpacked(path, &stored).map(|(bytes, _)| bytes).map_err(|cause| fault(path, &cause))
}

/// Also says whether they were packed.
fn unpacked(path: &Path, stored: &Path) -> io::Result<(Bytes, bool)> {
    const BUFFER: usize = 1 << 16;
    let mut file = File::open(stored)?;
    let progress = Progress::start(&format!("reading {}", lowercase_name(path)), file.metadata()?.len());
    let (member, packed) = (zipped::only_member(&mut file)?, Arc::new(AtomicU64::new(0)));
    let guarded =
        |decoder, method| -> Bytes { Box::new(Unpacking { decoder, method, packed: packed.clone(), unpacked: 0 }) };
    let file: Bytes = Box::new(Metered { file, progress, read: packed.clone() });
    let is_zipped = member.is_some();
    let contents = match member {
        Some(member) => guarded(member.unpacked(file), "zip"),
        None => file,
    };
    let mut contents = BufReader::with_capacity(BUFFER, contents);
    Ok(match compression(contents.fill_buf()?) {
        None => (Box::new(contents), is_zipped),
        Some(method @ "gzip") => (guarded(Box::new(MultiGzDecoder::new(contents)), method), true),
        Some(method) => (guarded(zstandard::unpacked(contents)?, method), true),
    })
}

/// For formats that are read from their end.
pub fn seekable(path: &Path) -> Result<File> {
    let stored = stored_at(path)?;
    let open = || {
        let (mut bytes, true) = unpacked(path, &stored)? else { return File::open(&stored) };
        let mut copy = tempfile::tempfile()?;
        io::copy(&mut bytes, &mut copy)?;
        copy.rewind().map(|()| copy)
    };
    open().map_err(|cause| fault(path, &cause))
}

pub fn fault(path: &Path, cause: &io::Error) -> Error {
    crate::context::interrupt::check().err().unwrap_or_else(|| Error::cannot_read(path, cause))
}

struct Metered {
    file: File,
    progress: Progress,
    read: Arc<AtomicU64>,
}

impl Read for Metered {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.file.read(buffer)?;
        self.read.fetch_add(length as u64, Ordering::Relaxed);
        self.progress.advance(length as u64).map_err(io::Error::other)?;
        Ok(length)
    }
}

struct Unpacking {
    decoder: Bytes,
    method: &'static str,
    packed: Arc<AtomicU64>,
    unpacked: u64,
}

impl Read for Unpacking {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let damaged = |cause| io::Error::other(format!("it is damaged or incomplete as {}: {cause}", self.method));
        let length = self.decoder.read(buffer).map_err(damaged)?;
        self.unpacked += length as u64;
        if self.unpacked > most_unpacked(self.packed.load(Ordering::Relaxed)) {
            Err(grows_too_much())
        } else {
            Ok(length)
        }
    }
}
