//! Stored rankers and pKa models.

use axum::body::Bytes;
use sqlx::SqliteExecutor;

use super::Store;
use crate::service::body::Cap;
use crate::service::problem::Result;
use crate::service::shelf::{Shelf, StoredName};
use crate::service::tasks::Plan;

/// A ranker or model in a list.
#[derive(serde::Serialize, sqlx::FromRow, utoipa::ToSchema)]
#[schema(as = StoredFile)]
pub struct Entry {
    pub name: String,
    #[sqlx(skip)]
    pub built_in: bool,
    /// Absent for a built-in ranker.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(format = DateTime)]
    pub stored_at: Option<String>,
}

impl Store {
    pub async fn files(&self, shelf: Shelf) -> Result<Vec<Entry>> {
        let all = sqlx::query_as("SELECT name, stored_at FROM files WHERE shelf = ? ORDER BY name");
        Ok(all.bind(shelf).fetch_all(&self.readers).await?)
    }

    pub async fn file(&self, stored: &StoredName) -> Result<Bytes> {
        let one = sqlx::query_scalar("SELECT body FROM files WHERE shelf = ? AND name = ?");
        let body: Option<Vec<u8>> = one
            .bind(stored.shelf)
            .bind(&stored.name)
            .fetch_optional(&self.readers)
            .await?;
        body.map(Bytes::from).ok_or_else(|| stored.missing())
    }

    /// `None` if the name means a built-in ranker. One that is stored under a newer built-in's name keeps it.
    pub async fn unless_built_in(&self, stored: &StoredName) -> Result<Option<Bytes>> {
        let may_be_built_in = stored.shelf == Shelf::Rankers
            && crate::ranking::BUILT_IN.contains(&stored.name.as_str());
        match stored.is_built_in() || (may_be_built_in && self.check_free(stored).await.is_ok()) {
            true => Ok(None),
            false => self.file(stored).await.map(Some),
        }
    }

    /// The file of the ranker or model that the work uses, unless that is built in.
    pub async fn used_by(&self, plan: &Plan) -> Result<Option<Bytes>> {
        match &plan.uses {
            Some(stored) => self.unless_built_in(stored).await,
            None => Ok(None),
        }
    }

    pub async fn check_free(&self, stored: &StoredName) -> Result<()> {
        let one = sqlx::query("SELECT 1 FROM files WHERE shelf = ? AND name = ?");
        let found = one
            .bind(stored.shelf)
            .bind(&stored.name)
            .fetch_optional(&self.readers)
            .await?;
        found.map_or(Ok(()), |_| Err(stored.taken()))
    }

    pub async fn add_file(&self, stored: &StoredName, body: &[u8]) -> Result<()> {
        self.add(self.writer()?, stored, body).await
    }

    pub(super) async fn add(
        &self,
        database: impl SqliteExecutor<'_>,
        stored: &StoredName,
        body: &[u8],
    ) -> Result<()> {
        // Or it could not be copied to another server.
        Cap(self.max_stored_bytes, "max-stored-bytes")
            .check("the file's size in bytes", body.len() as u64)?;
        let insert = sqlx::query(
            "INSERT INTO files (shelf, name, body) VALUES (?, ?, ?) ON CONFLICT DO NOTHING",
        );
        let done = insert
            .bind(stored.shelf)
            .bind(&stored.name)
            .bind(body)
            .execute(database)
            .await?;
        (done.rows_affected() == 1)
            .then_some(())
            .ok_or_else(|| stored.taken())
    }

    /// Also tells whether the name was new.
    pub async fn replace_file(&self, stored: &StoredName, body: &[u8]) -> Result<(Entry, bool)> {
        let mut transaction = self.write().await?;
        let existed = remove(&mut *transaction, stored).await?;
        self.add(&mut *transaction, stored, body).await?;
        let entry =
            sqlx::query_as("SELECT name, stored_at FROM files WHERE rowid = last_insert_rowid()");
        let entry = entry.fetch_one(&mut *transaction).await?;
        transaction.commit().await?;
        Ok((entry, !existed))
    }

    pub async fn remove_file(&self, stored: &StoredName) -> Result<()> {
        if !remove(self.writer()?, stored).await? {
            return Err(stored.missing());
        }
        self.shrink().await;
        Ok(())
    }
}

async fn remove(database: impl SqliteExecutor<'_>, stored: &StoredName) -> Result<bool> {
    let delete = sqlx::query("DELETE FROM files WHERE shelf = ? AND name = ?");
    Ok(delete
        .bind(stored.shelf)
        .bind(&stored.name)
        .execute(database)
        .await?
        .rows_affected()
        == 1)
}
