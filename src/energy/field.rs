//! Building a backbone's field: a node for each residue, an edge for each pair that can touch.

use fearless_simd::{Level, dispatch};
use rayon::prelude::*;

use super::contact::Contacts;
use super::scene::{Draft, Scene, TooDense, draft, edge};
use super::{Settings, SideChain, TERMS};
use crate::mrf::Mrf;
use crate::structure::Backbone;

/// Residues that one task takes on.
pub(super) const CHUNK: usize = 32;

/// [`Settings`] with the tables that follow from them.
#[derive(Debug)]
pub struct ForceField {
    pub settings: Settings,
    contacts: Contacts,
    level: Level,
}

/// A backbone's side-chain problem. Backbone energies are part of their residues' nodes.
#[derive(Clone, Debug)]
pub struct Field {
    pub mrf: Mrf<TERMS>,
    pub side_chains: Vec<SideChain>,
    /// Each residue's half of the backbone's hydrogen bonds over more than four residues.
    pub long_range_bonds: Vec<f32>,
    /// Each residue's backbone hydrogen bonds: the other residue, and half of the energy.
    pub(super) bonds: Vec<Vec<(u32, f32)>>,
}

impl ForceField {
    pub fn new(settings: Settings, level: Level) -> Self {
        Self {
            settings,
            contacts: Contacts::new(settings.softness),
            level,
        }
    }

    pub fn scene<'a>(&'a self, backbone: &'a Backbone) -> Result<Scene<'a>, TooDense> {
        Scene::new(backbone, &self.settings, &self.contacts, self.level)
    }

    pub fn build(&self, backbone: &Backbone) -> Result<Field, TooDense> {
        Ok(Field::of(&self.scene(backbone)?))
    }
}

impl Field {
    pub fn of(scene: &Scene) -> Self {
        let residues = || {
            (0..scene.backbone.len())
                .into_par_iter()
                .with_min_len(CHUNK)
        };
        let drafts: Vec<Draft> = residues()
            .map_init(Default::default, |scratch, i| dispatch!(scene.level, simd => draft(simd, scene, scratch, i, &scene.near(i))))
            .collect();
        let edges = residues()
            .map_init(Default::default, |scratch, i| {
                let end = |j: u32| (j, &drafts[j as usize].chain);
                let with = |&j: &u32| dispatch!(scene.level, simd => edge(simd, scene, [end(i as u32), end(j)], scratch));
                drafts[i].partners.iter().filter_map(with).collect::<Vec<_>>()
            })
            .flatten_iter()
            .collect();
        let mut bonds = vec![Vec::new(); drafts.len()];
        for (i, draft) in drafts.iter().enumerate() {
            for &(j, energy) in &draft.bonds {
                bonds[i].push((j, 0.5 * energy));
                bonds[j as usize].push((i as u32, 0.5 * energy));
            }
        }
        let long_range = |(i, bonds): (usize, &Vec<(u32, f32)>)| {
            let distant = bonds.iter().filter(|bond| i.abs_diff(bond.0 as usize) > 4);
            distant.fold(0.0, |sum, bond| sum + bond.1)
        };
        let (nodes, side_chains) = drafts
            .into_par_iter()
            .zip(&bonds)
            .with_min_len(16 * CHUNK)
            .map(|(draft, bonds)| (draft.node(scene.level, bonds.iter()), draft.chain))
            .unzip();
        Self {
            mrf: Mrf {
                level: scene.level,
                nodes,
                edges,
            },
            side_chains,
            long_range_bonds: bonds.iter().enumerate().map(long_range).collect(),
            bonds,
        }
    }
}
