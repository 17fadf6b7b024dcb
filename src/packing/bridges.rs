//! Closing disulfides. Discrete rotamers seldom meet at a bond's length, so the two χ1 angles of
//! each bridge are refined once the rotamers are chosen.

use glam::Vec3;

use crate::energy::{Rotamer, SideChain};
use crate::structure::{AminoAcid, Backbone, Neighbours};

/// Sulphurs that the field leaves closer than this are bridged, in ångströms.
const BRIDGED: f32 = 3.0;
/// A metal this close to a sulphur holds it instead.
const HELD: f32 = 2.8;
/// χ1 moves by up to so many degrees either way.
const TURN: i32 = 45;

/// The means and standard deviations of S-S, and of CB to the other S, in ångströms; and the
/// standard deviation of χ1 about its rotamer's, in degrees.
const BOND: (f32, f32) = (2.04, 0.03);
const SPAN: (f32, f32) = (3.05, 0.2);
const CHI_SPREAD: f32 = 12.0;

/// CB and SG.
fn atoms(chain: &SideChain, state: usize) -> [Vec3; 2] {
    let mut atoms = chain.heavy_atoms(state).map(|atom| atom.1);
    [(); 2].map(|()| atoms.next().expect("a cysteine has two"))
}

/// Moves the chosen rotamer of each bridged cysteine.
pub(super) fn close(backbone: &Backbone, side_chains: &mut [SideChain], states: &[usize]) {
    let metals = backbone
        .ligands
        .iter()
        .filter(|atom| atom.element.is_metal());
    let metals = Neighbours::new(&metals.map(|atom| atom.position).collect::<Vec<_>>());
    let (cysteines, sulphurs): (Vec<usize>, Vec<Vec3>) = (0..backbone.len())
        .filter(|&i| backbone.residues[i].amino_acid == AminoAcid::Cys)
        .map(|i| (i, atoms(&side_chains[i], states[i])[1]))
        .filter(|&(_, sulphur)| metals.around(sulphur, HELD).is_empty())
        .unzip();
    let neighbours = Neighbours::new(&sulphurs);
    let mut pairs = Vec::new();
    for (a, &sulphur) in sulphurs.iter().enumerate() {
        let later = neighbours
            .around(sulphur, BRIDGED)
            .into_iter()
            .filter(|hit| hit.0 as usize > a);
        pairs.extend(later.map(|(b, squared)| ((squared.sqrt() - BOND.0).abs(), [a, b as usize])));
    }
    pairs.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut is_taken = vec![false; cysteines.len()];
    for (_, pair) in pairs {
        if pair.iter().any(|&k| is_taken[k]) {
            continue;
        }
        let ends = pair.map(|k| cysteines[k]);
        let refined = refine(ends.map(|i| (&side_chains[i], states[i])));
        for ((k, i), rotamer) in pair.into_iter().zip(ends).zip(refined) {
            let mut rotamers = side_chains[i].rotamers.clone();
            rotamers[states[i]] = rotamer;
            (side_chains[i], is_taken[k]) = (side_chains[i].with(rotamers), true);
        }
    }
}

fn refine(ends: [(&SideChain, usize); 2]) -> [Rotamer; 2] {
    let [first, second] = ends.map(|(chain, state)| {
        let turned = |degrees: i32| {
            let mut rotamer = chain.rotamers[state];
            let chi = rotamer.chi[0] + (degrees as f32).to_radians();
            rotamer.chi[0] = chi.sin().atan2(chi.cos());
            rotamer
        };
        let fan = chain.with((-TURN..=TURN).map(turned).collect());
        let option = |(k, degrees)| {
            (
                atoms(&fan, k),
                (degrees as f32 / CHI_SPREAD).powi(2),
                fan.rotamers[k],
            )
        };
        (-TURN..=TURN).enumerate().map(option).collect::<Vec<_>>()
    });
    let misfit =
        |a: Vec3, b: Vec3, (mean, spread): (f32, f32)| ((a.distance(b) - mean) / spread).powi(2);
    let mut best = (f32::INFINITY, [first[0].2, second[0].2]);
    for &([own_cb, own], own_strain, own_rotamer) in &first {
        for &([cb, sulphur], strain, rotamer) in &second {
            let cost = own_strain
                + strain
                + misfit(own, sulphur, BOND)
                + misfit(own_cb, sulphur, SPAN)
                + misfit(cb, own, SPAN);
            if cost < best.0 {
                best = (cost, [own_rotamer, rotamer]);
            }
        }
    }
    best.1
}
