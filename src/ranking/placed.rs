//! A decoy laid on its target's sequence.

use std::ops::Range;

use super::binding::Assembly;
use crate::energy::TooDense;
use crate::error::{Rejected, RejectedKind};
use crate::note::NoteKind;
use crate::sequence::Sequence;
use crate::structure::{AminoAcid, Backbone, Link, Neighbours, Partners, PartnersError, Side};

/// Why a decoy that was read cannot be ranked.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Unfit {
    #[error(
        "a model of some other protein: its sequence is not the target's. To compare different sequences, use `mixed`"
    )]
    OtherProtein,
    #[error(transparent)]
    TooDense(#[from] TooDense),
    #[error(transparent)]
    Partners(#[from] PartnersError),
}

impl Unfit {
    pub fn rejects(&self, name: String) -> Rejected {
        Rejected::new(name, self).of_kind(match self {
            Self::OtherProtein => RejectedKind::OtherProtein,
            Self::TooDense(_) => RejectedKind::TooDense,
            Self::Partners(_) => RejectedKind::Partners,
        })
    }
}

/// A decoy cut to its target's residues.
#[derive(Clone, Debug)]
pub(crate) struct Placed {
    pub backbone: Backbone,
    /// Each residue's index in the target.
    pub positions: Vec<usize>,
    pub target_length: usize,
    /// Where each of the target's chains ends: one past its last residue.
    pub target_ends: Vec<usize>,
    pub breaks: usize,
}

/// For each chain: highest if it is on a side, then if it is `first`, then by its contacts with that.
fn priorities(backbone: &Backbone, first: u32, sides: Option<&[Option<Side>]>) -> Vec<usize> {
    /// Between Cα atoms, in ångströms.
    const CONTACT: f32 = 10.0;
    let own = backbone.residues.iter().filter(|r| r.chain == first);
    let neighbours = Neighbours::new(&own.map(|r| r.ca).collect::<Vec<_>>());
    let mut priorities = vec![0; backbone.chains.len()];
    for residue in &backbone.residues {
        priorities[residue.chain as usize] += neighbours.around(residue.ca, CONTACT).len();
    }
    priorities[first as usize] = usize::MAX - 1;
    for (priority, side) in priorities.iter_mut().zip(sides.unwrap_or_default()) {
        *priority = side.map_or(*priority, |_| usize::MAX);
    }
    priorities
}

impl Placed {
    /// Residues beyond the target are left out, and mutations undone: neither may earn anything.
    /// Of more copies of a chain than the target has, those that are on a side are kept, or else
    /// those that touch the first chain.
    pub fn on(
        target: &Sequence,
        mut backbone: Backbone,
        sides: Option<&[Option<Side>]>,
    ) -> Result<Self, Unfit> {
        let (sequence, chains) = (Sequence::of(&backbone), target.chains());
        let mut found = target
            .place(&sequence)
            .ok_or(Unfit::OtherProtein)?
            .positions;
        let is_dropped = |chain: Range<usize>| found[chain].iter().all(Option::is_none);
        if (chains.len() > 1 || sides.is_some()) && sequence.chains().into_iter().any(is_dropped) {
            let kept = found.iter().position(Option::is_some).unwrap_or(0);
            let priorities = priorities(&backbone, backbone.residues[kept].chain, sides);
            let priority = |i: usize| priorities[backbone.residues[i].chain as usize];
            let count = found.iter().flatten().count();
            let again = target
                .place_by(&sequence, priority)
                .filter(|again| 2 * again.count() > count);
            found = again.map_or(found, |again| again.positions);
        }
        let (mut extra, mut changed) = (Vec::new(), Vec::new());
        for (i, position) in found.iter().enumerate() {
            let residue = backbone.residues[i];
            match position.map(|k| AminoAcid::from_letter(target.letters[k])) {
                None => extra.push(backbone.label(&residue)),
                Some(Some(wanted)) if wanted != residue.amino_acid => {
                    changed.push(format!(
                        "{} {} as {}",
                        backbone.label(&residue),
                        residue.amino_acid.name(),
                        wanted.name()
                    ));
                    backbone.residues[i].amino_acid = wanted;
                }
                Some(_) => {}
            }
        }
        if !extra.is_empty() {
            backbone.retain(|i| found[i].is_some());
        }
        backbone.note(
            NoteKind::BeyondTarget,
            "left out, not in the target's sequence",
            extra,
        );
        backbone.note(
            NoteKind::Mutation,
            "scored as the target's amino acid",
            changed,
        );
        let positions: Vec<usize> = found.into_iter().flatten().collect();
        let mut at = vec![None; target.len()];
        for (i, &k) in positions.iter().enumerate() {
            at[k] = Some(i);
        }
        // By the target's order and the atoms' places, so that renaming chains hides no tear.
        let joins = (1..target.len())
            .filter(|&k| target.links[k - 1] == Link::Bonded)
            .filter_map(|k| at[k - 1].zip(at[k]));
        let mut breaks = 0;
        for (i, j) in joins {
            if !backbone.residues[i].bonds_to(&backbone.residues[j]) {
                breaks += 1;
            } else if j == i + 1 {
                backbone.residues[i].link = Link::Bonded;
            }
        }
        Ok(Self {
            backbone,
            positions,
            target_length: target.len(),
            target_ends: chains.iter().map(|chain| chain.end).collect(),
            breaks,
        })
    }

    /// A model that is its own target.
    pub fn alone(backbone: Backbone) -> Self {
        let breaks = backbone
            .residues
            .iter()
            .filter(|r| r.link == Link::Torn)
            .count();
        Self {
            positions: (0..backbone.len()).collect(),
            target_length: backbone.len(),
            target_ends: (Sequence::of(&backbone).chains().iter())
                .map(|chain| chain.end)
                .collect(),
            breaks,
            backbone,
        }
    }

    /// The index of the target's chain that residue `i` lies in.
    pub fn target_chain(&self, i: usize) -> usize {
        (self.target_ends).partition_point(|&end| end <= self.positions[i])
    }

    /// Each residue's side.
    pub fn sides(&self, partners: &Partners) -> Result<Vec<Option<Side>>, PartnersError> {
        let sides = partners.sides(&self.backbone)?;
        Ok(self
            .backbone
            .residues
            .iter()
            .map(|residue| sides[residue.chain as usize])
            .collect())
    }

    pub fn assembly(&self, partners: Option<&Partners>) -> Result<Assembly, PartnersError> {
        Ok(Assembly {
            chains: (0..self.backbone.len())
                .map(|i| self.target_chain(i) as u32)
                .collect(),
            count: self.target_ends.len(),
            length: self.target_length,
            sides: partners.map(|partners| self.sides(partners)).transpose()?,
        })
    }

    pub fn absent(&self) -> usize {
        self.target_length - self.backbone.len()
    }
}
