//! Zstandard, which a build may leave out, since it needs a C compiler.

use std::io::{self, BufRead, Read, Write};

cfg_select! {
    feature = "zstd" => {
        pub fn unpacked(packed: impl BufRead + Send + 'static) -> io::Result<Box<dyn Read + Send>> {
            Ok(Box::new(zstd::Decoder::with_buffer(packed)?))
        }

        pub fn pack(file: impl Write, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
            let mut encoder = zstd::Encoder::new(file, zstd::DEFAULT_COMPRESSION_LEVEL)?;
            encoder.include_checksum(true)?;
            write(&mut encoder)?;
            encoder.finish().map(drop)
        }
    }
    _ => {
        pub fn unpacked(_: impl BufRead) -> io::Result<Box<dyn Read + Send>> {
            Err(left_out())
        }

        pub fn pack(_: impl Write, _: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
            Err(left_out())
        }

        fn left_out() -> io::Error {
            io::Error::new(io::ErrorKind::Unsupported, crate::context::Error::left_out("Zstandard", "zstd"))
        }
    }
}
