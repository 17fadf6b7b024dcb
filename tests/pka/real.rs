//! The pKa commands on published tables and real predictors' files.
//! Run with `cargo test --release -- --ignored`.

use crate::harness::*;
use serde_json::Value;

fn read(path: &str) -> String {
    shared_text(&format!("pka/{path}"))
}

/// A folder that holds these files, without their folders.
fn workspace_with(paths: &[&str]) -> Workspace {
    let here = Workspace::new();
    for path in paths {
        here.write(path.rsplit('/').next().unwrap(), read(path));
    }
    here
}

#[test]
#[ignore = "needs ../shared"]
fn bic_agrees_with_the_brute_force_oracle() {
    for name in [
        "pkad-complete-5",
        "pkad-complete-6",
        "sampl6-11",
        "snase-buried",
    ] {
        let model = workspace_with(&[&format!("tables/{name}.csv")])
            .json(&format!("pka fit {name}.csv --estimator bic"));
        let oracle: Value =
            serde_json::from_str(&read(&format!("expected/{name}.oracle.json"))).unwrap();
        let close = |ours: &Value, theirs: &Value| {
            assert!(
                (number(ours) - number(theirs)).abs() < 1e-8,
                "{name}: {ours}, {theirs}"
            )
        };
        assert_eq!(model["sites"], oracle["n"]);
        close(&model["intercept"], &oracle["intercept"]);
        close(
            &model["subsets"][0]["probability"],
            &oracle["top_model_weight"],
        );
        for (method, coefficient) in oracle["coefficients"].as_object().unwrap() {
            let ours = find(&model["methods"], "name", method);
            close(&ours["coefficient"], coefficient);
            close(&ours["inclusion_probability"], &oracle["inclusion"][method]);
        }
    }
}

/// The RMSE of `default` and of `bic`, once the coverage of `default` is checked.
fn study(table: &str) -> (f64, f64) {
    let here = Workspace::new();
    here.write("table.csv", table);
    let results = &here.json("pka evaluate table.csv")["results"];
    let (default, bic) = (
        find(results, "name", "default"),
        find(results, "name", "bic"),
    );
    assert!(
        (0.86..=0.94).contains(&number(&default["coverage"])),
        "{}",
        default["coverage"]
    );
    (number(&default["rmse"]), number(&bic["rmse"]))
}

#[test]
#[ignore = "needs ../shared"]
fn default_beats_bic_and_its_intervals_cover() {
    let table = |name: &str| read(&format!("tables/{name}.csv"));
    let complete: String = table("snase-buried")
        .lines()
        .filter(|line| !line.ends_with(','))
        .map(|line| format!("{line}\n"))
        .collect();
    for (table, most) in [
        (table("pkad-complete-5"), 0.90),
        (table("pkad-complete-6"), 0.98),
        (table("sampl6-11"), 0.58),
        (table("snase-buried"), 1.00),
        (complete, 1.00),
    ] {
        let (default, bic) = study(&table);
        assert!(default / bic <= most, "{default} / {bic} is over {most}");
    }
    assert!(study(&table("pkad-gappy")).0 <= 1.18);
}

#[test]
#[ignore = "needs ../shared"]
fn every_predictors_file_gives_its_manifests_values() {
    for entry in read("predictors/manifest.tsv").lines().skip(1) {
        let fields: Vec<&str> = entry.split('\t').collect();
        let joined = workspace_with(&[&format!("predictors/{}", fields[0])])
            .json(&format!("pka table {}", fields[0]));
        let method = joined["methods"][0].as_str().unwrap();
        assert!(
            fields[1]
                .to_lowercase()
                .starts_with(method.trim_end_matches('3')),
            "{entry}"
        );
        let sites = items(&joined["sites"]);
        assert_eq!(sites.len().to_string(), fields[3], "{entry}");
        assert_eq!(
            sites
                .iter()
                .filter(|site| site["predictions"][method].is_number())
                .count()
                .to_string(),
            fields[4],
            "{entry}"
        );
        for expected in &fields[5..8] {
            let [chain, residue, place, value] = expected.split([':', '=']).collect::<Vec<_>>()[..]
            else {
                panic!("{expected}")
            };
            let residue = residue.replace("CTE", "CTR");
            let names = [
                format!("{chain}:{place}"),
                format!("{chain}:{place}:{residue}"),
            ];
            let site = sites
                .iter()
                .find(|site| {
                    site["residue"] == residue && names.iter().any(|name| site["site"] == *name)
                })
                .unwrap();
            let pka = value.parse::<f64>().ok().filter(|&pka| pka != 99.99);
            assert_eq!(site["predictions"][method].as_f64(), pka, "{expected}");
            assert_eq!(
                site["markers"][method].as_str(),
                pka.is_none().then_some(value)
            );
        }
    }
}

#[test]
#[ignore = "needs ../shared"]
fn the_lysozyme_files_join_with_the_measurements() {
    let here = workspace_with(&["as-found/WT_pkas.csv"]);
    let files = [
        "4lzt/propka-4lzt.pka",
        "4lzt/pkai-4lzt.txt",
        "4lzt/pypka-4lzt-pKas.out",
        "2lzt/mcce-2lzt-pK.out",
        "135l/karlsberg3-135l.txt",
    ];
    for file in files {
        here.write(file, read(&format!("predictors/{}", &file[5..])));
    }
    let by_folder = here.json(&format!("pka table WT_pkas.csv {}", files.join(" ")));
    for (site, method, measured, predicted) in [
        ("4LZT:A:18", "propka", 2.66, 3.53),
        ("2LZT:A:1:NTR", "mcce", 7.9, 6.685),
        ("2LZT:A:1", "mcce", 10.9, 9.446),
        ("135L:A:52", "karlsberg3", 3.78, 4.73),
    ] {
        let found = find(&by_folder["sites"], "site", site);
        assert_eq!(
            (
                number(&found["experimental"]),
                number(&found["predictions"][method])
            ),
            (measured, predicted)
        );
    }
    let model = here.json(&format!(
        "pka fit {} WT_pkas.csv --structure 4LZT --null-model",
        files.join(" ")
    ));
    assert_eq!(
        (number(&model["sites"]), items(&model["methods"]).len()),
        (16.0, 6)
    );
}

#[test]
#[ignore = "needs ../shared"]
fn a_european_spreadsheet_gives_the_same_model() {
    let here = workspace_with(&["tables/pkad-gappy.csv"]);
    let saved = read("tables/pkad-gappy.csv")
        .to_uppercase()
        .replace(',', ";")
        .replace('.', ",")
        .replace('\n', "\r\n;;;\r\n");
    here.write(
        "saved.csv",
        format!("\u{feff}pKa benchmark, March;;;\r\n\r\n{saved}"),
    );
    assert_eq!(
        here.json("pka fit saved.csv"),
        here.json("pka fit pkad-gappy.csv")
    );
}

#[test]
#[ignore = "needs ../shared"]
fn bounds_groups_and_more_methods_than_rows_are_handled() {
    let here = workspace_with(&[
        "tables/pkad-all-structures-censored.csv",
        "tables/sampl6-all-gappy.csv",
        "tables/pkad-gappy.csv",
        "tables/pkad-groups.csv",
    ]);
    let bounds = read("tables/pkad-all-structures-censored.csv")
        .lines()
        .filter(|line| line.split(',').nth(2).unwrap().starts_with(['<', '>']))
        .count();
    assert_eq!(
        here.json("pka fit pkad-all-structures-censored.csv")["fitted_on"]["unmeasured"],
        bounds
    );
    assert_eq!(
        here.json("pka evaluate pkad-gappy.csv pkad-groups.csv --group protein")["sites"],
        738
    );
    let results = &here.json("pka evaluate sampl6-all-gappy.csv")["results"];
    assert_eq!(items(&results[0]["methods"]).len(), 38);
    assert!(number(&results[0]["rmse"]) < number(&find(results, "name", "plain_mean")["rmse"]));
}
