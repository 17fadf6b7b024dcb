//! Why a whole job failed. The variant decides the exit code and the HTTP status.

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The data cannot be used: exit 1, or 422.
    #[error("{0}")]
    Input(String),
    /// Every model, or every target, had to be left out: exit 1, or 422.
    #[error("no {what} could be used{}", causes(rejected))]
    NothingLeft {
        what: &'static str,
        rejected: Vec<Rejected>,
    },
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

/// A file or a target that was left out of a job that went on without it.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct Rejected {
    pub name: String,
    pub reason: String,
    #[serde(default)]
    pub kind: RejectedKind,
    /// With `shard`: the whole path.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
}

/// Why it was left out, for programs. Later releases may add kinds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum RejectedKind {
    Unreadable,
    Limit,
    Malformed,
    Truncated,
    NoAtoms,
    NoProtein,
    AlphaCarbonsOnly,
    OtherProtein,
    TooDense,
    Partners,
    #[default]
    #[serde(other)]
    Other,
}

impl Rejected {
    pub fn new(name: String, reason: impl std::fmt::Display) -> Self {
        Self {
            name,
            reason: reason.to_string(),
            kind: RejectedKind::Other,
            path: None,
        }
    }

    pub fn of_kind(self, kind: RejectedKind) -> Self {
        Self { kind, ..self }
    }
}

fn causes(rejected: &[Rejected]) -> String {
    const SHOWN: usize = 5;
    let shown: Vec<String> = rejected
        .iter()
        .take(SHOWN)
        .map(|reject| format!("{}: {}", reject.name, reject.reason))
        .collect();
    match rejected.len() {
        0 => ": no structure files were found".into(),
        1..=SHOWN => format!(". {}", shown.join(". ")),
        count => format!(". {}. And {} more", shown.join(". "), count - SHOWN),
    }
}

/// What went wrong, for programs. Later releases may add kinds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum ErrorKind {
    Input,
    NothingLeft,
    Usage,
    Limit,
    Cancelled,
    Io,
}

impl Error {
    pub fn kind(&self) -> ErrorKind {
        match self {
            Self::Input(_) => ErrorKind::Input,
            Self::NothingLeft { .. } => ErrorKind::NothingLeft,
            Self::Usage(_) => ErrorKind::Usage,
            Self::Limit { .. } => ErrorKind::Limit,
            Self::Cancelled => ErrorKind::Cancelled,
            Self::Io { .. } => ErrorKind::Io,
        }
    }

    /// For `map_err`: an I/O failure on the named file.
    pub fn io(name: impl std::fmt::Display) -> impl FnOnce(std::io::Error) -> Self {
        move |source| Self::Io {
            name: name.to_string(),
            source,
        }
    }
}
