//! `/v1/evaluate`

use axum::extract::{Request, State};
use axum::response::Response;
use serde::Deserialize;
use utoipa::{IntoParams, ToSchema};

use super::bodies::{Binary, TargetParts, TargetTexts};
use crate::input::Source;
use crate::learn::{EvaluateOptions, Evaluation};
use crate::service::answer::Answer;
use crate::service::app::Shared;
use crate::service::lanes::Size;
use crate::service::plan::{Context, Kind, Plan};
use crate::service::problem::Result;
use crate::service::query::Query;
use crate::service::submit::submit;
use crate::service::upload::Intake;

/// The one `format` that the command and the service have in common.
#[derive(Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
enum OnlyJson {
    Json,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct JsonFormat {
    #[param(inline)]
    #[serde(rename = "format")]
    _format: Option<OnlyJson>,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Parameters {
    /// `default`, `physics` or a stored ranker
    ranker: Option<String>,
}

/// Measure a ranker on targets with known natives
#[utoipa::path(
    post, path = "/v1/evaluate", tag = "rankers", params(Parameters, EvaluateOptions, JsonFormat),
    request_body(content(
        (TargetParts = "multipart/form-data"), (TargetTexts = "application/json"), (inline(Binary) = "application/octet-stream"),
    )),
    responses((status = 200, description = "Accuracy for each target, and on average", body = Evaluation))
)]
pub async fn evaluate(State(app): State<Shared>, request: Request) -> Result<Response> {
    submit(app, Kind::Evaluate, None, request).await
}

pub fn plan(query: &mut Query) -> Result<Plan> {
    let (given, options): (Parameters, EvaluateOptions) = (query.take()?, query.take()?);
    let plan = on_targets(query, move |targets, context| {
        let evaluation = crate::learn::evaluate(
            targets,
            &*context.ranker()?,
            &options,
            context.limits(),
            context.progress,
        )?;
        Ok(Answer::Evaluation(Box::new(evaluation)))
    });
    Ok(plan?.with_ranker(given.ranker))
}

/// What evaluating and training share.
pub fn on_targets(
    query: &mut Query,
    work: impl Fn(&[Source], &Context) -> Result<Answer> + Send + Sync + 'static,
) -> Result<Plan> {
    query.take::<JsonFormat>()?;
    let plan = Plan::new(Intake::Structures(&["targets"]), move |context| {
        let targets: Vec<Source> = context
            .upload
            .parts
            .iter()
            .map(|part| context.upload.source(part))
            .collect();
        work(&targets, context)
    });
    Ok(Plan {
        at_least: Size::Medium,
        ..plan
    })
}
