//! `default` after a few measurements of one real protein, against PROPKA on its other sites.

use std::collections::BTreeMap;

use marginal::pka::{self, Input, TableOptions};
use marginal::{Limits, Progress};
use rand::prelude::*;
use rand_chacha::ChaCha8Rng;

use crate::harness::*;

/// The sites of each protein or family, each site once, by column.
fn sites_by(column: &str) -> Vec<Vec<BTreeMap<String, String>>> {
    let text = shared_text("pka/sites/train.csv");
    let mut groups: BTreeMap<String, BTreeMap<String, _>> = BTreeMap::new();
    for row in csv::Reader::from_reader(text.as_bytes()).deserialize() {
        let row: BTreeMap<String, String> = row.unwrap();
        if !row["propka"].is_empty() {
            let sites = groups.entry(row[column].clone()).or_default();
            sites.entry(row["same_site"].clone()).or_insert(row);
        }
    }
    groups
        .into_values()
        .map(|sites| sites.into_values().collect())
        .collect()
}

/// The mean RMSE of `default` and of PROPKA, and the coverage. `prefix` hides the methods' names.
fn draws(size: usize, methods: &[&str], prefix: &str) -> [f64; 3] {
    let (limits, progress) = (Limits::default(), Progress::default());
    let random = &mut ChaCha8Rng::seed_from_u64(size as u64);
    let mut results = Vec::new();
    // Only one protein has more than 20 sites, and that has 21.
    let groups = sites_by(if size < 20 { "protein" } else { "family" });
    for mut rows in groups.into_iter().filter(|rows| rows.len() >= size + 3) {
        for _ in 0..20 {
            rows.shuffle(random);
            let names = Vec::from_iter(methods.iter().map(|name| format!("{prefix}{name}")));
            let mut table = format!("site,residue,experimental,{}\n", names.join(","));
            for (index, row) in rows.iter().enumerate() {
                let measured = if index < size {
                    &row["experimental"]
                } else {
                    ""
                };
                let cells = Vec::from_iter(methods.iter().map(|&name| row[name].as_str()));
                table += &format!(
                    "s{index},{},{measured},{}\n",
                    row["residue"],
                    cells.join(",")
                );
            }
            let inputs = [Input::new("table", table.as_bytes())];
            let model = pka::fit(
                &inputs,
                &TableOptions::default(),
                &Default::default(),
                &limits,
                &progress,
            )
            .unwrap();
            let found =
                pka::predict(&model, &inputs, &Default::default(), &limits, &progress).unwrap();
            let mut sums = [0.0; 3];
            for (row, ours) in rows.iter().zip(&found.predictions).skip(size) {
                let [measured, propka] =
                    ["experimental", "propka"].map(|name| row[name].parse::<f64>().unwrap());
                sums[0] += (ours.pka.unwrap() - measured).powi(2);
                sums[1] += (propka - measured).powi(2);
                sums[2] +=
                    f64::from((ours.lower.unwrap()..=ours.upper.unwrap()).contains(&measured));
            }
            let [ours, theirs, inside] = sums.map(|sum| sum / (rows.len() - size) as f64);
            results.push([ours.sqrt(), theirs.sqrt(), inside]);
        }
    }
    [0, 1, 2].map(|k| results.iter().map(|of| of[k]).sum::<f64>() / results.len() as f64)
}

#[test]
#[ignore = "needs ../shared"]
fn a_few_measurements_do_no_harm_and_the_intervals_cover() {
    let all = ["propka", "pkai", "pkai_plus", "null_model"];
    let mut failed = false;
    for (methods, prefix) in [(&all[..1], ""), (&all[..3], ""), (&all, ""), (&all, "my_")] {
        let figures = [5, 10, 20].map(|size| draws(size, methods, prefix));
        println!("{} {prefix}methods: {figures:.3?}", methods.len());
        let holds = |[ours, propka, coverage]: &[f64; 3]| {
            ours <= propka && (0.86..=0.94).contains(coverage)
        };
        failed |= !figures.iter().all(holds);
    }
    assert!(!failed);
}
