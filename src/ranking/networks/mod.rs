//! The learned part of a ranker: an encoder and a pair potential that know proteins, and small
//! judges that turn their opinions and belief propagation's into each residue's quality.

mod context;
pub(crate) mod encoder;
pub(crate) mod evidence;
pub(crate) mod frame;
pub(crate) mod graph;
pub(crate) mod interface;
pub(crate) mod judge;
pub(crate) mod measure;
pub(crate) mod pairs;
mod set;

pub use set::Networks;
