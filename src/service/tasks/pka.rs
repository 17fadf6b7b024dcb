//! The work on pKa tables, and how all of it reads its files.

use serde::Deserialize;
use utoipa::IntoParams;

use super::answer::Answer;
use super::plan::{Context, Plan};
use crate::Format;
use crate::pka::{
    self, Ensemble, FitOptions, Input, PredictOptions, ProtonateOptions, StudyOptions, TableOptions,
};
use crate::service::problem::Result;
use crate::service::query::Query;
use crate::service::shelf::{Shelf, StoredName};
use crate::service::upload::Intake;

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct FitParameters {
    /// The name to store it under, which must be free
    name: String,
}

pub fn plan_fit(query: &mut Query) -> Result<Plan> {
    let (given, options, reading): (FitParameters, FitOptions, TableOptions) =
        (query.take()?, query.take()?, query.take()?);
    let plan = on_tables(query, move |inputs, context| {
        Ok(Answer::Ensemble(Box::new(pka::fit(
            inputs,
            &reading,
            &options,
            context.limits,
            context.progress,
        )?)))
    });
    Ok(Plan {
        stores: Some(StoredName::new(Shelf::PkaModels, given.name)?),
        ..plan?
    })
}

pub fn plan_predict(query: &mut Query, name: String) -> Result<Plan> {
    let options: PredictOptions = query.take()?;
    let plan = on_tables(query, move |inputs, context| {
        let (name, file) = context.used();
        let ensemble = Ensemble::from_json(name, file.map_or(&[], |file| file), context.limits)?;
        Ok(Answer::Predictions(pka::predict(
            &ensemble,
            inputs,
            &options,
            context.limits,
            context.progress,
        )?))
    });
    Ok(Plan {
        uses: Some(StoredName {
            shelf: Shelf::PkaModels,
            name,
        }),
        ..plan?
    })
}

pub fn plan_predict_built_in(query: &mut Query) -> Result<Plan> {
    let options: PredictOptions = query.take()?;
    on_tables(query, move |inputs, context| {
        let predictions =
            pka::predict_built_in(inputs, &options, context.limits, context.progress)?;
        Ok(Answer::Predictions(predictions))
    })
}

pub fn plan_protonate(query: &mut Query) -> Result<Plan> {
    let options: ProtonateOptions = query.take()?;
    let format = query.take_format(Format::OF_STRUCTURES)?;
    let plan = on_files(move |inputs, context| {
        let wanted = format.and_then(Format::of_structure);
        let protonation =
            pka::protonate(inputs, &options, wanted, context.limits, context.progress)?;
        Ok(Answer::Protonation(Box::new(protonation)))
    });
    Ok(plan.in_form(format))
}

pub fn plan_table(query: &mut Query) -> Result<Plan> {
    let reading: TableOptions = query.take()?;
    on_tables(query, move |inputs, context| {
        Ok(Answer::Table(Box::new(pka::table(
            inputs,
            &reading,
            context.limits,
            context.progress,
        )?)))
    })
}

pub fn plan_study(query: &mut Query) -> Result<Plan> {
    let (options, reading): (StudyOptions, TableOptions) = (query.take()?, query.take()?);
    on_tables(query, move |inputs, context| {
        Ok(Answer::Study(Box::new(pka::evaluate(
            inputs,
            &reading,
            &options,
            context.limits,
            context.progress,
        )?)))
    })
}

fn on_tables(
    query: &mut Query,
    work: impl Fn(&[Input], &Context) -> Result<Answer> + Send + Sync + 'static,
) -> Result<Plan> {
    Ok(on_files(work).in_form(query.take_format(Format::OF_PKA)?))
}

fn on_files(work: impl Fn(&[Input], &Context) -> Result<Answer> + Send + Sync + 'static) -> Plan {
    Plan::new(Intake::Tables, move |context| {
        let sources = context.upload.files.iter().map(|file| {
            let method = file
                .field
                .strip_prefix("files.")
                .filter(|name| !name.is_empty());
            (method.map(str::to_owned), context.upload.source(file))
        });
        let files = pka::Files::read(sources.collect(), context.limits, context.progress)?;
        work(&files.inputs(), context)
    })
}
