//! Predictors' files, alone and joined. The numbers are made up; the layouts are the programs'.

use crate::harness::*;

const PROPKA: &str = "\
propka3.5.1
SUMMARY OF THIS PREDICTION
       Group      pKa  model-pKa   ligand atom-type
   ASP1006 A     3.10       3.80
   LYS   1 A    10.20      10.50
   CYS   6 A    99.99       9.00
   N+    1 A     7.40       8.00
--------------------------------------------------------
";
const PKAI: &str = "A   \u{a0}   1006\u{a0}ASP   3.20\nA   \u{a0}      1\u{a0}LYS  10.30\n";
const PYPKA: &str = " 1006 ASP 3.3    A  \n    1 NTR 7.5   A  \n    6 CYS None   A  \n";
const PYPKA_SCREEN: &str = "Chain  Site   Name      pK\n   A   1006    ASP     3.30\n   A      1    NTR     7.50\n   A      6    CYS    Not In Range\nAPI exited successfully\n";
const MCCE: &str = "  pH    pKa/Em  n(slope) 1000*chi2\nASP-A1006_   3.400  0.9  0.01\nLYS+A0001_   >14.0   0.00\nNTR+A0001_   titration curve too sharp  0.00\n";
const DELPHIPKA: &str =
    " ResName   pKa  polar(charged)\nASP1006A   3.50  -0.2\nLYS0001A  undetermined  0.1\n";
const KARLSBERG: &str = "    ASP-1006_A: 3.60 \n       NTE-1_A: 7.80 \n";
const MEASURED: &str =
    "PDB,Chain,Number,Residue,pKa\n1ABC,A,1006,Asp,3.0\n1ABC,A,1,N-term,7.7\n2XYZ,A,1006,Asp,4.0\n";

fn lab() -> Workspace {
    let here = Workspace::with("measured.csv", MEASURED);
    for (name, content) in std::iter::zip(
        ["a", "b", "c", "d", "e", "f", "g"],
        [
            PROPKA,
            PKAI,
            PYPKA,
            MCCE,
            DELPHIPKA,
            KARLSBERG,
            PYPKA_SCREEN,
        ],
    ) {
        here.write(name, content);
    }
    here
}

#[test]
fn each_predictor_is_known_by_its_content_and_joined_by_site() {
    let expected = "\
site,residue,experimental,null_model,propka,pkai,pypka,mcce,delphipka,karlsberg3
1abc:A:1006,ASP,3.0,3.8,3.1,3.2,3.3,3.4,3.5,3.6
1abc:A:1,LYS,,10.5,10.2,10.3,,,,
1abc:A:6,CYS,,8.5,,,,,,
1abc:A:1:NTR,NTR,7.7,8.0,7.4,,7.5,,,7.8
";
    for files in ["a b c d e f", "a b g d e f"] {
        assert_eq!(
            lab().text(&format!(
                "pka table {files} measured.csv --structure 1abc --null-model"
            )),
            expected
        );
    }
}

#[test]
fn folders_name_structures_when_there_are_several() {
    let here = lab();
    here.write("runs/1ABC/out/pkai.txt", PKAI);
    here.write("runs/2XYZ/out/pkai.txt", PKAI.replace("3.20", "4.20"));
    let joined = here.text("pka table runs/1ABC/out/pkai.txt runs/2XYZ/out/pkai.txt measured.csv");
    assert!(
        joined.contains("1ABC:A:1006,ASP,3.0,3.2\n")
            && joined.contains("2XYZ:A:1006,ASP,4.0,4.2\n"),
        "{joined}"
    );
    assert!(
        here.text("pka table runs/1ABC/out/pkai.txt")
            .contains("\nA:1006,ASP,,3.2\n")
    );
}

#[test]
fn an_unnamed_structure_is_inferred_only_where_that_is_safe() {
    let here = lab();
    here.refuses_naming(
        "pka table a measured.csv",
        1,
        &["which structure", "1ABC, 2XYZ", "`structure`"],
    );
    here.write("2xyz.pka", PROPKA);
    assert!(
        here.text("pka table 2xyz.pka measured.csv")
            .contains("2XYZ:A:1006,ASP,4.0,3.1\n")
    );
    here.write("short.csv", "residue,measured\nD1006,3.0\nK1,10.0\n");
    assert!(
        here.text("pka table a short.csv")
            .contains("A:1006,ASP,3.0,3.1\nA:1,LYS,10.0,10.2\n")
    );
}

#[test]
fn two_values_for_a_site_name_both_files_unless_one_is_renamed() {
    let here = lab();
    here.write("plus", PKAI.replace("3.20", "3.25"));
    here.refuses_naming(
        "pka table b plus",
        1,
        &["pkai", "A:1006", "in b, line 1", "in plus, line 1"],
    );
    assert!(
        here.text("pka table b pKAI+=plus")
            .contains("pkai,pkai_plus\nA:1006,ASP,,3.2,3.25\n")
    );
    here.write("mine.csv", "site,pKa\nA:1006,2.5\n");
    assert!(
        here.text("pka table b mine=mine.csv")
            .contains("pkai,mine\nA:1006,ASP,,3.2,2.5\n")
    );
}

#[test]
fn sites_that_propka_gives_one_name_stay_apart() {
    let here = Workspace::with(
        "a",
        PROPKA.replace("   CYS   6 A    99.99", "   ASP1006 A     4.40"),
    );
    assert!(
        here.text("pka table a")
            .contains("A:1006,ASP,,3.1\nA:1,LYS,,10.2\nA:1006#2,ASP,,4.4\n")
    );
}

#[test]
fn a_table_without_residue_types_joins_by_the_sites_names() {
    let here = Workspace::with("a.csv", "site,residue,propka\nSNase:D20,ASP,3.5\n");
    here.write("b.csv", "site,measured\nsnase:d20,4.0\n");
    assert!(
        here.text("pka table a.csv b.csv")
            .ends_with("propka\nSNase:D20,ASP,4.0,3.5\n")
    );
}

#[test]
fn fit_and_predict_take_predictors_files() {
    let here = lab();
    here.write(
        "three.csv",
        "site,experimental\nA:1006,3.0\nA:1,10.1\nA:1:NTR,7.7\n",
    );
    here.text("pka table a b three.csv --null-model -o joined.csv");
    assert_eq!(
        here.json("pka fit a b three.csv --null-model -o model.json")["methods"],
        here.json("pka fit joined.csv")["methods"]
    );
    let predicted = here.json("pka predict model.json a b");
    assert_eq!(items(&predicted["predictions"]).len(), 4);
    assert_eq!(
        predicted["predictions"][3]["missing"],
        serde_json::json!(["pkai"])
    );
}

#[test]
fn a_file_cut_short_is_refused() {
    Workspace::with("a", &PROPKA[..PROPKA.find("10.20").unwrap()]).refuses_naming(
        "pka table a",
        1,
        &["line 5", "cut short"],
    );
    Workspace::with("a", KARLSBERG.replace("7.80", "7.8o")).refuses_naming(
        "pka table a",
        1,
        &["line 2", "\"7.8o\""],
    );
}
