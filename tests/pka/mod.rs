//! `marginal pka`, from outside.

mod columns;
mod draws;
mod evaluate;
mod few;
mod fit;
mod inputs;
mod join;
mod names;
mod paths;
mod protonate;
mod real;
mod refuse;
mod released;
mod sheets;
mod sites;
mod structures;
mod tables;
