//! `/v1/pack` and `/v1/annotate`: one model in, one structure file out.

use axum::extract::{Request, State};
use axum::response::Response;

use super::bodies::{Binary, ModelPart, ModelText};
use crate::ranking::Packing;
use crate::service::app::Shared;
use crate::service::problem::Result;
use crate::service::query::FormatParameter;
use crate::service::submit::submit;
use crate::service::tasks::Kind;
use crate::service::tasks::structures::Parameters;
use crate::structure::StructureFile;

/// Build a model's most probable side chains
///
/// The B-factor column holds each side chain's probability, from 0 to 100.
#[utoipa::path(
    post, path = "/v1/pack", tag = "ranking", params(Parameters, FormatParameter),
    request_body(content(
        (ModelPart = "multipart/form-data"), (ModelText = "application/json"), (inline(Binary) = "application/octet-stream"),
    )),
    responses((status = 200, description = "The packed model", content(
        (Packing = "application/json"), (String = "chemical/x-pdb"), (String = "chemical/x-mmcif"),
    )))
)]
pub async fn pack(State(app): State<Shared>, request: Request) -> Result<Response> {
    submit(app, Kind::Pack, None, request).await
}

/// Copy a model with each residue's predicted quality
///
/// The B-factor column holds the quality, from 0 to 100.
#[utoipa::path(
    post, path = "/v1/annotate", tag = "ranking", params(Parameters, FormatParameter),
    request_body(content(
        (ModelPart = "multipart/form-data"), (ModelText = "application/json"), (inline(Binary) = "application/octet-stream"),
    )),
    responses((status = 200, description = "The annotated model", content(
        (StructureFile = "application/json"), (String = "chemical/x-pdb"), (String = "chemical/x-mmcif"),
    )))
)]
pub async fn annotate(State(app): State<Shared>, request: Request) -> Result<Response> {
    submit(app, Kind::Annotate, None, request).await
}
