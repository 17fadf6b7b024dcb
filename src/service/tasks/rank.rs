//! Ranking the models of one target, and looking at one of them afterwards.

use serde::Deserialize;
use utoipa::IntoParams;

use super::answer::{Answer, Form};
use super::plan::{Context, Plan};
use crate::ranking::{self, RankInput, RankOptions};
use crate::service::problem::{Problem, Result};
use crate::service::query::Query;
use crate::service::upload::Intake;
use crate::{Error, Format};

const INTAKE: Intake = Intake::Structures(&["decoys", "native", "sequence"]);

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Parameters {
    /// `default`, `physics`, `esm` or a stored ranker
    ranker: Option<String>,
    /// The target's sequence, unless the body has it [default: inferred from the models]
    sequence: Option<String>,
    /// The target's name, for CASP's header
    target: Option<String>,
}

pub fn plan(query: &mut Query) -> Result<Plan> {
    let (given, options): (Parameters, RankOptions) = (query.take()?, query.take()?);
    let plan = Plan::new(INTAKE, move |context| {
        let input = input(context, given.sequence.as_deref())?;
        let (ranker, limits, progress) = (context.ranker()?, context.limits, context.progress);
        Ok(match options.each {
            true => Answer::Rankings(ranking::rank_each(
                &input, &ranker, &options, limits, progress,
            )?),
            false => Answer::Ranking(ranking::rank(&input, &ranker, &options, limits, progress)?),
        })
    });
    let form = Form {
        format: query.take_format(Format::OF_RANKINGS)?,
        target: given.target,
    };
    Ok(plan.in_form(form).with_ranker(given.ranker))
}

/// The answer to `query` again, from its JSON.
pub fn reread(query: &str, json: &[u8]) -> Result<Answer> {
    Ok(match Query::new(query)?.take::<RankOptions>()?.each {
        true => Answer::Rankings(serde_json::from_slice(json)?),
        false => Answer::Ranking(serde_json::from_slice(json)?),
    })
}

/// Looks at one model of the ranking that `query` asked for; with `each`, of that of `target`.
pub fn plan_inspection(
    query: &mut Query,
    target: Option<String>,
    model: String,
    format: Option<Format>,
) -> Result<Plan> {
    let (given, options): (Parameters, RankOptions) = (query.take()?, query.take()?);
    if options.each != target.is_some() {
        return Err(Problem::bad_request(
            "`target` names one of the targets of a job with `each`, which needs it",
        ));
    }
    let model = target.map_or(model.clone(), |target| format!("{target}/{model}"));
    let plan = Plan::new(INTAKE, move |context| {
        let input = input(context, given.sequence.as_deref())?;
        let found = ranking::inspect(
            &input,
            &model,
            &*context.ranker()?,
            &options,
            format.and_then(Format::of_structure),
            context.limits,
            context.progress,
        )?;
        found
            .map(|found| Answer::Inspection(Box::new(found)))
            .ok_or_else(|| Problem::not_found(format_args!("the ranking has no model {model:?}")))
    });
    Ok(plan.in_form(format).with_ranker(given.ranker))
}

fn input(context: &Context, sequence: Option<&str>) -> Result<RankInput> {
    let mut input = RankInput {
        sequence: sequence.map(str::to_owned),
        ..RankInput::default()
    };
    for file in &context.upload.files {
        let is_repeated = match file.field.as_str() {
            // A form sends the fields that were left blank, too.
            "native" | "sequence" if file.size() == 0 && file.is_unnamed() => false,
            "native" => input.native.replace(context.upload.source(file)).is_some(),
            "sequence" => {
                context
                    .limits
                    .check_line_bytes(file.size(), "the sequence's size in bytes")?;
                let text = crate::text::decode(&context.upload.bytes(file)?).into_owned();
                input.sequence.replace(text).is_some()
            }
            _ => {
                input.decoys.push(context.upload.source(file));
                false
            }
        };
        if is_repeated {
            return Err(Error::Usage(format!("`{}` is given more than once", file.field)).into());
        }
    }
    Ok(input)
}
