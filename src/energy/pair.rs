//! The table of energies between two side chains' rotamers: the main kernel.

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::contact::{CUTOFF, Contacts, ELECTROSTATIC_CUTOFF, coulomb};
use super::hydrogen_bond::{self, Bond};
use super::points::Points;
use super::template::FIRST_MOVING;
use super::{SideChain, Term};
use crate::simd::{load, set_bits, store};

/// How many terms a table has.
pub(super) fn terms(charged: bool) -> usize {
    Term::Electrostatics as usize + usize::from(charged)
}

/// By row, then term, then padded column; empty if the two can never touch.
#[simd]
pub(super) fn table<S: Simd>(
    simd: S,
    rows: &SideChain,
    columns: &SideChain,
    contacts: &Contacts,
    charged: bool,
) -> Vec<f32> {
    let (one, lanes) = (S::f32s::splat(simd, 1.0), S::f32s::LEN);
    let stride = columns.vectors() * lanes;
    let width = terms(charged) * stride;
    let mut table = Vec::new();
    for vector in 0..columns.vectors() {
        for (b, theirs) in columns.template.atoms.iter().enumerate() {
            let bounds = columns.bounds_of(vector, b);
            if !bounds.is_near(&rows.bounds, CUTOFF) {
                continue;
            }
            let points = columns.points(simd, vector, FIRST_MOVING + b);
            for (a, mine) in rows.template.atoms.iter().enumerate() {
                let heavy = !mine.is_hydrogen() && !theirs.is_hydrogen();
                let charge = if charged {
                    mine.charge * theirs.charge
                } else {
                    0.0
                };
                let bonding = (mine.is_hydrogen() && theirs.base.is_some())
                    || (theirs.is_hydrogen() && mine.base.is_some());
                let reach = match () {
                    () if heavy => CUTOFF,
                    () if charge != 0.0 => ELECTROSTATIC_CUTOFF,
                    () if bonding => hydrogen_bond::CUTOFF,
                    () => continue,
                };
                let contact = contacts.between(mine.kind, theirs.kind);
                for group in 0..rows.vectors() {
                    let near = rows
                        .points(simd, group, FIRST_MOVING + a)
                        .near(bounds, reach);
                    if near != 0 && table.is_empty() {
                        table = vec![0.0; rows.rotamers.len() * width];
                    }
                    for lane in set_bits(near, rows.rotamers.len() - group * lanes) {
                        let own = |atom| Points::splat(simd, rows.point(group, lane, atom));
                        let point = own(FIRST_MOVING + a);
                        let squared = points.squared_distance(point);
                        let row = &mut table[(group * lanes + lane) * width + vector * lanes..];
                        if heavy {
                            let mut sums = [
                                load(simd, row, 0),
                                load(simd, row, stride),
                                load(simd, row, 2 * stride),
                            ];
                            contact.add(simd, squared, one, &mut sums);
                            for (term, sum) in sums.into_iter().enumerate() {
                                store::<S>(sum, row, term * stride);
                            }
                        } else if bonding
                            && squared.simd_lt(hydrogen_bond::CUTOFF.powi(2)).any_true()
                        {
                            let energy = if let Some([base, other]) = mine.base {
                                let donor =
                                    [columns.points(simd, vector, theirs.parents[0]), points];
                                hydrogen_bond::energy(
                                    simd,
                                    Bond::between(columns.donor_kind(b), mine.kind),
                                    &donor,
                                    &[point, own(base), own(other)],
                                )
                            } else {
                                let [base, other] = theirs.base.unwrap_or_default();
                                let acceptor = [
                                    points,
                                    columns.points(simd, vector, base),
                                    columns.points(simd, vector, other),
                                ];
                                hydrogen_bond::energy(
                                    simd,
                                    Bond::between(rows.donor_kind(a), theirs.kind),
                                    &[own(mine.parents[0]), point],
                                    &acceptor,
                                )
                            };
                            let at = Term::HydrogenBond as usize * stride;
                            store::<S>(load(simd, row, at) + energy, row, at);
                        }
                        if charge != 0.0 {
                            let at = Term::Electrostatics as usize * stride;
                            store::<S>(
                                coulomb(simd, squared).mul_add(charge, load(simd, row, at)),
                                row,
                                at,
                            );
                        }
                    }
                }
            }
        }
    }
    table
}
