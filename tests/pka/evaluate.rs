//! The study.

use serde_json::{Value, json};

use super::inputs::{EXAMPLE, generate, noisy};
use crate::harness::*;

#[test]
fn errors_are_what_the_table_says_they_must_be() {
    let table = generate(1, 40, "high,low,near", |index, normal| {
        let (residue, free, off) = [("ASP", 3.8, 1.0), ("LYS", 10.5, -1.0)][index % 2];
        let pka = free + 0.5 * off;
        (
            residue,
            vec![pka, pka + 2.0, pka - 1.0, pka + 0.1 * normal()],
        )
    });
    let study = Workspace::with("t.csv", table)
        .json("pka evaluate t.csv --class biased=high,low --class good=near");
    let result = |name| find(&study["results"], "name", name);
    for (name, rmse) in [
        ("high", 2.0),
        ("low", 1.0),
        ("null_model", 0.5),
        ("biased (pooled)", 2.5f64.sqrt()),
    ] {
        assert!(
            (number(&result(name)["rmse"]) - rmse).abs() < 1e-9,
            "{name}"
        );
        assert!(
            (number(&result(name)["by_residue"]["LYS"]) - rmse).abs() < 1e-9,
            "{name}"
        );
    }
    assert!((number(&result("plain_mean")["rmse"]) - 1.0 / 3.0).abs() < 0.02);
    assert!((number(&result("training_mean")["rmse"]) - 2.85).abs() < 0.15);
    for name in [
        "default",
        "bic",
        "biased (ensemble)",
        "forward",
        "backward",
        "stepwise",
        "cp",
        "least_squares",
    ] {
        assert!(number(&result(name)["rmse"]) < 0.05, "{name}");
    }
    let against = &result("high")["comparison"];
    assert!(number(&against["p_value"]) < 2e-18 && against["significant"] == true);
    assert_eq!(
        number(&study["threshold"]),
        0.05 / (items(&study["results"]).len() - 1) as f64
    );
    assert_eq!(
        (
            items(&result("bic")["per_split"]).len(),
            items(&study["held_out"]).len()
        ),
        (100, 40)
    );
}

#[test]
fn a_seed_fixes_the_splits_and_lists_may_be_repeated_or_joined() {
    let here = Workspace::with("t.csv", EXAMPLE);
    let study = |options: &str| {
        here.json(&format!("pka evaluate t.csv --splits 5 {options}"))["results"].clone()
    };
    assert_eq!(
        study("--class a=learned,empirical --class b=dynamics"),
        study("--class a=learned,empirical,b=dynamics")
    );
    assert_ne!(study("--seed 1"), study("--seed 2"));
}

#[test]
fn a_group_stays_on_one_side() {
    // Two proteins a unit apart: a split by protein misses by that unit, and a mixed one by half.
    let row = |index: usize| {
        format!(
            "{}:A:{index},ASP,{}.0,4.{index},{}\n",
            ["1ABC", "2XYZ"][index % 2],
            4 + index % 2,
            ["p", "q"][index % 2]
        )
    };
    let here = Workspace::with(
        "t.csv",
        format!(
            "site,residue,experimental,m,family\n{}",
            (0..20).map(row).collect::<String>()
        ),
    );
    let miss = |options: &str| {
        number(
            &find(
                &here.json(&format!("pka evaluate t.csv {options}"))["results"],
                "name",
                "training_mean",
            )["rmse"],
        )
    };
    assert_eq!(
        (miss("--group family"), miss("--group structure")),
        (1.0, 1.0)
    );
    assert!(miss("") < 0.6);
}

#[test]
fn budgets_show_which_slow_method_can_go() {
    // With 9 methods the ensembles are screened; with 4, all are tried.
    for methods in [4, 9] {
        let here = Workspace::with("t.csv", noisy(5, 150, methods));
        let costs: Vec<String> = (0..methods)
            .map(|method| format!("m{method}={}", [50, 1, 2].get(method).unwrap_or(&1000)))
            .collect();
        let study = here.json(&format!(
            "pka evaluate t.csv --splits 20 --cost {}",
            costs.join(",")
        ));
        let budgets = items(&study["budgets"]);
        let cheapest = Value::from_iter(
            budgets
                .iter()
                .take(4)
                .map(|budget| budget["methods"].clone()),
        );
        assert_eq!(
            cheapest,
            json!([["m1"], ["m1", "m2"], ["m0"], ["m0", "m1"]])
        );
        assert!(
            budgets
                .windows(2)
                .all(|pair| number(&pair[0]["cost"]) < number(&pair[1]["cost"])
                    && number(&pair[0]["rmse"]) > number(&pair[1]["rmse"]))
        );
        assert_eq!(
            budgets[1]["rmse"],
            here.json("pka evaluate t.csv --splits 20 --methods m1,m2")["results"][0]["rmse"]
        );
    }
}

#[test]
fn the_study_is_written_for_people_and_as_csv() {
    let here = Workspace::with("t.csv", EXAMPLE);
    let rmse = number(&here.json("pka evaluate t.csv --splits 3")["results"][0]["rmse"]);
    assert!(
        here.text("pka evaluate t.csv --splits 3")
            .contains(&format!("{rmse:.3}"))
    );
    assert!(
        here.text("pka evaluate t.csv --splits 3 --format csv")
            .contains(&format!("\ndefault,estimator,{rmse},"))
    );
}

#[test]
fn a_method_with_gaps_is_compared_on_the_sites_that_it_predicts() {
    // `easy` has the lowest error, but only because it leaves out the hard sites.
    let table = generate(1, 200, "all,easy", |index, normal| {
        let pka = 5.0 + normal();
        match index % 2 {
            0 => ("GLU", vec![pka, pka + 0.1 * normal(), pka + 0.4 * normal()]),
            _ => ("CYS", vec![pka, pka + 2.0 * normal(), f64::NAN]),
        }
    });
    let study = Workspace::with("t.csv", table).json("pka evaluate t.csv --splits 20");
    let easy = find(&study["results"], "name", "easy");
    let against = &easy["comparison"];
    assert!(number(&easy["rmse"]) < number(&study["results"][0]["rmse"]));
    assert!(
        against["sites"] == 100 && number(&against["difference"]) > 0.2,
        "{against}"
    );
    let apart = number(&easy["rmse"]) - number(&against["estimator_rmse"]);
    assert!((apart - number(&against["difference"])).abs() < 1e-9);
}

#[test]
fn the_study_ends_with_what_it_shows_and_which_methods_can_go() {
    let table = generate(2, 200, "a,b,poor,worse", |_, normal| {
        let pka = 5.0 + normal();
        (
            "GLU",
            [0.0, 0.3, 0.3, 3.0, 4.0]
                .map(|sd| pka + sd * normal())
                .into(),
        )
    });
    let here = Workspace::with("t.csv", table);
    let study = here.json("pka evaluate t.csv --splits 20");
    assert_eq!(study["dispensable"], json!(["poor", "worse"]));
    let conclusion = study["conclusion"].as_str().unwrap();
    assert!(
        conclusion.starts_with("The ensemble beats every baseline"),
        "{conclusion}"
    );
    assert!(
        here.text("pka evaluate t.csv --splits 20")
            .trim_end()
            .ends_with(conclusion)
    );
    let alike = here.text("pka evaluate t.csv --splits 20 --methods a,b");
    assert!(
        alike.contains("not shown to beat plain_mean") && alike.contains("No method can go"),
        "{alike}"
    );
}
