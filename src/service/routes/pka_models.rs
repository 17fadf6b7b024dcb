//! `/v1/pka/models`

use axum::Json;
use axum::extract::{Request, State};
use axum::http::StatusCode;
use axum::response::Response;
use serde::Serialize;
use utoipa::ToSchema;

use super::bodies::{Binary, Rows, TableParts};
use crate::Format;
use crate::pka::{Ensemble, FitOptions, PredictOptions, Predictions, TableOptions};
use crate::service::app::Shared;
use crate::service::problem::Result;
use crate::service::query::{FormatParameter, Segment};
use crate::service::shelf::{Shelf, StoredName};
use crate::service::store::Entry;
use crate::service::submit::submit;
use crate::service::tasks::pka::FitParameters;
use crate::service::tasks::{Answer, Kind, respond};

/// Fit an ensemble to measured sites, and store it
#[utoipa::path(
    post, path = "/v1/pka/models", tag = "pka", params(FitParameters, FitOptions, TableOptions, FormatParameter),
    request_body(content(
        (TableParts = "multipart/form-data"), (Rows = "application/json"), (inline(Binary) = "application/octet-stream"),
    )),
    responses((status = 201, description = "The model file", content((Ensemble = "application/json"), (String = "text/csv"))))
)]
pub async fn pka_fit(State(app): State<Shared>, request: Request) -> Result<Response> {
    submit(app, Kind::PkaFit, None, request).await
}

/// Aggregate pKa values, with intervals
#[utoipa::path(
    post, path = "/v1/pka/models/{name}/predict", tag = "pka", params(("name" = String, Path), PredictOptions, FormatParameter),
    request_body(content(
        (TableParts = "multipart/form-data"), (Rows = "application/json"), (inline(Binary) = "application/octet-stream"),
    )),
    responses((status = 200, description = "In the order of the rows", content((Predictions = "application/json"), (String = "text/csv"))))
)]
pub async fn pka_predict(
    State(app): State<Shared>,
    Segment(name): Segment,
    request: Request,
) -> Result<Response> {
    submit(app, Kind::PkaPredict, Some(name), request).await
}

#[derive(Serialize, ToSchema)]
pub struct ModelList {
    models: Vec<Entry>,
}

/// List the stored pKa models
#[utoipa::path(get, path = "/v1/pka/models", tag = "pka", responses((status = 200, description = "Their names", body = ModelList)))]
pub async fn list_pka_models(State(app): State<Shared>) -> Result<Json<ModelList>> {
    Ok(Json(ModelList {
        models: app.store.files(Shelf::PkaModels).await?,
    }))
}

/// Fetch a model file
#[utoipa::path(
    get, path = "/v1/pka/models/{name}", tag = "pka", params(("name" = String, Path)),
    responses((status = 200, description = "The model file", body = Ensemble))
)]
pub async fn get_pka_model(State(app): State<Shared>, Segment(name): Segment) -> Result<Response> {
    Ok(respond(
        Format::Json,
        app.store
            .file(&StoredName {
                shelf: Shelf::PkaModels,
                name,
            })
            .await?,
    ))
}

/// Store a model file, replacing any of that name
#[utoipa::path(
    put, path = "/v1/pka/models/{name}", tag = "pka", params(("name" = String, Path)), request_body = Ensemble,
    responses((status = 200, description = "Replaced", body = Entry), (status = 201, description = "Stored", body = Entry))
)]
pub async fn put_pka_model(
    State(app): State<Shared>,
    Segment(name): Segment,
    request: Request,
) -> Result<Response> {
    super::shelf::put(
        &app,
        StoredName::new(Shelf::PkaModels, name)?,
        request,
        |name, bytes, limits| {
            Ok(Answer::Ensemble(Box::new(Ensemble::from_json(
                name, bytes, limits,
            )?)))
        },
    )
    .await
}

/// Delete a stored pKa model
#[utoipa::path(
    delete, path = "/v1/pka/models/{name}", tag = "pka", params(("name" = String, Path)),
    responses((status = 204, description = "Deleted"))
)]
pub async fn delete_pka_model(
    State(app): State<Shared>,
    Segment(name): Segment,
) -> Result<StatusCode> {
    app.store
        .remove_file(&StoredName::new(Shelf::PkaModels, name)?)
        .await?;
    Ok(StatusCode::NO_CONTENT)
}
