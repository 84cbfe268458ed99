//! Vectors, durations, tables and units: the values that every layer exchanges.

mod column;
mod durations;
pub mod flatten;
mod groups;
pub mod hostlist;
pub mod invisible;
mod number_format;
mod presented;
pub mod readable;
mod record;
mod table;
mod unit;
mod value;
mod vector;

pub use column::Column;
pub use durations::{Durations, HostSamples};
pub use number_format::NumberFormat;
pub use presented::{Presentation, PresentedColumn};
pub use record::Record;
pub use table::Table;
pub use unit::{DAY, HOUR, MINUTE, Unit, YEAR};
pub use value::{Object, Text, Value};
pub use vector::{Mask, Vector};

use crate::context::{Result, ensure, words};

/// The most values that one call may create: 4 GB of numbers.
pub const MOST_VALUES: usize = 500_000_000;

/// Refuses a size before it is allocated, since a failed allocation would abort the process.
pub fn check_size(size: f64, limit: usize, things: &str) -> Result<()> {
    ensure!(
        size <= limit as f64,
        PastLimit,
        "{} {things} are too many; the limit is {}",
        readable::number(size),
        words::grouped(&limit.to_string())
    );
    Ok(())
}

/// Does the work with AVX-512 or AVX2 where the processor has them. That reaches only code that is inlined here, so
/// mark the closure and what it calls `#[inline(always)]`. No operation rounds differently, so results are the same on
/// every processor. Asking for VBMI2 leaves out the early processors that AVX-512 slows down.
#[multiversion::multiversion(targets(
    "x86_64+avx512f+avx512bw+avx512dq+avx512vl+avx512vbmi2+bmi1+bmi2+popcnt",
    "x86_64+avx2+bmi1+bmi2+popcnt"
))]
pub fn vectorised<T, F: FnOnce() -> T>(work: F) -> T {
    work()
}

/// Brings scattered values into the processor's cache. A loop that does nothing but read waits for many at once, where
/// one with branches would wait for each in turn.
#[inline(always)]
pub fn prefetch(reads: impl Iterator<Item = u64>) {
    std::hint::black_box(reads.fold(0, |all, read| all ^ read));
}
