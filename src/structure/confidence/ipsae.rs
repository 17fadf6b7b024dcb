//! ipSAE (Dunbrack 2025): ipTM over only the pairs of residues that the predictor is sure of.

use std::ops::Range;

use crate::structure::backbone::Backbone;

/// Pairs with a larger expected error do not count, in ångströms.
const CUTOFF: f32 = 10.0;

/// For each two chains, the higher of its two directions, if above 0. `pae(i, j)` is the expected
/// error at residue `j` when the model is superposed on residue `i`.
pub(super) fn of_pairs(
    backbone: &Backbone,
    pae: impl Fn(usize, usize) -> f32,
) -> Vec<([u32; 2], f32)> {
    let mut start = 0;
    let chains: Vec<(u32, Range<usize>)> = (backbone.residues.chunk_by(|a, b| a.chain == b.chain))
        .map(|run| {
            start += run.len();
            (run[0].chain, start - run.len()..start)
        })
        .collect();
    let from_residue = |i: usize, others: &Range<usize>| {
        let errors = || {
            others
                .clone()
                .map(|j| pae(i, j))
                .filter(|&error| error < CUTOFF)
        };
        let count = errors().count() as f32;
        let d0 = (1.24 * (count.max(26.0) - 15.0).cbrt() - 1.8).max(1.0);
        errors()
            .map(|error| 1.0 / (1.0 + (error / d0).powi(2)))
            .sum::<f32>()
            / count.max(1.0)
    };
    let one_way = |own: &Range<usize>, others: &Range<usize>| {
        own.clone()
            .map(|i| from_residue(i, others))
            .fold(0.0, f32::max)
    };
    let mut pairs = Vec::new();
    for (k, (a, first)) in chains.iter().enumerate() {
        for (b, second) in &chains[k + 1..] {
            let value = one_way(first, second).max(one_way(second, first));
            pairs.extend((value > 0.0).then_some(([*a, *b], value)));
        }
    }
    pairs
}
