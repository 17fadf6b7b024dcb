//! A finished job's result, in whichever form is asked for.

use axum::body::Body;
use axum::http::header;
use axum::response::{IntoResponse, Response};
use futures_util::TryStreamExt;

use crate::Format;
use crate::service::app::App;
use crate::service::lanes::{Caller, Size};
use crate::service::problem::{Problem, Result};
use crate::service::store::{Job, Status};
use crate::service::tasks::{Form, Kind, Remarks, not_offered, rank, respond};
use crate::service::workers::Meter;

/// The job; or its own problem if it failed, and a 409 if it has no result.
pub async fn succeeded(app: &App, id: &str) -> Result<Job> {
    let mut job = app.store.job(id).await?;
    match (job.status, job.error.take()) {
        (_, Some(problem)) => Err(problem),
        (Status::Succeeded, _) => Ok(job),
        (Status::Cancelled, _) => Err(Problem::conflict(
            "the job was cancelled, and has no result",
        )),
        _ => Err(Problem::conflict(format_args!(
            "the job has not finished; GET /v1/jobs/{id} tells its progress"
        ))),
    }
}

/// What `form` leaves open is as the job's request had it.
pub async fn result(app: &App, id: &str, form: Form) -> Result<Response> {
    let job = succeeded(app, id).await?;
    let first = job.order.plan()?.form;
    let form = Form {
        format: form.format.or(first.format),
        target: form.target.or(first.target),
    };
    let forms = app.store.kept_forms(id).await?;
    if let Some(kept) = forms
        .iter()
        .find(|kept| form.format.is_none_or(|format| format == kept.format))
    {
        let body = Body::from_stream(app.store.pieces(id, kept));
        let remarks = match kept.format {
            Format::Json => Remarks::default(),
            _ => app.store.remarks(id).await?,
        };
        return Ok((
            remarks.headers(),
            [(header::CONTENT_LENGTH, kept.bytes)],
            respond(kept.format, body),
        )
            .into_response());
    }
    let format = form.format.unwrap_or(Format::Json);
    let json = forms
        .first()
        .filter(|_| job.order.kind == Kind::Rank && format.of_ranking().is_some());
    let json = json.ok_or_else(|| not_offered(format))?;
    let size = Size::of_rereading(json.bytes);
    let _admission = app.workers.lane(size).admit()?;
    let turn = app.workers.first_turn(size, Caller::Request).await;
    let whole = Vec::with_capacity(json.bytes as usize);
    let whole = app
        .store
        .pieces(id, json)
        .try_fold(whole, async |mut whole, piece| {
            whole.extend_from_slice(&piece);
            Ok(whole)
        });
    let whole = whole.await?;
    let rewrite = move |_: &_| rank::reread(&job.order.query, &whole)?.render(&form);
    Ok(app
        .workers
        .run(turn, &Meter::default(), rewrite)
        .await?
        .into_response())
}
