//! What a protein is: residues, backbones and sequences; reading and writing structure files;
//! and how alike two structures are.

mod align;
mod amino_acid;
mod assemble;
mod atom;
mod backbone;
mod compare;
mod consensus;
mod file_name;
pub mod geometry;
pub mod lddt;
mod mmcif;
mod neighbours;
mod part;
mod pdb;
mod read;
mod sequence;
mod source;
mod superpose;
mod walk;
pub mod write;

pub use align::Placement;
pub use amino_acid::AminoAcid;
pub use atom::{Atom, ReadError};
pub use backbone::{Backbone, Link, Residue};
pub use compare::{Native, Similarity};
pub use neighbours::Neighbours;
pub use part::Part;
pub use read::{Model, Reading, read_backbones, read_models};
pub use sequence::Sequence;
pub use source::Source;
