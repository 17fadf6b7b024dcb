//! A model's protein with every heavy atom: the file's own, and those that it lacks built.

use std::sync::LazyLock;

use glam::Vec3;

use crate::energy::TooDense;
use crate::packing::arrange;
use crate::ranking::Ranker;
use crate::structure::geometry::place;
use crate::structure::{AminoAcid, Atom, Element, LigandAtom, Link, Model, Name, Neighbours, Role};
use crate::text::parameter_rows;

/// No longer than this, in ångströms, two heavy atoms are bonded.
pub const BOND: f32 = 2.0;
/// Side chains whose Cα atoms are farther apart than this do not touch.
const REACH: f32 = 14.0;

/// The heavy atoms of each amino acid's side chain.
static SIDE_CHAINS: LazyLock<[Vec<&str>; 20]> = LazyLock::new(|| {
    let mut names: [Vec<&str>; 20] = Default::default();
    let rows = parameter_rows(include_str!("../../data/side_chains.tsv"));
    for row in rows.filter(|row| !row[1].starts_with('H')) {
        names[AminoAcid::standard(row[0]).expect("an amino acid") as usize].push(row[1]);
    }
    names
});

#[derive(Clone, Copy)]
pub struct HeavyAtom {
    pub name: Name,
    pub element: Element,
    /// Relative to the backbone's origin.
    pub position: Vec3,
    pub b_factor: f32,
}

#[derive(Default)]
pub struct Residue {
    /// N, CA, C and O first, under the wwPDB's names.
    pub atoms: Vec<HeavyAtom>,
    /// Chemically, so that its atoms stay as they came.
    pub is_modified: bool,
    /// Whether its side chain had to be built.
    pub is_built: bool,
    /// Whether it has a chain's free amino or carboxyl group.
    pub is_first: bool,
    pub is_last: bool,
}

pub struct Protein<'a> {
    pub model: &'a Model,
    /// One for each of the backbone's.
    pub residues: Vec<Residue>,
}

impl HeavyAtom {
    fn new(name: &str, position: Vec3, b_factor: f32) -> Self {
        Self {
            name: Name::from(name).unwrap_or_default(),
            element: Element::from_symbol(&name[..1]).unwrap_or_default(),
            position,
            b_factor,
        }
    }
}

impl Residue {
    pub fn find(&self, name: &str) -> Option<Vec3> {
        let found = self.atoms.iter().find(|atom| &atom.name == name);
        found.map(|atom| atom.position)
    }
}

impl<'a> Protein<'a> {
    pub fn new(model: &'a Model) -> Result<Self, TooDense> {
        let backbone = &model.backbone;
        let point = |atom: &Atom| (atom.position - backbone.origin).as_vec3();
        let others = model.atoms.iter().zip(&model.roles);
        let caps = others.filter(|(atom, role)| {
            **role == Role::Ligand && matches!(atom.element, Element::C | Element::N)
        });
        let caps = Neighbours::new(&Vec::from_iter(caps.map(|(atom, _)| point(atom))));
        let is_free = |end: Vec3| caps.around(end, BOND).is_empty();
        let residue = |(i, given): (usize, Vec<&Atom>)| {
            let (frame, ca) = (
                &backbone.residues[i],
                &model.atoms[backbone.residues[i].atom as usize],
            );
            let is_selenomethionine = ca.residue.eq_ignore_ascii_case("MSE");
            let is_modified =
                !is_selenomethionine && AminoAcid::recognise(&ca.residue).is_none_or(|of| of.1);
            let is_first = i == 0 || backbone.residues[i - 1].link == Link::ChainEnd;
            let mut residue = Residue {
                is_modified,
                is_first: is_first && !is_modified && is_free(frame.n),
                is_last: frame.link == Link::ChainEnd && !is_modified && is_free(frame.c),
                ..Residue::default()
            };
            let find = |name: &str| {
                let alias = match (frame.amino_acid, name) {
                    (AminoAcid::Ile, "CD1") => "CD",
                    (AminoAcid::Met, "SD") => "SE",
                    _ => name,
                };
                given.iter().find(|atom| atom.is(name) || atom.is(alias))
            };
            let main_chain = [
                ("N", frame.n),
                ("CA", frame.ca),
                ("C", frame.c),
                ("O", frame.o),
            ];
            for (name, position) in main_chain {
                residue.atoms.push(HeavyAtom::new(
                    name,
                    position,
                    find(name).map_or(ca.b_factor, |atom| atom.b_factor),
                ));
            }
            if is_modified {
                let rest = given
                    .iter()
                    .filter(|atom| !main_chain.iter().any(|of| atom.is(of.0)));
                residue.atoms.extend(rest.map(|atom| HeavyAtom {
                    name: atom.name,
                    element: atom.element,
                    position: point(atom),
                    b_factor: atom.b_factor,
                }));
                return residue;
            }
            for name in &SIDE_CHAINS[frame.amino_acid as usize] {
                // Some programs park the atoms that they did not model at the origin.
                match find(name).filter(|atom| point(atom).distance(frame.ca) < 9.0) {
                    Some(atom) => {
                        residue
                            .atoms
                            .push(HeavyAtom::new(name, point(atom), atom.b_factor))
                    }
                    None => residue.is_built = true,
                }
            }
            if residue.is_last {
                let is_second = |p: &Vec3| p.distance(frame.c) < BOND && p.distance(frame.o) > 1.5;
                let oxygens = given.iter().filter(|atom| atom.element == Element::O);
                let second = oxygens.map(|atom| point(atom)).find(is_second);
                let ideal = || {
                    place(
                        [frame.c, frame.ca, frame.o],
                        1.25,
                        117_f32.to_radians(),
                        std::f32::consts::PI,
                    )
                };
                residue.atoms.push(HeavyAtom::new(
                    "OXT",
                    second.unwrap_or_else(ideal),
                    ca.b_factor,
                ));
            }
            residue
        };
        let residues = model
            .heavy_atoms()
            .into_iter()
            .enumerate()
            .map(residue)
            .collect();
        let mut protein = Self { model, residues };
        if protein.residues.iter().any(|residue| residue.is_built) {
            protein.build()?;
        }
        Ok(protein)
    }

    /// Packs the incomplete side chains among the others, which stay as the file has them.
    fn build(&mut self) -> Result<(), TooDense> {
        let mut backbone = self.model.backbone.clone();
        let open = backbone
            .residues
            .iter()
            .zip(&self.residues)
            .filter(|of| of.1.is_built);
        let open = Neighbours::new(&Vec::from_iter(open.map(|of| of.0.ca)));
        let is_near: Vec<bool> = backbone
            .residues
            .iter()
            .map(|of| !open.around(of.ca, REACH).is_empty())
            .collect();
        let near = || (0..is_near.len()).filter(|&i| is_near[i]);
        for i in near().filter(|&i| !self.residues[i].is_built) {
            let amino_acid = &mut backbone.residues[i].amino_acid;
            // A cysteine stays in the field, for a new one to bridge to.
            if !matches!(amino_acid, AminoAcid::Gly | AminoAcid::Pro | AminoAcid::Cys) {
                *amino_acid = AminoAcid::Ala;
                let beyond = self.residues[i].atoms[4..]
                    .iter()
                    .filter(|atom| &atom.name != "CB");
                backbone.ligands.extend(beyond.map(|atom| LigandAtom {
                    position: atom.position,
                    element: atom.element,
                    nucleic: false,
                }));
            }
        }
        backbone.retain(|i| is_near[i]);
        let force_field = Ranker::physics().file().packing.force_field();
        let packed = arrange(&force_field, None, &backbone)?;
        for (k, i) in near().enumerate() {
            let residue = &mut self.residues[i];
            if residue.is_built {
                let b_factor = residue.atoms[1].b_factor;
                let built = packed.field.side_chains[k].heavy_atoms(packed.choices[k].0);
                let end = residue.atoms.len() - usize::from(residue.is_last);
                residue.atoms.splice(
                    4..end,
                    built.map(|(name, p)| HeavyAtom::new(name, p, b_factor)),
                );
            }
        }
        Ok(())
    }

    pub fn amino_acid(&self, residue: usize) -> AminoAcid {
        self.model.backbone.residues[residue].amino_acid
    }

    /// As notes name it: `A:48B`.
    pub fn label(&self, residue: usize) -> String {
        let backbone = &self.model.backbone;
        backbone.label(&backbone.residues[residue])
    }
}
