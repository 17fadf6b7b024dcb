//! Side chains from the field.

mod arrange;
mod bridges;
mod scaffold;

pub use arrange::Packer;
pub(crate) use arrange::{advice, arrange, chi_agree, well};
pub use scaffold::PackedResidue;
pub(crate) use scaffold::Scaffold;
