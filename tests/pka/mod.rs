//! `marginal pka`, from outside.

mod evaluate;
mod fit;
mod inputs;
mod join;
mod real;
mod refuse;
mod released;
mod tables;
