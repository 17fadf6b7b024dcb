//! Packing and annotating: one model in, one structure file out.

use serde::Deserialize;
use utoipa::IntoParams;

use super::answer::Answer;
use super::plan::{Context, Plan};
use crate::input::Source;
use crate::ranking;
use crate::service::problem::Result;
use crate::service::query::Query;
use crate::service::upload::Intake;
use crate::structure::StructureFormat;
use crate::{Error, Format};

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Parameters {
    /// `default`, `physics`, `esm` or a stored ranker
    ranker: Option<String>,
    /// Which model, if the file holds several: its number, or its name in a ranking
    model: Option<String>,
}

pub fn plan_pack(query: &mut Query) -> Result<Plan> {
    plan(query, |source, model, format, context| {
        Ok(Answer::Packing(ranking::pack(
            source,
            model,
            &*context.ranker()?,
            format,
            context.limits,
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
            context.limits,
            context.progress,
        )?))
    })
}

type Work = fn(&Source, Option<&str>, Option<StructureFormat>, &Context) -> Result<Answer>;

fn plan(query: &mut Query, work: Work) -> Result<Plan> {
    let given: Parameters = query.take()?;
    let format = query.take_format(Format::OF_STRUCTURES)?;
    // A body that was made for `rank` will do, too.
    let plan = Plan::new(
        Intake::Structures(&["file", "decoys"]),
        move |context| match context.upload.files.as_slice() {
            [file] => work(
                &context.upload.source(file),
                given.model.as_deref(),
                format.and_then(Format::of_structure),
                context,
            ),
            files => Err(Error::Input(format!(
                "{} files were sent; expected one, as `file`",
                files.len()
            ))
            .into()),
        },
    );
    Ok(plan.in_form(format).with_ranker(given.ranker))
}
