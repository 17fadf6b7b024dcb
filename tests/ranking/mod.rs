//! The ranking commands, from outside.

mod archives;
mod binding;
mod chains;
mod cheats;
mod complexes;
mod each;
mod esm;
mod input;
mod learning;
mod mutated;
mod outputs;
mod pockets;
mod predictors;
mod readers;
mod real;
mod real_files;
mod released;
mod scores;
mod written;
