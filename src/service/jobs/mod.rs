//! Long work that outlives its request, and the server. The store says what each job's state is;
//! this process has one task for each that is unfinished.

mod accept;
mod control;
mod result;
mod run;

pub use accept::accept;
pub use control::{cancel, describe};
pub use result::{result, succeeded};
pub use run::{resume, suspend};
