//! The ranking commands, from outside.

mod input;
mod learning;
mod outputs;
mod real;
mod released;
mod scores;
