//! Weighted means over the nodes around each one.

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::matrix::{Matrix, add_scaled};
use crate::simd::{load, store};

/// Columns that are averaged together, in registers.
pub(super) const MEAN_BLOCK: usize = 32;

#[derive(Clone, Debug)]
pub enum Region {
    /// So many members for each node, with their weights.
    Local(usize, Vec<(u32, f32)>),
    Whole,
}

/// Regions by the names that layers call them.
pub type Regions = std::collections::BTreeMap<String, Region>;

impl Region {
    /// With each node's weights scaled to a sum of one; a node with none keeps none.
    pub fn normalised(size: usize, mut members: Vec<(u32, f32)>) -> Self {
        for members in members.chunks_exact_mut(size) {
            let scale = members
                .iter()
                .map(|member| member.1)
                .sum::<f32>()
                .max(1e-6)
                .recip();
            members.iter_mut().for_each(|member| member.1 *= scale);
        }
        Self::Local(size, members)
    }

    /// Node i's members; `Whole` lists none.
    #[inline(always)]
    pub fn around(&self, i: usize) -> &[(u32, f32)] {
        match self {
            Self::Local(size, members) => &members[i * size..][..*size],
            Self::Whole => &[],
        }
    }
}

/// Writes each node's mean into `out`, which starts as zeros.
#[simd]
pub(super) fn average<S: Simd>(simd: S, region: &Region, rows: &Matrix, out: &mut Matrix) {
    if matches!(region, Region::Whole) {
        return add_whole_mean(rows, out);
    }
    let (lanes, blocks) = (S::f32s::LEN, rows.width / MEAN_BLOCK);
    let rows = rows.values.as_chunks::<MEAN_BLOCK>().0;
    for (i, out) in out.values.chunks_exact_mut(out.width).enumerate() {
        for (block, out) in out.as_chunks_mut::<MEAN_BLOCK>().0.iter_mut().enumerate() {
            let mut sums = [S::f32s::splat(simd, 0.0); MEAN_BLOCK / 4];
            for &(j, weight) in region.around(i) {
                let row = &rows[j as usize * blocks + block];
                for (k, sum) in sums[..MEAN_BLOCK / lanes].iter_mut().enumerate() {
                    *sum = load(simd, row, k * lanes).mul_add(weight, *sum);
                }
            }
            for (k, sum) in sums[..MEAN_BLOCK / lanes].iter().enumerate() {
                store::<S>(*sum, out, k * lanes);
            }
        }
    }
}

/// The transpose of [`average`]: adds each node's gradient to those of its members.
#[simd]
pub(super) fn spread<S: Simd>(simd: S, region: &Region, gradient: &Matrix, out: &mut Matrix) {
    if matches!(region, Region::Whole) {
        return add_whole_mean(gradient, out);
    }
    let blocks = out.width / MEAN_BLOCK;
    let out = out.values.as_chunks_mut::<MEAN_BLOCK>().0;
    for i in 0..gradient.height() {
        for (block, own) in gradient
            .row(i)
            .as_chunks::<MEAN_BLOCK>()
            .0
            .iter()
            .enumerate()
        {
            for &(j, weight) in region.around(i) {
                let out = &mut out[j as usize * blocks + block];
                for at in (0..MEAN_BLOCK).step_by(S::f32s::LEN) {
                    store::<S>(
                        load(simd, own, at).mul_add(weight, load(simd, out, at)),
                        out,
                        at,
                    );
                }
            }
        }
    }
}

#[inline(always)]
fn add_whole_mean(rows: &Matrix, out: &mut Matrix) {
    let (mut mean, share) = (vec![0.0; rows.width], (rows.height() as f32).recip());
    for row in rows.values.chunks_exact(rows.width) {
        add_scaled(&mut mean, share, row);
    }
    for row in out.values.chunks_exact_mut(rows.width) {
        add_scaled(row, 1.0, &mean);
    }
}
