//! A progress bar for the outermost piece of work, once it has taken long enough to notice.

use std::io::IsTerminal;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{LazyLock, OnceLock};
use std::time::{Duration, Instant};

use indicatif::{MultiProgress, ProgressBar, ProgressStyle};

use crate::context::progress::{self, Meter};
use crate::context::words;

const PATIENCE: Duration = Duration::from_millis(500);

static SCREEN: LazyLock<MultiProgress> = LazyLock::new(MultiProgress::new);
static IS_TAKEN: AtomicBool = AtomicBool::new(false);

pub fn draw_on_terminal() {
    if std::io::stderr().is_terminal() {
        progress::draw_with(|label, total| {
            let meter = || Bar {
                label: words::shorten(label),
                total,
                done: AtomicU64::new(0),
                started: Instant::now(),
                drawn: OnceLock::new(),
            };
            (!IS_TAKEN.swap(true, Ordering::Relaxed)).then(|| Box::new(meter()) as Box<dyn Meter>)
        });
    }
}

/// Takes the bar off the screen while `print` runs.
pub fn suspended<T>(print: impl FnOnce() -> T) -> T {
    SCREEN.suspend(print)
}

struct Bar {
    label: String,
    total: u64,
    done: AtomicU64,
    started: Instant,
    drawn: OnceLock<ProgressBar>,
}

impl Meter for Bar {
    fn advance(&self, steps: u64) {
        let done = self.done.fetch_add(steps, Ordering::Relaxed) + steps;
        if self.started.elapsed() >= PATIENCE {
            let style = || {
                ProgressStyle::with_template("{msg} {bar:30} {percent}%")
                    .unwrap_or_else(|_| ProgressStyle::default_bar())
            };
            self.drawn
                .get_or_init(|| {
                    SCREEN.add(ProgressBar::new(self.total).with_style(style()).with_message(self.label.clone()))
                })
                .set_position(done);
        }
    }
}

impl Drop for Bar {
    fn drop(&mut self) {
        if let Some(bar) = self.drawn.get() {
            bar.finish_and_clear();
            SCREEN.remove(bar);
        }
        IS_TAKEN.store(false, Ordering::Relaxed);
    }
}
