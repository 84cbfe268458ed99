//! Delimited text: CSV and its kin.

mod plain;
mod rows;

use super::Container;

pub(super) const CONTAINER: Container = Container {
    kind: "delimited text",
    has_signature: |_| false,
    endings: &[],
    is_like: |_, _| true,
    options: &["separator", "encoding", "header", "skip_lines"],
    open: |path, options, known| Ok(Box::new(rows::Delimited::open(path, options, known)?)),
};
