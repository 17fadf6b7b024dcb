//! What a `POST` asks for. A job stores only its [`Order`], and plans it again when it runs, so a
//! job and a plain request cannot come to differ.

use std::sync::Arc;

use axum::body::Bytes;
use serde::{Deserialize, Serialize};

use super::answer::{Answer, Form};
use super::app::App;
use super::lanes::Size;
use super::problem::{Problem, Result};
use super::query::Query;
use super::routes::{evaluate, pka, pka_models, rank, rankers, structures};
use super::store::{Label, Shelf};
use super::upload::{Intake, Upload};
use crate::ranking::{BUILT_IN, Ranker};
use crate::{Limits, Progress};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, sqlx::Type, utoipa::ToSchema)]
#[serde(rename_all = "snake_case")]
#[sqlx(rename_all = "snake_case")]
#[schema(as = JobKind)]
pub enum Kind {
    Rank,
    Pack,
    Annotate,
    Train,
    Evaluate,
    PkaTable,
    PkaFit,
    PkaPredict,
    PkaEvaluate,
}

/// A request without its body.
#[derive(Clone, Debug, Serialize, sqlx::FromRow, utoipa::ToSchema)]
pub struct Order {
    pub kind: Kind,
    /// The request's query string.
    pub query: String,
    /// The pKa model that its path named.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub model: Option<String>,
}

impl Order {
    pub fn plan(&self) -> Result<Plan> {
        let mut query = Query::new(&self.query)?;
        let plan = match self.kind {
            Kind::Rank => rank::plan(&mut query),
            Kind::Pack => structures::plan_pack(&mut query),
            Kind::Annotate => structures::plan_annotate(&mut query),
            Kind::Train => rankers::plan(&mut query),
            Kind::Evaluate => evaluate::plan(&mut query),
            Kind::PkaTable => pka::plan_table(&mut query),
            Kind::PkaFit => pka_models::plan_fit(&mut query),
            Kind::PkaPredict => {
                pka_models::plan_predict(&mut query, self.model.clone().unwrap_or_default())
            }
            Kind::PkaEvaluate => pka::plan_study(&mut query),
        }?;
        query.finish().map(|()| plan)
    }
}

type Work = dyn Fn(&Context) -> Result<Answer> + Send + Sync;

pub struct Plan {
    pub intake: Intake,
    /// The ranker or model that the work uses.
    pub uses: Option<Label>,
    /// Where its answer is to be stored.
    pub stores: Option<Label>,
    pub form: Form,
    /// The smallest lane that it can belong in, however few its bytes.
    pub at_least: Size,
    pub work: Box<Work>,
}

impl Plan {
    pub fn new(
        intake: Intake,
        work: impl Fn(&Context) -> Result<Answer> + Send + Sync + 'static,
    ) -> Self {
        Self {
            intake,
            uses: None,
            stores: None,
            form: Form::default(),
            at_least: Size::Small,
            work: Box::new(work),
        }
    }

    pub fn with_ranker(self, name: Option<String>) -> Self {
        let name = name.unwrap_or_else(|| "default".into());
        Self {
            uses: Some(Label {
                shelf: Shelf::Rankers,
                name,
            }),
            ..self
        }
    }

    /// The file of the ranker or model that the work uses, unless that is built in.
    pub async fn fetch_used(&self, app: &App) -> Result<Option<Bytes>> {
        match &self.uses {
            Some(label) if !label.is_built_in() => app.store.file(label).await.map(Some),
            _ => Ok(None),
        }
    }
}

/// A plan with everything that it needs.
pub struct Task {
    pub plan: Plan,
    pub upload: Upload,
    pub used: Option<Bytes>,
}

impl Task {
    pub fn size(&self) -> Size {
        Size::of(self.upload.size()).max(self.plan.at_least)
    }

    /// Blocks: for the workers only.
    pub fn run(&self, app: &App, progress: &Progress) -> Result<Answer> {
        let answer = (self.plan.work)(&Context {
            app,
            task: self,
            upload: &self.upload,
            progress,
        })?;
        app.metrics.count(&answer);
        Ok(answer)
    }
}

/// What a plan's work is given.
pub struct Context<'a> {
    app: &'a App,
    task: &'a Task,
    pub upload: &'a Upload,
    pub progress: &'a Progress,
}

impl Context<'_> {
    pub fn limits(&self) -> &Limits {
        &self.app.limits
    }

    /// The name of the ranker or model that the plan uses, and its file.
    pub fn used(&self) -> (&str, Option<&Bytes>) {
        let label = self.task.plan.uses.as_ref();
        (
            label.map_or(BUILT_IN[0], |label| &label.name),
            self.task.used.as_ref(),
        )
    }

    pub fn ranker(&self) -> Result<Arc<Ranker>> {
        match self.used() {
            (name, Some(file)) => self.app.rankers.parse(name, file),
            (name, None) => Ranker::built_in(name)
                .ok_or_else(|| Problem::internal("a stored ranker was not fetched")),
        }
    }
}
