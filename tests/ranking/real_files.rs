//! Real predictors' output, against what other programs made of it.

use std::collections::{BTreeMap, HashMap};

use marginal::input::Source;
use marginal::structure::read_backbones;
use marginal::{Limits, Progress};

use crate::harness::*;

fn rows(path: &str) -> Vec<HashMap<String, String>> {
    let mut table = csv::ReaderBuilder::new()
        .delimiter(b'\t')
        .from_path(shared(path))
        .unwrap();
    table.deserialize().map(Result::unwrap).collect()
}

/// The DockQ errors of the models in `folder` whose labels are `wanted`.
fn dockq_errors(folder: &str, wanted: impl Fn(&HashMap<String, String>) -> bool) -> Vec<f64> {
    let (here, mut pools) = (Workspace::new(), BTreeMap::<_, Vec<_>>::new());
    for row in rows("complexes/labels.tsv").into_iter().filter(wanted) {
        let target = format!("complexes/{folder}/{}", row["target"]);
        if shared(".").join(&target).join(&row["file"]).exists() {
            pools
                .entry((target, row["partners"].clone()))
                .or_default()
                .push(row);
        }
    }
    let mut errors = Vec::new();
    for ((target, partners), rows) in pools {
        let files: String = rows
            .iter()
            .map(|row| format!(" %/../shared/{target}/{}", row["file"]))
            .collect();
        let native = format!("%/../shared/{target}/native.pdb.gz");
        let ranking = here.json(&format!(
            "rank{files} --native {native} --partners {partners} --ranker physics --mixed"
        ));
        for row in rows {
            let found = named(&ranking["decoys"], &row["file"])["dockq"].as_f64();
            let found = found.unwrap_or_else(|| panic!("no DockQ for {target}/{}", row["file"]));
            errors.push((found - row["dockq"].parse::<f64>().unwrap()).abs());
        }
    }
    let (mean, worst) = (
        errors.iter().sum::<f64>() / errors.len() as f64,
        errors.iter().copied().fold(0.0, f64::max),
    );
    println!(
        "DockQ of {} models in {folder}: mean error {mean:.4}, largest {worst:.4}",
        errors.len()
    );
    errors
}

#[test]
#[ignore = "needs ../shared"]
fn dockq_is_the_dockq_programs() {
    let errors = dockq_errors("full-atom", |_| true);
    assert!(errors.len() > 40 && errors.iter().all(|&error| error < 0.001));
}

#[test]
#[ignore = "needs ../shared"]
fn dockq_from_backbones_is_near_that_from_all_atoms() {
    let errors = dockq_errors("test", |row| row["split"] == "test");
    assert!(errors.len() > 600 && errors.iter().sum::<f64>() < 0.025 * errors.len() as f64);
}

#[test]
#[ignore = "needs ../shared"]
fn ipsae_is_that_of_its_authors_tables() {
    let here = Workspace::new();
    for (folder, model, ending) in [
        ("af3-pdl1/pdl1_binder", "pdl1_binder_model", "cif"),
        (
            "boltz-pdl1/predictions/pdl1_binder",
            "pdl1_binder_model_0",
            "cif",
        ),
        (
            "colabfold-pdl1",
            "pdl1_binder_unrelaxed_rank_001_alphafold2_multimer_v3_model_1_seed_000",
            "pdb",
        ),
    ] {
        let table = shared_text(&format!("complexes/as-found/{folder}/{model}_10_10.txt"));
        let row = table.lines().find(|line| line.contains(" max ")).unwrap();
        let expected: f64 = row.split_whitespace().nth(5).unwrap().parse().unwrap();
        let ranking = here.json(&format!(
            "rank %/../shared/complexes/as-found/{folder} --ranker physics"
        ));
        let found = &named(&ranking["decoys"], &format!("{model}.{ending}"))["confidence"]["ipsae"];
        assert!((number(found) - expected).abs() < 2e-6, "{model}: {found}");
        assert_eq!(ranking["rejected"], serde_json::json!([]));
    }
}

#[test]
#[ignore = "needs ../shared"]
fn plddt_is_told_from_other_b_factors() {
    let mut files = BTreeMap::new();
    for (set, is_plddt) in [("predicted", "b_factor"), ("complexes", "plddt")] {
        for row in rows(&format!("{set}/labels.tsv"))
            .iter()
            .filter(|row| row["split"] == "test")
        {
            let label = &row[is_plddt];
            let folder = shared(&format!("{set}/test/{}", row["target"]));
            files.insert(
                folder.join(&row["file"]),
                label.starts_with("plddt") || label.parse::<f64>().is_ok(),
            );
            files.insert(folder.join("native.pdb.gz"), false);
        }
    }
    let sources: Vec<Source> = files.keys().map(Source::path).collect();
    let readings = read_backbones(&sources, &Limits::default(), &Progress::default()).unwrap();
    // By whether it is pLDDT, then by whether it was taken for it.
    let mut counts = [[0; 2]; 2];
    for (reading, &is_plddt) in readings.into_iter().zip(files.values()) {
        counts[usize::from(is_plddt)][usize::from(reading.model.unwrap().plddt().is_some())] += 1;
    }
    let [[others, mistaken], [missed, found]] = counts;
    println!(
        "pLDDT found in {found} and missed in {missed}; {mistaken} mistaken for it and {others} not"
    );
    // Two CASP natives have a column that is low at the ends and under 99, just as pLDDT is.
    assert!(mistaken <= 2 && found > 100 * missed && others > 200);
}
