//! The local distance difference test on Cα atoms (Mariani et al. 2013).

use glam::Vec3;

use crate::structure::Neighbours;

/// Distances up to this, in the reference, are tested.
pub const RADIUS: f32 = 15.0;
pub const THRESHOLDS: [f32; 4] = [0.5, 1.0, 2.0, 4.0];

/// A reference structure's local distances.
pub struct Distances {
    length: usize,
    pairs: Vec<(u32, u32, f32)>,
}

impl Distances {
    pub fn new(points: &[Vec3]) -> Self {
        let neighbours = Neighbours::new(points);
        let later = |i: u32| {
            neighbours
                .around(points[i as usize], RADIUS)
                .into_iter()
                .filter(move |hit| hit.0 > i)
                .map(move |(j, squared)| (i, j, squared.sqrt()))
        };
        Self {
            length: points.len(),
            pairs: (0..points.len() as u32).flat_map(later).collect(),
        }
    }

    /// The share of distances that `model` preserves, overall and for each residue.
    /// An absent residue preserves none.
    pub fn preserved(&self, model: &[Option<Vec3>]) -> (f64, Vec<f32>) {
        let mut counts = vec![[0_u32; 2]; self.length];
        for &(i, j, distance) in &self.pairs {
            let error = model[i as usize]
                .zip(model[j as usize])
                .map_or(f32::INFINITY, |(a, b)| (a.distance(b) - distance).abs());
            let passed: u32 = THRESHOLDS
                .iter()
                .map(|&threshold| u32::from(error < threshold))
                .sum();
            for k in [i, j] {
                counts[k as usize][0] += passed;
                counts[k as usize][1] += THRESHOLDS.len() as u32;
            }
        }
        let total = |k: usize| counts.iter().map(|count| f64::from(count[k])).sum::<f64>();
        let each = counts
            .iter()
            .map(|[passed, tested]| *passed as f32 / (*tested).max(1) as f32);
        (total(0) / total(1).max(1.0), each.collect())
    }
}
