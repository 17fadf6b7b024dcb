//! What stored rankers and stored pKa models do alike.

use axum::Json;
use axum::extract::Request;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};

use crate::service::app::Shared;
use crate::service::lanes::Size;
use crate::service::problem::Result;
use crate::service::shelf::StoredName;
use crate::service::submit;
use crate::service::tasks::{Answer, Form};
use crate::service::upload::Intake;
use crate::{Error, Limits};

/// Stores a file that `read` accepts, as this program writes it.
pub async fn put(
    app: &Shared,
    stored: StoredName,
    request: Request,
    read: fn(&str, &[u8], &Limits) -> Result<Answer>,
) -> Result<Response> {
    let _admission = submit::admit(app, &request, Intake::Stored, Size::Small)?;
    let upload = app.reception.receive(request, Intake::Stored).await?;
    // Checking a file is far less work than scoring as many bytes.
    let (shared, size) = (app.clone(), Size::of(upload.size() / 4));
    let check = move |_: &_| match upload.files.as_slice() {
        [file] => read("the body", &upload.bytes(file)?, &shared.limits)?.render(&Form::default()),
        _ => Err(Error::Input("expected one file, as the body".into()).into()),
    };
    let file = app.workers.compute(size, check).await?;
    let (entry, is_new) = app.store.replace_file(&stored, &file.bytes).await?;
    let status = if is_new {
        StatusCode::CREATED
    } else {
        StatusCode::OK
    };
    Ok((status, [(header::LOCATION, stored.location())], Json(entry)).into_response())
}
