//! Each request's id, log line and metrics. Headers and queries are never logged.

use std::time::Instant;

use axum::extract::{MatchedPath, Request, State};
use axum::http::{HeaderName, HeaderValue, Method, Uri};
use axum::middleware::Next;
use axum::response::Response;
use tracing::Instrument;

use super::app::Shared;

pub const REQUEST_ID: HeaderName = HeaderName::from_static("x-request-id");

/// nginx's status for a caller who left before the answer.
const ABANDONED: u16 = 499;

pub async fn observe(State(app): State<Shared>, request: Request, next: Next) -> Response {
    let mut record = Record {
        app,
        began: Instant::now(),
        id: request_id(&request),
        method: request.method().clone(),
        uri: request.uri().clone(),
        route: request.extensions().get().cloned(),
        status: ABANDONED,
    };
    let span = tracing::error_span!("request", request_id = %record.id);
    let mut response = next.run(request).instrument(span).await;
    record.status = response.status().as_u16();
    response
        .headers_mut()
        .extend(HeaderValue::try_from(&record.id).map(|id| (REQUEST_ID, id)));
    response
}

/// Written when it is dropped, which also happens when the caller leaves.
struct Record {
    app: Shared,
    began: Instant,
    id: String,
    method: Method,
    uri: Uri,
    route: Option<MatchedPath>,
    status: u16,
}

impl Drop for Record {
    fn drop(&mut self) {
        let route = self.route.as_ref().map_or("other", MatchedPath::as_str);
        let (status, took) = (self.status, self.began.elapsed());
        self.app.metrics.record(&self.method, route, status, took);
        // Probes and scrapes would drown the rest.
        if status != 200 || !["/healthz", "/metrics"].contains(&route) {
            let milliseconds = took.as_micros() as f64 / 1e3;
            let outcome = if status == ABANDONED {
                "abandoned"
            } else {
                "answered"
            };
            tracing::info!(request_id = self.id, method = %self.method, path = self.uri.path(), status, milliseconds, "{outcome}");
        }
    }
}

/// The caller's, if it is fit for a log.
fn request_id(request: &Request) -> String {
    let is_plain = |id: &&str| {
        (1..=128).contains(&id.len())
            && id
                .bytes()
                .all(|byte| byte.is_ascii_alphanumeric() || b"-_.:".contains(&byte))
    };
    let given = request
        .headers()
        .get(REQUEST_ID)
        .and_then(|value| value.to_str().ok());
    given
        .filter(is_plain)
        .map_or_else(|| uuid::Uuid::new_v4().to_string(), str::to_owned)
}
