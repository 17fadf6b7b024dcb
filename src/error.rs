//! Why a whole job failed. The variant decides the exit code and the HTTP status.

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The data cannot be used: exit 1, or 422.
    #[error("{0}")]
    Input(String),
    /// An option has a value that no data could satisfy: exit 2, or 400.
    #[error("{0}")]
    Usage(String),
    /// The input is past one of the [`Limits`](crate::Limits): exit 1, or 413.
    #[error("{what} is past the limit of {limit} (--{flag})")]
    Limit {
        what: String,
        limit: u64,
        flag: &'static str,
    },
    #[error("the work was cancelled")]
    Cancelled,
    /// The machine failed, not the data: exit 1, or a 5xx.
    #[error("{name}: {source}")]
    Io {
        name: String,
        source: std::io::Error,
    },
}

impl Error {
    /// For `map_err`: an I/O failure on the named file.
    pub fn io(name: impl std::fmt::Display) -> impl FnOnce(std::io::Error) -> Self {
        move |source| Self::Io {
            name: name.to_string(),
            source,
        }
    }
}
