//! pKa values from a structure: hen lysozyme, whole and spoilt in various ways.

use serde_json::{Value, json};

use super::inputs::propka;
use crate::harness::*;

pub const LYSOZYME: &str = include_str!("../../examples/pka/4lzt.pdb");

/// Lysozyme's atoms, as `change` leaves them.
pub fn changed(change: impl Fn(&str) -> Option<String>) -> String {
    let atoms = LYSOZYME.lines().filter(|line| line.starts_with("ATOM"));
    atoms.filter_map(change).map(|line| line + "\n").collect()
}

/// Where the atom lies whose name, residue, chain and number are written so.
pub fn position(atom: &str) -> [f64; 3] {
    let line = LYSOZYME
        .lines()
        .find(|line| line.starts_with("ATOM") && line.contains(atom))
        .unwrap();
    [30, 38, 46].map(|at| line[at..at + 8].trim().parse().unwrap())
}

/// Lysozyme with a zinc ion on the NE2 of His 15, or on its ND1.
pub fn with_zinc(ring: [&str; 3]) -> String {
    let [n, a, b] = ring.map(|name| position(&format!("{name:<3} HIS A  15")));
    let out = [0, 1, 2].map(|k| 2.0 * n[k] - a[k] - b[k]);
    let length = out.iter().map(|x| x * x).sum::<f64>().sqrt();
    let [x, y, z] = [0, 1, 2].map(|k| n[k] + 2.1 * out[k] / length);
    changed(|line| Some(line.into()))
        + &format!("HETATM 9999 ZN    ZN A 200    {x:8.3}{y:8.3}{z:8.3}  1.00  0.00          ZN\n")
}

fn predicted(structure: &str) -> Value {
    Workspace::with("x.pdb", structure).json("pka predict x.pdb --ph 7")
}

#[track_caller]
fn field(result: &Value, site: &str, name: &str) -> f64 {
    number(&find(&result["predictions"], "site", &format!("x:A:{site}"))[name])
}

#[test]
fn a_structure_alone_gives_every_site_its_pka_and_state() {
    let result = predicted(LYSOZYME);
    let sites = items(&result["predictions"]);
    assert_eq!((sites.len(), &sites[0]["site"]), (40, &json!("x:A:1:NTR")));
    assert!(field(&result, "35", "pka") > 5.5 && field(&result, "66", "pka") < 3.0);
    let mut charge = 0.0;
    for site in sites {
        if site["residue"] == "CYS" {
            assert!(site["pka"].is_null() && site["reason"] == "it is in a disulfide bridge");
            continue;
        }
        let held = number(&site["protonated"]);
        assert!(((held / (1.0 - held)).log10() - number(&site["pka"]) + 7.0).abs() < 1e-6);
        charge += held
            - f64::from(
                ["ASP", "GLU", "TYR", "CTR"]
                    .iter()
                    .any(|acid| site["residue"] == *acid),
            );
    }
    let whole = &result["structures"][0];
    assert!((number(&whole["net_charge"]) - charge).abs() < 1e-9 && (7.0..9.0).contains(&charge));
    // Measured, it is near 11.
    let neutral = number(&whole["isoelectric_point"]);
    assert!((10.3..11.7).contains(&neutral));
    let there =
        Workspace::with("x.pdb", LYSOZYME).json(&format!("pka predict x.pdb --ph {neutral}"));
    assert!(number(&there["structures"][0]["net_charge"]).abs() < 0.01);
}

#[test]
fn turning_the_structure_or_reading_it_as_mmcif_changes_nothing() {
    let plain = predicted(&changed(|line| Some(line.into())));
    let turned =
        changed(|line| Some([&line[..30], &line[38..54], &line[30..38], &line[54..]].concat()));
    let here = Workspace::with("x.pdb", &turned);
    here.text("pka protonate x.pdb -o x.cif");
    for other in [predicted(&turned), here.json("pka predict x.cif")] {
        for (a, b) in std::iter::zip(items(&plain["predictions"]), items(&other["predictions"])) {
            let apart = a["pka"].as_f64().map_or(0.0, |pka| pka - number(&b["pka"]));
            assert!(a["site"] == b["site"] && apart.abs() < 0.01, "{a}, {b}");
        }
    }
}

#[test]
fn missing_side_chains_are_built_and_the_others_kept() {
    let whole = predicted(LYSOZYME);
    let is_main = |line: &str| ["N  ", "CA ", "C  ", "O  "].contains(&&line[13..16]);
    let one = predicted(&changed(|line| {
        (is_main(line) || &line[22..26] != "  35").then(|| line.into())
    }));
    assert!(items(&one["notes"]).contains(&json!("incomplete side chains built: A:35")));
    assert!((field(&one, "35", "pka") - field(&whole, "35", "pka")).abs() < 1.0);
    assert!((field(&one, "87", "pka") - field(&whole, "87", "pka")).abs() < 0.1);
    let bare = predicted(&changed(|line| is_main(line).then(|| line.into())));
    let pairs = std::iter::zip(items(&whole["predictions"]), items(&bare["predictions"]));
    let apart: Vec<f64> = pairs
        .filter_map(|(a, b)| Some((a["pka"].as_f64()? - b["pka"].as_f64()?).abs()))
        .collect();
    assert!(
        apart.len() == 32 && apart.iter().sum::<f64>() < 0.5 * 32.0,
        "{apart:?}"
    );
}

#[test]
fn a_metal_lowers_the_pka_of_what_binds_it_and_is_noted() {
    let bound = predicted(&with_zinc(["NE2", "CD2", "CE1"]));
    assert!(field(&bound, "15", "pka") < field(&predicted(LYSOZYME), "15", "pka") - 2.0);
    assert!(
        bound["notes"].to_string().contains("A:15"),
        "{}",
        bound["notes"]
    );
}

#[test]
fn an_exposed_free_cysteine_stays_near_its_model_value() {
    let is_lost = |line: &str| line.contains("THR A  47") && line[14..15] == *"G";
    let mutant = changed(|line| (!is_lost(line)).then(|| line.replace("THR A  47", "CYS A  47")));
    assert!((field(&predicted(&mutant), "47", "pka") - 8.5).abs() < 1.0);
}

#[test]
fn models_are_averaged_and_their_spread_widens_the_interval() {
    let (first, second) = (
        changed(|line| Some(line.into())),
        with_zinc(["NE2", "CD2", "CE1"]),
    );
    let both = predicted(&format!(
        "MODEL        1\n{first}ENDMDL\nMODEL        2\n{second}ENDMDL\n"
    ));
    let each = [predicted(&first), predicted(&second)];
    let of_each = |name| each.each_ref().map(|of| field(of, "15", name));
    assert!((2.0 * field(&both, "15", "pka") - of_each("pka").iter().sum::<f64>()).abs() < 1e-9);
    assert!(
        of_each("sd")
            .iter()
            .all(|sd| field(&both, "15", "sd") > sd + 0.3)
    );
}

#[test]
fn an_unusable_structure_is_refused_with_its_reason_and_the_others_are_done() {
    let here = Workspace::with("all/a/model.pdb", LYSOZYME);
    here.write("all/b/model.pdb", LYSOZYME)
        .write("all/log.txt", "done\n");
    here.write(
        "all/trace.pdb",
        changed(|line| (&line[13..16] == "CA ").then(|| line.into())),
    );
    here.write(
        "all/water.pdb",
        "HETATM    1  O   HOH A   1       0.000   0.000   0.000  1.00  0.00           O\n",
    );
    let result = here.json("pka predict all --ph 7");
    let all = |list: &str, key: &str| {
        Value::from_iter(items(&result[list]).iter().map(|of| of[key].clone()))
    };
    assert_eq!(all("structures", "name"), json!(["a/model", "b/model"]));
    assert_eq!(
        all("rejected", "kind"),
        json!(["alpha_carbons_only", "no_protein"])
    );
    here.refuses("pka predict all/trace.pdb", 1, "Cα-only");
    here.refuses("pka protonate all/water.pdb", 1, "no protein");
    here.refuses("pka predict all --ph 70", 2, "from 0 to 14");
}

#[test]
fn predictors_files_join_the_structure_or_stand_alone() {
    let here = Workspace::with("x.pdb", LYSOZYME);
    here.write(
        "run.pka",
        propka(&["GLU  35 A     9.00", "CYS   6 A    99.99"]),
    );
    here.write("pK.out", "GLU-A0035_   1.000  0.9\n");
    let alone = field(&here.json("pka predict x.pdb"), "35", "pka");
    let joined = here.json("pka predict x.pdb run.pka pK.out");
    assert!((alone + 0.3..9.0).contains(&field(&joined, "35", "pka")));
    assert_eq!(items(&joined["predictions"]).len(), 40);
    assert!(joined["notes"].to_string().contains("does not know mcce"));
    let files = &here.json("pka predict run.pka")["predictions"];
    assert!(
        (6.5..9.5).contains(&number(&files[0]["pka"])) && files[1]["pka"].is_null(),
        "{files}"
    );
}

#[test]
fn a_few_measurements_refine_what_the_structure_gives() {
    let here = Workspace::with("x.pdb", LYSOZYME);
    let start = here.json("pka predict x.pdb");
    let rows = [
        ("7", "Glu"),
        ("18", "Asp"),
        ("48", "Asp"),
        ("52", "Asp"),
        ("87", "Asp"),
        ("101", "Asp"),
    ]
    .map(|(site, name)| {
        format!(
            "{name}{site},{:.1}\n",
            field(&start, site, "pka")
                + 0.5
                + 0.1 * site.len() as f64 * f64::from(site.ends_with('8'))
        )
    });
    here.write("m.csv", format!("site,pKa\n{}", rows.concat()));
    assert!(
        here.text("pka table x.pdb m.csv --features burial")
            .starts_with("site,residue,experimental,marginal,burial\n")
    );
    assert_eq!(here.json("pka evaluate x.pdb m.csv --splits 2")["sites"], 6);
    here.text("pka fit x.pdb m.csv --features burial -o model.json");
    let refined = here.json("pka predict model.json x.pdb --ph 7");
    let moved = |site| field(&refined, site, "pka") - field(&start, site, "pka");
    assert!(
        moved("119") > 0.1 && moved("33").abs() < 0.2,
        "{}, {}",
        moved("119"),
        moved("33")
    );
    assert!(refined["structures"][0]["net_charge"].is_number());
}
