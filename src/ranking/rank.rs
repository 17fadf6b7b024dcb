//! Ranking the models of one target.

use rayon::prelude::*;

use super::job::{Truths, target};
use super::{Ranker, Ranking, pool};
use crate::error::Rejected;
use crate::input::Source;
use crate::sequence::Sequence;
use crate::structure::{Reading, read_backbones, read_models};
use crate::{Error, Limits, Progress, Result};

#[derive(Clone, Debug, Default)]
pub struct RankInput {
    pub decoys: Vec<Source>,
    pub native: Option<Source>,
    /// FASTA, or bare letters.
    pub sequence: Option<String>,
}

#[derive(Clone, Debug, Default, serde::Serialize, serde::Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[cfg_attr(feature = "server", derive(utoipa::IntoParams))]
#[serde(default)]
#[cfg_attr(feature = "server", into_params(parameter_in = Query))]
pub struct RankOptions {
    /// List each residue's free energy, entropy and quality
    #[cfg_attr(feature = "cli", arg(long))]
    pub residues: bool,
    /// Order by expected similarity to the truth, averaged over the decoys themselves
    #[cfg_attr(feature = "cli", arg(long))]
    pub pool: bool,
    /// Compare models of different sequences, per residue
    #[cfg_attr(feature = "cli", arg(long))]
    pub mixed: bool,
    /// This is one shard for `merge`: keep whole paths, and succeed even if every model is rejected
    #[cfg_attr(feature = "cli", arg(long))]
    pub shard: bool,
}

pub fn rank(
    input: &RankInput,
    ranker: &Ranker,
    options: &RankOptions,
    limits: &Limits,
    progress: &Progress,
) -> Result<Ranking> {
    if options.mixed && (options.pool || input.sequence.is_some()) {
        return Err(Error::Usage(
            "`mixed` has no one target, so it cannot go with `pool` or `sequence`".into(),
        ));
    }
    let truths = Truths::read(input, limits, progress)?;
    let (models, mut rejected) = split(read_backbones(&input.decoys, limits, progress)?);
    let sequences: Vec<Sequence> = models.iter().map(|model| Sequence::of(&model.1)).collect();
    let job = truths.job(&sequences, ranker, options)?;
    drop(sequences);

    progress.start("scoring", models.len());
    let outcomes = models
        .into_par_iter()
        .with_max_len(1)
        .map(|(path, backbone)| {
            let outcome = job
                .decoy(&path, backbone)
                .map_err(|unfit| Rejected::new(path, unfit));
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
    for (decoy, quality) in decoys.iter_mut().zip(pool::qualities(&traces, progress)?) {
        decoy.pool_quality = Some(quality);
    }
    let sequence = job.target.map(|target| target.to_string());
    let mut ranking = Ranking {
        ranker: ranker.name().to_owned(),
        ranker_digest: ranker.digest(),
        sequence,
        decoys,
        rejected,
    };
    ranking.settle(options.shard);
    match ranking.decoys.is_empty() && !options.shard {
        true => Err(Error::NothingLeft {
            what: "model",
            rejected: ranking.rejected,
        }),
        false => Ok(ranking),
    }
}

/// The sequence that [`rank`] would score the models against.
pub fn target_sequence(
    input: &RankInput,
    limits: &Limits,
    progress: &Progress,
) -> Result<Sequence> {
    let given = Truths::read(input, limits, progress)?.sequence;
    let (models, rejected) = split(read_models(&input.decoys, limits, progress, |model| {
        Sequence::of(&model.backbone)
    })?);
    let sequences: Vec<Sequence> = models.into_iter().map(|model| model.1).collect();
    target(given, &sequences).ok_or(Error::NothingLeft {
        what: "model",
        rejected,
    })
}

/// The models that were read, by path, and those that were not.
pub(crate) fn split<T>(readings: Vec<Reading<T>>) -> (Vec<(String, T)>, Vec<Rejected>) {
    let (mut models, mut rejected) = (Vec::new(), Vec::new());
    for Reading { path, model } in readings {
        match model {
            Ok(model) => models.push((path, model)),
            Err(error) => rejected.push(Rejected::new(path, error)),
        }
    }
    (models, rejected)
}
