//! Learning a ranker from targets with known natives.

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::score::Scored;
use super::targets::{self, Example, Target};
use super::train_readout::{self, Row};
use super::{Loss, Optimiser, Ranker, RankerFile, Scoring, Truth, train_field};
use crate::error::Rejected;
use crate::structure::Source;
use crate::{Error, Limits, Progress, Result};

#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    clap::ValueEnum,
    Serialize,
    Deserialize,
    utoipa::ToSchema,
)]
#[serde(rename_all = "kebab-case")]
#[schema(as = TrainedWeights)]
pub enum Fit {
    /// The weights that combine BP's results
    #[default]
    Readout,
    /// The weights inside BP, as in the paper
    Field,
    /// The field, then the read-out
    Both,
}

#[derive(Clone, Debug, Default, clap::Args, Serialize, Deserialize, utoipa::IntoParams)]
#[serde(default)]
#[into_params(parameter_in = Query)]
pub struct TrainOptions {
    /// The list-wise loss
    #[arg(long, value_enum, default_value_t)]
    #[param(inline)]
    pub loss: Loss,
    /// What makes one decoy better than another
    #[arg(long, value_enum, default_value_t)]
    #[param(inline)]
    pub truth: Truth,
    /// Which weights to learn
    #[arg(long, value_enum, default_value_t)]
    #[param(inline)]
    pub fit: Fit,
    /// How the loss is minimised
    #[arg(long, value_enum, default_value_t)]
    #[param(inline)]
    pub optimiser: Optimiser,
}

/// What a ranker was trained on, and how.
#[derive(Clone, Debug, Serialize, Deserialize, utoipa::ToSchema)]
pub struct Training {
    /// The name of the starting ranker.
    pub from: String,
    pub loss: Loss,
    pub truth: Truth,
    pub fit: Fit,
    pub optimiser: Optimiser,
    pub targets: Vec<String>,
    pub decoys: usize,
    pub skipped: Vec<Rejected>,
    /// The mean loss per target, prior included, after each evaluation: the field's, then the read-out's.
    pub loss_curve: Vec<f64>,
}

pub fn train(
    sources: &[Source],
    from: &Ranker,
    options: &TrainOptions,
    limits: &Limits,
    progress: &Progress,
) -> Result<Ranker> {
    if options.fit != Fit::Readout && from.scoring().network.is_some() {
        return Err(Error::Usage(format!(
            "the networks of {} were trained on its field, so only its read-out can be refitted; start from `physics` to fit a field",
            from.name()
        )));
    }
    let (targets, skipped) = targets::load(sources, from, limits, progress)?;
    let (scoring, loss_curve) = learn(&targets, from, options, limits, progress)?;
    let training = Training {
        from: from.name().to_owned(),
        loss: options.loss,
        truth: options.truth,
        fit: options.fit,
        optimiser: options.optimiser,
        decoys: targets.iter().map(|target| target.list(false).len()).sum(),
        targets: targets.into_iter().map(|target| target.name).collect(),
        skipped,
        loss_curve,
    };
    Ranker::new(
        "trained",
        RankerFile::new(scoring, from.file().packing, Some(training)),
    )
}

fn learn(
    targets: &[Target],
    from: &Ranker,
    options: &TrainOptions,
    limits: &Limits,
    progress: &Progress,
) -> Result<(Scoring, Vec<f64>)> {
    let (mut scoring, mut curve) = (from.scoring().clone(), Vec::new());
    let with_native = options.truth.lists_native();
    let mut rescored: Option<Vec<Vec<Scored>>> = None;
    if options.fit != Fit::Readout {
        let start = scoring.field.weights.to_array();
        let mut lists = train_field::lists(
            targets,
            from,
            options.truth,
            limits.table_bytes as usize,
            progress,
        )?;
        let mut lists: Vec<_> = lists
            .iter_mut()
            .map(|list| &mut list[usize::from(!with_native)..])
            .collect();
        let found = train_field::fit(
            &mut lists,
            &start,
            options.loss,
            options.optimiser,
            progress,
        )?;
        scoring.field.weights = scoring
            .field
            .weights
            .with(train_field::weights_at(&start, &found.point));
        curve = found.curve;
        let ranker = Ranker::new(
            from.name(),
            RankerFile::new(scoring.clone(), from.file().packing, None),
        )?;
        let assess = |example: &Example| {
            progress.check().map(|()| {
                ranker
                    .assess(&example.placed.backbone)
                    .expect("it was scored before")
            })
        };
        rescored = Some(
            targets
                .par_iter()
                .map(|target| target.list(with_native).par_iter().map(assess).collect())
                .collect::<Result<_>>()?,
        );
    }
    let mut lists: Vec<Vec<(&Example, &Scored)>> = targets
        .iter()
        .map(|target| {
            target
                .list(with_native)
                .iter()
                .map(|example| (example, &example.scored))
                .collect()
        })
        .collect();
    for (entry, scored) in lists
        .iter_mut()
        .flatten()
        .zip(rescored.iter().flatten().flatten())
    {
        entry.1 = scored;
    }
    progress.start("read-out", 0);
    curve.extend(fit_readout(&mut scoring, &lists, options)?);
    Ok((scoring, curve))
}

/// Fits the read-out, prices the faults, and then sets the scale; returns the loss curve.
pub(super) fn fit_readout(
    scoring: &mut Scoring,
    lists: &[Vec<(&Example, &Scored)>],
    options: &TrainOptions,
) -> Result<Vec<f64>> {
    let rows = |scoring: &Scoring, ideal: &dyn Fn(&Example) -> f64| -> Vec<Vec<Row>> {
        let row = |&(example, scored): &(&Example, &Scored)| {
            let share = (example.placed.target_length as f64).recip();
            Row {
                start: share * scoring.cost(&example.placed, &scored.total),
                features: scored.total.times(share),
                ideal: ideal(example),
            }
        };
        lists
            .iter()
            .map(|list| list.iter().map(row).collect())
            .collect()
    };
    let ideal = |example: &Example| options.truth.ideal_score(&example.similarity);
    let found = train_readout::fit(
        &rows(scoring, &ideal),
        options.loss,
        options.optimiser,
        options.fit != Fit::Field,
    )?;
    scoring.length_exponent = 1.0;
    scoring.rescale(found.scale);
    scoring.readout = scoring.readout.plus(1.0, &found.change);
    scoring.price_faults(lists.iter().flatten().flat_map(|entry| &entry.1.residues));
    // `probability` is that of being the very best, so the scale is fitted to just that.
    let sharp = rows(scoring, &|example| 1e4 * ideal(example));
    scoring.rescale(train_readout::fit(&sharp, Loss::CrossEntropy, Optimiser::Lbfgs, false)?.scale);
    Ok(found.curve)
}
