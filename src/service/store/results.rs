//! How jobs end, and their results.

use axum::body::Bytes;
use futures_util::{Stream, StreamExt, stream};
use sqlx::SqliteExecutor;

use super::{Status, Store};
use crate::Format;
use crate::service::problem::{Problem, Result};
use crate::service::shelf::StoredName;
use crate::service::tasks::{Document, Remarks};

const PIECE_BYTES: usize = 1 << 20;

/// One form of a job's result.
#[derive(sqlx::FromRow)]
pub struct Kept {
    #[sqlx(try_from = "String")]
    pub format: Format,
    pub bytes: u64,
    pieces: u32,
}

impl Store {
    /// The job's end, its result and the file that it stores are one commit. A job that has been
    /// cancelled stays so, and stores nothing.
    pub async fn succeed(
        &self,
        id: &str,
        forms: &[Document],
        stores: Option<&StoredName>,
    ) -> Result<()> {
        let mut transaction = self.write().await?;
        if !end(&mut *transaction, id, Status::Succeeded, None).await? {
            return Ok(());
        }
        for form in forms {
            if let (Some(stored), Format::Json) = (stores, form.format) {
                self.add(&mut *transaction, stored, &form.bytes).await?;
            }
            if form.format != Format::Json {
                let update = sqlx::query("UPDATE jobs SET remarks = ? WHERE id = ?");
                update
                    .bind(serde_json::to_string(&form.remarks)?)
                    .bind(id)
                    .execute(&mut *transaction)
                    .await?;
            }
            for (piece, bytes) in (0..).zip(form.bytes.chunks(PIECE_BYTES)) {
                let insert = sqlx::query("INSERT INTO results VALUES (?, ?, ?, ?)");
                insert
                    .bind(id)
                    .bind(form.format.name())
                    .bind::<u32>(piece)
                    .bind(bytes)
                    .execute(&mut *transaction)
                    .await?;
            }
        }
        Ok(transaction.commit().await?)
    }

    pub async fn fail(&self, id: &str, problem: &Problem) -> Result<bool> {
        end(self.writer()?, id, Status::Failed, Some(problem)).await
    }

    /// False if it had ended already.
    pub async fn cancel(&self, id: &str) -> Result<bool> {
        end(self.writer()?, id, Status::Cancelled, None).await
    }

    /// For the kept forms other than JSON.
    pub async fn remarks(&self, id: &str) -> Result<Remarks> {
        let one =
            sqlx::query_scalar("SELECT remarks FROM jobs WHERE id = ? AND remarks IS NOT NULL");
        let text: Option<String> = one.bind(id).fetch_optional(&self.readers).await?;
        Ok(text.map_or(Ok(Remarks::default()), |text| serde_json::from_str(&text))?)
    }

    /// In the order that they were kept.
    pub async fn kept_forms(&self, id: &str) -> Result<Vec<Kept>> {
        let all = sqlx::query_as(
            "SELECT format, sum(length(bytes)) AS bytes, count(*) AS pieces FROM results WHERE job = ? GROUP BY format ORDER BY min(rowid)",
        );
        Ok(all.bind(id).fetch_all(&self.readers).await?)
    }

    /// No connection is held between pieces, however slowly they are taken.
    pub fn pieces(&self, id: &str, kept: &Kept) -> impl Stream<Item = Result<Bytes>> + use<> {
        let (readers, id, format) = (self.readers.clone(), id.to_owned(), kept.format);
        stream::iter(0..kept.pieces).then(move |piece| {
            let one = sqlx::query_scalar(
                "SELECT bytes FROM results WHERE job = ? AND format = ? AND piece = ?",
            );
            let (one, readers) = (
                one.bind(id.clone()).bind(format.name()).bind(piece),
                readers.clone(),
            );
            async move {
                let bytes: Option<Vec<u8>> = one.fetch_optional(&readers).await?;
                bytes
                    .map(Bytes::from)
                    .ok_or_else(|| Problem::not_found("the job has just been deleted"))
            }
        })
    }
}

async fn end(
    database: impl SqliteExecutor<'_>,
    id: &str,
    status: Status,
    problem: Option<&Problem>,
) -> Result<bool> {
    // A retry may fare better than a job that failed for want of the disk or the database.
    let frees_key = problem.is_some_and(|problem| problem.status > 500);
    let update = sqlx::query(
        "UPDATE jobs SET status = ?, problem = ?, finished_at = strftime('%Y-%m-%dT%H:%M:%fZ'),
         kept_from = strftime('%Y-%m-%dT%H:%M:%fZ'),
         idempotency_key = iif(?, NULL, idempotency_key) WHERE id = ? AND finished_at IS NULL",
    );
    let update = update
        .bind(status)
        .bind(problem.map(serde_json::to_string).transpose()?)
        .bind(frees_key)
        .bind(id);
    Ok(update.execute(database).await?.rows_affected() == 1)
}
