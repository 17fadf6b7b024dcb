//! Which points are near which, through cubic cells, so that cost is linear in their number.

use std::ops::Range;

use fearless_simd::{dispatch, prelude::*};
use fearless_simd_macros::simd;
use glam::{IVec3, Vec3};

use crate::simd::{load, set_bits};

/// Ångströms; about the radius of most searches.
const CELL: f32 = 24.0;

/// Points sorted into cells.
pub struct Neighbours {
    cells: Vec<[i32; 3]>,
    indices: Vec<u32>,
    /// x, y and z apart, each with a vector's worth of padding.
    coordinates: [Vec<f32>; 3],
}

fn cell(point: Vec3) -> IVec3 {
    (point / CELL).floor().as_ivec3()
}

impl Neighbours {
    pub fn new(points: &[Vec3]) -> Self {
        let mut sorted: Vec<([i32; 3], u32)> = points
            .iter()
            .zip(0..)
            .map(|(&p, i)| (cell(p).to_array(), i))
            .collect();
        sorted.sort_unstable();
        let (cells, indices): (Vec<_>, Vec<u32>) = sorted.into_iter().unzip();
        let coordinates = [0, 1, 2].map(|axis| {
            indices
                .iter()
                .map(|&i| points[i as usize][axis])
                .chain([0.0; 16])
                .collect()
        });
        Self {
            cells,
            indices,
            coordinates,
        }
    }

    /// The index and squared distance of every point within `radius` of `centre`.
    pub fn around(&self, centre: Vec3, radius: f32) -> Vec<(u32, f32)> {
        let mut found = Vec::with_capacity(128);
        dispatch!(crate::simd::level(), simd => {
            // Looking up the cells costs more than scanning a small protein.
            if self.cells.len() <= 1024 {
                return scan(simd, self, 0..self.cells.len(), centre, radius, &mut found);
            }
            let (low, high) = (cell(centre - radius), cell(centre + radius));
            for (x, y) in (low.x..=high.x).flat_map(|x| (low.y..=high.y).map(move |y| (x, y))) {
                let from = self.cells.partition_point(|cell| *cell < [x, y, low.z]);
                let to = self.cells.partition_point(|cell| *cell <= [x, y, high.z]);
                scan(simd, self, from..to, centre, radius, &mut found);
            }
        });
        found
    }
}

#[simd]
fn scan<S: Simd>(
    simd: S,
    points: &Neighbours,
    range: Range<usize>,
    centre: Vec3,
    radius: f32,
    found: &mut Vec<(u32, f32)>,
) {
    for at in range.clone().step_by(S::f32s::LEN) {
        let mut squared = S::f32s::splat(simd, 0.0);
        for axis in 0..3 {
            let offset = load(simd, &points.coordinates[axis], at) - centre[axis];
            squared = offset.mul_add(offset, squared);
        }
        let near = squared.simd_lt(radius * radius).to_bitmask();
        found.extend(
            set_bits(near, range.end - at).map(|lane| (points.indices[at + lane], squared[lane])),
        );
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn cells_find_what_a_full_search_finds() {
        let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(1);
        let points: Vec<Vec3> = (0..1500)
            .map(|_| Vec3::from_array([(); 3].map(|()| random.random_range(-30.0..30.0))))
            .collect();
        let neighbours = Neighbours::new(&points);
        for &centre in &points {
            let mut found: Vec<u32> = neighbours
                .around(centre, 9.0)
                .iter()
                .map(|hit| hit.0)
                .collect();
            found.sort_unstable();
            let expected: Vec<u32> = (0..1500)
                .filter(|&i| points[i as usize].distance_squared(centre) < 81.0)
                .collect();
            assert_eq!(found, expected);
        }
    }
}
