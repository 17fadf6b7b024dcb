//! What side chains are built on, and the atoms of the model once they are.

use glam::Vec3;

use super::arrange::Arrangement;
use crate::energy::chi_atoms;
use crate::note::{Note, NoteKind};
use crate::structure::geometry::torsion;
use crate::structure::{AminoAcid, Atom, Backbone, Element, LigandAtom, Model, Name, Role};

/// The wwPDB's names for the D forms of the standard amino acids.
const D_FORMS: [&str; 19] = [
    "DAL", "DAR", "DSG", "DAS", "DCY", "DGN", "DGL", "DHI", "DIL", "DLE", "DLY", "MED", "DPN",
    "DPR", "DSN", "DTH", "DTR", "DTY", "DVA",
];
/// The last residue's second oxygen, also as CHARMM and GROMACS name it.
const SECOND_OXYGENS: [&str; 4] = ["OXT", "OT2", "OC2", "O2"];

#[derive(Clone, Debug, serde::Serialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct PackedResidue {
    pub chain: String,
    pub number: i32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub insertion_code: Option<String>,
    pub name: String,
    /// In degrees.
    pub chi: Vec<f32>,
    /// The posterior probability that every χ is within 40° of these.
    pub probability: f32,
}

/// How a residue gets its side chain. The rotamer library has only L forms.
#[derive(Clone, Copy, PartialEq)]
enum Treatment {
    Built,
    /// Built as L, since it is named so, though the file's CB is on the other side.
    Inverted,
    /// A D form that came with its side chain, which the others then avoid.
    Kept,
    /// A D form that came without: the mirror image of what is built.
    Mirrored,
}

pub(crate) struct Scaffold<'a> {
    model: &'a Model,
    /// For the field.
    pub backbone: Backbone,
    given: Vec<Vec<&'a Atom>>,
    treatments: Vec<Treatment>,
}

fn is_main_chain(atom: &Atom) -> bool {
    let names = ["N", "CA", "C", "O", "OT1", "OC1", "O1"].iter();
    names.chain(&SECOND_OXYGENS).any(|name| atom.is(name))
}

fn is_plain(name: &str) -> bool {
    AminoAcid::recognise(name).is_some_and(|(_, modified)| !modified)
}

impl<'a> Scaffold<'a> {
    pub fn new(model: &'a Model) -> Self {
        let (mut backbone, given) = (model.backbone.clone(), model.heavy_atoms());
        let point = |atom: &Atom| (atom.position - model.backbone.origin).as_vec3();
        let mut treatments = Vec::with_capacity(given.len());
        for (residue, atoms) in backbone.residues.iter_mut().zip(&given) {
            let name = model.atoms[residue.atom as usize].residue;
            let find = |name: &str| atoms.iter().find(|atom| atom.is(name));
            let height = |cb: &&Atom| residue.frame().z_axis.dot(point(cb) - residue.ca);
            let is_inverted = find("CB").is_some_and(|cb| height(cb) > 0.5);
            let is_d = D_FORMS.iter().any(|d| d.eq_ignore_ascii_case(&name))
                || (is_inverted && !is_plain(&name) && !name.eq_ignore_ascii_case("AIB"));
            let is_whole = || {
                let needed = chi_atoms(residue.amino_acid).into_iter().flatten();
                needed.chain(["CB"]).all(|name| find(name).is_some())
            };
            let treatment = match (is_d, is_inverted) {
                (false, false) => Treatment::Built,
                (false, true) => Treatment::Inverted,
                _ if is_whole() => Treatment::Kept,
                _ => Treatment::Mirrored,
            };
            if treatment == Treatment::Kept {
                residue.amino_acid = AminoAcid::Gly;
                let side_chain = atoms.iter().filter(|atom| !is_main_chain(atom));
                backbone.ligands.extend(side_chain.map(|atom| LigandAtom {
                    position: point(atom),
                    element: atom.element,
                    nucleic: false,
                }));
            }
            treatments.push(treatment);
        }
        Self {
            model,
            backbone,
            given,
            treatments,
        }
    }

    pub fn notes(&self) -> Vec<Note> {
        let backbone = &self.model.backbone;
        let with = |wanted: Treatment| {
            let all = backbone.residues.iter().zip(&self.treatments);
            all.filter(move |found| *found.1 == wanted)
                .map(|(residue, _)| backbone.label(residue))
        };
        let mut notes =
            (self.model).notes_on_writing(|role| role != Role::Water && role != Role::Incomplete);
        let d_forms = with(Treatment::Kept).chain(with(Treatment::Mirrored));
        let d_forms: Vec<String> = d_forms.map(|label| label + " ").collect();
        notes.retain(|note| {
            note.kind != NoteKind::ModifiedResidue
                || !d_forms.iter().any(|d| note.text.starts_with(d))
        });
        for (treatment, what) in [
            (Treatment::Kept, "D-amino acids kept as they came"),
            (
                Treatment::Mirrored,
                "D-amino acids built as mirror images, which may clash",
            ),
            (
                Treatment::Inverted,
                "built as L-amino acids, as named, though the file has them as D",
            ),
        ] {
            notes.extend(Note::about(NoteKind::Chirality, what, with(treatment)));
        }
        notes
    }

    /// The heavy atoms of the protein, its ligands and nucleic acids, under the input's names and
    /// in its order, with each side chain's probability as its B-factor.
    pub fn built(&self, arrangement: &Arrangement) -> (Vec<Atom>, Vec<PackedResidue>) {
        let model = self.model;
        let chis = AminoAcid::ALL.map(chi_atoms);
        let mut atoms = Vec::with_capacity(9 * self.backbone.len());
        let mut residues = Vec::with_capacity(self.backbone.len());
        for ((atom, role), k) in model.atoms.iter().zip(&model.roles).zip(0..) {
            if matches!(role, Role::Ligand | Role::NucleicAcid) && atom.is_heavy() {
                atoms.push(Atom {
                    b_factor: 0.0,
                    ..*atom
                });
            }
            let Some(i) = role
                .owner()
                .filter(|&i| model.backbone.residues[i].atom == k)
            else {
                continue;
            };
            let residue = &model.backbone.residues[i];
            let (state, probability) = arrangement.choices[i];
            let is_d = matches!(self.treatments[i], Treatment::Kept | Treatment::Mirrored);
            // A modified residue is built as its parent, so it must be named so.
            let name = match is_d || is_plain(&atom.residue) {
                true => atom.residue,
                false => Name::from(residue.amino_acid.name()).unwrap_or_default(),
            };
            let points = self.points(i, arrangement);
            atoms.extend(points.iter().map(|&(own, element, point)| Atom {
                name: Name::from(own).unwrap_or_default(),
                residue: name,
                element,
                position: model.backbone.origin + point.as_dvec3(),
                occupancy: 1.0,
                b_factor: 100.0 * probability,
                location: 0,
                hetero: is_d && atom.hetero,
                ..*atom
            }));
            let chi = |(k, names): (usize, &[&str; 4])| {
                let find = |name| points.iter().find(|p| p.0.eq_ignore_ascii_case(name));
                let [a, b, c, d] = names.map(|name| find(name).map_or(Vec3::ZERO, |p| p.2));
                let rotamers = &arrangement.field.side_chains[i].rotamers;
                let angle = if is_d {
                    torsion(a, b, c, d)
                } else {
                    rotamers[state].chi[k]
                };
                (angle.to_degrees() + 180.0).rem_euclid(360.0) - 180.0
            };
            residues.push(PackedResidue {
                chain: atom.chain.to_string(),
                number: residue.number,
                insertion_code: residue.insertion_code(),
                name: if is_d {
                    &name
                } else {
                    residue.amino_acid.name()
                }
                .to_owned(),
                chi: chis[residue.amino_acid as usize]
                    .iter()
                    .enumerate()
                    .map(chi)
                    .collect(),
                probability,
            });
        }
        (atoms, residues)
    }

    fn points(&self, i: usize, arrangement: &Arrangement) -> Vec<(&'a str, Element, Vec3)> {
        let residue = &self.backbone.residues[i];
        let point = |atom: &Atom| (atom.position - self.backbone.origin).as_vec3();
        let named = |(name, point): (&'static str, Vec3)| {
            (
                name,
                Element::from_symbol(&name[..1]).unwrap_or_default(),
                point,
            )
        };
        let main_chain = [
            ("N", residue.n),
            ("CA", residue.ca),
            ("C", residue.c),
            ("O", residue.o),
        ];
        let mut points: Vec<(&str, _, _)> = main_chain.map(named).into();
        let built = arrangement.field.side_chains[i].heavy_atoms(arrangement.choices[i].0);
        let normal = residue.frame().z_axis;
        let mirror = |point: Vec3| residue.ca + (point - residue.ca).reflect(normal);
        match self.treatments[i] {
            Treatment::Kept => {
                let side_chain = self.given[i].iter().filter(|atom| !is_main_chain(atom));
                points.extend(
                    side_chain.map(|&atom| (atom.name.as_str(), atom.element, point(atom))),
                );
            }
            Treatment::Mirrored => points.extend(built.map(|(name, p)| named((name, mirror(p))))),
            _ => points.extend(built.map(named)),
        }
        let is_second = |atom: &&&Atom| SECOND_OXYGENS.iter().any(|name| atom.is(name));
        let second = self.given[i].iter().find(is_second).map(|atom| point(atom));
        // A rebuilt O may lie where the file has its only oxygen.
        let second = second.filter(|p| p.distance(residue.c) < 2.0 && p.distance(residue.o) > 1.5);
        points.extend(second.map(|point| named(("OXT", point))));
        points
    }
}
