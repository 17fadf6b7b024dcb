//! Whatever was left out or changed reaches the caller in every format.

use super::inputs::{model, table};
use crate::harness::*;

/// The answers to a request and to a job made of it.
fn both_ways(server: &Server, path: &str, payload: &Payload) -> [Reply; 2] {
    [
        server.post(path, payload).expect(200),
        server.result(&server.submit(path, payload)),
    ]
}

#[test]
fn a_ranking_in_any_format_tells_of_rejected_models_and_notes() {
    let server = Server::start(&[]);
    let mutant = model(2).replace("PHE", "TYR");
    let payload = Payload::parts([
        ("decoys", "a.pdb", &*model(0)),
        ("decoys", "b.pdb", &model(1)),
        ("decoys", "mutant.pdb", &mutant),
        ("decoys", "brøken.pdb", "no atoms"),
    ]);
    let ranking = server.post("/v1/rank", &payload).json();
    let note = named(&ranking["decoys"], "mutant.pdb")["notes"][0]
        .as_str()
        .unwrap();
    for format in ["tsv", "casp", "rosetta"] {
        for reply in both_ways(&server, &format!("/v1/rank?format={format}"), &payload) {
            assert_eq!(reply.header("marginal-rejected"), "1");
            assert_ne!(reply.header("marginal-notes"), "");
            let remarks = reply.remarks();
            assert!(
                remarks[0].starts_with("rejected brøken.pdb: "),
                "{remarks:?}"
            );
            assert!(
                remarks.contains(&format!("mutant.pdb: {note}")),
                "{remarks:?}"
            );
        }
    }
}

#[test]
fn a_table_or_a_structure_file_comes_with_its_notes() {
    let server = Server::start(&[]);
    let water = "HETATM    1  O   HOH A 100      40.000  40.000  40.000  1.00  0.00\n";
    let without_oxygen = edit(&model(0), |line, number| {
        (number != 5 || &line[13..15] != "O ").then(|| line.into())
    });
    for (path, format, body) in [
        ("/v1/pack", "pdb", without_oxygen + water),
        (
            "/v1/pka/table",
            "csv",
            table() + "\nA:91,ASP,<3.0,3.1,3.2,3.3",
        ),
    ] {
        let payload = Payload::raw(body);
        let notes = server.post(&format!("{path}?format=json"), &payload).json()["notes"].clone();
        assert!(!items(&notes).is_empty(), "{path}");
        for reply in both_ways(&server, &format!("{path}?format={format}"), &payload) {
            assert_eq!(reply.remarks(), items(&notes));
        }
    }
}

#[test]
fn the_headers_stay_small_however_much_was_rejected() {
    let mut files = vec![("good.pdb".to_owned(), model(0))];
    files.extend((0..500).map(|k| (format!("{k}.pdb"), "no atoms".into())));
    let reply = Server::start(&[]).post("/v1/rank?format=tsv", &Payload::files("decoys", &files));
    assert_eq!(reply.header("marginal-rejected"), "500");
    assert!((500..2500).contains(&reply.remarks().concat().len()));
}
