//! `evaluate`: the study of Gosink et al. on any table. Each contestant learns from a random
//! half of the sites and is scored on the other half, over and over.

mod budget;
mod comparison;
mod conclusion;
mod contestant;
mod options;
mod report;
mod splits;
mod trial;

pub use comparison::Comparison;
pub use contestant::Kind;
pub use options::StudyOptions;
pub use report::{Budget, HeldOut, Outcome, Study};

use super::estimator::Training;
use super::{Input, TableOptions};
use crate::{Error, Limits, Progress, Result};
use splits::Splits;

/// Cross-validates the estimators, the methods and the classical rivals.
pub fn evaluate(
    inputs: &[Input],
    reading: &TableOptions,
    options: &StudyOptions,
    limits: &Limits,
    progress: &Progress,
) -> Result<Study> {
    if options.splits == 0 {
        return Err(Error::Usage("`splits` must be at least 1".into()));
    }
    limits.check_splits(options.splits as u64, "the number of splits")?;
    let training = Training::read(inputs, reading, options.group.as_deref(), limits, progress)?;
    let (classes, costs) = (
        options.classes(&training, limits)?,
        options.costs(&training)?,
    );
    let splits = Splits::new(&training, options)?;

    let contestants = contestant::field(&training, options.estimator, &classes);
    progress.start("splits", options.splits);
    let record = trial::run(&training, &contestants, &splits, progress)?;
    if record.scores[0].rmse.iter().all(Option::is_none) {
        return Err(Error::Input(format!(
            "no half of {} has the three complete rows that `bic` needs. Choose `methods`, or use the `default` estimator.",
            training.table.name(),
        )));
    }
    let budgets = match costs {
        Some(costs) => budget::frontier(&training, options.estimator, &costs, &splits, progress)?,
        None => Vec::new(),
    };
    let per_split = &record.scores[0].rmse;
    let (dispensable, change) =
        conclusion::dispensable(&training, options.estimator, &splits, per_split, progress)?;
    let mut study = Study::new(&training, options, &contestants, record, budgets);
    study.dispensable = training.method_names(&dispensable);
    study.conclusion = conclusion::in_words(&study, change);
    Ok(study)
}
