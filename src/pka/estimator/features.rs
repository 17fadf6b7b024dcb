//! Columns that describe a site, as standardised numbers.

use std::collections::BTreeSet;

use statrs::statistics::Statistics;

use crate::pka::list;
use crate::pka::table::{Extra, Table};
use crate::pka::value::{self, is_gap};
use crate::{Error, Result};

/// A column of text with more categories than this names sites rather than describing them.
const MOST_CATEGORIES: usize = 12;

/// A column of numbers, or whether a column of text holds one category.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct Feature {
    pub name: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub category: Option<String>,
    /// Terms use (value - mean) / sd.
    pub mean: f64,
    pub sd: f64,
}

fn number(cell: &str) -> Option<f64> {
    value::number(cell.trim_end_matches(['%', ' ']))
}

impl Feature {
    /// The features of one column; none if it never varies.
    pub(crate) fn learn(extra: &Extra, table: &Table) -> Result<Vec<Self>> {
        let filled = || extra.cells.iter().filter(|cell| !is_gap(cell));
        let mut categories = vec![None];
        if 2 * filled().filter_map(|cell| number(cell)).count() < filled().count() {
            let found: BTreeSet<String> = filled().map(|cell| cell.to_lowercase()).collect();
            if found.len() > MOST_CATEGORIES {
                return Err(Error::Input(format!(
                    "the feature {} holds {} different texts; expected numbers, or at most {MOST_CATEGORIES} categories",
                    list::brief(&extra.name),
                    found.len(),
                )));
            }
            // The second of two categories says nothing new.
            categories = found
                .iter()
                .skip(usize::from(found.len() == 2))
                .cloned()
                .map(Some)
                .collect();
        }
        let mut features = Vec::new();
        for category in categories {
            let raw = Self {
                name: extra.name.clone(),
                category,
                mean: 0.0,
                sd: 1.0,
            };
            let values: Vec<f64> = raw
                .values(table)?
                .into_iter()
                .filter(|value| !value.is_nan())
                .collect();
            let (mean, sd) = (values.iter().mean(), values.iter().population_std_dev());
            features.extend((sd > 1e-9 * mean.abs().max(1e-20)).then_some(Self {
                mean,
                sd,
                ..raw
            }));
        }
        Ok(features)
    }

    /// Each site's value; NaN for a gap, or if the table lacks the column.
    pub(crate) fn values(&self, table: &Table) -> Result<Vec<f64>> {
        let Some(extra) = table.extra(&self.name) else {
            return Ok(vec![f64::NAN; table.sites.len()]);
        };
        let value = |(cell, site): (&String, &String)| match &self.category {
            _ if is_gap(cell) => Ok(f64::NAN),
            Some(category) => Ok(f64::from(cell.to_lowercase() == *category)),
            None => number(cell).ok_or_else(|| {
                let [site, name, cell] = [site, &self.name, cell].map(|text| list::brief(text));
                Error::Input(format!(
                    "{}, site {site}, column {name}: the value is \"{cell}\"; expected a number",
                    table.name()
                ))
            }),
        };
        extra
            .cells
            .iter()
            .zip(&table.sites)
            .map(|row| Ok((value(row)? - self.mean) / self.sd))
            .collect()
    }
}
