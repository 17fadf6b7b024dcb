//! What every route shares.

use std::num::NonZeroUsize;

use super::access::Access;
use super::jobs::Jobs;
use super::metrics::Metrics;
use super::rankers::RankerCache;
use super::settings::Settings;
use super::store::Store;
use super::workers::Workers;
use crate::Limits;

pub type Shared = std::sync::Arc<App>;

pub struct App {
    pub settings: Settings,
    pub limits: Limits,
    pub access: Access,
    pub store: Store,
    pub workers: Workers,
    pub jobs: Jobs,
    pub rankers: RankerCache,
    pub metrics: Metrics,
}

impl App {
    pub async fn open(settings: Settings, limits: Limits) -> crate::Result<Self> {
        let access = Access::new(&settings)?;
        let store = Store::open(&settings.database, settings.keep_seconds).await?;
        let threads = settings
            .workers
            .map_or_else(rayon::current_num_threads, NonZeroUsize::get);
        let workers = Workers::new(threads, settings.bounds.max_requests.get() as usize);
        Ok(Self {
            settings,
            limits,
            access,
            store,
            workers,
            jobs: Jobs::default(),
            rankers: RankerCache::default(),
            metrics: Metrics::new(),
        })
    }
}
