//! Each refusal names its limit.

use serde_json::json;

use super::inputs::{decoys, model, table};
use crate::harness::*;

#[test]
fn a_body_past_the_limit_is_refused_however_it_is_sent() {
    let server = Server::start(&["--max-body-bytes", "1000"]);
    let declared = hear(server.begin("/v1/rank", 1 << 40, ""));
    let head = "POST /v1/rank HTTP/1.1\r\nHost: localhost\r\nTransfer-Encoding: chunked\r\nContent-Type: multipart/form-data; boundary=b\r\n\r\n";
    let part = format!(
        "--b\r\nContent-Disposition: form-data; name=\"decoys\"\r\n\r\n{}",
        model(1)
    );
    let chunked = hear(server.open(&format!("{head}{:x}\r\n{part}\r\n", part.len())));
    for refusal in [declared, chunked] {
        assert!(
            refusal.starts_with("HTTP/1.1 413")
                && refusal.contains("--max-body-bytes")
                && refusal.contains("connection: close"),
            "{refusal}"
        );
    }
    // This client sends all that it has before it reads.
    server
        .post("/v1/rank", &Payload::raw(vec![b'\n'; 30 << 20]))
        .expect(413);
}

#[test]
fn the_commands_limits_hold_here_too() {
    let pool = Payload::files("decoys", &decoys("pool"));
    for (flag, value, path, payload) in [
        ("max-decoys", "3", "/v1/rank", &pool),
        ("max-entries", "3", "/v1/rank", &pool),
        (
            "max-entries",
            "3",
            "/v1/rank",
            &Payload::json(json!({"decoys": vec![json!({"content": ""}); 4]})),
        ),
        ("max-unpacked-bytes", "10000", "/v1/rank", &pool),
        (
            "max-file-bytes",
            "1000",
            "/v1/rank",
            &Payload::json(json!({"decoys": [{"content": model(1)}]})),
        ),
        (
            "max-file-bytes",
            "1000",
            "/v1/pka/table",
            &Payload::raw(table()),
        ),
        ("max-rows", "10", "/v1/pka/table", &Payload::raw(table())),
        (
            "max-methods",
            "2",
            "/v1/pka/models?name=a",
            &Payload::raw(table()),
        ),
        (
            "max-splits",
            "5",
            "/v1/pka/evaluate?splits=6",
            &Payload::raw(table()),
        ),
    ] {
        let server = Server::start(&[&format!("--{flag}"), value]);
        assert_eq!(
            server.post(path, payload).refused(413, flag).json()["limit"],
            flag
        );
    }
    Server::start(&["--max-stored-bytes", "10"])
        .put("/v1/rankers/a", &table())
        .refused(413, "max-stored-bytes");
}

#[test]
fn multipart_headers_without_end_are_not_held() {
    let server = Server::start(&[]);
    let endless = Payload::raw(format!(
        "--b\r\nContent-Disposition: {}",
        "x".repeat(8 << 20)
    ));
    server
        .send(
            "POST",
            "/v1/rank",
            &[("content-type", "multipart/form-data; boundary=b")],
            &endless,
        )
        .refused(400, "no end");
    server
        .post(
            "/v1/rank",
            &Payload::parts([("decoys", &*"x".repeat(2000), "")]),
        )
        .refused(400, "longer than");
}

#[test]
fn a_tar_entrys_name_without_end_is_not_held() {
    let mut archive = tar::Builder::new(Vec::new());
    archive
        .append_data(&mut tar::Header::new_gnu(), "x".repeat(2 << 20), &[][..])
        .unwrap();
    Server::start(&[])
        .post("/v1/rank", &Payload::raw(archive.into_inner().unwrap()))
        .refused(422, "header is longer");
}

#[test]
fn a_client_that_stalls_is_cut_off_and_its_upload_deleted() {
    let server = Server::start(&["--max-header-seconds", "2", "--max-body-seconds", "2"]);
    let (in_headers, in_body) = (
        server.open("POST /v1/rank HTTP/1.1\r\nHo"),
        server.begin("/v1/rank", 2 << 20, &"\n".repeat(1 << 20)),
    );
    assert_eq!(hear(in_headers), "");
    let refusal = hear(in_body);
    assert!(
        refusal.starts_with("HTTP/1.1 408") && refusal.contains("--max-body-seconds"),
        "{refusal}"
    );
    until(|| server.uploads() == 0);
}

#[test]
fn a_large_archive_entry_is_ranked_and_a_cut_one_is_not() {
    let server = Server::start(&[]);
    let text = model(1) + &"REMARK padding\n".repeat(1_200_000);
    let mut archive = tar::Builder::new(Vec::new());
    for (name, text) in [("small.pdb", &model(2)), ("large.pdb", &text)] {
        let mut header = tar::Header::new_gnu();
        header.set_size(text.len() as u64);
        archive
            .append_data(&mut header, name, text.as_bytes())
            .unwrap();
    }
    let whole = archive.into_inner().unwrap();
    let rank = |bytes: &[u8]| server.post("/v1/rank", &Payload::raw(bytes)).expect(200);
    assert_eq!(rank(&whole).json()["decoys"].as_array().unwrap().len(), 2);
    let cut = rank(&whole[..whole.len() - 10_000]).refused(200, "ends in the middle");
    assert_eq!(cut.json()["decoys"].as_array().unwrap().len(), 1);
}
