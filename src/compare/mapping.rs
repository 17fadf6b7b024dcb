//! Which chain of a model is which of another structure. Sequence says which could be; among
//! copies, the places of their atoms decide.

use std::collections::HashSet;
use std::ops::Range;

use glam::Vec3;

use super::superpose::{fit, rmsd};
use crate::sequence::{Entities, Member, Sequence};

/// A mapping pays for each residue that another pairs and it does not, as for a squared error of
/// so many Å²: it must not win by choosing the most ragged copies.
const UNPAIRED: f64 = 9.0;
/// About so many distances between chains are measured for one model, however many it has.
const EFFORT: usize = 250_000;

/// Past so many chains in both, every pair of them cannot be held, and their order decides.
const MOST_CHAINS: usize = 1000;

/// A structure that models are mapped onto.
pub struct Reference {
    pub sequence: Sequence,
    /// Cα atoms; NaN where one is absent.
    pub points: Vec<Vec3>,
    pub(super) chains: Vec<Range<usize>>,
    pub(super) entities: Entities,
}

/// A chain of the model that could be a chain of the reference.
struct Match {
    chains: [usize; 2],
    /// Of the residues that both have.
    centres: [Vec3; 2],
}

/// A chain's Cα atoms, by the residues of its entity.
fn by_column(points: &[Vec3], member: &Member) -> Vec<Vec3> {
    let mut columns = vec![Vec3::NAN; member.columns.last().map_or(0, |last| last.1 + 1)];
    for &(i, column) in &member.columns {
        columns[column] = points[i];
    }
    columns
}

fn present(pairs: impl Iterator<Item = (Vec3, Vec3)>) -> impl Iterator<Item = (Vec3, Vec3)> {
    pairs.filter(|(a, b)| !(a.x + b.x).is_nan())
}

fn shared<'a>(mine: &'a [Vec3], theirs: &'a [Vec3]) -> impl Iterator<Item = (Vec3, Vec3)> {
    present(mine.iter().copied().zip(theirs.iter().copied()))
}

/// The index of the first of the lowest in cost, from each one's count of pairs and their RMSD.
fn cheapest(fits: &[(usize, f64)]) -> Option<usize> {
    let most = fits.iter().map(|fit| fit.0).max()?;
    let cost = |&(count, rmsd): &(usize, f64)| match 2 * count > most {
        true => rmsd * rmsd + UNPAIRED * (1.0 - count as f64 / most as f64),
        false => f64::INFINITY,
    };
    let lowest = fits.iter().map(cost).fold(f64::INFINITY, f64::min);
    fits.iter()
        .position(|fit| cost(fit) <= lowest * (1.0 + 1e-5) + 1e-6)
}

fn measured(pairs: impl Iterator<Item = (Vec3, Vec3)>) -> (usize, f64) {
    let pairs: Vec<_> = pairs.collect();
    (pairs.len(), rmsd(&pairs))
}

impl Reference {
    pub fn new(sequence: Sequence, points: Vec<Vec3>) -> Self {
        Self {
            chains: sequence.chains(),
            entities: Entities::of(&sequence),
            sequence,
            points,
        }
    }

    /// Each of the model's residues' position in the reference, with copies of a chain paired so
    /// as to lower the RMSD. `None` if it is some other protein.
    pub fn map(&self, model: &Sequence, points: &[Vec3]) -> Option<Vec<Option<usize>>> {
        // This one alone can join pieces of a chain, or part a chain that runs over several.
        let by_sequence = self.sequence.place(model)?.positions;
        if self.chains.len() == 1 && model.chains().len() == 1 {
            return Some(by_sequence);
        }
        let mut both = vec![by_sequence];
        both.extend(self.by_geometry(model, points));
        let fits = both.iter().map(|found| measured(self.pairs(points, found)));
        let best = cheapest(&fits.collect::<Vec<_>>());
        Some(both.swap_remove(best.unwrap_or(0)))
    }

    pub(super) fn pairs(
        &self,
        points: &[Vec3],
        positions: &[Option<usize>],
    ) -> impl Iterator<Item = (Vec3, Vec3)> {
        let both = points.iter().zip(positions);
        present(both.filter_map(|(&point, position)| Some((point, self.points[(*position)?]))))
    }

    /// Lays one chain on a copy that it could be, gives the others their nearest, and keeps the
    /// best of such trials. `None` where sequence leaves no choice.
    fn by_geometry(&self, model: &Sequence, points: &[Vec3]) -> Option<Vec<Option<usize>>> {
        let chains = model.chains();
        if chains.len().min(self.chains.len()) > MOST_CHAINS {
            return None;
        }
        let member = |chain: &Range<usize>| self.entities.member(&model.chain(chain));
        let members: Vec<Option<Member>> = chains.iter().map(member).collect();
        let mine: Vec<Vec<Vec3>> = std::iter::zip(&chains, &members)
            .map(|(chain, member)| match member {
                Some(member) => by_column(&points[chain.clone()], member),
                None => Vec::new(),
            })
            .collect();
        let theirs: Vec<Vec<Vec3>> = std::iter::zip(&self.chains, &self.entities.members)
            .map(|(chain, member)| by_column(&self.points[chain.clone()], member))
            .collect();
        let mut matches = Vec::new();
        for (a, member) in members.iter().enumerate() {
            let entity = member.as_ref().map(|member| member.entity);
            for b in (0..theirs.len()).filter(|&b| Some(self.entities.members[b].entity) == entity)
            {
                let (count, sums) = shared(&mine[a], &theirs[b])
                    .fold((0.0, [Vec3::ZERO; 2]), |(count, [p, q]), pair| {
                        (count + 1.0, [p + pair.0, q + pair.1])
                    });
                let centres = sums.map(|sum| sum / count);
                matches.push(Match {
                    chains: [a, b],
                    centres,
                });
            }
        }
        let kinds: HashSet<usize> = members.iter().flatten().map(|m| m.entity).collect();
        if matches.len() == kinds.len() {
            return None;
        }
        let mut seen = HashSet::new();
        let mut trials = Vec::new();
        for anchor in anchors(&matches, &mine, points, mine.len() > theirs.len()) {
            let [a, b] = anchor.chains;
            let motion = fit(&shared(&mine[a], &theirs[b]).collect::<Vec<_>>());
            // Chains that share no residue come last.
            let distance = |Match { centres, .. }: &Match| {
                let squared = motion
                    .transform_point3(centres[0])
                    .distance_squared(centres[1]);
                squared.min(f32::MAX).to_bits()
            };
            let mut nearest: Vec<_> = matches.iter().map(|m| (distance(m), m.chains)).collect();
            nearest.sort_unstable();
            let (mut partners, mut taken) = (vec![None; mine.len()], vec![false; theirs.len()]);
            for [a, b] in std::iter::once([a, b]).chain(nearest.into_iter().map(|near| near.1)) {
                if partners[a].is_none() && !taken[b] {
                    (partners[a], taken[b]) = (Some(b), true);
                }
            }
            if seen.insert(partners.clone()) {
                trials.push(partners);
            }
        }
        let fit = |partners: &Vec<Option<usize>>| {
            let paired = mine.iter().zip(partners);
            let paired =
                paired.filter_map(|(own, partner)| Some(shared(own, &theirs[(*partner)?])));
            measured(paired.flatten())
        };
        let best = &trials[cheapest(&trials.iter().map(fit).collect::<Vec<_>>())?];
        let mut positions = vec![None; model.len()];
        for (chain, partner) in chains.iter().zip(best) {
            let Some(range) = partner.map(|b| &self.chains[b]) else {
                continue;
            };
            let placement = self.sequence.chain(range).place(&model.chain(chain));
            for (i, k) in chain
                .clone()
                .zip(placement.map_or(Vec::new(), |p| p.positions))
            {
                positions[i] = k.map(|k| range.start + k);
            }
        }
        Some(positions)
    }
}

/// The matches to start trials from: all, or as many as the effort allows. Those of one chain
/// come together, and no order of the model's chains changes which.
fn anchors<'a>(
    matches: &'a [Match],
    mine: &[Vec<Vec3>],
    points: &[Vec3],
    has_spare_chains: bool,
) -> Vec<&'a Match> {
    let mean = |points: &[Vec3]| {
        let known = points.iter().filter(|point| !point.is_nan());
        known.clone().sum::<Vec3>() / known.count() as f32
    };
    let middle = mean(points);
    let keys: Vec<(usize, u32)> = (mine.iter())
        .map(|own| (usize::MAX - own.len(), mean(own).distance(middle).to_bits()))
        .collect();
    let mut anchors: Vec<&Match> = matches.iter().filter(|m| !m.centres[0].is_nan()).collect();
    // A chain that is sure to be paired must be among them.
    anchors.sort_by_key(|&&Match { chains: [a, b], .. }| match has_spare_chains {
        true => (keys[a].0, b, keys[a].1, a),
        false => (keys[a].0, 0, keys[a].1, a),
    });
    anchors.truncate((EFFORT / matches.len()).max(8));
    anchors
}
