//! Progress of long work. The command line decides whether and how to draw it.

use std::sync::OnceLock;

use super::{Result, interrupt};

/// One piece of work being drawn; dropping it ends the drawing.
pub trait Meter: Send + Sync {
    fn advance(&self, steps: u64);
}

type MeterFactory = fn(label: &str, total: u64) -> Option<Box<dyn Meter>>;

static FACTORY: OnceLock<MeterFactory> = OnceLock::new();

pub fn draw_with(factory: MeterFactory) {
    FACTORY.get_or_init(|| factory);
}

pub struct Progress(Option<Box<dyn Meter>>);

impl Progress {
    pub fn start(label: &str, total: u64) -> Self {
        Self(FACTORY.get().and_then(|factory| factory(label, total)))
    }

    /// Also polls for Ctrl-C, so that whatever shows progress can be stopped.
    pub fn advance(&self, steps: u64) -> Result<()> {
        if let Some(meter) = &self.0 {
            meter.advance(steps);
        }
        interrupt::check()
    }
}
