//! What `pack` and `annotate` keep, and what they refuse to squeeze into PDB's columns.
//! `checks/read_back.py` gives the same files to gemmi and Biopython.

use glam::DVec3;

use crate::harness::*;

fn atom(text: &str, name: &str, residue: &str) -> DVec3 {
    let is_it =
        |line: &&str| line.len() > 54 && line[12..16].trim() == name && line[17..26] == *residue;
    position(
        text.lines()
            .find(is_it)
            .unwrap_or_else(|| panic!("no {name} of {residue}")),
    )
    .into()
}

#[test]
fn packing_keeps_ligands_metals_nucleotides_and_oxt() {
    let end = atom(&ubiquitin(), "C", "GLY A  76");
    let oxt = end
        + (2.0 * end
            - atom(&ubiquitin(), "CA", "GLY A  76")
            - atom(&ubiquitin(), "O", "GLY A  76"))
        .normalize()
            * 1.25;
    let others = [("ZN", "ZN"), ("FE", "HEM"), ("P", "DT"), ("O", "HOH")]
        .into_iter()
        .zip(101..);
    let others: String = others
        .map(|((name, residue), k)| hetatm(name, residue, k, [f64::from(k - 100) * 5.0, 0.0, 0.0]))
        .collect();
    let text = keep(&ubiquitin(), |_| true)
        + &hetatm("OXT", "GLY", 76, oxt.into()).replace("HETATM", "ATOM  ")
        + &others;
    let packing = Workspace::with("in.pdb", text).json("pack in.pdb");
    let packed = packing["content"].as_str().unwrap();
    assert!(atom(packed, "OXT", "GLY A  76").distance(oxt) < 0.002);
    assert_eq!(atom(packed, "ZN", " ZN A 101").x, 5.0);
    assert_eq!(atom(packed, "FE", "HEM A 102").x, 10.0);
    assert_eq!(atom(packed, "P", " DT A 103").x, 15.0);
    assert_eq!(packing["notes"], serde_json::json!(["water left out: HOH"]));
}

#[test]
fn a_d_amino_acid_keeps_its_hand() {
    let handedness = |text: &str, residue: &str| {
        let [n, ca, c, cb] = ["N", "CA", "C", "CB"].map(|name| atom(text, name, residue));
        (n - ca).cross(c - ca).dot(cb - ca)
    };
    let here = Workspace::with("in.pdb", ubiquitin().replace("GLY A  10", "DSN A  10"));
    let built = here.text("pack in.pdb");
    assert!(handedness(&built, "DSN A  10") < -2.0 && handedness(&built, "SER A  20") > 2.0);
    // Now that it has its side chain, that stays where it is.
    let again = here.write("built.pdb", &built).text("pack built.pdb");
    assert_eq!(
        atom(&again, "OG", "DSN A  10"),
        atom(&built, "OG", "DSN A  10")
    );
}

#[test]
fn long_names_are_refused_in_pdb_and_kept_in_mmcif() {
    let here = Workspace::with(
        "in.pdb",
        keep(&ubiquitin(), |_| true) + &hetatm("C1", "LIG", 99, [0.0; 3]),
    );
    let cif = here.text("annotate in.pdb --format cif");
    for long in [
        cif.replace(" A 1\n", " AB 1\n"),
        cif.replace(" LIG ", " LIG1 "),
    ] {
        here.write("long.cif", long)
            .refuses("annotate long.cif -o out.pdb", 1, "ask for mmCIF");
        assert!(here.text("annotate long.cif").starts_with("data_"));
    }
}

#[test]
fn nameless_chains_are_told_apart() {
    let chains = [[0.0; 3], TOUCHING].map(|by| shifted(&ubiquitin(), " ", by) + "TER\n");
    let here = Workspace::with("in.pdb", chains.concat());
    for (format, partners) in [("cif", ["A", "B"]), ("pdb", ["", "A"])] {
        here.text(&format!("annotate in.pdb -o out.{format}"));
        let residues =
            &here.json(&format!("rank out.{format} --residues"))["decoys"][0]["residues"];
        assert_eq!([&residues[0]["chain"], &residues[76]["chain"]], partners);
    }
}

#[test]
fn charges_do_not_become_occupancies() {
    for (name, columns) in [("in.pqr", "  0.21  1.70"), ("in", "  0.2100 1.7000")] {
        let text = edit(&ubiquitin(), |line, _| {
            Some(format!("{}{columns}", &line[..54]))
        });
        let written = Workspace::with(name, text).text(&format!("annotate {name}"));
        assert_eq!(
            edit(&written, |line, _| Some(line[54..60].into())),
            "  1.00\n".repeat(304)
        );
    }
}

#[test]
fn packing_and_annotating_stop_once_they_are_cancelled() {
    use marginal::ranking::{Ranker, annotate, pack};
    let source = marginal::input::Source::bytes("in.pdb", ubiquitin());
    let (ranker, limits) = (Ranker::built_in("default").unwrap(), Default::default());
    let progress = marginal::Progress::default();
    progress.cancel();
    let packed = pack(&source, None, &ranker, None, &limits, &progress).err();
    let annotated = annotate(&source, None, &ranker, None, &limits, &progress).err();
    for error in [packed, annotated] {
        assert_eq!(error.unwrap().kind(), marginal::error::ErrorKind::Cancelled);
    }
}
