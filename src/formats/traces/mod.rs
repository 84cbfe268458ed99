//! Traces, read and written: the layouts of rows, and other tools' formats.

pub mod columns;
pub mod fleet;
pub mod from_rows;
pub mod length_reader;
pub mod life_table;
pub mod losses;
pub mod options;
pub mod preset;
pub mod presets;
pub mod read;
pub mod roles;
pub mod row_reader;
pub mod span_columns;
pub mod states;
pub mod to_rows;
pub mod write;
