//! Weighted means over the residues around each one: in space, along the chain, or all of them.

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::graph::{Graph, NEIGHBOURS};
use super::matrix::{Matrix, add_scaled};
use crate::simd::{load, store};

/// The width of the matrices that are averaged.
pub(super) const WIDTH: usize = 32;
/// How many places either way each round of a judge looks along the chain.
const REACHES: [usize; 3] = [3, 10, 5];

pub(crate) enum Region {
    /// So many members for each residue, with weights that sum to one.
    Local(usize, Vec<(u32, f32)>),
    Whole,
}

pub(crate) struct Regions {
    pub space: Region,
    pub chains: [Region; 3],
}

impl Regions {
    pub fn new(graph: &Graph) -> Self {
        let (count, places) = (graph.places.len(), &graph.places);
        let local = |size: usize, mut members: Vec<(u32, f32)>| {
            for members in members.chunks_exact_mut(size) {
                let scale = members.iter().map(|member| member.1).sum::<f32>().recip();
                members.iter_mut().for_each(|member| member.1 *= scale);
            }
            Region::Local(size, members)
        };
        let chain = |reach: usize| {
            let mut members = Vec::with_capacity(count * (2 * reach + 1));
            for i in 0..count {
                let weight = |j: usize, place: &i32| {
                    (
                        j as u32,
                        (reach as i32 + 1 - (place - places[i]).abs()).max(0) as f32,
                    )
                };
                members.extend(
                    (i..=i + 2 * reach)
                        .map(|k| k.wrapping_sub(reach))
                        .map(|j| places.get(j).map_or((0, 0.0), |place| weight(j, place))),
                );
            }
            local(2 * reach + 1, members)
        };
        let mut near = Vec::with_capacity(count * (NEIGHBOURS + 1));
        for i in 0..count {
            near.extend_from_slice(graph.around(i));
            near.push((i as u32, 1.0));
        }
        Self {
            space: local(NEIGHBOURS + 1, near),
            chains: REACHES.map(chain),
        }
    }
}

/// Writes each residue's mean into `out`, which starts as zeros.
#[simd]
pub(super) fn average<S: Simd>(simd: S, region: &Region, rows: &Matrix, out: &mut Matrix) {
    let Region::Local(size, members) = region else {
        return add_whole_mean(rows, out);
    };
    let (lanes, rows) = (S::f32s::LEN, rows.values.as_chunks::<WIDTH>().0);
    for (out, members) in out
        .values
        .as_chunks_mut::<WIDTH>()
        .0
        .iter_mut()
        .zip(members.chunks_exact(*size))
    {
        let mut sums = [S::f32s::splat(simd, 0.0); WIDTH / 4];
        for &(j, weight) in members {
            for (k, sum) in sums[..WIDTH / lanes].iter_mut().enumerate() {
                *sum = load(simd, &rows[j as usize], k * lanes).mul_add(weight, *sum);
            }
        }
        for (k, sum) in sums[..WIDTH / lanes].iter().enumerate() {
            store::<S>(*sum, out, k * lanes);
        }
    }
}

/// The transpose of [`average`]: adds each residue's slopes to those of its members.
#[simd]
pub(super) fn spread<S: Simd>(simd: S, region: &Region, slopes: &Matrix, out: &mut Matrix) {
    let Region::Local(size, members) = region else {
        return add_whole_mean(slopes, out);
    };
    let out = out.values.as_chunks_mut::<WIDTH>().0;
    for (slope, members) in slopes
        .values
        .as_chunks::<WIDTH>()
        .0
        .iter()
        .zip(members.chunks_exact(*size))
    {
        for &(j, weight) in members {
            let out = &mut out[j as usize];
            for at in (0..WIDTH).step_by(S::f32s::LEN) {
                store::<S>(
                    load(simd, slope, at).mul_add(weight, load(simd, out, at)),
                    out,
                    at,
                );
            }
        }
    }
}

#[inline(always)]
fn add_whole_mean(rows: &Matrix, out: &mut Matrix) {
    let (mut mean, share) = ([0.0; WIDTH], (rows.height() as f32).recip());
    rows.values
        .as_chunks::<WIDTH>()
        .0
        .iter()
        .for_each(|row| add_scaled(&mut mean, share, row));
    out.values
        .as_chunks_mut::<WIDTH>()
        .0
        .iter_mut()
        .for_each(|row| add_scaled(row, 1.0, &mean));
}
