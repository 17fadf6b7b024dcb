//! Side chains among ligands, metals and disulfides.

use crate::harness::*;

fn distance(a: [f64; 3], b: [f64; 3]) -> f64 {
    (0..3).map(|k| (a[k] - b[k]).powi(2)).sum::<f64>().sqrt()
}

fn atom(text: &str, name: &str, number: i32) -> [f64; 3] {
    let is_it = |line: &&str| {
        line.starts_with("ATOM")
            && line[12..16].trim() == name
            && line[22..26].trim() == number.to_string()
    };
    position(text.lines().find(is_it).unwrap())
}

fn packed_with(ligand: &str) -> String {
    Workspace::with("model.pdb", keep(&ubiquitin(), |_| true) + ligand).text("pack model.pdb")
}

#[test]
fn a_side_chain_makes_room_for_a_ligand() {
    let tip = atom(&packed_with(""), "CZ", 74);
    let packed = packed_with(&hetatm("C1", "LIG", 101, tip));
    for name in ["CD", "NE", "CZ", "NH1", "NH2"] {
        assert!(distance(atom(&packed, name, 74), tip) > 3.0, "{name}");
    }
}

#[test]
fn a_histidine_turns_to_bind_a_metal() {
    // Pushed out of its usual place, it shows where else it can reach.
    let usual = packed_with("");
    let turned = packed_with(&hetatm("C1", "LIG", 101, atom(&usual, "CE1", 68)));
    let [tip, left, right] = ["NE2", "CD2", "CE1"].map(|name| atom(&turned, name, 68));
    let base = std::array::from_fn(|k| 0.5 * (left[k] + right[k]));
    let zinc = std::array::from_fn(|k| tip[k] + 2.1 * (tip[k] - base[k]) / distance(tip, base));
    assert!(distance(atom(&usual, "NE2", 68), zinc) > 3.5);
    let bound = packed_with(&hetatm("ZN", "ZN", 101, zinc));
    assert!((1.8..2.5).contains(&distance(atom(&bound, "NE2", 68), zinc)));
}

#[test]
fn disulfides_have_a_bonds_length() {
    let packed = Workspace::new().text("pack @/crambin/native.pdb");
    for (a, b) in [(3, 40), (4, 32), (16, 26)] {
        let length = distance(atom(&packed, "SG", a), atom(&packed, "SG", b));
        assert!((1.9..2.25).contains(&length), "{a}-{b}: {length}");
    }
}
