//! Which chain is which: in the target, against a native, and within a pool.

use serde_json::{Value, json};

use crate::harness::*;

fn against(native: &str, model: &str, options: &str) -> Value {
    let here = Workspace::with("native.pdb", native);
    here.write("model.pdb", model);
    let line = format!("rank model.pdb --native native.pdb --ranker physics {options}");
    here.json(line.trim_end())["decoys"][0].clone()
}

#[test]
fn one_file_with_two_copies_does_not_set_the_target() {
    let here = Workspace::with("two.pdb", dimer(&example("ubiquitin/models/model_5.pdb")));
    let ranking = here.json("rank @/ubiquitin/models two.pdb");
    let odd = named(&ranking["decoys"], "two.pdb");
    assert_eq!(
        (&odd["length"], &odd["note_kinds"][0]),
        (&json!(76), &json!("beyond_target"))
    );
    assert!(number(&odd["probability"]) < 0.01);
    assert_eq!(ranking["decoys"][0]["coverage"], 1.0);
}

#[test]
fn of_a_models_spare_copies_those_that_touch_or_are_named_stay() {
    let chain = ubiquitin();
    let far = shifted(&chain, "B", [0.0, 90.0, 0.0]);
    let model = shifted(&chain, "A", [0.0; 3]) + &far + &shifted(&chain, "C", TOUCHING);
    let here = Workspace::with("odd.pdb", model);
    here.write("a.pdb", dimer(&chain))
        .write("b.pdb", dimer(&chain));
    for (options, dropped) in [("", "B:1,"), (" --partners A:B", "C:1,")] {
        let ranking = here.json(&format!("rank . --ranker physics{options}"));
        let note = &named(&ranking["decoys"], "odd.pdb")["notes"][0];
        assert!(note.as_str().unwrap().contains(dropped), "{note}");
    }
}

#[test]
fn the_natives_copies_are_chosen_by_where_they_lie() {
    let chain = ubiquitin();
    let native = [
        ("A", [0.0; 3]),
        ("B", [0.0, 70.0, 0.0]),
        ("C", [0.0, 0.0, 60.0]),
    ]
    .map(|(name, by)| shifted(&chain, name, by))
    .concat()
        + &shifted(&keep(&chain, |k| k > 4), "D", TOUCHING);
    let decoy = against(&native, &dimer(&chain), "");
    assert!(number(&decoy["rmsd"]) < 1e-3 && number(&decoy["dockq"]) > 0.999);
    assert_eq!(
        (&decoy["gdt_ts"], &decoy["lddt"]),
        (&json!(1.0), &json!(1.0))
    );
    assert_eq!(decoy["native_chains"], json!([["A", "A"], ["B", "D"]]));
    assert_eq!(decoy["note_kinds"][0], "chain_pairing");
}

#[test]
fn a_ragged_ring_is_mapped_in_any_order() {
    let chain = example("crambin/native.pdb");
    let ring = |order: &dyn Fn(usize) -> usize, gap: usize| -> String {
        let copy = |k: usize| {
            let (sin, cos) = (order(k) as f64 * std::f64::consts::TAU / 24.0).sin_cos();
            let start = 5 + (order(k) * gap % 30) as i32;
            let ragged = keep(&chain, |number| !(start..start + 3).contains(&number));
            let name = char::from(b'A' + k as u8).to_string();
            moved(&ragged, &name, |[x, y, z], _| {
                [(x + 90.0) * cos - y * sin, (x + 90.0) * sin + y * cos, z]
            })
        };
        (0..24).map(copy).collect()
    };
    let decoy = against(&ring(&|k| k, 7), &ring(&|k| k * 5 % 24, 11), "");
    assert!(number(&decoy["rmsd"]) < 0.01, "{}", decoy["rmsd"]);
}

#[test]
fn a_native_may_have_lone_residues_or_only_alpha_carbons() {
    let chain = ubiquitin();
    let lone = keep(&chain, |k| {
        !(6..=14).contains(&k) && !(67..=74).contains(&k) || k == 12 || k == 71
    });
    let trace = edit(&chain, |line, _| {
        (&line[12..16] == " CA ").then(|| line.to_owned())
    });
    for native in [lone, trace] {
        let decoy = against(&native, &chain, "");
        assert!(number(&decoy["rmsd"]) < 1e-3 && decoy["lddt"] == 1.0);
    }
}

#[test]
fn swapping_two_chains_names_changes_nothing_in_the_pool() {
    let here = Workspace::new();
    let [native, near, far] = ["native", "models/model_2", "models/model_4"]
        .map(|name| example(&format!("ubiquitin/{name}.pdb")));
    let pair = |a: &str, b: &str| shifted(a, "A", [0.0; 3]) + &shifted(b, "B", TOUCHING);
    here.write("best.pdb", dimer(&native))
        .write("one.pdb", pair(&near, &far))
        .write(
            "swapped.pdb",
            shifted(&far, "A", TOUCHING) + &shifted(&near, "B", [0.0; 3]),
        );
    let decoys = &here.json("rank . --pool")["decoys"];
    let [one, swapped] =
        ["one.pdb", "swapped.pdb"].map(|name| number(&named(decoys, name)["pool_quality"]));
    assert!((one - swapped).abs() < 1e-4, "{one} {swapped}");
}

#[test]
fn dockq_follows_its_formula_and_averages_the_interfaces() {
    let chain = ubiquitin();
    let away = |by: f64| {
        shifted(&chain, "A", [0.0; 3]) + &shifted(&chain, "B", [TOUCHING[0] + by, 0.0, 0.0])
    };
    let decoy = against(&dimer(&chain), &away(17.0), "");
    assert_eq!(decoy["fnat"], 0.0);
    assert!((number(&decoy["lrmsd"]) - 17.0).abs() < 1e-3);
    let expected = (0.2 + 1.0 / (1.0 + (number(&decoy["irmsd"]) / 1.5).powi(2))) / 3.0;
    assert!((number(&decoy["dockq"]) - expected).abs() < 1e-4);

    let third = shifted(&chain, "C", TOUCHING.map(|x| -x));
    let (native, model) = (dimer(&chain) + &third, away(17.0) + &third);
    let dockq = |options| number(&against(&native, &model, options)["dockq"]);
    assert!((dockq("") - (1.0 + expected) / 2.0).abs() < 1e-3);
    assert!(dockq("--partners C:A") > 0.999);
    assert!((dockq("--partners A:B") - expected).abs() < 1e-3);
}

#[test]
fn partners_must_be_chains_that_a_model_has() {
    let here = Workspace::with("in.pdb", dimer(&ubiquitin()));
    here.refuses("rank in.pdb --partners HL:A", 1, "no protein chain H");
    here.refuses("rank in.pdb --partners AB:B", 1, "both sides");
    here.refuses("rank in.pdb --partners AB", 2, "such as HL:A");
}

#[test]
fn a_glycine_backbone_is_scored_as_the_given_sequence() {
    let glycines = edit(&ubiquitin(), |line, _| Some(splice(line, 17, "GLY")));
    let here = Workspace::with("design.pdb", glycines);
    let real = here.json("rank @/ubiquitin/native.pdb");
    let fasta = format!(
        ">A|protein\n{}\n>B|dna\nGATTACA\n",
        real["sequence"].as_str().unwrap()
    );
    let decoy = &here
        .write("in.fasta", fasta)
        .json("rank design.pdb --sequence in.fasta")["decoys"][0];
    assert_eq!(decoy["score"], real["decoys"][0]["score"]);
    assert_eq!(decoy["note_kinds"], json!(["mutation", "sequence_record"]));
    // Formats that have no place for notes tell them on standard error.
    for format in ["casp", "rosetta", "tsv --residues"] {
        let output = here.run(&format!(
            "rank design.pdb --sequence in.fasta --format {format}"
        ));
        assert!(String::from_utf8_lossy(&output.stderr).contains("design.pdb: scored as"));
    }
}
