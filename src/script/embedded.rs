//! The studies and the standard library, built into the binary.

use include_dir::{Dir, include_dir};

pub static STUDIES: Folder = Folder(include_dir!("$CARGO_MANIFEST_DIR/scripts"));
pub static STDLIB: Folder = Folder(include_dir!("$CARGO_MANIFEST_DIR/stdlib"));

pub struct Folder(Dir<'static>);

impl Folder {
    pub fn text(&'static self, name: &str) -> Option<&'static str> {
        self.0.get_file(format!("{name}.rhai"))?.contents_utf8()
    }

    pub fn names(&'static self) -> impl Iterator<Item = &'static str> {
        self.0.files().filter_map(|file| file.path().to_str()?.strip_suffix(".rhai"))
    }
}
