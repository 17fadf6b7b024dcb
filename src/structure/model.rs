//! One model with all its atoms, owned: what readers give and writers take.

use glam::DVec3;

use super::amino_acid::AminoAcid;
use super::assemble::{Assembled, Role, assemble};
use super::atom::Atom;
use super::backbone::Backbone;
use super::error::ReadError;
use super::header::Provenance;
use super::plddt;
use crate::note::{Note, NoteKind};
use crate::{Error, Result};

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
#[serde(rename_all = "lowercase")]
pub enum StructureFormat {
    Pdb,
    #[cfg_attr(feature = "cli", value(alias = "mmcif"))]
    #[serde(alias = "mmcif")]
    Cif,
}

#[derive(Clone, Debug)]
pub struct Model {
    /// The file's path, through any archive, with `#2` for the second of several models.
    pub name: String,
    pub backbone: Backbone,
    /// In the file's order, with hydrogens, water and every alternate location.
    pub atoms: Vec<Atom>,
    /// One for each atom.
    pub roles: Vec<Role>,
    /// As it came.
    pub format: StructureFormat,
}

impl Model {
    /// With `may_be_trace`, a model of Cα atoms alone is kept, though it cannot be scored.
    pub(super) fn assembled(
        name: String,
        mut atoms: Vec<Atom>,
        format: StructureFormat,
        may_be_trace: bool,
        provenance: impl Fn() -> Provenance,
    ) -> Result<Self, ReadError> {
        let Assembled {
            mut backbone,
            roles,
        } = assemble(&mut atoms, may_be_trace)?;
        plddt::fill(&mut backbone, &atoms, provenance);
        Ok(Self {
            name,
            backbone,
            atoms,
            roles,
            format,
        })
    }

    /// From each residue's N, CA and C, or N, CA, C and O, in ångströms. In `sequence`, `/` or `:`
    /// parts chains, which are named A, B and so on. A residue whose atoms are NaN is absent.
    pub fn from_backbone(name: &str, sequence: &str, coordinates: &[[f64; 3]]) -> Result<Self> {
        let refuse = |cause: String| Error::Input(format!("{name}: {cause}"));
        let mut residues = Vec::new();
        for (chain, letters) in chain_names().zip(sequence.trim().split(['/', ':'])) {
            for (letter, number) in letters.chars().filter(|c| !c.is_whitespace()).zip(1..) {
                if !letter.is_ascii_alphabetic() {
                    return Err(refuse(format!("{letter:?} is not an amino acid")));
                }
                let known = AminoAcid::from_letter(letter.to_ascii_uppercase() as u8);
                residues.push((chain.clone(), number, known.map_or("UNK", AminoAcid::name)));
            }
        }
        let each = [3, 4].into_iter();
        let Some(each) = each
            .into_iter()
            .find(|k| k * residues.len() == coordinates.len())
        else {
            return Err(refuse(format!(
                "{} atoms for {} residues; expected N, CA and C, or N, CA, C and O, for each",
                coordinates.len(),
                residues.len()
            )));
        };
        let mut atoms = Vec::with_capacity(coordinates.len());
        for ((chain, number, residue), points) in residues.iter().zip(coordinates.chunks(each)) {
            for (atom, &point) in ["N", "CA", "C", "O"].into_iter().zip(points) {
                let position = DVec3::from_array(point);
                if position.is_nan() {
                    continue;
                }
                if position.abs().max_element() > 1e6 {
                    return Err(refuse(format!(
                        "{atom} of {chain}:{number} is at {position}; expected at most a million ångströms"
                    )));
                }
                let named = Atom::named(0, [atom, residue, chain, &atom[..1]]);
                atoms.push(Atom {
                    position,
                    number: *number,
                    ..named.map_err(|error| refuse(error.to_string()))?
                });
            }
        }
        let unknown = || Provenance::Unknown;
        Self::assembled(name.to_owned(), atoms, StructureFormat::Pdb, false, unknown)
            .map_err(|error| refuse(error.to_string()))
    }

    /// Its backbone with [`Backbone::side_chains`], which DockQ counts contacts by.
    pub fn backbone_with_side_chains(self) -> Backbone {
        let mut side_chains = Vec::new();
        for (residue, atoms) in self.backbone.residues.iter().zip(self.heavy_atoms()) {
            let points = atoms
                .iter()
                .map(|atom| (atom.position - self.backbone.origin).as_vec3());
            let main_chain = [residue.n, residue.ca, residue.c, residue.o];
            let own = points.filter(|point| !main_chain.contains(point));
            side_chains.extend(own.map(|point| (residue.atom, point)));
        }
        side_chains.sort_by_key(|atom| atom.0);
        side_chains.shrink_to_fit();
        Backbone {
            side_chains,
            ..self.backbone
        }
    }

    /// The reader's notes, less those that something was left out whose role `is_written`.
    pub fn notes_on_writing(&self, is_written: impl Fn(Role) -> bool) -> Vec<Note> {
        let holds = |note: &&Note| match note.kind {
            NoteKind::Water => !is_written(Role::Water),
            NoteKind::NucleicAcid => !is_written(Role::NucleicAcid),
            NoteKind::Ligand => !is_written(Role::Ligand),
            _ => true,
        };
        self.backbone.notes.iter().filter(holds).cloned().collect()
    }

    /// For each atom, the residue of the backbone that it belongs to.
    pub fn owners(&self) -> Vec<Option<usize>> {
        self.roles.iter().map(|role| role.owner()).collect()
    }

    /// Each backbone residue's heavy atoms, in the alternate location of its CA or, for atoms that
    /// have only others, in the first.
    pub fn heavy_atoms(&self) -> Vec<Vec<&Atom>> {
        let mut residues = vec![Vec::<&Atom>::new(); self.backbone.len()];
        let mut locations: Vec<u8> = (self.backbone.residues.iter())
            .map(|residue| self.atoms[residue.atom as usize].location)
            .collect();
        for (atom, role) in self.atoms.iter().zip(&self.roles) {
            let Some(i) = role.owner().filter(|_| atom.is_heavy()) else {
                continue;
            };
            if locations[i] == 0 {
                locations[i] = atom.location;
            }
            if atom.location == 0 || atom.location == locations[i] {
                residues[i].push(atom);
            }
        }
        residues
    }
}

/// A to Z, a to z, the digits, and then longer names.
pub(super) fn chain_names() -> impl Iterator<Item = String> {
    let single = ('A'..='Z').chain('a'..='z').chain('0'..='9');
    let longer = (1..).flat_map(|k| ('A'..='Z').map(move |letter| format!("{letter}{k}")));
    single.map(String::from).chain(longer)
}
