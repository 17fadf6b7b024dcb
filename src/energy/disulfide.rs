//! Disulfides. Any two cysteine rotamers may bridge, to the degree that their geometry allows;
//! the window is wide, because discrete rotamers seldom meet at exactly 2.04 Å.

use fearless_simd::prelude::*;
use glam::Vec3;

use super::atom_type::{ALPHA_C, Kind};
use super::contact::Contacts;
use super::template::FIRST_MOVING;
use super::{SideChain, Term};

/// The depth of a well-formed bridge, which counts as attraction.
const BOND_ENERGY: f32 = -2.0;

/// 1 between the middle two values, falling to 0 at the outer two.
fn window(value: f32, [rise, top, fall, end]: [f32; 4]) -> f32 {
    ((value - rise) / (top - rise))
        .min((end - value) / (end - fall))
        .clamp(0.0, 1.0)
}

/// Takes back, in the table of two cysteines, the repulsion of atoms that a bridge would bond.
#[inline(always)]
pub(super) fn bridge<S: Simd>(
    simd: S,
    rows: &SideChain,
    columns: &SideChain,
    contacts: &Contacts,
    table: &mut [f32],
) {
    let stride = columns.vectors() * S::f32s::LEN;
    let width = table.len() / rows.rotamers.len();
    let atoms = |chain: &SideChain, rotamer: usize| -> [(Vec3, Kind); 3] {
        let cb = chain.template.cb.as_ref().map_or(ALPHA_C, |cb| cb.kind);
        [
            (
                chain.position(rotamer, FIRST_MOVING),
                chain.template.atoms[0].kind,
            ),
            (chain.stem[3], cb),
            (chain.stem[1], ALPHA_C),
        ]
    };
    for (r, row) in table.chunks_exact_mut(width).enumerate() {
        for c in 0..stride {
            let (mine, theirs) = (
                atoms(rows, r),
                atoms(columns, c.min(columns.rotamers.len() - 1)),
            );
            let distance = |a: usize, b: usize| mine[a].0.distance(theirs[b].0);
            let span = window(distance(0, 0), [0.0, 0.8, 2.8, 3.5])
                * window(distance(1, 1), [2.4, 3.1, 4.8, 5.6]);
            if span == 0.0 {
                continue;
            }
            let mut sums = [S::f32s::splat(simd, 0.0); 3];
            // SG, CB and CA are 0, 1 and 2 bonds from the bridge.
            for (a, b) in [(0, 0), (0, 1), (1, 0), (1, 1), (0, 2), (2, 0)] {
                let squared = S::f32s::splat(simd, distance(a, b).powi(2));
                contacts.between(mine[a].1, theirs[b].1).add(
                    simd,
                    squared,
                    S::f32s::splat(simd, span),
                    &mut sums,
                );
            }
            // A CB-S-S angle of 104° puts each CB 3.05 Å from the other sulphur.
            let strain = (distance(0, 0) - 2.04).powi(2)
                + (distance(0, 1) - 3.05).powi(2)
                + (distance(1, 0) - 3.05).powi(2);
            row[Term::Attraction as usize * stride + c] +=
                span * BOND_ENERGY * (-0.5 * strain).exp();
            row[Term::Repulsion as usize * stride + c] -= sums[1][0];
        }
    }
}
