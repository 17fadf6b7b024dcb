//! The terms of a pKa, with their weights: the table `data/titration.tsv`.

use std::fmt::Write;
use std::ops::{Index, IndexMut};
use std::sync::LazyLock;

use super::group::Group;
use crate::text::parameter_rows;

const TABLE: &str = include_str!("../../data/titration.tsv");

/// Declares each effect once, with its name in the table.
macro_rules! effects {
    ($($(#[$doc:meta])* $effect:ident $name:literal,)*) => {
        #[derive(Clone, Copy, PartialEq, PartialOrd)]
        pub(super) enum Effect { $($(#[$doc])* $effect,)* }
        const EFFECTS: &[(Effect, &str)] = &[$((Effect::$effect, $name),)*];
    };
}

effects! {
    Offset "offset",
    Desolvation "desolvation",
    /// Carbon and sulfur within 6 Å.
    Apolar "apolar",
    /// Uncharged oxygen and nitrogen of side chains, which stand in for water.
    Polar "polar",
    /// Hydrogen bonds to an acid.
    PeptideDonor "peptide_donor",
    Hydroxyl "hydroxyl",
    Amide "amide",
    /// Hydrogen bonds from a base.
    Acceptor "acceptor",
    /// A backbone oxygen that points at an acid.
    CarbonylContact "carbonyl_contact",
    AmideField "amide_field",
    CarbonylField "carbonyl_field",
    /// A bond to a metal.
    Metal "metal",
    /// The charges of metals and nucleic acids.
    Ion "ion",
    /// From here on, between two sites.
    Coulomb "coulomb",
    ShortRange "short_range",
    SaltBridge "salt_bridge",
    /// A hydrogen bond of two acids or two bases, which needs just one of them to be protonated.
    SharedProton "shared_proton",
}

#[derive(Clone, Default)]
pub(super) struct Effects([f32; EFFECTS.len()]);

impl Index<Effect> for Effects {
    type Output = f32;

    fn index(&self, effect: Effect) -> &f32 {
        &self.0[effect as usize]
    }
}

impl IndexMut<Effect> for Effects {
    fn index_mut(&mut self, effect: Effect) -> &mut f32 {
        &mut self.0[effect as usize]
    }
}

/// An effect, times a power of the burial, on some groups.
#[derive(Clone)]
pub(super) struct Term {
    pub effect: Effect,
    groups: [bool; Group::ALL.len()],
    power: i32,
    /// The weight that is expected before any measurement, and its standard deviation.
    pub prior: (f64, f64),
    /// In pKa units.
    pub weight: f64,
}

impl Term {
    pub fn is_of_pairs(&self) -> bool {
        self.effect >= Effect::Coulomb
    }

    pub fn value(&self, effects: &Effects, burial: f32) -> f64 {
        f64::from(effects[self.effect] * [1.0, burial, burial * burial][self.power as usize])
    }

    pub fn applies_to(&self, group: Group) -> bool {
        self.groups[group as usize]
    }
}

/// How much each part of a site's surroundings moves its pKa.
#[derive(Clone)]
pub struct Weights(pub(super) Vec<Term>);

impl Weights {
    pub fn built_in() -> &'static Self {
        static BUILT_IN: LazyLock<Weights> = LazyLock::new(|| {
            let term = |row: Vec<&str>| {
                let number = |k: usize| row[k].parse::<f64>().expect("a number in titration.tsv");
                Term {
                    effect: EFFECTS
                        .iter()
                        .find(|of| of.1 == row[0])
                        .expect("an effect")
                        .0,
                    groups: Group::ALL
                        .map(|group| row[1] == "all" || row[1].contains(group.name())),
                    power: number(2) as i32,
                    prior: (number(3), number(4)),
                    weight: number(5),
                }
            };
            Weights(parameter_rows(TABLE).map(term).collect())
        });
        &BUILT_IN
    }

    /// The same terms, with the `weights` in their order.
    pub(super) fn with(&self, weights: impl IntoIterator<Item = f64>) -> Self {
        let terms = self.0.iter().zip(weights);
        Self(
            terms
                .map(|(term, weight)| Term {
                    weight,
                    ..term.clone()
                })
                .collect(),
        )
    }

    /// The table, with these weights in its last column.
    pub fn to_tsv(&self) -> String {
        let lines: Vec<&str> = TABLE.lines().collect();
        let (head, rows) = lines.split_at(lines.len() - self.0.len());
        let mut text = head.join("\n") + "\n";
        for (row, term) in rows.iter().zip(&self.0) {
            let fixed = row.rsplit_once('\t').map_or(*row, |split| split.0);
            let _ = writeln!(text, "{fixed}\t{:.3}", term.weight);
        }
        text
    }
}
