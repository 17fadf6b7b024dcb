//! Batches of targets.

use serde_json::json;

use super::archives::names;
use crate::harness::*;

fn batch() -> Vec<(String, Vec<u8>)> {
    let mut files = Vec::new();
    for name in ["native.pdb", "models/model_1.pdb", "models/model_2.pdb"] {
        files.push((
            format!("batch/T1/{name}"),
            example(&format!("ubiquitin/{name}")).into(),
        ));
    }
    let crambin = example("crambin/models/model_2.pdb");
    let whole = ">T2\nTTCCPSIVARSNFNVCRLPGTPEALCATYTGCIIIPGATCPGDYANGGGG\n";
    files.push(("batch/T2.zip".into(), zip(&[("a.pdb", crambin.as_bytes())])));
    files.push(("batch/T2.fasta".into(), whole.into()));
    files.push(("batch/T3/a.pdb".into(), Vec::new()));
    files.push(("batch/notes.csv".into(), Vec::new()));
    files
}

fn workspace() -> Workspace {
    let (here, files) = (Workspace::new(), batch());
    files
        .iter()
        .for_each(|(name, bytes)| _ = here.write(name, bytes));
    let files: Vec<_> = files
        .iter()
        .map(|(name, bytes)| (name.as_str(), &bytes[..]))
        .collect();
    here.write("batch.tgz", gzip(&tar(&files)));
    here
}

#[test]
fn each_target_is_ranked_as_it_would_be_alone_and_a_bad_one_stops_none() {
    let here = workspace();
    let all = here.json("rank batch --each");
    assert_eq!(
        (names(&all["targets"]), names(&all["rejected"])),
        (vec!["T1", "T2"], vec!["T3"])
    );
    for (k, line) in [
        "batch/T1/models --native batch/T1/native.pdb",
        "batch/T2.zip --sequence batch/T2.fasta",
    ]
    .iter()
    .enumerate()
    {
        assert_eq!(
            all["targets"][k]["decoys"],
            here.json(&format!("rank {line}"))["decoys"]
        );
    }
    for line in [
        "batch.tgz",
        "batch/T1 batch/T2.zip batch/T2.fasta batch/T3",
        "batch --threads 1",
    ] {
        assert_eq!(here.json(&format!("rank {line} --each")), all, "{line}");
    }
    here.refuses(
        "rank batch --each --native batch/T1/native.pdb",
        2,
        "`each`",
    );
}

#[test]
fn the_table_has_each_targets_best_and_tsv_every_model() {
    let here = workspace();
    let starts = |text: String, words: usize| -> Vec<String> {
        (text.lines().map(|line| {
            line.split_whitespace()
                .take(words)
                .collect::<Vec<_>>()
                .join(" ")
        }))
        .collect()
    };
    assert_eq!(
        starts(here.text("rank batch --each"), 2),
        ["target name", "T1 model_2.pdb", "T2 a.pdb", "rejected T3:"]
    );
    assert_eq!(
        starts(here.text("rank batch --each --format tsv"), 3),
        [
            "target rank name",
            "T1 1 model_2.pdb",
            "T1 2 model_1.pdb",
            "T2 1 a.pdb"
        ]
    );
}

#[test]
fn several_targets_are_refused_without_each() {
    let here = Workspace::new();
    here.refuses(
        "rank @/ubiquitin @/crambin/models/model_1.pdb @/crambin/models/model_2.pdb",
        1,
        "`each`",
    );
    // Designs share their receptor and differ in their binder.
    for (k, binder) in ["ALA", "TRP", "LYS"].into_iter().enumerate() {
        let binder = edit(&example("crambin/native.pdb"), |line, _| {
            Some(splice(line, 17, binder))
        });
        here.write(
            &format!("{k}.pdb"),
            keep(&ubiquitin(), |_| true) + &shifted(&binder, "B", [-9.0; 3]),
        );
    }
    here.refuses("rank .", 1, "several targets");
    assert_eq!(here.json("rank . --mixed")["rejected"], json!([]));
}

#[test]
fn colabfolds_jobs_share_a_folder_and_are_targets() {
    let here = Workspace::with("out/log.txt", "done");
    for (job, k) in [("crambin", 1), ("crambin", 2), ("ubiquitin", 1)] {
        let model = example(&format!("{job}/models/model_{k}.pdb"));
        here.write(&format!("out/{job}_unrelaxed_rank_00{k}.pdb"), model)
            .write(
                &format!("out/{job}_scores_rank_00{k}.json"),
                r#"{"ptm": 0.5}"#,
            );
    }
    let all = here.json("rank out --each");
    assert_eq!(names(&all["targets"]), ["crambin", "ubiquitin"]);
    assert_eq!(all["targets"][0]["decoys"][1]["confidence"]["ptm"], 0.5);
    assert_eq!(all["rejected"], json!([]));
}
