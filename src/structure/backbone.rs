//! A protein model reduced to what is scored: four atoms per residue, in chains.

use glam::{DVec3, Mat3, Vec3};

use super::amino_acid::AminoAcid;
use super::atom::label;
use super::element::Element;
use super::geometry::{frame, place, torsion};
use crate::note::{Note, NoteKind};

/// The longest C-N distance that counts as a peptide bond, in ångströms. Unrelaxed
/// predictions stretch the real 1.33 a long way.
const LONGEST_PEPTIDE_BOND: f32 = 2.5;

/// How a residue relates to the next one, from the closest to the loosest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Link {
    Bonded,
    /// Numbered as neighbours, but too far apart for a bond.
    Torn,
    /// Residues are missing between the two.
    Gap,
    ChainEnd,
}

#[derive(Clone, Copy, Debug)]
pub struct Residue {
    pub amino_acid: AminoAcid,
    /// False when the file's name for it is unknown, and `amino_acid` only stands in.
    pub identified: bool,
    pub n: Vec3,
    pub ca: Vec3,
    pub c: Vec3,
    pub o: Vec3,
    pub link: Link,
    /// An index into [`Backbone::chains`].
    pub chain: u32,
    pub number: i32,
    /// The insertion code, or 0.
    pub insertion: u8,
    /// The index of its CA among the model's atoms.
    pub atom: u32,
    /// The predictor's own confidence in it, 0 to 1.
    pub plddt: Option<f32>,
}

/// A heavy atom that is neither water nor protein.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LigandAtom {
    /// Relative to [`Backbone::origin`].
    pub position: Vec3,
    pub element: Element,
    /// Whether it is of DNA or RNA.
    pub nucleic: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Backbone {
    pub residues: Vec<Residue>,
    pub chains: Vec<String>,
    pub ligands: Vec<LigandAtom>,
    /// Coordinates are relative to this point, so that single precision is enough anywhere.
    pub origin: DVec3,
    /// What the reader repaired or left out.
    pub notes: Vec<Note>,
    /// From the files beside the model.
    pub confidence: Option<Box<Confidence>>,
    /// Empty unless they were asked for: each heavy atom of a side chain, after its residue's
    /// [`Residue::atom`], in that order. Scores never depend on them.
    pub side_chains: Vec<(u32, Vec3)>,
}

/// What a predictor says of its own model, beyond each residue's pLDDT.
#[derive(Clone, Debug, Default)]
pub struct Confidence {
    pub ptm: Option<f32>,
    pub iptm: Option<f32>,
    /// What the predictor orders its models by.
    pub ranking_score: Option<f32>,
    /// With a PAE and several chains: that of each two [`Backbone::chains`] where it is above 0.
    pub ipsae: Option<Vec<([u32; 2], f32)>>,
    /// Between the residues as they were read, in ångströms. Kept only when it is asked for.
    pub pae: Option<Vec<Vec<f32>>>,
}

impl Residue {
    pub fn bonds_to(&self, next: &Residue) -> bool {
        self.c.distance(next.n) < LONGEST_PEPTIDE_BOND
    }

    pub fn insertion_code(&self) -> Option<String> {
        (self.insertion != 0).then(|| char::from(self.insertion).to_string())
    }

    pub fn move_atoms(&mut self, motion: impl Fn(Vec3) -> Vec3) {
        [self.n, self.ca, self.c, self.o] = [self.n, self.ca, self.c, self.o].map(motion);
    }

    /// Axes at CA.
    pub fn frame(&self) -> Mat3 {
        frame(self.ca, self.n, self.c)
    }

    /// Where an L-alanine would have its CB.
    pub fn ideal_cb(&self) -> Vec3 {
        self.ca + self.frame() * Vec3::new(0.535, -0.765, -1.212)
    }

    /// The carbonyl oxygen: in the peptide's plane, or at a chain's end as in a β strand.
    pub fn ideal_o(&self, next: Option<&Residue>) -> Vec3 {
        let (aside, turn) = next.map_or((self.n, -40_f32), |next| (next.n, 180.0));
        place(
            [self.c, self.ca, aside],
            1.231,
            120.8_f32.to_radians(),
            turn.to_radians(),
        )
    }
}

impl Backbone {
    pub fn len(&self) -> usize {
        self.residues.len()
    }

    pub fn is_empty(&self) -> bool {
        self.residues.is_empty()
    }

    pub fn chain_count(&self) -> usize {
        self.residues
            .iter()
            .filter(|r| r.link == Link::ChainEnd)
            .count()
    }

    /// The residue bonded before residue `i`.
    pub fn previous(&self, i: usize) -> Option<&Residue> {
        self.residues
            .get(i.checked_sub(1)?)
            .filter(|r| r.link == Link::Bonded)
    }

    /// The residue bonded after residue `i`.
    pub fn next(&self, i: usize) -> Option<&Residue> {
        (self.residues[i].link == Link::Bonded).then(|| &self.residues[i + 1])
    }

    /// φ of residue `i`, in radians.
    pub fn phi(&self, i: usize) -> Option<f32> {
        let r = &self.residues[i];
        self.previous(i)
            .map(|before| torsion(before.c, r.n, r.ca, r.c))
    }

    /// ψ of residue `i`, in radians.
    pub fn psi(&self, i: usize) -> Option<f32> {
        let r = &self.residues[i];
        self.next(i).map(|after| torsion(r.n, r.ca, r.c, after.n))
    }

    /// ω of the peptide bond before residue `i`, in radians.
    pub fn omega(&self, i: usize) -> Option<f32> {
        let r = &self.residues[i];
        self.previous(i)
            .map(|before| torsion(before.ca, before.c, r.n, r.ca))
    }

    /// A residue as notes name it: `A:48B`.
    pub fn label(&self, residue: &Residue) -> String {
        label(
            &self.chains[residue.chain as usize],
            residue.number,
            residue.insertion,
        )
    }

    /// Drops the residues whose index fails `keep`.
    pub fn retain(&mut self, keep: impl Fn(usize) -> bool) {
        let mut kept: Vec<Residue> = Vec::with_capacity(self.len());
        for (i, residue) in self.residues.iter().enumerate() {
            if keep(i) {
                kept.push(*residue);
            } else if let Some(last) = kept.last_mut() {
                last.link = last.link.max(residue.link).max(Link::Gap);
            }
        }
        self.residues = kept;
    }

    /// Adds a note about some residues or names, if there are any.
    pub fn note(&mut self, kind: NoteKind, what: &str, items: impl IntoIterator<Item = String>) {
        self.notes.extend(Note::about(kind, what, items));
    }

    /// The heavy atoms that the file gave a residue's side chain, if they were kept.
    pub fn side_chain(&self, residue: &Residue) -> impl Iterator<Item = Vec3> {
        let start = self
            .side_chains
            .partition_point(|atom| atom.0 < residue.atom);
        let own = self.side_chains[start..]
            .iter()
            .take_while(|atom| atom.0 == residue.atom);
        own.map(|atom| atom.1)
    }

    /// Whether they were kept, and go beyond CB.
    pub fn has_side_chains(&self) -> bool {
        2 * self.side_chains.len() > 3 * self.len()
    }

    /// Whether it is a native of Cα atoms alone.
    pub fn is_trace(&self) -> bool {
        self.residues
            .first()
            .is_some_and(|residue| residue.n == residue.ca)
    }

    /// The mean over the residues that have one.
    pub fn plddt(&self) -> Option<f32> {
        let known: Vec<f32> = self.residues.iter().filter_map(|r| r.plddt).collect();
        (!known.is_empty()).then(|| known.iter().sum::<f32>() / known.len() as f32)
    }
}
