/// What sort of [`Error`](crate::Error) it is. Later releases may add kinds.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A file or a table cannot be read, or could be read in two ways.
    BadInput,
    /// A file is not of the format that its reader takes.
    WrongFormat,
    /// A file was saved by a later release of availab.
    NewerFormat,
    /// A function was given an argument or an option that it cannot take.
    BadArgument,
    /// There are too few values, failures or hosts to answer.
    TooLittleData,
    /// A family of distributions has no maximum-likelihood estimate for the sample.
    NoFiniteFit,
    /// The input or the work is larger than a stated limit.
    PastLimit,
    /// The work was cancelled. Scripts cannot catch this.
    Cancelled,
    /// The script has a mistake, such as a misspelt name, or it threw a value of its own.
    Script,
    /// This build lacks the Cargo feature that the work needs.
    Unsupported,
    /// The system refused something, such as writing a file or starting a thread.
    System,
    /// A panic was caught, which means a bug in availab or in a registered function.
    Internal,
}

impl ErrorKind {
    pub(crate) const NAMES: [(&'static str, Self); 12] = [
        ("bad_input", Self::BadInput),
        ("wrong_format", Self::WrongFormat),
        ("newer_format", Self::NewerFormat),
        ("bad_argument", Self::BadArgument),
        ("too_little_data", Self::TooLittleData),
        ("no_finite_fit", Self::NoFiniteFit),
        ("past_limit", Self::PastLimit),
        ("cancelled", Self::Cancelled),
        ("script", Self::Script),
        ("unsupported", Self::Unsupported),
        ("system", Self::System),
        ("internal", Self::Internal),
    ];

    /// What `error_kind` calls it in a script, such as `"too_little_data"`.
    pub fn name(self) -> &'static str {
        Self::NAMES.iter().find(|(_, kind)| *kind == self).map_or("", |(name, _)| name)
    }
}
