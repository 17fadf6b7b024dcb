//! What a study is asked to do.

use crate::pka::estimator::Training;
use crate::pka::name::{self, NULL_MODEL};
use crate::pka::{Estimator, list, value};
use crate::{Error, Limits, Result};

const SPLITS: usize = 100;

#[derive(Clone, Debug, serde::Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[cfg_attr(feature = "server", derive(utoipa::IntoParams))]
#[cfg_attr(feature = "cli", command(about = None, long_about = None))]
#[serde(default)]
#[cfg_attr(feature = "server", into_params(parameter_in = Query))]
pub struct StudyOptions {
    /// The estimator that the rest are compared with, and that fits classes and budgets
    #[cfg_attr(
        feature = "cli",
        arg(long, value_enum, default_value_t, ignore_case = true)
    )]
    #[cfg_attr(feature = "server", param(inline))]
    pub estimator: Estimator,
    /// How many random half splits
    #[cfg_attr(feature = "cli", arg(long, default_value_t = SPLITS, value_name = "N"))]
    #[cfg_attr(feature = "server", param(default = 100, minimum = 1))]
    pub splits: usize,
    /// Seeds the splits
    #[cfg_attr(feature = "cli", arg(long, default_value_t))]
    pub seed: u64,
    /// Classes of methods, such as empirical=propka,pkai,physics=mcce
    #[cfg_attr(
        feature = "cli",
        arg(long, value_name = "NAME=METHODS", value_delimiter = ',')
    )]
    #[serde(deserialize_with = "list::commas")]
    #[cfg_attr(feature = "server", param(value_type = Option<String>))]
    pub class: Vec<String>,
    /// A column, such as protein, whose sites stay on one side of a split; or `structure`
    #[cfg_attr(feature = "cli", arg(long, value_name = "COLUMN"))]
    pub group: Option<String>,
    /// Each method's cost, in any one unit, such as propka=1,mcce=600
    #[cfg_attr(
        feature = "cli",
        arg(long, value_name = "METHOD=COST", value_delimiter = ',')
    )]
    #[serde(deserialize_with = "list::commas")]
    #[cfg_attr(feature = "server", param(value_type = Option<String>))]
    pub cost: Vec<String>,
}

impl Default for StudyOptions {
    fn default() -> Self {
        Self {
            estimator: Estimator::Default,
            splits: SPLITS,
            seed: 0,
            class: Vec::new(),
            group: None,
            cost: Vec::new(),
        }
    }
}

pub struct Class {
    pub name: String,
    pub methods: Vec<usize>,
}

/// The place of a method that `option` names.
fn method(training: &Training, wanted: &str, option: &str) -> Result<usize> {
    let methods = &training.table.methods;
    methods
        .iter()
        .position(|column| name::key(&column.name) == name::key(wanted))
        .ok_or_else(|| {
            let found = list::some(methods.iter().map(|column| &column.name));
            Error::Input(format!(
                "`{option}` names \"{}\", which is not among the methods: {found}",
                list::brief(wanted)
            ))
        })
}

impl StudyOptions {
    pub(super) fn classes(&self, training: &Training, limits: &Limits) -> Result<Vec<Class>> {
        let mut classes: Vec<Class> = Vec::new();
        let items = list::rejoined(&self.class, |item| {
            let name = item.split_once('=').map_or(item, |split| split.1);
            name.contains(',') && training.table.method(name).is_some()
        });
        for mut item in list::items(&items).flat_map(|item| item.split(';')) {
            if let Some((name, first)) = item.split_once('=').or(item.split_once(':')) {
                if classes.iter().any(|class| class.name == name.trim()) {
                    return Err(Error::Usage(format!(
                        "the class {} is given twice",
                        list::brief(name)
                    )));
                }
                classes.push(Class {
                    name: name.trim().to_owned(),
                    methods: Vec::new(),
                });
                limits.check_methods(classes.len() as u64, "the number of classes")?;
                item = first;
            }
            let Some(class) = classes.last_mut().filter(|class| !class.name.is_empty()) else {
                return Err(Error::Usage(format!(
                    "`class` has \"{}\"; expected NAME=METHOD,METHOD",
                    list::brief(item)
                )));
            };
            class.methods.push(method(training, item, "class")?);
            class.methods.sort_unstable();
            class.methods.dedup();
        }
        Ok(classes)
    }

    /// Each method's cost, if any is given. The null model is free unless it is named.
    pub(super) fn costs(&self, training: &Training) -> Result<Option<Vec<f64>>> {
        if list::items(&self.cost).next().is_none() {
            return Ok(None);
        }
        let methods = &training.table.methods;
        let mut costs: Vec<Option<f64>> = methods
            .iter()
            .map(|column| (column.name == NULL_MODEL).then_some(0.0))
            .collect();
        let items = list::rejoined(&self.cost, |item| {
            let name = item.rsplit_once(['=', ':']);
            name.is_some_and(|(name, _)| {
                name.contains(',') && training.table.method(name).is_some()
            })
        });
        for item in list::items(&items) {
            let parsed = item
                .rsplit_once(['=', ':'])
                .and_then(|(name, cost)| Some((name, value::number(cost.trim())?)));
            let Some((name, cost)) = parsed.filter(|(_, cost)| *cost >= 0.0) else {
                return Err(Error::Usage(format!(
                    "`cost` has \"{}\"; expected METHOD=COST, with a cost from 0 to 1e9",
                    list::brief(item)
                )));
            };
            costs[method(training, name, "cost")?] = Some(cost);
        }
        let unpriced = list::some(
            methods
                .iter()
                .zip(&costs)
                .filter(|(_, cost)| cost.is_none())
                .map(|(column, _)| &column.name),
        );
        match unpriced.is_empty() {
            true => Ok(costs.into_iter().collect()),
            false => Err(Error::Input(format!(
                "`cost` gives no cost for {unpriced}; give one for every method, or choose `methods`"
            ))),
        }
    }
}
