//! Errors as RFC 9457 problem documents.

use std::fmt::Display;

use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde::{Deserialize, Serialize};

use crate::Error;
use crate::error::{ErrorKind, Rejected};

pub const MEDIA_TYPE: &str = "application/problem+json";

pub type Result<T, E = Problem> = std::result::Result<T, E>;

/// An RFC 9457 problem document.
#[derive(Clone, Debug, Serialize, Deserialize, utoipa::ToSchema, thiserror::Error)]
#[error("{detail}")]
pub struct Problem {
    /// Always `about:blank`: the status says what kind of problem it is.
    r#type: Box<str>,
    title: Box<str>,
    pub status: u16,
    /// What was wrong, and what would have been accepted.
    pub detail: String,
    /// For programs, when the work itself was refused.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    kind: Option<ErrorKind>,
    /// The flag that sets the limit that was passed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    limit: Option<Box<str>>,
    /// When nothing could be used: each file or target, and why.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    rejected: Option<Vec<Rejected>>,
}

impl Problem {
    pub fn new(status: StatusCode, detail: impl Display) -> Self {
        Self {
            r#type: "about:blank".into(),
            title: status.canonical_reason().unwrap_or_default().into(),
            status: status.as_u16(),
            detail: detail.to_string(),
            kind: None,
            limit: None,
            rejected: None,
        }
    }

    pub fn bad_request(detail: impl Display) -> Self {
        Self::new(StatusCode::BAD_REQUEST, detail)
    }

    pub fn forbidden(detail: impl Display) -> Self {
        Self::new(StatusCode::FORBIDDEN, detail)
    }

    pub fn not_found(detail: impl Display) -> Self {
        Self::new(StatusCode::NOT_FOUND, detail)
    }

    pub fn conflict(detail: impl Display) -> Self {
        Self::new(StatusCode::CONFLICT, detail)
    }

    pub fn unavailable(detail: impl Display) -> Self {
        Self::new(StatusCode::SERVICE_UNAVAILABLE, detail)
    }

    /// The cause goes to the log alone: it may name the server's files.
    pub fn internal(cause: impl Display) -> Self {
        tracing::error!(cause = ?cause.to_string(), "failed");
        Self::new(
            StatusCode::INTERNAL_SERVER_ERROR,
            "the server failed through no fault of the input; its log has the cause",
        )
    }

    fn disk_full() -> Self {
        tracing::error!("the disk is full");
        Self::new(
            StatusCode::INSUFFICIENT_STORAGE,
            "the server's disk is full; nothing was stored, and what was stored before is intact",
        )
    }

    pub fn limited_by(self, flag: &str) -> Self {
        Self {
            limit: Some(flag.into()),
            ..self
        }
    }
}

impl From<Error> for Problem {
    fn from(error: Error) -> Self {
        let stated = |status| Self {
            kind: Some(error.kind()),
            ..Self::new(status, &error)
        };
        match error {
            Error::Input(_) => stated(StatusCode::UNPROCESSABLE_ENTITY),
            Error::NothingLeft { ref rejected, .. } => Self {
                rejected: Some(rejected.clone()),
                ..stated(StatusCode::UNPROCESSABLE_ENTITY)
            },
            Error::Usage(_) => stated(StatusCode::BAD_REQUEST),
            Error::Limit { flag, .. } => stated(StatusCode::PAYLOAD_TOO_LARGE).limited_by(flag),
            Error::Cancelled => stated(StatusCode::SERVICE_UNAVAILABLE),
            Error::Io { source, .. } => source.into(),
        }
    }
}

impl From<std::io::Error> for Problem {
    fn from(error: std::io::Error) -> Self {
        use std::io::ErrorKind::{FileTooLarge, QuotaExceeded, StorageFull};
        match error.kind() {
            StorageFull | QuotaExceeded | FileTooLarge => Self::disk_full(),
            _ => Self::internal(error),
        }
    }
}

impl From<sqlx::Error> for Problem {
    fn from(error: sqlx::Error) -> Self {
        const FULL: &str = "13";
        const BUSY: &str = "5";
        // How SQLite reports a spent quota, and no room for the WAL's index.
        const CANNOT_WRITE: [&str; 2] = ["778", "4874"];
        let code = error.as_database_error().and_then(|error| error.code());
        match code.as_deref() {
            Some(code) if code == FULL || CANNOT_WRITE.contains(&code) => Self::disk_full(),
            Some(BUSY) => Self::unavailable("another program holds the database"),
            _ if matches!(error, sqlx::Error::PoolTimedOut | sqlx::Error::PoolClosed) => {
                Self::unavailable("the database is not answering")
            }
            _ => Self::internal(error),
        }
    }
}

impl From<serde_json::Error> for Problem {
    /// For JSON that the server wrote itself.
    fn from(error: serde_json::Error) -> Self {
        Self::internal(error)
    }
}

impl From<tokio::task::JoinError> for Problem {
    fn from(error: tokio::task::JoinError) -> Self {
        Self::internal(error)
    }
}

impl IntoResponse for Problem {
    fn into_response(self) -> Response {
        let status = StatusCode::from_u16(self.status).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR);
        let mut response = (
            status,
            [(header::CONTENT_TYPE, MEDIA_TYPE)],
            axum::Json(self),
        )
            .into_response();
        let (name, value) = match status {
            StatusCode::UNAUTHORIZED => (header::WWW_AUTHENTICATE, "Bearer"),
            StatusCode::SERVICE_UNAVAILABLE => (header::RETRY_AFTER, "1"),
            _ => return response,
        };
        response
            .headers_mut()
            .insert(name, HeaderValue::from_static(value));
        response
    }
}
