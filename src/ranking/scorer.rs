//! What is known of a target, and the report on one decoy that is scored against it.

use super::confidence::PredictorConfidence;
use super::copies::fingerprint;
use super::expected::Expected;
use super::interfaces::Interfaces;
use super::options::{ConfidenceUse, RankInput, RankOptions};
use super::placed::{Placed, Unfit};
use super::pool;
use super::ranker::Ranker;
use super::report::{Decoy, ResidueScore};
use super::score::Scored;
use crate::compare::{Native, Similarity};
use crate::note::{self, Note, NoteKind};
use crate::sequence::{GivenSequence, Sequence};
use crate::structure::{Backbone, Model};
use crate::{Error, Limits, Progress, Result};

/// What the user has said of the target.
pub(super) struct Given {
    sequence: Option<GivenSequence>,
    native: Option<Backbone>,
}

impl Given {
    pub fn new(sequence: Option<&str>, native: Option<Model>, limits: &Limits) -> Result<Self> {
        let sequence = sequence.map(GivenSequence::parse).transpose()?;
        let length = sequence.as_ref().map_or(0, |given| given.sequence.len());
        limits.check_residues(length as u64, "the sequence's length")?;
        let native = native.map(Model::backbone_with_side_chains);
        Ok(Self { sequence, native })
    }

    pub fn read(input: &RankInput, limits: &Limits, progress: &Progress) -> Result<Self> {
        let native = (input.native.as_ref()).map(|file| Model::read_native(file, limits, progress));
        Self::new(input.sequence.as_deref(), native.transpose()?, limits)
    }

    pub fn has_sequence(&self) -> bool {
        self.sequence.is_some()
    }

    /// The target of models that have these sequences.
    pub fn target(
        &self,
        models: &[Sequence],
        progress: &Progress,
    ) -> Result<Option<GivenSequence>> {
        let inferred = |sequence| GivenSequence {
            sequence,
            notes: Vec::new(),
        };
        match &self.sequence {
            Some(given) => given.settled_by(models).map(Some),
            None => Ok(Sequence::consensus(models, progress)?.map(inferred)),
        }
    }

    /// What must be kept of a model: side chains only where there will be a DockQ.
    pub fn keep(&self, model: Model) -> Backbone {
        match (self.native.as_ref()).is_some_and(|native| native.chain_count() > 1) {
            true => model.backbone_with_side_chains(),
            false => model.backbone,
        }
    }
}

fn comparison_notes(
    native: &Native,
    similarity: Option<&Similarity>,
    model: &Backbone,
) -> Vec<Note> {
    let Some(similarity) = similarity else {
        let text = "not compared with the native: their sequences share too little";
        return vec![Note::new(NoteKind::NotCompared, text)];
    };
    let pairs = similarity
        .chains
        .iter()
        .filter(|_| native.has_spare_copies());
    let pairs = pairs.map(|[own, paired]| format!("{own} with {paired}"));
    let what = "chains paired with the native's, which has more copies";
    let mut notes = Vec::from_iter(Note::about(NoteKind::ChainPairing, what, pairs));
    if similarity.docking.is_none() && model.chain_count() > 1 {
        let text = "no DockQ: in the native these chains are absent, apart or only Cα atoms";
        notes.push(Note::new(NoteKind::NotCompared, text));
    }
    notes
}

/// Scores the decoys of one target.
pub(super) struct Scorer<'a> {
    ranker: &'a Ranker,
    options: &'a RankOptions,
    pub target: Option<Sequence>,
    /// On the sequence that was given. Every decoy carries them, and so every format.
    notes: Vec<Note>,
    native: Option<Native>,
    expected: Expected,
}

impl<'a> Scorer<'a> {
    /// For models that have these sequences.
    pub fn new(
        given: Given,
        sequences: &[Sequence],
        ranker: &'a Ranker,
        options: &'a RankOptions,
        progress: &Progress,
    ) -> Result<Self> {
        let target = match options.mixed {
            true => None,
            false => given.target(sequences, progress)?,
        };
        let (target, notes) = target.map(|found| (found.sequence, found.notes)).unzip();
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
            expected: ranker.expect(
                target.as_ref().map_or(sequences, std::slice::from_ref),
                progress,
            )?,
            target,
            notes: notes.unwrap_or_default(),
        })
    }

    pub fn decoy(
        &self,
        path: &str,
        backbone: Backbone,
    ) -> Result<(Decoy, Option<pool::Trace>), Unfit> {
        let fingerprint = fingerprint(&backbone);
        let partners = self.options.partners.as_ref();
        let sides = |backbone: &Backbone| partners.map(|all| all.sides(backbone)).transpose();
        let mut placed = match (&self.target, sides(&backbone)?) {
            (Some(target), sides) => Placed::on(target, backbone, sides.as_deref())?,
            (None, _) => Placed::alone(backbone),
        };
        let sides = sides(&placed.backbone)?;
        let is_used = self.options.confidence == ConfidenceUse::Use && self.ranker.uses_plddt();
        let confidence = PredictorConfidence::of(&placed.backbone, sides.as_deref(), is_used);
        let plddts: Vec<Option<f32>> = placed.backbone.residues.iter().map(|r| r.plddt).collect();
        if self.options.confidence == ConfidenceUse::Ignore {
            (placed.backbone.residues.iter_mut()).for_each(|residue| residue.plddt = None);
        }
        let scored = self.ranker.assess_placed(
            &placed,
            self.target.as_ref(),
            &self.expected,
            self.options.partners.as_ref(),
        )?;
        let similarity = self
            .native
            .as_ref()
            .and_then(|native| native.compare_sides(&placed.backbone, sides.as_deref()));
        let (scoring, total, backbone) = (self.ranker.scoring(), &scored.total, &placed.backbone);
        let interfaces = scored.bindings.as_ref().map(|bindings| {
            Interfaces::new(bindings, &placed, &scoring.field, self.options.residues)
        });
        let mut notes = [&backbone.notes[..], &self.notes].concat();
        notes.extend(interfaces.iter().flat_map(|found| found.notes.clone()));
        if !scored.converged {
            let text = "belief propagation did not converge; the free energy is approximate";
            notes.push(Note::new(NoteKind::NotConverged, text));
        }
        if let Some(native) = &self.native {
            notes.extend(comparison_notes(native, similarity.as_ref(), backbone));
        }
        let docking = similarity.as_ref().and_then(|found| found.docking);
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
            confidence,
            fingerprint,
            rmsd: similarity.as_ref().map(|found| found.rmsd),
            gdt_ts: similarity.as_ref().map(|found| found.gdt_ts),
            tm_score: similarity.as_ref().map(|found| found.tm_score),
            lddt: similarity.as_ref().map(|found| found.lddt),
            dockq: docking.map(|found| found.dockq),
            fnat: docking.map(|found| found.fnat),
            irmsd: docking.and_then(|found| found.irmsd),
            lrmsd: docking.and_then(|found| found.lrmsd),
            native_chains: similarity.as_ref().map(|found| found.chains.clone()),
            residues: self.options.residues.then(|| {
                self.residues(
                    &placed,
                    &scored,
                    &plddts,
                    interfaces.as_ref(),
                    similarity.as_ref(),
                )
            }),
            interface_quality: scored.interface_quality,
            partners: interfaces.as_ref().and_then(|found| found.partners.clone()),
            interfaces: interfaces.map(|found| found.pairs),
            ..Decoy::default()
        };
        let trace = self
            .options
            .pool
            .then(|| pool::Trace::new(self.ranker, &placed, &scored));
        Ok((decoy, trace))
    }

    fn residues(
        &self,
        placed: &Placed,
        scored: &Scored,
        plddts: &[Option<f32>],
        interfaces: Option<&Interfaces>,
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
                    binding: interfaces.map(|found| found.shares[i]),
                    interface_quality: interfaces.and_then(|found| found.qualities[i]),
                    quality: self
                        .ranker
                        .scoring()
                        .network
                        .as_ref()
                        .map(|_| features.quality as f32),
                    lddt: similarity.and_then(|found| found.residue_lddt[i]),
                    plddt: plddts[i],
                    atom: residue.atom,
                }
            };
        residues.map(describe).collect()
    }
}
