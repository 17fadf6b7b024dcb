//! Protonation states as the variables of a Markov random field, titrated by belief propagation.

use std::f64::consts::LN_10;

use super::environment::{Environment, Pair};
use super::terms::{Effect, Term, Weights};
use crate::mrf::{Edge, Messages, Mrf, Node};
use crate::simd::{lanes, level};

/// The field is solved at each whole pH from the first to the last. Between them, and beyond,
/// the log-odds of a proton are nearly a straight line.
const FIRST_PH: i32 = 0;
const LAST_PH: i32 = 14;
const TOLERANCE: f32 = 2e-3;
/// In a symmetric dimer, a proton that two sites share has to go to one of them.
const TIE_BREAK: f64 = 0.05;

/// How each site's chance of holding a proton falls with pH.
pub(super) struct Curves {
    /// By pH, then site: the decimal logarithm of the odds.
    log_odds: Vec<Vec<f64>>,
}

impl Environment {
    /// What `term` adds to a site's pKa for each unit of its weight, while the other sites are
    /// neutral.
    pub(super) fn own_value(&self, term: &Term, site: usize) -> f64 {
        match term.applies_to(self.sites[site].group) {
            true => term.value(&self.effects[site], self.burials[site]),
            false => 0.0,
        }
    }

    /// The charge of `site` at which `term` leaves its partner's pKa alone: none, except that a
    /// shared proton favours the partner's charge as much when `site` is neutral as it hinders
    /// it when `site` is charged.
    pub(super) fn resting_charge(&self, term: &Term, site: usize) -> f64 {
        match term.effect {
            Effect::SharedProton => self.sites[site].group.charge(0.5),
            _ => 0.0,
        }
    }

    pub(super) fn curves(&self, weights: &Weights) -> Curves {
        let (of_pairs, of_sites): (Vec<&Term>, Vec<&Term>) =
            weights.0.iter().partition(|term| term.is_of_pairs());
        let own = |i: usize| {
            let shift: f64 = of_sites
                .iter()
                .map(|term| term.weight * self.own_value(term, i))
                .sum();
            self.sites[i].group.model_pka() + shift
        };
        let mut pkas: Vec<f64> = (0..self.sites.len()).map(own).collect();
        let lanes = lanes(level());
        let edge = |pair: &Pair| {
            let ([i, j], mut coupling) = (pair.sites, 0.0);
            for term in &of_pairs {
                let part = term.weight * term.value(&pair.effects, pair.burial);
                pkas[i] += part * self.resting_charge(term, j);
                pkas[j] += part * self.resting_charge(term, i);
                coupling += part;
            }
            pkas[j] += TIE_BREAK * f64::from(pair.effects[Effect::SharedProton]);
            let charge =
                |site: usize, state: usize| self.sites[site].group.charge(state.min(1) as f64);
            let energy =
                |at: usize| LN_10 * coupling * charge(i, at / lanes) * charge(j, at % lanes);
            Edge {
                rows: i as u32,
                columns: j as u32,
                energies: (0..2 * lanes).map(|at| energy(at) as f32).collect(),
            }
        };
        let edges = self.pairs.iter().map(edge).collect();
        // State 1 holds the proton. The second term's weight is the pH.
        let node = |&pka: &f64| {
            Node::new(lanes, 2, &[0.0; 2], |term, state| {
                (LN_10 * [-pka, 1.0][term]) as f32 * state as f32
            })
        };
        let field = Mrf::<2> {
            level: level(),
            nodes: pkas.iter().map(node).collect(),
            edges,
        };
        let mut messages = Messages::default();
        let at = |ph: i32| {
            let potentials = field.weighted([1.0, ph as f32]);
            potentials.sum_product(&mut messages, TOLERANCE);
            let marginals = potentials.beliefs(&messages).marginals;
            marginals
                .iter()
                .map(|of| f64::from((of[1].max(1e-20) / of[0].max(1e-20)).log10()))
                .collect()
        };
        Curves {
            log_odds: (FIRST_PH..=LAST_PH).map(at).collect(),
        }
    }

    /// The pH at which each site is half protonated.
    pub fn pkas(&self, weights: &Weights) -> Vec<f64> {
        let curves = self.curves(weights);
        (0..self.sites.len()).map(|site| curves.pka(site)).collect()
    }
}

impl Curves {
    /// Adds up the stretches of pH over which the site holds its proton more often than not, so
    /// that a curve which crosses one half twice has a pKa too.
    pub fn pka(&self, site: usize) -> f64 {
        let held = |pair: &[Vec<f64>]| {
            let (a, b) = (pair[0][site], pair[1][site]);
            (a.max(0.0) + b.max(0.0)) / (a.abs() + b.abs()).max(1e-12)
        };
        let beyond =
            self.log_odds[0][site].min(0.0) + self.log_odds[self.log_odds.len() - 1][site].max(0.0);
        f64::from(FIRST_PH) + self.log_odds.windows(2).map(held).sum::<f64>() + beyond
    }

    pub fn protonated(&self, site: usize, ph: f64) -> f64 {
        let steps = (ph - f64::from(FIRST_PH)).clamp(0.0, f64::from(LAST_PH - FIRST_PH) - 1e-9);
        let [a, b] = [0, 1].map(|next| self.log_odds[steps as usize + next][site]);
        1.0 / (1.0 + 10_f64.powf(-a - steps.fract() * (b - a)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::input::Source;
    use crate::structure::Model;
    use crate::{Limits, Progress};

    /// Against a sum over every protonation state of the sites of the first residues.
    #[test]
    fn belief_propagation_titrates_as_enumeration_does() {
        let text = include_str!("../../examples/pka/4lzt.pdb");
        let is_early = |line: &&str| {
            line.starts_with("ATOM") && line[22..26].trim().parse::<u32>().unwrap() <= 33
        };
        let text = Vec::from_iter(text.lines().filter(is_early)).join("\n");
        let mut models = Model::read(
            &[Source::bytes("a.pdb", text)],
            &Limits::default(),
            &Progress::default(),
        )
        .unwrap();
        let (of, weights) = (
            Environment::new(&models.remove(0).model.unwrap()).unwrap(),
            Weights::built_in(),
        );
        let (count, pkas) = (of.sites.len(), of.pkas(weights));
        assert!(count > 10 && of.pairs.len() > 2 * count);
        let mut alone: Vec<f64> = of.sites.iter().map(|site| site.group.model_pka()).collect();
        for (i, pka) in alone.iter_mut().enumerate() {
            *pka += weights
                .0
                .iter()
                .map(|term| term.weight * of.own_value(term, i))
                .sum::<f64>();
        }
        assert!(
            alone
                .iter()
                .zip(&pkas)
                .any(|(alone, pka)| (alone - pka).abs() > 0.3)
        );
        let held = |state: usize, i: usize| ((state >> i) & 1) as f64;
        let energy = |state: usize| {
            let mut energy: f64 = (0..count).map(|i| -alone[i] * held(state, i)).sum();
            for (pair, term) in of
                .pairs
                .iter()
                .flat_map(|pair| weights.0.iter().map(move |term| (pair, term)))
            {
                let charges = pair
                    .sites
                    .map(|i| of.sites[i].group.charge(held(state, i)) - of.resting_charge(term, i));
                energy +=
                    term.weight * term.value(&pair.effects, pair.burial) * charges[0] * charges[1];
            }
            energy
        };
        let energies: Vec<f64> = (0..1 << count).map(energy).collect();
        for (i, &pka) in pkas.iter().enumerate() {
            let mut sums = [0.0; 2];
            for (state, energy) in energies.iter().enumerate() {
                sums[(state >> i) & 1] +=
                    10_f64.powf(-energy - pka * f64::from(state.count_ones()));
            }
            assert!(
                (sums[1] / sums[0]).log10().abs() < 0.03,
                "site {i}: {sums:?}"
            );
        }
    }
}
