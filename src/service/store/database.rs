//! The database as a file: making it, bringing it up to date, and knowing that it is still there.

use std::fs::File;
use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use sqlx::migrate::{MigrateError, Migrator};
use sqlx::sqlite::{SqliteAutoVacuum, SqliteConnectOptions, SqliteJournalMode, SqliteSynchronous};
use sqlx::{ConnectOptions, Connection, SqlitePool};

use crate::Error;
use crate::service::lock;

static MIGRATIONS: Migrator = sqlx::migrate!();

pub fn beside(database: &Path, ending: &str) -> PathBuf {
    let mut name = database.as_os_str().to_owned();
    name.push(ending);
    name.into()
}

pub fn unusable(path: &Path, cause: impl std::fmt::Display) -> Error {
    Error::Input(format!(
        "{} cannot be used as the database: {cause}",
        path.display()
    ))
}

/// Made in place, a new database costs nine syncs, which would be most of the time to start.
/// SQLite syncs the folder before its first commit.
pub async fn create(path: &Path) -> sqlx::Result<()> {
    let folder = tempfile::tempdir_in(path.parent().unwrap_or(path))?;
    let draft = folder.path().join("draft");
    let mut connection = SqliteConnectOptions::new()
        .filename(&draft)
        .create_if_missing(true)
        .synchronous(SqliteSynchronous::Off)
        .auto_vacuum(SqliteAutoVacuum::Incremental)
        .journal_mode(SqliteJournalMode::Wal)
        // Tells this database from another that is copied over it.
        .pragma("user_version", rand::random::<i32>().to_string())
        .connect()
        .await?;
    MIGRATIONS.run(&mut connection).await?;
    connection.close().await?;
    make_private(&draft)?;
    File::options().write(true).open(&draft)?.sync_all()?;
    Ok(std::fs::rename(draft, path)?)
}

/// Migrates the database and, if it has just been restored, starts its jobs' terms anew.
///
/// A backup is known by not being in WAL mode, so that is switched on last.
pub async fn prepare(writer: &SqlitePool, path: &Path, has_moved: bool) -> crate::Result<()> {
    MIGRATIONS.run(writer).await.map_err(|error| match error {
        MigrateError::VersionMissing(version) => unusable(path, format_args!("it has format version {version}, which is newer than this program's; upgrade Marginal")),
        error => unusable(path, error),
    })?;
    for ending in ["", "-wal", "-shm"] {
        // On a file of another owner, or none, there is nothing for us to do.
        let _ = make_private(&beside(path, ending));
    }
    let prepared = async {
        let mode: String = sqlx::query_scalar("PRAGMA journal_mode")
            .fetch_one(writer)
            .await?;
        if has_moved || mode != "wal" {
            renew_terms(writer).await?;
        }
        let_shrink(writer).await?;
        // A read, so that the WAL is there from now on.
        sqlx::raw_sql("PRAGMA journal_mode = WAL; SELECT max(number) FROM jobs")
            .execute(writer)
            .await
    };
    prepared
        .await
        .map(drop)
        .map_err(|error| unusable(path, error))
}

async fn renew_terms(writer: &SqlitePool) -> sqlx::Result<()> {
    let renew = sqlx::query(
        "UPDATE jobs SET kept_from = strftime('%Y-%m-%dT%H:%M:%fZ') WHERE finished_at IS NOT NULL",
    );
    let jobs = renew.execute(writer).await?.rows_affected();
    if jobs > 0 {
        tracing::info!(
            jobs,
            "the database has been restored; its jobs are kept for a full term from now"
        );
    }
    Ok(())
}

/// A database of format 1 must be written out once before it can give back the room of deleted jobs.
async fn let_shrink(writer: &SqlitePool) -> sqlx::Result<()> {
    let shrinks: bool = sqlx::query_scalar("PRAGMA auto_vacuum")
        .fetch_one(writer)
        .await?;
    if !shrinks {
        tracing::info!("rewriting the database, once, so that it can shrink");
        let rewrite = sqlx::raw_sql("PRAGMA auto_vacuum = INCREMENTAL; VACUUM");
        if let Err(error) = rewrite.execute(writer).await {
            tracing::warn!(%error, "the database is left as it was, and will not shrink");
        }
    }
    Ok(())
}

/// Closes a file that everyone may read to all but its owner. One that was opened to a group stays so.
pub fn make_private(path: &Path) -> io::Result<()> {
    #[cfg(unix)]
    {
        use std::os::unix::fs::PermissionsExt;
        let mode = path.metadata()?.permissions().mode();
        if mode & 0o007 != 0 {
            std::fs::set_permissions(path, PermissionsExt::from_mode(mode & 0o700))?;
        }
    }
    Ok(())
}

/// Which file the database is. SQLite would go on writing to one that has been deleted or replaced.
pub struct Identity {
    path: PathBuf,
    /// Held open, since closing any handle to the file would drop SQLite's locks on it.
    file: Mutex<File>,
    marks: Marks,
}

/// The file's device and inode, and the fields of its header that no commit changes.
type Marks = ([u64; 2], Vec<u8>);

impl Identity {
    pub fn of(path: &Path) -> io::Result<Self> {
        let mut file = File::open(path)?;
        Ok(Self {
            marks: marks(path, &mut file)?,
            path: path.to_owned(),
            file: file.into(),
        })
    }

    pub fn check(&self) -> Result<(), &'static str> {
        if !self.path.exists() {
            Err("the database file is gone")
        } else if self.is_replaced() {
            Err("the database file has been replaced under the server")
        } else if !beside(&self.path, "-wal").exists() {
            Err("the database's WAL file is gone")
        } else {
            Ok(())
        }
    }

    pub fn is_replaced(&self) -> bool {
        self.path.exists()
            && !marks(&self.path, &mut lock(&self.file)).is_ok_and(|marks| marks == self.marks)
    }

    pub fn set_wal_aside(&self) {
        let aside = beside(&self.path, "-replaced-wal");
        if std::fs::rename(beside(&self.path, "-wal"), &aside).is_ok() {
            tracing::warn!(file = %aside.display(), "the replaced database's last commits are set aside");
        }
    }
}

fn marks(path: &Path, file: &mut File) -> io::Result<Marks> {
    let mut header = [0; 64];
    file.rewind()?;
    file.read_exact(&mut header)?;
    let found = path.metadata()?;
    #[cfg(unix)]
    let inode = {
        use std::os::unix::fs::MetadataExt;
        [found.dev(), found.ino()]
    };
    #[cfg(not(unix))]
    let inode = [u64::from(found.is_file()); 2];
    // SQLite's name, the page size and the journal mode; then `user_version`.
    Ok((inode, [&header[..20], &header[60..]].concat()))
}
