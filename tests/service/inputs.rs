//! Generated models and tables.

use std::fmt::Write;

use glam::Vec3;
use marginal::structure::geometry::place;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

pub const SEQUENCE: &str = "SEELLKKAEELFKRAEDLLKKS";
const RESIDUES: &str =
    "SER GLU GLU LEU LEU LYS LYS ALA GLU GLU LEU PHE LYS ARG ALA GLU ASP LEU LEU LYS LYS SER";
/// With [`wide_table`]: a few kilobytes that ask for days of work.
pub const ENDLESS: &str = "/v1/pka/evaluate?estimator=bic&splits=10000";

/// A helix, whose torsions stray further for a higher `strain`.
pub fn model(strain: u64) -> String {
    let mut random = ChaCha8Rng::seed_from_u64(strain);
    let mut stray = |ideal: f32| ideal + 4.0 * strain as f32 * random.random_range(-1.0..1.0);
    let add = |parents, length, angle: f32, torsion: f32| {
        place(parents, length, angle.to_radians(), torsion.to_radians())
    };
    let (mut n, mut ca) = (Vec3::ZERO, Vec3::X * 1.458);
    let mut c = add([ca, n, Vec3::Y], 1.525, 111.2, 60.0);
    let mut text = String::new();
    for (residue, number) in RESIDUES.split(' ').zip(1..) {
        let psi = stray(-42.0);
        let o = add([c, ca, n], 1.231, 120.8, psi + 180.0);
        for (name, at) in [("N", n), ("CA", ca), ("C", c), ("O", o)] {
            writeln!(
                text,
                "ATOM      1  {name:<3} {residue} A{number:4}    {:8.3}{:8.3}{:8.3}  1.00  0.00",
                at.x, at.y, at.z
            )
            .unwrap();
        }
        n = add([c, ca, n], 1.329, 116.2, psi);
        ca = add([n, c, ca], 1.458, 121.7, 180.0);
        c = add([ca, n, c], 1.525, 111.2, stray(-62.0));
    }
    text
}

/// Names and contents.
pub fn decoys(folder: &str) -> Vec<(String, String)> {
    (1..=4)
        .map(|k| (format!("{folder}/m{k}.pdb"), model(2 * k)))
        .collect()
}

/// Two targets, in folders below `targets`.
pub fn targets() -> Vec<(String, String)> {
    let mut files = [decoys("targets/a"), decoys("targets/b")].concat();
    files.extend([
        ("targets/a/native.pdb".into(), model(0)),
        ("targets/b/native.pdb".into(), model(1)),
    ]);
    files
}

pub fn table() -> String {
    table_of(3)
}

pub fn wide_table() -> String {
    table_of(30)
}

fn table_of(methods: usize) -> String {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let mut text = "site,residue,experimental".to_owned();
    (1..=methods).for_each(|k| write!(text, ",m{k}").unwrap());
    for site in 1..=90 {
        let pka: f64 = random.random_range(2.0..7.0);
        write!(text, "\nA:{site},{},{pka:.2}", ["ASP", "GLU"][site % 2]).unwrap();
        (0..methods)
            .for_each(|_| write!(text, ",{:.2}", pka + random.random_range(-1.0..1.0)).unwrap());
    }
    text
}
