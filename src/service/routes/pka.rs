//! `/v1/pka/table` and `/v1/pka/evaluate`, and how every pKa route reads its files.

use axum::extract::{Request, State};
use axum::response::Response;
use serde::Deserialize;
use utoipa::{IntoParams, ToSchema};

use super::bodies::{Binary, Rows, TableParts};
use crate::pka::{self, Input, Joined, Study, StudyOptions, TableOptions};
use crate::service::answer::{Answer, Form, Format};
use crate::service::app::Shared;
use crate::service::plan::{Context, Kind, Plan};
use crate::service::problem::Result;
use crate::service::query::Query;
use crate::service::submit::submit;
use crate::service::upload::Intake;

#[derive(Clone, Copy, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
enum Style {
    Json,
    Csv,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct TableFormat {
    #[param(inline)]
    format: Option<Style>,
}

/// Join predictors' output files and measurements into one table
#[utoipa::path(
    post, path = "/v1/pka/table", tag = "pka", params(TableOptions, TableFormat),
    request_body(content(
        (TableParts = "multipart/form-data"), (Rows = "application/json"), (inline(Binary) = "application/octet-stream"),
    )),
    responses((status = 200, description = "The table, and how each file was read", content((Joined = "application/json"), (String = "text/csv"))))
)]
pub async fn pka_table(State(app): State<Shared>, request: Request) -> Result<Response> {
    submit(app, Kind::PkaTable, None, request).await
}

/// Compare the estimators, the methods and classical regressions over random half splits
#[utoipa::path(
    post, path = "/v1/pka/evaluate", tag = "pka", params(StudyOptions, TableOptions, TableFormat),
    request_body(content(
        (TableParts = "multipart/form-data"), (Rows = "application/json"), (inline(Binary) = "application/octet-stream"),
    )),
    responses((status = 200, description = "The study", content((Study = "application/json"), (String = "text/csv"))))
)]
pub async fn pka_evaluate(State(app): State<Shared>, request: Request) -> Result<Response> {
    submit(app, Kind::PkaEvaluate, None, request).await
}

pub fn plan_table(query: &mut Query) -> Result<Plan> {
    let reading: TableOptions = query.take()?;
    on_tables(query, move |inputs, context| {
        Ok(Answer::Table(Box::new(pka::table(
            inputs,
            &reading,
            context.limits(),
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
            context.limits(),
            context.progress,
        )?)))
    })
}

pub fn on_tables(
    query: &mut Query,
    work: impl Fn(&[Input], &Context) -> Result<Answer> + Send + Sync + 'static,
) -> Result<Plan> {
    let format = query
        .take::<TableFormat>()?
        .format
        .map(|style| [Format::Json, Format::Csv][style as usize]);
    let plan = Plan::new(Intake::Tables, move |context| {
        let parts = &context.upload.parts;
        let contents: Vec<_> = parts
            .iter()
            .map(|part| context.upload.bytes(part))
            .collect::<Result<_, _>>()?;
        let inputs = parts.iter().zip(&contents).map(|(part, bytes)| Input {
            name: &part.name,
            method: part
                .field
                .strip_prefix("files.")
                .filter(|name| !name.is_empty()),
            bytes,
        });
        work(&inputs.collect::<Vec<_>>(), context)
    });
    Ok(Plan {
        form: Form {
            format,
            target: None,
        },
        ..plan
    })
}
