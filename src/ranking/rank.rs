//! Ranking the models of one target.

use rayon::prelude::*;

use super::options::{RankInput, RankOptions};
use super::ranker::Ranker;
use super::report::Ranking;
use super::scorer::{Given, Scorer};
use super::{pool, several};
use crate::error::Rejected;
use crate::input::Part;
use crate::sequence::{GivenSequence, Sequence};
use crate::structure::{Backbone, Model, read_models, read_predictions, split};
use crate::{Error, Limits, Progress, Result};

pub fn rank(
    input: &RankInput,
    ranker: &Ranker,
    options: &RankOptions,
    limits: &Limits,
    progress: &Progress,
) -> Result<Ranking> {
    options.check(input.sequence.is_some())?;
    let given = Given::read(input, limits, progress)?;
    let (models, rejected) = split(read_predictions(
        &input.decoys,
        limits,
        progress,
        |model| given.keep(model),
    )?);
    let mut ranking = ranked(models, rejected, given, ranker, options, progress)?;
    let part = input.decoys.first().and_then(|source| source.part);
    ranking.parts.extend(part.map(Part::numbers));
    Ok(ranking)
}

/// As [`rank`], for models that are already in memory.
pub fn rank_models(
    models: Vec<Model>,
    native: Option<Model>,
    sequence: Option<&str>,
    ranker: &Ranker,
    options: &RankOptions,
    limits: &Limits,
    progress: &Progress,
) -> Result<Ranking> {
    options.check(sequence.is_some())?;
    limits.check_decoys(models.len() as u64, "the number of models")?;
    for model in models.iter().chain(&native) {
        let what = format_args!("the number of residues in {}", model.name);
        limits.check_residues(model.backbone.len() as u64, what)?;
    }
    let given = Given::new(sequence, native, limits)?;
    let named = |model: Model| (model.name.clone(), given.keep(model));
    let models = models.into_iter().map(named).collect();
    ranked(models, Vec::new(), given, ranker, options, progress)
}

fn ranked(
    models: Vec<(String, Backbone)>,
    mut rejected: Vec<Rejected>,
    given: Given,
    ranker: &Ranker,
    options: &RankOptions,
    progress: &Progress,
) -> Result<Ranking> {
    let sequences: Vec<Sequence> = models.iter().map(|model| Sequence::of(&model.1)).collect();
    let is_inferred = !given.has_sequence() && !options.shard;
    let scorer = Scorer::new(given, &sequences, ranker, options, progress)?;
    if let Some(target) = scorer.target.as_ref().filter(|_| is_inferred) {
        let paths = models.iter().map(|model| model.0.as_str());
        several::refuse(target, paths.zip(&sequences).collect(), progress)?;
    }
    drop(sequences);

    progress.start("scoring", models.len());
    let outcomes = models
        .into_par_iter()
        .with_max_len(1)
        .map(|(path, backbone)| {
            let outcome = scorer.decoy(&path, backbone);
            let outcome = outcome.map_err(|unfit| unfit.rejects(path));
            progress.step().map(|()| outcome)
        });
    let (mut decoys, mut traces) = (Vec::new(), Vec::new());
    for outcome in outcomes.collect::<Result<Vec<_>>>()? {
        match outcome {
            Ok((decoy, trace)) => {
                decoys.push(decoy);
                traces.extend(trace);
            }
            Err(reject) => rejected.push(reject),
        }
    }
    if let Some(target) = scorer.target.as_ref().filter(|_| options.pool) {
        for (decoy, quality) in decoys
            .iter_mut()
            .zip(pool::qualities(traces, target, progress)?)
        {
            decoy.pool_quality = Some(quality);
        }
    }
    let ranking = Ranking {
        ranker: ranker.name().to_owned(),
        ranker_digest: ranker.digest(),
        sequence: scorer.target.map(|target| target.to_string()),
        partners: options.partners.clone().map(String::from),
        confidence: Some(options.confidence).filter(|&given| given != Default::default()),
        decoys,
        rejected,
        parts: Vec::new(),
    };
    ranking.settled(options.shard)
}

/// The sequence that [`rank`] would score the models against.
pub fn target_sequence(
    input: &RankInput,
    limits: &Limits,
    progress: &Progress,
) -> Result<GivenSequence> {
    let given = Given::read(input, limits, progress)?;
    let (models, rejected) = split(read_models(&input.decoys, limits, progress, |model| {
        Sequence::of(&model.backbone)
    })?);
    let sequences: Vec<Sequence> = models.into_iter().map(|model| model.1).collect();
    given
        .target(&sequences, progress)?
        .ok_or(Error::NothingLeft {
            what: "model",
            rejected,
        })
}
