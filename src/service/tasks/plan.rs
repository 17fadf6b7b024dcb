//! Work that is ready to run, and what it is given.

use std::sync::Arc;

use axum::body::Bytes;

use super::answer::{Answer, Form};
use super::ranker_cache::RankerCache;
use crate::ranking::{BUILT_IN, Ranker};
use crate::service::lanes::Size;
use crate::service::problem::{Problem, Result};
use crate::service::shelf::{Shelf, StoredName};
use crate::service::upload::{Intake, Upload};
use crate::{Limits, Progress};

type Work = dyn Fn(&Context) -> Result<Answer> + Send + Sync;

pub struct Plan {
    pub intake: Intake,
    /// The ranker or model that the work uses.
    pub uses: Option<StoredName>,
    /// Where its answer is to be stored.
    pub stores: Option<StoredName>,
    pub form: Form,
    /// The caller's name for the job.
    pub label: Option<String>,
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
            label: None,
            at_least: Size::Small,
            work: Box::new(work),
        }
    }

    pub fn with_ranker(self, name: Option<String>) -> Self {
        let name = name.unwrap_or_else(|| "default".into());
        Self {
            uses: Some(StoredName {
                shelf: Shelf::Rankers,
                name,
            }),
            ..self
        }
    }

    pub fn in_form(self, form: impl Into<Form>) -> Self {
        Self {
            form: form.into(),
            ..self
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
    pub fn run(
        &self,
        limits: &Limits,
        rankers: &RankerCache,
        progress: &Progress,
    ) -> Result<Answer> {
        (self.plan.work)(&Context {
            task: self,
            rankers,
            upload: &self.upload,
            limits,
            progress,
        })
    }
}

/// What a plan's work is given.
pub struct Context<'a> {
    task: &'a Task,
    rankers: &'a RankerCache,
    pub upload: &'a Upload,
    pub limits: &'a Limits,
    pub progress: &'a Progress,
}

impl Context<'_> {
    /// The name of the ranker or model that the plan uses, and its file.
    pub fn used(&self) -> (&str, Option<&Bytes>) {
        let stored = self.task.plan.uses.as_ref();
        (
            stored.map_or(BUILT_IN[0], |stored| &stored.name),
            self.task.used.as_ref(),
        )
    }

    pub fn ranker(&self) -> Result<Arc<Ranker>> {
        let ranker = match self.used() {
            (name, Some(file)) => self.rankers.parse(name, file),
            (name, None) => Ranker::built_in(name)
                .ok_or_else(|| Problem::internal("a stored ranker was not fetched")),
        }?;
        ranker.load(&self.rankers.language_models, self.progress)?;
        Ok(ranker)
    }
}
