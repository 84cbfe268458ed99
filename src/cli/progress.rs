//! A progress bar for the outermost piece of work, once it has taken long enough to notice.

use std::io::IsTerminal;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use indicatif::{HumanDuration, ProgressBar, ProgressStyle};

use super::console::{self, BARS};
use crate::context::progress::{Meter, Meters};
use crate::context::words;
use crate::study::News;

const PATIENCE: Duration = Duration::from_millis(500);

/// Only one bar is drawn at a time.
static IS_TAKEN: AtomicBool = AtomicBool::new(false);

pub fn bars() -> Meters {
    let is_terminal = std::io::stderr().is_terminal();
    Arc::new(move |label, total| {
        let bar = || Bar {
            label: words::shorten(label),
            total,
            done: AtomicU64::new(0),
            started: Instant::now(),
            drawn: OnceLock::new(),
        };
        (is_terminal && !IS_TAKEN.swap(true, Ordering::Relaxed)).then(|| Box::new(bar()) as Box<dyn Meter>)
    })
}

/// Shows the news of a sweep or a verification on standard error.
pub fn listener(is_quiet: bool) -> impl Fn(News) + Sync {
    let counter: Mutex<Option<RunCounter>> = Mutex::default();
    move |news| {
        let mut counter = counter.lock().unwrap_or_else(PoisonError::into_inner);
        match news {
            News::Remark(_) | News::Counting(_) if is_quiet => {}
            News::Remark(text) | News::Notice(text) => console::aside(text),
            News::Warning(text) => console::warning(text),
            News::Error(fault) => console::failure(fault),
            News::Counting(total) => *counter = Some(RunCounter::start(total)),
            News::Counted { done, remark } => counter.iter_mut().for_each(|counter| counter.show(done, remark)),
            News::CountEnded => *counter = None,
        }
    }
}

/// Counts a sweep's runs: as a bar on a terminal, and now and then as a line in a log.
struct RunCounter {
    total: usize,
    bar: Option<ProgressBar>,
    /// When the last line was written, and what it said.
    logged: Option<(Instant, String)>,
}

impl RunCounter {
    fn start(total: usize) -> Self {
        let draw = || {
            let style =
                ProgressStyle::with_template("{bar:30} {human_pos} of {human_len} runs, {elapsed} so far  {wide_msg}");
            let bar = ProgressBar::new(total as u64).with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
            let bar = BARS.add(bar);
            bar.enable_steady_tick(PATIENCE);
            bar
        };
        let is_terminal = std::io::stderr().is_terminal();
        let logged = (!is_terminal).then(|| (Instant::now(), String::new()));
        Self { total, bar: is_terminal.then(draw), logged }
    }

    fn show(&mut self, done: usize, remark: &str) {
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
            console::aside(&line);
            self.logged = Some((Instant::now(), line));
        }
    }
}

impl Drop for RunCounter {
    fn drop(&mut self) {
        self.bar.iter().for_each(erase);
    }
}

fn erase(bar: &ProgressBar) {
    bar.finish_and_clear();
    BARS.remove(bar);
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
                    BARS.add(ProgressBar::new(self.total).with_style(style()).with_message(self.label.clone()))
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
