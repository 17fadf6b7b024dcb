//! Fitting and predicting.

use serde_json::{Value, json};

use super::inputs::{EXAMPLE, generate, noisy};
use crate::harness::*;

const ESTIMATORS: [&str; 2] = ["default", "bic"];

fn predictions(here: &Workspace, arguments: &str) -> Vec<Value> {
    items(&here.json(&format!("pka predict model.json {arguments}"))["predictions"]).to_vec()
}

fn width(prediction: &Value) -> f64 {
    number(&prediction["upper"]) - number(&prediction["lower"])
}

fn mean(predictions: &[Value], of: impl Fn(&Value) -> f64) -> f64 {
    predictions.iter().map(of).sum::<f64>() / predictions.len() as f64
}

/// Fits on one table and gives the RMSE and the coverage on another.
fn score(training: &str, test: &str, options: &str) -> (f64, f64) {
    let here = Workspace::with("training.csv", training);
    here.write("test.csv", test);
    here.text(&format!("pka fit training.csv -o model.json {options}"));
    let predictions = predictions(&here, "test.csv");
    let error = |of: &Value| number(&of["pka"]) - number(&of["experimental"]);
    (
        mean(&predictions, |of| error(of).powi(2)).sqrt(),
        mean(&predictions, |of| {
            f64::from(error(of).abs() <= width(of) / 2.0)
        }),
    )
}

#[test]
fn a_prediction_is_the_intercept_plus_the_weighted_methods() {
    let here = Workspace::with("t.csv", noisy(1, 40, 3));
    here.write(
        "new.csv",
        "site,residue,m2,M0,m1\nz,HIS,7.5,6.0,6.5\na,HIS,1.0,2.0,3.0\nz,HIS,7.5,6.0,6.5\n",
    );
    for estimator in ESTIMATORS {
        let model = here.json(&format!(
            "pka fit t.csv --estimator {estimator} -o model.json"
        ));
        let weights = items(&model["residues"])
            .iter()
            .find(|of| of["residue"] == "HIS")
            .unwrap_or(&model);
        let weighted = items(&weights["methods"])
            .iter()
            .zip([6.0, 6.5, 7.5])
            .map(|(method, value)| number(&method["coefficient"]) * value);
        let found = predictions(&here, "new.csv");
        assert_eq!(
            Value::from_iter(found.iter().map(|of| of["site"].clone())),
            json!(["z", "a", "z"])
        );
        assert!(
            (number(&found[0]["pka"]) - number(&weights["intercept"]) - weighted.sum::<f64>())
                .abs()
                < 1e-9
        );
        assert!(width(&predictions(&here, "new.csv --level 0.99")[0]) > 1.5 * width(&found[0]));
    }
}

/// With one method, `bic` is least squares: against R's `predict.lm(interval = "prediction")`.
#[test]
fn one_method_gives_the_textbook_interval() {
    let here = Workspace::with(
        "t.csv",
        "site,experimental,m\na,3.1,3.5\nb,4.4,4.0\nc,6.2,6.9\nd,9.8,10.4\ne,5.0,4.6\nnew,,8.0\n",
    );
    here.text("pka fit t.csv --estimator bic -o model.json");
    let found = &predictions(&here, "t.csv")[5];
    for (field, expected) in [
        ("pka", 7.57471834),
        ("lower", 6.22627351),
        ("upper", 8.92316317),
    ] {
        assert!((number(&found[field]) - expected).abs() < 1e-6, "{found}");
    }
}

#[test]
fn gaps_and_unseen_types_widen_the_interval() {
    let here = Workspace::with("t.csv", noisy(2, 90, 3));
    here.write("new.csv", "site,residue,m0,m1,m2\na,HIS,6.5,6.5,6.5\nb,HIS,,6.5,6.5\nc,HIS,,,6.5\nd,HIS,,,\ne,TYR,6.5,6.5,6.5\n");
    for estimator in ESTIMATORS {
        here.text(&format!(
            "pka fit t.csv --estimator {estimator} -o model.json"
        ));
        let found = predictions(&here, "new.csv");
        let widths: Vec<f64> = found.iter().map(width).collect();
        assert!(
            widths[0] < widths[1] && widths[1] < widths[2] && widths[2] <= widths[3],
            "{widths:?}"
        );
        assert!(estimator == "bic" || widths[4] > widths[0]);
        assert_eq!(found[2]["missing"], json!(["m0", "m1"]));
        assert!(
            found
                .iter()
                .all(|of| (number(&of["pka"]) - 6.5).abs() < 0.7)
        );
    }
}

#[test]
fn intervals_cover_with_and_without_the_best_method() {
    let table = |seed, gap: fn(usize) -> bool| {
        generate(seed, 2000, "a,b,c", |index, normal| {
            let pka = 5.0 + 2.0 * normal();
            (
                "ASP",
                vec![
                    pka + 0.2 * normal(),
                    if gap(index) {
                        f64::NAN
                    } else {
                        pka + 0.3 * normal()
                    },
                    pka + 1.0 + normal(),
                    pka + normal(),
                ],
            )
        })
    };
    for estimator in ESTIMATORS {
        for training in [table(1, |_| false), table(1, |index| index % 3 == 0)] {
            for (test, most) in [(table(2, |_| false), 0.37), (table(2, |_| true), 0.78)] {
                let (rmse, coverage) = score(&training, &test, &format!("--estimator {estimator}"));
                assert!(
                    rmse < most && (0.86..0.94).contains(&coverage),
                    "{estimator}: {rmse}, {coverage}"
                );
            }
        }
    }
}

#[test]
fn default_learns_which_method_suits_each_residue_type() {
    let table = |seed| {
        generate(seed, 200, "a,b", |index, normal| {
            let pka = 6.0 + normal();
            let (good, poor) = (pka + 0.1 * normal(), pka + normal());
            if index % 2 == 0 {
                ("ASP", vec![pka, good, poor])
            } else {
                ("LYS", vec![pka, poor, good])
            }
        })
    };
    assert!(score(&table(1), &table(2), "").0 < 0.12);
    assert!(score(&table(1), &table(2), "--estimator bic").0 > 0.35);
}

#[test]
fn default_learns_which_method_suits_buried_sites() {
    let table = |seed| {
        generate(seed, 200, "a,b,burial", |index, normal| {
            let (pka, buried) = (6.0 + normal(), (index % 2) as f64);
            (
                "ASP",
                vec![
                    pka,
                    pka + (0.1 + buried) * normal(),
                    pka + (1.1 - buried) * normal(),
                    buried,
                ],
            )
        })
    };
    let in_words = |seed| {
        table(seed)
            .replace(",0.000000\n", ",Exposed\n")
            .replace(",1.000000\n", ",buried\n")
    };
    assert!(score(&table(1), &table(2), "").0 > 0.35);
    assert!(score(&table(1), &table(2), "--features burial").0 < 0.13);
    assert!(score(&in_words(1), &in_words(2), "--features Burial").0 < 0.13);
}

#[test]
fn degenerate_tables_give_finite_and_sensible_answers() {
    let table = |seed, rows, measured: fn(f64, f64) -> f64| {
        generate(seed, rows, "a,copy,constant,b,sum", move |index, normal| {
            let (a, b) = (5.0 + normal(), 5.0 + normal());
            (
                ["ASP", "GLU"][index % 2],
                vec![measured(a, b), a, a, 4.5, b, (a + b) / 2.0],
            )
        })
    };
    for options in ESTIMATORS.map(|estimator| format!("--estimator {estimator}")) {
        for measured in [
            |a: f64, b: f64| 1.0 + 0.9 * a - 0.2 * b,
            |a, _| a,
            |_, _| 4.0,
        ] {
            assert!(
                score(&table(1, 30, measured), &table(2, 30, measured), &options).0 < 0.01,
                "{options}"
            );
        }
        for (rows, methods) in [(3, 1), (3, 8), (6, 12), (12, 35)] {
            let (rmse, _) = score(&noisy(1, rows, methods), &noisy(2, 30, methods), &options);
            assert!(
                rmse < 5.0,
                "{options}, {rows} rows, {methods} methods: {rmse}"
            );
        }
    }
}

#[test]
fn bic_counts_the_rows_that_it_leaves_out_and_default_uses_them() {
    let here = Workspace::with("t.csv", EXAMPLE);
    let measured = || {
        EXAMPLE
            .lines()
            .skip(1)
            .filter(|line| !line.split(',').nth(4).unwrap().is_empty())
    };
    let incomplete = measured()
        .filter(|line| line.split(',').any(str::is_empty))
        .count();
    let bic = here.json("pka fit t.csv --estimator bic");
    assert_eq!(
        (&bic["fitted_on"]["incomplete"], &bic["sites"]),
        (&json!(incomplete), &json!(measured().count() - incomplete))
    );
    assert_eq!(here.json("pka fit t.csv")["sites"], measured().count());
    assert_eq!(
        here.json("pka fit t.csv --methods learned,dynamics"),
        here.json("pka fit t.csv --methods learned --methods Dynamics")
    );
}

#[test]
fn beyond_thirty_methods_a_seeded_sampler_reports_its_error() {
    let here = Workspace::with("t.csv", noisy(3, 200, 32));
    let [first, second] =
        [1, 2].map(|seed| here.json(&format!("pka fit t.csv --estimator bic --seed {seed}")));
    assert_eq!(first["exact"], false);
    assert_ne!(first["methods"], second["methods"]);
    for (a, b) in items(&first["methods"])
        .iter()
        .zip(items(&second["methods"]))
    {
        let error = number(&a["monte_carlo_error"]).hypot(number(&b["monte_carlo_error"]));
        assert!((number(&a["coefficient"]) - number(&b["coefficient"])).abs() < 5.0 * error);
    }
}

#[test]
fn the_thread_count_changes_no_digit() {
    let here = Workspace::with("t.csv", EXAMPLE);
    here.write("exact.csv", noisy(4, 60, 19));
    here.write("sampled.csv", noisy(4, 60, 31));
    for command in [
        "pka fit exact.csv --estimator bic",
        "pka fit sampled.csv --estimator bic",
        "pka evaluate t.csv --splits 60",
    ] {
        assert_eq!(
            here.json(&format!("{command} --threads 1")),
            here.json(&format!("{command} --threads 5"))
        );
    }
}
