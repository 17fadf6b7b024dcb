//! A job's life in this process: from acceptance or restart to its end or to shutdown.

use std::sync::Arc;
use std::time::Duration;

use axum::http::StatusCode;
use tokio::sync::oneshot;
use tokio::time::sleep;
use tracing::Instrument;

use crate::service::app::Shared;
use crate::service::lanes::Caller;
use crate::service::problem::{Problem, Result};
use crate::service::shelf::StoredName;
use crate::service::store::Job;
use crate::service::tasks::{Document, Kind};
use crate::service::workers::Meter;

/// A job that the server has died under so often is taken to be the cause.
const MOST_CRASHES: u32 = 5;
const RETRY: Duration = Duration::from_secs(1);

/// At start: runs again what the last process left unfinished, and begins to expire old jobs.
pub async fn resume(app: &Shared) -> Result<()> {
    app.store.sweep().await?;
    app.store.requeue(true).await?;
    for id in app.store.unfinished_jobs().await? {
        let _ = prepare(app, &id).send(());
    }
    let app = app.clone();
    tokio::spawn(async move {
        loop {
            // A failure has been logged, and the next round tries again.
            let _ = app.store.expire_jobs().await;
            sleep(
                (app.settings.keep_seconds / 4)
                    .clamp(Duration::from_millis(100), Duration::from_secs(60)),
            )
            .await;
        }
    });
    Ok(())
}

/// At shutdown: stops the jobs, to run at the next start with nothing held against them.
pub async fn suspend(app: &Shared) {
    app.jobs.abort_all().await;
    let _ = app.store.requeue(false).await;
}

/// Makes the job's task. It runs when the sender is used, and is forgotten if that is dropped.
pub(super) fn prepare(app: &Shared, id: &str) -> oneshot::Sender<()> {
    let (start, started) = oneshot::channel();
    let (meter, span) = (
        Arc::<Meter>::default(),
        tracing::error_span!(parent: None, "job", job = id),
    );
    let life = {
        let (app, id, meter) = (app.clone(), id.to_owned(), meter.clone());
        async move {
            if started.await.is_ok() {
                // When not even a failure can be written, the job waits for the disk.
                while see_through(&app, &id, &meter)
                    .await
                    .is_err_and(|problem| problem.status >= 500)
                {
                    sleep(RETRY).await;
                }
            }
            app.jobs.remove(&id);
        }
    };
    let task = tokio::spawn(life.instrument(span)).abort_handle();
    app.jobs.insert(id, meter, task);
    start
}

async fn see_through(app: &Shared, id: &str, meter: &Meter) -> Result<()> {
    let job = app.store.job(id).await?;
    let outcome = match attempt(app, &job, meter).await? {
        Ok((forms, stores)) => app.store.succeed(id, &forms, stores.as_ref()).await,
        Err(problem) => Err(problem),
    };
    // A ranking's models can be looked at for as long as it is kept.
    let keeps_input = outcome.is_ok() && job.order.kind == Kind::Rank;
    if let Err(problem) = &outcome {
        app.store.fail(id, problem).await?;
    }
    tracing::info!(
        status = outcome.map_or_else(|problem| problem.status, |()| 200),
        "job ended"
    );
    if !keeps_input {
        app.store.remove_input(id).await;
    }
    Ok(())
}

/// The outer error is the store's, and worth another try; the inner one ends the job.
async fn attempt(
    app: &Shared,
    job: &Job,
    meter: &Meter,
) -> Result<Result<(Vec<Document>, Option<StoredName>)>> {
    if job.crashes >= MOST_CRASHES {
        let detail = format!(
            "the server died {MOST_CRASHES} times while this job ran, so the job is taken to be the cause; it may need more memory than the server has"
        );
        return Ok(Err(Problem::new(StatusCode::INTERNAL_SERVER_ERROR, detail)));
    }
    // Suspects wait, so that others are served before the next crash, and run one at a time, so
    // that an innocent one is not failed along with the culprit.
    let _alone = match job.crashes {
        0 | 1 => None,
        crashes => {
            sleep(RETRY * (crashes - 1)).await;
            Some(app.jobs.quarantine.lock().await)
        }
    };
    let task = || app.store.task(&job.id, &job.order);
    // Loaded twice, so that a queued job holds no memory.
    let size = match task().await {
        Err(problem) if problem.status < 500 => return Ok(Err(problem)),
        task => task?.size(),
    };
    let turn = app.workers.first_turn(size, Caller::Job).await;
    if !app.store.start_job(&job.id).await? {
        return Ok(Err(crate::Error::Cancelled.into()));
    }
    let (task, shared) = (task().await?, app.clone());
    let work = move |progress: &_| {
        Ok((
            shared.perform(&task, progress)?.forms(),
            task.plan.stores.clone(),
        ))
    };
    Ok(app.workers.run(turn, meter, work).await)
}
