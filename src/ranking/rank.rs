//! Ranking the models of one target.

use rayon::prelude::*;

use super::score::{Placed, Scored, Unfit};
use super::{Decoy, Ranker, Ranking, ResidueScore, pool};
use crate::error::Rejected;
use crate::structure::{
    Backbone, Native, Reading, Sequence, Similarity, Source, read_backbones, read_models,
};
use crate::{Error, Limits, Progress, Result};

#[derive(Clone, Debug, Default)]
pub struct RankInput {
    pub decoys: Vec<Source>,
    pub native: Option<Source>,
    /// FASTA, or bare letters.
    pub sequence: Option<String>,
}

#[derive(
    Clone, Debug, Default, clap::Args, serde::Serialize, serde::Deserialize, utoipa::IntoParams,
)]
#[serde(default)]
#[into_params(parameter_in = Query)]
pub struct RankOptions {
    /// List each residue's free energy, entropy and quality
    #[arg(long)]
    pub residues: bool,
    /// Order by expected similarity to the truth, averaged over the decoys themselves
    #[arg(long)]
    pub pool: bool,
    /// Compare models of different sequences, per residue
    #[arg(long)]
    pub mixed: bool,
    /// This is one shard for `merge`: keep whole paths, and succeed even if every model is rejected
    #[arg(long)]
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

fn target(given: Option<Sequence>, models: &[Sequence]) -> Option<Sequence> {
    given.map_or_else(
        || Sequence::consensus(models),
        |given| Some(given.repeated_as_in(models)),
    )
}

/// The models that were read, by path, and those that were not.
pub(super) fn split<T>(readings: Vec<Reading<T>>) -> (Vec<(String, T)>, Vec<Rejected>) {
    let (mut models, mut rejected) = (Vec::new(), Vec::new());
    for Reading { path, model } in readings {
        match model {
            Ok(model) => models.push((path, model)),
            Err(error) => rejected.push(Rejected::new(path, error)),
        }
    }
    (models, rejected)
}

/// An NMR native has many models; the first stands for them.
fn first_model(source: &Source, limits: &Limits, progress: &Progress) -> Result<Backbone> {
    let reading = read_backbones(std::slice::from_ref(source), limits, progress)?
        .into_iter()
        .next();
    let model = reading.map_or(Err(crate::structure::ReadError::NoAtoms), |reading| {
        reading.model
    });
    model.map_err(|error| Error::Input(format!("the native, {}: {error}", source.name())))
}

/// What the user has said of the target.
pub(super) struct Truths {
    sequence: Option<Sequence>,
    native: Option<Backbone>,
}

impl Truths {
    pub fn read(input: &RankInput, limits: &Limits, progress: &Progress) -> Result<Self> {
        let sequence = input.sequence.as_deref().map(Sequence::parse).transpose()?;
        limits.check_residues(
            sequence.as_ref().map_or(0, Sequence::len) as u64,
            "the sequence's length",
        )?;
        let native = input
            .native
            .as_ref()
            .map(|source| first_model(source, limits, progress))
            .transpose()?;
        Ok(Self { sequence, native })
    }

    /// The job of scoring models that have these sequences.
    pub fn job<'a>(
        self,
        sequences: &[Sequence],
        ranker: &'a Ranker,
        options: &'a RankOptions,
    ) -> Result<Job<'a>> {
        let target = if options.mixed {
            None
        } else {
            target(self.sequence, sequences)
        };
        let native = self.native.filter(|_| !sequences.is_empty()).map(|native| {
            let own = Sequence::of(&native);
            Native::new(native, target.as_ref().unwrap_or(&own)).ok_or_else(|| {
                Error::Input(
                    "the native is some other protein: its sequence is not the target's".into(),
                )
            })
        });
        Ok(Job {
            ranker,
            options,
            native: native.transpose()?,
            target,
        })
    }
}

pub(super) struct Job<'a> {
    ranker: &'a Ranker,
    options: &'a RankOptions,
    target: Option<Sequence>,
    native: Option<Native>,
}

impl Job<'_> {
    pub fn decoy(
        &self,
        path: &str,
        backbone: Backbone,
    ) -> Result<(Decoy, Option<pool::Trace>), Unfit> {
        let placed = match &self.target {
            Some(target) => Placed::on(target, backbone)?,
            None => Placed::alone(backbone),
        };
        let scored = self.ranker.assess(&placed.backbone)?;
        let similarity = self
            .native
            .as_ref()
            .and_then(|native| native.compare(&placed.backbone));
        let (scoring, total, backbone) = (self.ranker.scoring(), &scored.total, &placed.backbone);
        let mut notes = backbone.notes.clone();
        if !scored.converged {
            notes
                .push("belief propagation did not converge; the free energy is approximate".into());
        }
        if self.native.is_some() && similarity.is_none() {
            notes.push("not compared with the native: their sequences share too little".into());
        }
        let decoy = Decoy {
            name: path.to_owned(),
            score: if self.options.mixed {
                self.ranker.mixed_score(&placed, total)
            } else {
                self.ranker.score(&placed, total)
            },
            free_energy: total.free_energy,
            point_estimate: scored.point_estimate,
            entropy: total.entropy,
            terms: scoring.field.weights.with(total.terms()),
            quality: self.ranker.quality(&placed, total),
            length: backbone.len(),
            chains: backbone.chain_count(),
            coverage: backbone.len() as f64 / placed.target_length as f64,
            breaks: placed.breaks,
            converged: scored.converged,
            notes,
            rmsd: similarity.as_ref().map(|found| found.rmsd),
            gdt_ts: similarity.as_ref().map(|found| found.gdt_ts),
            tm_score: similarity.as_ref().map(|found| found.tm_score),
            lddt: similarity.as_ref().map(|found| found.lddt),
            residues: self
                .options
                .residues
                .then(|| self.residues(&placed, &scored, similarity.as_ref())),
            ..Decoy::default()
        };
        let trace = self
            .options
            .pool
            .then(|| pool::Trace::new(&placed, decoy.score, decoy.quality));
        Ok((decoy, trace))
    }

    fn residues(
        &self,
        placed: &Placed,
        scored: &Scored,
        similarity: Option<&Similarity>,
    ) -> Vec<ResidueScore> {
        let residues = placed
            .backbone
            .residues
            .iter()
            .zip(&scored.residues)
            .enumerate();
        let describe =
            |(i, (residue, features)): (usize, (&crate::structure::Residue, &super::Features))| {
                ResidueScore {
                    chain: placed.backbone.chains[residue.chain as usize].clone(),
                    number: residue.number,
                    insertion_code: residue.insertion_code(),
                    name: residue.amino_acid.name().to_owned(),
                    position: placed.positions[i] + 1,
                    free_energy: features.free_energy as f32,
                    entropy: features.entropy as f32,
                    quality: self
                        .ranker
                        .scoring()
                        .network
                        .as_ref()
                        .map(|_| features.quality as f32),
                    lddt: similarity.and_then(|found| found.residue_lddt[i]),
                }
            };
        residues.map(describe).collect()
    }
}
