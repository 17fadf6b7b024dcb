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
    here.write("newer.json", r#"{"format_version": 3, "unheard_of": 1}"#);
    here.refuses("rank @/crambin --ranker newer.json", 1, "newer than");
    let ranker = here.json("train @");
    for (place, value, cause) in [
        ("encoder/tensors/head.bias/data", "AAAA", "head.bias"),
        ("pairs/layers/1/of/0", "nothing", "layers do not fit"),
        ("judges/0/layers/0/inputs/1/name", "luck", "no input `luck`"),
        ("judges/0/layers/2/over", "chain_1000", "unknown region"),
    ] {
        let mut damaged = ranker.clone();
        *damaged
            .pointer_mut(&format!("/scoring/network/{place}"))
            .unwrap() = value.into();
        here.write("damaged.json", damaged.to_string());
        here.refuses("rank @/crambin --ranker damaged.json", 1, cause);
    }
}

#[test]
fn a_judge_of_another_shape_needs_no_change_to_the_reader() {
    let here = Workspace::new();
    let mut ranker = here.json("train @");
    let zeros = |count: usize| marginal::network::encode_halves(&vec![0.0; count]);
    ranker["scoring"]["network"]["judges"] = serde_json::json!([{
        "layers": [
            {"name": "evidence", "operation": "nodes", "inputs": [{"name": "shape.front", "width": 1, "scale": 0, "offset": 2}]},
            {"name": "head", "operation": "linear", "of": ["evidence"]},
        ],
        "tensors": {
            "head.weight": {"shape": [1, 16], "data": marginal::network::encode_halves(&[0.5; 16])},
            "head.bias": {"shape": [16], "data": zeros(16)},
        },
    }]);
    here.write("small.json", ranker.to_string());
    let ranking = here.json("rank @/crambin/native.pdb --ranker small.json");
    let expected = 1.0 / (1.0 + (-1.0_f64).exp());
    assert!((number(&ranking["decoys"][0]["quality"]) - expected).abs() < 1e-6);
}

#[test]
fn a_small_rebuild_gives_rankers_that_rank() {
    let here = Workspace::new();
    for protein in ["crambin", "ubiquitin"] {
        let packed = here.text(&format!("pack @/{protein}/native.pdb"));
        for copy in 0..8 {
            here.write(&format!("natives/{protein}-{copy}.pdb"), &packed);
        }
    }
    let mut labels = String::from("target\tfile\tpartners\tdockq\n\tnative.pdb\tA:B\t\n");
    let ranking = here.json(
        "rank %/examples/complex/protease/models --native %/examples/complex/protease/native.pdb",
    );
    for decoy in items(&ranking["decoys"]) {
        labels += &format!(
            "models\t{}\tA:B\t{}\n",
            decoy["name"].as_str().unwrap(),
            decoy["dockq"]
        );
    }
    here.write("labels.tsv", labels);
    let line = "rebuild --natives natives --targets @ --complexes %/examples/complex --labels labels.tsv --epochs 2";
    let table = here.text(&format!("{line} --checkpoints work -o rebuilt"));
    // As if it had been stopped among the judges.
    here.shell("find work -name 'judges*[02].json' | grep -q . && find work -name 'judges*[02].json' -delete");
    here.text(&format!("{line} --checkpoints work -o resumed"));
    assert!(here.read("resumed/default.json") == here.read("rebuilt/default.json"));
    let ranking = here.json("rank %/examples/complex/protease --ranker rebuilt/default.json");
    assert!(number(&named(&ranking["decoys"], "native.pdb")["interface_quality"]) > 0.0);
    assert!(table.contains("ubiquitin"), "{table}");
    let evaluation = here.json("evaluate @ --ranker rebuilt/default.json");
    assert!(number(&evaluation["means"]["pearson"]["mean"]) > 0.5);
    let ranking = here.json("rank @/ubiquitin --ranker rebuilt/physics.json");
    assert_eq!(ranking["decoys"][0]["name"], "native.pdb");
}
