//! From a backbone to a field over its side chains: rotamers, their atoms, and the energy terms
//! between them. The terms are Rosetta's (Alford et al. 2017), with soft repulsion.

mod atom_type;
mod binding;
mod contact;
mod disulfide;
mod field;
mod fixed;
mod hydrogen_bond;
mod ligand;
mod node;
mod pair;
mod points;
mod rotamer;
mod scene;
mod settings;
mod side_chain;
mod surroundings;
mod template;
mod terms;
#[cfg(test)]
mod tests;
mod worklist;

pub use binding::Complex;
pub use field::{Field, ForceField};
pub use rotamer::Rotamer;
pub use scene::{Scene, TooDense};
pub use settings::Settings;
pub use side_chain::SideChain;
pub use template::chi_atoms;
pub use terms::{TERMS, Term, Terms};
