pub const MINUTE: f64 = 60.0;
pub const HOUR: f64 = 3600.0;
pub const DAY: f64 = 86_400.0;
pub const YEAR: f64 = 365.25 * DAY;

/// What a number measures. It changes how the number is shown, never the number.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Unit {
    #[default]
    Plain,
    /// A whole number that a script wrote, which may be a year or a label.
    Integer,
    Count,
    Seconds,
    /// Unix seconds.
    Date,
    /// From 0 to 1, shown as a percentage.
    Share,
    PerSecond,
}

impl Unit {
    pub const NAMES: [(&'static str, Self); 6] = [
        ("plain", Self::Plain),
        ("count", Self::Count),
        ("seconds", Self::Seconds),
        ("date", Self::Date),
        ("share", Self::Share),
        ("per_second", Self::PerSecond),
    ];

    pub fn is_whole(self) -> bool {
        matches!(self, Self::Integer | Self::Count)
    }

    /// The unit of a mean or quantile of values in this unit.
    pub fn averaged(self) -> Self {
        if self.is_whole() { Self::Plain } else { self }
    }
}
