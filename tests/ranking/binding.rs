//! The free energy of binding.

use serde_json::Value;

use crate::harness::*;

fn chains(text: &str, wanted: &str) -> String {
    edit(text, |line, _| {
        wanted.contains(&line[21..22]).then(|| line.to_owned())
    })
}

/// The protease, and a ubiquitin laid against it.
fn trimer() -> String {
    let protease = example("../complex/protease/native.pdb");
    let points = |text: &str| {
        Vec::from_iter(
            text.lines()
                .filter(|line| line.starts_with("ATOM"))
                .map(position),
        )
    };
    let (still, own) = (points(&protease), points(&ubiquitin()));
    let is_clear = |by: &[f64; 3]| {
        let apart = |a: &[f64; 3], b: &[f64; 3]| {
            (0..3).map(|k| (a[k] + by[k] - b[k]).powi(2)).sum::<f64>() > 16.0
        };
        own.iter().all(|a| still.iter().all(|b| apart(a, b)))
    };
    let shift = |step: i32| {
        std::array::from_fn(|k| still[0][k] - own[0][k] + [f64::from(step), 0.0, 0.0][k])
    };
    chains(&protease, "AB") + &shifted(&ubiquitin(), "C", (0..).map(shift).find(is_clear).unwrap())
}

#[test]
fn it_is_the_free_energy_of_the_complex_less_that_of_the_partners_apart() {
    let (here, whole) = (Workspace::new(), trimer());
    for ranker in ["physics", "default"] {
        let decoy = |wanted: &str, options: &str| -> Value {
            here.write("model.pdb", chains(&whole, wanted));
            here.json(&format!(
                "rank model.pdb --ranker {ranker} --residues{options}"
            ))["decoys"][0]
                .take()
        };
        for (first, second) in [("A", "B"), ("AB", "C"), ("AC", "B")] {
            let bound = decoy(
                &format!("{first}{second}"),
                &format!(" --partners {first}:{second}"),
            );
            let (apart, found) = (
                [first, second].map(|side| decoy(side, "")),
                &bound["partners"],
            );
            assert!(number(&found["contacts"]) > 0.0);
            for name in [
                "/free_energy",
                "/entropy",
                "/terms/lj_attraction",
                "/terms/hydrogen_bond",
            ] {
                let value = |of: &Value| number(of.pointer(name).unwrap());
                let expected = value(&bound) - value(&apart[0]) - value(&apart[1]);
                assert!(
                    (value(found) - expected).abs() < 0.25,
                    "{first}:{second}{name}: {} against {expected}",
                    value(found)
                );
            }
            let shares: f64 = items(&bound["residues"])
                .iter()
                .map(|residue| number(&residue["binding"]))
                .sum();
            assert!((shares - number(&found["free_energy"])).abs() < 0.01);
        }
    }
}

#[test]
fn only_chains_that_touch_have_an_interface_and_the_others_a_note() {
    let ranking = Workspace::new().json("rank %/examples/complex/protease");
    let [bound, apart] = ["native.pdb", "model_5.pdb"].map(|name| named(&ranking["decoys"], name));
    assert_eq!(
        bound["interfaces"][0]["chains"],
        serde_json::json!(["A", "B"])
    );
    assert!(number(&bound["interfaces"][0]["free_energy"]) < -20.0);
    assert!(items(&apart["interfaces"]).is_empty());
    assert!(items(&apart["note_kinds"]).contains(&"chains_apart".into()));
    assert!(Workspace::new().json("rank @/crambin")["decoys"][0]["interfaces"].is_null());
}
