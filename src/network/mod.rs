//! Small neural networks that are data: named layers, tensors and inputs, run forwards and
//! backwards. Knows no chemistry.

mod activation;
mod backward;
mod blueprint;
mod file;
mod input;
mod layer;
mod matrix;
mod region;
mod tape;

pub use activation::{log_softmax, logit, sigmoid};
pub use blueprint::Blueprint;
pub use file::{NetworkFile, decode_halves, encode_halves};
pub use input::Input;
pub use layer::{Layer, Network, Operation};
pub use matrix::{Matrix, add_scaled, multiply};
pub use region::{Region, Regions};
pub use tape::Tape;
