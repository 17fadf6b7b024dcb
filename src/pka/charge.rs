//! What pKa values mean at one pH.

use super::table::Table;
use crate::titration::Group;

#[derive(Debug, serde::Serialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct StructureCharge {
    /// Null for a predictor's file that names none.
    pub name: Option<String>,
    /// The mean charge of its amino acids; ligands and modified residues are not counted.
    pub net_charge: f64,
    /// The pH at which that is 0; null if there is none.
    pub isoelectric_point: Option<f64>,
    /// Its sites, among the predictions.
    #[serde(skip)]
    pub(super) rows: Vec<usize>,
}

/// The Henderson-Hasselbalch equation.
pub fn protonated(pka: f64, ph: f64) -> f64 {
    1.0 / (1.0 + 10_f64.powf(ph - pka))
}

pub fn charges(table: &Table, pka: impl Fn(usize) -> Option<f64>, ph: f64) -> Vec<StructureCharge> {
    let charge = |(name, rows): &(Option<String>, Vec<usize>)| {
        let site = |&row: &usize| Group::named(&table.residues[row]).zip(pka(row));
        let sites: Vec<(Group, f64)> = rows.iter().filter_map(site).collect();
        let at = |ph: f64| {
            sites
                .iter()
                .map(|(group, pka)| group.charge(protonated(*pka, ph)))
                .sum::<f64>()
        };
        let has = |is_acid: bool| sites.iter().any(|site| site.0.is_acid() == is_acid);
        let (mut low, mut high) = (-20.0, 40.0);
        while high - low > 1e-4 {
            let middle = f64::midpoint(low, high);
            *(if at(middle) > 0.0 {
                &mut low
            } else {
                &mut high
            }) = middle;
        }
        StructureCharge {
            name: name.clone(),
            net_charge: at(ph),
            isoelectric_point: (has(true) && has(false)).then_some(low),
            rows: rows.clone(),
        }
    };
    table.structures.iter().map(charge).collect()
}
