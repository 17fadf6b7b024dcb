//! Every heavy atom of a protein and its ligands, by what it means to a charge nearby.

use glam::Vec3;

use super::group::Group;
use super::protein::Protein;
use crate::structure::{AminoAcid, Element, Neighbours};

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// Carbon or sulfur of a side chain or a ligand.
    Apolar,
    /// The backbone's N-H and C=O, each with the direction in which it points.
    PeptideN(Vec3),
    PeptideO(Vec3),
    Hydroxyl,
    /// Of asparagine, glutamine and tryptophan.
    AmideN,
    AmideO,
    Titrating(Group),
    /// With its usual charge.
    Metal(f32),
    /// The phosphorus of DNA or RNA.
    Phosphate,
    Other,
}

#[derive(Clone, Copy)]
pub struct Neighbour {
    pub position: Vec3,
    pub kind: Kind,
    /// None for a ligand's.
    pub residue: Option<u32>,
}

pub struct Atoms {
    all: Vec<Neighbour>,
    cells: Neighbours,
}

impl Atoms {
    pub fn new(protein: &Protein) -> Self {
        let backbone = &protein.model.backbone;
        let mut all = Vec::with_capacity(9 * backbone.len() + backbone.ligands.len());
        for (i, (residue, frame)) in protein.residues.iter().zip(&backbone.residues).enumerate() {
            let group = Group::of(frame.amino_acid).filter(|_| !residue.is_modified);
            let from = |other: Vec3| (frame.n - other).normalize_or_zero();
            all.extend(residue.atoms.iter().map(|atom| {
                let kind = match (atom.name.as_str(), atom.element, group) {
                    ("N", ..) => match backbone
                        .previous(i)
                        .filter(|_| frame.amino_acid != AminoAcid::Pro)
                    {
                        Some(before) => {
                            Kind::PeptideN((from(before.c) + from(frame.ca)).normalize_or_zero())
                        }
                        None => Kind::Other,
                    },
                    ("O" | "OXT", ..) if residue.is_last => Kind::Titrating(Group::Ctr),
                    ("O", ..) => Kind::PeptideO((frame.o - frame.c).normalize_or_zero()),
                    ("CA" | "C", ..) => Kind::Other,
                    ("OG" | "OG1" | "OH", ..) => Kind::Hydroxyl,
                    (name, _, Some(group)) if group.atoms().contains(&name) => {
                        Kind::Titrating(group)
                    }
                    (_, Element::N, _) => Kind::AmideN,
                    (_, Element::O, _) => Kind::AmideO,
                    _ => Kind::Apolar,
                };
                Neighbour {
                    position: atom.position,
                    kind,
                    residue: Some(i as u32),
                }
            }));
        }
        all.extend(backbone.ligands.iter().map(|atom| {
            let kind = match atom.element {
                Element::P if atom.nucleic => Kind::Phosphate,
                Element::N | Element::O | Element::P => Kind::Other,
                element if matches!(element.symbol(), "Li" | "Na" | "K" | "Rb" | "Cs") => {
                    Kind::Metal(1.0)
                }
                element if element.is_metal() => Kind::Metal(2.0),
                _ => Kind::Apolar,
            };
            Neighbour {
                position: atom.position,
                kind,
                residue: None,
            }
        }));
        let cells = Neighbours::new(&Vec::from_iter(all.iter().map(|atom| atom.position)));
        Self { all, cells }
    }

    /// Those within `radius` ångströms, each with its distance.
    pub fn around(
        &self,
        centre: Vec3,
        radius: f32,
    ) -> impl ExactSizeIterator<Item = (&Neighbour, f32)> {
        let found = self.cells.around(centre, radius).into_iter();
        found.map(|(index, squared)| (&self.all[index as usize], squared.sqrt()))
    }
}
