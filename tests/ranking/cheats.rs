//! What must not fool `default`, either way.

use rand::{RngExt, SeedableRng};

use crate::harness::*;

fn quality(model: &str) -> f64 {
    number(&Workspace::with("model.pdb", model).json("rank model.pdb")["decoys"][0]["quality"])
}

/// An ideal α helix, from each atom's radius, phase and height.
fn rod(residue: &str, length: i32) -> String {
    let atoms = [
        ("N", 1.56, -26.8, -0.92),
        ("CA", 2.28, 0.0, 0.0),
        ("C", 1.69, 26.6, 1.07),
        ("O", 1.93, 20.6, 2.26),
    ];
    let line = |k: i32, (name, radius, phase, height): (&str, f64, f64, f64)| {
        let (sin, cos) = (100.0 * f64::from(k) + phase).to_radians().sin_cos();
        let [x, y, z] = [radius * cos, radius * sin, 1.5 * f64::from(k) + height];
        format!("ATOM      1  {name:3} {residue} A{k:4}    {x:8.3}{y:8.3}{z:8.3}  1.00  0.00\n")
    };
    (1..=length)
        .flat_map(|k| atoms.map(|atom| line(k, atom)))
        .collect()
}

#[test]
fn a_rod_of_one_amino_acid_loses_to_a_fold_even_with_a_high_plddt() {
    for residue in ["ALA", "LEU", "GLU"] {
        let sure = with_b_factors(&rod(residue, 76), |_, number| plddt(number));
        let here = Workspace::with("rod.pdb", rod(residue, 76));
        here.write("sure.pdb", shifted(&sure, "A", [1.0; 3]))
            .write("fold.pdb", ubiquitin());
        let ranking = here.json("rank . --mixed");
        assert_eq!(ranking["decoys"][0]["name"], "fold.pdb", "{residue}");
        assert!(
            number(&named(&ranking["decoys"], "rod.pdb")["quality"]) < 0.5,
            "{residue}"
        );
    }
}

#[test]
fn a_fold_gains_nothing_by_shrinking_a_mirror_or_a_greasy_sequence() {
    let sound = quality(&ubiquitin());
    for (name, cheat) in [
        (
            "shrunk",
            moved(&ubiquitin(), "A", |at, _| at.map(|x| 0.9 * x)),
        ),
        (
            "mirrored",
            moved(&ubiquitin(), "A", |[x, y, z], _| [-x, y, z]),
        ),
        (
            "leucines",
            edit(&ubiquitin(), |line, _| Some(splice(line, 17, "LEU"))),
        ),
    ] {
        assert!(
            quality(&cheat) < sound - 0.05,
            "{name}: {} against {sound}",
            quality(&cheat)
        );
    }
}

#[test]
fn noise_on_every_atom_costs_about_what_it_costs_in_lddt() {
    let random = std::cell::RefCell::new(rand_chacha::ChaCha8Rng::seed_from_u64(1));
    let noisy = moved(&ubiquitin(), "A", |at, _| {
        at.map(|x| x + random.borrow_mut().random_range(-0.35..0.35))
    });
    let ranking =
        Workspace::with("noisy.pdb", noisy).json("rank noisy.pdb --native @/ubiquitin/native.pdb");
    let decoy = &ranking["decoys"][0];
    assert!(
        (number(&decoy["quality"]) - number(&decoy["lddt"])).abs() < 0.15,
        "{decoy}"
    );
}

#[test]
fn a_ligand_that_holds_a_fold_together_counts() {
    let is_ligand = |number: i32| (23..=34).contains(&number);
    let hollow = keep(&ubiquitin(), |number| !is_ligand(number));
    let packed = Workspace::new().text("pack @/ubiquitin/native.pdb");
    let helix = keep(&packed, is_ligand);
    let ligand: String = helix
        .lines()
        .zip(0..)
        .map(|(line, k)| hetatm(&format!("C{k}"), "LIG", 101, position(line)))
        .collect();
    assert!(quality(&(hollow.clone() + &ligand)) > quality(&hollow).max(0.7));
}
