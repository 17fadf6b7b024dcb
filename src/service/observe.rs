//! Each request's id, log line and metrics. Headers and queries are never logged.

use std::time::Instant;

use axum::extract::{MatchedPath, Request, State};
use axum::http::{HeaderName, HeaderValue};
use axum::middleware::Next;
use axum::response::Response;
use tracing::Instrument;

use super::app::Shared;

pub const REQUEST_ID: HeaderName = HeaderName::from_static("x-request-id");

pub async fn observe(State(app): State<Shared>, request: Request, next: Next) -> Response {
    let (began, id) = (Instant::now(), request_id(&request));
    let (method, uri) = (request.method().clone(), request.uri().clone());
    let route = request.extensions().get::<MatchedPath>().cloned();
    let span = tracing::error_span!("request", request_id = %id);
    let mut response = next.run(request).instrument(span).await;
    let (route, status, took) = (
        route.as_ref().map_or("other", MatchedPath::as_str),
        response.status(),
        began.elapsed(),
    );
    app.metrics.record(&method, route, status, took);
    // Probes and scrapes would drown the rest.
    if !(status.is_success() && ["/healthz", "/metrics"].contains(&route)) {
        let milliseconds = took.as_micros() as f64 / 1e3;
        tracing::info!(request_id = id, %method, path = uri.path(), status = status.as_u16(), milliseconds, "answered");
    }
    response
        .headers_mut()
        .extend(HeaderValue::try_from(id).map(|id| (REQUEST_ID, id)));
    response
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
