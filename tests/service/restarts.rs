//! What survives a kill, a shutdown, a full disk, a backup and a new release.

use std::io::Write;

use super::inputs::{ENDLESS, model, table, targets, wide_table};
use super::rankers::variant;
use crate::harness::*;

#[test]
fn a_queued_job_runs_after_a_kill_with_the_ranker_that_it_was_given() {
    let mut server = Server::start(&[]);
    server
        .put("/v1/rankers/ours", &variant(&server, 1.0))
        .expect(201);
    // Padded into the lane that the evaluation needs.
    let medium = Payload::raw(wide_table() + &"\n".repeat(2 << 20));
    let (path, payload) = (
        "/v1/evaluate?ranker=ours",
        Payload::files("targets", &targets()),
    );
    let expected = server.post(path, &payload).expect(200).text;
    let hog = server.submit(ENDLESS, &medium);
    server.reaches(&hog, "running");
    let job = server.submit(path, &payload);
    server.delete("/v1/rankers/ours").expect(204);
    std::fs::write(
        server.folder.path("marginal.db-uploads/.tmpHalfSent"),
        "ATOM",
    )
    .unwrap();

    server.restart_after("KILL");
    assert_eq!(server.delete(&hog).json()["crashes"], 1);
    assert_eq!(server.result(&job).text, expected);
    until(|| server.uploads() == 0);
}

#[test]
fn a_job_that_the_server_keeps_dying_under_is_failed_with_that_reason() {
    let mut server = Server::start(&[]);
    let job = server.submit(ENDLESS, &Payload::raw(wide_table()));
    for crashes in 0..5 {
        assert_eq!(server.reaches(&job, "running")["crashes"], crashes);
        server.restart_after("KILL");
    }
    server.reaches(&job, "failed");
    server
        .get(&format!("{job}/result"))
        .refused(500, "died 5 times");
}

#[test]
fn sigterm_answers_open_requests_and_holds_nothing_against_jobs() {
    let mut server = Server::start(&["--drain-seconds", "300", "--max-body-seconds", "300"]);
    let job = server.submit(ENDLESS, &Payload::raw(wide_table()));
    server.reaches(&job, "running");
    let (mut open, _idle) = (server.held("/v1/rank", model(1).len()), server.open(""));
    server.signal("TERM");
    until(|| std::net::TcpStream::connect(&server.address).is_err());
    open.write_all(model(1).as_bytes()).unwrap();
    assert!(hear(open).starts_with("HTTP/1.1 200"));
    assert!(server.wait().success());
    server.start_again();
    assert_eq!(server.reaches(&job, "running")["crashes"], 0);
}

#[test]
fn a_disk_that_takes_no_more_gives_a_clear_error_and_damages_nothing() {
    // No file may pass 512 KiB; writes fail as they do at a quota.
    let mut server = Server::start_in(Workspace::new(), "trap '' XFSZ; ulimit -f 1024", &[]);
    let file = server
        .post("/v1/pka/models?name=first", &Payload::raw(table()))
        .expect(201)
        .text;
    server
        .send(
            "POST",
            "/v1/rank",
            &[ASYNC],
            &Payload::raw("REMARK\n".repeat(1 << 18)),
        )
        .refused(507, "disk is full");
    let put = |k: &usize| server.put(&format!("/v1/pka/models/m{k}"), &file);
    let stored = (0..1000).take_while(|k| put(k).status == 201).count();
    put(&stored).refused(507, "disk is full");
    server
        .post("/v1/pka/models/first/predict", &Payload::raw(table()))
        .expect(200);
    until(|| server.uploads() == 0);

    server.restart_after("KILL");
    assert_eq!(
        server.get("/v1/pka/models").json()["models"]
            .as_array()
            .unwrap()
            .len(),
        stored + 1
    );
    assert_eq!(server.get("/v1/pka/models/first").text, file);
}

#[test]
fn a_backup_of_a_running_server_can_be_served() {
    let server = Server::start(&[]);
    let fit = server.submit("/v1/pka/models?name=ours", &Payload::raw(table()));
    let (file, endless) = (
        server.result(&fit).text,
        server.submit(ENDLESS, &Payload::raw(wide_table())),
    );
    let elsewhere = Workspace::new();
    server.folder.text(&format!(
        "backup -o {}marginal.db",
        elsewhere.path("").display()
    ));
    assert_eq!(
        server.folder.run("backup -o marginal.db").status.code(),
        Some(2)
    );
    assert_eq!(
        server
            .folder
            .run("backup --database absent.db -o copy.db")
            .status
            .code(),
        Some(1)
    );

    let restored = Server::start_in(elsewhere, "", &[]);
    assert_eq!(
        [
            restored.get("/v1/pka/models/ours").text,
            restored.result(&fit).text
        ],
        [file.as_str(); 2]
    );
    assert_eq!(restored.reaches(&endless, "failed")["error"]["status"], 410);
}

#[test]
fn a_database_that_is_in_use_or_is_not_one_is_refused() {
    let server = Server::start(&[]);
    server.folder.write("notes.txt", table());
    for (database, reason) in [
        ("marginal.db", "another server"),
        ("notes.txt", "not a database"),
    ] {
        let output = server
            .folder
            .run(&format!("serve --listen 127.0.0.1:0 --database {database}"));
        assert_eq!(output.status.code(), Some(1));
        assert!(
            String::from_utf8_lossy(&output.stderr).contains(reason),
            "{output:?}"
        );
    }
    assert_eq!(
        std::fs::read_to_string(server.folder.path("notes.txt")).unwrap(),
        table()
    );
}
