//! Which residues of different chains touch, by their heavy atoms or by their backbones alone.

use glam::Vec3;

use crate::structure::{AminoAcid, Backbone, Neighbours};

/// What residues are measured by.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Detail {
    HeavyAtoms,
    /// N, CA, C, O and an ideal CB, for structures without side chains.
    Backbone,
}

impl Detail {
    /// The distances of a contact and of the interface, in ångströms: CAPRI's, or those that come
    /// nearest to their results without side chains.
    fn cutoffs(self) -> [f32; 2] {
        match self {
            Self::HeavyAtoms => [5.0, 10.0],
            Self::Backbone => [7.0, 12.0],
        }
    }
}

/// A backbone's residues as sets of atoms.
pub(super) struct Bodies {
    atoms: Vec<Vec3>,
    starts: Vec<usize>,
    cutoffs: [f32; 2],
}

/// Two residues of different chains that are within the interface's distance.
#[derive(Clone, Copy)]
pub(super) struct Pair {
    pub residues: [u32; 2],
    pub is_contact: bool,
}

impl Bodies {
    pub fn new(backbone: &Backbone, detail: Detail) -> Self {
        let (mut atoms, mut starts) = (Vec::with_capacity(8 * backbone.len()), vec![0]);
        for residue in &backbone.residues {
            atoms.extend([residue.ca, residue.n, residue.c, residue.o]);
            match detail {
                Detail::HeavyAtoms => atoms.extend(backbone.side_chain(residue)),
                _ if residue.amino_acid == AminoAcid::Gly => {}
                Detail::Backbone => atoms.push(residue.ideal_cb()),
            }
            starts.push(atoms.len());
        }
        Self {
            atoms,
            starts,
            cutoffs: detail.cutoffs(),
        }
    }

    fn of(&self, i: usize) -> &[Vec3] {
        &self.atoms[self.starts[i]..self.starts[i + 1]]
    }

    fn distance(&self, i: usize, j: usize) -> f32 {
        let all =
            (self.of(i).iter()).flat_map(|a| self.of(j).iter().map(|b| a.distance_squared(*b)));
        all.fold(f32::MAX, f32::min).sqrt()
    }

    pub fn touch(&self, i: usize, j: usize) -> bool {
        self.distance(i, j) < self.cutoffs[0]
    }

    /// `chain` gives a residue's chain. The first of each pair is the earlier.
    pub fn pairs(&self, chain: impl Fn(usize) -> u32) -> Vec<Pair> {
        /// No side chain reaches further from its CA, in ångströms.
        const LONGEST_REACH: f32 = 9.0;
        let (alphas, reaches): (Vec<Vec3>, Vec<f32>) = (0..self.starts.len() - 1)
            .map(|i| {
                let atoms = self.of(i);
                let reach = atoms
                    .iter()
                    .map(|atom| atom.distance(atoms[0]))
                    .fold(0.0, f32::max);
                (atoms[0], reach.min(LONGEST_REACH))
            })
            .unzip();
        let longest = reaches.iter().copied().fold(0.0, f32::max);
        let (neighbours, mut pairs) = (Neighbours::new(&alphas), Vec::new());
        for (i, &alpha) in alphas.iter().enumerate() {
            let within = self.cutoffs[1] + reaches[i];
            for (j, squared) in neighbours.around(alpha, within + longest) {
                let k = j as usize;
                if k < i || chain(k) == chain(i) || squared > (within + reaches[k]).powi(2) {
                    continue;
                }
                let distance = self.distance(i, k);
                pairs.extend((distance < self.cutoffs[1]).then_some(Pair {
                    residues: [i as u32, j],
                    is_contact: distance < self.cutoffs[0],
                }));
            }
        }
        pairs
    }
}
