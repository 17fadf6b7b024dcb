//! `/v1/evaluate`

use axum::extract::{Request, State};
use axum::response::Response;

use super::bodies::{Binary, TargetParts, TargetTexts};
use crate::learn::{EvaluateOptions, Evaluation};
use crate::service::app::Shared;
use crate::service::problem::Result;
use crate::service::query::FormatParameter;
use crate::service::submit::submit;
use crate::service::tasks::Kind;
use crate::service::tasks::learn::EvaluateParameters;

/// Measure a ranker on targets with known natives
#[utoipa::path(
    post, path = "/v1/evaluate", tag = "rankers", params(EvaluateParameters, EvaluateOptions, FormatParameter),
    request_body(content(
        (TargetParts = "multipart/form-data"), (TargetTexts = "application/json"), (inline(Binary) = "application/octet-stream"),
    )),
    responses((status = 200, description = "Accuracy for each target, and on average", body = Evaluation))
)]
pub async fn evaluate(State(app): State<Shared>, request: Request) -> Result<Response> {
    submit(app, Kind::Evaluate, None, request).await
}
