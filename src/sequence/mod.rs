//! Sequences: reading them, aligning them, the target that models share, and which chain of one
//! structure could be which of another.

mod align;
mod chains;
mod consensus;
mod entities;
mod fasta;
mod placement;
mod words;

pub use chains::Sequence;
pub use entities::{Entities, Member};
pub use fasta::GivenSequence;
pub use placement::Placement;
