//! Parts of the week and of the day, by the clocks of one time zone.

use jiff::civil::Date;
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};

use super::Window;
use crate::context::{Result, ensure, error};
use crate::data::{DAY, HOUR, Unit};

pub const DAY_NAMES: [&str; 7] = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];

#[derive(Debug, Clone)]
pub struct CalendarPart {
    /// From Monday.
    pub days: [bool; 7],
    /// From one hour of the day until another; if that is earlier, the hours outside the two.
    pub hours: [f64; 2],
    pub zone: TimeZone,
}

/// The ways to split the calendar into parts.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Split {
    DayType,
    Day,
    Hour,
}

impl Split {
    pub const NAMES: [(&'static str, Self); 3] =
        [("day_type", Self::DayType), ("day", Self::Day), ("hour", Self::Hour)];
}

impl CalendarPart {
    pub const WEEKDAYS: [bool; 7] = [true, true, true, true, true, false, false];
    pub const WEEKEND: [bool; 7] = [false, false, false, false, false, true, true];
    pub const ALL_DAY: [f64; 2] = [0.0, 24.0];

    pub fn parts(split: Split, zone: &TimeZone) -> Vec<Self> {
        let part = |days, hours| Self { days, hours, zone: zone.clone() };
        match split {
            Split::DayType => [Self::WEEKDAYS, Self::WEEKEND].map(|days| part(days, Self::ALL_DAY)).into(),
            Split::Day => (0..7).map(|day| part(std::array::from_fn(|other| other == day), Self::ALL_DAY)).collect(),
            Split::Hour => (0..24).map(|hour| part([true; 7], [f64::from(hour), f64::from(hour + 1)])).collect(),
        }
    }

    /// The stretches of the window that lie in this part, in order and with none touching.
    pub fn periods(&self, window: Window) -> Result<Vec<Window>> {
        ensure!(
            window.time_unit() == Unit::Date,
            "the times are offsets and not dates, so there is no calendar; add the Unix time of the start to them"
        );
        let [first, last] = self.hours;
        let spans = if first < last { vec![[first, last]] } else { vec![[0.0, last], [first, 24.0]] };
        let fault = |cause: jiff::Error| error!("{cause}");
        // The day before, since an offset can put the start there.
        let mut date = self.zone.to_datetime(Timestamp::from_second((window.from - DAY) as i64).map_err(fault)?).date();
        let mut periods: Vec<Window> = Vec::new();
        while self.instant(date, 0.0).map_err(fault)? <= window.to {
            for &[start, end] in spans.iter().filter(|_| self.days[date.weekday().to_monday_zero_offset() as usize]) {
                let (from, to) = (self.instant(date, start).map_err(fault)?, self.instant(date, end).map_err(fault)?);
                let period = window.within(Window { from, to, includes_end: false });
                match periods.last_mut() {
                    _ if period.length() == 0.0 => {}
                    Some(last) if last.to >= period.from => *last = Window { from: last.from, ..period },
                    _ => periods.push(period),
                }
            }
            date = date.tomorrow().map_err(fault)?;
        }
        Ok(periods)
    }

    /// An hour that the clocks skipped has no length, and one that they repeated has both its passes.
    fn instant(&self, date: Date, hour: f64) -> std::result::Result<f64, jiff::Error> {
        let clock = date.at(0, 0, 0, 0).checked_add(SignedDuration::from_secs((hour * HOUR).round() as i64))?;
        Ok(self.zone.to_timestamp(clock)?.as_second() as f64)
    }
}

/// The periods must be in order.
pub fn covers(periods: &[Window], time: f64) -> bool {
    periods.get(periods.partition_point(|period| period.to <= time)).is_some_and(|period| period.from <= time)
}
