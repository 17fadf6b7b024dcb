//! Each amino acid's side chain: its atoms, how to build them, and which can hydrogen-bond.

use std::sync::LazyLock;

use glam::Vec3;

use super::atom_type::{Kind, POLAR_H, kind};
use crate::structure::AminoAcid;
use crate::structure::geometry::place;
use crate::text::parameter_rows;

/// A residue's atoms are numbered N, CA, C, CB, and from here on those that rotamers move.
pub(super) const FIRST_MOVING: usize = 4;

/// How many bonds lead from an atom to one residue's N, CA and C.
#[derive(Clone, Copy, Debug)]
pub(super) struct Reach(pub [f32; 3]);

#[derive(Debug)]
pub(super) struct TemplateAtom {
    pub name: &'static str,
    pub kind: Kind,
    pub charge: f32,
    pub parents: [usize; 3],
    pub length: f32,
    /// Radians, as is `torsion`, which adds to the χ numbered `chi` from 0.
    pub angle: f32,
    pub chi: Option<usize>,
    pub torsion: f32,
    /// Sines and cosines of `angle` and of `torsion`.
    pub turns: [(f32, f32); 2],
    pub reach: Reach,
    /// Further bonds to the far end of its dipole, which is counted whole or not at all.
    pub dipole: f32,
    /// For an acceptor, the two atoms that orient it.
    pub base: Option<[usize; 2]>,
}

#[derive(Debug, Default)]
pub(super) struct Template {
    pub cb: Option<TemplateAtom>,
    /// Heavy atoms, then polar hydrogens.
    pub atoms: Vec<TemplateAtom>,
    heavy: usize,
    /// Indices into `atoms`.
    pub acceptors: Vec<usize>,
    /// The farthest that an atom can be from CA, in ångströms.
    pub extent: f32,
}

static TEMPLATES: LazyLock<[Template; 20]> = LazyLock::new(|| {
    let mut templates: [Template; 20] = Default::default();
    let rows = || parameter_rows(include_str!("../../data/side_chains.tsv"));
    for row in rows() {
        let template = &mut templates[AminoAcid::standard(row[0]).expect("an amino acid") as usize];
        let parents: Vec<usize> = row[4].split(',').map(|name| template.index(name)).collect();
        let number = |k: usize| row[k].parse::<f32>().expect("a number in side_chains.tsv");
        let (angle, torsion) = (number(6).to_radians(), number(8).to_radians());
        let atom = TemplateAtom {
            name: row[1],
            kind: kind(row[2]),
            charge: number(3),
            parents: parents.try_into().expect("three parents"),
            length: number(5),
            angle,
            chi: row[7].parse::<usize>().ok().map(|chi| chi - 1),
            torsion,
            turns: [angle.sin_cos(), torsion.sin_cos()],
            reach: Reach([number(9), number(10), number(10) + 1.0]),
            dipole: number(11),
            base: None,
        };
        match row[1] {
            "CB" => template.cb = Some(atom),
            _ => template.atoms.push(atom),
        }
    }
    // A base may be built after its acceptor.
    for row in rows().filter(|row| row[12] != "-") {
        let template = &mut templates[AminoAcid::standard(row[0]).expect("an amino acid") as usize];
        let base: Vec<usize> = row[12]
            .split(',')
            .map(|name| template.index(name))
            .collect();
        let acceptor = template.index(row[1]) - FIRST_MOVING;
        template.atoms[acceptor].base = base.try_into().ok();
        template.acceptors.push(acceptor);
    }
    for template in &mut templates {
        template.extent = template.farthest();
        template.heavy = template
            .atoms
            .iter()
            .filter(|atom| !atom.is_hydrogen())
            .count();
    }
    templates
});

impl Template {
    pub fn of(amino_acid: AminoAcid) -> &'static Self {
        &TEMPLATES[amino_acid as usize]
    }

    /// The atoms that have terms of distance alone: hydrogens have only a charge.
    #[inline(always)]
    pub fn counted(&self, charged: bool) -> &[TemplateAtom] {
        if charged {
            &self.atoms
        } else {
            &self.atoms[..self.heavy]
        }
    }

    #[inline(always)]
    pub fn hydrogens(&self) -> std::ops::Range<usize> {
        self.heavy..self.atoms.len()
    }

    fn names(&self) -> impl Iterator<Item = &'static str> {
        ["N", "CA", "C", "CB"]
            .into_iter()
            .chain(self.atoms.iter().map(|atom| atom.name))
    }

    fn index(&self, name: &str) -> usize {
        self.names()
            .position(|known| known == name)
            .expect("an atom in side_chains.tsv")
    }

    /// A side chain is longest when every χ is 180°; a ring's tip is as far at any χ2.
    fn farthest(&self) -> f32 {
        let extent = |last: f32| {
            let mut points = vec![
                Vec3::new(-1.458, 0.0, 0.0),
                Vec3::ZERO,
                Vec3::new(0.551, 1.42, 0.0),
            ];
            let final_chi = self.atoms.iter().filter_map(|atom| atom.chi).max();
            for atom in self.cb.iter().chain(&self.atoms) {
                let chi = atom.chi.map_or(0.0, |chi| {
                    if Some(chi) == final_chi {
                        last
                    } else {
                        std::f32::consts::PI
                    }
                });
                points.push(place(
                    atom.parents.map(|k| points[k]),
                    atom.length,
                    atom.angle,
                    atom.torsion + chi,
                ));
            }
            points
                .iter()
                .map(|point| point.length())
                .fold(0.0, f32::max)
        };
        extent(0.0).max(extent(std::f32::consts::PI)) + 0.1
    }
}

impl TemplateAtom {
    #[inline(always)]
    pub fn is_hydrogen(&self) -> bool {
        self.kind == POLAR_H
    }
}

/// The four atoms that define each heavy-atom χ.
pub fn chi_atoms(amino_acid: AminoAcid) -> Vec<[&'static str; 4]> {
    let template = Template::of(amino_acid);
    let names: Vec<_> = template.names().collect();
    let defining = template
        .atoms
        .iter()
        .filter(|atom| atom.chi.is_some() && atom.torsion == 0.0 && !atom.is_hydrogen());
    defining
        .map(|atom| {
            [
                names[atom.parents[2]],
                names[atom.parents[1]],
                names[atom.parents[0]],
                atom.name,
            ]
        })
        .collect()
}
