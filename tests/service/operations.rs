//! The specification, health, metrics and logs.

use serde_json::Value;

use super::inputs::decoys;
use crate::harness::*;

#[test]
fn the_kept_specification_is_the_served_one() {
    let (served, path) = (
        Server::start(&[]).get("/openapi.json").expect(200).text,
        concat!(env!("CARGO_MANIFEST_DIR"), "/openapi/openapi.json"),
    );
    if std::env::var_os("UPDATE_OPENAPI").is_some() {
        std::fs::write(path, &served).unwrap();
    }
    assert!(
        std::fs::read_to_string(path).unwrap() == served,
        "openapi/ is stale; run this test with UPDATE_OPENAPI=1"
    );
}

#[test]
fn the_manual_is_served_from_the_binary() {
    let server = Server::start(&[]);
    assert!(
        server
            .get("/docs")
            .expect(200)
            .text
            .contains("swagger-ui-bundle.js")
    );
    server.get("/docs/swagger-ui-bundle.js").expect(200);
    let settings = server.get("/docs/swagger-initializer.js").text;
    assert!(
        settings.contains("/openapi.json") && !settings.contains("https://"),
        "{settings}"
    );
}

#[test]
fn unknown_paths_and_methods_are_problems_too() {
    let server = Server::start(&[]);
    for path in ["/v2/rank", "/docs/nothing", "/v1/jobs/nothing"] {
        server.get(path).expect(404);
    }
    server.get("/v1/jobs/%ff").expect(400);
    assert_eq!(server.get("/v1/rank").expect(405).header("allow"), "POST");
}

#[test]
fn metrics_count_by_route_and_never_by_a_callers_text() {
    let server = Server::start(&[]);
    server
        .post("/v1/rank", &Payload::files("decoys", &decoys("pool")))
        .expect(200);
    for path in ["/v1/jobs/secret", "/secret"] {
        server.get(path).expect(404);
    }
    assert_eq!(server.metric("decoys_scored_total"), 4.0);
    assert_eq!(
        server.metric(r#"http_requests_total{method="GET",route="/v1/jobs/{id}",status="404"}"#),
        1.0
    );
    assert_eq!(
        server.metric(r#"http_request_duration_seconds_count{method="POST""#),
        1.0
    );
    assert!(!server.get("/metrics").text.contains("secret"));
}

#[test]
fn a_requests_id_is_in_its_answer_and_its_json_log_line() {
    let server = Server::start(&["--log-format", "json"]);
    assert_eq!(
        server
            .ask("GET", "/v1/jobs", &[("x-request-id", "run-7")])
            .header("x-request-id"),
        "run-7"
    );
    let made = server
        .ask("GET", "/nothing", &[("x-request-id", "\" forged=\"")])
        .header("x-request-id")
        .to_owned();
    assert_eq!(made.len(), 36);
    let log =
        eventually(|| Some(server.log()).filter(|log| log.contains(&made) && log.ends_with('\n')));
    let lines: Vec<Value> = log
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    assert!(
        lines
            .iter()
            .any(|line| line["request_id"] == "run-7" && line["status"] == 200)
    );
}

#[test]
fn large_answers_are_compressed_on_request() {
    let server = Server::start(&[]);
    let (plain, packed) = (
        server.get("/openapi.json"),
        server.ask("GET", "/openapi.json", &[("accept-encoding", "gzip")]),
    );
    assert_eq!(
        (
            plain.header("content-encoding"),
            packed.header("content-encoding")
        ),
        ("", "gzip")
    );
    assert!(packed.text.len() < plain.text.len() / 2);
}
