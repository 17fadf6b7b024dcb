//! The free energy of binding: G of a complex, less G with nothing acting across one interface.
//! Only the residues that feel the other side are built again. Their neighbours take part as the
//! complex's tables and messages have them, so the cost follows the interface and not the model.

use std::collections::BTreeMap;

use fearless_simd::dispatch;
use rayon::prelude::*;

use super::contact::CUTOFF;
use super::field::{CHUNK, Field};
use super::fixed::{EXTENT, H};
use super::scene::{Draft, Scene, draft, edge};
use super::{SideChain, TERMS};
use crate::mrf::{Edge, Mrf, Share, Solution, TOLERANCE};

/// Terms have all but faded at this distance, in ångströms.
const FELT: f32 = 5.0;
/// The farthest that any side chain reaches from its CA.
const LONGEST_EXTENT: f32 = 8.6;

/// A solved field, whose interfaces can be taken apart one at a time.
pub struct Complex<'a> {
    pub scene: &'a Scene<'a>,
    pub field: &'a Field,
    pub solution: &'a Solution<'a, TERMS>,
}

impl Complex<'_> {
    /// The residues of other groups that residue i feels, through their backbone or their side chain.
    pub fn felt(&self, i: usize, is_other: impl Fn(usize) -> bool) -> Vec<u32> {
        let scene = self.scene;
        let (centre, reach) = (
            scene.backbone.residues[i].ca,
            scene.extents[i].max(EXTENT) + FELT,
        );
        let is_close = |&j: &u32| {
            let atoms = &scene.fixed[j as usize].positions[..H];
            atoms
                .iter()
                .any(|atom| atom.distance_squared(centre) < reach * reach)
        };
        let near = scene
            .neighbours
            .around(centre, reach + EXTENT)
            .into_iter()
            .map(|hit| hit.0);
        let peers = self
            .solution
            .edges(i)
            .map(|edge| edge.0)
            .filter(|&j| is_other(j as usize));
        near.filter(|&j| is_other(j as usize))
            .filter(is_close)
            .chain(peers)
            .collect()
    }

    /// How each residue's share changes on binding, by its index. `core` lists, in order, the
    /// residues that [feel](Self::felt) the other side, and `is_across` says which pairs are parted.
    pub fn binding(
        &self,
        core: &[u32],
        is_across: impl Fn(usize, usize) -> bool + Sync,
    ) -> BTreeMap<u32, Share<TERMS>> {
        let Self {
            scene,
            field,
            solution,
        } = *self;
        let is_core = |j: u32| core.binary_search(&j).is_ok();
        let stays = |i: u32, j: u32| !is_across(i as usize, j as usize);
        let redraft = |scratch: &mut _, &i: &u32| {
            let mut near = scene.near(i as usize);
            near.retain(|hit| stays(i, hit.0));
            dispatch!(scene.level, simd => draft(simd, scene, scratch, i as usize, &near))
        };
        let drafts: Vec<Draft> = core
            .par_iter()
            .with_min_len(CHUNK)
            .map_init(Default::default, redraft)
            .collect();
        let edges = self.edges_apart(core, &drafts, stays);

        let ends = edges.iter().flat_map(|edge| [edge.rows, edge.columns]);
        let old_peers = core
            .iter()
            .flat_map(|&i| solution.edges(i as usize).map(|edge| edge.0));
        let mut members: Vec<u32> = ends.chain(old_peers).chain(core.iter().copied()).collect();
        members.sort_unstable();
        members.dedup();
        let member = |&i: &u32| match core.binary_search(&i) {
            Ok(k) => {
                let bonds = field.bonds[i as usize]
                    .iter()
                    .filter(|bond| stays(i, bond.0));
                (
                    drafts[k].node(scene.level, bonds),
                    solution.beliefs.shares[i as usize],
                )
            }
            Err(_) => solution.holding(i as usize, |peer| !is_core(peer)),
        };
        let (nodes, bound): (Vec<_>, Vec<_>) = members.iter().map(member).unzip();
        let place = |i: u32| members.partition_point(|&member| member < i) as u32;
        let renumbered = |edge: Edge| Edge {
            rows: place(edge.rows),
            columns: place(edge.columns),
            ..edge
        };
        let apart = Mrf {
            level: scene.level,
            nodes,
            edges: edges.into_iter().map(renumbered).collect(),
        };
        let apart = Solution::new(apart.weighted(scene.settings.weight_array()), TOLERANCE);
        let changes = bound
            .iter()
            .zip(&apart.beliefs.shares)
            .map(|(bound, apart)| bound.plus(-1.0, apart));
        members.iter().copied().zip(changes).collect()
    }

    /// The core's edges once it is parted. Tables are copied, unless pruning now keeps other rotamers.
    fn edges_apart(
        &self,
        core: &[u32],
        drafts: &[Draft],
        stays: impl Fn(u32, u32) -> bool + Sync,
    ) -> Vec<Edge> {
        let Self {
            scene,
            field,
            solution,
        } = *self;
        let changed = |j: u32| -> Option<&SideChain> {
            let chain = &drafts[core.binary_search(&j).ok()?].chain;
            (chain.rotamers != field.side_chains[j as usize].rotamers).then_some(chain)
        };
        let own = |scratch: &mut _, &i: &u32| -> Vec<Edge> {
            let Some(chain) = changed(i) else {
                let is_own = |j: u32| {
                    stays(i, j)
                        && changed(j).is_none()
                        && (j > i || core.binary_search(&j).is_err())
                };
                let kept = solution.edges(i as usize).filter(|edge| is_own(edge.0));
                return kept.map(|edge| edge.1.clone()).collect();
            };
            let radius = scene.extents[i as usize] + LONGEST_EXTENT + CUTOFF;
            let near = scene
                .neighbours
                .around(scene.backbone.residues[i as usize].ca, radius);
            let with = |j: u32| {
                let other = match changed(j) {
                    Some(other) => (j > i).then_some(other)?,
                    None => &field.side_chains[j as usize],
                };
                dispatch!(scene.level, simd => edge(simd, scene, [(i, chain), (j, other)], scratch))
            };
            near.iter()
                .map(|hit| hit.0)
                .filter(|&j| stays(i, j))
                .filter_map(with)
                .collect()
        };
        core.par_iter()
            .with_min_len(CHUNK)
            .map_init(Default::default, own)
            .flatten_iter()
            .collect()
    }
}
