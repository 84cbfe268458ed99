//! A progress bar for the outermost piece of work, once it has taken long enough to notice.

use std::io::IsTerminal;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{LazyLock, OnceLock};
use std::time::{Duration, Instant};

use indicatif::{HumanDuration, MultiProgress, ProgressBar, ProgressStyle};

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

/// Counts a sweep's runs: as a bar on a terminal, and now and then as a line in a log.
pub struct Tally {
    total: usize,
    bar: Option<ProgressBar>,
    /// When the last line was written, and what it said.
    logged: Option<(Instant, String)>,
}

impl Tally {
    pub fn start(total: usize, is_quiet: bool) -> Self {
        let draw = || {
            let style =
                ProgressStyle::with_template("{bar:30} {human_pos} of {human_len} runs, {elapsed} so far  {wide_msg}");
            let bar = ProgressBar::new(total as u64).with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
            let bar = SCREEN.add(bar);
            bar.enable_steady_tick(PATIENCE);
            bar
        };
        let is_terminal = std::io::stderr().is_terminal();
        let logged = (!is_quiet && !is_terminal).then(|| (Instant::now(), String::new()));
        Self { total, bar: (!is_quiet && is_terminal).then(draw), logged }
    }

    pub fn show(&mut self, done: usize, remark: &str) {
        const BETWEEN_LINES: Duration = Duration::from_secs(10);
        if let Some(bar) = &self.bar {
            bar.set_position(done as u64);
            let pace = (done > 0).then(|| bar.elapsed().as_secs_f64() / done as f64);
            let left = pace.map(|pace| {
                format!("about {:#} left  ", HumanDuration(Duration::from_secs_f64(pace * (self.total - done) as f64)))
            });
            bar.set_message(left.unwrap_or_default() + remark);
        }
        let line = format!("{done} of {} runs{}{remark}", self.total, if remark.is_empty() { "" } else { "; " });
        if self.logged.as_ref().is_some_and(|(then, said)| then.elapsed() >= BETWEEN_LINES && *said != line) {
            super::console::aside(&line);
            self.logged = Some((Instant::now(), line));
        }
    }
}

impl Drop for Tally {
    fn drop(&mut self) {
        self.bar.iter().for_each(erase);
    }
}

fn erase(bar: &ProgressBar) {
    bar.finish_and_clear();
    SCREEN.remove(bar);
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
        self.drawn.get().into_iter().for_each(erase);
        IS_TAKEN.store(false, Ordering::Relaxed);
    }
}
