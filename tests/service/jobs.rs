//! `/v1/jobs`, and `Idempotency-Key`

use serde_json::{Value, json};

use super::inputs::{ENDLESS, decoys, model, table, targets, wide_table};
use crate::harness::*;

#[test]
fn every_post_gives_the_same_result_as_a_job() {
    let server = Server::start(&[]);
    server
        .post("/v1/pka/models?name=ours", &Payload::raw(table()))
        .expect(201);
    for (kind, path, payload) in [
        (
            "rank",
            "/v1/rank?format=casp&target=T1",
            Payload::files("decoys", &decoys("pool")),
        ),
        ("pack", "/v1/pack", Payload::raw(model(1))),
        (
            "train",
            "/v1/rankers?from=physics&name=NAME",
            Payload::files("targets", &targets()),
        ),
        (
            "evaluate",
            "/v1/evaluate",
            Payload::files("targets", &targets()),
        ),
        (
            "pka_table",
            "/v1/pka/table?format=csv",
            Payload::raw(table()),
        ),
        ("pka_fit", "/v1/pka/models?name=NAME", Payload::raw(table())),
        (
            "pka_predict",
            "/v1/pka/models/ours/predict",
            Payload::raw(table()),
        ),
        (
            "pka_evaluate",
            "/v1/pka/evaluate?splits=3",
            Payload::raw(table()),
        ),
    ] {
        let (job, direct) = (
            server.submit(&path.replace("NAME", "job"), &payload),
            server.post(path, &payload),
        );
        let result = server.result(&job);
        assert_eq!(
            (&result.text, result.header("content-type")),
            (&direct.text, direct.header("content-type"))
        );
        assert_eq!(server.get(&job).json()["kind"], kind);
    }
    for shelf in ["/v1/rankers", "/v1/pka/models"] {
        assert_eq!(
            server.get(&format!("{shelf}/job")).expect(200).text,
            server.get(&format!("{shelf}/NAME")).text
        );
    }
    // Only the ranking's input is kept.
    until(|| server.uploads() == 1);
}

#[test]
fn a_result_can_be_fetched_in_each_of_its_formats() {
    let server = Server::start(&[]);
    // Enough for a result of several pieces.
    let pool: Vec<_> = (0..600).map(|k| (format!("m{k}"), model(k % 3))).collect();
    for (path, payload, formats, other) in [
        (
            "/v1/rank?residues&ranker=physics",
            Payload::files("decoys", &pool),
            &["json", "tsv", "casp", "rosetta"][..],
            "csv",
        ),
        (
            "/v1/pack?ranker=physics",
            Payload::raw(model(1)),
            &["json", "pdb"],
            "tsv",
        ),
        (
            "/v1/pka/table?null-model",
            Payload::raw(table()),
            &["json", "csv"],
            "casp",
        ),
    ] {
        let job = server.submit(path, &payload);
        server.result(&job);
        for format in formats {
            let kept = server
                .get(&format!("{job}/result?format={format}"))
                .expect(200);
            assert!(
                kept.text
                    == server
                        .post(&format!("{path}&format={format}"), &payload)
                        .text,
                "{path} as {format}"
            );
        }
        server
            .get(&format!("{job}/result?format={other}"))
            .refused(400, other);
    }
}

#[test]
fn each_model_of_a_ranking_can_be_fetched_by_its_name() {
    let mut server = Server::start(&[]);
    let texts = [1, 2, 3, 4, 5, 0].map(model);
    let several = format!("MODEL 1\n{}ENDMDL\nMODEL 2\n{}ENDMDL\n", texts[3], texts[4]);
    let payload = Payload::parts([
        ("decoys", "a/m.pdb", &*texts[0]),
        ("decoys", "m.pdb", &texts[1]),
        ("decoys", "m.pdb", &texts[2]),
        ("decoys", "nmr.pdb", &several),
        ("native", "native.pdb", &texts[5]),
    ]);
    let job = server.submit("/v1/rank?residues", &payload);
    let ranking = server.result(&job).json();
    server.restart_after("TERM");
    let decoys = ranking["decoys"].as_array().unwrap();
    assert_eq!(decoys.len(), 5);
    for decoy in decoys {
        let query = serde_urlencoded::to_string([("model", &decoy["name"].as_str())]).unwrap();
        let found = server
            .get(&format!("{job}/models?{query}&format=json"))
            .expect(200)
            .json();
        assert_eq!(found["residues"], decoy["residues"]);
        assert_eq!(
            found["content"],
            server.get(&format!("{job}/models?{query}")).text
        );
    }
    let last = |text: &str| {
        text.lines().rfind(|line| line.starts_with("ATOM")).unwrap()[30..54].to_owned()
    };
    assert_eq!(
        last(&server.get(&format!("{job}/models?model=m.pdb+(2)")).text),
        last(&texts[2])
    );
    server
        .get(&format!("{job}/models?model=native.pdb"))
        .expect(404);
}

#[test]
fn a_failed_job_keeps_its_problem() {
    let server = Server::start(&[]);
    let job = server.submit("/v1/rank", &Payload::raw("no atoms here"));
    let problem = server.reaches(&job, "failed")["error"].clone();
    assert_eq!(
        server.get(&format!("{job}/result")).expect(422).json(),
        problem
    );
    assert_eq!(problem["rejected"][0]["name"], "upload");
    let listed = &server.get("/v1/jobs?status=failed").json()["jobs"][0]["error"];
    assert_eq!(
        (&listed["detail"], &listed["rejected"]),
        (&problem["detail"], &Value::Null)
    );
}

#[test]
fn cancelling_stops_the_work_and_deleting_forgets_the_job() {
    let server = Server::start(&[]);
    let job = server.submit(ENDLESS, &Payload::raw(wide_table()));
    until(|| server.get(&job).json()["progress"]["total"].as_u64() > Some(0));
    server
        .get(&format!("{job}/result"))
        .refused(409, "not finished");
    assert_eq!(
        server.delete(&job).expect(200).json()["status"],
        "cancelled"
    );
    until(|| server.metric("computations_running") == 0.0);
    server
        .get(&format!("{job}/result"))
        .refused(409, "cancelled");
    assert_eq!(server.uploads(), 0);
    server.delete(&job).expect(204);
    server.get(&job).expect(404);
}

#[test]
fn pages_list_every_job_once_newest_first() {
    let server = Server::start(&[]);
    let mut jobs: Vec<String> = (0..5)
        .map(|_| server.submit("/v1/pka/table", &Payload::raw(table())))
        .collect();
    jobs.reverse();
    let (mut listed, mut page) = (Vec::new(), server.get("/v1/jobs?limit=2").json());
    loop {
        listed.extend(
            page["jobs"]
                .as_array()
                .unwrap()
                .iter()
                .map(|job| format!("/v1/jobs/{}", job["id"].as_str().unwrap())),
        );
        let Value::Number(next) = &page["next"] else {
            break;
        };
        page = server
            .get(&format!("/v1/jobs?limit=2&cursor={next}"))
            .json();
    }
    assert_eq!(listed, jobs);
    assert_eq!(
        server.get("/v1/jobs?status=failed").json()["jobs"],
        Value::Array(Vec::new())
    );
    server.get("/v1/jobs?limit=0").expect(400);
}

#[test]
fn finished_jobs_expire_with_their_inputs_and_unfinished_ones_do_not() {
    let server = Server::start(&["--keep-seconds", "0.2"]);
    let endless = server.submit(ENDLESS, &Payload::raw(wide_table()));
    let job = server.submit("/v1/rank", &Payload::raw(model(1)));
    until(|| server.get(&job).status == 404 && server.uploads() == 1);
    server.get(&endless).expect(200);
}

#[test]
fn a_retry_with_a_new_boundary_is_the_same_job() {
    let mut server = Server::start(&[]);
    let headers = [ASYNC, ("idempotency-key", "run 7")];
    let send = |server: &Server, path: &str, folder: &str| {
        server.send(
            "POST",
            path,
            &headers,
            &Payload::files("decoys", &decoys(folder)),
        )
    };
    let replies = std::thread::scope(|scope| {
        [(); 4]
            .map(|()| scope.spawn(|| send(&server, "/v1/rank?pool&residues", "a")))
            .map(|thread| thread.join().unwrap().expect(202))
    });
    server.restart_after("KILL");
    let again = send(&server, "/v1/rank?residues&pool", "a").expect(202);
    assert!(
        replies
            .iter()
            .all(|reply| reply.header("location") == again.header("location"))
    );
    send(&server, "/v1/rank?pool&residues", "b").refused(422, "different request");
    send(&server, "/v1/rank", "a").refused(422, "different request");
    assert_eq!(
        (
            server.get("/v1/jobs").json()["jobs"]
                .as_array()
                .unwrap()
                .len(),
            server.uploads()
        ),
        (1, 1)
    );
}

#[test]
fn a_retried_fit_gets_its_first_answer_and_no_conflict() {
    let server = Server::start(&[]);
    let fit = |key| {
        server.send(
            "POST",
            "/v1/pka/models?name=ours",
            &[("idempotency-key", key)],
            &Payload::raw(table()),
        )
    };
    assert_eq!(fit("k").expect(201).text, fit("k").expect(201).text);
    fit("another").expect(409);
}

#[test]
fn a_malformed_request_never_becomes_a_job() {
    let server = Server::start(&[]);
    for (path, payload, status) in [
        ("/v1/rank", Payload::parts([("native", "a", "ATOM")]), 422),
        ("/v1/rank", Payload::json(json!({"decoys": ["ATOM"]})), 422),
        ("/v1/pack", Payload::raw("{"), 400),
        ("/v1/pka/table", Payload::parts([]), 422),
        ("/v1/pka/table", Payload::json(json!(7)), 400),
        ("/v1/pka/evaluate?splits=0", Payload::raw(table()), 400),
    ] {
        server.send("POST", path, &[ASYNC], &payload).expect(status);
    }
    assert_eq!(server.get("/v1/jobs").json()["jobs"], json!([]));
}

#[test]
fn cancelling_stops_a_job_and_never_deletes_one() {
    let server = Server::start(&[]);
    let cancel = |job: &str| server.post(&format!("{job}/cancel"), &Payload::default());
    let endless = server.submit(ENDLESS, &Payload::raw(wide_table()));
    let finished = server.submit("/v1/rank", &Payload::raw(model(1)));
    let result = server.result(&finished).text;
    for _ in 0..2 {
        assert_eq!(cancel(&endless).expect(200).json()["status"], "cancelled");
        assert_eq!(cancel(&finished).expect(200).json()["status"], "succeeded");
    }
    until(|| server.metric("computations_running") == 0.0);
    assert_eq!(server.result(&finished).text, result);
    server
        .get(&format!("{finished}/models?model=upload"))
        .expect(200);
    cancel("/v1/jobs/nothing").expect(404);
}

#[test]
fn a_job_carries_its_callers_label_and_is_found_by_it() {
    let mut server = Server::start(&[]);
    let labelled = server.submit("/v1/rank?label=run+7%2C+%CE%B1", &Payload::raw(model(1)));
    let plain = server.submit("/v1/pka/table", &Payload::raw(table()));
    server.restart_after("KILL");
    assert_eq!(server.reaches(&labelled, "succeeded")["label"], "run 7, α");
    assert!(server.get(&plain).json().get("label").is_none());
    let found = server.get("/v1/jobs?label=run+7%2C+%CE%B1").json();
    assert_eq!(items(&found["jobs"]), [server.get(&labelled).json()]);
    for label in ["x".repeat(201), "a%0Ab".into()] {
        server
            .post(&format!("/v1/rank?label={label}"), &Payload::raw(model(1)))
            .refused(400, "label");
    }
}
