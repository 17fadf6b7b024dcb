//! Side chains from the field.

mod arrange;

pub use arrange::Packer;
pub(crate) use arrange::{Arrangement, advice, arrange, chi_agree, well};
