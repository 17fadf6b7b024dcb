//! What is known of a target, and the report on one decoy that is scored against it.

use super::score::{Placed, Scored, Unfit};
use super::{Decoy, RankInput, RankOptions, Ranker, ResidueScore, pool};
use crate::compare::{Native, Similarity};
use crate::input::Source;
use crate::sequence::Sequence;
use crate::structure::{Backbone, read_backbones};
use crate::{Error, Limits, Progress, Result};

pub(crate) fn target(given: Option<Sequence>, models: &[Sequence]) -> Option<Sequence> {
    given.map_or_else(
        || Sequence::consensus(models),
        |given| Some(given.repeated_as_in(models)),
    )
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
pub(crate) struct Truths {
    pub sequence: Option<Sequence>,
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

pub(crate) struct Job<'a> {
    ranker: &'a Ranker,
    options: &'a RankOptions,
    pub target: Option<Sequence>,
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
