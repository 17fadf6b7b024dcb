//! `/v1/pka/table` and `/v1/pka/evaluate`

use axum::extract::{Request, State};
use axum::response::Response;

use super::bodies::{Binary, Rows, TableParts};
use crate::pka::{Joined, Study, StudyOptions, TableOptions};
use crate::service::app::Shared;
use crate::service::problem::Result;
use crate::service::query::FormatParameter;
use crate::service::submit::submit;
use crate::service::tasks::Kind;

/// Join predictors' output files and measurements into one table
#[utoipa::path(
    post, path = "/v1/pka/table", tag = "pka", params(TableOptions, FormatParameter),
    request_body(content(
        (TableParts = "multipart/form-data"), (Rows = "application/json"), (inline(Binary) = "application/octet-stream"),
    )),
    responses((status = 200, description = "The table, and how each file was read", content((Joined = "application/json"), (String = "text/csv"))))
)]
pub async fn pka_table(State(app): State<Shared>, request: Request) -> Result<Response> {
    submit(app, Kind::PkaTable, None, request).await
}

/// Compare the estimators, the methods and classical regressions over random half splits
#[utoipa::path(
    post, path = "/v1/pka/evaluate", tag = "pka", params(StudyOptions, TableOptions, FormatParameter),
    request_body(content(
        (TableParts = "multipart/form-data"), (Rows = "application/json"), (inline(Binary) = "application/octet-stream"),
    )),
    responses((status = 200, description = "The study", content((Study = "application/json"), (String = "text/csv"))))
)]
pub async fn pka_evaluate(State(app): State<Shared>, request: Request) -> Result<Response> {
    submit(app, Kind::PkaEvaluate, None, request).await
}
