//! A consistent copy of the database, taken while a server may be writing to it.

use std::path::Path;

use sqlx::sqlite::SqliteConnectOptions;
use sqlx::{ConnectOptions, Connection};

use super::{beside, unusable};
use crate::service::durable::make_durable;
use crate::{Error, Result};

/// Replaces `copy` atomically.
pub fn backup(database: &Path, copy: &Path) -> Result<()> {
    let failed = || Error::io(copy.display());
    let copy = std::path::absolute(copy).map_err(failed())?;
    // SQLite would apply that database's journal to the copy.
    if beside(&copy, "-wal").exists()
        || copy.canonicalize().is_ok_and(|copy| {
            database
                .canonicalize()
                .is_ok_and(|database| database == copy)
        })
    {
        return Err(Error::Usage(format!(
            "{} is a server's database; give the copy another name",
            copy.display()
        )));
    }
    let draft = tempfile::NamedTempFile::new_in(copy.parent().unwrap_or(&copy)).map_err(failed())?;
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_time()
        .build()
        .map_err(failed())?;
    let copied = runtime.block_on(async {
        let mut connection = SqliteConnectOptions::new()
            .filename(database)
            .connect()
            .await?;
        sqlx::query("VACUUM INTO ?")
            .bind(draft.path().to_string_lossy())
            .execute(&mut connection)
            .await?;
        connection.close().await
    });
    copied.map_err(|error| unusable(database, error))?;
    draft.as_file().sync_all().map_err(failed())?;
    draft
        .persist(&copy)
        .map_err(|error| failed()(error.error))?;
    make_durable(&copy).map_err(failed())
}
