//! One table, as labs keep it.

use serde_json::{Value, json};

use super::inputs::{sheet_rows, workbook};
use crate::harness::*;

const CLEAN: &str = "\
site,residue,experimental,propka,mcce
P:A:7,GLU,2.85,4.0,3.37
P:A:15,HIS,5.36,6.7,
P:A:18,ASP,2.66,3.53,2.94
P:A:33,LYS,,10.11,10.26
P:A:35,GLU,6.2,6.33,4.82
P:A:129:CTR,CTR,2.75,2.22,3.53
";

fn rows() -> impl Iterator<Item = Vec<&'static str>> {
    CLEAN.lines().skip(1).map(|line| line.split(',').collect())
}

/// The table under another header, with each row written by `line`.
fn rewritten(header: &str, line: impl Fn(usize, &[&str]) -> String) -> String {
    rows()
        .enumerate()
        .fold(format!("{header}\n"), |text, (index, row)| {
            text + &line(index, &row) + "\n"
        })
}

#[track_caller]
fn assert_reads_clean(saved: impl AsRef<[u8]>) {
    let read = Workspace::with("saved", &saved).text("pka table saved");
    assert_eq!(read, CLEAN, "{}", String::from_utf8_lossy(saved.as_ref()));
}

#[test]
fn separators_encodings_and_line_ends_change_nothing() {
    for separator in [",", "\t", ";", " | ", ", "] {
        for end in ["\n", "\r\n", "\r"] {
            assert_reads_clean(CLEAN.replace(',', separator).replace('\n', end));
        }
    }
    assert_reads_clean(format!(
        "\u{feff}sep=;\n{}",
        CLEAN.replace(',', ";").replace('.', ",")
    ));
    assert_reads_clean(
        format!("\u{feff}{CLEAN}")
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect::<Vec<u8>>(),
    );
    assert_reads_clean(
        CLEAN
            .replace(",,", ",NA,")
            .replace(",\n", ",-\n")
            .replace(',', "   "),
    );
}

#[test]
fn titles_comments_units_and_totals_are_not_rows() {
    let (header, body) = CLEAN.split_once('\n').unwrap();
    assert_reads_clean(format!(
        "Lysozyme; NMR, 298 K,,,,\nProtein:,HEWL\n\n{header}\n,,(pH),(pH),(pH)\n,,,,\n{body}Mean,,3.9,5.4,4.9\n"
    ));
    assert_reads_clean(format!(
        "# from the notebook\n#{header}\n#P:A:1,LYS,1,2,3\n{body}{header}\nSource: our own titrations\n"
    ));
    assert_reads_clean(format!("```\n{CLEAN}```\n"));
}

#[test]
fn columns_that_predict_nothing_are_not_methods() {
    let saved = rewritten(
        ",Site,Residue,Expt. pKa,Expt. uncertainty,PROPKA,MCCE,%SASA,Lab,Tube,Heat,Method",
        |index, row| {
            format!(
                "{index},{},0.1,{},12.5,Smith,{},298.5,NMR",
                row[..3].join(","),
                row[3..].join(","),
                1001 + 7 * index
            )
        },
    );
    assert_reads_clean(&saved);
    let report = &Workspace::with("t.csv", saved).json("pka table t.csv")["files"][0];
    assert_eq!(report["measured"], "Expt. pKa");
    assert_eq!(
        find(&report["ignored"], "column", "Lab")["reason"],
        "it holds text"
    );
}

#[test]
fn several_columns_can_key_a_site() {
    assert_reads_clean(rewritten(
        "PDB ID,Chain,Res ID,Res Name,pKa (exp),propka,mcce",
        |_, row| {
            format!(
                "P,A,{}.0,{},{}",
                row[0].split(':').nth(2).unwrap(),
                row[1].to_lowercase().replace("ctr", "C-term"),
                row[2..].join(",")
            )
        },
    ));
}

#[test]
fn a_long_table_is_pivoted() {
    assert_reads_clean(rewritten("site,residue,method,value", |_, row| {
        let key = row[..2].join(",");
        format!(
            "{key},propka,{}\n{key},measured,{}\n{key},MCCE,{}",
            row[3], row[2], row[4]
        )
    }));
    assert_reads_clean(rewritten(
        "site,residue,measured,predictor,pKa",
        |_, row| {
            format!(
                "{0},propka,{1}\n{0},mcce,{2}",
                row[..3].join(","),
                row[3],
                row[4]
            )
        },
    ));
}

#[test]
fn json_rows_are_read_in_their_usual_shapes() {
    let object = |row: Vec<&str>| {
        let [measured, propka, mcce] = [2, 3, 4].map(|column| row[column].parse::<f64>().ok());
        json!({"site": row[0], "residue": row[1], "experimental": measured, "propka": propka, "mcce": mcce})
    };
    let records = Value::from_iter(rows().map(object));
    assert_reads_clean(format!("{records:#}"));
    assert_reads_clean(records.to_string().replace("null", "NaN"));
    assert_reads_clean(
        items(&records)
            .iter()
            .map(|record| format!("{record}\n"))
            .collect::<String>(),
    );
    let header = ["site", "residue", "experimental", "propka", "mcce"];
    assert_reads_clean(json!({"columns": header, "data": rows().collect::<Vec<_>>()}).to_string());
    let column = |name| {
        (
            name,
            Value::from_iter(items(&records).iter().map(|record| record[name].clone())),
        )
    };
    assert_reads_clean(Value::from_iter(header.map(column)).to_string());
    assert_reads_clean(Workspace::with("t.csv", CLEAN).text("pka table t.csv --format json"));
}

#[test]
fn a_workbook_is_read_whatever_lies_in_its_far_corner() {
    let rows = sheet_rows(&format!("My title\n{CLEAN}"));
    assert_reads_clean(workbook(&format!(
        r#"{rows}<row r="1048576"><c r="XFD1048576" t="inlineStr"><is><t>x</t></is></c></row>"#
    )));
}

#[test]
fn repeated_measurements_count_once_as_their_mean() {
    assert_reads_clean(CLEAN.replace("2.75,", "2.5,") + "P:A:129:CTR,CTR,3.0,2.22,3.53\n");
}

#[test]
fn a_bound_is_reported_and_never_fitted() {
    let here = Workspace::with(
        "bounds.csv",
        CLEAN
            .replace("LYS,,", "LYS,>11,")
            .replace("6.7,", "6.7,<0.0"),
    );
    here.write("clean.csv", CLEAN);
    let joined = here.json("pka table bounds.csv");
    let site = find(&joined["sites"], "site", "P:A:33");
    assert_eq!(
        (&site["experimental"], &site["markers"]),
        (&Value::Null, &json!({"experimental": ">11"}))
    );
    assert_eq!(
        here.json("pka fit bounds.csv")["methods"],
        here.json("pka fit clean.csv")["methods"]
    );
}

#[test]
fn a_name_like_a_formula_stays_text_and_reads_back() {
    let here = Workspace::with(
        "t.csv",
        CLEAN
            .replace("P:A:7,", "=SUM(A1),")
            .replace("mcce", "@mine")
            .replace("6.33", "-1.5"),
    );
    here.text("pka fit t.csv -o model.json");
    assert!(
        here.text("pka predict model.json t.csv --format csv")
            .contains("\n'=SUM(A1),")
    );
    let written = here.text("pka table t.csv");
    assert!(written.contains(",'@mine\n'=SUM(A1),") && written.contains(",-1.5,"));
    here.write("again.csv", written);
    assert_eq!(
        here.json("pka table again.csv")["sites"],
        here.json("pka table t.csv")["sites"]
    );
}
