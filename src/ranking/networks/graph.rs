//! A backbone as the networks see it: each residue's nearest neighbours in its own frame.

use fearless_simd::{dispatch, prelude::*};
use fearless_simd_macros::simd;
use glam::Vec3;
use rayon::prelude::*;

use super::frame::{EDGE_WIDTH, Frame};
use crate::network::{Matrix, Region};
use crate::structure::{Backbone, Link, Neighbours};

pub(super) const NEIGHBOURS: usize = 24;
/// Between CB atoms, in ångströms.
const RADIUS: f32 = 14.0;
pub(super) const TORSION_WIDTH: usize = 16;
/// The region that messages pass over.
pub(super) const LINKS: &str = "links";
/// The most places either way that a region may reach along the chain.
const LONGEST_REACH: usize = 64;

#[derive(Clone, Debug)]
pub(crate) struct Graph {
    /// [`NEIGHBOURS`] for each residue, with weights that fall to 0 for the farthest, so that no
    /// result jumps when two trade places.
    pub links: Vec<(u32, f32)>,
    /// Between CB atoms, for each link.
    distances: Vec<f32>,
    /// Soft counts of all residues within the radius: on the side that CB points to, and on the other.
    pub half_spheres: Vec<[f32; 2]>,
    /// Places along the chain; a break leaves a space.
    pub places: Vec<i32>,
}

/// What the encoder reads.
pub(crate) struct Geometry {
    /// A row for each of the graph's links.
    pub edges: Matrix,
    pub torsions: Matrix,
}

impl Graph {
    pub fn new(backbone: &Backbone) -> (Self, Geometry) {
        let step = |link| match link {
            Link::Bonded => 1,
            Link::Torn => 6,
            Link::Gap | Link::ChainEnd => 50,
        };
        let places: Vec<i32> = backbone
            .residues
            .iter()
            .scan(0, |place, r| {
                Some(std::mem::replace(place, *place + step(r.link)))
            })
            .collect();
        let frames = Frame::all(backbone, &places);
        let neighbours = Neighbours::new(
            &frames
                .iter()
                .map(|frame| frame.cb.into())
                .collect::<Vec<Vec3>>(),
        );
        let (mut links, mut edges) = (
            vec![(0, 0.0); frames.len() * NEIGHBOURS],
            Matrix::zeros(frames.len() * NEIGHBOURS, EDGE_WIDTH),
        );
        let rows = links
            .par_chunks_mut(NEIGHBOURS)
            .zip(edges.values.par_chunks_mut(NEIGHBOURS * EDGE_WIDTH));
        let half_spheres = rows.enumerate().with_min_len(128).map(|(i, (links, edges))| dispatch!(crate::simd::level(), simd => connect(simd, &frames, &neighbours, i, links, edges))).collect();
        let apart = |(k, &(j, _)): (usize, &(u32, f32))| {
            frames[k / NEIGHBOURS].cb.distance(frames[j as usize].cb)
        };
        let distances = links.iter().enumerate().map(apart).collect();
        (
            Self {
                links,
                distances,
                half_spheres,
                places,
            },
            Geometry {
                edges,
                torsions: torsions(backbone),
            },
        )
    }

    /// How far `chain_N` reaches.
    fn reach(name: &str) -> Option<usize> {
        let reach = name.strip_prefix("chain_")?.parse().ok()?;
        (reach <= LONGEST_REACH).then_some(reach)
    }

    pub fn has_region(name: &str) -> bool {
        [LINKS, "space", "whole"].contains(&name) || Self::reach(name).is_some()
    }

    /// `links`; `space`, a residue and its links; `chain_N`, those up to N places along the chain,
    /// the nearest counting most; or else the whole model.
    pub fn region(&self, name: &str) -> Region {
        let (places, mut members) = (&self.places, Vec::new());
        match (name, Self::reach(name)) {
            (LINKS, _) => Region::Local(NEIGHBOURS, self.links.clone()),
            ("space", _) => {
                members.reserve(places.len() * (NEIGHBOURS + 1));
                for i in 0..places.len() {
                    members.extend_from_slice(self.around(i));
                    members.push((i as u32, 1.0));
                }
                Region::normalised(NEIGHBOURS + 1, members)
            }
            (_, Some(reach)) => {
                members.reserve(places.len() * (2 * reach + 1));
                for (i, own) in places.iter().enumerate() {
                    members.extend((i..=i + 2 * reach).map(|k| {
                        let j = k.wrapping_sub(reach);
                        let weight = |place: &i32| (reach as i32 + 1 - (place - own).abs()).max(0);
                        places
                            .get(j)
                            .map_or((0, 0.0), |place| (j as u32, weight(place) as f32))
                    }));
                }
                Region::normalised(2 * reach + 1, members)
            }
            _ => Region::Whole,
        }
    }

    pub fn distances(&self, i: usize) -> &[f32] {
        &self.distances[i * NEIGHBOURS..][..NEIGHBOURS]
    }

    #[inline]
    pub fn around(&self, i: usize) -> &[(u32, f32)] {
        &self.links[i * NEIGHBOURS..][..NEIGHBOURS]
    }
}

fn torsions(backbone: &Backbone) -> Matrix {
    let mut matrix = Matrix::zeros(backbone.len(), TORSION_WIDTH);
    for i in 0..backbone.len() {
        let turn = |angle: Option<f32>| angle.map_or(glam::Vec2::ZERO, glam::Vec2::from_angle);
        let (phi, psi) = (turn(backbone.phi(i)), turn(backbone.psi(i)));
        let cis = backbone.omega(i).map_or(0.0, |omega| omega.cos().max(0.0));
        let mirrored = psi * glam::Vec2::new(1.0, -1.0);
        let pairs = [
            phi,
            psi,
            phi.rotate(phi),
            psi.rotate(psi),
            phi.rotate(psi),
            phi.rotate(mirrored),
            [1.0 - phi.length_squared(), 1.0 - psi.length_squared()].into(),
            [cis, 0.0].into(),
        ];
        matrix
            .row_mut(i)
            .copy_from_slice(pairs.map(|pair| pair.to_array()).as_flattened());
    }
    matrix
}

/// Fills in residue i's links and edges, and returns its half spheres.
#[simd]
fn connect<S: Simd>(
    _: S,
    frames: &[Frame],
    neighbours: &Neighbours,
    i: usize,
    links: &mut [(u32, f32)],
    edges: &mut [f32],
) -> [f32; 2] {
    let own = &frames[i];
    // Positive floats order as their bits do.
    let mut near: Vec<u64> = neighbours
        .around(own.cb.into(), RADIUS)
        .iter()
        .filter(|hit| hit.0 as usize != i)
        .map(|hit| u64::from(hit.1.to_bits()) << 32 | u64::from(hit.0))
        .collect();
    let distance = |key: u64| f32::from_bits((key >> 32) as u32).sqrt();
    let reach = if near.len() > NEIGHBOURS {
        distance(*near.select_nth_unstable(NEIGHBOURS).1)
    } else {
        RADIUS
    };
    for ((&key, link), row) in near.iter().zip(links).zip(edges.as_chunks_mut().0) {
        *link = (key as u32, (reach - distance(key)).min(1.0));
        own.describe(&frames[key as u32 as usize], row);
    }
    let outward = own.outward();
    near.iter().fold([0.0; 2], |[front, back], &key| {
        let weight = (0.5 * (RADIUS - distance(key))).min(1.0);
        let ahead =
            (0.5 + 0.25 * outward.dot(frames[key as u32 as usize].cb - own.cb)).clamp(0.0, 1.0);
        [front + weight * ahead, back + weight * (1.0 - ahead)]
    })
}
