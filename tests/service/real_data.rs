//! Real files, through real curl.

use std::process::Command;

use serde_json::Value;

use crate::harness::*;

fn curl(server: &Server, path: &str, arguments: &[&str]) -> Value {
    let mut command = Command::new("curl");
    command
        .args(["--silent", "--fail-with-body", "--noproxy", "*"])
        .args(arguments)
        .arg(format!("http://{}{path}", server.address));
    let output = command
        .current_dir(server.folder.path(""))
        .output()
        .unwrap();
    assert!(output.status.success(), "{output:?}");
    serde_json::from_slice(&output.stdout).unwrap()
}

fn with_shared_data() -> Server {
    let server = Server::start(&[]);
    std::os::unix::fs::symlink(shared(""), server.folder.path("shared")).unwrap();
    server
}

#[test]
#[ignore = "needs ../shared"]
fn a_casp_archive_has_all_its_models_ranked() {
    let server = with_shared_data();
    let archive = "shared/decoys/as-found/T0967.tar.gz";
    let mut entries = tar::Archive::new(flate2::read::GzDecoder::new(
        std::fs::File::open(server.folder.path(archive)).unwrap(),
    ));
    let models = entries
        .entries()
        .unwrap()
        .filter(|entry| entry.as_ref().unwrap().header().entry_type().is_file())
        .count();
    let ranking = curl(&server, "/v1/rank", &["-F", &format!("decoys=@{archive}")]);
    assert_eq!(
        ranking["decoys"].as_array().unwrap().len(),
        models,
        "{}",
        ranking["rejected"]
    );
    assert_eq!(
        ranking,
        curl(
            &server,
            "/v1/rank",
            &["--data-binary", &format!("@{archive}")]
        )
    );
    assert_eq!(
        ranking,
        server
            .folder
            .text(&format!("rank {archive} --format json"))
            .parse::<Value>()
            .unwrap()
    );
}

#[test]
#[ignore = "needs ../shared"]
fn a_ranker_trained_here_scores_as_the_commands_does_also_after_a_restart() {
    let mut server = with_shared_data();
    let tar = Command::new("tar")
        .args(["-chf", "train.tar", "-C", "shared/decoys", "train"])
        .current_dir(server.folder.path(""))
        .status();
    assert!(tar.unwrap().success());
    server
        .folder
        .text("train shared/decoys/train --from physics -o ours.json");
    curl(
        &server,
        "/v1/rankers?name=ours&from=physics",
        &["-F", "targets=@train.tar"],
    );
    let expected: Value = server
        .folder
        .text("rank shared/decoys/as-found/T0967.tar.gz --ranker ours.json --format json")
        .parse()
        .unwrap();
    for _ in 0..2 {
        let ranking = curl(
            &server,
            "/v1/rank?ranker=ours",
            &["-F", "decoys=@shared/decoys/as-found/T0967.tar.gz"],
        );
        assert_eq!(ranking["decoys"], expected["decoys"]);
        server.restart_after("KILL");
    }
}

#[test]
#[ignore = "needs ../shared"]
fn a_stored_pka_model_predicts_as_the_command_does_also_after_a_restart() {
    let mut server = with_shared_data();
    let table = "shared/pka/tables/pkad-gappy.csv";
    for estimator in ["bic", "default"] {
        server.folder.text(&format!(
            "pka fit {table} --estimator {estimator} -o model.json"
        ));
        let expected: Value = server
            .folder
            .text(&format!("pka predict model.json {table} --format json"))
            .parse()
            .unwrap();
        let body = ["--data-binary", &format!("@{table}")];
        curl(
            &server,
            &format!("/v1/pka/models?name={estimator}&estimator={estimator}"),
            &body,
        );
        server.restart_after("KILL");
        assert_eq!(
            curl(
                &server,
                &format!("/v1/pka/models/{estimator}/predict"),
                &body
            )["predictions"],
            expected["predictions"]
        );
    }
}
