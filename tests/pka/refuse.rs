//! Bad input, limits, and damaged files.

use marginal::pka::{self, Ensemble, Input};
use marginal::{Limits, Progress};
use rand::prelude::*;
use rand_chacha::ChaCha8Rng;
use serde_json::{Value, json};

use super::inputs::{EXAMPLE, noisy, workbook};
use crate::harness::*;

#[test]
fn a_bad_table_is_refused_with_its_cause_and_writes_nothing() {
    let rows = "a,3.1,3.2\nb,4.1,4.2\nc,5.1,5.2\n";
    for (table, words) in [
        (
            format!("site,experimental,m\n\n{rows}d,6.1,6.x\n"),
            &["t.csv, row 6, column m", "\"6.x\""][..],
        ),
        (
            format!(
                "site,experimental,m\r\n{}d,inf,6\r\n",
                rows.replace('\n', "\r\n")
            ),
            &["row 5, column experimental", "\"inf\""],
        ),
        (
            format!("site,propka,mcce\n{rows}"),
            &[
                "no measured pKa column; found site, propka, mcce",
                "`measured`",
            ],
        ),
        (
            format!("site,measured,observed\n{rows}"),
            &["measured, observed", "`measured`"],
        ),
        (format!("site,m,M\n{rows}"), &["two columns named M"]),
        (
            format!("site,experimental,m\n{rows}d,6,1,6,2\n"),
            &["line 5", "5 cells"],
        ),
        (
            format!("site,experimental,m\n\"{rows}"),
            &["line 2", "never closed"],
        ),
        (
            format!("site,experimental,m\n{}", rows.replace("5.1", "<5")),
            &["three measured rows", "has 2"],
        ),
        (
            "site,method,value\na,m,1.5\na,m,2.5\n".into(),
            &["two values of m for site a", "line 2", "line 3"],
        ),
        (
            r#"[{"site": "a", "experimental": 1, "m": 2}, {"si"#.into(),
            &["not JSON rows", "EOF"],
        ),
        ("just some words\n".into(), &["t.csv"]),
        (String::new(), &["t.csv is empty"]),
    ] {
        let here = Workspace::with("t.csv", table);
        here.refuses_naming("pka fit t.csv -o model.json", 1, words);
        assert!(!here.path("model.json").exists());
    }
}

#[test]
fn bad_options_say_what_is_expected() {
    let here = Workspace::with("t.csv", EXAMPLE);
    here.text("pka fit t.csv -o model.json");
    here.refuses_naming(
        "pka fit t.csv --methods learned,other",
        1,
        &["no method named other", "empirical"],
    );
    here.refuses(
        "pka fit t.csv --features depth",
        1,
        "no feature named depth",
    );
    here.refuses(
        "pka fit t.csv --features burial --estimator bic",
        2,
        "`features`",
    );
    here.refuses(
        "pka predict model.json t.csv --level 90",
        2,
        "between 0 and 1",
    );
    here.refuses("pka evaluate t.csv --class learned", 2, "NAME=METHOD");
    here.refuses(
        "pka evaluate t.csv --cost learned=1",
        1,
        "empirical, continuum, dynamics",
    );
    here.refuses("pka evaluate t.csv --group family", 1, "no column family");
    here.refuses("pka table absent.csv", 1, "absent.csv");
}

#[test]
fn methods_that_a_model_needs_are_named() {
    let here = Workspace::with("t.csv", EXAMPLE);
    here.text("pka fit t.csv -o model.json");
    here.write("new.csv", "site,residue,learned,empirical\na,ASP,4.0,4.1\n");
    here.refuses_naming(
        "pka predict model.json new.csv",
        1,
        &["needs continuum, dynamics", "`partial`"],
    );
    assert_eq!(
        here.json("pka predict model.json new.csv --partial")["predictions"][0]["missing"],
        json!(["continuum", "dynamics"])
    );
}

#[test]
fn each_limit_is_named() {
    let here = Workspace::with("t.csv", noisy(1, 300, 5));
    for (flag, limit) in [
        ("max-rows", 299),
        ("max-methods", 4),
        ("max-splits", 99),
        ("max-file-bytes", 1000),
        ("max-line-bytes", 40),
    ] {
        here.refuses(&format!("pka evaluate t.csv --{flag} {limit}"), 1, flag);
    }
    here.text("pka evaluate t.csv --max-rows 300 --max-methods 5 --max-splits 100");
    here.write("bomb.xlsx", workbook(&" ".repeat(2 << 20)));
    here.refuses_naming(
        "pka table bomb.xlsx --max-file-bytes 1000000",
        1,
        &["unpacked size", "max-file-bytes"],
    );
}

const STORED: &str = include_str!("../stored/pka-model-1.json");

#[test]
fn a_newer_or_malformed_model_is_refused_with_the_reason() {
    let here = Workspace::with("t.csv", EXAMPLE);
    for (pointer, value, reason) in [
        (
            "/format_version",
            json!(2),
            "version 2, from a newer release",
        ),
        ("/covariance/1", json!([1.0]), "`covariance`"),
        (
            "/residues/0/methods/0/name",
            json!("other"),
            "the same methods",
        ),
        ("/intercept", json!(1e308), "too large"),
        ("/degrees_of_freedom", json!(0), "`degrees_of_freedom`"),
        ("/methods", json!(null), "not a pKa model"),
    ] {
        let mut model: Value = serde_json::from_str(STORED).unwrap();
        *model.pointer_mut(pointer).unwrap() = value;
        here.write("model.json", model.to_string());
        here.refuses("pka predict model.json t.csv", 1, reason);
    }
}

/// Predicts, if the model and the table are accepted, and checks every number.
fn predicts_finitely(model: &[u8], table: &[u8]) -> bool {
    let (limits, progress) = (Limits::default(), Progress::default());
    let predicted = Ensemble::from_json("model", model, &limits).and_then(|model| {
        pka::predict(
            &model,
            &[Input::new("table", table)],
            &Default::default(),
            &limits,
            &progress,
        )
    });
    let Ok(predicted) = predicted else {
        return false;
    };
    assert!(predicted.predictions.iter().all(|of| {
        (of.upper.unwrap() - of.lower.unwrap()).is_finite()
            && of.lower <= of.pka
            && of.pka <= of.upper
    }));
    true
}

#[test]
fn no_value_in_a_model_file_leads_to_a_panic_or_nan() {
    fn damage(value: &mut Value, random: &mut ChaCha8Rng) {
        let children: Vec<&mut Value> = match value {
            Value::Array(items) => items.iter_mut().collect(),
            Value::Object(fields) => fields.values_mut().collect(),
            _ => Vec::new(),
        };
        match children
            .into_iter()
            .choose(random)
            .filter(|_| random.random_bool(0.9))
        {
            Some(child) => damage(child, random),
            None => {
                *value = [
                    json!(0),
                    json!(-1),
                    json!(1e39),
                    json!(-1e300),
                    json!(1e-300),
                    json!([]),
                    json!(""),
                ]
                .choose(random)
                .unwrap()
                .clone()
            }
        }
    }
    let random = &mut ChaCha8Rng::seed_from_u64(1);
    let accepted = (0..400).filter(|_| {
        let mut model: Value = serde_json::from_str(STORED).unwrap();
        damage(&mut model, random);
        predicts_finitely(model.to_string().as_bytes(), EXAMPLE.as_bytes())
    });
    assert!((50..350).contains(&accepted.count()));
}

#[test]
fn a_damaged_table_gives_an_error_or_a_model_that_loads() {
    let random = &mut ChaCha8Rng::seed_from_u64(2);
    let pieces = [
        ",", "\n", "\"", ";", "#", "", "é", "1e9", "-", "<", "0", "\t",
    ];
    let fitted = (0..600).filter(|round| {
        let mut table: String = EXAMPLE
            .lines()
            .take(random.random_range(4..14))
            .map(|line| format!("{line}\n"))
            .collect();
        for _ in 0..random.random_range(1..4) {
            let at = table.floor_char_boundary(random.random_range(0..table.len()));
            table.replace_range(
                at..table.floor_char_boundary(at + random.random_range(0..5)),
                pieces.choose(random).unwrap(),
            );
        }
        let options = pka::FitOptions {
            estimator: [pka::Estimator::Default, pka::Estimator::Bic][round % 2],
            seed: 0,
        };
        let inputs = [Input::new("table", table.as_bytes())];
        let Ok(model) = pka::fit(
            &inputs,
            &Default::default(),
            &options,
            &Limits::default(),
            &Progress::default(),
        ) else {
            return false;
        };
        let file = serde_json::to_vec(&model).unwrap();
        assert!(predicts_finitely(&file, table.as_bytes()), "{table}");
        true
    });
    assert!((100..550).contains(&fitted.count()));
}
