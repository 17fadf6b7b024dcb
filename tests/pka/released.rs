//! Model files of format 1, against what version 0.1.0 predicted with them: under `default`
//! with a feature and under `bic`, with gaps, a bound, and residue types that neither saw.

use serde_json::Value;

use crate::harness::*;

const MODELS: [&str; 2] = ["pka-model-1", "pka-model-1-bic"];

/// What `model` gives now in one format, and what it gave then.
fn now_and_then(model: &str, format: &str, ending: &str) -> (String, String) {
    let now = Workspace::new().text(&format!(
        "pka predict %/tests/stored/{model}.json %/tests/stored/pka-sites.csv --level 0.8 --format {format}"
    ));
    let then = format!("{ROOT}/tests/stored/{model}.predicted.{ending}");
    (now, std::fs::read_to_string(then).unwrap())
}

/// Later versions may add fields.
#[track_caller]
fn assert_holds(now: &Value, then: &Value) {
    match then {
        Value::Object(fields) => (fields.iter()).for_each(|(key, of)| assert_holds(&now[key], of)),
        Value::Array(list) => {
            assert_eq!(items(now).len(), list.len(), "{now}");
            std::iter::zip(items(now), list).for_each(|(now, then)| assert_holds(now, then));
        }
        Value::Number(_) => assert!((number(now) - number(then)).abs() < 1e-9, "{now}, {then}"),
        _ => assert_eq!(now, then),
    }
}

#[test]
fn a_released_model_gives_the_same_json() {
    for model in MODELS {
        let (now, then) = now_and_then(model, "json", "json");
        assert_holds(&now.parse().unwrap(), &then.parse().unwrap());
    }
}

#[test]
fn a_released_model_gives_the_same_csv_and_table() {
    let cells = |csv: &str| {
        let cell = |text: &str| text.parse().unwrap_or(Value::from(text));
        Value::from_iter((csv.lines()).map(|line| Value::from_iter(line.split(',').map(cell))))
    };
    for model in MODELS {
        let (now, then) = now_and_then(model, "csv", "csv");
        assert_holds(&cells(&now), &cells(&then));
        let (now, then) = now_and_then(model, "table", "txt");
        assert_eq!(now, then);
    }
}
