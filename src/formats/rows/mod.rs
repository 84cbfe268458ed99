//! Rows under a header, whatever holds them: finding columns, choosing rows, and reading a column of times.

pub mod batch;
pub mod choice;
pub mod column_names;
pub mod conventions;
pub mod finder;
pub mod instants;
pub mod of_table;
pub mod options;
pub mod row;
pub mod spellings;
pub mod tally;
pub mod time_units;
pub mod times;
pub mod typed;
