//! The stages of a rebuild, in order.

use std::path::PathBuf;

use rayon::prelude::*;

use super::checkpoint::{Checkpoints, Run};
use super::crystals::{self, Crystal, Use};
use super::inputs::Group;
use super::reference::reference;
use super::validate::{InterfaceValidation, Validation, validate};
use super::{
    complexes, learn_encoder, learn_field, learn_interfaces, learn_judges, learn_pairs, lessons,
};
use crate::energy::{Settings, Terms};
use crate::esm::{LanguageModel, Store};
use crate::input::Source;
use crate::learn::targets::{self, Conditions, Target};
use crate::learn::train::{self, TrainOptions};
use crate::packing::Packer;
use crate::ranking::networks::Networks;
use crate::ranking::{Features, Ranker, RankerFile, Scoring, Training, Truth};
use crate::{Limits, Progress, Result};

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
    ligands: true,
};
/// The pair potential's weight, as a share of quality's. The judges level off among rough models,
/// which it still orders. No other feature helped a kind of generator that was held out.
const PAIR_SHARE: f64 = 0.1;
/// The shares that are tried for the agreement with a language model's contacts.
const CONTACT_SHARES: [f64; 5] = [0.25, 0.5, 1.0, 1.5, 2.0];

pub struct RebuildInput<'a> {
    pub natives: Vec<Source>,
    pub targets: Vec<Source>,
    /// Models of complexes and experimental ones, and the tables that label them.
    pub complexes: Vec<Source>,
    pub labels: Vec<Source>,
    /// Its encoder and pair potential are kept: they take most of the time.
    pub reused: Option<&'a Scoring>,
    /// Whether `default` also keeps that one's order within a target.
    pub keeps_order: bool,
    pub store: &'a Store,
    /// Where finished work is kept, to go on from.
    pub checkpoints: Option<PathBuf>,
}

#[derive(Clone, Debug)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
pub struct RebuildOptions {
    #[cfg_attr(feature = "cli", arg(long, default_value_t, value_name = "N"))]
    pub seed: u32,
    /// Passes of the encoder over the experimental structures
    #[cfg_attr(feature = "cli", arg(long, default_value_t = 60, value_name = "N"))]
    pub epochs: usize,
    /// Also make `esm`, on this size of ESM-2: 8M, 35M, 150M or 650M
    #[cfg_attr(feature = "cli", arg(long, value_name = "SIZE"))]
    pub language_model: Option<LanguageModel>,
    /// Leave a group of terms out of the cross-validation, to see what it adds
    #[cfg_attr(feature = "cli", arg(long, value_enum, value_name = "GROUP"))]
    pub without: Option<Group>,
}

pub struct Rebuilt {
    /// `physics`, `default` and perhaps `esm`, each with its cross-validation.
    pub rankers: Vec<(Ranker, Vec<Validation>)>,
    pub interfaces: Vec<InterfaceValidation>,
    /// The shares of χ1, and of χ1 and χ2, within 40° in the crystals that nothing was fitted on.
    pub packing: [f64; 2],
}

fn ranker(
    name: &str,
    scoring: &Scoring,
    packer: Packer,
    training: Option<Training>,
) -> Result<Ranker> {
    Ranker::new(name, RankerFile::new(scoring.clone(), packer, training))
}

pub fn rebuild(
    input: &RebuildInput,
    options: &RebuildOptions,
    limits: &Limits,
    progress: &Progress,
) -> Result<Rebuilt> {
    let crystals = crystals::load(&input.natives, limits, progress)?;
    let used = |wanted: &[Use]| {
        Vec::from_iter(
            crystals
                .iter()
                .filter(|crystal| wanted.contains(&crystal.role)),
        )
    };
    let (seen, fitted) = (used(&[Use::Encoder, Use::Field]), used(&[Use::Field]));
    let run = Run {
        seed: options.seed.into(),
        checkpoints: Checkpoints::new(input.checkpoints.as_deref()),
        progress,
    };
    let run = run.given(&(
        options.seed,
        options.epochs,
        Vec::from_iter(seen.iter().map(|crystal| crystal.backbone.fingerprint())),
    ));
    let [encoder, pairs] = match input.reused.and_then(|scoring| scoring.network.as_ref()) {
        Some(networks) => [networks.encoder.clone(), networks.pairs.clone()],
        None => [
            learn_encoder::learn(&seen, options.epochs, &run)?,
            learn_pairs::learn(&seen, options.epochs.div_ceil(2), &run)?,
        ],
    };
    let mut networks = Networks {
        encoder,
        pairs,
        judges: Vec::new(),
        order_judges: Vec::new(),
        plddt_share: 0.0,
        interface_judges: Vec::new(),
        language_model: None,
    };
    let run = run.given(&networks);
    let plain: Packer = run
        .checkpoints
        .once("field", || learn_field::fit(&fitted, START, None, progress))?;
    let finer = Settings {
        subsampled_chi: 1,
        ..START
    };
    let packer: Packer = run.checkpoints.once("packing", || {
        learn_field::fit(&fitted, finer, Some(&networks), progress)
    })?;
    let packing = run.checkpoints.once("packed", || {
        Ok(learn_field::accuracy(
            &used(&[Use::Test]),
            &packer,
            Some(&networks),
        ))
    })?;

    let mut scoring = Scoring {
        field: plain.field,
        absent_cost: 0.0,
        break_cost: 0.0,
        ..Ranker::physics().scoring().clone()
    };
    scoring.reference = reference(&fitted, &ranker("field", &scoring, packer, None)?);
    let field = ranker("field", &scoring, packer, None)?;
    let (mut targets, skipped) =
        targets::load(&input.targets, &field, &Conditions::WHOLE, limits, progress)?;
    let models = targets.iter().flat_map(|target| &target.examples);
    let run = run.given(&(
        format!("{:?}", options.without),
        Vec::from_iter(models.map(|model| model.placed.backbone.fingerprint())),
    ));
    let physics = run
        .checkpoints
        .once("untrained", || physics(&fitted, &targets, plain))?;
    let mut courses = lessons::of_targets(&mut targets, &networks, &scoring, &run)?;
    courses.extend(lessons::of_crystals(&seen, &networks, &field, &run)?);
    learn_judges::learn(&mut networks, &mut targets, &courses, options.without, &run)?;
    let training = Some(Training::new(
        "physics",
        &TrainOptions::default(),
        Truth::GdtTs,
        &targets,
        skipped,
        Vec::new(),
    ));
    let readout = Features {
        quality: -1.0,
        pair: -PAIR_SHARE,
        ..Features::default()
    };
    let mut default = calibrated(&scoring, readout, &networks, &Vec::from_iter(&targets))?;
    // The networks' own features have reference values too.
    default.reference = reference(&fitted, &ranker("default", &default, packer, None)?);
    let validation = validate(
        &ranker("default", &default, packer, None)?,
        &Vec::from_iter(&targets),
        progress,
    )?;
    let mut made = vec![("default", default.clone(), validation)];

    if let Some(model) = &options.language_model {
        let is_read = lessons::add_contacts(
            &mut targets,
            &mut courses,
            &*input.store.open(model, progress)?,
            &run,
        )?;
        networks.language_model = Some(model.clone());
        learn_judges::learn(
            &mut networks,
            &mut targets,
            &courses,
            options.without,
            &run.given(model),
        )?;
        let read = Vec::from_iter(
            targets
                .iter()
                .zip(is_read)
                .filter(|pair| pair.1)
                .map(|pair| pair.0),
        );
        let mut tried = Vec::new();
        for share in CONTACT_SHARES {
            let esm = calibrated(
                &default,
                Features {
                    contact: -share,
                    ..readout
                },
                &networks,
                &read,
            )?;
            let validation = validate(&ranker("esm", &esm, packer, None)?, &read, progress)?;
            tried.push(("esm", esm, validation));
        }
        let merit = |kinds: &[Validation]| -> f64 {
            let orders = kinds[..kinds.len() - 1]
                .iter()
                .filter_map(|kind| kind.orders.as_ref());
            orders.map(|[alone, _]| alone.pearson.mean).sum()
        };
        made.extend(
            tried
                .into_iter()
                .max_by(|a, b| merit(&a.2).total_cmp(&merit(&b.2))),
        );
    }
    drop((targets, courses));

    let mut interfaces = Vec::new();
    if !input.complexes.is_empty() {
        let folded = ranker("default", &default, packer, None)?;
        let courses = complexes::load(
            [&input.complexes, &input.labels],
            [&folded, &field],
            limits,
            &run,
        )?;
        let learned = learn_interfaces::learn(&courses, options.without, &run)?;
        for (_, scoring, _) in &mut made {
            let factor = learn_interfaces::FOLD_FACTOR;
            (scoring.complex_factor, scoring.readout.interface) =
                (Some(factor), learned.weight / factor);
            scoring
                .network
                .iter_mut()
                .for_each(|own| own.interface_judges = learned.judges.clone());
        }
        interfaces = learned.validation;
    }
    if let Some(reused) = input.reused.filter(|_| input.keeps_order) {
        keep_order(&mut made[0].1, reused);
    }
    let mut rankers = vec![(ranker("physics", &physics, plain, None)?, Vec::new())];
    for (name, scoring, validation) in made {
        rankers.push((
            ranker(name, &scoring, packer, training.clone())?,
            validation,
        ));
    }
    Ok(Rebuilt {
        rankers,
        interfaces,
        packing,
    })
}

/// Gives `scoring` the read-out of `reused`, and the judges that this weighs, as its judges of order.
fn keep_order(scoring: &mut Scoring, reused: &Scoring) {
    let Some((networks, kept)) = scoring.network.as_mut().zip(reused.network.as_ref()) else {
        return;
    };
    scoring.readout = Features {
        interface: scoring.readout.interface,
        ..reused.readout
    };
    (scoring.absent_cost, scoring.break_cost) = (reused.absent_cost, reused.break_cost);
    networks.order_judges.clone_from(&kept.order_judges);
    if kept.order_judges.is_empty() {
        networks.order_judges.clone_from(&kept.judges);
        scoring.readout.standing = std::mem::take(&mut scoring.readout.quality);
    }
}

/// The untrained weights, with their reference values and the price of faults, raised if these decoys call for it.
fn physics(crystals: &[&Crystal], targets: &[Target], packer: Packer) -> Result<Scoring> {
    let mut physics = Ranker::physics().scoring().clone();
    let untrained = ranker("physics", &physics, packer, None)?;
    physics.reference = reference(crystals, &untrained);
    let decoys = targets
        .iter()
        .filter(|target| target.is_varied())
        .flat_map(|target| target.list(false));
    let scored: Vec<_> = Vec::from_iter(decoys)
        .par_iter()
        .filter_map(|decoy| untrained.assess(&decoy.placed.backbone).ok())
        .collect();
    physics.price_faults(scored.iter().flat_map(|scored| &scored.residues));
    Ok(physics)
}

/// With this read-out, its faults priced and its scale fitted on the varied pools.
fn calibrated(
    start: &Scoring,
    readout: Features,
    networks: &Networks,
    targets: &[&Target],
) -> Result<Scoring> {
    let mut scoring = Scoring {
        readout,
        absent_cost: 0.0,
        break_cost: 0.0,
        length_exponent: 1.0,
        pools_by_score: true,
        network: Some(networks.clone()),
        ..start.clone()
    };
    let varied = Vec::from_iter(targets.iter().copied().filter(|target| target.is_varied()));
    train::calibrate(
        &mut scoring,
        if varied.is_empty() { targets } else { &varied },
        Truth::GdtTs,
    )?;
    Ok(scoring)
}
