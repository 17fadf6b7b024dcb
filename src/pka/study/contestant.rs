//! The ways of predicting a pKa that a study compares.

use serde::Serialize;

use super::options::Class;
use crate::bma::Selection;
use crate::pka::Estimator;
use crate::pka::estimator::{Data, Training};
use crate::pka::name::NULL_MODEL;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
#[cfg_attr(feature = "server", schema(as = ContestantKind))]
pub enum Kind {
    Estimator,
    Method,
    Baseline,
    ClassPooled,
    ClassEnsemble,
    Regression,
}

impl Kind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Estimator => "estimator",
            Self::Method => "method",
            Self::Baseline => "baseline",
            Self::ClassPooled => "class_pooled",
            Self::ClassEnsemble => "class_ensemble",
            Self::Regression => "regression",
        }
    }
}

pub struct Contestant {
    pub name: String,
    pub kind: Kind,
    pub methods: Vec<usize>,
    pub rule: Rule,
}

impl Contestant {
    /// How many sites it is scored on.
    pub fn sites(&self, data: &Data) -> usize {
        let has_method = |&row: &usize| {
            self.methods
                .iter()
                .any(|&of| !data.methods[of][row].is_nan())
        };
        match &self.rule {
            Rule::Fixed(values) => values.iter().filter(|pka| !pka.is_nan()).count(),
            Rule::TrainingMean => data.types.len(),
            _ => (0..data.types.len()).filter(has_method).count(),
        }
    }
}

pub enum Rule {
    /// An estimator, on the contestant's methods.
    Average(Estimator),
    /// Each of its methods as it stands, with their errors pooled.
    Pooled,
    /// Values that need no training.
    Fixed(Vec<f64>),
    TrainingMean,
    Regression(Selection),
}

const REGRESSIONS: [(&str, Selection); 5] = [
    ("forward", Selection::Forward),
    ("backward", Selection::Backward),
    ("stepwise", Selection::Stepwise),
    ("cp", Selection::Cp),
    ("least_squares", Selection::LeastSquares),
];

/// Everyone, with the `reference` first.
pub fn field(training: &Training, reference: Estimator, classes: &[Class]) -> Vec<Contestant> {
    let (table, data) = (&training.table, training.data());
    let all: Vec<usize> = (0..table.methods.len()).collect();
    let mut field = Vec::new();
    let mut enter = |name: &str, kind, methods: &[usize], rule| {
        field.push(Contestant {
            name: name.to_owned(),
            kind,
            methods: methods.to_vec(),
            rule,
        })
    };
    let other = if reference == Estimator::Default {
        Estimator::Bic
    } else {
        Estimator::Default
    };
    for estimator in [reference, other] {
        enter(
            estimator.name(),
            Kind::Estimator,
            &all,
            Rule::Average(estimator),
        );
    }
    for (method, column) in table.methods.iter().enumerate() {
        enter(&column.name, Kind::Method, &[method], Rule::Pooled);
    }
    let null_model = table.null_model();
    if table.method(NULL_MODEL).is_none() && null_model.iter().any(|value| !value.is_nan()) {
        enter(NULL_MODEL, Kind::Baseline, &[], Rule::Fixed(null_model));
    }
    enter("training_mean", Kind::Baseline, &[], Rule::TrainingMean);
    let mean = |row: usize| {
        table
            .methods
            .iter()
            .filter_map(|column| column.get(row))
            .sum::<f64>()
            / data.present(row) as f64
    };
    enter(
        "plain_mean",
        Kind::Baseline,
        &all,
        Rule::Fixed((0..table.sites.len()).map(mean).collect()),
    );
    for class in classes {
        enter(
            &format!("{} (pooled)", class.name),
            Kind::ClassPooled,
            &class.methods,
            Rule::Pooled,
        );
        enter(
            &format!("{} (ensemble)", class.name),
            Kind::ClassEnsemble,
            &class.methods,
            Rule::Average(reference),
        );
    }
    for (name, selection) in REGRESSIONS {
        enter(name, Kind::Regression, &all, Rule::Regression(selection));
    }
    field
}
