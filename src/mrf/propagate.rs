//! Loopy belief propagation. Nodes send in turn, and only while their beliefs still move.

use fearless_simd::{dispatch, prelude::*};
use fearless_simd_macros::simd;
use rayon::prelude::*;

use super::potentials::{Potentials, cavity, probability};
use crate::simd::{ln, load, store};

/// Sweeps before messages are damped: by then a field that has not settled is oscillating.
const UNDAMPED_SWEEPS: usize = 16;
const SUM_PRODUCT_SWEEPS: usize = 200;
const MAX_PRODUCT_SWEEPS: usize = 8;
const MAX_PRODUCT_TOLERANCE: f32 = 0.1;

/// Log messages, by block of nodes. Those of a similar weighting make a good start.
#[derive(Clone, Debug, Default)]
pub struct Messages {
    pub(super) blocks: Vec<Vec<f32>>,
}

#[derive(Clone, Copy, PartialEq)]
enum Rule {
    Sum,
    Max,
    /// Each node settles on its best state, and tells its neighbours of that state alone.
    Decide,
}

#[derive(Clone, Copy)]
struct Sweep {
    rule: Rule,
    tolerance: f32,
    /// The weight of a new message against the old.
    step: f32,
}

/// What one block keeps between sweeps.
#[derive(Default)]
struct Memory {
    /// Each node's belief when it last sent, the largest value being 1.
    sent: Vec<f32>,
    /// Messages for other blocks: where each goes, and all their values.
    addresses: Vec<(u32, u32)>,
    outbox: Vec<f32>,
    /// Each node's best state, after [`Rule::Decide`].
    decisions: Vec<usize>,
}

impl<const T: usize> Potentials<'_, T> {
    /// Runs sum-product until no belief moves by more than `tolerance`; false if some still do.
    pub fn sum_product(&self, messages: &mut Messages, tolerance: f32) -> bool {
        let mut memories = self.prepare(messages);
        (0..SUM_PRODUCT_SWEEPS).any(|done| {
            let step = if done < UNDAMPED_SWEEPS { 1.0 } else { 0.5 };
            !self.sweep(
                messages,
                &mut memories,
                Sweep {
                    rule: Rule::Sum,
                    tolerance,
                    step,
                },
            )
        })
    }

    /// The arrangement of lowest energy that max-product finds; on a tree, the lowest of all.
    pub fn max_product(&self, mut messages: Messages) -> Vec<usize> {
        let mut memories = self.prepare(&mut messages);
        let mut sweep = Sweep {
            rule: Rule::Max,
            tolerance: MAX_PRODUCT_TOLERANCE,
            step: 1.0,
        };
        (0..MAX_PRODUCT_SWEEPS).any(|_| !self.sweep(&mut messages, &mut memories, sweep));
        sweep.rule = Rule::Decide;
        self.sweep(&mut messages, &mut memories, sweep);
        memories
            .into_iter()
            .flat_map(|memory| memory.decisions)
            .collect()
    }

    fn prepare(&self, messages: &mut Messages) -> Vec<Memory> {
        if messages.blocks.is_empty() {
            messages.blocks = self
                .block_sizes
                .iter()
                .map(|&size| vec![0.0; size])
                .collect();
        }
        let states = |nodes: &[super::Node]| nodes.iter().map(super::Node::stride).sum();
        let memory = |nodes| Memory {
            sent: vec![-1.0; states(nodes)],
            ..Memory::default()
        };
        self.mrf.nodes.chunks(self.block).map(memory).collect()
    }

    /// Whether any node sent.
    fn sweep(&self, messages: &mut Messages, memories: &mut [Memory], sweep: Sweep) -> bool {
        let blocks = messages
            .blocks
            .par_iter_mut()
            .zip(&mut *memories)
            .enumerate();
        let moved = blocks.map(|(block, (messages, memory))| dispatch!(self.mrf.level, simd => sweep_block(simd, self, block, messages, memory, sweep)));
        let moved = moved.reduce(|| false, |a, b| a | b);
        for memory in memories {
            let mut values = memory.outbox.drain(..);
            for (peer, at) in memory.addresses.drain(..) {
                let inbox = &mut messages.blocks[peer as usize / self.block][at as usize..];
                for (old, new) in inbox[..self.mrf.nodes[peer as usize].stride()]
                    .iter_mut()
                    .zip(&mut values)
                {
                    *old += sweep.step * (new - *old);
                }
            }
        }
        moved
    }
}

#[simd]
fn sweep_block<S: Simd, const T: usize>(
    simd: S,
    field: &Potentials<'_, T>,
    block: usize,
    messages: &mut [f32],
    memory: &mut Memory,
    sweep: Sweep,
) -> bool {
    let nodes = &field.mrf.nodes;
    let range = block * field.block..nodes.len().min((block + 1) * field.block);
    let (mut belief, mut rest, mut message) = (Vec::new(), Vec::new(), Vec::new());
    let (mut moved, mut offset) = (false, 0);
    for u in range.clone() {
        let stride = nodes[u].stride();
        belief.resize(stride, 0.0);
        rest.resize(stride, 0.0);
        let largest = field.log_belief(simd, u, messages, sweep.rule == Rule::Sum, &mut belief);
        let sent = &mut memory.sent[offset..][..stride];
        offset += stride;
        let mut change = S::f32s::splat(simd, 0.0);
        if sweep.rule == Rule::Decide {
            let best = belief
                .iter()
                .position(|&value| value == largest)
                .unwrap_or(0);
            memory.decisions.push(best);
            belief.fill(-1e6);
            belief[best] = largest;
        }
        for at in (0..stride).step_by(S::f32s::LEN) {
            let old = load(simd, sent, at);
            let shift = probability(simd, load(simd, &belief, at) - largest) - old;
            change = change.max(shift.abs());
            // A damped message arrives only in part, so the node must send again.
            store::<S>(
                if sweep.step < 1.0 {
                    shift.mul_add(sweep.step, old)
                } else {
                    shift + old
                },
                &mut rest,
                at,
            );
        }
        if change.reduce_max() < sweep.tolerance {
            continue;
        }
        moved = true;
        sent.copy_from_slice(&rest);
        for (k, incidence) in field.incidences(u).iter().enumerate() {
            let peer = &nodes[incidence.peer as usize];
            // A node with one state has nothing to learn, and a decided one no more.
            if peer.states == 1 || (sweep.rule == Rule::Decide && (incidence.peer as usize) < u) {
                continue;
            }
            cavity(
                simd,
                &belief,
                &messages[field.inboxes[u] + k * stride..][..stride],
                &mut rest,
            );
            let factors = &field.factors[incidence.edge as usize];
            message.resize(peer.stride(), 0.0);
            match (incidence.is_rows, sweep.rule) {
                (true, Rule::Sum) => {
                    down_columns::<S, true>(simd, factors, &rest[..nodes[u].states], &mut message)
                }
                (true, _) => {
                    down_columns::<S, false>(simd, factors, &rest[..nodes[u].states], &mut message)
                }
                (false, Rule::Sum) => {
                    along_rows::<S, true>(simd, factors, &rest, peer.states, &mut message)
                }
                (false, _) => {
                    along_rows::<S, false>(simd, factors, &rest, peer.states, &mut message)
                }
            }
            if !range.contains(&(incidence.peer as usize)) {
                memory.addresses.push((incidence.peer, incidence.outgoing));
                memory.outbox.extend_from_slice(&message);
                continue;
            }
            let inbox = &mut messages[incidence.outgoing as usize..][..message.len()];
            for at in (0..message.len()).step_by(S::f32s::LEN) {
                let old = load(simd, inbox, at);
                store::<S>(
                    (load(simd, &message, at) - old).mul_add(sweep.step, old),
                    inbox,
                    at,
                );
            }
        }
    }
    moved
}

#[inline(always)]
fn gather<S: Simd, const SUM: bool>(total: S::f32s, factors: S::f32s, weights: S::f32s) -> S::f32s {
    if SUM {
        factors.mul_add(weights, total)
    } else {
        total.max(factors * weights)
    }
}

/// The log message from the rows' node to the columns' node.
#[inline(always)]
fn down_columns<S: Simd, const SUM: bool>(
    simd: S,
    factors: &[f32],
    cavity: &[f32],
    message: &mut [f32],
) {
    let stride = message.len();
    for at in (0..stride).step_by(S::f32s::LEN) {
        let mut total = S::f32s::splat(simd, 0.0);
        for (row, &weight) in cavity.iter().enumerate() {
            total = gather::<S, SUM>(
                total,
                load(simd, factors, row * stride + at),
                S::f32s::splat(simd, weight),
            );
        }
        store::<S>(ln(simd, total), message, at);
    }
}

/// The log message from the columns' node to the rows' node.
#[inline(always)]
fn along_rows<S: Simd, const SUM: bool>(
    simd: S,
    factors: &[f32],
    cavity: &[f32],
    rows: usize,
    message: &mut [f32],
) {
    let stride = cavity.len();
    for at in (0..message.len()).step_by(S::f32s::LEN) {
        let mut totals = S::f32s::splat(simd, 1.0);
        for row in at..rows.min(at + S::f32s::LEN) {
            let mut total = S::f32s::splat(simd, 0.0);
            for at in (0..stride).step_by(S::f32s::LEN) {
                total = gather::<S, SUM>(
                    total,
                    load(simd, factors, row * stride + at),
                    load(simd, cavity, at),
                );
            }
            let total = if SUM {
                total.reduce_sum()
            } else {
                total.reduce_max()
            };
            // Blending keeps the vector in its register; a store to one lane would stall the load.
            totals = <S::mask32s as SimdMask<S>>::from_bitmask(simd, 1 << (row - at))
                .select(S::f32s::splat(simd, total), totals);
        }
        store::<S>(ln(simd, totals), message, at);
    }
}
