//! What is known of a target, and the report on one decoy that is scored against it.

use super::options::{ConfidenceUse, RankInput, RankOptions};
use super::placed::{Placed, Unfit};
use super::pool;
use super::ranker::Ranker;
use super::report::{Decoy, ResidueScore};
use super::score::Scored;
use crate::compare::{Native, Similarity};
use crate::note::{self, Note, NoteKind};
use crate::sequence::Sequence;
use crate::structure::{Backbone, Model};
use crate::{Error, Limits, Progress, Result};

/// What the user has said of the target.
pub(super) struct Given {
    sequence: Option<Sequence>,
    native: Option<Backbone>,
}

impl Given {
    pub fn new(sequence: Option<&str>, native: Option<Model>, limits: &Limits) -> Result<Self> {
        let sequence = sequence.map(Sequence::parse).transpose()?;
        let length = sequence.as_ref().map_or(0, Sequence::len);
        limits.check_residues(length as u64, "the sequence's length")?;
        let native = native.map(|native| native.backbone);
        Ok(Self { sequence, native })
    }

    pub fn read(input: &RankInput, limits: &Limits, progress: &Progress) -> Result<Self> {
        let native = (input.native.as_ref()).map(|file| Model::read_native(file, limits, progress));
        Self::new(input.sequence.as_deref(), native.transpose()?, limits)
    }

    /// The target of models that have these sequences.
    pub fn target(&self, models: &[Sequence]) -> Option<Sequence> {
        match &self.sequence {
            Some(given) => Some(given.clone().repeated_as_in(models)),
            None => Sequence::consensus(models),
        }
    }
}

/// Scores the decoys of one target.
pub(super) struct Scorer<'a> {
    ranker: &'a Ranker,
    options: &'a RankOptions,
    pub target: Option<Sequence>,
    native: Option<Native>,
}

impl<'a> Scorer<'a> {
    /// For models that have these sequences.
    pub fn new(
        given: Given,
        sequences: &[Sequence],
        ranker: &'a Ranker,
        options: &'a RankOptions,
    ) -> Result<Self> {
        let target = match options.mixed {
            true => None,
            false => given.target(sequences),
        };
        let native = given
            .native
            .filter(|_| !sequences.is_empty())
            .map(|native| {
                let own = Sequence::of(&native);
                Native::new(native, target.as_ref().unwrap_or(&own)).ok_or_else(|| {
                    Error::Input(
                        "the native is some other protein: its sequence is not the target's".into(),
                    )
                })
            });
        Ok(Self {
            ranker,
            options,
            native: native.transpose()?,
            target,
        })
    }

    pub fn decoy(
        &self,
        path: &str,
        backbone: Backbone,
    ) -> Result<(Decoy, Option<pool::Trace>), Unfit> {
        let mut placed = match &self.target {
            Some(target) => Placed::on(target, backbone)?,
            None => Placed::alone(backbone),
        };
        if let Some(partners) = &self.options.partners {
            partners.sides(&placed.backbone)?;
        }
        if self.options.confidence == ConfidenceUse::Ignore {
            (placed.backbone.residues.iter_mut()).for_each(|residue| residue.plddt = None);
        }
        let scored = self.ranker.assess(&placed.backbone)?;
        let similarity = self
            .native
            .as_ref()
            .and_then(|native| native.compare(&placed.backbone));
        let (scoring, total, backbone) = (self.ranker.scoring(), &scored.total, &placed.backbone);
        let mut notes = backbone.notes.clone();
        if !scored.converged {
            let text = "belief propagation did not converge; the free energy is approximate";
            notes.push(Note::new(NoteKind::NotConverged, text));
        }
        if self.native.is_some() && similarity.is_none() {
            let text = "not compared with the native: their sequences share too little";
            notes.push(Note::new(NoteKind::NotCompared, text));
        }
        let (notes, note_kinds) = note::unzip(notes);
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
            note_kinds,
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
                    atom: residue.atom,
                }
            };
        residues.map(describe).collect()
    }
}
