//! Real files and real decoys.

use crate::harness::*;

fn rows(path: &str) -> Vec<Vec<String>> {
    shared_text(path)
        .lines()
        .skip(1)
        .map(|line| line.split('\t').map(str::to_owned).collect())
        .collect()
}

#[test]
#[ignore = "needs ../shared"]
fn every_format_gives_the_counts_in_its_manifest() {
    let (here, rows) = (Workspace::new(), rows("formats/manifest.tsv"));
    assert!(rows.len() >= 28);
    for mut row in rows {
        let line = format!("rank %/../shared/formats/{}", row[0]);
        if row[4] == "refuse" {
            here.refuses(
                &line,
                1,
                if row[2] == "0" {
                    "no protein"
                } else {
                    "Cα-only"
                },
            );
            continue;
        }
        let decoys = &here.json(&line)["decoys"];
        // The manifest counts an assembly's MODELs apart; its twin in mmCIF has these counts.
        if row[0] == "1ctf.pdb1" {
            row[1..4].clone_from_slice(&["1", "2", "136"].map(String::from));
        }
        assert_eq!(
            [
                items(decoys).len().to_string(),
                decoys[0]["chains"].to_string(),
                decoys[0]["length"].to_string()
            ],
            row[1..4],
            "{}",
            row[0]
        );
    }
}

#[test]
#[ignore = "needs ../shared"]
fn similarities_match_the_published_labels() {
    let (here, rows) = (Workspace::new(), rows("decoys/test-labels.tsv"));
    let (mut worst_rmsd, mut errors) = (0.0_f64, [0.0; 2]);
    for target in rows.chunk_by(|a, b| a[0] == b[0]) {
        let folder = format!("%/../shared/decoys/test/{}", target[0][0]);
        let ranking = here.json(&format!(
            "rank {folder} --native {folder}/native.pdb.gz --ranker physics"
        ));
        for row in target {
            let error = |name: &str, column: usize| {
                (number(&named(&ranking["decoys"], &row[1])[name])
                    - row[column].parse::<f64>().unwrap())
                .abs()
            };
            worst_rmsd = worst_rmsd.max(error("rmsd", 2));
            errors = [
                errors[0] + error("tm_score", 3) / 470.0,
                errors[1] + error("gdt_ts", 4) / 470.0,
            ];
        }
    }
    println!("largest RMSD error {worst_rmsd:.4}; mean TM-score and GDT_TS errors {errors:.4?}");
    assert!(rows.len() == 470 && worst_rmsd <= 0.002 && errors.iter().all(|&error| error <= 0.005));
}

fn evaluate(here: &Workspace, options: &str) -> serde_json::Value {
    let evaluation = here.json(&format!("evaluate %/../shared/decoys/test {options}"));
    assert_eq!(
        items(&evaluation["targets"])
            .iter()
            .map(|target| number(&target["decoys"]) + 1.0)
            .sum::<f64>(),
        470.0
    );
    evaluation
}

fn mean(evaluation: &serde_json::Value, measure: &str) -> f64 {
    number(&evaluation["means"][measure]["mean"])
}

/// A floor from docs/accuracy.md. Instruction sets differ in the last digits, which can swap two ranks.
#[track_caller]
fn assert_reaches(found: f64, documented: f64) {
    assert!(found > documented - 0.005, "{found} against {documented}");
}

#[test]
#[ignore = "needs ../shared"]
fn physics_finds_most_natives_and_improves_with_training() {
    let here = Workspace::new();
    assert!(number(&evaluate(&here, "--ranker physics")["natives_first"]) >= 16.0);
    here.text("train %/../shared/decoys/train --from physics -o trained.json");
    assert_reaches(
        mean(&evaluate(&here, "--ranker trained.json"), "pearson"),
        0.639,
    );
}

#[test]
#[ignore = "needs ../shared"]
fn default_is_as_accurate_as_the_manual_says() {
    let here = Workspace::new();
    let (alone, pooled) = (
        evaluate(&here, "--ranker default"),
        evaluate(&here, "--pool"),
    );
    assert!(number(&alone["natives_first"]) >= 20.0);
    assert_reaches(mean(&alone, "pearson"), 0.797);
    assert_reaches(mean(&alone, "spearman"), 0.708);
    assert_reaches(mean(&pooled, "pearson"), 0.875);
    assert_reaches(mean(&pooled, "spearman"), 0.816);
    let residues = &alone["residue_quality"];
    assert_reaches(number(&residues["pearson"]), 0.733);
    assert_reaches(-number(&residues["mean_absolute_error"]), -0.116);
}

#[test]
#[ignore = "needs ../shared"]
fn sound_structures_that_look_odd_get_their_quality_and_cheats_do_not() {
    let here = Workspace::new();
    let rank = |words: &str| {
        let line = words.replace('~', "%/../shared/faults/structures");
        here.json(&format!("rank {line}"))["decoys"].take()
    };
    for crystal in ["1ajj", "19hc"] {
        assert!(
            number(&rank(&format!("~/cofactors/{crystal}.pdb.gz"))[0]["quality"]) > 0.7,
            "{crystal}"
        );
    }
    let noisy = &rank("~/noise/noisy.pdb.gz --native ~/noise/native.pdb.gz")[0];
    assert!((number(&noisy["quality"]) - number(&noisy["lddt"])).abs() < 0.15);
    let unsure = rank("~/unsure-helices");
    assert!((number(&unsure[0]["quality"]) - number(&unsure[1]["quality"])).abs() < 0.03);
    for (words, winner) in [
        ("~/lone-helix --mixed", "ubiquitin"),
        ("~/chains-apart", "bound"),
        ("~/overlapping-chains/models", "correct"),
    ] {
        let best = &rank(words)[0];
        assert!(
            best["name"] == format!("{winner}.pdb.gz") && number(&best["probability"]) > 0.9,
            "{words}"
        );
    }
}
