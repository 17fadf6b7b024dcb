//! What a protein is: atoms, residues, backbones and whole models; and reading and writing
//! structure files.

mod amino_acid;
mod assemble;
mod assembly;
mod atom;
mod backbone;
mod bcif;
mod confidence;
mod element;
mod error;
mod file_name;
mod frames;
pub mod geometry;
mod groups;
mod header;
mod mmcif;
mod model;
mod neighbours;
mod partners;
mod pdb;
mod plddt;
mod read;
mod write;

pub use amino_acid::AminoAcid;
pub use assemble::Role;
pub use atom::{Atom, ChainName, Name};
pub use backbone::{Backbone, Confidence, LigandAtom, Link, Residue};
pub use element::Element;
pub use error::ReadError;
pub use file_name::{is_aside_from_models, is_model_or_confidence};
pub use model::{Model, StructureFormat};
pub use neighbours::Neighbours;
pub use partners::{Partners, PartnersError, Side};
pub use read::{Kept, Reading, read_backbones, read_models, read_predictions, split};
pub use write::{Scores, StructureFile};
