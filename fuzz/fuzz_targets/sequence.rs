//! FASTA, and placing a model on what it says.
#![no_main]

use marginal::ranking::Ranker;
use marginal_fuzz::{PEPTIDE, one_thread, rank};

libfuzzer_sys::fuzz_target!(init: one_thread(), |bytes: &[u8]| {
    let text = marginal::text::decode(bytes).into_owned();
    rank(PEPTIDE, Some(text), &Ranker::built_in("physics").unwrap());
});
