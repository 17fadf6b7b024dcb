//! What sum-product's messages say: beliefs, expected terms, and the Bethe free energy
//! G = <w·E> - S, with S the nodes' entropies less the edges' mutual information
//! (Yedidia, Freeman & Weiss 2005). In the form used here G is stationary in the messages, so
//! its error is second order in theirs.

use fearless_simd::{dispatch, prelude::*};
use fearless_simd_macros::simd;
use rayon::prelude::*;

use super::potentials::{cavity, probability};
use super::{Messages, Potentials};
use crate::simd::{ln, load, store};

/// A node's part of the whole: its own, and half of each of its edges'.
#[derive(Clone, Copy, Debug)]
pub struct Share<const T: usize> {
    /// Expected, unweighted.
    pub terms: [f32; T],
    /// Relative to the states' shares.
    pub entropy: f32,
}

impl<const T: usize> Share<T> {
    pub const ZERO: Self = Self {
        terms: [0.0; T],
        entropy: 0.0,
    };

    /// `self + factor × other`
    pub fn plus(&self, factor: f32, other: &Self) -> Self {
        Self {
            terms: std::array::from_fn(|term| self.terms[term] + factor * other.terms[term]),
            entropy: self.entropy + factor * other.entropy,
        }
    }

    pub fn free_energy(&self, weights: &[f32; T]) -> f32 {
        let energy: f32 = self
            .terms
            .iter()
            .zip(weights)
            .map(|(term, weight)| term * weight)
            .sum();
        energy - self.entropy
    }
}

#[derive(Clone, Debug)]
pub struct Beliefs<const T: usize> {
    /// For each node, the probability of each state.
    pub marginals: Vec<Vec<f32>>,
    pub shares: Vec<Share<T>>,
    /// Each edge's expected terms, and minus its mutual information.
    pub(super) edges: Vec<Share<T>>,
    weights: [f32; T],
}

impl<const T: usize> Beliefs<T> {
    /// The expected terms, which are also the free energy's gradient in the weights.
    pub fn terms(&self) -> [f64; T] {
        std::array::from_fn(|term| {
            self.shares
                .iter()
                .map(|share| f64::from(share.terms[term]))
                .sum()
        })
    }

    pub fn entropy(&self) -> f64 {
        self.shares
            .iter()
            .map(|share| f64::from(share.entropy))
            .sum()
    }

    pub fn free_energy(&self) -> f64 {
        std::iter::zip(self.terms(), self.weights)
            .map(|(term, weight)| term * f64::from(weight))
            .sum::<f64>()
            - self.entropy()
    }
}

/// A node's normalised log belief, its belief, and its own share.
type Local<const T: usize> = (Vec<f32>, Vec<f32>, Share<T>);

impl<const T: usize> Potentials<'_, T> {
    pub fn beliefs(&self, messages: &Messages) -> Beliefs<T> {
        let nodes = || (0..self.mrf.nodes.len()).into_par_iter().with_min_len(64);
        let locals: Vec<Local<T>> = nodes()
            .map(|u| dispatch!(self.mrf.level, simd => local(simd, self, messages, u)))
            .collect();
        let joint: Vec<Vec<(u32, Share<T>)>> = nodes()
            .map(|u| dispatch!(self.mrf.level, simd => edges(simd, self, messages, &locals, u)))
            .collect();
        let mut shares: Vec<Share<T>> = locals.iter().map(|local| local.2).collect();
        let mut by_edge = vec![Share::ZERO; self.mrf.edges.len()];
        for &(index, share) in joint.iter().flatten() {
            let edge = &self.mrf.edges[index as usize];
            for end in [edge.rows as usize, edge.columns as usize] {
                shares[end] = shares[end].plus(0.5, &share);
            }
            by_edge[index as usize] = share;
        }
        let marginals =
            locals
                .into_iter()
                .zip(&self.mrf.nodes)
                .map(|((_, mut belief, _), node)| {
                    belief.truncate(node.states);
                    belief
                });
        Beliefs {
            marginals: marginals.collect(),
            shares,
            edges: by_edge,
            weights: self.weights,
        }
    }
}

#[inline(always)]
fn dot<S: Simd>(simd: S, a: &[f32], b: &[f32]) -> S::f32s {
    let mut sum = S::f32s::splat(simd, 0.0);
    for at in (0..a.len()).step_by(S::f32s::LEN) {
        sum = load(simd, a, at).mul_add(load(simd, b, at), sum);
    }
    sum
}

#[simd]
fn local<S: Simd, const T: usize>(
    simd: S,
    field: &Potentials<'_, T>,
    messages: &Messages,
    u: usize,
) -> Local<T> {
    let node = &field.mrf.nodes[u];
    let stride = node.stride();
    let (mut log_belief, mut belief) = (vec![0.0; stride], vec![0.0; stride]);
    let largest = field.log_belief(
        simd,
        u,
        &messages.blocks[u / field.block],
        true,
        &mut log_belief,
    );
    let mut total = S::f32s::splat(simd, 0.0);
    for at in (0..stride).step_by(S::f32s::LEN) {
        let weight = probability(simd, load(simd, &log_belief, at) - largest);
        store::<S>(weight, &mut belief, at);
        total += weight;
    }
    let total = total.reduce_sum();
    let log_total = total.ln();
    for at in (0..stride).step_by(S::f32s::LEN) {
        store::<S>(load(simd, &belief, at) / total, &mut belief, at);
        store::<S>(
            load(simd, &log_belief, at) - largest - log_total,
            &mut log_belief,
            at,
        );
    }
    let mut share = Share {
        terms: [0.0; T],
        entropy: (dot(simd, &belief, &node.log_shares) - dot(simd, &belief, &log_belief))
            .reduce_sum(),
    };
    for (term, energies) in share
        .terms
        .iter_mut()
        .zip(node.energies.chunks_exact(stride))
    {
        *term = dot(simd, &belief, energies).reduce_sum();
    }
    (log_belief, belief, share)
}

/// The expected terms, and minus the mutual information, of the edges whose rows are node `u`.
#[simd]
fn edges<S: Simd, const T: usize>(
    simd: S,
    field: &Potentials<'_, T>,
    messages: &Messages,
    locals: &[Local<T>],
    u: usize,
) -> Vec<(u32, Share<T>)> {
    let zero = S::f32s::splat(simd, 0.0);
    let (mut found, mut by_row, mut by_column) =
        (Vec::with_capacity(16), locals[u].0.clone(), Vec::new());
    for (k, incidence) in field
        .incidences(u)
        .iter()
        .enumerate()
        .filter(|(_, incidence)| incidence.is_rows)
    {
        let (v, edge) = (
            incidence.peer as usize,
            &field.mrf.edges[incidence.edge as usize],
        );
        let (rows, stride, terms) = field.mrf.shape(edge);
        let to_u = &messages.blocks[u / field.block][field.inboxes[u] + k * by_row.len()..]
            [..by_row.len()];
        let to_v = &messages.blocks[v / field.block][incidence.outgoing as usize..][..stride];
        by_column.resize(stride, 0.0);
        let scale = cavity(simd, &locals[u].0, to_u, &mut by_row)
            + cavity(simd, &locals[v].0, to_v, &mut by_column);
        let factors = &field.factors[incidence.edge as usize];
        let (mut total, mut log_factor, mut sums) = (zero, zero, [zero; T]);
        for (row, &weight) in by_row[..rows].iter().enumerate() {
            for at in (0..stride).step_by(S::f32s::LEN) {
                let factor = load(simd, factors, row * stride + at);
                // Far below anything that counts, and it keeps the product a normal number.
                let joint = (load(simd, &by_column, at) * weight).max(1e-20) * factor;
                let joint = (load(simd, &by_column, at) * weight)
                    .simd_gt(1e-20)
                    .select(joint, zero);
                total += joint;
                log_factor = joint.mul_add(ln(simd, factor), log_factor);
                for (term, sum) in sums.iter_mut().enumerate() {
                    if term < terms {
                        *sum = joint.mul_add(
                            load(simd, &edge.energies, (row * terms + term) * stride + at),
                            *sum,
                        );
                    }
                }
            }
        }
        let total = total.reduce_sum();
        let told = (dot(simd, &locals[u].1, to_u) + dot(simd, &locals[v].1, to_v)).reduce_sum();
        let information = log_factor.reduce_sum() / total - told - total.ln() - scale;
        let mut share = Share {
            entropy: -information,
            ..Share::ZERO
        };
        for (term, sum) in share.terms.iter_mut().zip(&sums).take(terms) {
            *term = sum.reduce_sum() / total;
        }
        found.push((incidence.edge, share));
    }
    found
}
