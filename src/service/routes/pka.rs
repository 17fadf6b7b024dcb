//! The pKa routes that need no stored model.

use axum::extract::{Request, State};
use axum::response::Response;

use super::bodies::{Binary, Rows, TableParts};
use crate::pka::{
    Joined, PredictOptions, Predictions, ProtonateOptions, Protonation, Study, StudyOptions,
    TableOptions,
};
use crate::service::app::Shared;
use crate::service::problem::Result;
use crate::service::query::FormatParameter;
use crate::service::submit::submit;
use crate::service::tasks::Kind;

/// pKa values with intervals, from structures and predictors' files
///
/// The built-in ensemble gives them. A structure that cannot be used is listed in `rejected`.
#[utoipa::path(
    post, path = "/v1/pka/predict", tag = "pka", params(PredictOptions, FormatParameter),
    request_body(content(
        (TableParts = "multipart/form-data"), (Rows = "application/json"), (inline(Binary) = "application/octet-stream"),
    )),
    responses((status = 200, description = "In the order of the sites", content((Predictions = "application/json"), (String = "text/csv"))))
)]
pub async fn pka_predict_built_in(State(app): State<Shared>, request: Request) -> Result<Response> {
    submit(app, Kind::PkaPredict, None, request).await
}

/// Name each residue of a structure for its protonation state, as Amber does
///
/// Send one structure, and any of PROPKA's and pKAI's files for it.
#[utoipa::path(
    post, path = "/v1/pka/protonate", tag = "pka", params(ProtonateOptions, FormatParameter),
    request_body(content((TableParts = "multipart/form-data"), (inline(Binary) = "application/octet-stream"))),
    responses((status = 200, description = "The structure", content(
        (Protonation = "application/json"), (String = "chemical/x-pdb"), (String = "chemical/x-mmcif"),
    )))
)]
pub async fn pka_protonate(State(app): State<Shared>, request: Request) -> Result<Response> {
    submit(app, Kind::PkaProtonate, None, request).await
}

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
