//! Linear regression averaged over models: over subsets of the columns, or over how hard
//! the coefficients are shrunk. Knows no chemistry.

mod average;
mod moments;
mod posterior;
mod sampler;
mod select;
mod shrinkage;
mod signed_rank;
mod sweep;
mod walk;

pub use average::{Average, MOST_EXACT, Sampling, Subset};
pub use moments::{Moments, cross_products};
pub use posterior::Posterior;
pub use select::Selection;
pub use shrinkage::{Block, Prior, Shrunk};
pub use signed_rank::signed_rank;

#[cfg(test)]
mod tests;
