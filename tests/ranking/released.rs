//! Ranker files of a release give what they gave then, as `stored/record-rankings.py` recorded it.

use serde_json::Value;

use crate::harness::*;

/// Fields may be added. Instruction sets differ in the last digits.
fn assert_kept(found: &Value, frozen: &Value, path: &str) {
    match frozen {
        Value::Object(fields) => {
            for (name, value) in fields {
                assert_kept(&found[name], value, &format!("{path}.{name}"));
            }
        }
        Value::Array(list) => {
            assert_eq!(items(found).len(), list.len(), "{path}");
            for (k, value) in list.iter().enumerate() {
                assert_kept(&found[k], value, &format!("{path}[{k}]"));
            }
        }
        Value::Number(_) => {
            let (found, frozen) = (number(found), number(frozen));
            assert!(
                (found - frozen).abs() < 2e-3 + 1e-4 * frozen.abs(),
                "{path}: {found}, and was {frozen}"
            );
        }
        Value::String(text) if path.ends_with(".content") => {
            let atoms = |text: &str| -> Value {
                let lines = text.lines().filter(|line| line.starts_with("ATOM"));
                lines
                    .map(|line| serde_json::json!([line[12..27], position(line)]))
                    .collect()
            };
            assert_kept(&atoms(found.as_str().unwrap()), &atoms(text), path);
        }
        _ => assert_eq!(found, frozen, "{path}"),
    }
}

#[test]
fn ranker_files_of_format_1_give_every_output_as_they_did() {
    let here = Workspace::new();
    let frozen: Value = serde_json::from_str(include_str!("../stored/rankings-1.json")).unwrap();
    assert_eq!(frozen.as_object().unwrap().len(), 12);
    for (line, mut frozen) in frozen.as_object().unwrap().clone() {
        // It is named by its path.
        frozen.as_object_mut().unwrap().remove("ranker");
        // The release took the script beside the examples for a damaged model.
        frozen.as_object_mut().unwrap().remove("skipped");
        assert_kept(&here.json(&line), &frozen, &line);
    }
}

#[test]
fn a_migrated_ranker_keeps_its_digest_when_it_is_written_again() {
    use marginal::ranking::Ranker;
    let old = Ranker::from_json("old", include_bytes!("../stored/ranker-1.json")).unwrap();
    let written = old.to_json();
    let file: Value = serde_json::from_slice(&written).unwrap();
    assert_eq!(file["format_version"], 2);
    let judge = &file["scoring"]["network"]["judges"][0];
    assert_eq!(
        judge["tensors"]["embedding.weight"]["shape"],
        serde_json::json!([55, 32])
    );
    assert_eq!(
        Ranker::from_json("new", &written).unwrap().digest(),
        old.digest()
    );
}
