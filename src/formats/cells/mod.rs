//! Single cells as people and programs spell them: numbers, dates and lengths of time.

pub mod dates;
pub mod numbers;
pub mod spelt_durations;
pub mod spreadsheet;
