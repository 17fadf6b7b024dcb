//! Admission. Small, medium and large work each have their own line, so none waits behind a
//! larger kind; and each line admits a fixed number of requests, so memory is bounded.

use std::sync::Arc;
use std::time::Duration;

use prometheus_client::metrics::gauge::Gauge;
use tokio::sync::{Mutex, OwnedSemaphorePermit, Semaphore};

use super::problem::{Problem, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Size {
    Small,
    Medium,
    Large,
}

impl Size {
    pub const ALL: [Self; 3] = [Self::Small, Self::Medium, Self::Large];

    /// A first guess, from the bytes sent.
    pub fn of(bytes: u64) -> Self {
        match bytes {
            _ if bytes <= 1 << 20 => Self::Small,
            _ if bytes <= 32 << 20 => Self::Medium,
            _ => Self::Large,
        }
    }

    /// For work that only reads its bytes, which is some thirty times quicker than ranking them.
    pub fn of_rereading(bytes: u64) -> Self {
        Self::of(bytes / 32)
    }

    /// How long work may run before it counts as the next size, and that size.
    pub fn outgrown(self) -> Option<(Duration, Self)> {
        match self {
            Self::Small => Some((Duration::from_millis(500), Self::Medium)),
            Self::Medium => Some((Duration::from_secs(10), Self::Large)),
            Self::Large => None,
        }
    }

    pub fn name(self) -> &'static str {
        ["small", "medium", "large"][self as usize]
    }
}

/// Whether a caller is waiting on the connection.
#[derive(Clone, Copy, PartialEq)]
pub enum Caller {
    Request,
    Job,
}

/// Held from before a request's body is read until it is answered.
pub type Admission = OwnedSemaphorePermit;

/// The right to compute.
pub struct Turn {
    pub size: Size,
    pub caller: Caller,
    _permit: OwnedSemaphorePermit,
    _running: Counted,
    stopping: Arc<Semaphore>,
}

/// So many small computations may be on their way to stopping without holding up their lane.
const MOST_STOPPING: usize = 4;

impl Turn {
    /// For cancelled work, which cannot stop in the middle of a large model.
    pub fn step_aside(&mut self) {
        if let Ok(permit) = self.stopping.clone().try_acquire_owned() {
            self._permit = permit;
        }
    }
}

pub struct Lane {
    size: Size,
    admissions: Arc<Semaphore>,
    turns: Arc<Semaphore>,
    stopping: Arc<Semaphore>,
    /// Jobs join the line one at a time, so that a request never waits behind a whole backlog.
    turnstile: Mutex<()>,
    pub waiting: Gauge,
    pub running: Gauge,
}

impl Lane {
    pub fn new(size: Size, admissions: usize, turns: usize) -> Self {
        Self {
            size,
            admissions: Arc::new(Semaphore::new(admissions)),
            turns: Arc::new(Semaphore::new(turns)),
            stopping: Arc::new(Semaphore::new(if size == Size::Small {
                MOST_STOPPING
            } else {
                0
            })),
            turnstile: Mutex::new(()),
            waiting: Gauge::default(),
            running: Gauge::default(),
        }
    }

    pub fn admit(&self) -> Result<Admission> {
        self.admissions.clone().try_acquire_owned().map_err(|_| {
            let detail = format!(
                "the server is full of {} requests (--max-requests); try again shortly",
                self.size.name()
            );
            Problem::unavailable(detail).limited_by("max-requests")
        })
    }

    pub async fn turn(&self, caller: Caller) -> Turn {
        let _waiting = Counted::new(&self.waiting);
        let _at_the_front = match caller {
            Caller::Job => Some(self.turnstile.lock().await),
            Caller::Request => None,
        };
        let permit = self.turns.clone().acquire_owned().await;
        Turn {
            size: self.size,
            caller,
            _permit: permit.expect("the semaphore is never closed"),
            _running: Counted::new(&self.running),
            stopping: self.stopping.clone(),
        }
    }

    /// Returns once someone is kept waiting.
    pub async fn wanted(&self) {
        while self.waiting.get() == 0 || self.turns.available_permits() > 0 {
            tokio::time::sleep(Duration::from_millis(20)).await;
        }
    }
}

/// One in a gauge, for as long as it lives.
struct Counted(Gauge);

impl Counted {
    fn new(gauge: &Gauge) -> Self {
        gauge.inc();
        Self(gauge.clone())
    }
}

impl Drop for Counted {
    fn drop(&mut self) {
        self.0.dec();
    }
}
