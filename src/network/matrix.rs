//! Row-major matrices, and their product, whose width must be a multiple of 16.

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use crate::simd::{load, store};

#[derive(Clone, Debug, Default)]
pub struct Matrix {
    pub width: usize,
    pub values: Vec<f32>,
}

impl Matrix {
    pub fn zeros(height: usize, width: usize) -> Self {
        Self {
            width,
            values: vec![0.0; height * width],
        }
    }

    pub fn height(&self) -> usize {
        self.values.len() / self.width
    }

    #[inline]
    pub fn row(&self, i: usize) -> &[f32] {
        &self.values[i * self.width..][..self.width]
    }

    #[inline]
    pub fn row_mut(&mut self, i: usize) -> &mut [f32] {
        &mut self.values[i * self.width..][..self.width]
    }
}

/// `sum += factor × values`
#[inline(always)]
pub fn add_scaled(sum: &mut [f32], factor: f32, values: &[f32]) {
    for (sum, value) in sum.iter_mut().zip(values) {
        *sum += factor * value;
    }
}

pub(super) fn transposed(values: &[f32], width: usize) -> Vec<f32> {
    let height = values.len() / width;
    (0..width)
        .flat_map(|c| (0..height).map(move |r| values[r * width + c]))
        .collect()
}

/// `out += left × right`, where `out` and `right` are `width` wide. If `FLIPPED`, `left` is
/// stored transposed.
#[simd]
pub fn multiply<S: Simd, const FLIPPED: bool>(
    simd: S,
    out: &mut [f32],
    left: &[f32],
    right: &[f32],
    width: usize,
) {
    let (height, lanes) = (out.len() / width, S::f32s::LEN);
    let mut column = 0;
    while column < width {
        // As many sums as there are registers for.
        let vectors = match (width - column) / lanes {
            4.. if lanes == 16 => 4,
            3 if lanes == 16 => 3,
            2.. => 2,
            _ => 1,
        };
        let mut row = 0;
        while row < height {
            let at = (row, column);
            row += match (height - row, vectors) {
                (6.., 4) => tile::<S, FLIPPED, 6, 4>(simd, out, left, right, width, at),
                (6.., 3) => tile::<S, FLIPPED, 6, 3>(simd, out, left, right, width, at),
                (6.., 2) => tile::<S, FLIPPED, 6, 2>(simd, out, left, right, width, at),
                (6.., _) => tile::<S, FLIPPED, 6, 1>(simd, out, left, right, width, at),
                (_, 4) => tile::<S, FLIPPED, 1, 4>(simd, out, left, right, width, at),
                (_, 3) => tile::<S, FLIPPED, 1, 3>(simd, out, left, right, width, at),
                (_, 2) => tile::<S, FLIPPED, 1, 2>(simd, out, left, right, width, at),
                _ => tile::<S, FLIPPED, 1, 1>(simd, out, left, right, width, at),
            };
        }
        column += vectors * lanes;
    }
}

/// One block of the product, summed in registers. Returns its height.
#[inline(always)]
#[allow(
    clippy::needless_range_loop,
    reason = "plain indices keep the sums in registers"
)]
fn tile<S: Simd, const FLIPPED: bool, const ROWS: usize, const VECTORS: usize>(
    simd: S,
    out: &mut [f32],
    left: &[f32],
    right: &[f32],
    width: usize,
    (row, column): (usize, usize),
) -> usize {
    let (lanes, depth, height) = (S::f32s::LEN, right.len() / width, out.len() / width);
    let mut sums = [[S::f32s::splat(simd, 0.0); VECTORS]; ROWS];
    let mut rows = [left; ROWS];
    for r in 0..ROWS {
        for v in 0..VECTORS {
            sums[r][v] = load(simd, out, (row + r) * width + column + v * lanes);
        }
        if !FLIPPED {
            rows[r] = &left[(row + r) * depth..][..depth];
        }
    }
    for k in 0..depth {
        let factors = &right[k * width + column..][..VECTORS * lanes];
        let flipped = if FLIPPED {
            &left[k * height + row..][..ROWS]
        } else {
            left
        };
        for r in 0..ROWS {
            let value = S::f32s::splat(simd, if FLIPPED { flipped[r] } else { rows[r][k] });
            for v in 0..VECTORS {
                sums[r][v] = load(simd, factors, v * lanes).mul_add(value, sums[r][v]);
            }
        }
    }
    for r in 0..ROWS {
        for v in 0..VECTORS {
            store::<S>(sums[r][v], out, (row + r) * width + column + v * lanes);
        }
    }
    ROWS
}
