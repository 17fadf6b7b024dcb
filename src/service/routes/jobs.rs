//! `/v1/jobs`

use axum::Json;
use axum::extract::{Request, State};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use crate::Format;
use crate::ranking::Inspection;
use crate::service::access::Role;
use crate::service::app::Shared;
use crate::service::lanes::Size;
use crate::service::problem::{Problem, Result};
use crate::service::query::{Options, Query, Segment};
use crate::service::store::{Job, JobFilter, Status};
use crate::service::tasks::{self, Form, Kind};
use crate::service::{jobs, submit};

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Page {
    /// Jobs on a page [default: 50]
    #[param(minimum = 1, maximum = 1000)]
    limit: Option<u32>,
    /// The `next` of the page before
    cursor: Option<i64>,
    #[param(inline)]
    status: Option<Status>,
    /// Only the jobs with this label
    label: Option<String>,
}

#[derive(Serialize, ToSchema)]
pub struct JobList {
    jobs: Vec<Job>,
    /// The `cursor` of the next page; null on the last.
    next: Option<i64>,
}

/// List jobs, newest first
#[utoipa::path(get, path = "/v1/jobs", tag = "jobs", params(Page), responses((status = 200, description = "One page", body = JobList)))]
pub async fn list_jobs(
    State(app): State<Shared>,
    Options(page): Options<Page>,
) -> Result<Json<JobList>> {
    let limit = page.limit.unwrap_or(50);
    let filter = JobFilter {
        status: page.status,
        label: page.label,
    };
    let mut found = app
        .store
        .jobs(&filter, page.cursor.unwrap_or(i64::MAX), limit + 1)
        .await?;
    let has_more = found.len() > limit as usize;
    found.truncate(limit as usize);
    let next = found.last().filter(|_| has_more).map(|job| job.number);
    Ok(Json(JobList {
        jobs: found
            .into_iter()
            .map(|job| app.jobs.with_progress(job))
            .collect(),
        next,
    }))
}

/// Read a job's status and progress
#[utoipa::path(
    get, path = "/v1/jobs/{id}", tag = "jobs", params(("id" = String, Path)),
    responses((status = 200, description = "The job", body = Job))
)]
pub async fn get_job(State(app): State<Shared>, Segment(id): Segment) -> Result<Json<Job>> {
    jobs::describe(&app, &id).await.map(Json)
}

/// Cancel a job
///
/// A job that has ended is left as it is, with its result; `status` tells which happened.
#[utoipa::path(
    post, path = "/v1/jobs/{id}/cancel", tag = "jobs", params(("id" = String, Path)),
    responses((status = 200, description = "The job, which has now ended", body = Job))
)]
pub async fn cancel_job(
    State(app): State<Shared>,
    Segment(id): Segment,
    request: Request,
) -> Result<Json<Job>> {
    Role::of(&request).may_write()?;
    jobs::cancel(app.clone(), id.clone()).await?;
    jobs::describe(&app, &id).await.map(Json)
}

/// Cancel an unfinished job, or delete a finished one
#[utoipa::path(
    delete, path = "/v1/jobs/{id}", tag = "jobs", params(("id" = String, Path)),
    responses((status = 200, description = "Cancelled", body = Job), (status = 204, description = "Deleted, with its result"))
)]
pub async fn delete_job(State(app): State<Shared>, Segment(id): Segment) -> Result<Response> {
    if app.store.job(&id).await?.finished_at.is_some() {
        app.store.remove_job(&id).await?;
        return Ok(StatusCode::NO_CONTENT.into_response());
    }
    jobs::cancel(app.clone(), id.clone()).await?;
    Ok(Json(jobs::describe(&app, &id).await?).into_response())
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct ResultParameters {
    /// Any that the job's route offers [default: the one that the job asked for]
    #[param(value_type = Option<String>)]
    format: Option<Format>,
    /// The target's name, for CASP's header
    target: Option<String>,
}

/// Fetch a job's result
///
/// The body is what the request would have answered with. A job that failed gives its problem
/// document, under that problem's status.
#[utoipa::path(
    get, path = "/v1/jobs/{id}/result", tag = "jobs", params(("id" = String, Path), ResultParameters),
    responses((status = 200, description = "The result", content(
        (Object = "application/json"), (String = "text/tab-separated-values"), (String = "text/csv"), (String = "text/plain"),
        (String = "chemical/x-pdb"), (String = "chemical/x-mmcif"),
    )))
)]
pub async fn get_job_result(
    State(app): State<Shared>,
    Segment(id): Segment,
    Options(given): Options<ResultParameters>,
) -> Result<Response> {
    jobs::result(
        &app,
        &id,
        Form {
            format: given.format,
            target: given.target,
        },
    )
    .await
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct ModelParameters {
    /// Its `name` in the ranking
    model: String,
    /// In a job with `each`: the `name` of its target
    target: Option<String>,
    /// By default, that of the input. `json` has the file in `content`, and the residues' values
    #[param(value_type = Option<String>)]
    format: Option<Format>,
}

/// Fetch one model of a ranking job
///
/// The B-factor column holds each residue's quality, from 0 to 100, if the ranker predicts it.
#[utoipa::path(
    get, path = "/v1/jobs/{id}/models", tag = "jobs", params(("id" = String, Path), ModelParameters),
    responses((status = 200, description = "The model", content(
        (Inspection = "application/json"), (String = "chemical/x-pdb"), (String = "chemical/x-mmcif"),
    )))
)]
pub async fn get_job_model(
    State(app): State<Shared>,
    Segment(id): Segment,
    Options(given): Options<ModelParameters>,
) -> Result<Response> {
    let order = jobs::succeeded(&app, &id).await?.order;
    if order.kind != Kind::Rank {
        return Err(Problem::not_found("only a ranking job has models"));
    }
    let mut task = app.store.task(&id, &order).await?;
    let size = Size::of_rereading(task.upload.size());
    let _admission = app.workers.lane(size).admit()?;
    task.plan = tasks::rank::plan_inspection(
        &mut Query::new(&order.query)?,
        given.target,
        given.model,
        given.format,
    )?;
    submit::compute(&app, task, size).await
}
