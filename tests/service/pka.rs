//! `/v1/pka`

use serde_json::json;

use super::inputs::table;
use crate::harness::*;

#[test]
fn every_route_answers_what_its_command_prints() {
    let server = Server::start(&[]);
    server.folder.write("t.csv", table());
    let file = Payload::parts([("files", "t.csv", &*table())]);
    for format in ["json", "csv"] {
        for (route, command) in [
            (
                format!("models?name={format}&methods=m1&methods=m3&estimator=bic"),
                "fit t.csv --methods m1,m3 --estimator bic -o model.json",
            ),
            (
                format!("models/{format}/predict?level=0.5"),
                "predict model.json t.csv --level 0.5",
            ),
            ("table?null_model".into(), "table t.csv --null-model"),
            (
                "evaluate?splits=4&class=a%3Dm1,m2&class=b%3Dm3".into(),
                "evaluate t.csv --splits 4 --class a=m1,m2 --class b=m3",
            ),
        ] {
            let reply = server.post(&format!("/v1/pka/{route}&format={format}"), &file);
            assert_eq!(
                reply.text,
                server
                    .folder
                    .text(&format!("pka {command} --format {format}"))
            );
            assert!(reply.header("content-type").contains(format));
        }
        let stored = server.get(&format!("/v1/pka/models/{format}")).text;
        assert_eq!(
            stored,
            std::fs::read_to_string(server.folder.path("model.json")).unwrap()
        );
    }
}

#[test]
fn a_stored_model_predicts_the_same_after_a_kill_and_as_a_copy() {
    let mut server = Server::start(&[]);
    let table = Payload::raw(table());
    let file = server
        .post("/v1/pka/models?name=ours", &table)
        .expect(201)
        .text;
    let before = server
        .post("/v1/pka/models/ours/predict", &table)
        .expect(200)
        .text;
    server.put("/v1/pka/models/copy", &file).expect(201);
    server.restart_after("KILL");
    for name in ["ours", "copy"] {
        assert_eq!(
            server
                .post(&format!("/v1/pka/models/{name}/predict"), &table)
                .text,
            before
        );
    }
    server.delete("/v1/pka/models/ours").expect(204);
    server
        .post("/v1/pka/models/ours/predict", &table)
        .expect(404);
    assert_eq!(
        server.get("/v1/pka/models").json()["models"][0]["name"],
        "copy"
    );
}

#[test]
fn of_many_fits_under_one_name_exactly_one_is_stored() {
    let server = Server::start(&[]);
    let fit = |method| {
        server.post(
            &format!("/v1/pka/models?name=ours&methods=m{method}"),
            &Payload::raw(table()),
        )
    };
    let mut replies = std::thread::scope(|scope| {
        [1, 2, 3, 1, 2, 3]
            .map(|k| scope.spawn(move || fit(k)))
            .map(|thread| thread.join().unwrap())
    });
    replies.sort_by_key(|reply| reply.status);
    assert_eq!(
        replies.each_ref().map(|reply| reply.status),
        [201, 409, 409, 409, 409, 409]
    );
    assert_eq!(server.get("/v1/pka/models/ours").text, replies[0].text);
}

#[test]
fn a_parts_name_can_name_its_method() {
    let server = Server::start(&[]);
    let parts = Payload::parts([
        ("files", "a.txt", "A  18 ASP  3.10\n"),
        ("files.plus", "b.txt", "A  18 ASP  3.30\n"),
    ]);
    let joined = server.post("/v1/pka/table", &parts).expect(200).json();
    assert_eq!(
        joined["sites"][0]["predictions"],
        json!({"pkai": 3.1, "plus": 3.3})
    );
}

#[test]
fn a_failed_fit_names_the_cell_and_stores_nothing() {
    let server = Server::start(&[]);
    server
        .post(
            "/v1/pka/models?name=a",
            &Payload::raw(table() + "\nA:99,ASP,4.0,4.1,four,4.2"),
        )
        .refused(422, "four");
    server.put("/v1/pka/models/a", "{}").expect(422);
    assert_eq!(server.get("/v1/pka/models").json(), json!({"models": []}));
}

#[test]
fn structures_are_answered_as_by_the_commands() {
    const LYSOZYME: &str = include_str!("../../examples/pka/4lzt.pdb");
    let server = Server::start(&[]);
    server
        .folder
        .write("a.pdb", LYSOZYME)
        .write("empty.pdb", "END\n");
    let both = Payload::parts([
        ("files", "a.pdb", LYSOZYME),
        ("files", "empty.pdb", "END\n"),
    ]);
    let one = Payload::parts([("file", "a.pdb", LYSOZYME)]);
    for (route, files, command) in [
        (
            "predict?ph=7",
            &both,
            "predict a.pdb empty.pdb --ph 7 --format json",
        ),
        (
            "predict?ph=7&format=csv",
            &both,
            "predict a.pdb empty.pdb --ph 7 --format csv",
        ),
        ("protonate?ph=5", &one, "protonate a.pdb --ph 5"),
        (
            "protonate?format=json",
            &one,
            "protonate a.pdb --format json",
        ),
    ] {
        let reply = server.post(&format!("/v1/pka/{route}"), files).expect(200);
        assert_eq!(reply.text, server.folder.text(&format!("pka {command}")));
    }
    let bare = server
        .post("/v1/pka/predict", &Payload::raw(LYSOZYME))
        .expect(200);
    assert!(bare.text.contains("\"upload:A:35\""));
    server
        .post("/v1/pka/predict", &Payload::raw("END\n"))
        .expect(422);
}
