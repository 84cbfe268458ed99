//! A task of the lowest priority that computes, and records how much it gets done.

use std::hint::black_box;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use jiff::Timestamp;
use thread_priority::ThreadPriority;

use super::log_file::LogFile;
use crate::context::progress::Progress;
use crate::context::{Result, error, interrupt};
use crate::formats::recordings::MEASURE_COLUMNS;

/// Short enough to end a sample on time, and long enough that reading the clock costs nothing.
const BATCH: u64 = 1 << 16;

#[derive(Debug)]
pub struct Measure {
    pub file: PathBuf,
    pub host: String,
    pub every: Duration,
    /// `None` goes on until it is stopped.
    pub length: Option<Duration>,
}

impl Measure {
    pub fn this_host() -> String {
        gethostname::gethostname().to_string_lossy().into_owned()
    }

    /// Calls `started` once the file is open, and `recorded` with each sample's operations. It lowers the calling
    /// thread's priority for good.
    pub fn run(&self, started: impl FnOnce(), mut recorded: impl FnMut(u64)) -> Result<()> {
        let mut log = LogFile::open(&self.file, &MEASURE_COLUMNS)?;
        ThreadPriority::Min.set_for_current().map_err(|cause| error!(System, "cannot lower the priority: {cause}"))?;
        started();
        let task = format!("task-{}-{}", Timestamp::now().as_second(), std::process::id());
        let samples = self.length.map(|length| length.div_duration_f64(self.every).round().max(1.0) as u64);
        let progress = samples.map(|samples| Progress::start("measuring", samples));
        let (mut due, mut state) = (Instant::now(), (1, 1.0));
        let end = samples.map(|samples| due + self.every.mul_f64(samples as f64 - 0.5));
        while end.is_none_or(|end| due < end) {
            due += self.every;
            let mut operations = 0;
            while Instant::now() < due {
                interrupt::check()?;
                state = batch(state);
                operations += BATCH;
            }
            // After a suspension the steps start afresh, and the rows that are missing show it.
            if due.elapsed() > self.every / 2 {
                due = Instant::now();
            }
            let row = vec![format!("{:.3}", Timestamp::now()), self.host.clone(), operations.to_string(), task.clone()];
            log.append(&[row], &[1])?;
            recorded(operations);
            progress.as_ref().map_or(Ok(()), |progress| progress.advance(1))?;
        }
        Ok(())
    }
}

/// One operation is an integer and a floating-point multiplication and addition, each of which needs the last.
fn batch((mut whole, mut real): (u64, f64)) -> (u64, f64) {
    for _ in 0..BATCH {
        whole = whole.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        real = real * 0.5 + f64::from((whole >> 40) as u32);
    }
    black_box((whole, real))
}
