//! `/v1/rank`

use axum::extract::{Request, State};
use axum::response::Response;
use serde::Deserialize;
use utoipa::IntoParams;

use super::bodies::{Binary, DecoyParts, DecoyTexts};
use crate::Error;
use crate::ranking::{self, RankInput, RankOptions, Ranking, StructureFormat};
use crate::service::answer::{Answer, Form};
use crate::service::app::Shared;
use crate::service::plan::{Context, Kind, Plan};
use crate::service::problem::{Problem, Result};
use crate::service::query::Query;
use crate::service::submit::submit;
use crate::service::upload::Intake;

const INTAKE: Intake = Intake::Structures(&["decoys", "native", "sequence"]);

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Parameters {
    /// `default`, `physics` or a stored ranker
    ranker: Option<String>,
    /// The target's sequence, unless the body has it [default: inferred from the models]
    sequence: Option<String>,
    #[param(inline)]
    format: Option<ranking::Format>,
    /// The target's name, for CASP's header
    target: Option<String>,
}

/// Rank the models of one protein
///
/// Best first; a lower `score` is better. A model that cannot be used is listed under `rejected`,
/// and the others are still ranked.
#[utoipa::path(
    post, path = "/v1/rank", tag = "ranking", params(Parameters, RankOptions),
    request_body(content(
        (DecoyParts = "multipart/form-data"), (DecoyTexts = "application/json"), (inline(Binary) = "application/octet-stream"),
    )),
    responses((status = 200, description = "The ranking", content(
        (Ranking = "application/json"), (String = "text/tab-separated-values"), (String = "text/plain"),
    )))
)]
pub async fn rank(State(app): State<Shared>, request: Request) -> Result<Response> {
    submit(app, Kind::Rank, None, request).await
}

pub fn plan(query: &mut Query) -> Result<Plan> {
    let (given, options): (Parameters, RankOptions) = (query.take()?, query.take()?);
    let plan = Plan::new(INTAKE, move |context| {
        let input = input(context, given.sequence.as_deref())?;
        Ok(Answer::Ranking(ranking::rank(
            &input,
            &*context.ranker()?,
            &options,
            context.limits(),
            context.progress,
        )?))
    });
    let form = Form {
        format: given.format.map(Into::into),
        target: given.target,
    };
    Ok(Plan { form, ..plan }.with_ranker(given.ranker))
}

/// Looks at one model of the ranking that `query` asked for.
pub fn plan_inspection(
    query: &mut Query,
    model: String,
    format: Option<StructureFormat>,
) -> Result<Plan> {
    let (given, options): (Parameters, RankOptions) = (query.take()?, query.take()?);
    let plan = Plan::new(INTAKE, move |context| {
        let input = input(context, given.sequence.as_deref())?;
        let found = ranking::inspect(
            &input,
            &model,
            &*context.ranker()?,
            &options,
            format,
            context.limits(),
            context.progress,
        )?;
        found
            .map(|found| Answer::Inspection(Box::new(found)))
            .ok_or_else(|| Problem::not_found(format_args!("the ranking has no model {model:?}")))
    });
    Ok(plan.with_ranker(given.ranker))
}

fn input(context: &Context, sequence: Option<&str>) -> Result<RankInput> {
    let mut input = RankInput {
        sequence: sequence.map(str::to_owned),
        ..RankInput::default()
    };
    for part in &context.upload.parts {
        let is_repeated = match part.field.as_str() {
            // A form sends the fields that were left blank, too.
            "native" | "sequence" if part.size() == 0 && part.is_unnamed() => false,
            "native" => input.native.replace(context.upload.source(part)).is_some(),
            "sequence" => {
                context
                    .limits()
                    .check_line_bytes(part.size(), "the sequence's size in bytes")?;
                let text = crate::text::decode(&context.upload.bytes(part)?).into_owned();
                input.sequence.replace(text).is_some()
            }
            _ => {
                input.decoys.push(context.upload.source(part));
                false
            }
        };
        if is_repeated {
            return Err(Error::Usage(format!("`{}` is given more than once", part.field)).into());
        }
    }
    Ok(input)
}
