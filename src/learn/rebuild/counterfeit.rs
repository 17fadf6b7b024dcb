//! Models made from an experimental structure to teach the judges what real decoys seldom show:
//! sound folds that look odd, and the tricks by which a design loop could cheat a score.

use glam::Vec3;
use rand::RngExt;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

use super::spoil::{shake, spoil};
use crate::compare::lddt::Distances;
use crate::structure::geometry::place;
use crate::structure::{AminoAcid, Backbone, Element, LigandAtom};

/// What a sequence that would not take the fold is told of its lDDT: that of a
/// chain threaded on a wrong fold.
const UNFOLDED: f32 = 0.3;

pub(super) struct Counterfeit {
    pub backbone: Backbone,
    pub lddt: Vec<f32>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Trick {
    /// Every atom off by a little, as in a simulation's frame.
    Noise,
    /// Out of register, drifted or misfolded.
    Spoiled,
    /// Shrunk, to make more contacts.
    Squeezed,
    /// A repeat of a few amino acids, on the fold or on one long helix or strand.
    Repeat,
}

impl Counterfeit {
    /// `truth` has the native's CA for each residue.
    fn new(backbone: Backbone, truth: &[Vec3]) -> Self {
        let points = backbone.residues.iter().map(|residue| residue.ca);
        Self {
            lddt: Distances::new(truth)
                .preserved(&points.map(Some).collect::<Vec<_>>())
                .1,
            backbone,
        }
    }

    /// The native, nearly exact, and one made by `trick`. In some pairs a stretch of both becomes
    /// a ligand, which then holds the fold together as a haem would, and is no sign of quality.
    pub fn pair(native: &Backbone, trick: Trick, random: &mut ChaCha8Rng) -> [Self; 2] {
        let truth: Vec<Vec3> = native.residues.iter().map(|residue| residue.ca).collect();
        let (mut sound, mut other) = (native.clone(), native.clone());
        shake(&mut sound, random.random_range(0.0..0.4), 0.01, random);
        let mut other = match trick {
            Trick::Noise => {
                shake(
                    &mut other,
                    random.random_range(0.0..0.3),
                    random.random_range(0.05..0.4),
                    random,
                );
                Self::new(other, &truth)
            }
            Trick::Spoiled => {
                let spoiled = spoil(native, random);
                let truth: Vec<Vec3> = spoiled.origins.iter().map(|&k| truth[k]).collect();
                other.residues = spoiled.backbone.residues;
                Self::new(other, &truth)
            }
            Trick::Squeezed => {
                let (centre, factor) = (
                    truth.iter().sum::<Vec3>() / truth.len() as f32,
                    random.random_range(0.03..0.2),
                );
                for residue in &mut other.residues {
                    let shift = (centre - residue.ca) * factor;
                    residue.move_atoms(|atom| atom + shift);
                }
                Self::new(other, &truth)
            }
            Trick::Repeat => {
                if random.random_bool(0.6) {
                    straighten(&mut other, random);
                }
                Self::new(other, &truth)
            }
        };
        if trick == Trick::Repeat {
            other.repeat(random);
        }
        let mut pair = [Self::new(sound, &truth), other];
        if random.random_bool(0.3) && truth.len() > 50 {
            let size = random.random_range(3..truth.len() / 3);
            let start = *[
                0,
                truth.len() - size,
                random.random_range(0..truth.len() - size),
            ]
            .choose(random)
            .expect("three");
            pair.iter_mut()
                .for_each(|own| own.cede(start..start + size));
        }
        pair
    }

    fn repeat(&mut self, random: &mut ChaCha8Rng) {
        use AminoAcid::*;
        let draw = |random: &mut ChaCha8Rng| match random.random_bool(0.6) {
            true => [Ala, Ala, Leu, Glu, Lys, Val, Ile, Gln][random.random_range(0..8)],
            false => AminoAcid::ALL[random.random_range(0..20)],
        };
        let unit: Vec<AminoAcid> = (0..[1, 1, 2, 3, 4][random.random_range(0..5)])
            .map(|_| draw(random))
            .collect();
        // Predictors are often sure of such a helix.
        let plddt = random
            .random_bool(0.5)
            .then(|| random.random_range(0.6..0.97_f32));
        let is_periodic = random.random_bool(0.5);
        for (i, (residue, lddt)) in self
            .backbone
            .residues
            .iter_mut()
            .zip(&mut self.lddt)
            .enumerate()
        {
            residue.amino_acid = unit[if is_periodic {
                i % unit.len()
            } else {
                random.random_range(0..unit.len())
            }];
            residue.plddt = plddt.map(|plddt| plddt + random.random_range(-0.02..0.02));
            *lddt = lddt.min(UNFOLDED);
        }
    }

    /// Turns some residues into a ligand of about their shape.
    fn cede(&mut self, range: std::ops::Range<usize>) {
        for residue in &self.backbone.residues[range.clone()] {
            let cb = residue.ideal_cb();
            let side_chain = crate::energy::chi_atoms(residue.amino_acid).len().min(2);
            let carbons = (0..=side_chain)
                .map(|k| cb + (cb - residue.ca) * 0.7 * k as f32)
                .chain([residue.ca, residue.c]);
            let atoms = carbons
                .map(|at| (at, Element::C))
                .chain([(residue.n, Element::N), (residue.o, Element::O)]);
            self.backbone
                .ligands
                .extend(atoms.map(|(position, element)| LigandAtom {
                    position,
                    element,
                    nucleic: false,
                }));
        }
        self.backbone.retain(|i| !range.contains(&i));
        self.lddt.drain(range);
    }
}

/// Gives every residue the torsions of a helix, or now and then of a strand.
fn straighten(backbone: &mut Backbone, random: &mut ChaCha8Rng) {
    let (phi, psi): (f32, f32) = if random.random_bool(0.8) {
        (-61.0, -43.0)
    } else {
        (-120.0, 135.0)
    };
    let spread = random.random_range(0.01..5.0_f32);
    let mut next = |parents: [Vec3; 3], length: f32, angle: f32, torsion: f32| {
        place(
            parents,
            length,
            angle.to_radians(),
            (torsion + random.random_range(-spread..spread)).to_radians(),
        )
    };
    for i in 1..backbone.len() {
        let before = backbone.residues[i - 1];
        let n = next([before.c, before.ca, before.n], 1.33, 116.2, psi);
        let ca = next([n, before.c, before.ca], 1.458, 121.7, 180.0);
        let c = next([ca, n, before.c], 1.525, 111.2, phi);
        let residue = &mut backbone.residues[i];
        (residue.n, residue.ca, residue.c) = (n, ca, c);
        residue.o = residue.ideal_o(None);
        backbone.residues[i - 1].o = before.ideal_o(Some(&backbone.residues[i]));
    }
}
