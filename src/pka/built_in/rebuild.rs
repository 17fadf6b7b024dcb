//! `rebuild`: the weights of the method `marginal` and of the built-in ensemble, from measured
//! sites with their structures, and how accurate they are on families that they have not seen.

use std::collections::{BTreeMap, HashMap};

use serde::{Deserialize, Serialize};

use super::learn::{Row, learn};
use crate::bma::student_reach;
use crate::input::Source;
use crate::pka::blend::{Blends, FREEDOM, Given, METHODS};
use crate::pka::predictions::LEVEL;
use crate::structure::read_models;
use crate::titration::{self, Environment, Group, Measurement, Weights, structure_name};
use crate::{Error, Limits, Progress, Result};

const FOLDS: usize = 10;

#[derive(Deserialize)]
struct Site {
    structure: String,
    chain: String,
    number: String,
    residue: String,
    experimental: f64,
    propka: Option<f64>,
    pkai: Option<f64>,
    pkai_plus: Option<f64>,
    family: String,
    /// Rows with one value here count once together.
    same_site: String,
}

pub struct Rebuilt {
    /// The text of `titration.tsv` and of `pka_ensemble.tsv`.
    pub titration: String,
    pub ensemble: String,
    pub accuracy: Vec<Accuracy>,
}

/// In ten folds by family, on the side chains that every method predicts.
#[derive(Debug, Serialize)]
pub struct Accuracy {
    pub name: &'static str,
    pub rmse: f64,
    pub rmse_without_cys_and_tyr: f64,
    pub by_residue: BTreeMap<&'static str, f64>,
    /// Of 90% intervals.
    pub coverage: Option<f64>,
}

/// `table` is CSV, with a row for each measured site of each of the `structures`.
pub fn rebuild(
    name: &str,
    table: &[u8],
    structures: &[Source],
    limits: &Limits,
    progress: &Progress,
) -> Result<Rebuilt> {
    let sites = csv::Reader::from_reader(table)
        .into_deserialize()
        .collect::<Result<Vec<Site>, _>>();
    let sites = sites.map_err(|error| Error::Input(format!("{name}: {error}")))?;
    let (environments, measurements) = locate(name, &sites, structures, limits, progress)?;
    let folds = folds(&sites, &measurements);
    let apart =
        |fold: usize| (0..sites.len()).partition::<Vec<usize>, _>(|&row| folds[row] == fold);
    let row = |(site, measured): (&Site, &Measurement)| Row {
        group: Group::named(&site.residue).expect("it was located"),
        values: [None, site.propka, site.pkai, site.pkai_plus],
        burial: Some(environments[measured.structure].burial(measured.site)),
        measured: measured.pka,
        weight: measured.weight,
    };
    // The ensemble learns how `marginal` does on families that it was not fitted to.
    let mut rows: Vec<Row> = sites.iter().zip(&measurements).map(row).collect();
    progress.start("folds", FOLDS);
    for (tested, rest) in (0..FOLDS).map(apart) {
        let rest: Vec<Measurement> = rest.iter().map(|&row| measurements[row]).collect();
        let (weights, mut pkas) = (
            titration::learn(&environments, &rest, progress)?,
            HashMap::new(),
        );
        for row in tested {
            let Measurement {
                structure, site, ..
            } = measurements[row];
            let pkas = pkas
                .entry(structure)
                .or_insert_with(|| environments[structure].pkas(&weights));
            rows[row].values[0] = Some(pkas[site]);
        }
        progress.step()?;
    }
    let others = |fold| Vec::from_iter(apart(fold).1.into_iter().map(|row| rows[row].clone()));
    let blends: Vec<Blends> = (0..FOLDS).map(|fold| learn(&others(fold))).collect();
    let blended = |name, set: Given| {
        accuracy(name, &rows, |at, row| {
            let values = std::array::from_fn(|of| row.values[of].filter(|_| set[of]));
            let (pka, variance) = blends[folds[at]].predict(values, row.group, row.burial)?;
            Some((pka, Some(variance)))
        })
    };
    let mut all = vec![accuracy("null_model", &rows, |_, row| {
        Some((row.group.model_pka(), None))
    })];
    all.extend(
        (1..METHODS.len())
            .map(|of| accuracy(METHODS[of], &rows, |_, row| Some((row.values[of]?, None)))),
    );
    all.extend([
        blended("structure alone", [true, false, false, false]),
        blended("structure, propka", [true, true, false, false]),
        blended("structure, propka, pkai", [true, true, true, false]),
        blended("structure, propka, pkai, pkai_plus", [true; 4]),
        blended("propka, pkai, pkai_plus", [false, true, true, true]),
    ]);
    let weights: Weights = titration::learn(&environments, &measurements, progress)?;
    Ok(Rebuilt {
        titration: weights.to_tsv(),
        ensemble: learn(&rows).to_tsv(),
        accuracy: all,
    })
}

/// Each row's site in the first model of its structure.
fn locate(
    name: &str,
    sites: &[Site],
    structures: &[Source],
    limits: &Limits,
    progress: &Progress,
) -> Result<(Vec<Environment>, Vec<Measurement>)> {
    let mut copies: HashMap<&str, f64> = HashMap::new();
    sites
        .iter()
        .for_each(|site| *copies.entry(&site.same_site).or_default() += 1.0);
    let key = |path: &str| structure_name(path.split('#').next().unwrap_or(path)).to_uppercase();
    let wanted: std::collections::HashSet<String> = sites
        .iter()
        .map(|site| site.structure.to_uppercase())
        .collect();
    let keep = |model: crate::structure::Model| {
        wanted
            .contains(&key(&model.name))
            .then(|| Environment::new(&model).ok())?
    };
    let (mut indices, mut environments) = (HashMap::new(), Vec::new());
    for reading in read_models(structures, limits, progress, keep)? {
        if let Ok(Some(environment)) = reading.model {
            indices
                .entry(key(&reading.path))
                .or_insert(environments.len());
            environments.push(environment);
        }
    }
    let measurement = |site: &Site| {
        let structure = *indices.get(&site.structure.to_uppercase())?;
        Some(Measurement {
            structure,
            site: environments[structure].find(
                &site.chain,
                &site.number,
                Group::named(&site.residue)?,
            )?,
            pka: Some(site.experimental).filter(|pka| pka.abs() < 100.0)?,
            weight: copies[site.same_site.as_str()].recip(),
        })
    };
    let measurements = sites.iter().zip(2..).map(|(site, line)| {
        measurement(site).ok_or_else(|| Error::Input(format!(
            "{name}, row {line}: expected a pKa, and a usable structure {} in which {} {}:{} titrates",
            site.structure, site.residue, site.chain, site.number
        )))
    });
    let measurements = measurements.collect::<Result<_>>()?;
    Ok((environments, measurements))
}

/// Each row's fold. Families go whole, the largest first, to the fold that has the least.
fn folds(sites: &[Site], measurements: &[Measurement]) -> Vec<usize> {
    let mut sizes: BTreeMap<&str, f64> = BTreeMap::new();
    for (site, measured) in sites.iter().zip(measurements) {
        *sizes.entry(&site.family).or_default() += measured.weight;
    }
    let mut families = Vec::from_iter(
        sizes
            .into_iter()
            .map(|(family, size)| (family, size.round() as usize)),
    );
    families.sort_by_key(|&(_, size)| std::cmp::Reverse(size));
    let (mut loads, mut folds) = ([0; FOLDS], HashMap::new());
    for (family, size) in families {
        let fold = (0..FOLDS).min_by_key(|&fold| loads[fold]).unwrap_or(0);
        loads[fold] += size;
        folds.insert(family, fold);
    }
    sites
        .iter()
        .map(|site| folds[site.family.as_str()])
        .collect()
}

/// `predict` gives a row's pKa, and perhaps the squared scale of its error.
fn accuracy(
    name: &'static str,
    rows: &[Row],
    predict: impl Fn(usize, &Row) -> Option<(f64, Option<f64>)>,
) -> Accuracy {
    let scored = rows
        .iter()
        .enumerate()
        .filter(|(_, row)| row.values.iter().all(Option::is_some));
    let scored: Vec<_> = scored
        .filter_map(|(at, row)| Some((row, predict(at, row)?)))
        .collect();
    type OfError<'a> = &'a dyn Fn(&Row, f64, Option<f64>) -> Option<f64>;
    let mean = |value: OfError| {
        let values = scored.iter().filter_map(|&(row, (pka, variance))| {
            Some((value(row, pka - row.measured, variance)?, row.weight))
        });
        let (sum, total) = values.fold((0.0, 0.0), |(sum, total), (value, weight)| {
            (sum + weight * value, total + weight)
        });
        (total > 0.0).then(|| sum / total)
    };
    let rmse = |counts: &dyn Fn(Group) -> bool| {
        mean(&|row, error, _| counts(row.group).then_some(error * error)).map(f64::sqrt)
    };
    let reach = student_reach(FREEDOM, LEVEL);
    Accuracy {
        name,
        rmse: rmse(&|_| true).unwrap_or(f64::NAN),
        rmse_without_cys_and_tyr: rmse(&|group| !matches!(group, Group::Cys | Group::Tyr))
            .unwrap_or(f64::NAN),
        by_residue: Group::ALL
            .iter()
            .filter_map(|&of| Some((of.name(), rmse(&|group| group == of)?)))
            .collect(),
        coverage: mean(&|_, error, variance| {
            Some(f64::from(error.abs() <= reach * variance?.sqrt()))
        }),
    }
}
