//! Belief propagation against enumeration.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::*;
use crate::simd::{lanes, level};

const WEIGHTS: [f32; 3] = [1.0, 0.7, 1.3];

/// A field with energies within ±`strength`. Node k has `states[k]` states.
pub(crate) fn random_field<const T: usize>(
    seed: u64,
    states: &[usize],
    pairs: &[(usize, usize)],
    strength: f32,
) -> Mrf<T> {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let mut draw = |count: usize| -> Vec<f32> {
        (0..count)
            .map(|_| random.random_range(-strength..strength))
            .collect()
    };
    let width = lanes(level());
    let mut nodes = Vec::new();
    for &count in states {
        let energies = draw(T * count);
        nodes.push(Node::new(width, T, &vec![0.0; count], |term, state| {
            energies[term * count + state]
        }));
    }
    let mut edges = Vec::new();
    for &(u, v) in pairs {
        let table = draw(states[u] * T * states[v]);
        let padded = |row: &[f32]| {
            (0..nodes[v].stride())
                .map(|k| row[k.min(row.len() - 1)])
                .collect::<Vec<_>>()
        };
        edges.push(Edge {
            rows: u as u32,
            columns: v as u32,
            energies: table.chunks(states[v]).flat_map(padded).collect(),
        });
    }
    Mrf {
        level: level(),
        nodes,
        edges,
    }
}

fn energy(mrf: &Mrf<3>, states: &[usize]) -> f64 {
    std::iter::zip(mrf.terms(states), WEIGHTS)
        .map(|(term, weight)| term * f64::from(weight))
        .sum()
}

/// The free energy, the expected terms and the lowest energy, from every arrangement.
fn enumerate(mrf: &Mrf<3>) -> (f64, [f64; 3], f64) {
    let (mut total, mut terms, mut lowest) = (0.0, [0.0; 3], f64::INFINITY);
    for mut index in 0..mrf.nodes.iter().map(Node::states).product() {
        let digit = |node: &Node| {
            let state = index % node.states;
            index /= node.states;
            state
        };
        let states: Vec<usize> = mrf.nodes.iter().map(digit).collect();
        let share: f32 = mrf
            .nodes
            .iter()
            .zip(&states)
            .map(|(node, &state)| node.log_shares[state])
            .sum();
        let weight = (f64::from(share) - energy(mrf, &states)).exp();
        total += weight;
        terms = std::array::from_fn(|k| terms[k] + weight * mrf.terms(&states)[k]);
        lowest = lowest.min(energy(mrf, &states));
    }
    (-total.ln(), terms.map(|term| term / total), lowest)
}

fn solve(mrf: &Mrf<3>) -> (Beliefs<3>, Vec<usize>, bool) {
    let (potentials, mut messages) = (mrf.weighted(WEIGHTS), Messages::default());
    let converged = potentials.sum_product(&mut messages, 1e-4);
    (
        potentials.beliefs(&messages),
        potentials.max_product(messages),
        converged,
    )
}

fn complete(count: usize) -> Vec<(usize, usize)> {
    (0..count)
        .flat_map(|v| (0..v).map(move |u| (u, v)))
        .collect()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn trees_equal_enumeration(seed: u64, mut states in prop::collection::vec(1..5_usize, 1..6), parents: [usize; 6]) {
        states.push(19);
        let pairs: Vec<_> = (1..states.len()).map(|k| if k % 2 == 0 { (k, parents[k] % k) } else { (parents[k] % k, k) }).collect();
        let mrf = random_field(seed, &states, &pairs, 2.0);
        let ((beliefs, best, converged), (free_energy, terms, lowest)) = (solve(&mrf), enumerate(&mrf));
        prop_assert!(converged);
        prop_assert!((beliefs.free_energy() - free_energy).abs() < 1e-3);
        prop_assert!(std::iter::zip(beliefs.terms(), terms).all(|(a, b)| (a - b).abs() < 2e-3));
        prop_assert!(energy(&mrf, &best) - lowest < 0.15);
    }

    #[test]
    fn small_loopy_fields_are_close_to_enumeration(seed: u64) {
        let mrf = random_field(seed, &[3, 4, 2, 4, 3], &complete(5), 0.5);
        prop_assert!((solve(&mrf).0.free_energy() - enumerate(&mrf).0).abs() < 0.15);
    }

    #[test]
    fn violent_clashes_stay_finite(seed: u64) {
        let (beliefs, ..) = solve(&random_field(seed, &[5; 12], &complete(12), 2000.0));
        prop_assert!(beliefs.free_energy().is_finite());
        prop_assert!(beliefs.marginals.iter().all(|belief| (belief.iter().sum::<f32>() - 1.0).abs() < 1e-4));
    }
}

#[test]
fn splitting_states_leaves_free_energy_unchanged() {
    let whole: Mrf<3> = random_field(7, &[3, 4, 2, 4], &complete(4), 1.0);
    let mut split = whole.clone();
    // Node 0 is the rows of all its edges, so its states split by repeating their rows.
    let (node, shares) = (
        &whole.nodes[0],
        [0.2_f32, 0.2, 0.2, 0.8, 0.8, 0.8].map(f32::ln),
    );
    split.nodes[0] = Node::new(lanes(level()), 3, &shares, |term, state| {
        node.energies[term * node.stride() + state % 3]
    });
    for edge in split.edges.iter_mut().filter(|edge| edge.rows == 0) {
        edge.energies.extend_from_within(..);
    }
    let (before, after) = (solve(&whole).0, solve(&split).0);
    assert!((before.free_energy() - after.free_energy()).abs() < 1e-4);
    assert!((before.entropy() - after.entropy()).abs() < 1e-3);
}

#[test]
fn a_chain_over_several_blocks_equals_its_transfer_matrices() {
    let pairs: Vec<_> = (1..1000).map(|k| (k - 1, k)).collect();
    let mrf: Mrf<3> = random_field(3, &[3; 1000], &pairs, 1.0);
    let weight = |table: &[f32], at: usize, stride: usize| {
        (0..3)
            .map(|term| -f64::from(WEIGHTS[term] * table[at + term * stride]))
            .sum::<f64>()
            .exp()
    };
    let stride = mrf.nodes[0].stride();
    let (mut forward, mut free_energy) = ([1.0; 3], 0.0);
    for (k, node) in mrf.nodes.iter().enumerate() {
        let reach = |s: usize| {
            if k == 0 {
                1.0
            } else {
                (0..3)
                    .map(|r| {
                        forward[r] * weight(&mrf.edges[k - 1].energies, 3 * r * stride + s, stride)
                    })
                    .sum()
            }
        };
        let next = [0, 1, 2].map(|s| reach(s) * weight(&node.energies, s, stride));
        let total: f64 = next.iter().sum();
        (forward, free_energy) = (next.map(|value| value / total), free_energy - total.ln());
    }
    assert!((solve(&mrf).0.free_energy() - free_energy).abs() < 0.01);
}

#[test]
fn a_frustrated_field_says_that_it_did_not_converge() {
    let failures =
        (0..20).filter(|&seed| !solve(&random_field(seed, &[4; 14], &complete(14), 6.0)).2);
    assert!(failures.count() > 0);
}
