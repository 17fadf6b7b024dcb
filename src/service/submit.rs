//! The way of every `POST`: refuse what can be refused before the body is read, then compute the
//! answer or make a job of it.

use axum::extract::Request;
use axum::http::{HeaderMap, HeaderName, StatusCode, header};
use axum::response::{IntoResponse, Response};

use super::access::Role;
use super::app::{App, Shared};
use super::body;
use super::jobs;
use super::lanes::{Admission, Size};
use super::problem::{Problem, Result};
use super::tasks::{Kind, Order, Plan, Task};
use super::upload::Intake;
use crate::Format;

pub const PREFER: HeaderName = HeaderName::from_static("prefer");
pub const IDEMPOTENCY_KEY: HeaderName = HeaderName::from_static("idempotency-key");
pub const KEY_BYTES: usize = 255;

pub async fn submit(
    app: Shared,
    kind: Kind,
    model: Option<String>,
    request: Request,
) -> Result<Response> {
    let order = Order {
        kind,
        query: request.uri().query().unwrap_or_default().to_owned(),
        model,
    };
    let plan = order.plan()?;
    let (is_async, key) = (
        prefers_async(request.headers()),
        idempotency_key(request.headers())?,
    );
    // The first attempt must outlive its connection for a retry to find it, so it is a job too.
    let is_job = is_async || key.is_some();
    if is_job || plan.stores.is_some() {
        Role::of(&request).may_write()?;
    }
    let admission = admit(&app, &request, plan.intake, plan.at_least)?;
    let is_retry = match &key {
        Some(key) => app.store.job_with_key(key).await?.is_some(),
        None => false,
    };
    // A retry must get its first answer, whatever has been stored or deleted since.
    let used = match is_retry {
        true => app.store.used_by(&plan).await.unwrap_or_default(),
        false => check_ahead(&app, &plan, is_job).await?,
    };
    let upload = app.reception.receive(request, plan.intake).await?;
    let (location, form) = (
        plan.stores.as_ref().map(|stored| stored.location()),
        plan.form.clone(),
    );
    let task = Task { plan, upload, used };
    let response = if is_job {
        let id = jobs::accept(&app, order, task, key).await?;
        if is_async {
            return accepted(&app, &id).await;
        }
        app.jobs.finished(&id).await;
        drop(admission);
        jobs::result(&app, &id, form).await?
    } else {
        let size = task.size();
        compute(&app, task, size).await?
    };
    Ok(match location {
        Some(location) => (
            StatusCode::CREATED,
            [(header::LOCATION, location)],
            response,
        )
            .into_response(),
        None => response,
    })
}

/// Admits it to the lane that the request's declared size suggests.
pub fn admit(app: &App, request: &Request, intake: Intake, at_least: Size) -> Result<Admission> {
    let declared = body::declared_size(request);
    app.reception
        .cap(intake)
        .check(body::BODY_SIZE, declared.unwrap_or(0))?;
    app.workers
        .lane(declared.map_or(Size::Large, Size::of).max(at_least))
        .admit()
}

async fn check_ahead(app: &App, plan: &Plan, is_job: bool) -> Result<Option<axum::body::Bytes>> {
    if is_job || plan.stores.is_some() {
        app.store.check_writable().await?;
    }
    if is_job {
        app.jobs.check_room(app.settings.bounds.max_jobs)?;
    }
    if let Some(stored) = &plan.stores {
        app.store.check_free(stored).await?;
    }
    app.store.used_by(plan).await
}

/// Runs a task while its caller waits, and stores what it is to store.
pub async fn compute(app: &Shared, task: Task, size: Size) -> Result<Response> {
    let (shared, stores) = (app.clone(), task.plan.stores.clone());
    let work = move |progress: &_| {
        let answer = shared.perform(&task, progress)?;
        let file = task
            .plan
            .stores
            .as_ref()
            .map(|_| answer.render(&Some(Format::Json).into()))
            .transpose()?;
        Ok((answer.render(&task.plan.form)?, file))
    };
    let (document, file) = app.workers.compute(size, work).await?;
    if let Some((stored, file)) = stores.zip(file) {
        app.store.add_file(&stored, &file.bytes).await?;
    }
    Ok(document.into_response())
}

async fn accepted(app: &App, id: &str) -> Result<Response> {
    let headers = [
        (header::LOCATION, format!("/v1/jobs/{id}")),
        (
            HeaderName::from_static("preference-applied"),
            "respond-async".into(),
        ),
    ];
    Ok((
        StatusCode::ACCEPTED,
        headers,
        axum::Json(jobs::describe(app, id).await?),
    )
        .into_response())
}

/// RFC 7240: a list of preferences, each perhaps with a value or parameters.
fn prefers_async(headers: &HeaderMap) -> bool {
    let lists = headers
        .get_all(PREFER)
        .iter()
        .filter_map(|value| value.to_str().ok());
    let mut names = lists
        .flat_map(|list| list.split(','))
        .filter_map(|item| item.split([';', '=']).next());
    names.any(|name| name.trim().eq_ignore_ascii_case("respond-async"))
}

fn idempotency_key(headers: &HeaderMap) -> Result<Option<String>> {
    let read = |value: &header::HeaderValue| match value.len() {
        1..=KEY_BYTES => Ok(value.as_bytes().escape_ascii().to_string()),
        _ => Err(Problem::bad_request(format_args!(
            "an Idempotency-Key has 1 to {KEY_BYTES} bytes"
        ))),
    };
    headers.get(IDEMPOTENCY_KEY).map(read).transpose()
}
