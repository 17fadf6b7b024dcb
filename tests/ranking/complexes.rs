//! Complexes are ranked by their interfaces.

use crate::harness::*;

const PROTEASE: &str = "%/examples/complex/protease";

fn chain(name: &str) -> String {
    edit(&example("../complex/protease/native.pdb"), |line, _| {
        (&line[21..22] == name).then(|| line.to_owned())
    })
}

#[test]
fn the_crystal_beats_its_chains_apart_and_piled_up() {
    let here = Workspace::with("bound.pdb", chain("A") + &chain("B"));
    here.write(
        "apart.pdb",
        chain("A") + &shifted(&chain("B"), "B", [90.0, 0.0, 0.0]),
    );
    here.write(
        "piled.pdb",
        chain("A") + &shifted(&chain("A"), "B", [0.5, 0.3, 0.0]),
    );
    let ranking = here.json("rank .");
    assert!(number(&named(&ranking["decoys"], "bound.pdb")["probability"]) > 0.9);
    for (name, kind) in [
        ("apart.pdb", "chains_apart"),
        ("piled.pdb", "chains_overlap"),
    ] {
        let decoy = named(&ranking["decoys"], name);
        assert_eq!(number(&decoy["interface_quality"]), 0.0, "{name}");
        assert!(items(&decoy["note_kinds"]).contains(&kind.into()), "{name}");
    }
}

#[test]
fn a_stray_chain_costs_unless_partners_leaves_it_out() {
    let here = Workspace::with("dimer.pdb", chain("A") + &chain("B"));
    here.write(
        "trimer.pdb",
        here.read("dimer.pdb") + &shifted(&ubiquitin(), "C", [200.0, 0.0, 0.0]),
    );
    let quality = |line: &str| number(&here.json(line)["decoys"][0]["interface_quality"]);
    let alone = quality("rank dimer.pdb");
    assert!((quality("rank trimer.pdb") - 0.5 * alone).abs() < 0.03);
    assert!((quality("rank trimer.pdb --partners A:B") - alone).abs() < 0.05);
    assert_eq!(quality("rank trimer.pdb --partners AB:C"), 0.0);
}

#[test]
fn the_pool_favours_a_shared_interface_whichever_way_its_chains_are_named() {
    let here = Workspace::with("a.pdb", chain("A") + &chain("B"));
    here.write(
        "b.pdb",
        shifted(&chain("B"), "A", [0.0; 3]) + &shifted(&chain("A"), "B", [0.05, 0.0, 0.0]),
    );
    here.write(
        "apart.pdb",
        example("../complex/protease/models/model_5.pdb"),
    );
    let ranking = here.json("rank . --pool");
    let [a, b, apart] = ["a.pdb", "b.pdb", "apart.pdb"]
        .map(|name| number(&named(&ranking["decoys"], name)["pool_quality"]));
    assert!(
        (a - b).abs() < 0.03 && a > 0.5 && apart < 0.1,
        "{a} {b} {apart}"
    );
}

#[test]
fn a_doubting_predictor_lowers_the_prediction_unless_it_is_ignored() {
    let dimer = chain("A") + &chain("B");
    let here = Workspace::with("bare.pdb", &dimer);
    here.write(
        "doubted.pdb",
        with_b_factors(&dimer, |_, number| plddt(number - 23) - 25.0),
    );
    let decoy = |line: &str| here.json(line)["decoys"][0].take();
    let [bare, doubted, ignored] = ["bare.pdb", "doubted.pdb", "doubted.pdb --confidence ignore"]
        .map(|words| decoy(&format!("rank {words}")));
    for name in ["quality", "interface_quality"] {
        assert!(
            number(&doubted[name]) < number(&bare[name]) - 0.03,
            "{name}"
        );
        assert_eq!(ignored[name], bare[name]);
    }
}

#[test]
fn evaluate_and_train_take_dockq_as_the_truth() {
    let here = Workspace::new();
    let ranking = here.json(&format!(
        "rank {PROTEASE}/models --native {PROTEASE}/native.pdb"
    ));
    let dockq = Vec::from_iter(
        items(&ranking["decoys"])
            .iter()
            .map(|decoy| number(&decoy["dockq"])),
    );
    // The native names its chains otherwise than the models do.
    here.write(
        "T/native.pdb",
        shifted(&chain("A"), "X", [0.0; 3]) + &shifted(&chain("B"), "Y", [0.0; 3]),
    );
    for k in 1..=5 {
        here.write(
            &format!("T/model_{k}.pdb"),
            example(&format!("../complex/protease/models/model_{k}.pdb")),
        );
    }
    let evaluation = here.json("evaluate T --partners A:B");
    let loss = dockq.iter().copied().fold(0.0, f64::max) - dockq[0];
    assert!((number(&evaluation["targets"][0]["dockq_loss"]) - loss).abs() < 1e-6);
    assert!(number(&evaluation["interface_quality"]["pearson"]) > 0.8);
    let trained = here.json("train T --from physics --partners A:B");
    assert_eq!(trained["training"]["truth"], "dockq");
    assert!(number(&trained["scoring"]["readout"]["binding"]) != 0.0);
}
