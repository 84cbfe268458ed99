//! Logs of jobs, in whichever layout they come.

use std::path::Path;

use super::{sacct, swf};
use crate::context::{Result, bail};
use crate::data::Table;
use crate::formats::files::faults::reading;
use crate::formats::files::paths::files_at;
use crate::formats::files::text_file::TextFile;
use crate::formats::rows::options::{TextOptions, TimeOptions};

#[derive(Debug, Clone, Copy)]
pub enum JobLayout {
    Sacct,
    Swf,
}

impl JobLayout {
    pub const NAMES: [(&str, Self); 2] = [("sacct", Self::Sacct), ("swf", Self::Swf)];
}

#[derive(Debug)]
pub struct JobOptions {
    pub layout: Option<JobLayout>,
    pub text: TextOptions,
    /// Unlike that of other files, it may be several characters.
    pub separator: Option<String>,
    pub times: TimeOptions,
    pub skip_bad_rows: bool,
}

pub fn read_jobs(path: &Path, options: &JobOptions) -> Result<Table> {
    reading(path, || {
        let files = files_at(path)?;
        let is_sacct = match options.layout {
            Some(layout) => matches!(layout, JobLayout::Sacct),
            None => sacct::recognises(&TextFile::new(&files[0], options.text.encoding).opening()?),
        };
        if is_sacct {
            return sacct::read(&files, options);
        }
        let given = [
            ("separator", options.separator.is_some()),
            ("timezone", options.times.zone.is_some()),
            ("time_format", options.times.format.is_some()),
        ];
        if let Some((name, _)) = given.iter().find(|(_, is_given)| *is_given) {
            bail!(
                BadArgument,
                "{} has no header of sacct, and the option `{name}` has no meaning for the Standard Workload Format",
                path.display()
            );
        }
        swf::read(path, &options.text, options.skip_bad_rows)
    })
}
