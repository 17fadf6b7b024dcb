//! From a request's body, multipart or not, to an [`Upload`].

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use axum::extract::Request;
use axum::http::header;
use futures_util::{StreamExt, TryStreamExt};
use tokio::task::spawn_blocking;

use super::spool::Spool;
use super::{Upload, WHOLE_BODY};
use crate::Limits;
use crate::service::app::App;
use crate::service::body::{self, Cap, Chunks};
use crate::service::problem::{Problem, Result};

/// multer buffers a preamble, or a part's headers, without limit.
const HEADER_BYTES: usize = 2 << 20;

/// `fields` are the names that parts may have; one that ends in a dot stands for all that begin so.
pub async fn receive(app: &App, request: Request, cap: Cap, fields: &[&str]) -> Result<Upload> {
    let media_type = request
        .headers()
        .get(header::CONTENT_TYPE)
        .and_then(|value| value.to_str().ok());
    let multipart = media_type.filter(|text| text.to_ascii_lowercase().starts_with("multipart/"));
    let boundary = multipart
        .map(multer::parse_boundary)
        .transpose()
        .map_err(malformed)?;
    let mut chunks = body::chunks(request, cap, app.settings.bounds.max_body_seconds);
    let mut spool = Spool::new(app.store.uploads());
    if let Some(boundary) = boundary {
        read_parts(&mut chunks, boundary, fields, &app.limits, &mut spool).await?;
        // What follows the last boundary means nothing, but is in the way of the next request.
        while chunks.try_next().await?.is_some() {}
    } else {
        spool.begin(WHOLE_BODY, Some("upload"), &app.limits)?;
        while let Some(chunk) = chunks.try_next().await? {
            write(&mut spool, &chunk).await?;
        }
    }
    match spool.is_on_disk() {
        true => Ok(spawn_blocking(|| spool.finish()).await??),
        false => Ok(spool.finish()?),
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
