//! From a request's body, multipart or not, to an [`Upload`].

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use axum::extract::Request;
use axum::http::header;
use futures_util::{StreamExt, TryStreamExt};
use tokio::sync::Mutex;
use tokio::task::spawn_blocking;

use super::spool::Spool;
use super::{Upload, json};
use crate::service::body::{self, Cap, Chunks};
use crate::service::lanes::Size;
use crate::service::problem::{Problem, Result};
use crate::service::settings::Bounds;
use crate::{Error, Limits};

/// multer buffers a preamble, or a part's headers, without limit.
const HEADER_BYTES: usize = 2 << 20;

/// What a body may hold.
#[derive(Clone, Copy, PartialEq)]
pub enum Intake {
    /// Parts or JSON fields of these names. A bare body counts as the first.
    Structures(&'static [&'static str]),
    /// Tables and predictors' files, which are read whole.
    Tables,
    /// A ranker or model file.
    Stored,
}

impl Intake {
    /// One that ends in a dot stands for all that begin so.
    fn fields(self) -> &'static [&'static str] {
        match self {
            Self::Structures(fields) => fields,
            Self::Tables => &["files", "file", "files."],
            Self::Stored => &["file"],
        }
    }
}

/// Where bodies are taken in, and within which limits.
pub struct Reception {
    folder: PathBuf,
    limits: Limits,
    bounds: Bounds,
    /// For each [`Size`], held while a JSON body is taken apart, which may hold a whole file in memory.
    parsing: [Arc<Mutex<()>>; 3],
}

impl Reception {
    pub fn new(folder: &Path, limits: &Limits, bounds: &Bounds) -> Self {
        Self {
            folder: folder.to_owned(),
            limits: limits.clone(),
            bounds: bounds.clone(),
            parsing: Default::default(),
        }
    }

    pub fn cap(&self, intake: Intake) -> Cap {
        let body = Cap(self.bounds.max_body_bytes, "max-body-bytes");
        match intake {
            Intake::Structures(_) => body,
            Intake::Tables => body.min(Cap(self.limits.file_bytes, "max-file-bytes")),
            Intake::Stored => body.min(Cap(self.bounds.max_stored_bytes, "max-stored-bytes")),
        }
    }

    /// A body that is malformed, or holds no file, is refused here and never becomes a job.
    pub async fn receive(&self, request: Request, intake: Intake) -> Result<Upload> {
        let media_type = request
            .headers()
            .get(header::CONTENT_TYPE)
            .and_then(|value| value.to_str().ok())
            .unwrap_or_default();
        let is = |kind: &str| {
            media_type
                .get(..kind.len())
                .is_some_and(|start| start.eq_ignore_ascii_case(kind))
        };
        let boundary = is("multipart/")
            .then(|| multer::parse_boundary(media_type))
            .transpose()
            .map_err(malformed)?;
        let mut is_json = is("application/json");
        let mut chunks = body::chunks(request, self.cap(intake), self.bounds.max_body_seconds);
        let (mut spool, fields) = (Spool::new(&self.folder), intake.fields());
        if let Some(boundary) = boundary {
            read_parts(&mut chunks, boundary, fields, &self.limits, &mut spool).await?;
            // What follows the last boundary means nothing, but is in the way of the next request.
            while chunks.try_next().await?.is_some() {}
        } else if let Some(first) = chunks.try_next().await? {
            // `curl -d` calls everything a form.
            is_json |= intake != Intake::Tables && json::looks_like_json(&first);
            spool.begin(fields[0], Some("upload"), &self.limits)?;
            write(&mut spool, &first).await?;
            while let Some(chunk) = chunks.try_next().await? {
                write(&mut spool, &chunk).await?;
            }
        }
        let mut upload = match spool.is_on_disk() {
            true => spawn_blocking(|| spool.finish()).await??,
            false => spool.finish()?,
        };
        if is_json && !upload.files.is_empty() {
            upload = self.read_json(upload, intake).await?;
        }
        match upload
            .files
            .iter()
            .any(|file| !["native", "sequence"].contains(&file.field.as_str()))
        {
            true => Ok(upload),
            false => Err(Error::Input(format!(
                "no file was sent; expected one as the body, or as `{}`",
                fields[0]
            ))
            .into()),
        }
    }

    async fn read_json(&self, body: Upload, intake: Intake) -> Result<Upload> {
        let alone = self.parsing[Size::of(body.size()) as usize]
            .clone()
            .lock_owned()
            .await;
        let (folder, limits) = (self.folder.clone(), self.limits.clone());
        let read = move || {
            let _alone = alone;
            match intake {
                Intake::Structures(fields) => json::unpack(&body, fields, &folder, &limits),
                Intake::Tables => json::check_syntax(&body).map(|()| body),
                Intake::Stored => Ok(body),
            }
        };
        spawn_blocking(read).await?
    }
}

async fn read_parts(
    chunks: &mut Chunks,
    boundary: String,
    fields: &[&str],
    limits: &Limits,
    spool: &mut Spool,
) -> Result<()> {
    let undigested = AtomicUsize::new(0);
    let guarded = chunks.map(|chunk| {
        let chunk = chunk?;
        match undigested.fetch_add(chunk.len(), Relaxed) > HEADER_BYTES {
            true => Err(Problem::bad_request(format_args!("the multipart body has no boundary, or no end to a part's headers, within {HEADER_BYTES} bytes"))),
            false => Ok(chunk),
        }
    });
    let mut multipart = multer::Multipart::new(guarded, boundary);
    while let Some(mut part) = multipart.next_field().await.map_err(malformed)? {
        // Some clients mark a repeated field as PHP does.
        let field = part.name().unwrap_or_default().trim_end_matches("[]");
        if !fields
            .iter()
            .any(|known| field == *known || (known.ends_with('.') && field.starts_with(known)))
        {
            let shown: String = field.chars().take(60).collect();
            return Err(Problem::bad_request(format_args!(
                "a part is named {shown:?}; expected one of: {}",
                fields.join(", ")
            )));
        }
        spool.begin(field, part.file_name(), limits)?;
        while let Some(chunk) = part.chunk().await.map_err(malformed)? {
            undigested.store(0, Relaxed);
            write(spool, &chunk).await?;
        }
        undigested.store(0, Relaxed);
    }
    Ok(())
}

async fn write(spool: &mut Spool, chunk: &[u8]) -> Result<()> {
    if spool.push(chunk) {
        let mut lent = std::mem::take(spool);
        *spool = spawn_blocking(|| lent.spill().map(|()| lent)).await??;
    }
    Ok(())
}

/// A body that was too large or too slow keeps that status.
fn malformed(error: multer::Error) -> Problem {
    match error {
        multer::Error::StreamReadFailed(cause) => match cause.downcast::<multer::Error>() {
            Ok(inner) => malformed(*inner),
            Err(cause) => cause
                .downcast()
                .map_or_else(Problem::bad_request, |problem| *problem),
        },
        error => Problem::bad_request(format_args!("the multipart body: {error}")),
    }
}
