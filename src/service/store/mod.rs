//! The store: one SQLite database in WAL mode, with one writing connection and every commit synced,
//! and beside it a folder with the inputs of jobs.

mod backup;
mod files;
mod jobs;
mod results;

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use sqlx::migrate::{MigrateError, Migrator};
use sqlx::sqlite::{SqliteConnectOptions, SqliteJournalMode, SqlitePoolOptions, SqliteSynchronous};
use sqlx::{ConnectOptions, Connection, Sqlite, SqlitePool, Transaction};

pub use backup::backup;
pub use files::Entry;
pub use jobs::{Job, NewJob, Status};

use super::problem::{Problem, Result};
use crate::Error;

const LOCK: &str = "lock";
static MIGRATIONS: Migrator = sqlx::migrate!();

pub struct Store {
    path: PathBuf,
    uploads: PathBuf,
    /// How long finished jobs are kept.
    keep: Duration,
    writer: SqlitePool,
    readers: SqlitePool,
    _lock: File,
}

impl Store {
    pub async fn open(path: &Path, keep: Duration) -> crate::Result<Self> {
        // Through any link, so that every name of the database leads to one lock.
        let path = path
            .canonicalize()
            .or_else(|_| std::path::absolute(path))
            .map_err(Error::io(path.display()))?;
        let uploads = beside(&path, "-uploads");
        let lock = claim(&uploads).await.map_err(Error::io(path.display()))?;
        if !path.exists() && !beside(&path, "-wal").exists() {
            create(&path)
                .await
                .map_err(|error| unusable(&path, error))?;
        }
        let options = SqliteConnectOptions::new()
            .filename(&path)
            .synchronous(SqliteSynchronous::Full);
        let pool = |size| {
            SqlitePoolOptions::new()
                .max_connections(size)
                .test_before_acquire(false)
                .idle_timeout(None)
                .max_lifetime(None)
        };
        let writing = options
            .clone()
            .create_if_missing(true)
            .journal_mode(SqliteJournalMode::Wal)
            .pragma("journal_size_limit", "16777216");
        let writer = pool(1)
            .connect_with(writing)
            .await
            .map_err(|error| unusable(&path, error))?;
        MIGRATIONS.run(&writer).await.map_err(|error| match error {
            MigrateError::VersionMissing(version) => unusable(&path, format_args!("it has format version {version}, which is newer than this program's; upgrade Marginal")),
            error => unusable(&path, error),
        })?;
        let readers = pool(4).connect_lazy_with(options.read_only(true));
        Ok(Self {
            path,
            uploads,
            keep,
            writer,
            readers,
            _lock: lock,
        })
    }

    pub fn uploads(&self) -> &Path {
        &self.uploads
    }

    async fn write(&self) -> Result<Transaction<'static, Sqlite>> {
        Ok(self.writer.begin_with("BEGIN IMMEDIATE").await?)
    }

    pub async fn check(&self) -> Result<()> {
        let read =
            sqlx::query("SELECT (SELECT max(number) FROM jobs), (SELECT max(rowid) FROM files)");
        let outcome = read.fetch_all(&self.readers).await;
        outcome.map_err(|error| {
            Problem::unavailable(format_args!("the database cannot be read: {error}"))
        })?;
        // SQLite would go on writing to a file that has been deleted.
        match self.path.exists() {
            true => Ok(()),
            false => Err(Problem::unavailable("the database file is gone")),
        }
    }

    /// The writer goes last, so that it folds the WAL into the database.
    pub async fn close(&self) {
        self.readers.close().await;
        self.writer.close().await;
    }
}

fn beside(database: &Path, ending: &str) -> PathBuf {
    let mut name = database.as_os_str().to_owned();
    name.push(ending);
    name.into()
}

/// Made in place, a new database costs nine syncs, which would be most of the time to start.
/// SQLite syncs the folder before its first commit.
async fn create(path: &Path) -> sqlx::Result<()> {
    let folder = tempfile::tempdir_in(path.parent().unwrap_or(path))?;
    let draft = folder.path().join("draft");
    let options = SqliteConnectOptions::new()
        .filename(&draft)
        .create_if_missing(true)
        .synchronous(SqliteSynchronous::Off);
    let mut connection = options
        .journal_mode(SqliteJournalMode::Wal)
        .connect()
        .await?;
    MIGRATIONS.run(&mut connection).await?;
    connection.close().await?;
    File::options().write(true).open(&draft)?.sync_all()?;
    Ok(std::fs::rename(draft, path)?)
}

fn unusable(path: &Path, cause: impl std::fmt::Display) -> Error {
    Error::Input(format!(
        "{} cannot be used as the database: {cause}",
        path.display()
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
