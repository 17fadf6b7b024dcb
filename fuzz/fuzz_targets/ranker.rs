//! Ranker files: one that is accepted must be able to score and pack.
#![no_main]

use marginal::ranking::Ranker;
use marginal_fuzz::{PEPTIDE, one_thread, pack, rank};

libfuzzer_sys::fuzz_target!(init: one_thread(), |bytes: &[u8]| {
    if let Ok(ranker) = Ranker::from_json("ranker", bytes) {
        rank(PEPTIDE, None, &ranker);
        pack(PEPTIDE, &ranker);
    }
});
