//! The built-in ensemble on measured sites with their structures. The limits are floors.

use std::collections::HashMap;

use crate::harness::*;

const SITES: &str = "%/../shared/pka/sites";

#[test]
#[ignore = "needs ../shared"]
fn rebuilding_gives_the_shipped_weights_and_beats_propka_on_unseen_families() {
    let here = Workspace::new();
    let report = here.text(&format!(
        "pka rebuild {SITES}/train.csv {SITES}/structures -o data"
    ));
    println!("{report}");
    for name in ["data/titration.tsv", "data/pka_ensemble.tsv"] {
        let (new, shipped) = (
            here.read(name),
            std::fs::read_to_string(format!("{ROOT}/{name}")).unwrap(),
        );
        let words = |text: &str| {
            Vec::from_iter(
                text.split_whitespace()
                    .map(|word| word.parse().unwrap_or(0.0_f64)),
            )
        };
        assert_eq!(words(&new).len(), words(&shipped).len());
        assert!(
            std::iter::zip(words(&new), words(&shipped)).all(|(a, b)| (a - b).abs() < 0.05),
            "{name}"
        );
    }
    let figures = |name: &str| -> Vec<f64> {
        let line = report
            .lines()
            .find_map(|line| line.strip_prefix(&format!("{name}  ")))
            .unwrap();
        line.split_whitespace()
            .map(|word| word.parse().unwrap())
            .collect()
    };
    let [propka, alone, all] = [
        "propka",
        "structure alone",
        "structure, propka, pkai, pkai_plus",
    ]
    .map(figures);
    assert!(alone[0] <= 0.85 * propka[0] && alone[1] <= propka[1]);
    assert!(all[0] < alone[0] && all[0] < figures("pkai_plus")[0]);
    assert!(
        [alone[2], all[2]]
            .iter()
            .all(|coverage| (0.86..=0.94).contains(coverage))
    );
}

#[test]
#[ignore = "needs ../shared"]
fn one_of_hiv_proteases_catalytic_aspartates_is_protonated_at_ph_5() {
    for (entry, dyad) in [("1hpx", ["A:25", "B:25"]), ("3fx5", ["A:25", "B:125"])] {
        let result = Workspace::new().json(&format!(
            "pka protonate {SITES}/structures/{entry}.pdb.gz --ph 5"
        ));
        let mut states = dyad.map(|site| {
            find(&result["sites"], "site", &format!("{entry}:{site}"))["state"].to_string()
        });
        states.sort();
        assert_eq!(states, ["\"ASH\"", "\"ASP\""], "{entry}");
    }
}

/// Prints, for each way of predicting, the RMSE on `test.csv`: in all, without Cys and Tyr, and by type.
#[test]
#[ignore = "needs ../shared"]
fn families_that_nothing_was_fitted_on_are_predicted_better_than_by_propka() {
    let text = shared_text("pka/sites/test.csv");
    let rows: Vec<HashMap<String, String>> = csv::Reader::from_reader(text.as_bytes())
        .deserialize()
        .map(Result::unwrap)
        .collect();
    let peers = ["propka", "pkai", "pkai_plus"];
    let rows = Vec::from_iter(
        rows.iter()
            .filter(|row| peers.iter().all(|&peer| !row[peer].is_empty())),
    );
    let site = |row: &HashMap<String, String>| {
        format!("{}:{}:{}", row["structure"], row["chain"], row["number"])
    };
    let table = rows.iter().map(|row| {
        format!(
            "{},{},{}\n",
            site(row),
            row["residue"],
            peers.map(|peer| row[peer].as_str()).join(",")
        )
    });
    let here = Workspace::with(
        "peers.csv",
        format!(
            "site,residue,{}\n{}",
            peers.join(","),
            String::from_iter(table)
        ),
    );
    let files = std::collections::BTreeSet::from_iter(
        rows.iter()
            .map(|row| format!("{SITES}/structures/{}.pdb.gz ", row["structure"])),
    );
    let files = String::from_iter(files);
    let score = |name: &str, predict: &dyn Fn(&HashMap<String, String>) -> [f64; 3]| {
        let mean = |types: &str, value: &dyn Fn(f64, [f64; 3]) -> f64| {
            let (mut sum, mut total) = (0.0, 0.0);
            for row in rows.iter().filter(|row| types.contains(&row["residue"])) {
                let weight = 1.0
                    / rows
                        .iter()
                        .filter(|other| other["same_site"] == row["same_site"])
                        .count() as f64;
                (sum, total) = (
                    sum + weight * value(row["experimental"].parse().unwrap(), predict(row)),
                    total + weight,
                );
            }
            sum / total
        };
        let types = [
            "ASP GLU HIS LYS CYS TYR",
            "ASP GLU HIS LYS",
            "ASP",
            "CYS",
            "GLU",
            "HIS",
            "LYS",
            "TYR",
        ];
        let errors =
            types.map(|types| mean(types, &|measured, [pka, ..]| (pka - measured).powi(2)).sqrt());
        let coverage = mean(types[0], &|measured, [_, lower, upper]| {
            f64::from((lower..=upper).contains(&measured))
        });
        println!("{name}: {errors:.3?}, coverage {coverage:.3}");
        (errors, coverage)
    };
    let [_, propka, pkai, plus] = ["null_model", "propka", "pkai", "pkai_plus"]
        .map(|peer| score(peer, &|row| [row[peer].parse().unwrap(); 3]).0);
    let [alone, all] = ["", "peers.csv"].map(|more| {
        let found = here.json(&format!("pka predict {files} {more}"));
        let by_site: HashMap<_, _> = items(&found["predictions"])
            .iter()
            .map(|of| (of["site"].as_str().unwrap(), of))
            .collect();
        score(&format!("structure {more}"), &|row| {
            ["pka", "lower", "upper"].map(|key| number(&by_site[site(row).as_str()][key]))
        })
    });
    assert!(alone.0[0] <= 0.85 * propka[0] && alone.0[1] <= propka[1]);
    assert!([propka, pkai, plus].iter().all(|peer| all.0[0] < peer[0]));
    assert!(
        [alone.1, all.1]
            .iter()
            .all(|coverage| (0.86..=0.94).contains(coverage))
    );
}
