//! Tokens, `Host`, `Origin` and CORS.

use super::inputs::{model, table};
use crate::harness::*;

const FULL: (&str, &str) = ("authorization", "Bearer full-secret");
const READER: (&str, &str) = ("authorization", "bearer read-secret");

fn guarded() -> Server {
    let variables = "export MARGINAL_TOKEN=old-secret,full-secret MARGINAL_READ_TOKEN=read-secret";
    Server::start_in(Workspace::new(), variables, &["--log", "trace"])
}

#[test]
fn every_route_but_the_health_check_needs_the_token() {
    let mut server = guarded();
    let specification = server.get("/openapi.json").expect(200).json();
    for (path, item) in specification["paths"].as_object().unwrap() {
        for method in item.as_object().unwrap().keys() {
            for headers in [
                &[][..],
                &[("authorization", "Bearer full-secre")],
                &[("authorization", "Basic full-secret")],
            ] {
                let reply = server.ask(
                    &method.to_uppercase(),
                    &path.replace(['{', '}'], ""),
                    headers,
                );
                let expected = if path == "/healthz" {
                    (200, "")
                } else {
                    (401, "Bearer")
                };
                assert_eq!(
                    (reply.status, reply.header("www-authenticate")),
                    expected,
                    "{method} {path}"
                );
            }
        }
    }
    server.ask("GET", "/v1/jobs", &[FULL]).expect(200);
    server.signal("TERM");
    server.wait();
    assert!(server.log().contains("/v1/jobs") && !server.log().contains("secre"));
}

#[test]
fn a_read_only_token_computes_and_changes_nothing() {
    let server = guarded();
    let table = Payload::raw(table());
    let file = server
        .send("POST", "/v1/pka/models?name=ours", &[FULL], &table)
        .expect(201)
        .text;
    server
        .ask("GET", "/v1/pka/models/ours", &[READER])
        .expect(200);
    server
        .send("POST", "/v1/pka/models/ours/predict", &[READER], &table)
        .expect(200);
    for reply in [
        server.send("POST", "/v1/pka/models?name=more", &[READER], &table),
        server.send("POST", "/v1/pka/table", &[READER, ASYNC], &table),
        server.send(
            "POST",
            "/v1/pka/table",
            &[READER, ("idempotency-key", "k")],
            &table,
        ),
        server.send("PUT", "/v1/pka/models/ours", &[READER], &Payload::raw(file)),
        server.ask("DELETE", "/v1/pka/models/ours", &[READER]),
    ] {
        reply.refused(403, "read-only");
    }
}

#[test]
fn a_rebound_name_and_a_cross_site_form_are_refused() {
    let server = Server::start(&["--allow-host", "Marginal.example.org"]);
    let rank = |header| server.send("POST", "/v1/rank", &[header], &Payload::raw(model(1)));
    for host in [
        "evil.example",
        "localhost.evil.example:8080",
        "127.0.0.1.evil.example",
        "evil.example@localhost",
    ] {
        rank(("host", host)).refused(403, "--allow-host");
    }
    for origin in ["https://evil.example", "null", "http://127.0.0.1:1"] {
        rank(("origin", origin)).refused(403, "--allow-origin");
    }
    for host in ["localhost:1", "[::1]:8080", "marginal.example.org:443"] {
        rank(("host", host)).expect(200);
    }
    rank(("origin", &format!("http://{}", server.address))).expect(200);
}

#[test]
fn a_named_origin_may_call_and_can_read_errors() {
    let server = Server::start(&[
        "--allow-origin",
        "https://lab.example.org/",
        "--token",
        "full-secret",
    ]);
    let lab = ("origin", "https://lab.example.org");
    let preflight = server
        .ask(
            "OPTIONS",
            "/v1/rank",
            &[lab, ("access-control-request-method", "POST")],
        )
        .expect(200);
    assert!(
        preflight
            .header("access-control-allow-headers")
            .contains("authorization")
    );
    for reply in [
        preflight,
        server.ask("GET", "/v1/jobs", &[lab, FULL]).expect(200),
        server.ask("GET", "/v1/jobs", &[lab]).expect(401),
    ] {
        assert_eq!(reply.header("access-control-allow-origin"), lab.1);
    }
    assert_eq!(
        server
            .ask(
                "GET",
                "/v1/jobs",
                &[("origin", "https://evil.example"), FULL]
            )
            .expect(403)
            .header("access-control-allow-origin"),
        ""
    );
}

#[test]
fn unsafe_settings_are_refused_at_start() {
    let server = Server::start(&[]);
    // The database is in use, so nothing would listen even if a flag were let through.
    for flags in ["--listen 0.0.0.0:0", "--token=", "--allow-origin *"] {
        assert_eq!(
            server.folder.run(&format!("serve {flags}")).status.code(),
            Some(2),
            "{flags}"
        );
    }
}

#[test]
fn a_proxy_does_not_open_a_tokenless_server_to_other_machines() {
    let (closed, open) = (Server::start(&[]), Server::start(&["--allow-anonymous"]));
    for afar in [
        ("x-forwarded-for", "192.0.2.1"),
        ("x-forwarded-for", "127.0.0.1, 2001:db8::1"),
    ] {
        closed
            .ask("GET", "/v1/jobs", &[afar])
            .refused(403, "MARGINAL_TOKEN");
        closed.ask("GET", "/healthz", &[afar]).expect(200);
        open.ask("GET", "/v1/jobs", &[afar]).expect(200);
    }
    closed
        .ask("GET", "/v1/jobs", &[("x-forwarded-for", "::1, 127.0.0.1")])
        .expect(200);
}
