//! What a predictor says of its own model, in the files that it leaves beside it. They are read
//! after the models, one at a time, so that no pool's PAE matrices are ever held together.

mod attach;
mod contents;
mod ipsae;
mod names;
mod npy;
mod tokens;

pub(super) use attach::{Beside, Paired};
pub(super) use names::confidence_file;
pub(super) use tokens::Tokens;
