//! What a score does, and does not, depend on.

use crate::harness::*;

const RANKERS: [&str; 2] = ["physics", "default"];

/// The scores of some texts, ranked together.
fn scores<const N: usize>(ranker: &str, models: [&str; N]) -> [f64; N] {
    let here = Workspace::new();
    for (k, model) in models.iter().enumerate() {
        here.write(&format!("{k}.pdb"), model);
    }
    let ranking = here.json(&format!("rank . --ranker {ranker}"));
    std::array::from_fn(|k| number(&named(&ranking["decoys"], &format!("{k}.pdb"))["score"]))
}

#[test]
fn the_native_is_first_and_the_probabilities_sum_to_one() {
    for ranker in RANKERS {
        let ranking = Workspace::new().json(&format!("rank @/ubiquitin --ranker {ranker}"));
        assert_eq!(ranking["decoys"][0]["name"], "native.pdb");
        let total: f64 = items(&ranking["decoys"])
            .iter()
            .map(|decoy| number(&decoy["probability"]))
            .sum();
        assert!((total - 1.0).abs() < 1e-9);
    }
}

#[test]
fn physics_scores_a_whole_model_by_its_free_energy() {
    let ranking = Workspace::new().json("rank @/ubiquitin --ranker physics --residues");
    for decoy in items(&ranking["decoys"]) {
        assert_eq!(decoy["score"], decoy["free_energy"]);
        let weights = [
            ("lj_attraction", 1.2),
            ("lj_repulsion", 1.5),
            ("solvation", 0.9),
            ("hydrogen_bond", 1.5),
            ("rotamer", 1.0),
        ];
        let energy: f64 = weights
            .iter()
            .map(|(term, weight)| weight * number(&decoy["terms"][term]))
            .sum();
        assert!((energy - number(&decoy["entropy"]) - number(&decoy["score"])).abs() < 1e-3);
        let shares: f64 = items(&decoy["residues"])
            .iter()
            .map(|residue| number(&residue["free_energy"]))
            .sum();
        assert!((shares - number(&decoy["score"])).abs() < 1e-3);
    }
}

#[test]
fn moving_a_model_or_stripping_its_side_chains_leaves_its_score_alone() {
    let packed = Workspace::new().text("pack @/ubiquitin/native.pdb");
    let turned = moved(&ubiquitin(), "A", |[x, y, z], _| {
        [0.6 * x - 0.8 * y + 9000.0, z - 700.0, -0.8 * x - 0.6 * y]
    });
    for ranker in RANKERS {
        let [plain, packed, turned] = scores(ranker, [&ubiquitin(), &packed, &turned]);
        assert_eq!(plain, packed);
        assert!(
            (plain - turned).abs() < 0.1,
            "{ranker}: {plain} against {turned}"
        );
    }
}

#[test]
fn the_thread_count_changes_no_digit() {
    let here = Workspace::new();
    let copy = |k: u8| {
        moved(
            &ubiquitin(),
            &char::from(b'A' + k).to_string(),
            |[x, y, z], _| [x + 24.0 * f64::from(k), y, z],
        )
    };
    here.write("large.pdb", (0..14).map(copy).collect::<String>());
    for line in [
        "rank large.pdb --residues",
        "rank large.pdb --ranker physics",
        "rank @/ubiquitin --pool",
        "train @ --from physics --fit both",
        "pack large.pdb",
    ] {
        assert_eq!(
            here.json(&format!("{line} --threads 1")),
            here.json(&format!("{line} --threads 3")),
            "{line}"
        );
    }
}

#[test]
fn a_score_does_not_depend_on_the_other_decoys() {
    let other = example("ubiquitin/models/model_1.pdb");
    assert_eq!(
        scores("default", [&ubiquitin()])[0],
        scores("default", [&ubiquitin(), &other])[0]
    );
}

#[test]
fn leaving_residues_out_or_tearing_the_chain_gains_nothing() {
    for (ranker, whole) in RANKERS.into_iter().flat_map(|ranker| {
        [
            (ranker, ubiquitin()),
            (ranker, example("ubiquitin/models/model_4.pdb")),
        ]
    }) {
        let away = |[x, y, z]: [f64; 3], number| [x + if number > 72 { 30.0 } else { 0.0 }, y, z];
        let torn = moved(&whole, "A", away);
        let renamed = edit(&torn, |line, number| {
            Some(splice(line, 21, if number > 72 { "B" } else { "A" }))
        });
        let found = scores(
            ranker,
            [
                &whole,
                &keep(&whole, |k| k < 76),
                &keep(&whole, |k| k < 71),
                &keep(&whole, |k| !(30..34).contains(&k)),
                &torn,
                &renamed,
            ],
        );
        assert!(
            found[1..].iter().all(|&score| score > found[0]),
            "{ranker}: {found:?}"
        );
    }
}

#[test]
fn a_given_sequence_sets_the_coverage() {
    let here = Workspace::new();
    let sequence = here.json("rank @/ubiquitin/native.pdb")["sequence"]
        .as_str()
        .unwrap()
        .to_owned();
    here.write("short.pdb", keep(&ubiquitin(), |k| k <= 57))
        .write(
            "target.fasta",
            format!(">ubiquitin\r\n{}\r\n", sequence.to_lowercase()),
        );
    assert_eq!(here.json("rank short.pdb")["decoys"][0]["coverage"], 1.0);
    assert_eq!(
        here.json("rank short.pdb --sequence target.fasta")["decoys"][0]["coverage"],
        0.75
    );
    here.write(
        "dimer.pdb",
        ubiquitin() + &moved(&ubiquitin(), "B", |[x, y, z], _| [x + 40.0, y, z]),
    );
    assert_eq!(
        here.json(&format!("rank dimer.pdb --sequence {sequence}"))["decoys"][0]["length"],
        152
    );
}

#[test]
fn another_protein_is_rejected_unless_mixed() {
    let here = Workspace::new();
    let ranking = here.json("rank @/ubiquitin @/crambin/native.pdb");
    assert!(
        named(&ranking["rejected"], "crambin/native.pdb")["reason"]
            .as_str()
            .unwrap()
            .contains("other protein")
    );
    let mixed = here.json("rank @/ubiquitin/models/model_1.pdb @/ubiquitin/native.pdb @/crambin/native.pdb --mixed --ranker physics");
    assert_eq!(mixed["decoys"][2]["name"], "model_1.pdb");
    assert!(number(&mixed["decoys"][0]["score"]).abs() < 1.5);
}

#[test]
fn near_copies_of_a_poor_model_do_not_outvote_a_better_one() {
    let here = Workspace::new();
    let poor = example("ubiquitin/models/model_1.pdb");
    for k in 0..80 {
        here.write(
            &format!("copy{k}.pdb"),
            moved(&poor, "A", |[x, y, z], number| {
                [
                    x + 0.4 * (f64::from(k + 1) * 0.003 * f64::from(number) + f64::from(k)).sin(),
                    y,
                    z,
                ]
            }),
        );
    }
    let ranking = here.json("rank . @/ubiquitin/models/model_2.pdb --pool");
    assert_eq!(ranking["decoys"][0]["name"], "model_2.pdb");
}

#[test]
fn a_native_is_matched_by_sequence_whatever_its_numbers_and_chains() {
    let here = Workspace::new();
    let second = moved(
        &example("ubiquitin/models/model_2.pdb"),
        "B",
        |[x, y, z], _| [y + 40.0, z, x],
    );
    let renamed = |text: &str, chain| {
        edit(text, |line, number| {
            Some(splice(line, 21, &format!("{chain}{:4}", number + 100)))
        })
    };
    here.write("model.pdb", ubiquitin() + &second).write(
        "swapped.pdb",
        renamed(&second, 'X') + &renamed(&keep(&ubiquitin(), |k| k > 3), 'Y'),
    );
    let decoy = &here.json("rank model.pdb --native swapped.pdb")["decoys"][0];
    assert!(
        number(&decoy["rmsd"]) < 1e-3 && decoy["gdt_ts"] == 1.0 && decoy["lddt"] == 1.0,
        "{decoy}"
    );
    here.write("half.pdb", keep(&ubiquitin(), |k| k <= 38));
    assert_eq!(
        here.json("rank half.pdb --native @/ubiquitin/native.pdb")["decoys"][0]["gdt_ts"],
        0.5
    );
    here.refuses(
        "rank model.pdb --native @/crambin/native.pdb",
        1,
        "other protein",
    );
}
