//! Who is let in, and who waits for whom.

use std::io::Write;

use super::inputs::{ENDLESS, model, wide_table};
use crate::harness::*;

#[test]
fn a_full_server_refuses_before_the_body_and_recovers() {
    let server = Server::start(&["--max-requests", "1", "--max-body-seconds", "300"]);
    let mut holder = server.held("/v1/rank", model(1).len());
    let refusal = hear(server.begin("/v1/rank", 1000, ""));
    assert!(
        refusal.starts_with("HTTP/1.1 503") && refusal.contains("retry-after: 1"),
        "{refusal}"
    );
    server.get("/healthz").expect(200);
    holder.write_all(model(1).as_bytes()).unwrap();
    assert!(hear(holder).starts_with("HTTP/1.1 200"));
    server.post("/v1/rank", &Payload::raw(model(1))).expect(200);
}

#[test]
fn large_requests_take_no_place_from_small_ones() {
    let server = Server::start(&["--max-requests", "1", "--max-body-seconds", "300"]);
    let _holder = server.held("/v1/rank", 100 << 20);
    assert!(hear(server.begin("/v1/rank", 100 << 20, "")).starts_with("HTTP/1.1 503"));
    server.post("/v1/rank", &Payload::raw(model(1))).expect(200);
}

#[test]
fn small_work_is_not_stuck_behind_a_backlog_of_endless_jobs() {
    let server = Server::start(&[]);
    let hogs = [(); 5].map(|()| server.submit(ENDLESS, &Payload::raw(wide_table())));
    server.post("/v1/rank", &Payload::raw(model(1))).expect(200);
    server.result(&server.submit("/v1/rank", &Payload::raw(model(1))));
    assert!(
        hogs.iter()
            .all(|hog| server.get(hog).json()["finished_at"].is_null())
    );
    assert!(server.metric("queue_depth") > 0.0);
}

#[test]
fn work_stops_when_its_caller_leaves() {
    let server = Server::start(&[]);
    let caller = server.begin(ENDLESS, wide_table().len(), &wide_table());
    until(|| server.metric("computations_running") == 1.0);
    drop(caller);
    until(|| server.metric("computations_running") == 0.0);
    until(|| {
        server
            .log()
            .lines()
            .any(|line| line.contains("abandoned") && line.contains("/v1/pka/evaluate"))
    });
}

#[test]
fn short_work_on_a_large_input_does_not_wait_for_endless_work() {
    let server = Server::start(&[]);
    let padded = |text: String| Payload::raw(text + &"\n".repeat(33 << 20));
    let ranking = server.submit("/v1/rank", &padded(model(1)));
    server.result(&ranking);
    let hog = server.submit(ENDLESS, &padded(wide_table()));
    until(|| server.metric(r#"computations_running{lane="large"}"#) == 1.0);
    server
        .get(&format!("{ranking}/models?model=upload"))
        .expect(200);
    server.post("/v1/rank", &padded(model(1))).expect(200);
    assert_eq!(server.get(&hog).json()["status"], "running");
}

#[test]
fn jobs_past_the_limit_are_refused_but_a_retry_is_not() {
    let server = Server::start(&["--max-jobs", "1"]);
    let send = |key| {
        server.send(
            "POST",
            ENDLESS,
            &[ASYNC, ("idempotency-key", key)],
            &Payload::raw(wide_table()),
        )
    };
    let first = send("a").expect(202);
    assert_eq!(
        send("b").refused(503, "--max-jobs").header("retry-after"),
        "1"
    );
    send("a").expect(202);
    server.delete(first.header("location")).expect(200);
    send("b").expect(202);
}
