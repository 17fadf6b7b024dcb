//! The field's tables, padded to whole vectors. An edge pads a row by repeating one of its values.

use fearless_simd::Level;

/// The log share of a padding state, and of any state that is ruled out.
const IMPOSSIBLE: f32 = -1e6;

/// A variable, with each term's energy in each of its states.
#[derive(Clone, Debug)]
pub struct Node {
    pub(super) states: usize,
    /// By term, then state.
    pub(super) energies: Vec<f32>,
    /// The measure that entropy is relative to; no weight scales it.
    pub(super) log_shares: Vec<f32>,
}

/// The energies of two variables together.
#[derive(Clone, Debug)]
pub struct Edge {
    /// The node whose states are the rows. It is cheapest for this to be the smaller one.
    pub rows: u32,
    pub columns: u32,
    /// By row, then term, then padded column. Terms that are left off the end are zero.
    pub energies: Vec<f32>,
}

/// A field with `T` terms.
#[derive(Clone, Debug)]
pub struct Mrf<const T: usize> {
    /// The instruction set that the tables are padded for.
    pub level: Level,
    pub nodes: Vec<Node>,
    pub edges: Vec<Edge>,
}

impl Node {
    /// `energy` takes a term and a state.
    pub fn new(
        lanes: usize,
        terms: usize,
        log_shares: &[f32],
        energy: impl Fn(usize, usize) -> f32,
    ) -> Self {
        let states = log_shares.len();
        let stride = states.next_multiple_of(lanes);
        let mut energies = vec![0.0; terms * stride];
        for (term, row) in energies.chunks_exact_mut(stride).enumerate() {
            for (state, slot) in row[..states].iter_mut().enumerate() {
                *slot = energy(term, state);
            }
        }
        let mut padded = vec![IMPOSSIBLE; stride];
        padded[..states].copy_from_slice(log_shares);
        Self {
            states,
            energies,
            log_shares: padded,
        }
    }

    pub fn states(&self) -> usize {
        self.states
    }

    pub(super) fn stride(&self) -> usize {
        self.log_shares.len()
    }

    /// Multiplies each state's share by e to the power of `favour`.
    pub fn favour(&mut self, favour: impl Fn(usize) -> f32) {
        for (state, log_share) in self.log_shares[..self.states].iter_mut().enumerate() {
            *log_share += favour(state);
        }
    }

    /// Rules out the states that fail `allowed`, unless all of them do.
    pub fn restrict(&mut self, allowed: impl Fn(usize) -> bool) {
        if (0..self.states).any(&allowed) {
            for state in (0..self.states).filter(|&state| !allowed(state)) {
                self.log_shares[state] = IMPOSSIBLE;
            }
        }
    }
}

impl<const T: usize> Mrf<T> {
    /// An edge's row count, padded column count and term count.
    pub(super) fn shape(&self, edge: &Edge) -> (usize, usize, usize) {
        let (rows, stride) = (
            self.nodes[edge.rows as usize].states,
            self.nodes[edge.columns as usize].stride(),
        );
        (rows, stride, edge.energies.len() / (rows * stride))
    }

    /// The terms of one arrangement: a state for each node.
    pub fn terms(&self, states: &[usize]) -> [f64; T] {
        let mut terms = [0.0; T];
        for (node, &state) in self.nodes.iter().zip(states) {
            for (sum, row) in terms
                .iter_mut()
                .zip(node.energies.chunks_exact(node.stride()))
            {
                *sum += f64::from(row[state]);
            }
        }
        for edge in &self.edges {
            let (_, stride, count) = self.shape(edge);
            let (row, column) = (states[edge.rows as usize], states[edge.columns as usize]);
            for (term, sum) in terms[..count].iter_mut().enumerate() {
                *sum += f64::from(edge.energies[(row * count + term) * stride + column]);
            }
        }
        terms
    }

    /// The memory that the tables take.
    pub fn bytes(&self) -> usize {
        let nodes = self
            .nodes
            .iter()
            .map(|node| node.energies.len() + node.log_shares.len() + 16);
        4 * nodes
            .chain(self.edges.iter().map(|edge| edge.energies.len() + 8))
            .sum::<usize>()
    }
}
