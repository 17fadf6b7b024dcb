//! A copy of a model with each residue's predicted quality in the B-factor column.

use std::collections::HashMap;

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
    let scored = ranker.assess_alone(&model.name, &model.backbone, progress)?;
    progress.check()?;
    let qualities: Vec<f32> = scored.residues.iter().map(|r| r.quality as f32).collect();
    Ok(annotated(&model, Some(&qualities), format)?.file)
}

pub(super) struct Annotated {
    pub file: StructureFile,
    /// The new name of each atom's chain, if it has one, by the atom's index in the model.
    pub chains: HashMap<u32, String>,
}

/// With a quality for each residue of the model's backbone, or with the B-factors that it had.
pub(super) fn annotated(
    model: &Model,
    qualities: Option<&[f32]>,
    format: Option<StructureFormat>,
) -> Result<Annotated> {
    // A residue's atoms are brought together where its first one stands.
    let mut starts = vec![None; model.backbone.len()];
    let place = |(k, (atom, owner)): (usize, (&Atom, Option<usize>))| {
        let scored = |all: &[f32]| owner.map_or(0.0, |i| 100.0 * all[i]);
        let b_factor = qualities.map_or(atom.b_factor, scored);
        let own = (k, atom.segment);
        let (start, segment) = owner.map_or(own, |i| *starts[i].get_or_insert(own));
        (
            start,
            k as u32,
            Atom {
                b_factor,
                segment,
                ..*atom
            },
        )
    };
    let atoms = model.atoms.iter().zip(model.owners()).enumerate();
    let mut placed: Vec<(usize, u32, Atom)> = atoms.map(place).collect();
    placed.sort_by_key(|atom| atom.0);
    let atoms: Vec<Atom> = placed.iter().map(|atom| atom.2).collect();
    let (scores, notes) = (
        qualities.map(|_| Scores::Quality),
        model.notes_on_writing(|_| true),
    );
    let mut file = StructureFile::noted(&atoms, model, format, scores, notes)?;
    let renamed = std::mem::take(&mut file.renamed).into_iter();
    let chains = renamed
        .flat_map(|(range, name)| placed[range].iter().map(move |atom| (atom.1, name.clone())));
    Ok(Annotated {
        chains: chains.collect(),
        file,
    })
}
