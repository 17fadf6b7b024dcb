//! A pairwise Markov random field whose energy is a weighted sum of terms: sum-product belief
//! propagation with the Bethe free energy, and max-product. Knows no chemistry.

mod bethe;
mod excerpt;
mod field;
mod potentials;
mod propagate;
#[cfg(test)]
pub(crate) mod tests;

pub use bethe::{Beliefs, Share};
pub use excerpt::Solution;
pub use field::{Edge, Mrf, Node};
pub use potentials::Potentials;
pub use propagate::Messages;

/// Beliefs have converged when none moves by more than this. The free energy's error is of
/// second order in it.
pub const TOLERANCE: f32 = 0.01;
