//! `/v1/rankers`

use axum::Json;
use axum::extract::{Request, State};
use axum::http::StatusCode;
use axum::response::Response;
use serde::Serialize;
use utoipa::ToSchema;

use super::bodies::{Binary, TargetParts, TargetTexts};
use crate::Format;
use crate::learn::TrainOptions;
use crate::ranking::{BUILT_IN, Ranker, RankerFile};
use crate::service::app::Shared;
use crate::service::problem::Result;
use crate::service::query::{FormatParameter, Segment};
use crate::service::shelf::{Shelf, StoredName};
use crate::service::store::Entry;
use crate::service::submit::submit;
use crate::service::tasks::learn::TrainParameters;
use crate::service::tasks::{Answer, Kind, respond};

/// Learn a ranker from targets with known natives, and store it
#[utoipa::path(
    post, path = "/v1/rankers", tag = "rankers", params(TrainParameters, TrainOptions, FormatParameter),
    request_body(content(
        (TargetParts = "multipart/form-data"), (TargetTexts = "application/json"), (inline(Binary) = "application/octet-stream"),
    )),
    responses((status = 201, description = "The ranker file", body = RankerFile))
)]
pub async fn train(State(app): State<Shared>, request: Request) -> Result<Response> {
    submit(app, Kind::Train, None, request).await
}

#[derive(Serialize, ToSchema)]
pub struct RankerList {
    rankers: Vec<Entry>,
}

/// List the rankers, the built-in ones first
#[utoipa::path(get, path = "/v1/rankers", tag = "rankers", responses((status = 200, description = "Their names", body = RankerList)))]
pub async fn list_rankers(State(app): State<Shared>) -> Result<Json<RankerList>> {
    let built_in = BUILT_IN.map(|name| Entry {
        name: name.to_owned(),
        built_in: true,
        stored_at: None,
    });
    let stored = app.store.files(Shelf::Rankers).await?;
    let mut rankers = Vec::from(built_in);
    rankers.retain(|own| stored.iter().all(|other| other.name != own.name));
    rankers.extend(stored);
    Ok(Json(RankerList { rankers }))
}

/// Fetch a ranker file
#[utoipa::path(
    get, path = "/v1/rankers/{name}", tag = "rankers", params(("name" = String, Path)),
    responses((status = 200, description = "The ranker file", body = RankerFile))
)]
pub async fn get_ranker(State(app): State<Shared>, Segment(name): Segment) -> Result<Response> {
    let stored = StoredName {
        shelf: Shelf::Rankers,
        name,
    };
    let file = match app.store.unless_built_in(&stored).await? {
        None => tokio::task::spawn_blocking(move || {
            Ranker::built_in(&stored.name).map(|ranker| ranker.to_json())
        })
        .await?
        .unwrap_or_default()
        .into(),
        Some(file) => file,
    };
    Ok(respond(Format::Json, file))
}

/// Store a ranker file, replacing any of that name
#[utoipa::path(
    put, path = "/v1/rankers/{name}", tag = "rankers", params(("name" = String, Path)), request_body = RankerFile,
    responses((status = 200, description = "Replaced", body = Entry), (status = 201, description = "Stored", body = Entry))
)]
pub async fn put_ranker(
    State(app): State<Shared>,
    Segment(name): Segment,
    request: Request,
) -> Result<Response> {
    super::shelf::put(
        &app,
        StoredName::new(Shelf::Rankers, name)?,
        request,
        |name, bytes, _| Ok(Answer::Ranker(Box::new(Ranker::from_json(name, bytes)?))),
    )
    .await
}

/// Delete a stored ranker
#[utoipa::path(
    delete, path = "/v1/rankers/{name}", tag = "rankers", params(("name" = String, Path)),
    responses((status = 204, description = "Deleted"))
)]
pub async fn delete_ranker(
    State(app): State<Shared>,
    Segment(name): Segment,
) -> Result<StatusCode> {
    app.store
        .remove_file(&StoredName::new(Shelf::Rankers, name)?)
        .await?;
    Ok(StatusCode::NO_CONTENT)
}
