//! Writing a model as PDB or mmCIF, so that other programs read back all of it.

mod mmcif;
mod names;
mod pdb;

use super::atom::Atom;
use super::model::{Model, StructureFormat};
use crate::Result;
use crate::note::{self, Note, NoteKind};
use names::Column;
pub use names::Scores;

#[derive(Clone, Debug, serde::Serialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct StructureFile {
    pub format: StructureFormat,
    pub content: String,
    /// What was repaired, renamed or left out. The file has them too, as remarks.
    pub notes: Vec<String>,
    /// The kind of each note.
    pub note_kinds: Vec<NoteKind>,
    /// The stretches of the given atoms whose chain was written under another name, and that name.
    #[serde(skip)]
    pub renamed: Vec<(std::ops::Range<usize>, String)>,
}

impl StructureFile {
    /// In `format`, or else as `model` came, unless PDB's columns cannot hold it. A residue's atoms
    /// must be together.
    pub fn new(atoms: &[Atom], model: &Model, format: Option<StructureFormat>) -> Result<Self> {
        Self::noted(atoms, model, format, None, Vec::new())
    }

    /// With `notes`, and with what the B-factor column holds if it is no longer the input's.
    pub fn noted(
        atoms: &[Atom],
        model: &Model,
        format: Option<StructureFormat>,
        scores: Option<Scores>,
        notes: Vec<Note>,
    ) -> Result<Self> {
        let write = |format| {
            let column = match (format, model.format) {
                (StructureFormat::Cif, _) => Column::Free,
                (_, StructureFormat::Pdb) => Column::LetterAndSegment,
                (_, StructureFormat::Cif) => Column::Letter,
            };
            let mut notes = notes.clone();
            let residues = names::residues(atoms, column, &mut notes);
            let content = match format {
                StructureFormat::Pdb => pdb::write(&residues, scores, &notes)?,
                StructureFormat::Cif => mmcif::write(&residues, scores, &notes),
            };
            let (notes, note_kinds) = note::unzip(notes);
            let (mut renamed, mut end) = (Vec::new(), 0);
            for residue in residues {
                end += residue.atoms.len();
                if residue.chain != *residue.atoms[0].chain {
                    renamed.push((end - residue.atoms.len()..end, residue.chain));
                }
            }
            Ok(Self {
                renamed,
                format,
                content,
                notes,
                note_kinds,
            })
        };
        match format {
            Some(format) => write(format),
            None => write(model.format).or_else(|_| write(StructureFormat::Cif)),
        }
    }
}
