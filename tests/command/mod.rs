//! What `-o` and standard error do, in every command.

use std::io::Read;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::ExitStatusExt;
use std::process::Stdio;

use sqlx::ConnectOptions;
use sqlx::sqlite::SqliteConnectOptions;

use crate::harness::*;

const MODEL: &str = "@/crambin/native.pdb";
const TABLE: &str = "%/examples/pka/table.csv";

fn names_in(here: &Workspace, folder: &str) -> usize {
    std::fs::read_dir(here.path(folder)).unwrap().count()
}

#[test]
fn a_files_name_sets_its_format_unless_the_flag_does() {
    let here = Workspace::new();
    for (command, name, format) in [
        (format!("rank {MODEL}"), "r.json", "json"),
        (format!("rank {MODEL}"), "r.TSV", "tsv"),
        (format!("rank {MODEL}"), "r.sc", "rosetta"),
        (format!("rank {MODEL}"), "r.txt", "table"),
        ("merge r.json".into(), "all.tsv", "tsv"),
        (format!("pack {MODEL}"), "p.json", "json"),
        (format!("annotate {MODEL}"), "q.mmcif", "cif"),
        ("evaluate @ --ranker physics".into(), "e.json", "json"),
        (format!("pka table {TABLE}"), "t.json", "json"),
    ] {
        here.text(&format!("{command} -o {name}"));
        assert_eq!(
            here.read(name),
            here.text(&format!("{command} --format {format}")),
            "{name}"
        );
    }
    here.text(&format!("rank {MODEL} --format tsv -o r.json"));
    assert_eq!(here.read("r.json"), here.read("r.TSV"));
}

#[test]
fn a_model_files_name_leaves_the_summary_a_table() {
    let summary = Workspace::new().text(&format!("pka fit {TABLE} -o model.json"));
    assert!(summary.contains("coefficient") && !summary.starts_with('{'));
}

#[test]
fn a_name_that_ends_in_gz_is_compressed() {
    let here = Workspace::new();
    here.text(&format!("annotate {MODEL} -o q.cif.gz"));
    let (file, mut text) = (
        std::fs::File::open(here.path("q.cif.gz")).unwrap(),
        String::new(),
    );
    flate2::read::GzDecoder::new(file)
        .read_to_string(&mut text)
        .unwrap();
    assert_eq!(text, here.text(&format!("annotate {MODEL} --format cif")));
}

#[test]
fn an_output_that_cannot_be_written_is_refused_before_the_input_is_read() {
    let here = Workspace::with("folder/file", "");
    here.refuses("rank absent.pdb -o nowhere/r.tsv", 1, "nowhere/r.tsv");
    here.refuses("train absent -o nowhere/ours.json", 1, "nowhere/ours.json");
    here.refuses("pka fit absent.csv -o folder", 1, "folder: is a directory");
    here.refuses("rank absent.pdb -o r.pdb", 2, "does not come as pdb");
    here.refuses("pka table absent.csv -o t.xlsx", 2, "no .xlsx file");
    here.refuses("rank absent.pdb -o r.tsv.zst", 2, ".gz compresses");
    assert_eq!(names_in(&here, ""), 1);
}

#[test]
fn a_replaced_file_keeps_its_mode() {
    let here = Workspace::with("r.tsv", "old");
    for mode in [0o600, 0o664] {
        std::fs::set_permissions(here.path("r.tsv"), PermissionsExt::from_mode(mode)).unwrap();
        here.text(&format!("rank {MODEL} -o r.tsv"));
        assert_eq!(
            here.path("r.tsv").metadata().unwrap().permissions().mode() & 0o777,
            mode
        );
    }
    assert!(here.read("r.tsv").starts_with("rank\t"));
}

#[test]
fn a_closed_standard_error_loses_no_output() {
    let here = Workspace::with("models/a.pdb", ubiquitin());
    here.write("models/b.pdb", "no atoms");
    let run = |line| {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        here.command(line).stderr(writer).output().unwrap()
    };
    let ranked = run("rank models --format tsv");
    assert!(ranked.status.success());
    assert_eq!(
        ranked.stdout,
        here.text("rank models --format tsv").as_bytes()
    );
    assert_eq!(run("rank models/b.pdb").status.code(), Some(1));
}

#[test]
fn an_interrupted_command_leaves_no_draft() {
    let here = Workspace::with("out/copy.db", "old");
    // While the database is locked, the backup waits with its draft begun.
    let runtime = tokio::runtime::Builder::new_current_thread()
        .build()
        .unwrap();
    let options = SqliteConnectOptions::new()
        .filename(here.path("locked.db"))
        .create_if_missing(true);
    let mut holder = runtime.block_on(options.connect()).unwrap();
    runtime
        .block_on(sqlx::query("BEGIN EXCLUSIVE").execute(&mut holder))
        .unwrap();
    let mut backup = here.command("backup --database locked.db -o out/copy.db");
    let mut backup = backup.stderr(Stdio::null()).spawn().unwrap();
    until(|| names_in(&here, "out") > 1);
    send_signal(&backup, "INT");
    assert_eq!(backup.wait().unwrap().signal(), Some(2));
    assert_eq!(
        (names_in(&here, "out"), here.read("out/copy.db")),
        (1, "old".into())
    );
}
