//! `/v1/pka/models`

use axum::Json;
use axum::extract::{Request, State};
use axum::http::StatusCode;
use axum::response::Response;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::bodies::{Binary, Rows, TableParts};
use super::pka::{TableFormat, on_tables};
use crate::pka::{self, Ensemble, FitOptions, PredictOptions, Predictions, TableOptions};
use crate::service::answer::{Answer, Format};
use crate::service::app::Shared;
use crate::service::plan::{Kind, Plan};
use crate::service::problem::Result;
use crate::service::query::{Query, Segment};
use crate::service::store::{Entry, Label, Shelf};
use crate::service::submit::submit;

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Parameters {
    /// The name to store it under, which must be free
    name: String,
}

/// Fit an ensemble to measured sites, and store it
#[utoipa::path(
    post, path = "/v1/pka/models", tag = "pka", params(Parameters, FitOptions, TableOptions, TableFormat),
    request_body(content(
        (TableParts = "multipart/form-data"), (Rows = "application/json"), (inline(Binary) = "application/octet-stream"),
    )),
    responses((status = 201, description = "The model file", content((Ensemble = "application/json"), (String = "text/csv"))))
)]
pub async fn pka_fit(State(app): State<Shared>, request: Request) -> Result<Response> {
    submit(app, Kind::PkaFit, None, request).await
}

pub fn plan_fit(query: &mut Query) -> Result<Plan> {
    let (given, options, reading): (Parameters, FitOptions, TableOptions) =
        (query.take()?, query.take()?, query.take()?);
    let plan = on_tables(query, move |inputs, context| {
        Ok(Answer::Ensemble(Box::new(pka::fit(
            inputs,
            &reading,
            &options,
            context.limits(),
            context.progress,
        )?)))
    });
    Ok(Plan {
        stores: Some(Label::new(Shelf::PkaModels, given.name)?),
        ..plan?
    })
}

/// Aggregate pKa values, with intervals
#[utoipa::path(
    post, path = "/v1/pka/models/{name}/predict", tag = "pka", params(("name" = String, Path), PredictOptions, TableFormat),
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

pub fn plan_predict(query: &mut Query, name: String) -> Result<Plan> {
    let options: PredictOptions = query.take()?;
    let plan = on_tables(query, move |inputs, context| {
        let (name, file) = context.used();
        let ensemble = Ensemble::from_json(name, file.map_or(&[], |file| file), context.limits())?;
        Ok(Answer::Predictions(pka::predict(
            &ensemble,
            inputs,
            &options,
            context.limits(),
            context.progress,
        )?))
    });
    Ok(Plan {
        uses: Some(Label {
            shelf: Shelf::PkaModels,
            name,
        }),
        ..plan?
    })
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
    Ok(Format::Json.respond(
        app.store
            .file(&Label {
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
        Label::new(Shelf::PkaModels, name)?,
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
        .remove_file(&Label::new(Shelf::PkaModels, name)?)
        .await?;
    Ok(StatusCode::NO_CONTENT)
}
