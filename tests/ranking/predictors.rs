//! Predictors' folders: each model with its own confidence.

use serde_json::{Value, json};

use crate::harness::*;

/// Of two ubiquitins.
const SIDE: usize = 152;

fn predicted(model: &str) -> String {
    let chain = example(&format!("ubiquitin/{model}.pdb"));
    with_b_factors(&dimer(&chain), |_, number| plddt(number))
}

/// Between the chains, only the first residue is placed, and only against forty.
fn pae(side: usize) -> Vec<Vec<f32>> {
    let error = |i, j| {
        if i == 0 && (76..116).contains(&j) {
            2.0
        } else {
            20.0
        }
    };
    (0..side)
        .map(|i| (0..side).map(|j| error(i, j)).collect())
        .collect()
}

fn ipsae() -> f64 {
    1.0 / (1.0 + (2.0 / (1.24 * 25_f64.cbrt() - 1.8)).powi(2))
}

fn npz(arrays: &[(&str, &str, &[f32])]) -> Vec<u8> {
    let npy = |shape: &str, values: &[f32]| {
        let header = format!("{{'descr': '<f4', 'fortran_order': False, 'shape': ({shape}), }}\n");
        let mut bytes = [
            b"\x93NUMPY\x01\x00",
            &[header.len() as u8, 0][..],
            header.as_bytes(),
        ]
        .concat();
        bytes.extend(values.iter().flat_map(|value| value.to_le_bytes()));
        bytes
    };
    let files: Vec<_> = arrays
        .iter()
        .map(|&(name, shape, values)| (name, npy(shape, values)))
        .collect();
    zip(&files
        .iter()
        .map(|(name, bytes)| (*name, &bytes[..]))
        .collect::<Vec<_>>())
}

fn confidence(text: &str) -> Value {
    Workspace::with("in.pdb", text).json("rank in.pdb --ranker physics")["decoys"][0]["confidence"]
        .clone()
}

#[test]
fn a_b_factor_column_is_plddt_only_when_it_is_one() {
    let column = |value: &dyn Fn(&str, i32) -> f64| with_b_factors(&ubiquitin(), value);
    let mean = (1..=76).map(plddt).sum::<f64>() / 7600.0;
    for scale in [1.0, 0.01] {
        let found = confidence(&column(&|_, k| scale * plddt(k)));
        assert!((number(&found["plddt"]) - mean).abs() < 1e-4);
    }
    let predicted = column(&|_, k| plddt(k));
    let annotated = |format: &str| {
        Workspace::with("in.pdb", &predicted).text(&format!("annotate in.pdb --format {format}"))
    };
    for other in [
        column(&|line, k| 115.0 - plddt(k) + position(line)[0].fract()),
        column(&|_, k| (100.0 - plddt(k)) / 10.0),
        column(&|_, k| (100.0 - plddt(k)) / 60.0 + 0.1),
        column(&|_, _| 90.0),
        format!("EXPDTA    X-RAY DIFFRACTION\n{predicted}"),
        annotated("pdb"),
        annotated("cif"),
    ] {
        assert_eq!(confidence(&other), Value::Null, "{}", &other[..200]);
    }
}

#[test]
fn each_predictors_files_are_paired_with_its_model() {
    let summary = json!({"ptm": 0.8, "iptm": 0.7}).to_string().into_bytes();
    let full = json!({"pae": pae(SIDE)}).to_string().into_bytes();
    let both = json!({"ptm": 0.8, "iptm": 0.7, "pae": pae(SIDE)})
        .to_string()
        .into_bytes();
    let matrix = npz(&[("pae.npy", "152, 152", &pae(SIDE).concat())]);
    let scores = npz(&[("ptm.npy", "1,", &[0.8]), ("iptm.npy", "1,", &[0.7])]);
    type Files<'a> = &'a [(&'a str, &'a [u8])];
    let layouts: [(&str, Files); 5] = [
        (
            "seed-1/model.cif",
            &[
                ("seed-1/summary_confidences.json", &summary),
                ("seed-1/confidences.json", &full),
            ],
        ),
        (
            "fold_x_model_2.cif",
            &[
                ("fold_x_summary_confidences_2.json", &summary),
                ("fold_x_full_data_2.json.gz", &gzip(&full)),
            ],
        ),
        (
            "x_unrelaxed_rank_001_model_3.pdb",
            &[("x_scores_rank_001_model_3.json", &both)],
        ),
        (
            "x_model_0.cif",
            &[
                ("confidence_x_model_0.json", &summary),
                ("pae_x_model_0.npz", &matrix),
            ],
        ),
        (
            "pred.model_idx_1.cif",
            &[
                ("scores.model_idx_1.npz", &scores),
                ("pae.model_idx_1.npz", &matrix),
            ],
        ),
    ];
    let (model, other) = (predicted("native"), predicted("models/model_2"));
    for (name, beside) in layouts {
        let files = [
            beside,
            &[(name, model.as_bytes()), ("other.pdb", other.as_bytes())],
        ]
        .concat();
        let here = Workspace::with("run.tgz", gzip(&tar(&files)));
        files
            .iter()
            .for_each(|(name, bytes)| _ = here.write(&format!("run/{name}"), bytes));
        let ranking = here.json("rank run --ranker physics");
        assert_eq!(ranking, here.json("rank run.tgz --ranker physics"));
        assert_eq!(ranking["rejected"], json!([]));
        let found = &named(&ranking["decoys"], name.rsplit('/').next().unwrap())["confidence"];
        assert_eq!(
            (&found["ptm"], &found["iptm"]),
            (&json!(0.8), &json!(0.7)),
            "{name}"
        );
        assert!((number(&found["ipsae"]) - ipsae()).abs() < 1e-5, "{name}");
        assert_eq!(
            named(&ranking["decoys"], "other.pdb")["confidence"]["ptm"],
            Value::Null
        );
    }
}

#[test]
fn alphafold_2s_ranked_files_are_traced_to_their_models_and_count_once() {
    let order =
        json!({"iptm+ptm": {"model_1": 0.5, "model_2": 0.9}, "order": ["model_2", "model_1"]});
    let here = Workspace::with("ranking_debug.json", order.to_string());
    here.write(
        "pae_model_2.json",
        json!([{"predicted_aligned_error": pae(SIDE)}]).to_string(),
    )
    .write("relaxed_model_1.pdb", predicted("models/model_2"))
    .write("relaxed_model_2.pdb", predicted("native"))
    .write("ranked_0.pdb", predicted("native"));
    let decoys = &here.json("rank .")["decoys"];
    let copy = named(decoys, "ranked_0.pdb");
    assert_eq!(
        (&copy["probability"], &copy["copy_of"]),
        (&json!(0.0), &json!("relaxed_model_2.pdb"))
    );
    assert_eq!(copy["confidence"]["ranking_score"], 0.9);
    assert!((number(&copy["confidence"]["ipsae"]) - ipsae()).abs() < 1e-5);
    let total: f64 = items(decoys)
        .iter()
        .map(|decoy| number(&decoy["probability"]))
        .sum();
    assert!((total - 1.0).abs() < 1e-9);
}

#[test]
fn a_ligands_atoms_take_rows_of_the_pae() {
    let ligand = hetatm("C1", "LIG", 1, [0.0; 3]) + &hetatm("C2", "LIG", 1, [1.5, 0.0, 0.0]);
    let mut matrix = vec![vec![1.0; SIDE + 2]; 2];
    matrix.extend(
        pae(SIDE)
            .into_iter()
            .map(|row| [vec![1.0; 2], row].concat()),
    );
    let here = Workspace::with("model.pdb", ligand + &predicted("native"));
    here.write("confidences.json", json!({"pae": matrix}).to_string());
    let found = &here.json("rank . --ranker physics")["decoys"][0]["confidence"];
    assert!((number(&found["ipsae"]) - ipsae()).abs() < 1e-5);
}

#[test]
fn a_bad_confidence_file_costs_its_evidence_and_not_the_model() {
    let here = Workspace::with("model.pdb", predicted("native"));
    here.write("summary_confidences.json", r#"{"iptm": 0.7}"#);
    for (file, cause) in [
        (r#"{"pae": [[1, 2"#.to_owned(), "EOF"),
        (json!({"pae": pae(99)}).to_string(), "for 99 residues"),
        (
            json!({"pae": pae(SIDE), "plddt": vec![40; SIDE]}).to_string(),
            "not the model's",
        ),
    ] {
        let decoy = &here
            .write("confidences.json", file)
            .json("rank . --ranker physics")["decoys"][0];
        assert_eq!(
            (&decoy["confidence"]["iptm"], &decoy["confidence"]["ipsae"]),
            (&json!(0.7), &Value::Null)
        );
        assert!(
            decoy["notes"][0].as_str().unwrap().contains(cause),
            "{}",
            decoy["notes"]
        );
    }
}

#[test]
fn ignored_confidence_is_reported_and_scores_as_none() {
    let here = Workspace::with("with.pdb", predicted("native"));
    here.write("without.pdb", dimer(&ubiquitin()));
    let ignored = &here.json("rank with.pdb --confidence ignore")["decoys"][0];
    assert_eq!(
        ignored["score"],
        here.json("rank without.pdb")["decoys"][0]["score"]
    );
    assert!(number(&ignored["confidence"]["plddt"]) > 0.9);
    assert_eq!(ignored["confidence"]["used"], json!([]));
}
