//! Tar, zip, gzip, zstd, bzip2 and xz, inside one another.
#![no_main]

use marginal::Progress;
use marginal::input::Source;
use marginal::structure::read_backbones;
use marginal_fuzz::{limits, one_thread};

libfuzzer_sys::fuzz_target!(init: one_thread(), |bytes: &[u8]| {
    let sources = [Source::bytes("archive", bytes)];
    let _ = read_backbones(&sources, &limits(), &Progress::default());
});
