//! `/v1/rank`

use axum::extract::{Request, State};
use axum::response::Response;

use super::bodies::{Binary, DecoyParts, DecoyTexts};
use crate::ranking::{RankOptions, Ranking, Rankings};
use crate::service::app::Shared;
use crate::service::problem::Result;
use crate::service::query::FormatParameter;
use crate::service::submit::submit;
use crate::service::tasks::Kind;
use crate::service::tasks::rank::Parameters;

/// A ranking or, with `each`, one for each target.
#[derive(serde::Serialize, utoipa::ToSchema)]
#[serde(untagged)]
#[expect(dead_code, reason = "only its schema is used")]
enum RankAnswer {
    One(Ranking),
    Each(Rankings),
}

/// Rank the models of one protein or complex, or of a batch of them
///
/// Best first; a lower `score` is better. A model that cannot be used is listed under `rejected`,
/// and the others are still ranked.
#[utoipa::path(
    post, path = "/v1/rank", tag = "ranking", params(Parameters, RankOptions, FormatParameter),
    request_body(content(
        (DecoyParts = "multipart/form-data"), (DecoyTexts = "application/json"), (inline(Binary) = "application/octet-stream"),
    )),
    responses((status = 200, description = "The ranking", content(
        (RankAnswer = "application/json"), (String = "text/tab-separated-values"), (String = "text/plain"),
    )))
)]
pub async fn rank(State(app): State<Shared>, request: Request) -> Result<Response> {
    submit(app, Kind::Rank, None, request).await
}
