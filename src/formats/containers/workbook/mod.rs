//! Spreadsheets: .xlsx, .xls and .ods.

#[cfg(feature = "workbooks")]
mod book;
#[cfg(feature = "workbooks")]
mod sheet;

use super::Container;

pub(super) const CONTAINER: Container = Container {
    kind: "a workbook",
    has_signature: |start| matches!(start, [b'P', b'K', 3, 4, ..] | [0xd0, 0xcf, 0x11, 0xe0, ..]),
    endings: &["xlsx", "ods"],
    is_like: |_, _| false,
    options: &["sheet", "header", "skip_lines"],
    #[cfg(feature = "workbooks")]
    open: |path, options, known| Ok(Box::new(sheet::Sheet::open(path, options, known)?)),
    #[cfg(not(feature = "workbooks"))]
    open: |_, _, _| Err(crate::context::Error::left_out("a workbook", "workbooks")),
};
