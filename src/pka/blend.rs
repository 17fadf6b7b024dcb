//! The built-in ensemble's numbers, `data/pka_ensemble.tsv`: for each set of methods that a site
//! may have and each residue type, how to weigh them and how far to trust the result.

use std::fmt::Write;
use std::sync::LazyLock;

use super::name::MARGINAL;
use crate::text::parameter_rows;
use crate::titration::Group;

const TABLE: &str = include_str!("../../data/pka_ensemble.tsv");
pub const METHODS: [&str; 4] = [MARGINAL, "propka", "pkai", "pkai_plus"];
/// The degrees of freedom of the Student's t that errors follow.
pub const FREEDOM: f64 = 5.0;

/// A value of each of the [`METHODS`], where it has one.
pub type Values = [Option<f64>; METHODS.len()];
pub type Given = [bool; METHODS.len()];

#[derive(Clone, Copy, Default)]
pub struct Blend {
    /// Of each method's shift from the model pKa. What they leave of 1 is the null model's.
    pub weights: [f64; METHODS.len()],
    /// The weights of [`doubts`] in the squared scale of errors.
    pub noise: [f64; 3],
}

/// In the order of [`every_set`], and then of [`Group::ALL`].
pub struct Blends(pub Vec<Blend>);

pub fn every_set() -> impl Iterator<Item = Given> {
    (1..1 << METHODS.len()).map(|bits| std::array::from_fn(|method| (bits >> method) & 1 == 1))
}

pub fn shifts(values: Values, group: Group) -> [f64; METHODS.len()] {
    values.map(|value| value.map_or(0.0, |pka| pka - group.model_pka()))
}

/// What an error grows with: nothing; the square of the burial, where a structure gives it; and
/// the mean square of the methods' shifts.
pub fn doubts(values: Values, group: Group, burial: Option<f64>) -> [f64; 3] {
    const USUAL_BURIAL: f64 = 0.4;
    let squares: f64 = shifts(values, group)
        .iter()
        .map(|shift| shift * shift)
        .sum();
    let burial = values[0].map_or(0.0, |_| burial.unwrap_or(USUAL_BURIAL));
    [
        1.0,
        burial * burial,
        squares / values.iter().flatten().count().max(1) as f64,
    ]
}

pub fn dot<const N: usize>(a: [f64; N], b: [f64; N]) -> f64 {
    std::iter::zip(a, b).map(|(a, b)| a * b).sum()
}

impl Blends {
    pub fn built_in() -> &'static Self {
        static BUILT_IN: LazyLock<Blends> = LazyLock::new(|| {
            let blend = |row: Vec<&str>| {
                let number = |k: usize| row[k].parse().unwrap_or(0.0);
                Blend {
                    weights: std::array::from_fn(|method| number(1 + method)),
                    noise: std::array::from_fn(|doubt| number(1 + METHODS.len() + doubt)),
                }
            };
            Blends(parameter_rows(TABLE).map(blend).collect())
        });
        &BUILT_IN
    }

    /// None if no method is given.
    pub fn of(&self, given: Given, group: Group) -> Option<&Blend> {
        let set = every_set().position(|set| set == given)?;
        self.0.get(set * Group::ALL.len() + group as usize)
    }

    /// A site's pKa, and the squared scale of its error.
    pub fn predict(&self, values: Values, group: Group, burial: Option<f64>) -> Option<(f64, f64)> {
        let blend = self.of(values.map(|value| value.is_some()), group)?;
        let pka = group.model_pka() + dot(blend.weights, shifts(values, group));
        Some((pka, dot(blend.noise, doubts(values, group, burial))))
    }

    pub fn to_tsv(&self) -> String {
        let comments = TABLE
            .lines()
            .take_while(|line| line.starts_with('#'))
            .count();
        let mut text = Vec::from_iter(TABLE.lines().take(comments + 1)).join("\n");
        let rows = every_set().flat_map(|set| Group::ALL.map(|group| (set, group)));
        for ((set, group), blend) in rows.zip(&self.0) {
            let _ = write!(text, "\n{}", group.name());
            for (number, is_given) in blend
                .weights
                .iter()
                .chain(&blend.noise)
                .zip(set.into_iter().chain([true; 3]))
            {
                text += &if is_given {
                    format!("\t{number:.3}")
                } else {
                    "\t-".into()
                };
            }
        }
        text + "\n"
    }
}
