//! Structures with Amber's names.

use std::collections::BTreeMap;

use serde_json::json;

use super::structures::{LYSOZYME, changed, with_zinc};
use crate::harness::*;

/// Each residue's name, by its number.
fn names(structure: &str, ph: f64) -> BTreeMap<i32, String> {
    let text = Workspace::with("x.pdb", structure).text(&format!("pka protonate x.pdb --ph {ph}"));
    let atoms = text.lines().filter(|line| line.starts_with("ATOM"));
    atoms
        .map(|line| {
            (
                line[22..26].trim().parse().unwrap(),
                line[17..20].to_owned(),
            )
        })
        .collect()
}

#[test]
fn names_follow_the_ph_and_add_up_to_the_stated_charge() {
    let here = Workspace::with("x.pdb", LYSOZYME);
    for (ph, expected) in [
        (0.0, [(35, "GLH"), (101, "ASH"), (15, "HIP")]),
        (5.0, [(35, "GLH"), (66, "ASP"), (6, "CYX")]),
        // Amber has no neutral lysine at the start of a chain.
        (13.0, [(35, "GLU"), (33, "LYN"), (1, "LYS")]),
    ] {
        let names = names(LYSOZYME, ph);
        assert_eq!(
            expected.map(|(number, _)| (number, names[&number].as_str())),
            expected
        );
        let count = |among: &[&str]| {
            names
                .values()
                .filter(|name| among.contains(&name.as_str()))
                .count() as i64
        };
        let result = here.json(&format!("pka protonate x.pdb --ph {ph}"));
        assert_eq!(
            result["net_charge"],
            count(&["LYS", "ARG", "HIP"]) - count(&["ASP", "GLU", "CYM"])
        );
        assert_eq!(result["bridges"][0], json!(["A:6", "A:127"]));
        assert_eq!(
            result["notes"].to_string().contains("Amber has no name"),
            ph != 5.0
        );
    }
}

#[test]
fn sites_whose_interval_holds_the_ph_are_too_close_to_call() {
    let result = Workspace::with("x.pdb", LYSOZYME).json("pka protonate x.pdb --ph 6");
    let undecided = items(&result["undecided"]);
    assert!(undecided.contains(&json!("x:A:35")) && !undecided.contains(&json!("x:A:33")));
}

#[test]
fn a_histidine_keeps_its_proton_away_from_a_metal() {
    assert_eq!(names(&with_zinc(["NE2", "CD2", "CE1"]), 7.0)[&15], "HID");
    assert_eq!(names(&with_zinc(["ND1", "CG", "CE1"]), 7.0)[&15], "HIE");
}

#[test]
fn the_file_has_every_heavy_atom_once_and_keeps_its_ligands() {
    let count = |structure: &str, start: &str| {
        let text = Workspace::with("x.pdb", structure).text("pka protonate x.pdb");
        text.lines().filter(|line| line.starts_with(start)).count()
    };
    let cut =
        changed(|line| (!["OXT", "NZ ", "OD1"].contains(&&line[13..16])).then(|| line.into()));
    assert_eq!((count(LYSOZYME, "ATOM"), count(&cut, "ATOM")), (1001, 1001));
    assert_eq!(count(LYSOZYME, "HETATM"), 24);
}
