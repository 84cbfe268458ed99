//! Signs that a column of numeric times is in another unit than seconds.

use crate::context::warn;
use crate::data::{YEAR, readable};
use crate::trace::Window;

/// Warns where numeric times, read as seconds, are far more likely something else.
pub fn warn_of_unlikely_unit(window: Window) {
    const UNIX_SECONDS: std::ops::Range<f64> = 3e8..5e9;
    const SPREADSHEET_DAYS: std::ops::Range<f64> = 32_874.0..55_000.0;
    let unix_unit = [("ms", 1e3), ("us", 1e6), ("ns", 1e9)]
        .into_iter()
        .find(|(_, per_second)| UNIX_SECONDS.contains(&(window.to / per_second)));
    let advice = match unix_unit {
        Some((unit, _)) => format!("they look like Unix times in {unit}; if so, give `unit: \"{unit}\"`"),
        None if window.length() > 100.0 * YEAR => "if they are in a smaller unit, give `unit`".into(),
        None if SPREADSHEET_DAYS.contains(&window.from) && SPREADSHEET_DAYS.contains(&window.to) => {
            "they look like a spreadsheet's serial dates; if so, give `time_format: \"serial\"`".into()
        }
        None => return,
    };
    warn(format!("the times were read as seconds and span {}; {advice}", readable::duration(window.length())));
}

/// A year is 365 in days and 8,760 in hours, and no log of any size is over in so few seconds.
pub fn warn_of_short_span(window: Window, rows: usize) {
    const MANY_ROWS: usize = 50;
    const SHORT: f64 = 10_000.0;
    if rows >= MANY_ROWS && window.length() < SHORT && window.to.abs() < SHORT {
        let span = readable::duration(window.length());
        warn(format!(
            "the times were read as seconds and span only {span}; if they are days or hours, give `unit: \"d\"` or \
             `unit: \"h\"`, and if not, `unit: \"s\"`"
        ));
    }
}
