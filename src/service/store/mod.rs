//! The store: one SQLite database in WAL mode, with one writing connection and every commit synced,
//! and beside it a folder with the inputs of jobs.

mod backup;
mod database;
mod files;
mod jobs;
mod results;

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use sqlx::sqlite::{SqliteConnectOptions, SqlitePoolOptions, SqliteSynchronous};
use sqlx::{Sqlite, SqlitePool, Transaction};

pub use backup::{backup, check_backup};
use database::{Identity, beside, unusable};
pub use files::Entry;
pub use jobs::{Job, JobFilter, NewJob, Status};

use super::problem::{Problem, Result};
use super::settings::Settings;
use crate::Error;

const LOCK: &str = "lock";

pub struct Store {
    uploads: PathBuf,
    /// How long finished jobs are kept.
    keep: Duration,
    max_stored_bytes: u64,
    /// Reached through [`Store::writer`].
    connection: SqlitePool,
    readers: SqlitePool,
    identity: Identity,
    _lock: File,
}

impl Store {
    pub async fn open(settings: &Settings) -> crate::Result<Self> {
        // Through any link, so that every name of the database leads to one lock.
        let path = &settings.database;
        let path = path
            .canonicalize()
            .or_else(|_| std::path::absolute(path))
            .map_err(Error::io(path.display()))?;
        let uploads = beside(&path, "-uploads");
        let has_moved = !uploads.exists();
        let lock = claim(&uploads).await.map_err(Error::io(path.display()))?;
        if !path.exists() && !beside(&path, "-wal").exists() {
            database::create(&path)
                .await
                .map_err(|error| unusable(&path, error))?;
        }
        let options = SqliteConnectOptions::new()
            .filename(&path)
            .synchronous(SqliteSynchronous::Full);
        let connections = |size| {
            SqlitePoolOptions::new()
                .max_connections(size)
                .test_before_acquire(false)
                .idle_timeout(None)
                .max_lifetime(None)
        };
        let writing = options
            .clone()
            .create_if_missing(true)
            .pragma("journal_size_limit", "16777216");
        let connection = connections(1)
            .connect_with(writing)
            .await
            .map_err(|error| unusable(&path, error))?;
        database::prepare(&connection, &path, has_moved).await?;
        Ok(Self {
            uploads,
            keep: settings.keep_seconds,
            max_stored_bytes: settings.bounds.max_stored_bytes,
            connection,
            readers: connections(4).connect_lazy_with(options.read_only(true)),
            identity: Identity::of(&path).map_err(Error::io(path.display()))?,
            _lock: lock,
        })
    }

    pub fn uploads(&self) -> &Path {
        &self.uploads
    }

    /// Unless what it wrote would not last.
    fn writer(&self) -> Result<&SqlitePool> {
        self.identity.check().map_err(unfit)?;
        Ok(&self.connection)
    }

    async fn write(&self) -> Result<Transaction<'static, Sqlite>> {
        Ok(self.writer()?.begin_with("BEGIN IMMEDIATE").await?)
    }

    /// That the database and the uploads folder can take what is sent.
    pub async fn check_writable(&self) -> Result<()> {
        self.writer()?;
        let folder = self.uploads.clone();
        match tokio::task::spawn_blocking(|| tempfile::tempfile_in(folder).map(drop)).await? {
            // A full disk has a status of its own, when something is written.
            Err(error) if error.kind() != io::ErrorKind::StorageFull => Err(unfit(format_args!(
                "the uploads folder cannot be written: {}",
                error.kind()
            ))),
            _ => Ok(()),
        }
    }

    pub async fn check(&self) -> Result<()> {
        self.check_writable().await?;
        let read =
            sqlx::query("SELECT (SELECT max(number) FROM jobs), (SELECT max(rowid) FROM files)");
        let outcome = read.fetch_all(&self.readers).await;
        outcome
            .map(drop)
            .map_err(|error| unfit(format_args!("the database cannot be read: {error}")))
    }

    /// Gives the room of what was deleted back to the disk.
    async fn shrink(&self) {
        let shrink = sqlx::raw_sql("PRAGMA incremental_vacuum; PRAGMA wal_checkpoint(PASSIVE)");
        if let Err(error) = shrink.execute(&self.connection).await {
            tracing::warn!(%error, "the database could not be shrunk");
        }
    }

    /// The writer goes last, so that it folds the WAL into the database.
    pub async fn close(&self) {
        if self.identity.is_replaced() {
            // Folded into the other database, now or at the next start, the WAL would damage it.
            std::mem::forget((self.connection.clone(), self.readers.clone()));
            return self.identity.set_wal_aside();
        }
        self.readers.close().await;
        self.connection.close().await;
    }
}

fn unfit(cause: impl std::fmt::Display) -> Problem {
    tracing::error!("{cause}");
    Problem::unavailable(format_args!(
        "{cause}; nothing can be stored until that is put right"
    ))
}

/// Two servers on one database would run each other's jobs. One that is exiting is waited for.
async fn claim(uploads: &Path) -> io::Result<File> {
    let mut folder = std::fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut folder, 0o700);
    folder.recursive(true).create(uploads)?;
    let lock = File::create(uploads.join(LOCK))?;
    for _ in 0..200 {
        match lock.try_lock() {
            Err(std::fs::TryLockError::WouldBlock) => {
                tokio::time::sleep(Duration::from_millis(10)).await
            }
            outcome => return Ok(outcome.map(|()| lock)?),
        }
    }
    Err(io::Error::other("another server is using this database"))
}
