//! Which structure a predictor's file describes, going by all the paths.

use std::io::Write;

use super::inputs::propka;
use crate::harness::*;

/// PROPKA's and pKAI's files for ten aspartates, numbered from `first`.
fn outputs(first: usize) -> [String; 2] {
    let rows: Vec<String> = (first..first + 10)
        .map(|number| format!("ASP{number:>4} A     3.10"))
        .collect();
    [
        propka(&Vec::from_iter(rows.iter().map(String::as_str))),
        (first..first + 10)
            .map(|number| format!("A  {number} ASP  3.20\n"))
            .collect(),
    ]
}

/// The first row of each structure. A file is PROPKA's if its name says so, and of a second
/// protein if its path has `1ubq`.
fn firsts(paths: &str, arguments: &str) -> Vec<String> {
    let here = Workspace::new();
    for path in paths.split(' ') {
        let first = if path.contains("1ubq") { 100 } else { 1 };
        here.write(path, &outputs(first)[usize::from(!path.ends_with(".pka"))]);
    }
    here.write("runs/README.txt", "Run on Monday, by hand, twice\n");
    let text = here.text(&format!(
        "pka table {}",
        if arguments.is_empty() {
            paths
        } else {
            arguments
        }
    ));
    text.lines()
        .skip(1)
        .step_by(10)
        .map(str::to_owned)
        .collect()
}

#[test]
fn folders_may_stand_for_programs_or_for_structures() {
    assert_eq!(
        firsts("propka/4lzt.pka pkai/4lzt.txt", ""),
        ["A:1,ASP,,3.1,3.2"]
    );
    assert_eq!(
        firsts("first/4lzt.pka second/4lzt.txt", ""),
        ["A:1,ASP,,3.1,3.2"]
    );
    for paths in [
        "propka/4lzt.pka propka/1ubq.pka pkai/4lzt.txt pkai/1ubq.txt",
        "4lzt/propka/in.pka 1ubq/propka/in.pka 4lzt/pkai/out.txt 1ubq/pkai/out.txt",
        "4lzt.pka 1ubq.pka 4lzt_pkai.txt pkai-1ubq.txt",
        "a/4lzt.pka a/1ubq.pka b/4lzt.txt b/1ubq.txt",
    ] {
        assert_eq!(
            firsts(paths, ""),
            ["4lzt:A:1,ASP,,3.1,3.2", "1ubq:A:100,ASP,,3.1,3.2"],
            "{paths}"
        );
    }
    assert_eq!(
        firsts("4lzt.pka 1ubq.txt", ""),
        ["4lzt:A:1,ASP,,3.1,", "1ubq:A:100,ASP,,,3.2"]
    );
    assert_eq!(
        firsts("pkai/4lzt.txt pkai+/4lzt.txt", ""),
        ["A:1,ASP,,3.2,3.2"]
    );
}

#[test]
fn folders_that_could_be_either_are_asked_about() {
    let here = Workspace::with("wt/a.pka", &outputs(1)[0]);
    here.write("new/b.txt", &outputs(1)[1]);
    here.refuses_naming(
        "pka table wt/a.pka new/b.txt",
        1,
        &["new, wt", "`structure`"],
    );
    assert!(
        here.text("pka table wt/a.pka new/b.txt --structure wt")
            .contains("wt:A:1,ASP,,3.1,3.2")
    );
}

#[test]
fn a_folder_or_a_gzip_file_gives_its_contents() {
    assert_eq!(
        firsts("runs/propka/4lzt.pka runs/pkai/4lzt.txt", "runs"),
        ["A:1,ASP,,3.2,3.1"]
    );
    let mut packed = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packed.write_all(outputs(1)[0].as_bytes()).unwrap();
    let here = Workspace::with("a.pka.gz", packed.finish().unwrap());
    assert!(here.text("pka table a.pka.gz").contains("\nA:1,ASP,,3.1\n"));
}
