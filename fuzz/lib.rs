//! What the fuzz targets share.

use marginal::ranking::{self, Format, RankInput, RankOptions, Ranker};
use marginal::input::Source;
use marginal::structure::StructureFormat;
use marginal::{Limits, Progress};

pub const PEPTIDE: &[u8] = include_bytes!("seeds/structure/peptide.pdb");

/// Keeps all work on the fuzzer's own thread, whose coverage is then repeatable.
pub fn one_thread() {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1);
    pool.use_current_thread().build_global().unwrap();
}

/// Low enough for small inputs to reach.
pub fn limits() -> Limits {
    Limits {
        unpacked_bytes: 1 << 20,
        file_bytes: 1 << 18,
        line_bytes: 4096,
        entries: 64,
        decoys: 16,
        residues: 200,
        rows: 300,
        methods: 12,
        ..Limits::default()
    }
}

/// Whatever is ranked must have finite numbers, and be fit to write in every format.
pub fn rank(model: &[u8], sequence: Option<String>, ranker: &Ranker) {
    let input = RankInput {
        decoys: vec![Source::bytes("model", model)],
        native: Some(Source::bytes("native.pdb1", model)).filter(|_| sequence.is_none()),
        sequence,
    };
    let options = RankOptions {
        residues: true,
        ..RankOptions::default()
    };
    if let Ok(ranking) = ranking::rank(&input, ranker, &options, &limits(), &Progress::default()) {
        for decoy in &ranking.decoys {
            let numbers = [decoy.score, decoy.probability, decoy.free_energy];
            assert!(numbers.iter().all(|number| number.is_finite()), "{decoy:?}");
        }
        for format in [Format::Json, Format::Tsv, Format::Casp, Format::Rosetta] {
            ranking.render(format, None);
        }
    }
}

pub fn pack(model: &[u8], ranker: &Ranker) {
    let (source, progress) = (Source::bytes("model", model), Progress::default());
    for format in [StructureFormat::Pdb, StructureFormat::Cif] {
        let _ = ranking::pack(&source, None, ranker, Some(format), &limits(), &progress);
    }
}
