//! What a protein is: atoms, residues and backbones; and reading and writing structure files.

mod amino_acid;
mod assemble;
pub(crate) mod atom;
mod backbone;
pub mod geometry;
mod mmcif;
mod neighbours;
mod pdb;
mod read;
pub mod write;

pub use amino_acid::AminoAcid;
pub use atom::{Atom, ReadError};
pub use backbone::{Backbone, Link, Residue};
pub use neighbours::Neighbours;
pub use read::{Model, Reading, read_backbones, read_models};
