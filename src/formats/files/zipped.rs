//! The one file in a .zip archive.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};

use flate2::CrcReader;
use flate2::read::DeflateDecoder;
use zip::{CompressionMethod, ZipArchive};

use super::paths::is_aside;
use crate::context::words;

pub struct Member {
    packed_size: u64,
    is_deflated: bool,
    checksum: u32,
}

/// Leaves the file at the member's first byte. A workbook is an archive too, but is no member's wrapping.
pub fn only_member(file: &mut File) -> io::Result<Option<Member>> {
    let mut start = Vec::new();
    file.take(4).read_to_end(&mut start)?;
    let found = if start == b"PK\x03\x04" || start == b"PK\x05\x06" { find_member(file)? } else { None };
    file.seek(SeekFrom::Start(found.as_ref().map_or(0, |(_, start)| *start)))?;
    Ok(found.map(|(member, _)| member))
}

fn find_member(file: &File) -> io::Result<Option<(Member, u64)>> {
    let damaged = |cause| io::Error::other(format!("it is damaged or incomplete as a .zip or a workbook: {cause}"));
    let mut archive = ZipArchive::new(BufReader::new(file)).map_err(damaged)?;
    let names: Vec<String> =
        archive.file_names().map(|name| name.map(Into::into)).collect::<Result<_, _>>().map_err(damaged)?;
    if names.iter().any(|name| name == "[Content_Types].xml" || name == "content.xml" || name.starts_with("xl/")) {
        return Ok(None);
    }
    // A folder's name ends in a slash, and macOS adds a hidden file for each real one.
    let is_data = |&index: &usize| {
        names[index].rsplit('/').next().is_some_and(|name| !name.is_empty() && !is_aside(&name.to_lowercase()))
    };
    let index = match (0..names.len()).filter(is_data).collect::<Vec<_>>()[..] {
        [only] => only,
        [] => return Err(io::Error::other("the archive holds no data file")),
        ref several => {
            let names = words::list(several.iter().map(|&index| &names[index]));
            return Err(io::Error::other(format!("the archive holds {names}; unpack it, and read the folder")));
        }
    };
    let entry = archive.by_index_raw(index).map_err(damaged)?;
    let is_deflated = entry.compression() == CompressionMethod::DEFLATE;
    let is_readable = !entry.encrypted() && (is_deflated || entry.compression() == CompressionMethod::STORE);
    let Some(start) = entry.data_start().filter(|_| is_readable) else {
        return Err(io::Error::other("the archive has a password or an unusual compression; unpack it first"));
    };
    Ok(Some((Member { packed_size: entry.compressed_size(), is_deflated, checksum: entry.crc32() }, start)))
}

impl Member {
    /// The zip crate's own reader borrows its archive, and so could not be handed to threads.
    pub fn unpacked(self, from_start: impl Read + Send + 'static) -> Box<dyn Read + Send> {
        let packed = from_start.take(self.packed_size);
        let bytes: Box<dyn Read + Send> =
            if self.is_deflated { Box::new(DeflateDecoder::new(packed)) } else { Box::new(packed) };
        Box::new(Checked { bytes: CrcReader::new(bytes), checksum: self.checksum })
    }
}

struct Checked<R> {
    bytes: CrcReader<R>,
    checksum: u32,
}

impl<R: Read> Read for Checked<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.bytes.read(buffer)?;
        let is_damaged = length == 0 && !buffer.is_empty() && self.bytes.crc().sum() != self.checksum;
        if is_damaged { Err(io::Error::other("its checksum is wrong")) } else { Ok(length) }
    }
}
