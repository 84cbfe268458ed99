//! Times such as 2.8 have no exact float, so lengths that tie in the log would differ in their last digits.

use super::{Entry, Interval};

const MOST_PLACES: i32 = 6;

/// How finely some times are given. The greater describes both.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Precision {
    #[default]
    Whole,
    Places(i32),
    Unlimited,
}

/// The most by which reading a time, changing its unit and subtracting can move it.
fn rounding_error(time: f64) -> f64 {
    4.0 * f64::EPSILON * time.abs()
}

fn rounded(x: f64, places: i32) -> f64 {
    let scale = 10_f64.powi(places);
    (x * scale).round() / scale
}

impl Precision {
    pub fn of(entries: &[Entry]) -> Self {
        let mut found = Self::Whole;
        let times = entries.iter().flat_map(|entry| [entry.start, entry.end]);
        for time in times.filter(|&time| time as i64 as f64 != time && time.is_finite()) {
            let error = rounding_error(time);
            // Where the error nears the last place, any time at all would pass.
            let fits =
                |&places: &i32| error * 10_f64.powi(places) < 0.05 && (rounded(time, places) - time).abs() <= error;
            let Some(places) = (found.places().unwrap_or(0)..=MOST_PLACES).find(fits) else { return Self::Unlimited };
            found = Self::Places(places);
        }
        found
    }

    pub fn places(self) -> Option<i32> {
        if let Self::Places(places) = self { Some(places) } else { None }
    }
}

/// The length as the log's own digits give it. An interval that was cut at a finer time keeps its own.
pub(super) fn length(interval: &Interval, places: i32) -> f64 {
    let (length, error) = (interval.length(), rounding_error(interval.start) + rounding_error(interval.end));
    Some(rounded(length, places)).filter(|exact| (exact - length).abs() <= error).unwrap_or(length)
}
