//! Which column is the measurement, which are methods, and which numbers cannot be pKa values.

use serde_json::json;

use super::inputs::{generate, noisy, propka};
use crate::harness::*;

const MEASURED: &str = "chain,resid,resname,experimental\nA,21,ASP,3.1\nA,32,ASP,3.8\n";
const PLAIN: &str = "Residue\tChain\tpKa\nASP-21\tA\t4.30\nASP-32\tA\t4.60\n";

#[test]
fn a_plain_pka_beside_measurements_is_asked_about() {
    let here = Workspace::with("measured.csv", MEASURED);
    here.write("other.tsv", PLAIN).write("x_pka.log", PLAIN);
    here.refuses_naming(
        "pka table other.tsv measured.csv",
        1,
        &["other.tsv", "measured=FILE", "NAME=FILE"],
    );
    for (files, row) in [
        ("mine=other.tsv", "experimental,mine\nA:21,ASP,3.1,4.3\n"),
        ("x_pka.log", "experimental,pka_ani\nA:21,ASP,3.1,4.3\n"),
        ("measured=other.tsv", "experimental\nA:21,ASP,3.7\n"),
    ] {
        let joined = here.text(&format!("pka table {files} measured.csv"));
        assert!(joined.contains(row), "{joined}");
    }
}

#[test]
fn plain_pka_columns_are_measurements_only_if_nothing_speaks_against_it() {
    let here = Workspace::with("a.tsv", PLAIN);
    here.write("b.tsv", PLAIN.replace("4.30", "3.00"));
    here.write("c.tsv", PLAIN.replace("ASP-", "GLU-1"));
    here.write("propka.tsv", PLAIN);
    here.write(
        "frame.csv",
        "res_num,res_name,chain_id,pKa,model_pKa\n21,ASP,A,4.3,3.8\n",
    );
    here.write("calc.csv", "site,pKa (calc)\nA:21,4.3\n");
    here.refuses("pka table a.tsv b.tsv", 1, "another value for A:21");
    here.refuses("pka table propka.tsv", 1, "its path names propka");
    here.refuses("pka table frame.csv", 1, "beside model_pKa");
    assert!(
        here.text("pka table a.tsv c.tsv")
            .ends_with("A:132,GLU,4.6\n")
    );
    assert!(
        here.text("pka table propka=frame.csv")
            .ends_with("propka\nA:21,ASP,,4.3\n")
    );
    assert!(here.text("pka table calc.csv").ends_with("A:21,,,4.3\n"));
}

#[test]
fn a_column_made_from_the_measurement_is_left_out_unless_it_is_named() {
    let round = |number: f64| (10.0 * number).round() / 10.0;
    let table = generate(
        1,
        30,
        "m,ΔpKa,kcal,off,miss,square,copy,sharp",
        |index, normal| {
            let (residue, free) = [("ASP", 3.9), ("HIS", 6.3)][index % 2];
            let pka = free + normal();
            let error = normal();
            let made = [
                round(pka - free),
                1.364 * (free - pka),
                error,
                error.abs(),
                error * error,
                pka,
            ];
            (
                residue,
                [&[pka, pka + error], &made[..], &[pka + 0.15 * normal()]].concat(),
            )
        },
    );
    let here = Workspace::with("t.csv", table);
    let model = here.json("pka table t.csv");
    assert_eq!(model["methods"], json!(["m", "sharp"]));
    assert_eq!(model["note_kinds"], json!(vec!["column_left_out"; 6]));
    assert_eq!(
        here.json("pka table t.csv --methods m,copy")["methods"],
        json!(["m", "copy"])
    );
}

#[test]
fn an_impossible_number_or_a_lost_cell_is_refused_by_its_place() {
    let table = noisy(1, 20, 2);
    for (row, words) in [
        (
            "x,HIS,630,6.1,6.2",
            &["row 22, column experimental", "\"630\""][..],
        ),
        (
            "x,HIS,63,6.1,6.2",
            &["row 22, column experimental", "from -10 to 20"],
        ),
        ("x,HIS,6.3,45357,6.2", &["row 22, column m0", "\"45357\""]),
        ("x,HIS,6.1,6.2", &["row 22", "4 cells under a header of 5"]),
    ] {
        Workspace::with("t.csv", format!("{table}{row}\n")).refuses_naming(
            "pka fit t.csv",
            1,
            words,
        );
    }
}

#[test]
fn empty_cells_may_be_left_off_every_row_that_ends_in_one() {
    let table = generate(1, 20, "a,b", |index, normal| {
        (
            "ASP",
            vec![
                normal(),
                normal(),
                if index % 3 == 0 { f64::NAN } else { normal() },
            ],
        )
    });
    let here = Workspace::with("whole.csv", &table);
    here.write("trimmed.csv", table.replace(",\n", "\n"));
    assert_eq!(
        here.text("pka table trimmed.csv"),
        here.text("pka table whole.csv")
    );
}

#[test]
fn excels_windows_csv_is_read() {
    let saved = b"site,residue,Measured (25 \xb0C),M\xfcller\r\na,GLU,6.06 \xb1 0.1,6.78\r\n";
    assert_eq!(
        Workspace::with("t.csv", saved).text("pka table t.csv"),
        "site,residue,experimental,Müller\na,GLU,6.06,6.78\n"
    );
}

#[test]
fn a_methods_name_may_hold_a_comma() {
    let here = Workspace::with(
        "t.csv",
        noisy(1, 20, 3).replacen("m1", "\"mcce(4,dry)\"", 1),
    );
    let study = here.json("pka evaluate t.csv --splits 2 --methods mcce(4,dry),m0 --class slow=mcce(4,dry) --cost m0=1,mcce(4,dry)=9");
    assert_eq!(
        find(&study["results"], "name", "slow (pooled)")["methods"],
        json!(["mcce(4,dry)"])
    );
    assert_eq!(study["budgets"][0]["methods"], json!(["m0"]));
}

#[test]
fn a_bridged_cysteine_gets_no_pka_from_any_model() {
    let here = Workspace::with("t.csv", noisy(1, 20, 1).replacen("m0", "propka", 1));
    here.write(
        "a.pka",
        propka(&["CYS   6 A    99.99", "CYS   9 A     9.10"]),
    );
    here.write(
        "a.csv",
        "site,residue,propka\nA:6,CYS,99.99*\nA:9,CYS,9.1\n",
    );
    here.text("pka table a.pka -o joined.json");
    for (estimator, file) in [
        ("default", "a.pka"),
        ("bic", "a.csv"),
        ("default", "joined.json"),
    ] {
        here.text(&format!(
            "pka fit t.csv --estimator {estimator} -o model.json"
        ));
        let found = &here.json(&format!("pka predict model.json {file}"))["predictions"];
        assert!(
            found[0]["pka"].is_null() && found[0]["upper"].is_null(),
            "{found}"
        );
        assert_eq!(found[0]["reason"], "it is in a disulfide bridge");
        assert!((number(&found[1]["pka"]) - 9.1).abs() < 0.3, "{found}");
    }
}
