//! A copy of a model with each residue's predicted quality in the B-factor column.

use super::one_model::one_model;
use super::ranker::Ranker;
use crate::input::Source;
use crate::structure::{Atom, Model, Scores, StructureFile, StructureFormat};
use crate::{Error, Limits, Progress, Result};

/// Quality runs from 0 to 100, as pLDDT does. Atoms that were not scored get 0.
pub fn annotate(
    source: &Source,
    wanted: Option<&str>,
    ranker: &Ranker,
    format: Option<StructureFormat>,
    limits: &Limits,
    progress: &Progress,
) -> Result<StructureFile> {
    if ranker.scoring().network.is_none() {
        return Err(Error::Usage(format!(
            "the ranker {} predicts no quality; `default` does",
            ranker.name()
        )));
    }
    let model = one_model(source, wanted, limits, progress)?;
    progress.check()?;
    let scored = ranker
        .assess(&model.backbone)
        .map_err(|error| Error::Input(format!("{}: {error}", model.name)))?;
    progress.check()?;
    annotated(&model, |i| scored.residues[i].quality as f32, format)
}

/// `quality` is given the index of a residue of the model's backbone.
pub(super) fn annotated(
    model: &Model,
    quality: impl Fn(usize) -> f32,
    format: Option<StructureFormat>,
) -> Result<StructureFile> {
    // A residue's atoms are brought together where its first one stands.
    let mut starts = vec![None; model.backbone.len()];
    let place = |(k, (atom, owner)): (usize, (&Atom, Option<usize>))| {
        let b_factor = owner.map_or(0.0, |i| 100.0 * quality(i));
        let (start, segment) = owner.map_or((k, atom.segment), |i| {
            *starts[i].get_or_insert((k, atom.segment))
        });
        (
            start,
            Atom {
                b_factor,
                segment,
                ..*atom
            },
        )
    };
    let atoms = model.atoms.iter().zip(model.owners()).enumerate();
    let mut atoms: Vec<(usize, Atom)> = atoms.map(place).collect();
    atoms.sort_by_key(|atom| atom.0);
    let atoms: Vec<Atom> = atoms.into_iter().map(|atom| atom.1).collect();
    let notes = model.notes_on_writing(|_| true);
    StructureFile::noted(&atoms, model, format, Some(Scores::Quality), notes)
}
