//! Series of samples: the use of resources, and the work of measuring tasks.

pub mod columns;
pub mod from_rows;
pub mod options;
pub mod read;
pub mod work;
