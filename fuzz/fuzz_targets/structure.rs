//! PDB, PQR, CASP TS, mmCIF and BinaryCIF: read, scored, packed and written.
#![no_main]

use marginal::ranking::Ranker;
use marginal_fuzz::{one_thread, pack, rank};

libfuzzer_sys::fuzz_target!(init: one_thread(), |bytes: &[u8]| {
    let ranker = Ranker::built_in("physics").unwrap();
    rank(bytes, None, &ranker);
    pack(bytes, &ranker);
});
