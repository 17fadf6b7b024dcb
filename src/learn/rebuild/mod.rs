//! Rebuilding the built-in rankers from folders of structures.

mod adam;
mod crystals;
mod inputs;
mod learn_encoder;
mod learn_field;
mod learn_judges;
mod learn_pairs;
mod spoil;

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::evaluate::{Means, ResidueAccuracy, measure_with};
use super::targets::{self, Target};
use super::train::{self, TrainOptions};
use crate::energy::{Settings, Terms};
use crate::input::Source;
use crate::ranking::networks::Networks;
use crate::ranking::{Features, Ranker, RankerFile, Scoring};
use crate::structure::AminoAcid;
use crate::{Limits, Progress, Result};
use crystals::{Crystal, Use};
pub use inputs::Group;

/// Where the fit to crystal side chains starts.
const START: Settings = Settings {
    weights: Terms {
        lj_attraction: 1.2,
        lj_repulsion: 1.0,
        solvation: 0.5,
        hydrogen_bond: 0.5,
        electrostatics: Some(0.5),
        rotamer: 0.9,
    },
    softness: 0.85,
    least_probability: 0.004,
    pruning_window: 8.0,
    subsampled_chi: 0,
};
/// How firmly the read-out is held to plain predicted quality.
const STIFFNESS: f64 = 4.0;
/// The pair potential's extra weight, as a share of quality's. The loss minds only the top of a
/// list and gives it none, but it orders the models of a generator that was held out better.
const PAIR_SHARE: f64 = 0.05;

#[derive(Clone, Debug)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
pub struct RebuildOptions {
    #[cfg_attr(feature = "cli", arg(long, default_value_t, value_name = "N"))]
    pub seed: u32,
    /// Passes of the encoder over the experimental structures
    #[cfg_attr(feature = "cli", arg(long, default_value_t = 60, value_name = "N"))]
    pub epochs: usize,
    /// Leave a group of terms out of the cross-validation, to see what it adds
    #[cfg_attr(feature = "cli", arg(long, value_enum, value_name = "GROUP"))]
    pub without: Option<Group>,
}

pub struct Rebuilt {
    pub default: Ranker,
    pub physics: Ranker,
    pub validation: Vec<Validation>,
    /// The shares of χ1, and of χ1 and χ2, within 40° in the crystals that nothing was fitted on.
    pub packing: [f64; 2],
}

/// Cross-validated accuracy on the targets whose names start alike, up to the first `-`.
pub struct Validation {
    pub kind: String,
    pub targets: usize,
    pub alone: Means,
    pub pooled: Means,
    pub residues: ResidueAccuracy,
}

/// With `reused`, its encoder and pair potential are kept: they take most of the time.
pub fn rebuild(
    natives: &[Source],
    targets: &[Source],
    reused: Option<&Networks>,
    options: &RebuildOptions,
    limits: &Limits,
    progress: &Progress,
) -> Result<Rebuilt> {
    let crystals = crystals::load(natives, limits, progress)?;
    let used = |wanted: &[Use]| -> Vec<&Crystal> {
        crystals
            .iter()
            .filter(|crystal| wanted.contains(&crystal.role))
            .collect()
    };
    let (seen, fitted, seed) = (
        used(&[Use::Encoder, Use::Field]),
        used(&[Use::Field]),
        options.seed.into(),
    );
    let mut network = match reused {
        Some(network) => network.clone(),
        None => Networks {
            encoder: learn_encoder::learn(&seen, options.epochs, seed, progress)?,
            pairs: learn_pairs::learn(&seen, options.epochs.div_ceil(2), seed, progress)?,
            judges: Vec::new(),
        },
    };
    let plain = learn_field::fit(&fitted, START, None, progress)?;
    let packer = learn_field::fit(
        &fitted,
        Settings {
            subsampled_chi: 1,
            ..START
        },
        Some(&network),
        progress,
    )?;
    let ranker = |scoring: &Scoring, packer| {
        Ranker::new("rebuilt", RankerFile::new(scoring.clone(), packer, None))
    };

    let mut physics = Scoring {
        absent_cost: 0.0,
        break_cost: 0.0,
        ..Ranker::physics().scoring().clone()
    };
    physics.reference = reference(&fitted, &ranker(&physics, plain)?);
    let (scored, _) = targets::load(targets, &ranker(&physics, plain)?, limits, progress)?;
    let mut scoring = Scoring {
        field: plain.field,
        readout: Features {
            quality: -1.0,
            ..Features::default()
        },
        ..physics.clone()
    };
    physics.price_faults(
        scored
            .iter()
            .flat_map(|target| target.list(false))
            .flat_map(|decoy| &decoy.scored.residues),
    );

    scoring.reference = reference(&fitted, &ranker(&scoring, packer)?);
    let (mut targets, skipped) =
        targets::load(targets, &ranker(&scoring, packer)?, limits, progress)?;
    network.judges = learn_judges::learn(
        &mut targets,
        &network,
        &scoring,
        options.without,
        seed,
        progress,
    )?;
    let train_options = TrainOptions::default();
    let loss_curve = train::fit_readout(&mut scoring, &targets, &train_options, STIFFNESS)?;
    scoring.readout.pair += PAIR_SHARE * scoring.readout.quality;
    train::calibrate(&mut scoring, &targets, train_options.truth)?;
    scoring.network = Some(network);
    // The networks' own features have reference values too.
    scoring.reference = reference(&fitted, &ranker(&scoring, packer)?);

    let packing = learn_field::accuracy(&used(&[Use::Test]), &packer, scoring.network.as_ref());
    let training =
        crate::ranking::Training::new("physics", &train_options, &targets, skipped, loss_curve);
    let default = Ranker::new("default", RankerFile::new(scoring, packer, Some(training)))?;
    Ok(Rebuilt {
        validation: validate(&default, &targets, progress)?,
        default,
        physics: ranker(&physics, plain)?,
        packing,
    })
}

/// Each amino acid's mean features.
fn reference(crystals: &[&Crystal], ranker: &Ranker) -> BTreeMap<String, Features> {
    let scored: Vec<_> = crystals
        .par_iter()
        .filter_map(|crystal| {
            Some((
                &crystal.backbone.residues,
                ranker.assess(&crystal.backbone).ok()?.residues,
            ))
        })
        .collect();
    let mut sums = [(Features::default(), 0.0); 20];
    for (residue, features) in scored
        .iter()
        .flat_map(|(residues, features)| residues.iter().zip(features))
    {
        let (sum, count) = &mut sums[residue.amino_acid as usize];
        (*sum, *count) = (sum.plus(1.0, features), *count + 1.0);
    }
    let mean = |(sum, count): (Features, f64)| {
        Features::from_array(
            sum.to_array()
                .map(|total| (total / count.max(1.0) * 1e4).round() / 1e4),
        )
    };
    AminoAcid::ALL
        .iter()
        .map(|amino_acid| amino_acid.name().to_owned())
        .zip(sums.map(mean))
        .collect()
}

fn validate(ranker: &Ranker, targets: &[Target], progress: &Progress) -> Result<Vec<Validation>> {
    let mut kinds: BTreeMap<&str, Vec<&Target>> = BTreeMap::new();
    for target in targets {
        kinds
            .entry(target.name.split('-').next().unwrap_or_default())
            .or_default()
            .push(target);
    }
    let validation = |(kind, targets): (&str, Vec<&Target>)| {
        let means = |pooled| {
            Ok::<_, crate::Error>(Means::of(
                &targets
                    .iter()
                    .map(|target| measure_with(ranker, target, pooled, progress))
                    .collect::<Result<Vec<_>>>()?,
                0,
            ))
        };
        Ok(Validation {
            kind: kind.to_owned(),
            targets: targets.len(),
            alone: means(false)?,
            pooled: means(true)?,
            residues: ResidueAccuracy::of(targets.iter().copied()),
        })
    };
    kinds
        .into_iter()
        .chain([("all", targets.iter().collect())])
        .map(validation)
        .collect()
}
