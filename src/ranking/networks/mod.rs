//! The learned part of a ranker: an encoder and a pair potential that know proteins, and small
//! judges that turn their opinions and belief propagation's into each residue's quality.

pub(crate) mod encoder;
pub(crate) mod evidence;
pub(crate) mod frame;
pub(crate) mod graph;
pub(crate) mod judge;
pub(crate) mod pairs;
mod set;

pub use set::Networks;
