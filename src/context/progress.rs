//! Progress of long work. The owner of the workbench decides whether and how to draw it.

use std::cell::OnceCell;
use std::sync::Arc;

use super::{Result, interrupt};

/// One piece of work being drawn; dropping it ends the drawing.
pub trait Meter: Send + Sync {
    fn advance(&self, steps: u64);
}

/// Given a label and a total, starts to draw a piece of work, or declines to.
pub type Meters = Arc<dyn Fn(&str, u64) -> Option<Box<dyn Meter>> + Send + Sync>;

thread_local! {
    static METERS: OnceCell<Meters> = const { OnceCell::new() };
}

/// Makes this thread report its progress there.
pub fn attach(meters: &Meters) {
    METERS.with(|own| _ = own.set(meters.clone()));
}

pub struct Progress(Option<Box<dyn Meter>>);

impl Progress {
    pub fn start(label: &str, total: u64) -> Self {
        Self(METERS.with(|meters| meters.get().and_then(|start| start(label, total))))
    }

    /// Also polls for cancellation, so that whatever shows progress can be stopped.
    pub fn advance(&self, steps: u64) -> Result<()> {
        if let Some(meter) = &self.0 {
            meter.advance(steps);
        }
        interrupt::check()
    }
}
