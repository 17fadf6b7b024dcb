//! Long work that outlives its request, and the server. The store says what each job's state is;
//! this process has one task for each that is unfinished.

mod accept;
mod result;
mod run;

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use tokio::sync::watch;
use tokio::task::AbortHandle;

pub use accept::accept;
pub use result::{result, succeeded};
pub use run::{resume, suspend};

use super::app::{App, Shared};
use super::lock;
use super::problem::{Problem, Result};
use super::store::{Job, Status};
use super::workers::Meter;

#[derive(Default)]
pub struct Jobs {
    live: Mutex<HashMap<String, Live>>,
    /// Held by a job that the server has died under more than once.
    quarantine: tokio::sync::Mutex<()>,
}

struct Live {
    meter: Arc<Meter>,
    task: AbortHandle,
    /// Dropped when the job ends.
    ends: watch::Sender<()>,
}

impl Jobs {
    pub fn unfinished(&self) -> usize {
        lock(&self.live).len()
    }

    pub fn check_room(&self, most: usize) -> Result<()> {
        match self.unfinished() < most {
            true => Ok(()),
            false => Err(Problem::unavailable(format_args!(
                "{most} jobs are unfinished (--max-jobs); try again later"
            ))
            .limited_by("max-jobs")),
        }
    }

    /// Returns once the job has ended.
    pub async fn finished(&self, id: &str) {
        let ends = lock(&self.live).get(id).map(|live| live.ends.subscribe());
        if let Some(mut ends) = ends {
            let _ = ends.changed().await;
        }
    }

    pub fn with_progress(&self, job: Job) -> Job {
        let meter = lock(&self.live).get(&job.id).map(|live| live.meter.clone());
        let progress = meter
            .filter(|_| job.status == Status::Running)
            .map(|meter| lock(&meter).read());
        Job { progress, ..job }
    }
}

pub async fn describe(app: &App, id: &str) -> Result<Job> {
    Ok(app.jobs.with_progress(app.store.job(id).await?))
}

/// Stops the job's work. False if it had ended already.
pub async fn cancel(app: Shared, id: String) -> Result<bool> {
    // In a task of its own, so that a caller who leaves cannot leave it half done.
    let cancelling = tokio::spawn(async move {
        let cancelled = app.store.cancel(&id).await?;
        if cancelled {
            let live = lock(&app.jobs.live).remove(&id);
            live.inspect(|live| live.task.abort());
            app.store.remove_input(&id).await;
        }
        Ok(cancelled)
    });
    cancelling.await?
}
