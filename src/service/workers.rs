//! Where the numerics run. Rayon never pre-empts, so each running computation has a thread pool to
//! itself, and the operating system shares the cores between the few pools that [`Lane`]s allow.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::pin::pin;
use std::sync::{Arc, Mutex};

use rayon::{ThreadPool, ThreadPoolBuilder};
use tokio::sync::oneshot;

use super::lanes::{Caller, Lane, Size, Turn};
use super::lock;
use super::problem::{Problem, Result};
use crate::Progress;

/// Where a job's progress can be read; it is replaced when the work starts over.
pub type Meter = Mutex<Arc<Progress>>;

pub struct Workers {
    threads: usize,
    lanes: [Lane; 3],
    idle: Arc<Mutex<Vec<Arc<ThreadPool>>>>,
}

impl Workers {
    pub fn new(threads: usize, admissions: usize) -> Self {
        let turns = |size| {
            if size == Size::Small {
                threads.clamp(2, 8)
            } else {
                1
            }
        };
        Self {
            threads,
            lanes: Size::ALL.map(|size| Lane::new(size, admissions, turns(size))),
            idle: Arc::default(),
        }
    }

    pub fn lane(&self, size: Size) -> &Lane {
        &self.lanes[size as usize]
    }

    /// No work starts in the last lane, where it could wait for hours however short it is.
    pub async fn first_turn(&self, size: Size, caller: Caller) -> Turn {
        self.lane(size.min(Size::Medium)).turn(caller).await
    }

    /// Waits for a turn, then does [`Workers::run`].
    pub async fn compute<T: Send + 'static>(
        &self,
        size: Size,
        work: impl Fn(&Progress) -> Result<T> + Send + Sync + 'static,
    ) -> Result<T> {
        let turn = self.first_turn(size, Caller::Request).await;
        self.run(turn, &Meter::default(), work).await
    }

    /// Dropping the future stops the work.
    ///
    /// A few bytes can ask for minutes of work, so work that outgrows its lane moves to the next as
    /// it runs. If that lane is busy while others wait for this one, it gives way and starts over
    /// there, which is why `work` must change nothing.
    pub async fn run<T: Send + 'static>(
        &self,
        mut turn: Turn,
        meter: &Meter,
        work: impl Fn(&Progress) -> Result<T> + Send + Sync + 'static,
    ) -> Result<T> {
        let work = Arc::new(work);
        loop {
            let (mut size, caller) = (turn.size, turn.caller);
            let mut attempt = self.start(turn, work.clone())?;
            *lock(meter) = attempt.progress.clone();
            turn = loop {
                let Some((patience, larger)) = size.outgrown() else {
                    return attempt.end().await;
                };
                if let Ok(outcome) = tokio::time::timeout(patience, attempt.end()).await {
                    return outcome;
                }
                let mut moving = pin!(self.lane(larger).turn(caller));
                tokio::select! {
                    biased;
                    outcome = attempt.end() => return outcome,
                    turn = &mut moving => *lock(&attempt.turn) = turn,
                    () = self.lane(size).wanted() => {
                        drop(attempt);
                        break moving.await;
                    }
                }
                size = larger;
            };
        }
    }

    fn start<T: Send + 'static>(
        &self,
        turn: Turn,
        work: Arc<impl Fn(&Progress) -> Result<T> + Send + Sync + 'static>,
    ) -> Result<Attempt<T>> {
        let idle = lock(&self.idle).pop();
        let pool = idle.map_or_else(|| self.new_pool(), Ok)?;
        let (sender, outcome) = oneshot::channel();
        let attempt = Attempt {
            progress: Arc::default(),
            turn: Arc::new(Mutex::new(turn)),
            outcome,
        };
        let (progress, turn, idle) = (
            attempt.progress.clone(),
            attempt.turn.clone(),
            self.idle.clone(),
        );
        let span = tracing::Span::current();
        pool.clone().spawn(move || {
            let outcome = span.in_scope(|| {
                catch_unwind(AssertUnwindSafe(|| work(&progress)))
                    .unwrap_or_else(|panic| Err(panicked(panic)))
            });
            lock(&idle).push(pool);
            // Abandoned work is counted until here, when it has really stopped.
            drop((work, turn));
            let _ = sender.send(outcome);
        });
        Ok(attempt)
    }

    fn new_pool(&self) -> Result<Arc<ThreadPool>> {
        let pool = ThreadPoolBuilder::new()
            .num_threads(self.threads)
            .thread_name(|k| format!("worker-{k}"));
        pool.build().map(Arc::new).map_err(Problem::internal)
    }
}

pub fn panicked(panic: Box<dyn std::any::Any + Send>) -> Problem {
    let message = panic
        .downcast_ref::<String>()
        .map(String::as_str)
        .or(panic.downcast_ref::<&str>().copied());
    Problem::internal(format_args!("panicked: {}", message.unwrap_or_default()))
}

struct Attempt<T> {
    progress: Arc<Progress>,
    turn: Arc<Mutex<Turn>>,
    outcome: oneshot::Receiver<Result<T>>,
}

impl<T> Attempt<T> {
    async fn end(&mut self) -> Result<T> {
        (&mut self.outcome).await.map_err(Problem::internal)?
    }
}

impl<T> Drop for Attempt<T> {
    fn drop(&mut self) {
        self.progress.cancel();
        lock(&self.turn).step_aside();
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
    use std::time::Duration;

    use super::*;

    /// Work that ends only when it is stopped, and counts its starts.
    fn endless(
        workers: &Arc<Workers>,
        size: Size,
    ) -> (tokio::task::JoinHandle<Result<()>>, Arc<AtomicUsize>) {
        let (workers, starts) = (workers.clone(), Arc::new(AtomicUsize::new(0)));
        let counted = starts.clone();
        let work = move |progress: &Progress| {
            counted.fetch_add(1, SeqCst);
            loop {
                progress.check()?;
                std::thread::sleep(Duration::from_millis(1));
            }
        };
        (
            tokio::spawn(async move { workers.compute(size, work).await }),
            starts,
        )
    }

    async fn until(holds: impl Fn() -> bool) {
        let wait = async {
            while !holds() {
                tokio::time::sleep(Duration::from_millis(2)).await;
            }
        };
        tokio::time::timeout(Duration::from_secs(60), wait)
            .await
            .expect("it never came about");
    }

    #[tokio::test]
    async fn abandoned_work_that_is_slow_to_stop_holds_up_no_small_work() {
        let workers = Arc::new(Workers::new(1, 1));
        let gate = Arc::new(std::sync::Barrier::new(3));
        let callers = [(); 2].map(|()| {
            let (workers, gate) = (workers.clone(), gate.clone());
            tokio::spawn(
                async move { workers.compute(Size::Small, move |_| Ok(gate.wait())).await },
            )
        });
        until(|| {
            Size::ALL
                .iter()
                .map(|&size| workers.lane(size).running.get())
                .sum::<i64>()
                == 2
        })
        .await;
        callers.iter().for_each(|caller| caller.abort());
        let small = tokio::time::timeout(
            Duration::from_secs(60),
            workers.compute(Size::Small, |_| Ok(7)),
        );
        assert_eq!(small.await.unwrap().unwrap(), 7);
        gate.wait();
    }

    #[tokio::test]
    async fn a_panic_fails_only_its_own_work() {
        let workers = Workers::new(1, 1);
        let failed: Result<()> = workers
            .compute(Size::Large, |_| {
                rayon::join(|| Ok(()), || panic!("on purpose")).0
            })
            .await;
        assert_eq!(failed.unwrap_err().status, 500);
        assert_eq!(workers.compute(Size::Large, |_| Ok(7)).await.unwrap(), 7);
    }

    #[tokio::test]
    async fn work_that_outgrows_its_lane_moves_on_without_starting_over() {
        let workers = Arc::new(Workers::new(1, 1));
        let (task, starts) = endless(&workers, Size::Small);
        until(|| workers.lane(Size::Medium).running.get() == 1).await;
        assert_eq!(
            (workers.lane(Size::Small).running.get(), starts.load(SeqCst)),
            (0, 1)
        );
        task.abort();
        until(|| workers.lane(Size::Medium).running.get() == 0).await;
    }

    #[tokio::test]
    async fn small_work_gets_through_when_long_work_fills_every_lane() {
        let workers = Arc::new(Workers::new(1, 1));
        let hogs = [Size::Medium, Size::Small, Size::Small].map(|size| endless(&workers, size));
        until(|| hogs.iter().all(|hog| hog.1.load(SeqCst) == 1)).await;
        assert_eq!(workers.compute(Size::Small, |_| Ok(7)).await.unwrap(), 7);
        assert!(hogs.iter().all(|hog| !hog.0.is_finished()));
    }
}
