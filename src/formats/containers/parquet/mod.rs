//! Parquet.

#[cfg(feature = "parquet")]
mod arrow_types;
#[cfg(feature = "parquet")]
mod cells;
#[cfg(feature = "parquet")]
mod coded_texts;
#[cfg(feature = "parquet")]
mod rows;

#[cfg(feature = "parquet")]
pub use arrow_types::DATES_ARE_NUMBERS;

use super::Container;

pub(super) const CONTAINER: Container = Container {
    kind: "Parquet",
    has_signature: |start| matches!(start, [b'P', b'A', b'R', b'1', 0..0x20, ..]),
    endings: &["parquet"],
    is_like: |_, _| false,
    options: &[],
    #[cfg(feature = "parquet")]
    open: |path, _, _| Ok(Box::new(rows::Parquet::open(path)?)),
    #[cfg(not(feature = "parquet"))]
    open: |_, _, _| Err(crate::context::Error::left_out("Parquet", "parquet")),
};
