//! `/v1/pack` and `/v1/annotate`: one model in, one structure file out.

use axum::extract::{Request, State};
use axum::response::Response;
use serde::Deserialize;
use utoipa::{IntoParams, ToSchema};

use super::bodies::{Binary, ModelPart, ModelText};
use crate::Error;
use crate::input::Source;
use crate::ranking::{self, Packing, StructureFile, StructureFormat};
use crate::service::answer::{Answer, Form, Format};
use crate::service::app::Shared;
use crate::service::plan::{Context, Kind, Plan};
use crate::service::problem::Result;
use crate::service::query::Query;
use crate::service::submit::submit;
use crate::service::upload::Intake;

#[derive(Clone, Copy, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum Style {
    Pdb,
    #[serde(alias = "mmcif")]
    Cif,
    Json,
}

impl From<Style> for Format {
    fn from(style: Style) -> Self {
        [Self::Pdb, Self::Cif, Self::Json][style as usize]
    }
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Parameters {
    /// `default`, `physics` or a stored ranker
    ranker: Option<String>,
    /// Which model, if the file holds several: its number, or its name in a ranking
    model: Option<String>,
    /// By default, that of the input. `json` has the file in `content`
    #[param(inline)]
    format: Option<Style>,
}

/// Build a model's most probable side chains
///
/// The B-factor column holds each side chain's probability, from 0 to 100.
#[utoipa::path(
    post, path = "/v1/pack", tag = "ranking", params(Parameters),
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
    post, path = "/v1/annotate", tag = "ranking", params(Parameters),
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

pub fn plan_pack(query: &mut Query) -> Result<Plan> {
    plan(query, |source, model, format, context| {
        Ok(Answer::Packing(ranking::pack(
            source,
            model,
            &*context.ranker()?,
            format,
            context.limits(),
            context.progress,
        )?))
    })
}

pub fn plan_annotate(query: &mut Query) -> Result<Plan> {
    plan(query, |source, model, format, context| {
        Ok(Answer::Structure(ranking::annotate(
            source,
            model,
            &*context.ranker()?,
            format,
            context.limits(),
            context.progress,
        )?))
    })
}

type Work = fn(&Source, Option<&str>, Option<StructureFormat>, &Context) -> Result<Answer>;

fn plan(query: &mut Query, work: Work) -> Result<Plan> {
    let given: Parameters = query.take()?;
    let format = given.format.map(Format::from);
    // A body that was made for `rank` will do, too.
    let plan = Plan::new(
        Intake::Structures(&["file", "decoys"]),
        move |context| match context.upload.parts.as_slice() {
            [part] => work(
                &context.upload.source(part),
                given.model.as_deref(),
                format.and_then(Format::of_structure),
                context,
            ),
            parts => Err(Error::Input(format!(
                "{} files were sent; expected one, as `file`",
                parts.len()
            ))
            .into()),
        },
    );
    Ok(Plan {
        form: Form {
            format,
            target: None,
        },
        ..plan
    }
    .with_ranker(given.ranker))
}
