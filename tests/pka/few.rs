//! `default` with few measurements, or a wild one.

use super::inputs::{generate, noisy};
use crate::harness::*;

const HEADER: &str = "site,residue,experimental,m\n";

/// Each site's pKa and the width of its interval, after a fit on the same table.
fn fitted(table: &str) -> Vec<(f64, f64)> {
    let here = Workspace::with("t.csv", table);
    here.text("pka fit t.csv -o model.json");
    let found = here.json("pka predict model.json t.csv");
    let each = items(&found["predictions"]).iter();
    each.map(|of| {
        (
            number(&of["pka"]),
            number(&of["upper"]) - number(&of["lower"]),
        )
    })
    .collect()
}

#[test]
fn a_type_without_measurements_stays_where_its_predictors_put_it() {
    let found = fitted(&format!(
        "{HEADER}a,LYS,,10.2\nb,TYR,,11.3\nc,CYS,,\nd,GLU,3.0,4.1\ne,HIS,5.6,6.6\nf,ASP,2.6,3.4\ng,GLU,5.9,6.5\nh,ASP,3.5,4.8\n"
    ));
    for (&(pka, width), predicted) in found.iter().zip([10.2, 11.3, 8.5]) {
        assert!((pka - predicted).abs() < 0.3 && width > 2.5, "{found:?}");
    }
}

#[test]
fn a_few_odd_cysteines_keep_a_positive_weight() {
    let acids = generate(1, 40, "m", |_, normal| {
        let pka = 4.0 + normal();
        ("GLU", vec![pka, pka + 0.5 * normal()])
    });
    let cysteines = [
        (3.4, 11.8),
        (5.0, 11.3),
        (5.3, 10.6),
        (6.3, 9.9),
        (7.1, 9.3),
        (8.5, 9.0),
        (9.9, 8.6),
    ];
    let rows =
        cysteines.map(|(measured, predicted)| format!("c{measured},CYS,{measured},{predicted}\n"));
    let model = Workspace::with("t.csv", acids + &rows.concat()).json("pka fit t.csv");
    let weight = &find(&model["residues"], "residue", "CYS")["methods"][0]["coefficient"];
    assert!(number(weight) > 0.2, "{weight}");
}

#[test]
fn one_wild_value_does_not_steer_a_fit() {
    let table = noisy(1, 15, 2);
    let clean = fitted(&table);
    for wild in ["x,ASP,13.8,3.8,3.9\n", "x,ASP,3.8,38.0,3.9\n"] {
        for (now, then) in fitted(&format!("{table}{wild}")).iter().zip(&clean) {
            assert!(
                (now.0 - then.0).abs() < 0.2 && now.1 < 1.5 * then.1,
                "{wild}: {now:?}, {then:?}"
            );
        }
    }
}
