//! The kinds of group that titrate.

use crate::structure::AminoAcid;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[rustfmt::skip]
pub enum Group { Asp, Glu, His, Lys, Cys, Tyr, Arg, Ntr, Ctr }

impl Group {
    #[rustfmt::skip]
    pub const ALL: [Self; 9] = {
        use Group::*;
        [Asp, Glu, His, Lys, Cys, Tyr, Arg, Ntr, Ctr]
    };

    pub fn name(self) -> &'static str {
        [
            "ASP", "GLU", "HIS", "LYS", "CYS", "TYR", "ARG", "NTR", "CTR",
        ][self as usize]
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|group| group.name() == name)
    }

    pub(super) fn of(amino_acid: AminoAcid) -> Option<Self> {
        Self::named(amino_acid.name())
    }

    /// The pKa of the free group. Asp, Glu and Lys are from Gosink et al. (2014), and the rest are
    /// the usual model-compound values.
    pub fn model_pka(self) -> f64 {
        [3.8, 4.3, 6.5, 10.5, 8.5, 9.5, 12.5, 8.0, 3.2][self as usize]
    }

    /// Neutral with its proton, and negative without.
    pub fn is_acid(self) -> bool {
        matches!(
            self,
            Self::Asp | Self::Glu | Self::Cys | Self::Tyr | Self::Ctr
        )
    }

    /// When it is `protonated` that share of the time.
    pub fn charge(self, protonated: f64) -> f64 {
        protonated - f64::from(self.is_acid())
    }

    /// The atoms that carry its charge.
    pub(super) fn atoms(self) -> &'static [&'static str] {
        match self {
            Self::Asp => &["OD1", "OD2"],
            Self::Glu => &["OE1", "OE2"],
            Self::His => &["ND1", "NE2"],
            Self::Lys => &["NZ"],
            Self::Cys => &["SG"],
            Self::Tyr => &["OH"],
            Self::Arg => &["NE", "NH1", "NH2"],
            Self::Ntr => &["N"],
            Self::Ctr => &["O", "OXT"],
        }
    }
}
