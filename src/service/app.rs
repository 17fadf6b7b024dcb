//! What every route shares.

use std::num::NonZeroUsize;
use std::sync::Arc;

use super::access::Access;
use super::live_jobs::LiveJobs;
use super::metrics::Metrics;
use super::problem::Result;
use super::settings::Settings;
use super::store::Store;
use super::tasks::{Answer, RankerCache, Task};
use super::upload::Reception;
use super::workers::Workers;
use crate::{Limits, Progress};

pub type Shared = Arc<App>;

pub struct App {
    pub settings: Settings,
    pub limits: Limits,
    pub access: Arc<Access>,
    pub reception: Reception,
    pub store: Store,
    pub workers: Workers,
    pub jobs: LiveJobs,
    rankers: RankerCache,
    pub metrics: Metrics,
}

impl App {
    pub async fn open(settings: Settings, limits: Limits) -> crate::Result<Self> {
        let access = Arc::new(Access::new(&settings)?);
        let rankers = RankerCache::new(settings.esm.clone())?;
        let store = Store::open(&settings).await?;
        let threads = settings
            .workers
            .map_or_else(rayon::current_num_threads, NonZeroUsize::get);
        let workers = Workers::new(threads, settings.bounds.max_requests.get() as usize);
        Ok(Self {
            reception: Reception::new(store.uploads(), &limits, &settings.bounds),
            settings,
            limits,
            access,
            store,
            workers,
            jobs: LiveJobs::default(),
            rankers,
            metrics: Metrics::new(),
        })
    }

    /// Blocks: for the workers only.
    pub fn perform(&self, task: &Task, progress: &Progress) -> Result<Answer> {
        let answer = task.run(&self.limits, &self.rankers, progress)?;
        self.metrics.count(&answer);
        Ok(answer)
    }
}
