//! The jobs table. The queue crates for sqlx poll a table of their own for workers of their own,
//! and could not commit a job's end together with the model that it stores.

use std::collections::HashSet;
use std::path::PathBuf;

use axum::body::Bytes;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use sqlx::query::QueryScalar;
use sqlx::sqlite::{SqliteArguments, SqliteRow};
use sqlx::{FromRow, Row, Sqlite};

use super::{LOCK, Store};
use crate::progress::Stage;
use crate::service::problem::{Problem, Result};
use crate::service::tasks::{Order, Task};
use crate::service::upload::Upload;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, sqlx::Type, utoipa::ToSchema)]
#[serde(rename_all = "lowercase")]
#[sqlx(rename_all = "lowercase")]
#[schema(as = JobStatus)]
pub enum Status {
    Queued,
    Running,
    Succeeded,
    Failed,
    Cancelled,
}

#[derive(Serialize, FromRow, utoipa::ToSchema)]
pub struct Job {
    #[serde(skip)]
    pub number: i64,
    pub id: String,
    pub status: Status,
    #[serde(flatten)]
    #[sqlx(flatten)]
    pub order: Order,
    /// The caller's own name for it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
    /// The name of the first file sent.
    pub first_file: String,
    /// How many were sent; an archive is one.
    pub files: u32,
    /// While it runs.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[sqlx(skip)]
    pub progress: Option<Stage>,
    /// Why it failed.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[sqlx(skip)]
    pub error: Option<Problem>,
    /// Times that the server died while it ran.
    pub crashes: u32,
    #[schema(format = DateTime)]
    pub created_at: String,
    #[schema(format = DateTime)]
    pub started_at: Option<String>,
    #[schema(format = DateTime)]
    pub finished_at: Option<String>,
    /// When it and its result will be deleted.
    #[schema(format = DateTime)]
    pub expires_at: Option<String>,
}

impl Job {
    fn read(row: &SqliteRow) -> Result<Self> {
        let problem: Option<&str> = row.try_get("problem")?;
        Ok(Self {
            error: problem.map(serde_json::from_str).transpose()?,
            ..Self::from_row(row)?
        })
    }
}

pub struct JobFilter {
    pub status: Option<Status>,
    pub label: Option<String>,
}

pub struct NewJob<'a> {
    pub id: &'a str,
    pub order: &'a Order,
    pub task: &'a Task,
    /// The idempotency key, and the request's fingerprint.
    pub key: Option<&'a (String, Vec<u8>)>,
}

/// `?1` is the seconds that jobs are kept.
macro_rules! select_jobs {
    ($problem:literal, $rest:literal) => {
        concat!(
            "SELECT number, id, status, kind, query, model, label, first_file, files, crashes, created_at,
             started_at, finished_at, ",
            $problem,
            " AS problem, strftime('%Y-%m-%dT%H:%M:%fZ', kept_from, ?1 || ' seconds') AS expires_at
             FROM jobs ",
            $rest
        )
    };
}

impl Store {
    pub fn input_path(&self, id: &str) -> PathBuf {
        self.uploads.join(id)
    }

    /// False if the idempotency key is taken.
    pub async fn add_job(&self, job: NewJob<'_>) -> Result<bool> {
        let (files, used) = (&job.task.upload.files, job.task.used.as_deref());
        let digest = used.map(|file| Sha256::digest(file).to_vec());
        let mut transaction = self.write().await?;
        if used.is_some() {
            let snapshot =
                sqlx::query("INSERT INTO snapshots VALUES (?, ?) ON CONFLICT DO NOTHING");
            snapshot
                .bind(&digest)
                .bind(used)
                .execute(&mut *transaction)
                .await?;
        }
        let insert = sqlx::query(
            "INSERT INTO jobs (id, kind, query, model, snapshot, first_file, files, idempotency_key, fingerprint, label)
             VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (idempotency_key) DO NOTHING",
        );
        let insert = insert
            .bind(job.id)
            .bind(job.order.kind)
            .bind(&job.order.query)
            .bind(&job.order.model)
            .bind(&digest);
        let insert = insert
            .bind(files.first().map_or("", |file| &file.name))
            .bind(files.len() as i64);
        let insert = insert
            .bind(job.key.map(|key| &key.0))
            .bind(job.key.map(|key| &key.1))
            .bind(&job.task.plan.label);
        if insert.execute(&mut *transaction).await?.rows_affected() == 0 {
            return Ok(false);
        }
        let input = sqlx::query("INSERT INTO inputs VALUES (?, ?)")
            .bind(job.id)
            .bind(serde_json::to_string(files)?);
        input.execute(&mut *transaction).await?;
        transaction.commit().await?;
        Ok(true)
    }

    /// Its id and fingerprint.
    pub async fn job_with_key(&self, key: &str) -> Result<Option<(String, Vec<u8>)>> {
        let one = sqlx::query_as("SELECT id, fingerprint FROM jobs WHERE idempotency_key = ?");
        Ok(one.bind(key).fetch_optional(&self.readers).await?)
    }

    pub async fn job(&self, id: &str) -> Result<Job> {
        let one = sqlx::query(select_jobs!("problem", "WHERE id = ?2"))
            .bind(self.keep.as_secs_f64())
            .bind(id);
        let row = one.fetch_optional(&self.readers).await?;
        Job::read(&row.ok_or_else(|| {
            Problem::not_found(format_args!("there is no job {id:?}; it may have expired"))
        })?)
    }

    /// Newest first, from below the number `before`; without `rejected`, which may be megabytes.
    pub async fn jobs(&self, filter: &JobFilter, before: i64, limit: u32) -> Result<Vec<Job>> {
        let page = sqlx::query(select_jobs!(
            "json_remove(problem, '$.rejected')",
            "WHERE number < ?2 AND (?3 IS NULL OR status = ?3) AND (?5 IS NULL OR label = ?5) ORDER BY number DESC LIMIT ?4"
        ));
        let page = page
            .bind(self.keep.as_secs_f64())
            .bind(before)
            .bind(filter.status)
            .bind(limit)
            .bind(&filter.label);
        page.fetch_all(&self.readers)
            .await?
            .iter()
            .map(Job::read)
            .collect()
    }

    /// The job's plan, input and ranker or model, as they were when it was accepted.
    pub async fn task(&self, id: &str, order: &Order) -> Result<Task> {
        let one = sqlx::query_as(
            "SELECT parts, body FROM jobs JOIN inputs ON job = id LEFT JOIN snapshots ON digest = snapshot WHERE id = ?",
        );
        let found: Option<(String, Option<Vec<u8>>)> =
            one.bind(id).fetch_optional(&self.readers).await?;
        let path = self.input_path(id);
        let (files, used) = found.filter(|_| path.exists()).ok_or_else(|| {
            Problem::new(axum::http::StatusCode::GONE, "the job's input is no longer on the server, as happens when a backup is restored; send it again")
        })?;
        Ok(Task {
            plan: order.plan()?,
            upload: Upload::kept(serde_json::from_str(&files)?, path),
            used: used.map(Bytes::from),
        })
    }

    /// False if it has been cancelled.
    pub async fn start_job(&self, id: &str) -> Result<bool> {
        let start = sqlx::query(
            "UPDATE jobs SET status = 'running', started_at = strftime('%Y-%m-%dT%H:%M:%fZ') WHERE id = ? AND finished_at IS NULL",
        );
        Ok(start
            .bind(id)
            .execute(self.writer()?)
            .await?
            .rows_affected()
            == 1)
    }

    /// Puts running jobs back in the queue.
    pub async fn requeue(&self, crashed: bool) -> Result<()> {
        let update = sqlx::query(
            "UPDATE jobs SET status = 'queued', started_at = NULL, crashes = crashes + ? WHERE status = 'running'",
        );
        update.bind(crashed).execute(self.writer()?).await?;
        Ok(())
    }

    /// Oldest first.
    pub async fn unfinished_jobs(&self) -> Result<Vec<String>> {
        let all =
            sqlx::query_scalar("SELECT id FROM jobs WHERE finished_at IS NULL ORDER BY number");
        Ok(all.fetch_all(self.writer()?).await?)
    }

    /// Unless it is unfinished.
    pub async fn remove_job(&self, id: &str) -> Result<()> {
        let delete = sqlx::query_scalar(
            "DELETE FROM jobs WHERE id = ? AND finished_at IS NOT NULL RETURNING id",
        );
        self.remove_jobs(delete.bind(id)).await.map(drop)
    }

    pub async fn expire_jobs(&self) -> Result<()> {
        let delete = sqlx::query_scalar(
            "DELETE FROM jobs WHERE kept_from < strftime('%Y-%m-%dT%H:%M:%fZ', 'now', ? || ' seconds') RETURNING id",
        );
        for id in self
            .remove_jobs(delete.bind(-self.keep.as_secs_f64()))
            .await?
        {
            tracing::info!(
                job = id,
                "job expired, and was deleted with its result (--keep-seconds)"
            );
        }
        Ok(())
    }

    async fn remove_jobs(
        &self,
        delete: QueryScalar<'_, Sqlite, String, SqliteArguments>,
    ) -> Result<Vec<String>> {
        let mut transaction = self.write().await?;
        let removed = delete.fetch_all(&mut *transaction).await?;
        let unused = sqlx::query(
            "DELETE FROM snapshots WHERE NOT EXISTS (SELECT 1 FROM jobs WHERE snapshot = digest)",
        );
        unused.execute(&mut *transaction).await?;
        let committed = transaction.commit().await;
        // Also on a full disk, where the commit needs the room that this frees.
        for id in &removed {
            self.remove_input(id).await;
        }
        committed?;
        if !removed.is_empty() {
            self.shrink().await;
        }
        Ok(removed)
    }

    pub async fn remove_input(&self, id: &str) {
        // One that is left is swept at the next start.
        let _ = tokio::fs::remove_file(self.input_path(id)).await;
    }

    /// Deletes what a crash left in the uploads folder. No request may be under way.
    pub async fn sweep(&self) -> Result<()> {
        let kept = sqlx::query_scalar(
            "SELECT id FROM jobs WHERE finished_at IS NULL OR (kind = 'rank' AND status = 'succeeded')",
        );
        let kept: HashSet<String> = kept.fetch_all(self.writer()?).await?.into_iter().collect();
        for entry in std::fs::read_dir(&self.uploads)? {
            let name = entry?.file_name().to_string_lossy().into_owned();
            if name != LOCK && !kept.contains(&name) {
                self.remove_input(&name).await;
            }
        }
        Ok(())
    }
}
