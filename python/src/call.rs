//! Running work off the interpreter's thread, which stays free for signals and for progress.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Arc, Mutex, PoisonError, mpsc};
use std::time::Duration;

use marginal::{Error, Limits, Progress, Result};
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::failure::failure;
use crate::options::{Keywords, Options};

const GLANCE: Duration = Duration::from_millis(50);

/// By process and size. A forked child has its parent's pools without their threads, so it must
/// never use or drop them. The lock is taken only with the GIL, so no fork finds it held.
static THREAD_POOLS: Mutex<BTreeMap<(u32, usize), Arc<ThreadPool>>> = Mutex::new(BTreeMap::new());

/// What every function is given besides its inputs.
#[derive(FromPyObject)]
pub struct Call<'py> {
    keywords: Keywords,
    /// Called with the stage, the steps done and their total.
    watcher: Option<Bound<'py, PyAny>>,
}

impl Call<'_> {
    /// An exception from a signal's handler or from the watcher cancels the work.
    pub fn run<A, T>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(A, &Limits, &Progress) -> Result<T> + Send + 'static,
    ) -> PyResult<T>
    where
        A: clap::Args + Send + 'static,
        T: Send + 'static,
    {
        let Options {
            own,
            limits,
            threads,
        } = Options::<A>::read(&self.keywords).map_err(failure)?;
        let progress = Arc::new(Progress::default());
        let (shared, (sender, mut outcome)) = (progress.clone(), mpsc::channel());
        thread_pool(threads.map_or(0, Into::into))
            .map_err(failure)?
            .spawn(move || {
                let _ = sender.send(catch_unwind(AssertUnwindSafe(|| {
                    work(own, &limits, &shared)
                })));
            });
        loop {
            let waiting = &mut outcome;
            if let Ok(outcome) = py.detach(move || waiting.recv_timeout(GLANCE)) {
                return outcome
                    .unwrap_or_else(|panic| resume_unwind(panic))
                    .map_err(failure);
            }
            self.glance(py, &progress)
                .inspect_err(|_| progress.cancel())?;
        }
    }

    fn glance(&self, py: Python<'_>, progress: &Progress) -> PyResult<()> {
        py.check_signals()?;
        if let Some(watcher) = &self.watcher {
            let now = progress.read();
            watcher.call1((now.stage, now.done, now.total))?;
        }
        Ok(())
    }
}

/// With 0 threads, one for each core.
fn thread_pool(threads: usize) -> Result<Arc<ThreadPool>> {
    let mut pools = THREAD_POOLS.lock().unwrap_or_else(PoisonError::into_inner);
    let key = (std::process::id(), threads);
    if let Some(pool) = pools.get(&key) {
        return Ok(pool.clone());
    }
    let pool = ThreadPoolBuilder::new().num_threads(threads).build();
    let pool = pool.map_err(|error| Error::Usage(format!("cannot start the threads: {error}")))?;
    Ok(pools.entry(key).or_insert(pool.into()).clone())
}

pub fn json(result: Result<impl serde::Serialize>) -> Result<Vec<u8>> {
    result.map(|result| marginal::format::json(&result))
}
