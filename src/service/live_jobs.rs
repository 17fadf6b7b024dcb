//! The unfinished jobs of this process: their tasks, their progress, and who waits for them.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use tokio::sync::watch;
use tokio::task::AbortHandle;

use super::lock;
use super::problem::{Problem, Result};
use super::store::{Job, Status};
use super::workers::Meter;

#[derive(Default)]
pub struct LiveJobs {
    live: Mutex<HashMap<String, Live>>,
    /// Held by a job that the server has died under more than once.
    pub quarantine: tokio::sync::Mutex<()>,
}

struct Live {
    meter: Arc<Meter>,
    task: AbortHandle,
    /// Dropped when the job ends.
    ends: watch::Sender<()>,
}

impl LiveJobs {
    pub fn insert(&self, id: &str, meter: Arc<Meter>, task: AbortHandle) {
        let ends = watch::Sender::new(());
        lock(&self.live).insert(id.to_owned(), Live { meter, task, ends });
    }

    /// Gives the job's task, if it was live.
    pub fn remove(&self, id: &str) -> Option<AbortHandle> {
        lock(&self.live).remove(id).map(|live| live.task)
    }

    /// Returns once every task has stopped.
    pub async fn abort_all(&self) {
        let live: Vec<Live> = lock(&self.live).drain().map(|entry| entry.1).collect();
        live.iter().for_each(|live| live.task.abort());
        while !live.iter().all(|live| live.task.is_finished()) {
            tokio::task::yield_now().await;
        }
    }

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
