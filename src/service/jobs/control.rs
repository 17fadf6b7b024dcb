//! Reading a job's state, and stopping it.

use crate::service::app::{App, Shared};
use crate::service::problem::Result;
use crate::service::store::Job;

pub async fn describe(app: &App, id: &str) -> Result<Job> {
    Ok(app.jobs.with_progress(app.store.job(id).await?))
}

/// Stops the job's work. False if it had ended already.
pub async fn cancel(app: Shared, id: String) -> Result<bool> {
    // In a task of its own, so that a caller who leaves cannot leave it half done.
    let cancelling = tokio::spawn(async move {
        let cancelled = app.store.cancel(&id).await?;
        if cancelled {
            app.jobs.remove(&id).inspect(|task| task.abort());
            app.store.remove_input(&id).await;
        }
        Ok(cancelled)
    });
    cancelling.await?
}
