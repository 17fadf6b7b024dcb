//! Linear regression averaged over models: over subsets of the columns, or over how hard
//! the coefficients are shrunk. Knows no chemistry.

mod average;
mod moments;
mod posterior;
mod robust;
mod sampler;
mod select;
mod shrinkage;
mod signed_rank;
mod sweep;
mod tally;
mod walk;

pub use average::MOST_EXACT;
pub use moments::{Moments, cross_products};
pub use posterior::{Posterior, student_reach};
pub use robust::{Student, robust_fit};
pub use sampler::Sampling;
pub use select::Selection;
pub use shrinkage::{Block, Group, Prior, Shrunk};
pub use signed_rank::signed_rank;
pub use tally::{Average, Subset};

#[cfg(test)]
mod tests;
