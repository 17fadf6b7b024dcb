//! What a pool says of its interfaces. The predicted DockQ values are a posterior over which
//! decoy's interface is right, and a decoy shares in each as far as it has the same contacts.

use std::cmp::Ordering;

use rayon::prelude::*;

/// Only so many decoys, the best, are candidates for the truth: cost stays linear.
const REFERENCES: usize = 64;
/// A decoy whose predicted DockQ is lower by this is e times less likely to be the truth.
const TEMPERATURE: f64 = 0.1;
/// The share of a decoy's own prediction, beside the pool's.
const OWN: f64 = 0.2;

pub(super) struct Footprint {
    /// The predicted DockQ.
    pub quality: f64,
    /// Residues that face one another across the interfaces that decide, by their positions in the target.
    pub contacts: Vec<[u32; 2]>,
}

/// Each decoy's expected DockQ.
pub(super) fn qualities(mut decoys: Vec<Footprint>) -> Vec<f64> {
    for decoy in &mut decoys {
        decoy
            .contacts
            .iter_mut()
            .for_each(|pair| pair.sort_unstable());
        decoy.contacts.sort_unstable();
    }
    let mut references: Vec<&Footprint> = decoys.iter().collect();
    references.sort_by(|a, b| b.quality.total_cmp(&a.quality));
    references.truncate(REFERENCES);
    let weight = |reference: &Footprint| (reference.quality / TEMPERATURE).exp();
    let total: f64 = references.iter().map(|reference| weight(reference)).sum();
    let quality = |own: &Footprint| {
        // DockQ falls more slowly than the overlap of contacts does.
        let vote = |truth: &&Footprint| {
            weight(truth) * truth.quality * jaccard(&own.contacts, &truth.contacts).sqrt()
        };
        OWN * own.quality + (1.0 - OWN) * references.iter().map(vote).sum::<f64>() / total
    };
    decoys.par_iter().map(quality).collect()
}

/// Of two sorted lists.
fn jaccard(a: &[[u32; 2]], b: &[[u32; 2]]) -> f64 {
    let (mut i, mut j, mut shared) = (0, 0, 0);
    while let Some((x, y)) = a.get(i).zip(b.get(j)) {
        match x.cmp(y) {
            Ordering::Less => i += 1,
            Ordering::Greater => j += 1,
            Ordering::Equal => (i, j, shared) = (i + 1, j + 1, shared + 1),
        }
    }
    shared as f64 / (a.len() + b.len() - shared).max(1) as f64
}
