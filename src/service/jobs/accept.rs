//! Making a job of a request: once, however often it is sent.

use axum::http::StatusCode;
use tokio::task::spawn_blocking;
use tracing::Instrument;

use crate::service::app::Shared;
use crate::service::problem::{Problem, Result};
use crate::service::store::NewJob;
use crate::service::tasks::{Order, Task};

/// The job's id, once it and its input are on disk; or that of the job that has the same key.
pub async fn accept(app: &Shared, order: Order, task: Task, key: Option<String>) -> Result<String> {
    let app = app.clone();
    // In a task of its own: a job that is in the store must also be started, whoever has left.
    let accepting = async move {
        let id = uuid::Uuid::new_v4().to_string();
        let outcome = record(&app, &id, order, task, key).await;
        if outcome.as_ref().ok() != Some(&id) {
            app.store.remove_input(&id).await;
        }
        outcome
    };
    tokio::spawn(accepting.in_current_span()).await?
}

async fn record(
    app: &Shared,
    id: &str,
    order: Order,
    mut task: Task,
    key: Option<String>,
) -> Result<String> {
    let (path, request) = (app.store.input_path(id), canonical(&order));
    let prepare = move || -> Result<_> {
        let key = key
            .map(|key| {
                task.upload
                    .fingerprint(&request)
                    .map(|fingerprint| (key, fingerprint))
            })
            .transpose()?;
        task.upload.keep(&path)?;
        Ok((task, key))
    };
    let (task, key) = spawn_blocking(prepare).await??;
    // The job can be seen only from the commit on, and is live before it: no one finds it between.
    let start = super::run::prepare(app, id);
    if app
        .store
        .add_job(NewJob {
            id,
            order: &order,
            task: &task,
            key: key.as_ref(),
        })
        .await?
    {
        tracing::info!(job = id, kind = ?order.kind, "job accepted");
        let _ = start.send(());
        return Ok(id.to_owned());
    }
    let (key, fingerprint) = key.unwrap_or_default();
    match app.store.job_with_key(&key).await? {
        Some((first, same)) if same == fingerprint => Ok(first),
        Some(_) => Err(Problem::new(
            StatusCode::UNPROCESSABLE_ENTITY,
            "this Idempotency-Key was used for a different request",
        )),
        None => Err(Problem::unavailable(
            "the job with this Idempotency-Key has just been deleted; try again",
        )),
    }
}

/// The same whatever the order of the query's parameters.
fn canonical(order: &Order) -> String {
    let mut pairs: Vec<(String, String)> =
        serde_urlencoded::from_str(&order.query).unwrap_or_default();
    pairs.sort_by(|a, b| a.0.cmp(&b.0));
    serde_json::json!([order.kind, order.model, pairs]).to_string()
}
