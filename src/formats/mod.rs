//! Readers and writers, a file per format.

mod atomic;
mod avt;
mod column_names;
mod dates;
mod delimited;
mod dialect;
mod fleet_table;
mod fta;
mod law_file;
mod model_file;
mod numbers;
mod options;
mod read_table;
mod read_trace;
mod roles;
mod rows;
mod saved;
mod source;
mod spreadsheet;
mod states;
mod times;
mod trace_rows;
mod write_table;
mod write_trace;

pub use atomic::{extension, write_atomically, write_bytes};
pub use fleet_table::fleet_from;
pub use law_file::{read_law, write_law};
pub use model_file::{read_failure_model, write_failure_model};
pub use numbers::Decimal;
pub use options::{ColumnRef, FileLayout, TIME_UNITS, TextOptions, TimeOptions, TraceOptions};
pub use read_table::read_table;
pub use read_trace::{read_trace, trace_from_table};
pub use times::parse_instants;
pub use write_table::{csv_bytes, write_table};
pub use write_trace::write_trace;
