//! The ranker that reads ESM-2. Tests that need weights download the smallest size.

use std::collections::HashMap;

use serde_json::Value;

use crate::harness::*;

const UBIQUITIN: &str =
    "MQIFVKTLTGKTITLEVEPSDTIENVKAKIQDKEGIPPDQQRLIFAGKQLEDGRTLSDYNIQKESTLHLVLRLRGG";

/// By the two residues' numbers, which are a row's last three cells but one.
fn contacts(table: &str) -> HashMap<[usize; 2], f64> {
    let row = |line: &str| {
        let mut cells = line.rsplit('\t');
        let (probability, second, first) =
            (cells.next()?.parse().ok()?, cells.next()?, cells.next()?);
        Some(([first.parse().ok()?, second.parse().ok()?], probability))
    };
    table.lines().filter_map(row).collect()
}

fn run(here: &Workspace, line: &str) -> String {
    let output = here
        .command(line)
        .env("MARGINAL_CACHE", here.path("cache"))
        .output()
        .unwrap();
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn without_weights_the_error_says_what_to_do() {
    let here = Workspace::new();
    let mut offline = here.command("rank @/crambin --ranker esm");
    let output = offline
        .env("MARGINAL_CACHE", here.path("cache"))
        .env("HF_HUB_OFFLINE", "1")
        .output()
        .unwrap();
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(
        output.status.code() == Some(1)
            && message.contains("--esm")
            && message.contains("model.safetensors"),
        "{message}"
    );
    here.write("weights/model.safetensors", "some other file");
    here.refuses("rank @/crambin --ranker esm --esm weights", 1, "SHA-256");
}

#[cfg(unix)]
#[test]
fn a_server_without_weights_refuses_esm_unless_a_stored_ranker_has_that_name() {
    let server = Server::start(&[]);
    let refusal = server
        .post("/v1/rank?ranker=esm", &Payload::raw(ubiquitin()))
        .expect(422)
        .text;
    assert!(refusal.contains("MARGINAL_ESM"), "{refusal}");
    server
        .put("/v1/rankers/esm", include_str!("../stored/physics-1.json"))
        .expect(201);
    let ranking = server
        .post("/v1/rank?ranker=esm", &Payload::raw(ubiquitin()))
        .expect(200)
        .json();
    assert_eq!(
        ranking["decoys"][0]["score"],
        ranking["decoys"][0]["free_energy"]
    );
    let listed = server.get("/v1/rankers").json();
    assert_eq!(named(&listed["rankers"], "esm")["built_in"], false);
}

#[test]
#[ignore = "downloads ESM-2"]
fn contacts_are_those_of_transformers_and_inform_the_score() {
    let here = Workspace::new();
    let (found, expected) = (
        contacts(&run(&here, &format!("contacts {UBIQUITIN} --size 8M"))),
        contacts(include_str!("ubiquitin-contacts.tsv")),
    );
    assert!(found.len() > 20 && found.keys().all(|pair| expected.contains_key(pair)));
    for (pair, probability) in expected {
        assert!(
            (found.get(&pair).unwrap_or(&probability.min(0.05)) - probability).abs() < 0.001,
            "{pair:?}"
        );
    }

    // Two windows: each copy of the sequence lies whole in one of them.
    let long = contacts(&run(
        &here,
        &format!("contacts {} --size 8M", UBIQUITIN.repeat(15)),
    ));
    assert!(
        [1, 530, 1060]
            .iter()
            .all(|&from| long.keys().any(|pair| (from..from + 76).contains(&pair[0])))
    );

    let mut ranker: Value = serde_json::from_str(include_str!("../../data/esm.json")).unwrap();
    let small: marginal::esm::LanguageModel = "8M".parse().unwrap();
    ranker["scoring"]["network"]["language_model"] = serde_json::json!(small);
    here.write("small.json", ranker.to_string());
    let ranking: Value = serde_json::from_str(&run(
        &here,
        "rank @/ubiquitin --ranker small.json --format json",
    ))
    .unwrap();
    assert_eq!(ranking["decoys"][0]["name"], "native.pdb");
    ranker["scoring"]["network"]
        .as_object_mut()
        .unwrap()
        .remove("language_model");
    here.write("deaf.json", ranker.to_string());
    let deaf = here.json("rank @/ubiquitin/native.pdb --ranker deaf.json");
    assert!(number(&ranking["decoys"][0]["score"]) < number(&deaf["decoys"][0]["score"]));
}
