//! Damaged files of every format are refused or read, and never crash a reader. This is a quick
//! stand-in for `fuzz/run`, on its seeds; `MUTATIONS` sets how many each seed gets.

use marginal::input::Source;
use marginal::sequence::{GivenSequence, Sequence};
use marginal::structure::{Model, StructureFile, StructureFormat};
use marginal::{Limits, Progress};
use rand::{RngExt, SeedableRng};

use crate::harness::*;

fn for_mutants(folder: &str, check: impl Fn(&str, Vec<u8>)) {
    let count = std::env::var("MUTATIONS").map_or(150, |count| count.parse().unwrap());
    let folder = format!("{}/fuzz/seeds/{folder}", env!("CARGO_MANIFEST_DIR"));
    for seed in std::fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let whole = std::fs::read(seed.path()).unwrap();
        let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(1);
        for _ in 0..count {
            let mut bytes = whole.clone();
            for _ in 0..random.random_range(1..5) {
                let [at, from] = [(); 2].map(|()| random.random_range(0..bytes.len()));
                let end = |at: usize| bytes.len().min(at + 1 + from % 90);
                match random.random_range(0..6) {
                    0 => bytes[at] ^= 1 << (from % 8),
                    1 => bytes[at] = [0, 0x7f, 0xff, b'\n', b'-', b'9', b' ', 0xc3][from % 8],
                    2 => bytes[at] = bytes[from],
                    3 if at > 0 => _ = bytes.drain(at..end(at)),
                    _ => _ = bytes.splice(at..at, bytes[from..end(from)].to_vec()),
                }
            }
            check(&seed.file_name().to_string_lossy(), bytes);
        }
    }
}

fn models(sources: &[Source]) -> Vec<Model> {
    let readings = Model::read(sources, &Limits::default(), &Progress::default());
    (readings
        .into_iter()
        .flatten()
        .filter_map(|reading| reading.model.ok()))
    .collect()
}

#[test]
fn whatever_is_read_of_a_damaged_structure_is_written_and_read_again() {
    for folder in ["structure", "archive"] {
        for_mutants(folder, |name, bytes| {
            for model in models(&[Source::bytes(name, bytes)]) {
                let _ = StructureFile::new(&model.atoms, &model, Some(StructureFormat::Pdb));
                let file = StructureFile::new(&model.atoms, &model, Some(StructureFormat::Cif));
                let text = file.unwrap().content;
                let again = models(&[Source::bytes("again", &*text)]);
                assert!(
                    again
                        .iter()
                        .all(|again| again.atoms.len() == model.atoms.len()),
                    "{text}"
                );
            }
        });
    }
}

#[test]
fn a_damaged_confidence_file_never_costs_the_model() {
    let chain = keep(&ubiquitin(), |k| k <= 8);
    let model = Source::bytes("ranked_0.pdb", dimer(&chain));
    for_mutants("confidence", |name, bytes| {
        let name = match name {
            "scores.json" => "confidence_ranked_0.json",
            "pae.npy" => "pae_ranked_0.npz/pae.npy",
            "plddt.npz" => "plddt_ranked_0.npz",
            name => name,
        };
        assert_eq!(
            models(&[model.clone(), Source::bytes(name, bytes)]).len(),
            1
        );
    });
}

#[test]
fn a_damaged_sequence_is_refused_or_places_a_model_within_it() {
    let model = [Sequence::parse("TTCCP/WYH").unwrap()];
    for_mutants("sequence", |_, bytes| {
        let given = GivenSequence::parse(&marginal::text::decode(&bytes));
        if let Ok(GivenSequence { sequence, .. }) = given.and_then(|given| given.settled_by(&model))
        {
            assert_eq!(Sequence::parse(&sequence.to_string()).unwrap(), sequence);
            let positions = sequence
                .place(&model[0])
                .map_or(Vec::new(), |found| found.positions);
            assert!(positions.iter().flatten().all(|&k| k < sequence.len()));
        }
    });
}
