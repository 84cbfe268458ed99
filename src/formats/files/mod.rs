//! Files on disk: where they are, their bytes, what a run read, and writing that cannot leave half a file.

pub mod atomic;
pub mod drafts;
pub mod faults;
pub mod folder;
pub mod ledger;
pub mod paths;
pub mod pipes;
pub mod text_file;
pub mod unpack;
pub mod workspace;
mod zipped;
mod zstandard;
