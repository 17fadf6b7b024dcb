//! Learning a ranker from targets with known natives.

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::targets::{self, Example, Target};
use super::targets::{Conditions, Ground};
use super::train_field;
use super::train_readout::{self, List, Row};
use crate::error::Rejected;
use crate::input::Source;
use crate::ranking::ConfidenceUse;
use crate::ranking::{Features, Loss, Optimiser, Ranker, RankerFile, Scoring, Truth};
use crate::ranking::{Fit, Training};
use crate::structure::Partners;
use crate::{Error, Limits, Progress, Result};

/// What finding the native counts for, beside ordering the decoys. With much more, a ranker learns
/// to spot crystals and little else.
const NATIVE_WEIGHT: f64 = 0.05;
/// How firmly the read-out is held to an untrained start, in targets' worth of loss. Less fits
/// the training generators better, and a held-out one worse.
const STIFFNESS: f64 = 8.0;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[cfg_attr(feature = "server", derive(utoipa::IntoParams))]
#[serde(default)]
#[cfg_attr(feature = "server", into_params(parameter_in = Query))]
pub struct TrainOptions {
    /// The list-wise loss
    #[cfg_attr(feature = "cli", arg(long, value_enum, default_value_t))]
    #[cfg_attr(feature = "server", param(inline))]
    pub loss: Loss,
    /// What makes one decoy better than another [default: dockq if there is a complex, or else gdt-ts]
    #[cfg_attr(feature = "cli", arg(long, value_enum))]
    #[cfg_attr(feature = "server", param(inline))]
    pub truth: Option<Truth>,
    /// Which weights to learn
    #[cfg_attr(feature = "cli", arg(long, value_enum, default_value_t))]
    #[cfg_attr(feature = "server", param(inline))]
    pub fit: Fit,
    /// How the loss is minimised
    #[cfg_attr(feature = "cli", arg(long, value_enum, default_value_t))]
    #[cfg_attr(feature = "server", param(inline))]
    pub optimiser: Optimiser,
    /// The interface that decides in a complex, by the decoys' chain names, such as HL:A
    #[cfg_attr(feature = "cli", arg(long, value_name = "CHAINS:CHAINS"))]
    #[cfg_attr(feature = "server", param(value_type = Option<String>, pattern = "^[^:]+:[^:]+$"))]
    pub partners: Option<Partners>,
    /// Whether the predictor's own confidence may inform the scores
    #[cfg_attr(feature = "cli", arg(long, value_enum, default_value_t))]
    #[cfg_attr(feature = "server", param(inline))]
    pub confidence: ConfidenceUse,
}

impl Training {
    pub(crate) fn new(
        from: &str,
        options: &TrainOptions,
        truth: Truth,
        targets: &[Target],
        skipped: Vec<Rejected>,
        loss_curve: Vec<f64>,
    ) -> Self {
        let TrainOptions {
            loss,
            fit,
            optimiser,
            ..
        } = *options;
        let decoys = targets.iter().map(|target| target.list(false).len()).sum();
        let targets = targets.iter().map(|target| target.name.clone()).collect();
        Self {
            from: from.to_owned(),
            loss,
            truth,
            fit,
            optimiser,
            targets,
            decoys,
            skipped,
            loss_curve,
        }
    }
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
    let conditions = Conditions {
        ground: Ground::Native,
        partners: options.partners.as_ref(),
        confidence: options.confidence,
    };
    let (mut targets, skipped) = targets::load(sources, from, &conditions, limits, progress)?;
    let has_complex = targets
        .iter()
        .any(|target| target.examples[0].similarity.docking.is_some());
    let truth = options.truth.unwrap_or(if has_complex {
        Truth::Dockq
    } else {
        Truth::GdtTs
    });
    let (mut scoring, mut curve, packer) =
        (from.scoring().clone(), Vec::new(), from.file().packing);
    if options.fit != Fit::Readout {
        curve = fit_field(
            &mut scoring,
            &targets,
            from,
            options,
            truth,
            limits,
            progress,
        )?;
        let ranker = Ranker::new(from.name(), RankerFile::new(scoring.clone(), packer, None))?;
        targets
            .par_iter_mut()
            .flat_map(|target| &mut target.examples)
            .try_for_each(|example| {
                example.scored = ranker
                    .assess_placed(
                        &example.placed,
                        None,
                        &Default::default(),
                        example.partners.as_ref(),
                    )
                    .expect("it was scored before");
                progress.check()
            })?;
    }
    progress.start("read-out", 0);
    if options.fit != Fit::Field {
        saturate_clashes(&mut scoring, &mut targets);
    }
    // A ranker is trusted, against the new targets, by how many it has already learned from.
    let stiffness = STIFFNESS
        + 0.1
            * from
                .file()
                .training
                .as_ref()
                .map_or(0, |training| training.targets.len()) as f64;
    curve.extend(fit_readout(
        &mut scoring,
        &Vec::from_iter(&targets),
        options,
        truth,
        stiffness,
    )?);
    Ranker::new(
        "trained",
        RankerFile::new(
            scoring,
            packer,
            Some(Training::new(
                from.name(),
                options,
                truth,
                &targets,
                skipped,
                curve,
            )),
        ),
    )
}

/// Raw repulsion has no bound, so even a small weight on it lets one bad contact outvote a fold,
/// and targets without such contacts cannot show that. Its weight moves to `clash`, and the
/// features that hold it are kept from the fit.
fn saturate_clashes(scoring: &mut Scoring, targets: &mut [Target]) {
    let (readout, field) = (scoring.readout, scoring.field.weights);
    let within_free_energy = Features {
        lj_attraction: field.lj_attraction,
        clash: field.lj_repulsion,
        solvation: field.solvation,
        hydrogen_bond: field.hydrogen_bond,
        electrostatics: field.electrostatics.unwrap_or(0.0),
        rotamer: field.rotamer,
        entropy: -1.0,
        ..Features::default()
    };
    scoring.readout = Features {
        free_energy: 0.0,
        lj_repulsion: 0.0,
        clash: readout.clash + readout.lj_repulsion,
        ..readout
    }
    .plus(readout.free_energy, &within_free_energy);
    // Without `clash`, the faults were priced against raw repulsion.
    if readout.clash == 0.0 {
        (scoring.absent_cost, scoring.break_cost) = (0.0, 0.0);
        let examples = targets.iter().flat_map(|target| &target.examples);
        scoring.price_faults(examples.flat_map(|example| &example.scored.residues));
    }
    for example in targets.iter_mut().flat_map(|target| &mut target.examples) {
        let total = &mut example.scored.total;
        (total.free_energy, total.lj_repulsion) = (0.0, 0.0);
    }
}

fn fit_field(
    scoring: &mut Scoring,
    targets: &[Target],
    from: &Ranker,
    options: &TrainOptions,
    truth: Truth,
    limits: &Limits,
    progress: &Progress,
) -> Result<Vec<f64>> {
    let start = scoring.field.weights.to_array();
    let mut lists =
        train_field::lists(targets, from, truth, limits.table_bytes as usize, progress)?;
    let mut lists: Vec<_> = lists
        .iter_mut()
        .map(|list| &mut list[usize::from(!truth.lists_native())..])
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
    Ok(found.curve)
}

/// A sharpness far above 1 asks only which model is the very best.
fn lists(
    scoring: &Scoring,
    targets: &[&Target],
    truth: Truth,
    with_native: bool,
    sharpness: f64,
    loss: Loss,
    weight: f64,
) -> Vec<List> {
    let row = |example: &Example| {
        let (placed, total) = (&example.placed, &example.scored.total);
        let share = (placed.target_length as f64).recip();
        Row {
            start: share * scoring.cost(placed, total),
            features: total.times(share * scoring.factor(placed)),
            ideal: sharpness * truth.ideal_score(&example.similarity),
        }
    };
    targets
        .iter()
        .map(|target| List {
            rows: target.list(with_native).iter().map(row).collect(),
            loss,
            weight,
        })
        .collect()
}

/// Fits the read-out and calibrates it; returns the loss curve.
fn fit_readout(
    scoring: &mut Scoring,
    targets: &[&Target],
    options: &TrainOptions,
    truth: Truth,
    stiffness: f64,
) -> Result<Vec<f64>> {
    let with_native = truth.lists_native();
    let mut all = lists(scoring, targets, truth, with_native, 1.0, options.loss, 1.0);
    if !with_native {
        all.extend(lists(
            scoring,
            targets,
            truth,
            true,
            1e4,
            Loss::CrossEntropy,
            NATIVE_WEIGHT,
        ));
    }
    let found = train_readout::fit(
        &all,
        options.optimiser,
        Some(stiffness).filter(|_| options.fit != Fit::Field),
    )?;
    scoring.length_exponent = 1.0;
    scoring.rescale(found.scale);
    scoring.readout = scoring.readout.plus(1.0, &found.change);
    calibrate(scoring, targets, truth)?;
    Ok(found.curve)
}

/// Prices the faults and sets the scale, as any change to a read-out needs.
pub(crate) fn calibrate(scoring: &mut Scoring, targets: &[&Target], truth: Truth) -> Result<()> {
    scoring.price_faults(
        targets
            .iter()
            .flat_map(|target| target.list(false))
            .flat_map(|decoy| &decoy.scored.residues),
    );
    // `probability` is that of being the very best, so the scale is fitted to just that.
    let sharp = lists(
        scoring,
        targets,
        truth,
        truth.lists_native(),
        1e4,
        Loss::CrossEntropy,
        1.0,
    );
    scoring.rescale(train_readout::fit(&sharp, Optimiser::Lbfgs, None)?.scale);
    Ok(())
}
