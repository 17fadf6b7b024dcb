//! The extension behind the `marginal` package. Each function is one library call that gives the
//! command's JSON; the package turns Python's values into its arguments, and the JSON into objects.

mod call;
mod failure;
mod given;
mod options;
mod pka;
mod ranking;

// Scoring allocates thousands of short-lived tables per decoy, from every thread.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[pyo3::pymodule]
mod _native {
    use std::ffi::OsString;

    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::{
        failure::Failure,
        pka::{pka_evaluate, pka_fit, pka_predict, pka_protonate, pka_table, read_ensemble},
        ranking::{OpenRanker, annotate, evaluate, merge, pack, rank, render, sequence, train},
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    /// Runs the `marginal` command, and gives its exit code.
    #[pyfunction]
    fn execute(py: Python<'_>, words: Vec<OsString>) -> u8 {
        py.detach(|| marginal::cli::execute(&words))
    }
}
