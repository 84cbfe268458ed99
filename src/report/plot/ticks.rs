//! Round values between two finite ends, with their labels.

use crate::data::{DAY, HOUR, MINUTE, YEAR, readable};

pub(super) type Ticks = Vec<(f64, String)>;

fn multiples(low: f64, high: f64, step: f64) -> impl Iterator<Item = f64> {
    const MOST: u32 = 200;
    let first = (low / step - 1e-9).ceil();
    (0..MOST).map(move |index| (first + f64::from(index)) * step).take_while(move |&tick| tick <= high + 1e-9 * step)
}

/// Steps of 1, 2 or 5 times a power of ten.
pub(super) fn even(low: f64, high: f64, room: usize, whole: bool) -> Ticks {
    let least_step = ((high - low) / room as f64).max(if whole { 1.0 } else { 0.0 });
    let power = 10_f64.powf(least_step.log10().floor());
    let step = [1.0, 2.0, 5.0]
        .into_iter()
        .map(|factor| factor * power)
        .find(|&step| step >= least_step * (1.0 - 1e-9))
        .unwrap_or(10.0 * power);
    let digits = ((low.abs().max(high.abs()) / step).log10().ceil() + 1.0).clamp(1.0, 16.0) as usize;
    multiples(low, high, step).map(|tick| (tick, readable::significant(tick, digits))).collect()
}

/// Powers of ten, with the 2s and 5s if there is room. `None` if the range holds too few.
pub(super) fn decades(low: f64, high: f64, room: usize) -> Option<Ticks> {
    let (first, last) = (low.log10().floor().max(-307.0) as i32, high.log10().ceil().min(308.0) as i32);
    let span = high.log10() - low.log10();
    let factors: &[f64] = if 3.0 * span <= room as f64 + 1.0 { &[1.0, 2.0, 5.0] } else { &[1.0] };
    let stride = (span / room as f64).ceil().clamp(1.0, 1000.0) as i32;
    let values = (first..=last)
        .filter(|power| power % stride == 0)
        .flat_map(|power| factors.iter().map(move |factor| factor * 10_f64.powi(power)));
    let label = |value: f64| if value >= 1e7 { format!("{value:.0e}") } else { readable::significant(value, 1) };
    let ticks: Ticks = values
        .filter(|value| (low * (1.0 - 1e-9)..=high * (1.0 + 1e-9)).contains(value))
        .map(|value| (value, label(value)))
        .collect();
    (ticks.len() >= 2).then_some(ticks)
}

/// Familiar lengths of time for a log axis. `None` if they would not cover it.
pub(super) fn durations(low: f64, high: f64, room: usize) -> Option<Ticks> {
    // Each pass adds those that still have room, so the most familiar come first.
    const PASSES: [&[(f64, &str)]; 3] = [
        &[
            (1e-3, "1 ms"),
            (1.0, "1 s"),
            (MINUTE, "1 min"),
            (HOUR, "1 h"),
            (DAY, "1 day"),
            (YEAR, "1 year"),
            (100.0 * YEAR, "100 years"),
        ],
        &[
            (0.1, "0.1 s"),
            (10.0, "10 s"),
            (10.0 * MINUTE, "10 min"),
            (7.0 * DAY, "1 week"),
            (30.0 * DAY, "30 days"),
            (10.0 * YEAR, "10 years"),
            (6.0 * HOUR, "6 h"),
        ],
        &[
            (0.01, "10 ms"),
            (3.0, "3 s"),
            (3.0 * MINUTE, "3 min"),
            (3.0 * HOUR, "3 h"),
            (3.0 * DAY, "3 days"),
            (100.0 * DAY, "100 days"),
            (3.0 * YEAR, "3 years"),
        ],
    ];
    let least_gap = 0.74 * (high / low).ln() / room as f64;
    let mut ticks: Ticks = Vec::new();
    for &(value, label) in PASSES.into_iter().flatten().filter(|(value, _)| (low..=high).contains(value)) {
        if ticks.iter().all(|(other, _)| (value / other).ln().abs() >= least_gap) {
            ticks.push((value, label.into()));
        }
    }
    (ticks.len() >= 3 && low > 1e-5 && high < 1e4 * YEAR).then_some(ticks)
}

/// Whole years, months, days, hours or minutes of UTC. `None` outside the calendar.
pub(super) fn dates(low: f64, high: f64, room: usize) -> Option<Ticks> {
    const CLOCK_STEPS: [f64; 17] = [
        1.0,
        5.0,
        15.0,
        30.0,
        MINUTE,
        5.0 * MINUTE,
        15.0 * MINUTE,
        30.0 * MINUTE,
        HOUR,
        3.0 * HOUR,
        6.0 * HOUR,
        12.0 * HOUR,
        DAY,
        2.0 * DAY,
        4.0 * DAY,
        7.0 * DAY,
        14.0 * DAY,
    ];
    const MONTH_STEPS: [i32; 13] = [1, 2, 3, 6, 12, 24, 60, 120, 240, 600, 1200, 6000, 24_000];
    let year_of = |time: f64| {
        Some(i32::from(jiff::tz::Offset::UTC.to_datetime(jiff::Timestamp::from_second(time as i64).ok()?).year()))
    };
    let (first_year, last_year) = (year_of(low)?, year_of(high)?);
    let least_step = (high - low) / room as f64;

    if let Some(step) = CLOCK_STEPS.into_iter().find(|&step| step >= 1.2 * least_step) {
        let format = |tick: f64| match step {
            _ if tick % DAY == 0.0 => "%Y-%m-%d",
            _ if step < MINUTE => "%H:%M:%S",
            _ => "%H:%M",
        };
        return Some(multiples(low, high, step).map(|tick| (tick, readable::date_as(tick, format(tick)))).collect());
    }
    let step = MONTH_STEPS.into_iter().find(|&months| f64::from(months) * YEAR / 12.0 >= 0.95 * least_step)?;
    let starts = (12 * first_year..12 * (last_year + 1)).filter(|month| month % step == 0).filter_map(|month| {
        let date = jiff::civil::Date::new(month.div_euclid(12) as i16, month.rem_euclid(12) as i8 + 1, 1).ok()?;
        Some(jiff::tz::Offset::UTC.to_timestamp(date.into()).ok()?.as_second() as f64)
    });
    Some(starts.map(|tick| (tick, readable::date_as(tick, if step < 12 { "%b %Y" } else { "%Y" }))).collect())
}
