//! The HTTP service: routes, problem documents, the workers, jobs and the store. The only room
//! with tokio, axum or sqlx.
//!
//! A `POST` becomes a [`tasks::Plan`] from its query alone, is admitted to one of [`lanes`], has its body
//! spooled as an [`upload::Upload`], and then runs on [`workers`]: at once, or as one of [`jobs`].

mod access;
mod app;
mod body;
mod dashboard;
mod durable;
mod jobs;
mod lanes;
mod live_jobs;
mod metrics;
mod observe;
mod problem;
mod query;
mod router;
mod routes;
mod server;
mod settings;
mod shelf;
mod specification;
mod store;
mod submit;
mod tasks;
mod upload;
mod workers;

pub use durable::make_durable;
pub use server::serve;
pub use settings::Settings;
pub use store::{backup, check_backup};

/// No lock here guards state that a panic could leave half changed.
fn lock<T>(mutex: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex
        .lock()
        .unwrap_or_else(std::sync::PoisonError::into_inner)
}
