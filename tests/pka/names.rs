//! Sites as programs and people name them.

use super::inputs::propka;
use crate::harness::*;

/// The joined rows, without the header.
fn joined(predicted: &str, measured: &str) -> String {
    let here = Workspace::with("a.pka", predicted);
    here.write("m.csv", measured);
    let text = here.text("pka table a.pka m.csv");
    text.split_once('\n').unwrap().1.to_owned()
}

#[test]
fn chains_differ_by_case_only_where_a_file_has_both() {
    let measured = "chain,resid,resname,experimental\na,21,ASP,3.1\n";
    let both = propka(&["ASP  21 A     3.59", "ASP  21 a     3.37"]);
    assert_eq!(
        joined(&both, measured),
        "A:21,ASP,,3.59\na:21,ASP,3.1,3.37\n"
    );
    assert_eq!(
        joined(&propka(&["ASP  21 A     3.59"]), measured),
        "A:21,ASP,3.1,3.59\n"
    );
    let long = "site,method,value\nA:21,m,3.5\na:21,m,3.3\n";
    assert!(
        Workspace::with("t.csv", long)
            .text("pka table t.csv")
            .ends_with("A:21,,,3.5\na:21,,,3.3\n")
    );
}

#[test]
fn propkas_insertion_codes_and_long_chain_names_join() {
    let predicted = propka(&[
        "ASP  50 H:B     3.10",
        "GLU  50AB:A     4.56",
        "LYS   7Light    10.40",
    ]);
    assert_eq!(
        joined(
            &predicted,
            "site,residue,experimental\nH:50B,ASP,3.4\nAB:50A,GLU,3.8\nLight:7,LYS,10.1\n"
        ),
        "H:50B,ASP,3.4,3.1\nAB:50A,GLU,3.8,4.56\nLight:7,LYS,10.1,10.4\n"
    );
}

#[test]
fn force_fields_names_letters_and_bare_termini_join() {
    let predicted = propka(&[
        "ASP  21 A     3.36",
        "GLU   7 A     4.38",
        "C-   76 A     3.17",
    ]);
    for measured in [
        "chain,resid,resname,pKa\nA,21,AS4,3.1\nA,7,GLUP,3.8\nA,,C-term,2.9\n",
        "site,pKa\nD21,3.1\nE7,3.8\nC-term,2.9\n",
        "residue,pKa\nC terminus,2.9\nASPH21,3.1\nGL4-7,3.8\n",
        "resid,pKa\nD21,3.1\nE7,3.8\nCTR,2.9\n",
    ] {
        assert_eq!(
            joined(&predicted, measured),
            "A:21,ASP,3.1,3.36\nA:7,GLU,3.8,4.38\nA:76:CTR,CTR,2.9,3.17\n",
            "{measured}"
        );
    }
}

#[test]
fn a_site_without_a_chain_joins_if_only_one_chain_has_it() {
    let predicted = propka(&[
        "ASP  21 A     3.36",
        "ASP  21 B     3.50",
        "GLU   7 B     4.38",
    ]);
    assert!(joined(&predicted, "site,pKa\nGlu7,3.8\n").ends_with("B:7,GLU,3.8,4.38\n"));
    let here = Workspace::with("a.pka", predicted);
    here.write("m.csv", "site,pKa\nAsp21,3.1\n");
    here.refuses_naming("pka table a.pka m.csv", 1, &["row 2", "A:21, B:21"]);
}

#[test]
fn logs_colours_and_hpp_are_read() {
    let stamp = "2025-01-04 15:51:03,447 INFO:main.py:684:non_trivial:";
    let summary = propka(&["ASP  21 A     3.36"]);
    for (file, expected) in [
        (format!("{stamp}start\n{summary}\n{stamp}PROPKA information:\n"), "propka\nA:21,ASP,,3.36\n"),
        (
            "\x1b[1mChain  Site   Name      pK\x1b[0m\n   A   21    ASP     \x1b[32m3.30\x1b[0m\n".into(),
            "pypka\nA:21,ASP,,3.3\n",
        ),
        (
            "Residue  pKint  pK_(1/2)\nNTMET-1  7.2  7.7\nLYS-6  10.1  >  12.000\nHID-68  6.2  5.9\n".into(),
            "hpp\n1:NTR,NTR,,7.7\n6,LYS,,\n68,HIS,,5.9\n",
        ),
    ] {
        let text = Workspace::with("out", file).text("pka table out");
        assert_eq!(text, format!("site,residue,experimental,{expected}"));
    }
    let twice = format!("{summary}---\n{}", summary.replace("3.36", "3.40"));
    Workspace::with("out", twice).refuses("pka table out", 1, "a second run");
}
