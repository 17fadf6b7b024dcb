//! Structure files as programs and people save them, and those that cannot be used.

use crate::harness::*;

#[test]
fn every_way_to_save_a_model_gives_one_score() {
    let (here, plain) = (Workspace::new(), ubiquitin());
    let cif = here.text("pack @/ubiquitin/native.pdb --format cif");
    let each = |change: &dyn Fn(&str, i32) -> String| {
        edit(&plain, |line, number| Some(change(line, number)))
    };
    let water = "HETATM 9999  O   HOH A****      10.000  10.000  10.000  1.00  0.00           O\n";
    let forms = [
        plain.clone(),
        plain.replace('\n', "\r\n"),
        plain.replace('\n', "\r"),
        plain.replace('\n', "\n\n"),
        plain.to_lowercase(),
        format!("\u{feff}My best model\nPFRMAT TS\nTARGET T1\nMODEL 1\nPARENT N/A\n{plain}"),
        plain
            .replace("HIS", "HSE")
            .replace("MET A", "NMETA")
            .replace("LYS", "LYN")
            .replace("O   GLY A  76", "OT1 GLY A  76"),
        each(&|line, _| line[..54].to_owned()),
        each(&|line, _| format!("    {line}")),
        each(&|line, _| line.split_whitespace().collect::<Vec<_>>().join("\t")),
        each(&|line, number| {
            if number == 1 {
                splice(&splice(line, 0, "HETATM"), 17, "MSE")
            } else {
                line.to_owned()
            }
        }) + water,
        each(&|line, number| {
            splice(
                line,
                22,
                &format!("{:4}{}", number / 2 - 9, ["A", "B"][number as usize % 2]),
            )
        }),
        each(&|line, _| {
            splice(&splice(line, 16, "A"), 30, "   1.000   2.000   3.000  0.30")
                + "\n"
                + &splice(&splice(line, 16, "B"), 54, "  0.70")
        }),
        cif.replace("_atom_site.Cartn", "_ATOM_SITE.CARTN")
            .replace(" CA ", " \"CA\"\n"),
        cif,
        plain.replace(' ', "\u{a0}"),
    ];
    for (k, form) in forms.iter().enumerate() {
        here.write(&format!("{k}.pdb"), form);
    }
    here.write(
        "wide.pdb",
        format!("\u{feff}{plain}")
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect::<Vec<u8>>(),
    );
    let ranking = here.json("rank . --ranker physics");
    assert_eq!(
        items(&ranking["decoys"]).len(),
        forms.len() + 1,
        "{}",
        ranking["rejected"]
    );
    for decoy in items(&ranking["decoys"]) {
        assert!(
            (number(&decoy["score"]) - number(&named(&ranking["decoys"], "0.pdb")["score"])).abs()
                < 1e-3,
            "{}",
            decoy["name"]
        );
    }
    assert_eq!(
        items(&named(&ranking["decoys"], "10.pdb")["notes"])[..2],
        ["A:1 MSE read as MET", "water left out: HOH"]
    );
}

#[test]
fn missing_oxygens_are_rebuilt() {
    let here = Workspace::new();
    here.write(
        "bare.pdb",
        edit(&ubiquitin(), |line, _| {
            (&line[12..16] != " O  ").then(|| line.to_owned())
        }),
    );
    let ranking = here.json("rank bare.pdb @/ubiquitin/native.pdb --ranker physics");
    let bonds = |name| number(&named(&ranking["decoys"], name)["terms"]["hydrogen_bond"]);
    assert!((bonds("bare.pdb") / bonds("native.pdb") - 1.0).abs() < 0.1);
}

#[test]
fn a_crushed_residue_is_kept_and_one_parked_at_a_point_is_not() {
    let here = Workspace::new();
    for (name, offset, length) in [("crushed.pdb", 0.09, 76), ("parked.pdb", 0.0, 75)] {
        let model = edit(&ubiquitin(), |line, _| {
            let place = match &line[12..16] {
                _ if &line[22..26] != "  30" => return Some(line.to_owned()),
                " N  " => [30.0 + 16.0 * offset, 30.0],
                " C  " => [30.0, 30.0 + offset],
                _ => [30.0, 30.0],
            };
            Some(format!(
                "{}{:8.3}{:8.3}  30.000",
                &line[..30],
                place[0],
                place[1]
            ))
        });
        let ranking = here.write(name, model).json(&format!("rank {name}"));
        assert_eq!(ranking["decoys"][0]["length"], length);
        assert!(number(&ranking["decoys"][0]["score"]).is_finite());
    }
}

#[test]
fn archives_give_their_models_and_pass_over_the_rest() {
    let (here, model) = (Workspace::new(), ubiquitin().into_bytes());
    let files: [(&str, &[u8]); 7] = [
        ("run/a.pdb", &model),
        ("run/b.pdb.gz", &gzip(&model)),
        ("run/._a.pdb", b"\0\x05"),
        ("__MACOSX/run/a.pdb", b"\0"),
        ("run/scores.json", b"{}"),
        ("run/log.txt", b"done"),
        ("run/README", b"hello"),
    ];
    here.write("a.tar", tar(&files))
        .write("a.tgz", gzip(&tar(&files)))
        .write("a.zip", zip(&files))
        .write("nested.zip", zip(&[("inner.tar.gz", &gzip(&tar(&files)))]));
    for archive in ["a.tar", "a.tgz", "a.zip", "nested.zip"] {
        let ranking = here.json(&format!("rank {archive} --ranker physics"));
        assert_eq!(
            items(&ranking["decoys"])
                .iter()
                .map(|decoy| &decoy["name"])
                .collect::<Vec<_>>(),
            ["a.pdb", "b.pdb.gz"]
        );
        assert_eq!(ranking["rejected"], serde_json::json!([]));
    }
    here.write("cut.tar", &tar(&files)[..model.len() + 3000]);
    let ranking = here.json("rank cut.tar --ranker physics");
    assert_eq!(
        (
            &ranking["decoys"][0]["name"],
            &ranking["rejected"][0]["name"]
        ),
        (&"a.pdb".into(), &"b.pdb.gz".into())
    );
}

#[test]
fn a_bad_decoy_is_rejected_with_its_line_and_the_others_are_ranked() {
    let (here, good) = (Workspace::new(), ubiquitin());
    let bad = edit(&good, |line, number| {
        Some(if number == 3 {
            splice(line, 30, "     nan")
        } else {
            line.to_owned()
        })
    });
    here.write(
        "frames.pdb",
        format!("MODEL 1\n{bad}ENDMDL\nMODEL 2\n{good}ENDMDL\n"),
    )
    .write("empty.pdb", "")
    .write("cut.pdb", &good[..1000]);
    here.write(
        "trace.pdb",
        edit(&good, |line, _| {
            (&line[12..16] == " CA ").then(|| line.to_owned())
        }),
    );
    let ranking = here.json("rank . absent.pdb");
    assert_eq!(items(&ranking["decoys"]).len(), 1);
    assert_eq!(ranking["decoys"][0]["name"], "frames.pdb#2");
    for (name, cause) in [
        ("frames.pdb#1", "line 10: the x coordinate is \"nan\""),
        ("empty.pdb", "no atoms"),
        ("cut.pdb", "line 13"),
        ("trace.pdb", "Cα-only"),
        ("absent.pdb", "cannot be read"),
    ] {
        assert!(
            named(&ranking["rejected"], name)["reason"]
                .as_str()
                .unwrap()
                .contains(cause),
            "{name}"
        );
    }
    here.refuses("rank trace.pdb", 1, "Cα-only");
    here.refuses("rank", 2, "PATH");
}

#[test]
fn each_limit_is_named_when_it_is_passed() {
    let here = Workspace::new();
    here.write("zeros.pdb.gz", gzip(&vec![0; 3 << 20])).write(
        "deep.gz",
        (0..7).fold(ubiquitin().into_bytes(), |bytes, _| gzip(&bytes)),
    );
    here.write(
        "lines.tgz",
        gzip(&tar(&[("log.json", &vec![b'\n'; 8 << 20])])),
    );
    here.refuses("rank zeros.pdb.gz", 1, "--max-line-bytes");
    here.refuses("rank deep.gz", 1, "--max-nesting");
    here.refuses(
        "rank lines.tgz --max-file-bytes 1000 --max-expansion 10",
        1,
        "--max-expansion",
    );
    for flag in [
        "--max-decoys",
        "--max-entries",
        "--max-residues",
        "--max-file-bytes",
        "--max-unpacked-bytes",
    ] {
        here.refuses(&format!("rank @/ubiquitin {flag} 3"), 1, flag);
    }
}
