//! What a `POST` asks for. A job stores only its [`Order`], and plans it again when it runs, so a
//! job and a plain request cannot come to differ.

use serde::{Deserialize, Serialize};

use super::plan::Plan;
use super::{learn, pka, rank, structures};
use crate::service::problem::{Problem, Result};
use crate::service::query::Query;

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
    PkaProtonate,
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
            Kind::Train => learn::plan_train(&mut query),
            Kind::Evaluate => learn::plan_evaluate(&mut query),
            Kind::PkaTable => pka::plan_table(&mut query),
            Kind::PkaFit => pka::plan_fit(&mut query),
            Kind::PkaPredict => match self.model.clone() {
                Some(name) => pka::plan_predict(&mut query, name),
                None => pka::plan_predict_built_in(&mut query),
            },
            Kind::PkaProtonate => pka::plan_protonate(&mut query),
            Kind::PkaEvaluate => pka::plan_study(&mut query),
        }?;
        let label = query.take::<LabelParameter>()?.checked()?;
        query.finish().map(|()| Plan { label, ..plan })
    }
}

/// Every kind of work takes it.
#[derive(Deserialize, utoipa::IntoParams)]
#[into_params(parameter_in = Query)]
pub struct LabelParameter {
    /// Your own name for the job, by which `GET /v1/jobs` can find it
    #[param(max_length = 200)]
    label: Option<String>,
}

impl LabelParameter {
    fn checked(self) -> Result<Option<String>> {
        match self.label {
            Some(label) if label.chars().count() > 200 || label.contains(char::is_control) => Err(
                Problem::bad_request("a `label` is one line of up to 200 characters"),
            ),
            label => Ok(label.filter(|label| !label.is_empty())),
        }
    }
}
