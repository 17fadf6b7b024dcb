//! `/v1/rank`, `/v1/pack` and `/v1/annotate`

use std::io::Write;

use serde_json::json;

use super::inputs::{SEQUENCE, decoys, model};
use crate::harness::*;

#[test]
fn every_format_is_what_the_command_prints() {
    let server = Server::start(&[]);
    server.folder.write_all(&decoys("pool"));
    for (format, media_type) in [
        ("json", "application/json"),
        ("tsv", "text/tab"),
        ("casp", "text/plain"),
        ("rosetta", "text/plain"),
    ] {
        let path = format!("/v1/rank?format={format}&residues&pool=1&target=T1");
        let reply = server
            .post(&path, &Payload::files("decoys", &decoys("pool")))
            .expect(200);
        assert_eq!(
            reply.text,
            server.folder.text(&format!(
                "rank pool --format {format} --residues --pool --target T1"
            ))
        );
        assert!(reply.header("content-type").starts_with(media_type));
    }
}

#[test]
fn parts_json_and_a_bare_archive_give_one_ranking() {
    let server = Server::start(&[]);
    let files = decoys("pool");
    let mut archive = tar::Builder::new(flate2::write::GzEncoder::new(
        Vec::new(),
        flate2::Compression::fast(),
    ));
    server.folder.write_all(&files);
    archive
        .append_dir_all("pool", server.folder.path("pool"))
        .unwrap();
    let texts: Vec<_> = files
        .iter()
        .map(|(name, content)| json!({"name": name, "content": content}))
        .collect();
    let expected = server
        .post("/v1/rank", &Payload::files("decoys", &files))
        .expect(200)
        .text;
    for payload in [
        Payload::json(json!({"decoys": texts})),
        Payload::raw(archive.into_inner().unwrap().finish().unwrap()),
    ] {
        assert_eq!(server.post("/v1/rank", &payload).text, expected);
    }
}

#[test]
fn an_upload_that_is_spooled_to_disk_ranks_alike_and_leaves_nothing() {
    let server = Server::start(&[]);
    let padded: Vec<_> = decoys("pool")
        .into_iter()
        .map(|(name, text)| (name, "REMARK padding\n".repeat(50_000) + &text))
        .collect();
    let texts: Vec<_> = padded
        .iter()
        .map(|(name, content)| json!({"name": name, "content": content}))
        .collect();
    let expected = server
        .post("/v1/rank", &Payload::files("decoys", &decoys("pool")))
        .text;
    assert_eq!(
        server
            .post("/v1/rank", &Payload::files("decoys", &padded))
            .text,
        expected
    );
    assert_eq!(
        server
            .post("/v1/rank", &Payload::json(json!({"decoys": texts})))
            .text,
        expected
    );

    // A zip archive is read from its end, which is not the spool's.
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, text) in &padded {
        let stored = zip::write::SimpleFileOptions::default()
            .compression_method(zip::CompressionMethod::Stored);
        zip.start_file(name, stored).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    let part = |name: &str| {
        format!("\r\n--b\r\nContent-Disposition: form-data; name=\"decoys\"; filename=\"{name}\"\r\n\r\n").into_bytes()
    };
    let body = [
        part("before"),
        b"x".into(),
        part("a.zip"),
        zip.finish().unwrap().into_inner(),
        part("after"),
        b"x\r\n--b--".into(),
    ]
    .concat();
    let reply = server.send(
        "POST",
        "/v1/rank",
        &[("content-type", "multipart/form-data; boundary=b")],
        &Payload::raw(body),
    );
    assert_eq!(
        reply.json()["decoys"],
        serde_json::from_str::<serde_json::Value>(&expected).unwrap()["decoys"]
    );
    until(|| server.uploads() == 0);
}

#[test]
fn the_sequence_and_the_native_come_in_any_of_their_places() {
    let server = Server::start(&[]);
    let (decoy, native, longer) = (
        model(3),
        model(0),
        format!("{SEQUENCE}{}", "G".repeat(SEQUENCE.len())),
    );
    let fasta = format!(">target\n{longer}\n");
    let in_query = format!("/v1/rank?sequence={longer}");
    for (path, payload) in [
        (
            "/v1/rank",
            Payload::parts([
                ("decoys", "a", &*decoy),
                ("native", "n", &native),
                ("sequence", "", &fasta),
            ]),
        ),
        (
            "/v1/rank",
            Payload::json(
                json!({"decoys": [{"content": decoy}], "native": {"content": native}, "sequence": fasta}),
            ),
        ),
        (
            &in_query,
            Payload::json(
                json!({"decoys": [{"content": decoy}], "native": native, "sequence": null}),
            ),
        ),
        (
            &in_query,
            Payload::parts([
                ("decoys", "", &*decoy),
                ("native", "", &native),
                ("sequence", "", ""),
            ]),
        ),
    ] {
        let best = &server.post(path, &payload).expect(200).json()["decoys"][0];
        assert_eq!(best["coverage"], 0.5);
        assert!(best["rmsd"].as_f64().unwrap() > 0.1);
    }
    let twice = Payload::parts([("decoys", "a", &*decoy), ("sequence", "", &fasta)]);
    server
        .post(&in_query, &twice)
        .refused(400, "more than once");
}

#[test]
fn a_bad_model_is_rejected_and_only_nothing_left_is_an_error() {
    let server = Server::start(&[]);
    let (good, bad) = (model(1), model(1).replacen("   0.000", "     nan", 1));
    let ranking = server
        .post(
            "/v1/rank",
            &Payload::parts([("decoys", "good", &*good), ("decoys", "bad", &bad)]),
        )
        .expect(200)
        .json();
    assert_eq!(
        (
            &ranking["decoys"][0]["name"],
            &ranking["rejected"][0]["name"]
        ),
        (&json!("good"), &json!("bad"))
    );
    let problem = server
        .post("/v1/rank", &Payload::parts([("decoys", "bad", &*bad)]))
        .refused(422, "line 1")
        .json();
    assert_eq!(problem["rejected"], ranking["rejected"]);
}

#[test]
fn a_name_is_never_a_path_on_the_server() {
    let server = Server::start(&[]);
    server.folder.write("there.pdb", model(0));
    let there = server.folder.path("there.pdb").display().to_string();
    let padded = "REMARK padding\n".repeat(50_000) + &model(1);
    server
        .post(
            "/v1/rank",
            &Payload::parts([("decoys", "../escaped.pdb", &*padded)]),
        )
        .expect(200);
    assert!(!server.folder.path("escaped.pdb").exists());
    server
        .post("/v1/rank", &Payload::parts([("decoys", &*there, "")]))
        .expect(422);
    server
        .post(
            "/v1/rank",
            &Payload::json(json!({"decoys": [{"name": there, "content": there}]})),
        )
        .expect(422);
    server
        .folder
        .write("ours.json", server.get("/v1/rankers/physics").text);
    server
        .post("/v1/rank?ranker=ours.json", &Payload::raw(model(1)))
        .expect(404);
}

#[test]
fn a_malformed_request_says_what_was_expected() {
    let server = Server::start(&[]);
    let good = Payload::raw(model(1));
    server
        .post("/v1/rank?residue=true", &good)
        .refused(400, "residues");
    server
        .post("/v1/rank?pool=perhaps", &good)
        .refused(400, "pool");
    server
        .post("/v1/rank?format=xml", &good)
        .refused(400, "rosetta");
    server
        .post("/v1/rank?ranker=a&ranker=b", &good)
        .refused(400, "more than once");
    server
        .post("/v1/rank?pool&mixed", &good)
        .refused(400, "mixed");
    server
        .post("/v1/rank", &Payload::parts([("natve", "a", "")]))
        .refused(400, "decoys, native, sequence");
    server
        .post("/v1/rank", &Payload::raw("{\"decoys\": ["))
        .refused(400, "JSON");
    server
        .post(
            "/v1/rank",
            &Payload::json(json!({"decoys": [{"name": "a"}]})),
        )
        .refused(422, "content");
    server
        .post("/v1/rank", &Payload::json(json!({"models": []})))
        .refused(422, "decoys");
    server.post("/v1/rank", &Payload::default()).expect(422);
    for media_type in ["multipart/form-data", "multipart/form-data; boundary=b"] {
        server
            .send("POST", "/v1/rank", &[("content-type", media_type)], &good)
            .refused(400, "multipart");
    }
}

#[test]
fn packing_is_what_the_command_prints() {
    let server = Server::start(&[]);
    server.folder.write("m.pdb", model(1));
    let file = Payload::parts([("file", "m.pdb", &*model(1))]);
    assert_eq!(
        server.post("/v1/pack", &Payload::raw(model(1))).text,
        server.folder.text("pack m.pdb")
    );
    for format in ["cif", "json"] {
        assert_eq!(
            server
                .post(&format!("/v1/pack?format={format}"), &file)
                .text,
            server.folder.text(&format!("pack m.pdb --format {format}"))
        );
    }
    server
        .post("/v1/pack", &Payload::files("decoys", &decoys("pool")))
        .refused(422, "expected one");
}

#[test]
fn annotating_is_what_the_command_prints_and_what_a_ranking_job_shows() {
    let server = Server::start(&[]);
    server.folder.write("m.pdb", model(1));
    let (expected, file) = (server.folder.text("annotate m.pdb"), Payload::raw(model(1)));
    assert_eq!(server.post("/v1/annotate", &file).text, expected);
    assert_eq!(
        server.result(&server.submit("/v1/annotate", &file)).text,
        expected
    );
    let job = server.submit("/v1/rank", &file);
    server.result(&job);
    assert_eq!(
        server.get(&format!("{job}/models?model=upload")).text,
        expected
    );
    server
        .post("/v1/annotate?ranker=physics", &Payload::raw(model(1)))
        .refused(400, "predicts no quality");
}

#[test]
fn a_folders_files_are_ranked_as_the_command_ranks_the_folder() {
    let server = Server::start(&[]);
    let mut files = decoys("run");
    for name in [
        "broken.pdb",
        "log.txt",
        "plot.png",
        "config.json",
        ".hidden/m.pdb",
    ] {
        files.push((format!("run/{name}"), "no atoms".into()));
    }
    server.folder.write_all(&files);
    let ranking = server
        .post("/v1/rank", &Payload::files("decoys", &files))
        .json();
    assert_eq!(ranking, server.folder.json("rank run"));
    assert_eq!(items(&ranking["rejected"]).len(), 1);
}

#[test]
fn a_batch_is_ranked_as_the_command_ranks_it_and_opens_into_its_models() {
    let server = Server::start(&[]);
    let mut files = super::inputs::targets();
    files.push(("targets/bad/m.pdb".into(), "no atoms".into()));
    server.folder.write_all(&files);
    server.folder.shell("tar -czf targets.tar.gz targets");
    let archive = std::fs::read(server.folder.path("targets.tar.gz")).unwrap();
    let expected = server.folder.json("rank targets --each");
    assert_eq!(items(&expected["targets"]).len(), 2);
    for payload in [Payload::files("decoys", &files), Payload::raw(archive)] {
        let job = server.submit("/v1/rank?each", &payload);
        let batch = server.result(&job).json();
        assert_eq!(batch["targets"], expected["targets"]);
        assert_eq!(batch["rejected"][0]["name"], "bad");
        let table = server.get(&format!("{job}/result?format=tsv")).expect(200);
        assert_eq!(
            table.text,
            server.folder.text("rank targets --each --format tsv")
        );
        assert_eq!(table.header("marginal-rejected"), "1");

        let model =
            |query: &str| server.get(&format!("{job}/models?model=m1.pdb&format=json{query}"));
        let lddt = |target| model(target).expect(200).json()["residues"][10]["lddt"].clone();
        assert_ne!(lddt("&target=a"), lddt("&target=b"));
        model("&target=c").expect(404);
        model("").refused(400, "`target`");
    }
}
