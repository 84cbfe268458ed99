//! Plain tables, read and written, and logs of jobs.

pub mod read;
pub mod swf;
pub mod write;
#[cfg(feature = "parquet")]
mod write_parquet;
