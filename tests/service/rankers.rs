//! `/v1/rankers` and `/v1/evaluate`

use serde_json::{Value, json};

use super::inputs::{decoys, model, targets};
use crate::harness::*;

/// `physics` with another cost for an absent residue, which changes its digest.
pub fn variant(server: &Server, absent_cost: f64) -> String {
    let mut file = server.get("/v1/rankers/physics").expect(200).json();
    file["scoring"]["absent_cost"] = json!(absent_cost);
    file.to_string()
}

fn names(server: &Server) -> Vec<Value> {
    server.get("/v1/rankers").json()["rankers"]
        .as_array()
        .unwrap()
        .iter()
        .map(|entry| entry["name"].clone())
        .collect()
}

#[test]
fn a_ranker_trained_here_is_the_commands_also_after_a_kill() {
    let mut server = Server::start(&[]);
    server.folder.write_all(&targets());
    server
        .folder
        .text("train targets --from physics --loss likelihood -o ours.json");
    let reply = server
        .post(
            "/v1/rankers?name=ours&from=physics&loss=likelihood",
            &Payload::files("targets", &targets()),
        )
        .expect(201);
    assert_eq!(reply.header("location"), "/v1/rankers/ours");
    assert_eq!(
        reply.text,
        std::fs::read_to_string(server.folder.path("ours.json")).unwrap()
    );

    server.restart_after("KILL");
    assert_eq!(server.get("/v1/rankers/ours").text, reply.text);
    let expected: Value = serde_json::from_str(
        &server
            .folder
            .text("rank targets/a --ranker ours.json --format json"),
    )
    .unwrap();
    let mut files = decoys("a");
    files.push(("a/native.pdb".into(), model(0)));
    assert_eq!(
        server
            .post("/v1/rank?ranker=ours", &Payload::files("decoys", &files))
            .json()["decoys"],
        expected["decoys"]
    );
}

#[test]
fn an_evaluation_is_what_the_command_prints() {
    let server = Server::start(&[]);
    server.folder.write_all(&targets());
    let reply = server
        .post(
            "/v1/evaluate?ranker=physics&seed=3&format=json",
            &Payload::files("targets", &targets()),
        )
        .expect(200);
    assert_eq!(
        reply.text,
        server
            .folder
            .text("evaluate targets --ranker physics --seed 3 --format json")
    );
    assert_eq!(reply.json()["targets"].as_array().unwrap().len(), 2);
}

#[test]
fn put_replaces_and_the_next_ranking_uses_the_new_file() {
    let server = Server::start(&[]);
    let digest = || {
        server
            .post("/v1/rank?ranker=ours", &Payload::raw(model(1)))
            .expect(200)
            .json()["ranker_digest"]
            .clone()
    };
    server
        .put("/v1/rankers/ours", &variant(&server, 1.0))
        .expect(201);
    let first = digest();
    server
        .put("/v1/rankers/ours", &variant(&server, 2.0))
        .expect(200);
    assert_ne!(digest(), first);
    assert_eq!(names(&server), ["default", "physics", "esm", "ours"]);
    server
        .post(
            "/v1/rankers?name=ours",
            &Payload::files("targets", &targets()),
        )
        .refused(409, "PUT");

    server.delete("/v1/rankers/ours").expect(204);
    server.delete("/v1/rankers/ours").expect(404);
    server
        .post("/v1/rank?ranker=ours", &Payload::raw(model(1)))
        .expect(404);
}

#[test]
fn built_in_rankers_cannot_be_changed() {
    let server = Server::start(&[]);
    server
        .put("/v1/rankers/default", &variant(&server, 1.0))
        .refused(409, "built in");
    server
        .delete("/v1/rankers/physics")
        .refused(409, "built in");
    server
        .post(
            "/v1/rankers?name=physics",
            &Payload::files("targets", &targets()),
        )
        .refused(409, "built in");
}

#[test]
fn nothing_is_stored_from_a_bad_request() {
    let server = Server::start(&[]);
    server
        .put("/v1/rankers/a", "{\"format_version\": 99}")
        .refused(422, "newer");
    server
        .put("/v1/rankers/a", "ATOM")
        .refused(422, "not a ranker file");
    server
        .put("/v1/rankers/a%2F..%0Ab", &variant(&server, 1.0))
        .refused(400, "letters");
    server
        .post("/v1/rankers", &Payload::files("targets", &targets()))
        .refused(400, "name");
    server
        .post(
            "/v1/rankers?name=a",
            &Payload::files("targets", &decoys("lonely")),
        )
        .refused(422, "native");
    assert_eq!(names(&server), ["default", "physics", "esm"]);
}
