//! Workbooks of several sheets.

use serde_json::json;

use super::inputs::{sheet_rows, sheets};
use crate::harness::*;

/// A title that starts with a dot is that of a hidden sheet.
fn book(tables: &[(&str, &str)]) -> Workspace {
    let tables = tables
        .iter()
        .map(|&(title, csv)| match title.strip_prefix('.') {
            Some(title) => (title, "hidden", sheet_rows(csv)),
            None => (title, "visible", sheet_rows(csv)),
        });
    Workspace::with("t.xlsx", sheets(&Vec::from_iter(tables)))
}

#[test]
fn every_visible_sheet_of_sites_is_read_and_named() {
    let here = book(&[
        (
            ".old",
            "site,residue,experimental,propka,mcce\nx,ASP,1.5,2.5,3.5",
        ),
        ("Summary", "method,rmse\npropka,0.9"),
        ("Lysozyme", "site,experimental,propka\na,3.1,3.2"),
        ("Barnase", "site,experimental,propka\nb,4.1,4.2"),
    ]);
    assert!(
        here.text("pka table t.xlsx")
            .ends_with("propka\na,,3.1,3.2\nb,,4.1,4.2\n")
    );
    assert_eq!(
        here.json("pka table t.xlsx")["notes"],
        json!(["sheets read: Lysozyme, Barnase; not read: old (hidden), Summary"])
    );
    assert!(
        here.text("pka table t.xlsx --sheet barnase")
            .ends_with("propka\nb,,4.1,4.2\n")
    );
    here.refuses(
        "pka table t.xlsx --sheet old",
        1,
        "Summary, Lysozyme, Barnase",
    );
}

#[test]
fn sheets_that_share_a_site_are_structures_or_methods_or_else_asked_about() {
    let table = |header: &str, cells: &str| format!("site,{header}\nAsp21,{cells}");
    let proteins = book(&[
        ("wt", &table("pKa,m", "3.1,3.2")),
        ("mutant", &table("pKa,m", "4.1,4.2")),
    ]);
    assert!(
        proteins
            .text("pka table t.xlsx")
            .ends_with("wt:Asp21,ASP,3.1,3.2\nmutant:Asp21,ASP,4.1,4.2\n")
    );
    let methods = book(&[
        ("PROPKA", &table("pKa", "3.2")),
        ("Measured", &table("pKa", "3.1")),
    ]);
    assert!(
        methods
            .text("pka table t.xlsx")
            .ends_with("propka\nAsp21,ASP,3.1,3.2\n")
    );
    let unclear = book(&[
        ("wt", &table("measured", "3.1")),
        ("mutant", &table("measured", "4.1")),
    ]);
    unclear.refuses_naming("pka table t.xlsx", 1, &["wt, mutant", "`sheet`"]);
}
