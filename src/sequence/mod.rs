//! Alignment, the target's sequence, and which chain of a model is which of another.

mod align;
mod consensus;
mod target;

pub use align::Placement;
pub use target::Sequence;
