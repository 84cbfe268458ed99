pub const MINUTE: f64 = 60.0;
pub const HOUR: f64 = 3600.0;
pub const DAY: f64 = 86_400.0;
pub const YEAR: f64 = 365.25 * DAY;

/// What a number measures. It changes how the number is shown, never the number.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Unit {
    /// Nothing in particular.
    #[default]
    Plain,
    /// A whole number that a script wrote, which may be a year or a label.
    Integer,
    /// A number of things.
    Count,
    /// A length of time.
    Seconds,
    /// Unix seconds.
    Date,
    /// From 0 to 1, shown as a percentage.
    Share,
    /// A rate.
    PerSecond,
}

impl Unit {
    pub(crate) const NAMES: [(&'static str, Self); 6] = [
        ("plain", Self::Plain),
        ("count", Self::Count),
        ("seconds", Self::Seconds),
        ("date", Self::Date),
        ("share", Self::Share),
        ("per_second", Self::PerSecond),
    ];

    pub(crate) fn is_whole(self) -> bool {
        matches!(self, Self::Integer | Self::Count)
    }

    /// The unit of a mean or quantile of values in this unit.
    pub(crate) fn averaged(self) -> Self {
        if self.is_whole() { Self::Plain } else { self }
    }
}
