//! The database as a file: who may read it, when it shrinks, and what happens when it is taken away.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use super::inputs::{model, table};
use crate::harness::*;

fn mode(server: &Server, name: &str) -> u32 {
    server
        .folder
        .path(name)
        .metadata()
        .unwrap()
        .permissions()
        .mode()
        & 0o777
}

#[test]
fn only_its_owner_can_read_the_database_or_a_backup() {
    let old = format!("cp '{ROOT}/tests/stored/store-1.sqlite' marginal.db; chmod 644 marginal.db");
    for prelude in ["umask 022", &old] {
        let server = Server::start_in(Workspace::new(), prelude, &[]);
        server.folder.text("backup -o copy.db");
        for name in [
            "marginal.db",
            "marginal.db-wal",
            "marginal.db-shm",
            "copy.db",
        ] {
            assert_eq!(mode(&server, name), 0o600, "{name}");
        }
    }
}

#[test]
fn nothing_is_acknowledged_once_the_database_or_its_folder_is_taken_away() {
    let other = Server::start(&[]);
    let another = format!(
        "cp '{}' marginal.db",
        other.folder.path("marginal.db").display()
    );
    for (accident, cause) in [
        ("rm marginal.db", "gone"),
        ("rm -r marginal.db*", "gone"),
        ("rm marginal.db-wal", "WAL"),
        ("cp marginal.db new.db && mv new.db marginal.db", "replaced"),
        ("cp copy.db marginal.db", "replaced"),
        (&another, "replaced"),
        (": > marginal.db", "replaced"),
        ("rm -r marginal.db-uploads", "uploads folder"),
    ] {
        let server = Server::start(&[]);
        let file = server
            .post("/v1/pka/models?name=first", &Payload::raw(table()))
            .expect(201)
            .text;
        server.folder.text("backup -o copy.db");
        server.get("/healthz").expect(200);
        server.folder.shell(accident);
        server.get("/healthz").refused(503, cause);
        server
            .send("POST", "/v1/rank", &[ASYNC], &Payload::raw(model(1)))
            .refused(503, cause);
        server
            .post("/v1/pka/models?name=ours", &Payload::raw(table()))
            .refused(503, cause);
        if cause != "uploads folder" {
            server.put("/v1/pka/models/ours", &file).refused(503, cause);
        }
        server.post("/v1/rank", &Payload::raw(model(1))).expect(200);
    }
}

#[test]
fn a_restored_result_lives_out_a_full_term() {
    // That database's finished job is long past this term.
    let stored = format!("{ROOT}/tests/stored/store-1.sqlite");
    let copied = format!("cp '{stored}' marginal.db");
    let backed_up = format!(
        "cp '{stored}' old.db; '{BINARY}' backup --database old.db -o marginal.db; mkdir marginal.db-uploads"
    );
    for prelude in [copied, backed_up] {
        let mut server = Server::start_in(Workspace::new(), &prelude, &["--keep-seconds", "3600"]);
        let finished =
            |server: &Server| server.get("/v1/jobs?status=succeeded").json()["jobs"][0].clone();
        let job = finished(&server);
        assert!(server.log().contains("restored"));
        server.restart_after("TERM");
        server.result(&format!("/v1/jobs/{}", job["id"].as_str().unwrap()));
        assert_eq!(finished(&server)["expires_at"], job["expires_at"]);
    }
}

#[test]
fn an_expired_job_is_logged_and_gives_back_its_room() {
    let old = format!("cp '{ROOT}/tests/stored/store-1.sqlite' marginal.db");
    for prelude in ["", &old] {
        let mut server = Server::start_in(Workspace::new(), prelude, &[]);
        let rows: String = (0..20_000).map(|k| format!("s{k},ASP,4.0,4.1\n")).collect();
        let job = server.submit(
            "/v1/pka/table",
            &Payload::raw(format!("site,residue,experimental,m\n{rows}")),
        );
        server.result(&job);
        server.restart_after("TERM");
        let size = |server: &Server| {
            fs::metadata(server.folder.path("marginal.db"))
                .unwrap()
                .len()
        };
        assert!(size(&server) > 1 << 20);
        server.flags = vec!["--keep-seconds=0.001".into()];
        server.restart_after("TERM");
        until(|| size(&server) < 1 << 18);
        let id = job.rsplit('/').next().unwrap();
        until(|| {
            server
                .log()
                .lines()
                .any(|line| line.contains("expired") && line.contains(id))
        });
    }
}

#[test]
fn whatever_a_fit_stores_can_be_put() {
    let server = Server::start(&["--max-stored-bytes", "100"]);
    server
        .post("/v1/pka/models?name=ours", &Payload::raw(table()))
        .refused(413, "max-stored-bytes");
    server.get("/v1/pka/models/ours").expect(404);

    // As long as the largest model: 41 covariance matrices of 482 terms, 24 bytes a number.
    Server::start(&[]).held_put("/v1/pka/models/ours", 41 * 482 * 482 * 24);
}

#[test]
fn a_backup_that_is_copied_over_a_running_servers_database_opens_whole() {
    let mut server = Server::start(&[]);
    let file = server
        .post("/v1/pka/models?name=first", &Payload::raw(table()))
        .expect(201)
        .text;
    server.folder.text("backup -o copy.db");
    server.put("/v1/pka/models/later", &file).expect(201);
    server.folder.shell("cp copy.db marginal.db");
    server.restart_after("TERM");
    assert_eq!(server.get("/v1/pka/models/first").text, file);
    server.get("/v1/pka/models/later").expect(404);
}
