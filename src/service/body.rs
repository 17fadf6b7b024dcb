//! Reading a request's body within a size and a time.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use axum::body::{Body, Bytes, HttpBody};
use axum::extract::Request;
use axum::http::{HeaderValue, StatusCode, header};
use axum::middleware::Next;
use axum::response::Response;
use futures_util::stream::{self, BoxStream, StreamExt};
use tokio::time::{Instant, timeout_at};

use super::problem::{Problem, Result};
use crate::Error;

/// Slower than this, a body uses up its allowance of time.
const BYTES_PER_SECOND: f64 = 10e3;

pub const BODY_SIZE: &str = "the body's size in bytes";

pub type Chunks = BoxStream<'static, Result<Bytes>>;

/// The most bytes that a body or a file may have, and the flag that says so.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cap(pub u64, pub &'static str);

impl Cap {
    pub fn check(self, what: &str, bytes: u64) -> Result<()> {
        let Self(limit, flag) = self;
        match bytes > limit {
            true => Err(Error::Limit {
                what: what.into(),
                limit,
                flag,
            }
            .into()),
            false => Ok(()),
        }
    }
}

/// Set once the body has been read to its end.
#[derive(Clone, Default)]
struct Consumed(Arc<AtomicBool>);

/// None for a chunked body.
pub fn declared_size(request: &Request) -> Option<u64> {
    request.body().size_hint().exact()
}

pub fn chunks(request: Request, cap: Cap, patience: Duration) -> Chunks {
    let consumed: Consumed = request.extensions().get().cloned().unwrap_or_default();
    let start = (
        Body::into_data_stream(request.into_body()),
        consumed,
        0,
        Instant::now() + patience,
    );
    let chunks = stream::try_unfold(
        start,
        move |(mut body, consumed, size, deadline)| async move {
            let Some(chunk) = timeout_at(deadline, body.next())
                .await
                .map_err(|_| too_slow(patience))?
            else {
                consumed.0.store(true, Relaxed);
                return Ok(None);
            };
            let chunk = chunk.map_err(|error| {
                Problem::bad_request(format_args!("the body broke off: {error}"))
            })?;
            let size = size + chunk.len() as u64;
            cap.check(BODY_SIZE, size)?;
            let earned = Duration::from_secs_f64(chunk.len() as f64 / BYTES_PER_SECOND);
            let deadline = (deadline + earned).min(Instant::now() + patience);
            Ok(Some((chunk, (body, consumed, size, deadline))))
        },
    );
    chunks.fuse().boxed()
}

fn too_slow(patience: Duration) -> Problem {
    let detail =
        format!("the body stalled, or fell behind 10 kB/s, for {patience:?} (--max-body-seconds)");
    Problem::new(StatusCode::REQUEST_TIMEOUT, detail).limited_by("max-body-seconds")
}

/// A connection cannot be used again after a refusal that left the body unread; the client is told.
pub async fn close_if_unread(mut request: Request, next: Next) -> Response {
    let consumed = Consumed(Arc::new(request.body().is_end_stream().into()));
    request.extensions_mut().insert(consumed.clone());
    let mut response = next.run(request).await;
    if !consumed.0.load(Relaxed) {
        response
            .headers_mut()
            .insert(header::CONNECTION, HeaderValue::from_static("close"));
    }
    response
}
