//! Predictors' JSON and NumPy files, beside a model of two chains.
#![no_main]

use marginal::Progress;
use marginal::input::Source;
use marginal::structure::read_backbones;
use marginal_fuzz::{PEPTIDE, limits, one_thread};

libfuzzer_sys::fuzz_target!(init: one_thread(), |bytes: &[u8]| {
    let chain = std::str::from_utf8(PEPTIDE).unwrap();
    let dimer = chain.to_owned() + &chain.replace(" A ", " B ");
    let beside = ["ranking_debug.json", "pae_model.json", "pae_ranked_0.npz/pae.npy", "plddt_ranked_0.npz"];
    let mut sources = beside.map(|name| Source::bytes(name, bytes)).to_vec();
    sources.extend(["ranked_0.pdb", "relaxed_model.pdb"].map(|name| Source::bytes(name, &*dimer)));
    // Whatever the files hold, the models are kept.
    if let Ok(readings) = read_backbones(&sources, &limits(), &Progress::default()) {
        let models: Vec<_> = readings.iter().flat_map(|reading| &reading.model).collect();
        assert!(models.len() >= 2);
        let pairs = models.iter().flat_map(|model| model.confidence.as_ref()?.ipsae.as_ref());
        assert!(pairs.flatten().all(|pair| (0.0..=1.001).contains(&pair.1)));
    }
});
