//! Training and evaluating rankers, on targets with known natives.

use serde::Deserialize;
use utoipa::IntoParams;

use super::answer::Answer;
use super::plan::{Context, Plan};
use crate::Format;
use crate::input::Source;
use crate::learn::{self, EvaluateOptions, TrainOptions};
use crate::service::lanes::Size;
use crate::service::problem::Result;
use crate::service::query::Query;
use crate::service::shelf::{Shelf, StoredName};
use crate::service::upload::Intake;

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct TrainParameters {
    /// The name to store it under, which must be free
    name: String,
    /// The ranker to start from: `default`, `physics`, `esm` or a stored one
    from: Option<String>,
}

pub fn plan_train(query: &mut Query) -> Result<Plan> {
    let (given, options): (TrainParameters, TrainOptions) = (query.take()?, query.take()?);
    let plan = on_targets(query, move |targets, context| {
        let ranker = learn::train(
            targets,
            &*context.ranker()?,
            &options,
            context.limits,
            context.progress,
        )?;
        Ok(Answer::Ranker(Box::new(ranker)))
    });
    Ok(Plan {
        stores: Some(StoredName::new(Shelf::Rankers, given.name)?),
        ..plan?
    }
    .with_ranker(given.from))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct EvaluateParameters {
    /// `default`, `physics`, `esm` or a stored ranker
    ranker: Option<String>,
}

pub fn plan_evaluate(query: &mut Query) -> Result<Plan> {
    let (given, options): (EvaluateParameters, EvaluateOptions) = (query.take()?, query.take()?);
    let plan = on_targets(query, move |targets, context| {
        let evaluation = learn::evaluate(
            targets,
            &*context.ranker()?,
            &options,
            context.limits,
            context.progress,
        )?;
        Ok(Answer::Evaluation(Box::new(evaluation)))
    });
    Ok(plan?.with_ranker(given.ranker))
}

/// What evaluating and training share.
fn on_targets(
    query: &mut Query,
    work: impl Fn(&[Source], &Context) -> Result<Answer> + Send + Sync + 'static,
) -> Result<Plan> {
    query.take_format(&[Format::Json])?;
    let plan = Plan::new(Intake::Structures(&["targets"]), move |context| {
        let targets: Vec<Source> = context
            .upload
            .files
            .iter()
            .map(|file| context.upload.source(file))
            .collect();
        work(&targets, context)
    });
    Ok(Plan {
        at_least: Size::Medium,
        ..plan
    })
}
