//! `/healthz` and `/metrics`

use axum::Json;
use axum::extract::State;
use axum::http::header;
use axum::response::IntoResponse;

use crate::service::app::Shared;
use crate::service::problem::Result;

#[derive(serde::Serialize, utoipa::ToSchema)]
pub struct Health {
    /// Always `ok`; otherwise the answer is a 503.
    status: &'static str,
    version: &'static str,
}

/// Check that the server can read and keep what it is sent
#[utoipa::path(get, path = "/healthz", tag = "operations", responses((status = 200, description = "It can", body = Health)))]
pub async fn health(State(app): State<Shared>) -> Result<Json<Health>> {
    app.store.check().await?;
    Ok(Json(Health {
        status: "ok",
        version: env!("CARGO_PKG_VERSION"),
    }))
}

/// Read the Prometheus metrics
#[utoipa::path(
    get, path = "/metrics", tag = "operations",
    responses((status = 200, description = "In the OpenMetrics format", body = String, content_type = "application/openmetrics-text"))
)]
pub async fn metrics(State(app): State<Shared>) -> Result<impl IntoResponse> {
    let media_type = "application/openmetrics-text; version=1.0.0; charset=utf-8";
    Ok((
        [(header::CONTENT_TYPE, media_type)],
        app.metrics.encode(&app.workers, app.jobs.unfinished())?,
    ))
}
