//! The network that knows what proteins look like, trained on experimental structures alone.
//! In four rounds of messages between neighbours it predicts each residue's amino acid from the
//! backbone, then from the neighbours' amino acids too, and last, knowing the whole sequence,
//! its lDDT and its χ1 well.

use super::graph::Geometry;
use super::matrix::Matrix;
use super::tape::{Tape, Value};

const WIDTH: usize = 64;
const EDGE_WIDTH: usize = 48;
/// The columns of [`Encoded::verdict`]: the logits of lDDT, of being in register, and of the χ1 wells.
pub(crate) const LDDT: usize = 0;
pub(crate) const REGISTER: usize = 1;
pub(crate) const WELLS: std::ops::Range<usize> = 2..5;

pub(crate) struct Encoded {
    /// Amino-acid logits from the backbone alone, and from the neighbours' amino acids too.
    pub identities: [Value; 2],
    pub verdict: Value,

    /// The inputs.
    pub torsions: Value,
    pub edges: Value,
}

fn round(tape: &mut Tape, edges: Value, state: Value, sent: Value) -> Value {
    let (receivers, senders) = (tape.linear(state, WIDTH), tape.linear(sent, WIDTH));
    let heard = tape.messages(edges, receivers, senders);
    let both = tape.concatenate(&[state, heard]);
    let hidden = tape.rectified(both, 2 * WIDTH);
    let change = tape.linear(hidden, WIDTH);
    tape.add(state, change)
}

pub(crate) fn encode(tape: &mut Tape, geometry: Geometry, sequence: Matrix) -> Encoded {
    let (given, torsions, sequence) = (
        tape.input(geometry.edges),
        tape.input(geometry.torsions),
        tape.input(sequence),
    );
    let edges = tape.rectified(given, EDGE_WIDTH);
    let state = tape.rectified(torsions, WIDTH);
    let state = round(tape, edges, state, state);
    let by_backbone = tape.linear(state, 32);
    // Only senders know their amino acid, so no residue hears of its own.
    let own = tape.linear(sequence, WIDTH);
    let sent = tape.add(state, own);
    let state = round(tape, edges, state, sent);
    let by_neighbours = tape.linear(state, 32);
    let both = tape.concatenate(&[state, sequence]);
    let hidden = tape.rectified(both, 2 * WIDTH);
    let fit = tape.linear(hidden, WIDTH);
    let state = tape.add(fit, own);
    let state = round(tape, edges, state, state);
    let state = round(tape, edges, state, state);
    Encoded {
        identities: [by_backbone, by_neighbours],
        verdict: tape.linear(state, 16),
        torsions,
        edges: given,
    }
}

pub(crate) fn sigmoid(logit: f32) -> f32 {
    1.0 / (1.0 + (-logit).exp())
}

/// Turns logits into log probabilities.
pub(crate) fn log_softmax<const N: usize>(logits: &[f32]) -> [f32; N] {
    let largest = logits[..N].iter().copied().fold(f32::MIN, f32::max);
    let log_total = largest
        + logits[..N]
            .iter()
            .map(|logit| (logit - largest).exp())
            .sum::<f32>()
            .ln();
    std::array::from_fn(|k| logits[k] - log_total)
}
