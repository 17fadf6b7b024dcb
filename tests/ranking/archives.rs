//! Every file in a folder or an archive is ranked, rejected, or of a kind that is no model.

use std::collections::HashMap;

use marginal::input::Source;
use marginal::structure::read_backbones;
use marginal::{Limits, Progress};
use rand::{RngExt, SeedableRng};
use serde_json::Value;

use crate::harness::*;

pub fn names(list: &Value) -> Vec<&str> {
    let mut names: Vec<&str> = items(list)
        .iter()
        .map(|item| item["name"].as_str().unwrap())
        .collect();
    names.sort_unstable();
    names
}

/// Each model that could be read, as its path and all that is scored of it; and the count of the others.
fn contents(archive: &[u8]) -> (HashMap<String, String>, usize) {
    let sources = [Source::bytes("archive", archive)];
    let readings = read_backbones(&sources, &Limits::default(), &Progress::default()).unwrap();
    let rejected = readings.iter().filter(|r| r.model.is_err()).count();
    let sound = readings
        .into_iter()
        .filter_map(|r| Some((r.path, format!("{:?}", r.model.ok()?))));
    (sound.collect(), rejected)
}

#[test]
fn no_flipped_bit_changes_or_hides_a_model_unreported() {
    let models = [1, 2, 3].map(|k| {
        let text = keep(&example(&format!("crambin/models/model_{k}.pdb")), |k| {
            k < 9
        });
        (format!("run/model_{k}.pdb"), text)
    });
    let files = models
        .each_ref()
        .map(|(name, text)| (name.as_str(), text.as_bytes()));
    let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(1);
    for archive in [zip(&files), gzip(&tar(&files))] {
        let (whole, _) = contents(&archive);
        assert_eq!(whole.len(), 3);
        // At random, and then all through the end, where a zip has its index.
        let anywhere: Vec<usize> = (0..1000)
            .map(|_| random.random_range(0..8 * archive.len()))
            .collect();
        for bit in anywhere
            .into_iter()
            .chain(8 * (archive.len() - 220)..8 * archive.len())
        {
            let mut damaged = archive.clone();
            damaged[bit / 8] ^= 1 << (bit % 8);
            let (found, rejected) = contents(&damaged);
            assert!(
                found
                    .iter()
                    .all(|(path, model)| whole.get(path) == Some(model)),
                "bit {bit}"
            );
            assert!(found.len() == 3 || rejected > 0, "bit {bit}");
        }
    }
}

#[test]
fn every_compression_is_read_and_checked() {
    let here = Workspace::new();
    let plain = here.json("rank %/fuzz/seeds/structure/peptide.pdb");
    for ending in ["xz", "zst", "bz2"] {
        let seed = format!(
            "{}/fuzz/seeds/archive/peptide.pdb.{ending}",
            env!("CARGO_MANIFEST_DIR")
        );
        let mut bytes = std::fs::read(seed).unwrap();
        let ranking = here.write("packed", &bytes).json("rank packed");
        assert_eq!(ranking["decoys"][0]["score"], plain["decoys"][0]["score"]);
        // In the checksum or the index that closes the stream.
        let last = bytes.len() - 3;
        bytes[last] ^= 1;
        here.write("packed", &bytes)
            .refuses("rank packed", 1, "cannot be read");
    }
}

#[test]
fn padded_and_joined_archives_are_read_whole_and_a_cut_one_is_told() {
    let (here, model) = (Workspace::new(), ubiquitin().into_bytes());
    let [a, b] = ["a.pdb", "b.pdb"].map(|name| tar(&[(name, &model)]));
    here.write("joined.tgz", [gzip(&a), gzip(&b), vec![0; 999]].concat());
    let ranking = here.json("rank joined.tgz --ranker physics");
    assert_eq!(
        (names(&ranking["decoys"]), names(&ranking["rejected"])),
        (vec!["a.pdb", "b.pdb"], vec![])
    );
    let ranking = here
        .write("cut.tar", &a[..a.len() - 1024])
        .json("rank cut.tar --ranker physics");
    assert_eq!(names(&ranking["rejected"]), ["cut.tar"]);
}

#[test]
fn a_link_in_an_archive_is_listed() {
    let mut archive = tar::Builder::new(Vec::new());
    let mut header = tar::Header::new_gnu();
    header.set_entry_type(tar::EntryType::Symlink);
    header.set_size(0);
    archive
        .append_link(&mut header, "best.pdb", "/elsewhere/b.pdb")
        .unwrap();
    let bytes = [
        tar(&[("a.pdb", ubiquitin().as_bytes())]),
        archive.into_inner().unwrap(),
    ]
    .concat();
    let ranking = Workspace::with("run.tar", bytes).json("rank run.tar --ranker physics");
    let link = named(&ranking["rejected"], "best.pdb");
    assert!(
        link["reason"]
            .as_str()
            .unwrap()
            .contains("link to /elsewhere/b.pdb")
    );
}

#[test]
fn only_what_is_known_to_be_no_model_is_passed_over() {
    let (here, model) = (Workspace::new(), ubiquitin());
    let other = example("crambin/native.pdb");
    here.write("af2.out/a.pdb", &model)
        .write("run.log/b.out", &model)
        .write("templates/fold_x_template_hit_0_chains_a.cif", &other)
        .write("x_env/templates_101/1crn.cif", &other)
        .write("slurm-1.out", "Atom counts: 12\n")
        .write("README", "hello")
        .write("frame.gro", "made by GROMACS\n")
        .write(
            "default.out",
            "SEQUENCE: MQ\nSCORE: score\nANNOTATED_SEQUENCE: MQ\n",
        );
    let ranking = here.json("rank . --ranker physics");
    assert_eq!(names(&ranking["decoys"]), ["a.pdb", "b.out"]);
    assert_eq!(names(&ranking["rejected"]), ["default.out", "frame.gro"]);
    assert_eq!(ranking["rejected"][1]["kind"], "no_atoms");
}

#[test]
fn standard_input_may_be_a_model_or_an_archive() {
    let here = Workspace::with("in.zip", zip(&[("a.pdb", ubiquitin().as_bytes())]));
    here.write("in.pdb", ubiquitin());
    for (file, name) in [("in.zip", "a.pdb"), ("in.pdb", "standard input")] {
        let input = std::fs::File::open(here.path(file)).unwrap();
        let output = here
            .command("rank - --format json")
            .stdin(input)
            .output()
            .unwrap();
        let ranking: Value = serde_json::from_slice(&output.stdout).unwrap();
        assert_eq!(names(&ranking["decoys"]), [name]);
    }
}
