//! A decoy laid on its target's sequence.

use crate::energy::TooDense;
use crate::error::{Rejected, RejectedKind};
use crate::note::NoteKind;
use crate::sequence::Sequence;
use crate::structure::{AminoAcid, Backbone, Link, PartnersError};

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

impl Placed {
    /// Residues beyond the target are left out, and mutations undone: neither may earn anything.
    pub fn on(target: &Sequence, mut backbone: Backbone) -> Result<Self, Unfit> {
        let found = target
            .place(&Sequence::of(&backbone))
            .ok_or(Unfit::OtherProtein)?
            .positions;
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
            target_ends: target.chains().iter().map(|chain| chain.end).collect(),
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
    #[allow(dead_code)]
    pub fn target_chain(&self, i: usize) -> usize {
        (self.target_ends).partition_point(|&end| end <= self.positions[i])
    }

    pub fn absent(&self) -> usize {
        self.target_length - self.backbone.len()
    }
}
