//! One residue's side chain in all its rotamers at once, a rotamer to a vector lane.

use fearless_simd::{dispatch, prelude::*};
use fearless_simd_macros::simd;
use glam::Vec3;

use super::Rotamer;
use super::atom_type::Kind;
use super::points::{Bounds, Points, point};
use super::template::{FIRST_MOVING, Template};
use crate::simd::sin_cos;
use crate::structure::AminoAcid;

#[derive(Clone, Debug)]
pub struct SideChain {
    pub rotamers: Vec<Rotamer>,
    pub(super) amino_acid: AminoAcid,
    pub(super) template: &'static Template,
    /// N, CA, C and CB.
    pub(super) stem: [Vec3; FIRST_MOVING],
    lanes: usize,
    vectors: usize,
    /// By vector of rotamers, then moving atom, as [`Points`]. Spare lanes repeat the last rotamer.
    pub(super) coordinates: Vec<f32>,
    /// In the same order, around each [`Points`].
    boxes: Vec<Bounds>,
    pub(super) bounds: Bounds,
}

impl SideChain {
    /// How many vectors the rotamers fill.
    #[inline(always)]
    pub(super) fn vectors(&self) -> usize {
        self.vectors
    }

    #[inline(always)]
    fn slot(&self, vector: usize, moving: usize) -> usize {
        vector * self.template.atoms.len() + moving
    }

    /// Where a moving atom's coordinates start.
    #[inline(always)]
    pub(super) fn start(&self, vector: usize, moving: usize) -> usize {
        3 * self.lanes * self.slot(vector, moving)
    }

    #[inline(always)]
    pub(super) fn bounds_of(&self, vector: usize, moving: usize) -> &Bounds {
        &self.boxes[self.slot(vector, moving)]
    }

    /// An atom, numbered as in the template, in one vector of rotamers.
    #[inline(always)]
    pub(super) fn points<S: Simd>(&self, simd: S, vector: usize, atom: usize) -> Points<S> {
        match atom.checked_sub(FIRST_MOVING) {
            Some(moving) => Points::load(simd, &self.coordinates, self.start(vector, moving)),
            None => Points::splat(simd, self.stem[atom]),
        }
    }

    /// An atom, numbered as in the template, in the rotamer at `lane` of `vector`.
    #[inline(always)]
    pub(super) fn point(&self, vector: usize, lane: usize, atom: usize) -> Vec3 {
        match atom.checked_sub(FIRST_MOVING) {
            Some(moving) => point(
                &self.coordinates,
                self.start(vector, moving) + lane,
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

    /// With other rotamers.
    pub fn with(&self, rotamers: Vec<Rotamer>) -> Self {
        dispatch!(crate::simd::level(), simd => build(simd, self.amino_acid, self.stem, rotamers))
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
    let vectors = rotamers.len().div_ceil(lanes);
    let slots = vectors * template.atoms.len();
    let mut chain = SideChain {
        rotamers,
        amino_acid,
        template,
        stem,
        lanes,
        vectors,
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
            let at = chain.start(vector, moving);
            points.store(&mut chain.coordinates, at);
            chain.boxes.push(points.bounds());
        }
    }
    chain.bounds = chain.boxes.iter().fold(Bounds::EMPTY, Bounds::union);
    chain
}
