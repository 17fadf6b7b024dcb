//! A consistent copy of the database, taken while a server may be writing to it.

use std::path::Path;

use sqlx::sqlite::SqliteConnectOptions;
use sqlx::{ConnectOptions, Connection};

use super::database::{beside, make_private, unusable};
use crate::{Error, Result};

/// That `copy` is a name that a backup may be given.
pub fn check_backup(database: &Path, copy: &Path) -> Result<()> {
    let is_the_database = copy.canonicalize().is_ok_and(|copy| {
        database
            .canonicalize()
            .is_ok_and(|database| database == copy)
    });
    // SQLite would apply that database's journal to the copy.
    let why = if is_the_database || beside(copy, "-wal").exists() {
        "is a server's database"
    } else if copy.extension().is_some_and(|ending| ending == "gz") {
        "would not be compressed"
    } else if copy.metadata().is_ok_and(|found| !found.is_file()) {
        "is not a plain file"
    } else {
        return Ok(());
    };
    Err(Error::Usage(format!(
        "{} {why}; give the copy another name",
        copy.display()
    )))
}

/// Fills the empty file `draft`, which only its owner may then read.
pub fn backup(database: &Path, draft: &Path) -> Result<()> {
    let failed = || Error::io(draft.display());
    make_private(draft).map_err(failed())?;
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
            .bind(draft.to_string_lossy())
            .execute(&mut connection)
            .await?;
        connection.close().await
    });
    copied.map_err(|error| unusable(database, error))
}
