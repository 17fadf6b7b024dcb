//! How alike two structures are: RMSD, GDT, TM-score, lDDT and DockQ, under one chain mapping.

mod contacts;
mod dockq;
pub mod lddt;
mod mapping;
mod native;
pub(crate) mod superpose;

pub use dockq::Docking;
pub use mapping::Reference;
pub use native::{Native, Similarity};
