//! The vector kernels against the published formulas and figures, a pair of atoms at a time.

use fearless_simd::{dispatch, prelude::*};

use super::published::{published_contact, published_coulomb};
use crate::energy::atom_type::{Kind, POLAR_H, TYPES, kind};
use crate::energy::contact::{Contacts, coulomb};
use crate::simd::level;

/// Attraction, repulsion, solvation, and the energy of unit charges.
fn kernel(contacts: &Contacts, a: Kind, b: Kind, distance: f64) -> [f64; 4] {
    fn run<S: Simd>(simd: S, contacts: &Contacts, a: Kind, b: Kind, squared: f32) -> [f32; 4] {
        let (squared, mut sums) = (
            S::f32s::splat(simd, squared),
            [S::f32s::splat(simd, 0.0); 3],
        );
        contacts
            .between(a, b)
            .add(simd, squared, S::f32s::splat(simd, 1.0), &mut sums);
        [
            sums[0][0],
            sums[1][0],
            sums[2][0],
            coulomb(simd, squared)[0],
        ]
    }
    dispatch!(level(), simd => run(simd, contacts, a, b, (distance * distance) as f32))
        .map(f64::from)
}

fn assert_close(found: [f64; 4], expected: [f64; 4], what: &str) {
    for (k, tolerance) in [
        2e-5,
        2e-5 + 1e-4 * expected[1],
        4e-3 + 0.01 * expected[2].abs(),
        0.35,
    ]
    .into_iter()
    .enumerate()
    {
        assert!(
            (found[k] - expected[k]).abs() <= tolerance,
            "{what}: {found:?} against {expected:?}"
        );
    }
}

#[test]
fn every_pair_of_types_follows_the_published_formulas() {
    let contacts = Contacts::new(0.85);
    let heavy = || (0..TYPES.len()).filter(|&kind| kind != POLAR_H);
    for (a, b) in heavy().flat_map(|a| heavy().map(move |b| (a, b))) {
        for d in (0..65).map(|step| f64::from(step) / 10.0) {
            let [attraction, repulsion, solvation] =
                published_contact(&TYPES[a], &TYPES[b], d, 0.85);
            assert_close(
                kernel(&contacts, a, b, d),
                [attraction, repulsion, solvation, published_coulomb(d)],
                &format!("{} {} {d}", TYPES[a].name, TYPES[b].name),
            );
        }
    }
}

#[test]
#[ignore = "needs ../shared"]
fn pairs_match_the_fact_sheet() {
    let table = std::fs::read_to_string("../shared/force-field/check_pairs.tsv")
        .unwrap()
        .leak();
    let rows: Vec<_> = crate::text::parameter_rows(table)
        .filter(|row| row[0] != "Hapo")
        .collect();
    assert_eq!(rows.len(), 28);
    for row in rows {
        let number = |k: usize| row[k].parse::<f64>().unwrap();
        for (softness, column) in [(0.6, 5), (0.91, 6)] {
            assert_close(
                kernel(
                    &Contacts::new(softness),
                    kind(row[0]),
                    kind(row[1]),
                    number(2),
                ),
                [4, column, 7, 9].map(number),
                &row.join(" "),
            );
        }
    }
}
