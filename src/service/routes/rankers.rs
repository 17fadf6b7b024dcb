//! `/v1/rankers`

use axum::Json;
use axum::extract::{Request, State};
use axum::http::StatusCode;
use axum::response::Response;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::bodies::{Binary, TargetParts, TargetTexts};
use super::evaluate::{JsonFormat, on_targets};
use crate::learn::TrainOptions;
use crate::ranking::{BUILT_IN, Ranker, RankerFile};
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
    /// The ranker to start from: `default`, `physics` or a stored one
    from: Option<String>,
}

/// Learn a ranker from targets with known natives, and store it
#[utoipa::path(
    post, path = "/v1/rankers", tag = "rankers", params(Parameters, TrainOptions, JsonFormat),
    request_body(content(
        (TargetParts = "multipart/form-data"), (TargetTexts = "application/json"), (inline(Binary) = "application/octet-stream"),
    )),
    responses((status = 201, description = "The ranker file", body = RankerFile))
)]
pub async fn train(State(app): State<Shared>, request: Request) -> Result<Response> {
    submit(app, Kind::Train, None, request).await
}

pub fn plan(query: &mut Query) -> Result<Plan> {
    let (given, options): (Parameters, TrainOptions) = (query.take()?, query.take()?);
    let plan = on_targets(query, move |targets, context| {
        let ranker = crate::learn::train(
            targets,
            &*context.ranker()?,
            &options,
            context.limits(),
            context.progress,
        )?;
        Ok(Answer::Ranker(Box::new(ranker)))
    });
    Ok(Plan {
        stores: Some(Label::new(Shelf::Rankers, given.name)?),
        ..plan?
    }
    .with_ranker(given.from))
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
    Ok(Json(RankerList {
        rankers: built_in.into_iter().chain(stored).collect(),
    }))
}

/// Fetch a ranker file
#[utoipa::path(
    get, path = "/v1/rankers/{name}", tag = "rankers", params(("name" = String, Path)),
    responses((status = 200, description = "The ranker file", body = RankerFile))
)]
pub async fn get_ranker(State(app): State<Shared>, Segment(name): Segment) -> Result<Response> {
    let label = Label {
        shelf: Shelf::Rankers,
        name,
    };
    let file = match label.is_built_in() {
        true => tokio::task::spawn_blocking(move || {
            Ranker::built_in(&label.name).map(|ranker| ranker.to_json())
        })
        .await?
        .unwrap_or_default()
        .into(),
        false => app.store.file(&label).await?,
    };
    Ok(Format::Json.respond(file))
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
        Label::new(Shelf::Rankers, name)?,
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
        .remove_file(&Label::new(Shelf::Rankers, name)?)
        .await?;
    Ok(StatusCode::NO_CONTENT)
}
