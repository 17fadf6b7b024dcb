//! Stored rankers and pKa models.

use axum::body::Bytes;
use sqlx::SqliteExecutor;

use super::Store;
use crate::ranking::BUILT_IN;
use crate::service::problem::{Problem, Result};

/// The rule of [`Label::new`], for the specification.
pub const NAME_PATTERN: &str = "^[A-Za-z0-9][A-Za-z0-9._-]{0,63}$";

#[derive(Clone, Copy, PartialEq, sqlx::Type)]
#[sqlx(rename_all = "snake_case")]
pub enum Shelf {
    Rankers,
    PkaModels,
}

#[derive(Clone)]
pub struct Label {
    pub shelf: Shelf,
    pub name: String,
}

impl Label {
    /// A name that may be stored under. It is safe in a URL, a header and a file name.
    pub fn new(shelf: Shelf, name: String) -> Result<Self> {
        let is_plain = name
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || b"._-".contains(&byte));
        if !is_plain
            || name.len() > 64
            || !name.starts_with(|first: char| first.is_ascii_alphanumeric())
        {
            return Err(Problem::bad_request(format_args!(
                "the name is {name:?}; expected up to 64 letters, digits, dots, hyphens or underscores, beginning with a letter or digit"
            )));
        }
        match (Self { shelf, name }) {
            label if label.is_built_in() => Err(Problem::conflict(format_args!(
                "`{}` is built in, and cannot be replaced or deleted",
                label.name
            ))),
            label => Ok(label),
        }
    }

    pub fn is_built_in(&self) -> bool {
        self.shelf == Shelf::Rankers && BUILT_IN.contains(&self.name.as_str())
    }

    fn collection(&self) -> &'static str {
        match self.shelf {
            Shelf::Rankers => "/v1/rankers",
            Shelf::PkaModels => "/v1/pka/models",
        }
    }

    pub fn location(&self) -> String {
        format!("{}/{}", self.collection(), self.name)
    }

    fn missing(&self) -> Problem {
        Problem::not_found(format_args!(
            "nothing is stored as {:?}; GET {} lists the names",
            self.name,
            self.collection()
        ))
    }

    fn taken(&self) -> Problem {
        Problem::conflict(format_args!(
            "{} exists; choose another name, delete it, or replace it with PUT",
            self.location()
        ))
    }
}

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

    pub async fn file(&self, label: &Label) -> Result<Bytes> {
        let one = sqlx::query_scalar("SELECT body FROM files WHERE shelf = ? AND name = ?");
        let body: Option<Vec<u8>> = one
            .bind(label.shelf)
            .bind(&label.name)
            .fetch_optional(&self.readers)
            .await?;
        body.map(Bytes::from).ok_or_else(|| label.missing())
    }

    pub async fn check_free(&self, label: &Label) -> Result<()> {
        let one = sqlx::query("SELECT 1 FROM files WHERE shelf = ? AND name = ?");
        let found = one
            .bind(label.shelf)
            .bind(&label.name)
            .fetch_optional(&self.readers)
            .await?;
        found.map_or(Ok(()), |_| Err(label.taken()))
    }

    pub async fn add_file(&self, label: &Label, body: &[u8]) -> Result<()> {
        add(&self.writer, label, body).await
    }

    /// Also tells whether the name was new.
    pub async fn replace_file(&self, label: &Label, body: &[u8]) -> Result<(Entry, bool)> {
        let mut transaction = self.write().await?;
        let existed = remove(&mut *transaction, label).await?;
        add(&mut *transaction, label, body).await?;
        let entry =
            sqlx::query_as("SELECT name, stored_at FROM files WHERE rowid = last_insert_rowid()");
        let entry = entry.fetch_one(&mut *transaction).await?;
        transaction.commit().await?;
        Ok((entry, !existed))
    }

    pub async fn remove_file(&self, label: &Label) -> Result<()> {
        remove(&self.writer, label)
            .await?
            .then_some(())
            .ok_or_else(|| label.missing())
    }
}

pub(super) async fn add(
    database: impl SqliteExecutor<'_>,
    label: &Label,
    body: &[u8],
) -> Result<()> {
    let insert = sqlx::query(
        "INSERT INTO files (shelf, name, body) VALUES (?, ?, ?) ON CONFLICT DO NOTHING",
    );
    let done = insert
        .bind(label.shelf)
        .bind(&label.name)
        .bind(body)
        .execute(database)
        .await?;
    (done.rows_affected() == 1)
        .then_some(())
        .ok_or_else(|| label.taken())
}

async fn remove(database: impl SqliteExecutor<'_>, label: &Label) -> Result<bool> {
    let delete = sqlx::query("DELETE FROM files WHERE shelf = ? AND name = ?");
    Ok(delete
        .bind(label.shelf)
        .bind(&label.name)
        .execute(database)
        .await?
        .rows_affected()
        == 1)
}
