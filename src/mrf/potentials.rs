//! A field under one set of weights, laid out for passing messages.

use fearless_simd::{dispatch, prelude::*};
use fearless_simd_macros::simd;
use rayon::prelude::*;

use super::{Edge, Mrf};
use crate::simd::{exp, load, store};

/// Energies more than this above an edge's lowest count as this, in kT. Products of two such
/// factors are still normal single-precision numbers, so clashes can never give 0/0.
pub(super) const CEILING: f32 = 40.0;
/// Nodes in one block at most. Blocks sweep in parallel; the size is fixed so that the thread
/// count changes no digit.
const BLOCK: usize = 400;

/// One end of an edge.
#[derive(Clone, Copy, Default)]
pub(super) struct Incidence {
    pub edge: u32,
    /// Whether this end's states are the table's rows.
    pub is_rows: bool,
    pub peer: u32,
    /// Where the message to the peer goes, among the messages of the peer's block.
    pub outgoing: u32,
}

pub struct Potentials<'a, const T: usize> {
    pub(super) mrf: &'a Mrf<T>,
    pub(super) weights: [f32; T],
    /// Each edge's Boltzmann factors, by row, the largest being 1.
    pub(super) factors: Vec<Vec<f32>>,
    /// Node u's edges are `incidences[firsts[u]..firsts[u + 1]]`.
    incidences: Vec<Incidence>,
    firsts: Vec<usize>,
    /// Where each node's incoming messages start, among those of its block.
    pub(super) inboxes: Vec<usize>,
    pub(super) block: usize,
    pub(super) block_sizes: Vec<usize>,
}

impl<const T: usize> Mrf<T> {
    pub fn weighted(&self, weights: [f32; T]) -> Potentials<'_, T> {
        let count = self.nodes.len();
        let mut firsts = vec![0; count + 1];
        for edge in &self.edges {
            firsts[edge.rows as usize + 1] += 1;
            firsts[edge.columns as usize + 1] += 1;
        }
        let block = count.div_ceil(count.div_ceil(BLOCK).max(1)).max(1);
        let (mut inboxes, mut block_sizes) =
            (Vec::with_capacity(count), vec![0; count.div_ceil(block)]);
        for (u, node) in self.nodes.iter().enumerate() {
            inboxes.push(block_sizes[u / block]);
            block_sizes[u / block] += firsts[u + 1] * node.stride();
            firsts[u + 1] += firsts[u];
        }
        let mut incidences = vec![Incidence::default(); 2 * self.edges.len()];
        let mut filled = vec![0; count];
        for (edge, index) in self.edges.iter().zip(0..) {
            let (r, c) = (edge.rows as usize, edge.columns as usize);
            for (u, v) in [(r, c), (c, r)] {
                let outgoing = (inboxes[v] + filled[v] * self.nodes[v].stride()) as u32;
                incidences[firsts[u] + filled[u]] = Incidence {
                    edge: index,
                    is_rows: u == r,
                    peer: v as u32,
                    outgoing,
                };
            }
            filled[r] += 1;
            filled[c] += 1;
        }
        let each =
            |edge| dispatch!(self.level, simd => factors(simd, edge, self.shape(edge), &weights));
        let factors = self.edges.par_iter().with_min_len(256).map(each).collect();
        Potentials {
            mrf: self,
            weights,
            factors,
            incidences,
            firsts,
            inboxes,
            block,
            block_sizes,
        }
    }
}

impl<const T: usize> Potentials<'_, T> {
    #[inline]
    pub(super) fn incidences(&self, node: usize) -> &[Incidence] {
        &self.incidences[self.firsts[node]..self.firsts[node + 1]]
    }

    /// Writes a node's unnormalised log belief, and returns its largest value.
    /// Without `shared`, a state's share only says whether it is possible.
    #[inline(always)]
    pub(super) fn log_belief<S: Simd>(
        &self,
        simd: S,
        u: usize,
        messages: &[f32],
        shared: bool,
        belief: &mut [f32],
    ) -> f32 {
        let node = &self.mrf.nodes[u];
        let (stride, degree) = (node.stride(), self.incidences(u).len());
        let inbox = &messages[self.inboxes[u]..][..degree * stride];
        let mut largest = S::f32s::splat(simd, f32::MIN);
        for at in (0..stride).step_by(S::f32s::LEN) {
            let mut sum = load(simd, &node.log_shares, at);
            if !shared {
                sum = sum.simd_lt(-1e5).select(sum, S::f32s::splat(simd, 0.0));
            }
            for (term, &weight) in self.weights.iter().enumerate() {
                sum = load(simd, &node.energies, term * stride + at).mul_add(-weight, sum);
            }
            for k in 0..degree {
                sum += load(simd, inbox, k * stride + at);
            }
            store::<S>(sum, belief, at);
            largest = largest.max(sum);
        }
        largest.reduce_max()
    }
}

/// eˣ for x ≤ 0, and exactly 0 below the ceiling.
#[inline(always)]
pub(super) fn probability<S: Simd>(simd: S, x: S::f32s) -> S::f32s {
    x.simd_gt(-CEILING)
        .select(exp(simd, x.max(-CEILING)), S::f32s::splat(simd, 0.0))
}

/// Writes a belief without one incoming message, scaled to a largest value of 1, and returns
/// the logarithm of the scale.
#[inline(always)]
pub(super) fn cavity<S: Simd>(simd: S, belief: &[f32], message: &[f32], cavity: &mut [f32]) -> f32 {
    let mut largest = S::f32s::splat(simd, f32::MIN);
    for at in (0..belief.len()).step_by(S::f32s::LEN) {
        largest = largest.max(load(simd, belief, at) - load(simd, message, at));
    }
    let largest = largest.reduce_max();
    for at in (0..belief.len()).step_by(S::f32s::LEN) {
        let rest = load(simd, belief, at) - load(simd, message, at);
        store::<S>(probability(simd, rest - largest), cavity, at);
    }
    largest
}

#[simd]
fn factors<S: Simd>(
    simd: S,
    edge: &Edge,
    (rows, stride, terms): (usize, usize, usize),
    weights: &[f32],
) -> Vec<f32> {
    let mut table = vec![0.0; rows * stride];
    let mut lowest = S::f32s::splat(simd, f32::MAX);
    for row in 0..rows {
        for at in (0..stride).step_by(S::f32s::LEN) {
            let mut energy = S::f32s::splat(simd, 0.0);
            for (term, &weight) in weights[..terms].iter().enumerate() {
                energy = load(simd, &edge.energies, (row * terms + term) * stride + at)
                    .mul_add(weight, energy);
            }
            store::<S>(energy, &mut table, row * stride + at);
            lowest = lowest.min(energy);
        }
    }
    let lowest = lowest.reduce_min();
    for at in (0..table.len()).step_by(S::f32s::LEN) {
        let factor = exp(simd, (-load(simd, &table, at) + lowest).max(-CEILING));
        store::<S>(factor, &mut table, at);
    }
    table
}
