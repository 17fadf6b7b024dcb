//! The service from outside: the real binary, on a free port, with a database of its own.

mod access;
mod admission;
mod inputs;
mod jobs;
mod limits;
mod operations;
mod pka;
mod rank;
mod rankers;
mod real_data;
mod released;
mod remarks;
mod restarts;
mod store;
