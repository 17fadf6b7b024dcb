//! Files whose models, residues or ends are not where they first seem.

use marginal::ranking::{RankOptions, Ranker, rank_models};
use marginal::structure::Model;
use marginal::{Limits, Progress};

use super::archives::names;
use crate::harness::*;

#[test]
fn binary_cif_scores_as_its_text_does() {
    let ranking =
        Workspace::new().json("rank %/fuzz/seeds/structure/crambin.bcif @/crambin/native.pdb");
    let [a, b] = [0, 1].map(|k| &ranking["decoys"][k]);
    assert_eq!(
        (&a["score"], &a["fingerprint"]),
        (&b["score"], &b["fingerprint"])
    );
}

#[test]
fn end_parts_frames_but_not_the_chains_of_a_complex() {
    let (here, whole) = (Workspace::new(), ubiquitin());
    let (all, later) = (keep(&whole, |_| true), keep(&whole, |k| k > 3));
    for (pieces, models, length) in [
        ([&all, &later], 2, 76),
        ([&later, &all], 2, 76),
        ([&all, &shifted(&all, "B", TOUCHING)], 1, 152),
        ([&keep(&all, |k| k <= 30), &keep(&all, |k| k > 30)], 1, 76),
    ] {
        here.write("in.pdb", format!("{}END\n{}END\n", pieces[0], pieces[1]));
        let decoys = &here.json("rank in.pdb --ranker physics")["decoys"];
        assert_eq!(
            (items(decoys).len(), &decoys[0]["length"]),
            (models, &length.into())
        );
    }
}

#[test]
fn an_assemblys_models_are_one_structure_and_an_ensembles_are_not() {
    let (here, first) = (Workspace::new(), keep(&ubiquitin(), |_| true));
    let both = |second: &str| format!("MODEL 1\n{first}ENDMDL\nMODEL 2\n{second}ENDMDL\n");
    let assembly = both(&shifted(&first, "A", TOUCHING));
    here.write("1abc.pdb1", &assembly)
        .write(
            "crystal.pdb",
            format!("EXPDTA    X-RAY DIFFRACTION\n{assembly}"),
        )
        .write("poses.pdb", &assembly)
        .write(
            "2abc.pdb1",
            both(&keep(&example("ubiquitin/models/model_1.pdb"), |_| true)),
        );
    for (file, models, chains) in [
        ("1abc.pdb1", 1, 2),
        ("crystal.pdb", 1, 2),
        ("poses.pdb", 2, 1),
        ("2abc.pdb1", 2, 1),
    ] {
        let decoys = &here.json(&format!("rank {file} --ranker physics"))["decoys"];
        assert_eq!(
            (items(decoys).len(), &decoys[0]["chains"]),
            (models, &chains.into()),
            "{file}"
        );
    }
    here.write(
        "apart.pdb",
        first.clone() + &shifted(&first, "B", [90.0, 0.0, 0.0]),
    );
    let ranking = here.json("rank apart.pdb --native 1abc.pdb1 --ranker physics");
    assert_eq!(ranking["decoys"][0]["gdt_ts"], 0.5);
}

#[test]
fn atoms_named_after_a_charmm_patch_stay_in_their_residue() {
    let patched = edit(&ubiquitin(), |line, number| {
        Some(match (number, line[12..16].trim()) {
            (1, "N" | "CA") => splice(line, 17, "NTER"),
            (76, "C" | "O") => splice(line, 17, "CTER"),
            (21, "N") => splice(line, 17, "ASPP"),
            _ => line.to_owned(),
        })
    });
    let ranking = Workspace::with("in.pqr", patched).json("rank in.pqr --ranker physics");
    assert_eq!(ranking["decoys"][0]["length"], 76);
}

#[test]
fn a_file_that_is_cut_anywhere_in_a_line_is_noted_or_rejected() {
    let (here, text) = (Workspace::new(), ubiquitin());
    let width = text.find('\n').unwrap() + 1;
    for cut in 1..width - 1 {
        here.write(&format!("{cut}.pdb"), &text[..100 * width + cut]);
    }
    here.write("open.pdb", format!("MODEL 1\n{}", &text[..100 * width]));
    here.write("whole.pdb", text[..100 * width].trim_end());
    let ranking = here.json("rank . --ranker physics");
    assert!(
        items(&ranking["rejected"])
            .iter()
            .all(|reject| reject["kind"] == "truncated")
    );
    for decoy in items(&ranking["decoys"]) {
        let is_noted = items(&decoy["note_kinds"]).contains(&"truncated".into());
        assert_eq!(is_noted, decoy["name"] != "whole.pdb", "{}", decoy["name"]);
    }
}

#[test]
fn a_backbone_in_memory_ranks_as_its_file_does() {
    let from_file = Workspace::new().json("rank @/ubiquitin/native.pdb");
    let points: Vec<[f64; 3]> = keep(&ubiquitin(), |_| true).lines().map(position).collect();
    let sequence = from_file["sequence"].as_str().unwrap();
    let model = Model::from_backbone("design", sequence, &points).unwrap();
    let (ranker, options) = (Ranker::built_in("default").unwrap(), RankOptions::default());
    let (limits, progress) = (Limits::default(), Progress::default());
    let ranking = rank_models(
        vec![model],
        None,
        None,
        &ranker,
        &options,
        &limits,
        &progress,
    );
    let ranking = serde_json::json!(ranking.unwrap());
    assert_eq!(names(&ranking["decoys"]), ["design"]);
    assert_eq!(
        ranking["decoys"][0]["score"],
        from_file["decoys"][0]["score"]
    );
    let error = Model::from_backbone("design", sequence, &points[1..]).unwrap_err();
    assert!(error.to_string().contains("303 atoms for 76 residues"));
}
