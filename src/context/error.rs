use std::fmt;
use std::path::Path;

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, Clone, PartialEq)]
pub enum Error {
    /// A fault in a script or its input, worded for the user.
    Invalid(String),
    /// The user pressed Ctrl-C.
    Interrupted,
}

impl Error {
    /// Says where the fault lies: `place: message`.
    pub fn at(self, place: impl fmt::Display) -> Self {
        match self {
            Self::Invalid(message) => Self::Invalid(format!("{place}: {message}")),
            Self::Interrupted => self,
        }
    }

    pub fn io(action: &str, path: &Path, cause: &std::io::Error) -> Self {
        let cause = cause.to_string();
        // The system's error number and the names of temporary files mean nothing to the user.
        let cause = cause.split(" (os error").next().unwrap_or_default();
        Self::Invalid(format!("cannot {action} {}: {cause}", path.display()))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Invalid(message) => f.write_str(message),
            Self::Interrupted => f.write_str("interrupted"),
        }
    }
}

impl std::error::Error for Error {}

macro_rules! error {
    ($($message:tt)+) => { $crate::context::Error::Invalid(format!($($message)+)) };
}

macro_rules! bail {
    ($($message:tt)+) => { return Err($crate::context::error!($($message)+).into()) };
}

macro_rules! ensure {
    ($condition:expr, $($message:tt)+) => {{
        let holds: bool = $condition;
        if !holds {
            $crate::context::bail!($($message)+);
        }
    }};
}

pub(crate) use {bail, ensure, error};
