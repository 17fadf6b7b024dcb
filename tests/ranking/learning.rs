//! Training, evaluating and storing rankers.

use crate::harness::*;

#[test]
fn training_lowers_the_loss_and_the_file_ranks() {
    let here = Workspace::new();
    for options in [
        "--from default",
        "--from physics --loss likelihood",
        "--from physics --fit field --truth rmsd --optimiser descent",
    ] {
        let ranker = here.json(&format!("train @ {options} -o ours.json"));
        let curve = items(&ranker["training"]["loss_curve"]);
        assert!(
            curve[1..]
                .iter()
                .any(|loss| number(loss) < number(&curve[0])),
            "{options}"
        );
        assert_eq!(
            ranker["training"]["targets"],
            serde_json::json!(["crambin", "ubiquitin"])
        );
        assert!(
            number(&here.json("evaluate @ --ranker ours.json")["means"]["pearson"]["mean"]) > 0.5,
            "{options}"
        );
    }
}

#[test]
fn a_trained_read_out_gives_raw_repulsion_no_weight() {
    let here = Workspace::new();
    for from in ["default", "physics"] {
        let readout = &here.json(&format!("train @ --from {from}"))["scoring"]["readout"];
        let weights = ["free_energy", "lj_repulsion"].map(|name| number(&readout[name]));
        assert_eq!(weights, [0.0; 2], "{from}");
    }
}

#[test]
fn the_memory_budget_changes_no_digit() {
    let (here, line) = (Workspace::new(), "train @ --from physics --fit field");
    assert_eq!(
        here.json(line),
        here.json(&format!("{line} --max-table-bytes 1"))
    );
}

#[test]
fn evaluation_agrees_with_a_ranking_against_the_native() {
    let here = Workspace::new();
    let ranking =
        here.json("rank @/ubiquitin/models --native @/ubiquitin/native.pdb --ranker physics");
    let gdt: Vec<f64> = items(&ranking["decoys"])
        .iter()
        .map(|decoy| number(&decoy["gdt_ts"]))
        .collect();
    let place = |k: usize| gdt.iter().filter(|&&other| other > gdt[k]).count() as f64;
    let spearman = 1.0 - 6.0 * (0..5).map(|k| (place(k) - k as f64).powi(2)).sum::<f64>() / 120.0;
    let evaluation = here.json("evaluate @ --ranker physics --splits 2");
    let target = named(&evaluation["targets"], "ubiquitin");
    assert!((number(&target["spearman"]) - spearman).abs() < 1e-12);
    assert_eq!(
        (&target["native_rank"], items(&evaluation["protocol"]).len()),
        (&1.into(), 4)
    );
}

#[test]
fn unusable_targets_are_named_and_skipped() {
    let here = Workspace::new();
    for folder in ["orphans", "stranger"] {
        here.write(&format!("{folder}/1.pdb"), ubiquitin())
            .write(&format!("{folder}/2.pdb"), ubiquitin());
    }
    here.write("stranger/native.pdb", example("crambin/native.pdb"))
        .write("lonely/native.pdb", ubiquitin())
        .write("lonely/1.pdb", ubiquitin());
    let evaluation = here.json("evaluate . @/crambin");
    assert_eq!(items(&evaluation["targets"]).len(), 1);
    for (name, cause) in [
        ("orphans", "no native"),
        ("stranger", "other protein"),
        ("lonely", "too few"),
    ] {
        assert!(
            named(&evaluation["skipped"], name)["reason"]
                .as_str()
                .unwrap()
                .contains(cause),
            "{name}"
        );
    }
    here.refuses("train . -o never.json", 1, "no target could be used");
    assert!(!here.path("never.json").exists());
}

#[test]
fn a_newer_or_damaged_ranker_file_is_refused() {
    let here = Workspace::new();
    let mut ranker = here.json("train @");
    ranker["scoring"]["network"]["encoder"] = "AAAA".into();
    here.write("damaged.json", ranker.to_string())
        .write("newer.json", r#"{"format_version": 2, "unheard_of": 1}"#);
    here.refuses("rank @/crambin --ranker newer.json", 1, "newer than");
    here.refuses(
        "rank @/crambin --ranker damaged.json",
        1,
        "layers do not fit",
    );
}

#[test]
fn a_ranker_file_of_format_1_scores_as_it_did() {
    let here = Workspace::new();
    let expected: serde_json::Value =
        serde_json::from_str(include_str!("../stored/ranker-1.scores.json")).unwrap();
    let ranking = here.json("rank @/crambin --ranker %/tests/stored/ranker-1.json");
    for decoy in items(&ranking["decoys"]) {
        assert!(
            (number(&decoy["score"]) - number(&expected[decoy["name"].as_str().unwrap()])).abs()
                < 0.01
        );
    }
    assert_eq!(items(&ranking["decoys"]).len(), 6);
}
