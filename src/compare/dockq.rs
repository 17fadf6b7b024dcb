//! DockQ and its three parts (Basu & Wallner 2016), for any number of chains as in DockQ 2
//! (Mirabello & Wallner 2024): the mean over the native's interfaces.

use std::collections::BTreeMap;

use glam::Vec3;

use super::contacts::{Bodies, Pair};
use super::superpose::{deviation, fit, rmsd};
use crate::structure::Backbone;

/// The RMSDs at which their parts of DockQ are a half, in ångströms.
const HALF_IRMSD: f64 = 1.5;
const HALF_LRMSD: f64 = 8.5;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Docking {
    pub dockq: f64,
    /// The share of the native's contacts that the model has.
    pub fnat: f64,
    /// Of the interface's backbone, in ångströms. `None` if the model has none of it.
    pub irmsd: Option<f64>,
    /// Of the smaller partner's backbone, once the larger is superposed.
    pub lrmsd: Option<f64>,
}

impl Docking {
    pub fn new(fnat: f64, irmsd: Option<f64>, lrmsd: Option<f64>) -> Self {
        let scaled =
            |rmsd: Option<f64>, half: f64| rmsd.map_or(0.0, |r| 1.0 / (1.0 + (r / half).powi(2)));
        Self {
            dockq: (fnat + scaled(irmsd, HALF_IRMSD) + scaled(lrmsd, HALF_LRMSD)) / 3.0,
            fnat,
            irmsd,
            lrmsd,
        }
    }
}

/// A model and its native, residue by residue.
pub(super) struct Complexes<'a> {
    pub native: &'a Backbone,
    /// The native's.
    pub pairs: &'a [Pair],
    pub model: &'a Backbone,
    /// The model's.
    pub bodies: &'a Bodies,
    /// For each of the native's residues, the model's.
    pub modelled: &'a [Option<usize>],
}

impl Complexes<'_> {
    /// `partner` says which partner a residue of the native is in, if any. `None` if no two touch.
    pub fn docking(&self, partner: impl Fn(usize) -> Option<u32>) -> Option<Docking> {
        let mut residues: BTreeMap<u32, Vec<usize>> = BTreeMap::new();
        for (i, own) in (0..self.native.len()).filter_map(|i| Some((i, partner(i)?))) {
            residues.entry(own).or_default().push(i);
        }
        let mut interfaces: BTreeMap<[u32; 2], Vec<Pair>> = BTreeMap::new();
        for pair in self.pairs {
            if let [Some(a), Some(b)] = pair.residues.map(|i| partner(i as usize))
                && a != b
            {
                interfaces
                    .entry([a.min(b), a.max(b)])
                    .or_default()
                    .push(*pair);
            }
        }
        let each: Vec<Docking> = (interfaces.iter())
            .filter_map(|(both, pairs)| self.interface(both.map(|k| &residues[&k][..]), pairs))
            .collect();
        let mean = |value: fn(&Docking) -> Option<f64>| {
            let known: Vec<f64> = each.iter().filter_map(value).collect();
            (!known.is_empty()).then(|| known.iter().sum::<f64>() / known.len() as f64)
        };
        Some(Docking {
            dockq: mean(|found| Some(found.dockq))?,
            fnat: mean(|found| Some(found.fnat))?,
            irmsd: mean(|found| found.irmsd),
            lrmsd: mean(|found| found.lrmsd),
        })
    }

    fn interface(&self, [first, second]: [&[usize]; 2], pairs: &[Pair]) -> Option<Docking> {
        let contacts = pairs.iter().filter(|pair| pair.is_contact).count();
        let (mut kept, mut interface) = (0, Vec::new());
        for pair in pairs {
            if let [Some(i), Some(j)] = pair.residues.map(|k| self.modelled[k as usize]) {
                kept += usize::from(pair.is_contact && self.bodies.touch(i, j));
                interface.extend(pair.residues.map(|k| k as usize));
            }
        }
        interface.sort_unstable();
        interface.dedup();
        let fnat = (contacts > 0).then(|| kept as f64 / contacts as f64)?;
        let irmsd = (!interface.is_empty()).then(|| rmsd(&self.atoms(&interface)));
        let [receptor, ligand] = match first.len() > second.len() {
            true => [first, second],
            false => [second, first],
        }
        .map(|residues| self.atoms(residues));
        let lrmsd = (!receptor.is_empty() && !ligand.is_empty())
            .then(|| deviation(&ligand, fit(&receptor)));
        Some(Docking::new(fnat, irmsd, lrmsd))
    }

    /// The model's and the native's backbone atoms, for those of these residues that both have.
    fn atoms(&self, residues: &[usize]) -> Vec<(Vec3, Vec3)> {
        let both = residues.iter().filter_map(|&k| {
            let (a, b) = (
                &self.model.residues[self.modelled[k]?],
                &self.native.residues[k],
            );
            Some([(a.n, b.n), (a.ca, b.ca), (a.c, b.c), (a.o, b.o)])
        });
        both.flatten().collect()
    }
}
