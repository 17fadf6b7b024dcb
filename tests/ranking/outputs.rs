//! Files that other programs read: tables, CASP's format, merged shards and structures.

use crate::harness::*;

#[test]
fn a_name_that_looks_like_a_formula_stays_text() {
    let here = Workspace::new();
    here.write("=cmd()\t1.pdb", ubiquitin());
    let text = here.text("rank . --format tsv");
    let rows: Vec<Vec<&str>> = text
        .lines()
        .map(|line| line.split('\t').collect())
        .collect();
    assert_eq!(
        (rows[0].len(), rows[1][1]),
        (rows[1].len(), "'=cmd() 1.pdb")
    );
}

#[test]
fn casp_has_a_quality_for_each_model_and_an_error_for_each_residue() {
    let here = Workspace::new();
    here.write("short", keep(&ubiquitin(), |k| k > 2));
    let text =
        here.text("rank short @/ubiquitin/models/model_3.pdb --format casp --target T1 --residues");
    assert!(text.starts_with("PFRMAT QA\nTARGET T1\n") && text.ends_with("END\n"));
    let words: Vec<&str> = text
        .split("QMODE 2")
        .nth(1)
        .unwrap()
        .split_whitespace()
        .collect();
    assert_eq!(
        (words.len(), words[0], &words[2..4]),
        (2 * 78 + 1, "short", &["X", "X"][..])
    );
    assert!((0.5..1.0).contains(&words[1].parse::<f64>().unwrap()));
}

#[test]
fn casp_gives_an_assembly_an_interface_score_and_its_interfaces_residues() {
    let (here, line) = (Workspace::new(), "rank %/examples/complex/protease/models");
    let plain = here.text(&format!("{line} --ranker physics --residues --format casp"));
    let rows = plain.split_once("QMODE 1\n").unwrap().1;
    assert_eq!(rows.lines().filter(|row| row.ends_with(" X")).count(), 5);

    // The layout is checked on numbers of its own, whatever the built-in rankers predict.
    let mut ranking = here.json(&format!("{line} --residues"));
    let decoys = ranking["decoys"].as_array_mut().unwrap();
    decoys.truncate(1);
    (decoys[0]["quality"], decoys[0]["interface_quality"]) = (0.8.into(), 0.4.into());
    for (k, residue) in decoys[0]["residues"]
        .as_array_mut()
        .unwrap()
        .iter_mut()
        .enumerate()
    {
        residue["interface_quality"] = [2, 100].contains(&k).then_some(0.4).into();
    }
    let name = decoys[0]["name"].as_str().unwrap().to_owned();
    let text = here
        .write("one.json", ranking.to_string())
        .text("merge one.json --format casp");
    let expected = format!("QMODE 2\n{name} 0.6000 0.4000 A3:0.40 B2:0.40\nEND\n");
    assert!(text.ends_with(&expected), "{text}");
}

#[test]
fn a_score_file_has_rosettas_layout() {
    let text = Workspace::new().text("rank @/crambin --format rosetta");
    let rows: Vec<Vec<&str>> = text
        .lines()
        .skip(1)
        .map(|line| line.split_whitespace().collect())
        .collect();
    assert_eq!(
        (rows.len(), rows[0][1], rows[0].last()),
        (7, "total_score", Some(&"description"))
    );
    assert!(
        rows.iter()
            .all(|row| row[0] == "SCORE:" && row.len() == rows[0].len())
    );
}

#[test]
fn merged_shards_equal_one_run() {
    let here = Workspace::new();
    here.write("a/m.pdb", ubiquitin())
        .write("b/m.pdb", example("ubiquitin/models/model_2.pdb"))
        .write("c/m.pdb", "");
    let whole = here.json("rank a b c @/ubiquitin/models");
    for (k, part) in ["c", "b @/ubiquitin/models", "a"].iter().enumerate() {
        here.text(&format!(
            "rank {part} --shard --sequence {} --format json -o {k}.json",
            whole["sequence"].as_str().unwrap()
        ));
    }
    assert_eq!(here.json("merge 0.json 1.json 2.json"), whole);
    here.refuses("merge 1.json 1.json", 1, "also in");
    for (line, cause) in [
        ("rank a --ranker physics", "its ranker"),
        ("rank @/crambin", "target sequence"),
        ("rank a --confidence ignore", "`confidence`"),
        ("rank a --pool", "`pool`"),
    ] {
        here.text(&format!("{line} --format json -o other.json"));
        here.refuses("merge 1.json other.json", 1, cause);
    }
}

#[test]
fn the_parts_of_a_pool_add_up_to_it() {
    let here = Workspace::new();
    here.write("bad.pdb", "")
        .write("bad.zip", "PK\x03\x04")
        .write("short", keep(&ubiquitin(), |k| k > 9));
    let pool = "@/ubiquitin short bad.pdb bad.zip";
    here.text(&format!("sequence {pool} -o target.fasta"));
    for k in 1..=4 {
        here.text(&format!(
            "rank {pool} --part {k}/4 --sequence target.fasta --format json -o {k}.json"
        ));
    }
    assert_eq!(
        here.json("merge 4.json 2.json 1.json 3.json"),
        here.json(&format!("rank {pool}"))
    );
    here.refuses("merge 1.json 3.json 4.json", 1, "lack part 2/4");
    here.text("merge 1.json 3.json --shard -o odd.json");
    here.refuses("merge odd.json 2.json", 1, "lack part 4/4");
    here.text("merge odd.json 2.json 4.json");
}

#[test]
fn packing_keeps_the_backbone_with_its_names_and_numbers() {
    let here = Workspace::new();
    let given = edit(&ubiquitin(), |line, number| {
        Some(splice(line, 21, &format!("Q{:4}C", number - 20)))
    });
    here.write("in.pdb", &given).text("pack in.pdb -o out.pdb");
    let packed = std::fs::read_to_string(here.path("out.pdb")).unwrap();
    let main_chain = edit(&packed, |line, _| {
        ["N", "CA", "C", "O"]
            .contains(&line[12..16].trim())
            .then(|| line[12..54].to_owned())
    });
    assert_eq!(
        main_chain,
        edit(&given, |line, _| Some(line[12..54].to_owned()))
    );
    assert_eq!(packed.matches("ATOM").count(), 601);
    // Ubiquitin's core: Phe 45 is trans and Val 26 is trans, in every crystal.
    let residues = &here.json("pack in.pdb")["residues"];
    for k in [44, 25] {
        assert!(
            number(&residues[k]["chi"][0]).abs() > 150.0
                && number(&residues[k]["probability"]) > 0.6,
            "{}",
            residues[k]
        );
    }
    here.text("pack in.pdb -o out.cif");
    assert!(
        std::fs::read_to_string(here.path("out.cif"))
            .unwrap()
            .starts_with("data_")
    );
}

#[test]
fn annotating_puts_each_residues_quality_in_its_b_factors() {
    let here = Workspace::new();
    let residues =
        &here.json("rank @/ubiquitin/models/model_1.pdb --residues")["decoys"][0]["residues"];
    let text = here.text("annotate @/ubiquitin --model model_1.pdb");
    let checked = edit(&text, |line, k| {
        ((line[60..66].trim().parse::<f64>().unwrap()
            - 100.0 * number(&residues[k as usize - 1]["quality"]))
        .abs()
            < 0.006)
            .then(|| line[..60].to_owned())
    });
    assert_eq!(
        checked,
        edit(&example("ubiquitin/models/model_1.pdb"), |line, _| Some(
            line[..60].to_owned()
        ))
    );
    here.refuses("annotate @/ubiquitin", 1, "holds 6 models");
}
