//! The atoms that no rotamer moves (N, H, CA, C, O and CB), gathered around one residue, and
//! their energy among themselves.

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;
use glam::Vec3;

use super::atom_type::{
    ALPHA_C, AMIDE_N, CARBONYL_C, CARBONYL_O, FIXED_KINDS, Kind, POLAR_H, PROLINE_N,
};
use super::contact::{CUTOFF, Contacts, bonded_weight, coulomb};
use super::hydrogen_bond::{self, Bond};
use super::points::{Points, point};
use super::template::{Reach, Template};
use crate::simd::{load, set_bits};
use crate::structure::geometry::place;
use crate::structure::{AminoAcid, Backbone, Link};

/// The farthest that a fixed atom is from its CA, in ångströms.
pub(super) const EXTENT: f32 = 2.5;
/// More bonds than matter.
const UNBONDED: f32 = 99.0;

#[derive(Clone, Copy, Debug)]
pub(super) struct FixedAtom {
    pub position: Vec3,
    pub kind: Kind,
    pub charge: f32,
    pub reach: Reach,
}

/// One residue's fixed atoms: N, CA, C, O, then CB and H if it has them.
#[derive(Clone, Debug)]
pub(super) struct Fixed {
    atoms: [FixedAtom; 6],
    count: usize,
    /// Glycine's is where alanine's would be.
    pub cb: Vec3,
}

impl Fixed {
    pub fn new(backbone: &Backbone, i: usize) -> Self {
        let r = &backbone.residues[i];
        let atom = |position, kind, charge, reach| FixedAtom {
            position,
            kind,
            charge,
            reach: Reach(reach),
        };
        let amide = backbone
            .previous(i)
            .filter(|_| r.amino_acid != AminoAcid::Pro);
        // Without its H, an N takes the charge of both, so that a chain's end stays neutral.
        let (n_kind, n_charge, ca_charge) = match r.amino_acid {
            AminoAcid::Pro => (PROLINE_N, -0.475, 0.180),
            _ => (
                AMIDE_N,
                if amide.is_some() { -0.770 } else { -0.262 },
                0.262,
            ),
        };
        let mut atoms = [atom(r.n, n_kind, n_charge, [0.0, 1.0, 2.0]); 6];
        atoms[1] = atom(r.ca, ALPHA_C, ca_charge, [1.0, 0.0, 1.0]);
        atoms[2] = atom(r.c, CARBONYL_C, 0.765, [2.0, 1.0, 0.0]);
        atoms[3] = atom(r.o, CARBONYL_O, -0.765, [3.0, 2.0, 1.0]);
        let cb = Template::of(r.amino_acid).cb.as_ref().map(|cb| {
            atom(
                place([r.ca, r.n, r.c], cb.length, cb.angle, cb.torsion),
                cb.kind,
                cb.charge,
                cb.reach.0,
            )
        });
        let h = amide.map(|before| {
            let outward = (r.n - r.ca).normalize_or_zero() + (r.n - before.c).normalize_or_zero();
            atom(
                r.n + outward.normalize_or_zero() * 1.01,
                POLAR_H,
                0.508,
                [1.0, 2.0, 3.0],
            )
        });
        let mut count = 4;
        for optional in cb.into_iter().chain(h) {
            atoms[count] = optional;
            count += 1;
        }
        Self {
            atoms,
            count,
            cb: cb.map_or_else(|| r.ideal_cb(), |cb| cb.position),
        }
    }

    #[inline]
    pub fn atoms(&self) -> &[FixedAtom] {
        &self.atoms[..self.count]
    }

    /// N, CA, C and CB: the start of every side chain.
    #[inline]
    pub fn stem(&self) -> [Vec3; 4] {
        [
            self.atoms[0].position,
            self.atoms[1].position,
            self.atoms[2].position,
            self.cb,
        ]
    }

    /// N and H, if it has an H.
    #[inline(always)]
    pub fn donor<S: Simd>(&self, simd: S) -> [Points<S>; 2] {
        [
            Points::splat(simd, self.atoms[0].position),
            Points::splat(simd, self.atoms[self.count - 1].position),
        ]
    }

    /// O, C and CA.
    #[inline(always)]
    pub fn acceptor<S: Simd>(&self, simd: S) -> [Points<S>; 3] {
        [
            Points::splat(simd, self.atoms[3].position),
            Points::splat(simd, self.atoms[2].position),
            Points::splat(simd, self.atoms[1].position),
        ]
    }
}

/// Further bonds to the far end of a fixed atom's dipole: from N to H, and from C to O.
#[inline(always)]
pub(super) fn dipole(kind: Kind) -> f32 {
    if kind == AMIDE_N || kind == CARBONYL_C {
        1.0
    } else {
        0.0
    }
}

/// The fixed atoms of one type around a residue, those of bonded residues first.
#[derive(Default)]
pub(super) struct Shell {
    /// Blocks of x, y, z and charge, a vector each.
    values: Vec<f32>,
    pub residues: Vec<u32>,
    /// For the first few atoms, the bonds to the central residue.
    reaches: Vec<Reach>,
}

impl Shell {
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.residues.len()
    }

    /// The vector of atoms from number `first` on.
    #[inline(always)]
    pub fn points<S: Simd>(&self, simd: S, first: usize) -> Points<S> {
        Points::load(simd, &self.values, 4 * first)
    }

    /// The position and charge of the atom in `lane` of that vector.
    #[inline(always)]
    pub fn atom(&self, first: usize, lane: usize, lanes: usize) -> (Vec3, f32) {
        (
            point(&self.values, 4 * first + lane, lanes),
            self.values[4 * first + 3 * lanes + lane],
        )
    }

    /// The bonds from atom `k` to an atom of the central residue.
    #[inline(always)]
    pub fn bonds(&self, k: usize, Reach(own): Reach) -> f32 {
        self.reaches.get(k).map_or(UNBONDED, |Reach(its)| {
            (own[0] + its[0]).min(own[1] + its[1]).min(own[2] + its[2])
        })
    }
}

/// The fixed atoms around one residue, by type. Its buffers are reused from residue to residue.
#[derive(Default)]
pub(super) struct Surroundings {
    pub shells: [Shell; FIXED_KINDS],
    /// How many of each shell's atoms can touch the residue's own fixed atoms.
    close: [usize; FIXED_KINDS],
}

impl Surroundings {
    /// `near` lists residues with the squared distance of their CA from that of `i`.
    #[inline(always)]
    pub fn gather(
        &mut self,
        backbone: &Backbone,
        fixed: &[Fixed],
        i: usize,
        near: &[(u32, f32)],
        lanes: usize,
    ) {
        for shell in &mut self.shells {
            shell.residues.clear();
            shell.reaches.clear();
        }
        let bonded = |j: usize| backbone.residues[j].link == Link::Bonded;
        let first = i - (1..=i.min(2)).take_while(|back| bonded(i - back)).count();
        let last = i + (0..2).take_while(|ahead| bonded(i + ahead)).count();
        for (j, residue) in fixed.iter().enumerate().take(last + 1).skip(first) {
            self.add(residue, j, lanes);
            // Each further residue lies three more bonds away.
            let between = 3.0 * i.abs_diff(j) as f32 - 2.0;
            for atom in residue.atoms() {
                let reach = match j.cmp(&i) {
                    std::cmp::Ordering::Less => [atom.reach.0[2] + between, UNBONDED, UNBONDED],
                    std::cmp::Ordering::Equal => atom.reach.0,
                    std::cmp::Ordering::Greater => [UNBONDED, UNBONDED, atom.reach.0[0] + between],
                };
                self.shells[atom.kind].reaches.push(Reach(reach));
            }
        }
        let touching = (2.0 * EXTENT + CUTOFF).powi(2);
        let reachable =
            (Template::of(backbone.residues[i].amino_acid).extent + EXTENT + CUTOFF).powi(2);
        for range in [-1.0..touching, touching..reachable] {
            self.close = self.shells.each_ref().map(Shell::len);
            for &(j, squared) in near {
                if range.contains(&squared) && !(first..=last).contains(&(j as usize)) {
                    self.add(&fixed[j as usize], j as usize, lanes);
                }
            }
        }
    }

    #[inline(always)]
    fn add(&mut self, residue: &Fixed, index: usize, lanes: usize) {
        for atom in residue.atoms() {
            let shell = &mut self.shells[atom.kind];
            let lane = shell.len() % lanes;
            let start = 4 * (shell.len() - lane);
            if shell.values.len() < start + 4 * lanes {
                shell.values.resize(start + 4 * lanes, 0.0);
            }
            let block = &mut shell.values[start..start + 4 * lanes];
            (block[lane], block[lanes + lane], block[2 * lanes + lane]) = atom.position.into();
            block[3 * lanes + lane] = atom.charge;
            shell.residues.push(index as u32);
        }
    }
}

/// Half of the attraction, repulsion, solvation and electrostatics between a residue's fixed
/// atoms and all others.
#[simd]
pub(super) fn contacts<S: Simd>(
    simd: S,
    own: &Fixed,
    around: &Surroundings,
    table: &Contacts,
    charged: bool,
) -> [f32; 4] {
    let (zero, lanes) = (S::f32s::splat(simd, 0.0), S::f32s::LEN);
    let lane = S::f32s::from_fn(simd, |lane| lane as f32);
    let (mut sums, mut electrostatics) = ([zero; 3], zero);
    for (kind, (shell, &count)) in around.shells.iter().zip(&around.close).enumerate() {
        for first in (0..count).step_by(lanes) {
            let points = shell.points(simd, first);
            let mut reach = [S::f32s::splat(simd, UNBONDED); 3];
            for (k, Reach(bonds)) in shell.reaches.iter().skip(first).take(lanes).enumerate() {
                for end in 0..3 {
                    reach[end] = lane
                        .simd_eq(k as f32)
                        .select(S::f32s::splat(simd, bonds[end]), reach[end]);
                }
            }
            for atom in own.atoms() {
                let bonds = (reach[0] + atom.reach.0[0])
                    .min(reach[1] + atom.reach.0[1])
                    .min(reach[2] + atom.reach.0[2]);
                // Lanes past the end count as the atom itself.
                let bonds = lane.simd_lt((count - first) as f32).select(bonds, zero);
                let squared = points.squared_distance(Points::splat(simd, atom.position));
                if kind != POLAR_H && atom.kind != POLAR_H {
                    table.between(atom.kind, kind).add(
                        simd,
                        squared,
                        bonded_weight(simd, bonds),
                        &mut sums,
                    );
                }
                if charged {
                    let charges = load(simd, &shell.values, 4 * first + 3 * lanes) * atom.charge;
                    electrostatics += coulomb(simd, squared)
                        * charges
                        * bonded_weight(simd, bonds + (dipole(kind) + dipole(atom.kind)));
                }
            }
        }
    }
    [sums[0], sums[1], sums[2], electrostatics].map(|sum| 0.5 * sum.reduce_sum())
}

/// The residues whose O accepts a hydrogen bond from this one's H, with each bond's energy.
#[simd]
pub(super) fn hydrogen_bonds<S: Simd>(
    simd: S,
    own: &Fixed,
    around: &Surroundings,
    fixed: &[Fixed],
) -> Vec<(u32, f32)> {
    let mut found = Vec::new();
    let Some(hydrogen) = own.atoms().last().filter(|atom| atom.kind == POLAR_H) else {
        return found;
    };
    let (shell, donor) = (&around.shells[CARBONYL_O], own.donor(simd));
    for first in (0..shell.len()).step_by(S::f32s::LEN) {
        let near = shell
            .points(simd, first)
            .squared_distance(donor[1])
            .simd_lt(hydrogen_bond::CUTOFF.powi(2));
        for k in set_bits(near.to_bitmask(), shell.len() - first).map(|lane| first + lane) {
            if shell.bonds(k, hydrogen.reach) > 4.5 {
                let acceptor = fixed[shell.residues[k] as usize].acceptor(simd);
                found.push((
                    shell.residues[k],
                    hydrogen_bond::energy(
                        simd,
                        Bond::between(AMIDE_N, CARBONYL_O),
                        &donor,
                        &acceptor,
                    )[0],
                ));
            }
        }
    }
    found
}
