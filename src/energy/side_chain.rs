//! One residue's side chain in all its rotamers at once, a rotamer to a vector lane, and its
//! energy against the fixed atoms.

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;
use glam::Vec3;

use super::atom_type::{AMIDE_N, CARBONYL_O, Kind, POLAR_H};
use super::contact::{CUTOFF, Contacts, ELECTROSTATIC_CUTOFF, bonded_weight, coulomb};
use super::fixed::{Fixed, Surroundings, dipole};
use super::hydrogen_bond::{self, Bond};
use super::points::{Bounds, Points, point};
use super::template::{FIRST_MOVING, Template};
use super::{Rotamer, TERMS, Term};
use crate::simd::{set_bits, sin_cos, store};
use crate::structure::AminoAcid;

#[derive(Clone, Debug)]
pub struct SideChain {
    pub rotamers: Vec<Rotamer>,
    pub(super) amino_acid: AminoAcid,
    pub(super) template: &'static Template,
    /// N, CA, C and CB.
    pub(super) stem: [Vec3; FIRST_MOVING],
    lanes: usize,
    /// By vector of rotamers, then moving atom, as [`Points`]. Spare lanes repeat the last rotamer.
    coordinates: Vec<f32>,
    /// In the same order, around each [`Points`].
    boxes: Vec<Bounds>,
    pub(super) bounds: Bounds,
}

impl SideChain {
    /// How many vectors the rotamers fill.
    #[inline(always)]
    pub(super) fn vectors(&self) -> usize {
        self.rotamers.len().div_ceil(self.lanes)
    }

    #[inline(always)]
    fn slot(&self, vector: usize, moving: usize) -> usize {
        vector * self.template.atoms.len() + moving
    }

    #[inline(always)]
    pub(super) fn bounds_of(&self, vector: usize, moving: usize) -> &Bounds {
        &self.boxes[self.slot(vector, moving)]
    }

    /// An atom, numbered as in the template, in one vector of rotamers.
    #[inline(always)]
    pub(super) fn points<S: Simd>(&self, simd: S, vector: usize, atom: usize) -> Points<S> {
        match atom.checked_sub(FIRST_MOVING) {
            Some(moving) => Points::load(
                simd,
                &self.coordinates,
                3 * S::f32s::LEN * self.slot(vector, moving),
            ),
            None => Points::splat(simd, self.stem[atom]),
        }
    }

    /// An atom, numbered as in the template, in the rotamer at `lane` of `vector`.
    #[inline(always)]
    pub(super) fn point(&self, vector: usize, lane: usize, atom: usize) -> Vec3 {
        match atom.checked_sub(FIRST_MOVING) {
            Some(moving) => point(
                &self.coordinates,
                3 * self.lanes * self.slot(vector, moving) + lane,
                self.lanes,
            ),
            None => self.stem[atom],
        }
    }

    pub(super) fn position(&self, rotamer: usize, atom: usize) -> Vec3 {
        self.point(rotamer / self.lanes, rotamer % self.lanes, atom)
    }

    /// The type of the heavy atom that moving hydrogen `moving` is on.
    #[inline(always)]
    pub(super) fn donor_kind(&self, moving: usize) -> Kind {
        self.template.atoms[self.template.atoms[moving].parents[0] - FIRST_MOVING].kind
    }

    /// The names and positions of one rotamer's heavy atoms, CB first.
    pub fn heavy_atoms(&self, rotamer: usize) -> impl Iterator<Item = (&'static str, Vec3)> {
        let atoms = self
            .template
            .cb
            .iter()
            .chain(&self.template.atoms)
            .zip(FIRST_MOVING - 1..);
        atoms
            .filter(|(atom, _)| !atom.is_hydrogen())
            .map(move |(atom, k)| (atom.name, self.position(rotamer, k)))
    }
}

#[simd]
pub(super) fn build<S: Simd>(
    simd: S,
    amino_acid: AminoAcid,
    stem: [Vec3; FIRST_MOVING],
    rotamers: Vec<Rotamer>,
) -> SideChain {
    let (template, lanes) = (Template::of(amino_acid), S::f32s::LEN);
    let slots = rotamers.len().div_ceil(lanes) * template.atoms.len();
    let mut chain = SideChain {
        rotamers,
        amino_acid,
        template,
        stem,
        lanes,
        coordinates: vec![0.0; 3 * lanes * slots],
        boxes: Vec::with_capacity(slots),
        bounds: Bounds::EMPTY,
    };
    let constant = |value: f32| S::f32s::splat(simd, value);
    for vector in 0..chain.vectors() {
        let mut chis = [(constant(0.0), constant(1.0)); 4];
        let used = template
            .atoms
            .iter()
            .filter_map(|atom| atom.chi)
            .max()
            .map_or(0, |last| last + 1);
        for (k, chi) in chis.iter_mut().enumerate().take(used) {
            let rotamers = &chain.rotamers[vector * lanes..];
            *chi = sin_cos(
                simd,
                S::f32s::from_fn(simd, |lane| rotamers[lane.min(rotamers.len() - 1)].chi[k]),
            );
        }
        for (moving, atom) in template.atoms.iter().enumerate() {
            let [(sin_angle, cos_angle), (sin_turn, cos_turn)] = atom.turns;
            let (sin, cos) = atom.chi.map_or((constant(0.0), constant(1.0)), |k| chis[k]);
            let (first, second) = (
                chain.points(simd, vector, atom.parents[0]),
                chain.points(simd, vector, atom.parents[1]),
            );
            let axis = first.minus(second).unit();
            let normal = second
                .minus(chain.points(simd, vector, atom.parents[2]))
                .cross(axis)
                .unit();
            let radius = atom.length * sin_angle;
            let points = first
                .along(axis, constant(-atom.length * cos_angle))
                .along(
                    normal.cross(axis),
                    (cos * cos_turn - sin * sin_turn) * radius,
                )
                .along(normal, (sin * cos_turn + cos * sin_turn) * radius);
            let at = 3 * lanes * chain.slot(vector, moving);
            points.store(&mut chain.coordinates, at);
            chain.boxes.push(points.bounds());
        }
    }
    chain.bounds = chain.boxes.iter().fold(Bounds::EMPTY, Bounds::union);
    chain
}

/// Each rotamer's terms against the fixed atoms: by term, then padded rotamer.
#[simd]
pub(super) fn against_fixed<S: Simd>(
    simd: S,
    chain: &SideChain,
    around: &Surroundings,
    fixed: &[Fixed],
    table: &Contacts,
    charged: bool,
) -> Vec<f32> {
    let (zero, lanes) = (S::f32s::splat(simd, 0.0), S::f32s::LEN);
    let stride = chain.vectors() * lanes;
    let mut energies = vec![0.0; TERMS * stride];
    for vector in 0..chain.vectors() {
        let (mut sums, mut bonds_sum, mut electrostatics) = ([zero; 3], zero, zero);
        for (moving, atom) in chain.template.atoms.iter().enumerate() {
            let (points, bounds) = (
                chain.points(simd, vector, FIRST_MOVING + moving),
                chain.bounds_of(vector, moving),
            );
            let charged = charged && atom.charge != 0.0;
            for (kind, shell) in around.shells.iter().enumerate() {
                let heavy = kind != POLAR_H && !atom.is_hydrogen();
                let donates = atom.is_hydrogen() && kind == CARBONYL_O;
                let accepts = atom.base.filter(|_| kind == POLAR_H);
                let reach = match () {
                    () if heavy => CUTOFF,
                    () if charged => ELECTROSTATIC_CUTOFF,
                    () if donates || accepts.is_some() => hydrogen_bond::CUTOFF,
                    () => continue,
                };
                let contact = table.between(atom.kind, kind);
                for first in (0..shell.len()).step_by(lanes) {
                    for lane in set_bits(
                        shell.points(simd, first).near(bounds, reach),
                        shell.len() - first,
                    ) {
                        let (position, charge) = shell.atom(first, lane, lanes);
                        let squared = points.squared_distance(Points::splat(simd, position));
                        let bonds = shell.bonds(first + lane, atom.reach);
                        if heavy {
                            contact.add(
                                simd,
                                squared,
                                bonded_weight(simd, S::f32s::splat(simd, bonds)),
                                &mut sums,
                            );
                        } else if (donates || accepts.is_some())
                            && bonds > 4.5
                            && squared.simd_lt(hydrogen_bond::CUTOFF.powi(2)).any_true()
                        {
                            let partner = &fixed[shell.residues[first + lane] as usize];
                            bonds_sum += match accepts {
                                Some([base, other]) => {
                                    let acceptor = [
                                        points,
                                        chain.points(simd, vector, base),
                                        chain.points(simd, vector, other),
                                    ];
                                    hydrogen_bond::energy(
                                        simd,
                                        Bond::between(AMIDE_N, atom.kind),
                                        &partner.donor(simd),
                                        &acceptor,
                                    )
                                }
                                None => {
                                    let donor =
                                        [chain.points(simd, vector, atom.parents[0]), points];
                                    hydrogen_bond::energy(
                                        simd,
                                        Bond::between(chain.donor_kind(moving), CARBONYL_O),
                                        &donor,
                                        &partner.acceptor(simd),
                                    )
                                }
                            };
                        }
                        if charged {
                            let weight = bonded_weight(
                                simd,
                                S::f32s::splat(simd, bonds + atom.dipole + dipole(kind)),
                            );
                            electrostatics = coulomb(simd, squared)
                                .mul_add(weight * (atom.charge * charge), electrostatics);
                        }
                    }
                }
            }
        }
        for (term, sum) in [sums[0], sums[1], sums[2], bonds_sum, electrostatics]
            .into_iter()
            .enumerate()
        {
            store::<S>(sum, &mut energies, term * stride + vector * lanes);
        }
    }
    for (energy, rotamer) in energies[Term::Rotamer as usize * stride..]
        .iter_mut()
        .zip(&chain.rotamers)
    {
        *energy = rotamer.surprise;
    }
    energies
}
