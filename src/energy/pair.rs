//! The table of energies between two side chains' rotamers: the main kernel. One atom of one of
//! the rows' rotamers meets one atom of a whole vector of the columns' rotamers at a time.

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::contact::{CUTOFF, Contacts, ELECTROSTATIC_CUTOFF, coulomb};
use super::hydrogen_bond::{self, Bond};
use super::points::{Points, point};
use super::template::FIRST_MOVING;
use super::worklist::Worklist;
use super::{SideChain, Term};
use crate::simd::{load, set_bits, store};

/// An atom in a vector of the rows' rotamers, against one in a vector of the columns'.
#[derive(Clone, Copy, Default)]
struct Meeting {
    /// Where their coordinates start.
    row: u32,
    column: u32,
    /// Where their energies start in the table.
    cell: u32,
    contact: u32,
    charge: f32,
}

/// Buffers that are reused from edge to edge.
#[derive(Default)]
pub(super) struct Scratch {
    meetings: Vec<Meeting>,
    /// A meeting's number times the lanes, plus a lane: those of heavy atoms, and those with a hydrogen.
    lists: [Worklist; 2],
}

/// By row, then term, then padded column; empty if the two can never touch.
#[simd]
pub(super) fn table<S: Simd, const CHARGED: bool>(
    simd: S,
    rows: &SideChain,
    columns: &SideChain,
    contacts: &Contacts,
    scratch: &mut Scratch,
) -> Vec<f32> {
    let lanes = S::f32s::LEN;
    let stride = columns.vectors() * lanes;
    let width = (Term::Electrostatics as usize + usize::from(CHARGED)) * stride;
    list::<S, CHARGED>(simd, rows, columns, contacts, width, scratch);
    let Scratch {
        meetings,
        lists: [heavy, light],
    } = scratch;
    if heavy.items().is_empty() && light.items().is_empty() {
        return Vec::new();
    }
    let mut table = vec![0.0; rows.rotamers.len() * width];
    let (mut nearest, charges) = (
        S::f32s::splat(simd, f32::MAX),
        Term::Electrostatics as usize * stride,
    );
    for (list, is_heavy) in [(heavy, true), (light, false)] {
        for &item in list.items() {
            let (meeting, lane) = (&meetings[item as usize / lanes], item as usize % lanes);
            let point = Points::splat(
                simd,
                point(&rows.coordinates, meeting.row as usize + lane, lanes),
            );
            let squared = Points::load(simd, &columns.coordinates, meeting.column as usize)
                .squared_distance(point);
            let cells = &mut table[meeting.cell as usize + lane * width..];
            nearest = nearest.min(squared);
            if CHARGED {
                store::<S>(
                    coulomb(simd, squared).mul_add(meeting.charge, load(simd, cells, charges)),
                    cells,
                    charges,
                );
            }
            if is_heavy {
                let mut sums = [
                    load(simd, cells, 0),
                    load(simd, cells, stride),
                    load(simd, cells, 2 * stride),
                ];
                contacts.at(meeting.contact).add(
                    simd,
                    squared,
                    S::f32s::splat(simd, 1.0),
                    &mut sums,
                );
                store::<S>(sums[0], cells, 0);
                store::<S>(sums[1], cells, stride);
                store::<S>(sums[2], cells, 2 * stride);
            }
        }
    }
    let nearest = nearest.reduce_min().sqrt();
    if nearest >= CUTOFF {
        return Vec::new();
    }
    // A hydrogen is about an ångström from its heavy atom.
    if nearest < hydrogen_bond::CUTOFF + 1.1 {
        hydrogen_bonds(simd, rows, columns, &mut table, width);
    }
    table
}

/// Lists the atoms of the rows' rotamers that come near the box around an atom of the columns'.
#[inline(always)]
fn list<S: Simd, const CHARGED: bool>(
    simd: S,
    rows: &SideChain,
    columns: &SideChain,
    contacts: &Contacts,
    width: usize,
    scratch: &mut Scratch,
) {
    let lanes = S::f32s::LEN;
    let (mine, theirs) = (
        rows.template.counted(CHARGED),
        columns.template.counted(CHARGED),
    );
    let most = rows.vectors() * mine.len() * columns.vectors() * theirs.len();
    scratch
        .meetings
        .resize(scratch.meetings.len().max(most), Meeting::default());
    scratch
        .lists
        .iter_mut()
        .for_each(|list| list.reset(most * lanes));
    let mut count = 0;
    for vector in 0..columns.vectors() {
        for (b, other) in theirs.iter().enumerate() {
            let bounds = columns.bounds_of(vector, b);
            if !bounds.is_near(&rows.bounds, CUTOFF) {
                continue;
            }
            for group in 0..rows.vectors() {
                let real = S::f32s::from_fn(simd, |lane| lane as f32)
                    .simd_lt((rows.rotamers.len() - group * lanes) as f32);
                for (a, own) in mine.iter().enumerate() {
                    let (row, charge) = (rows.start(group, a), own.charge * other.charge);
                    let is_light = CHARGED && (own.is_hydrogen() | other.is_hydrogen());
                    let reach = if !is_light {
                        CUTOFF
                    } else if charge == 0.0 {
                        0.0
                    } else {
                        ELECTROSTATIC_CUTOFF
                    };
                    let (column, cell) = (
                        columns.start(vector, b) as u32,
                        (lanes * (group * width + vector)) as u32,
                    );
                    scratch.meetings[count] = Meeting {
                        row: row as u32,
                        column,
                        cell,
                        contact: contacts.index(own.kind, other.kind),
                        charge,
                    };
                    let near =
                        Points::load(simd, &rows.coordinates, row).near(bounds, reach) & real;
                    scratch.lists[usize::from(is_light)].push(simd, count * lanes, near);
                    count += 1;
                }
            }
        }
    }
}

#[inline(always)]
fn hydrogen_bonds<S: Simd>(
    simd: S,
    rows: &SideChain,
    columns: &SideChain,
    table: &mut [f32],
    width: usize,
) {
    let lanes = S::f32s::LEN;
    let (mine, theirs) = (rows.template, columns.template);
    let donated = mine
        .hydrogens()
        .flat_map(|a| theirs.acceptors.iter().map(move |&b| (a, b)));
    let accepted = mine
        .acceptors
        .iter()
        .flat_map(|&a| theirs.hydrogens().map(move |b| (a, b)));
    for (a, b) in donated.chain(accepted) {
        for (vector, group) in (0..columns.vectors())
            .flat_map(|vector| (0..rows.vectors()).map(move |group| (vector, group)))
        {
            let near = rows
                .points(simd, group, FIRST_MOVING + a)
                .near(columns.bounds_of(vector, b), hydrogen_bond::CUTOFF);
            for lane in set_bits(near.to_bitmask(), rows.rotamers.len() - group * lanes) {
                let (point, points) = (
                    Points::splat(simd, rows.point(group, lane, FIRST_MOVING + a)),
                    columns.points(simd, vector, FIRST_MOVING + b),
                );
                if !points
                    .squared_distance(point)
                    .simd_lt(hydrogen_bond::CUTOFF.powi(2))
                    .any_true()
                {
                    continue;
                }
                let (own, other) = (&mine.atoms[a], &theirs.atoms[b]);
                let energy = if let Some([base, next]) = own.base {
                    let acceptor = [
                        point,
                        Points::splat(simd, rows.point(group, lane, base)),
                        Points::splat(simd, rows.point(group, lane, next)),
                    ];
                    hydrogen_bond::energy(
                        simd,
                        Bond::between(columns.donor_kind(b), own.kind),
                        &[columns.points(simd, vector, other.parents[0]), points],
                        &acceptor,
                    )
                } else {
                    let [base, next] = other.base.unwrap_or_default();
                    let acceptor = [
                        points,
                        columns.points(simd, vector, base),
                        columns.points(simd, vector, next),
                    ];
                    hydrogen_bond::energy(
                        simd,
                        Bond::between(rows.donor_kind(a), other.kind),
                        &[
                            Points::splat(simd, rows.point(group, lane, own.parents[0])),
                            point,
                        ],
                        &acceptor,
                    )
                };
                let at = (group * lanes + lane) * width
                    + (Term::HydrogenBond as usize * columns.vectors() + vector) * lanes;
                store::<S>(load(simd, table, at) + energy, table, at);
            }
        }
    }
}
