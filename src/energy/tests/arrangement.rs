//! A field's tables against a plain sum over the atoms of one arrangement of side chains.

use glam::DVec3;

use super::published::{published_contact, published_coulomb, published_hydrogen_bond};
use super::{SETTINGS, example};
use crate::energy::atom_type::{Kind, POLAR_H, TYPES};
use crate::energy::fixed::{self, Fixed};
use crate::energy::{Field, ForceField};
use crate::simd::level;
use crate::structure::{AminoAcid, Backbone};

/// An atom of one arrangement. `side` is the residue, if a rotamer moves the atom.
struct Placed {
    position: DVec3,
    kind: Kind,
    charge: f64,
    side: Option<usize>,
    bonded: Vec<usize>,
    base: Option<[usize; 2]>,
}

fn arrangement(backbone: &Backbone, field: &Field, states: &[usize]) -> Vec<Placed> {
    let (mut atoms, mut bonds, mut last_c) = (Vec::new(), Vec::new(), None);
    for (i, chain) in field.side_chains.iter().enumerate() {
        let (own, start) = (Fixed::new(backbone, i), atoms.len());
        for slot in 0..fixed::SLOTS {
            let base = (slot == fixed::O).then_some([start + fixed::C, start + fixed::CA]);
            atoms.push(Placed {
                position: own.positions[slot].as_dvec3(),
                kind: own.kinds[slot],
                charge: own.charges[slot].into(),
                side: None,
                bonded: Vec::new(),
                base,
            });
        }
        let index = |k: usize| start + [0, 1, 2, fixed::CB].get(k).copied().unwrap_or(k + 2);
        for (atom, k) in chain.template.atoms.iter().zip(4..) {
            let position = chain.position(states[i], k).as_dvec3();
            atoms.push(Placed {
                position,
                kind: atom.kind,
                charge: atom.charge.into(),
                side: Some(i),
                bonded: Vec::new(),
                base: atom.base.map(|base| base.map(index)),
            });
        }
        let reach = |a: usize, b: usize| {
            if atoms[a].kind == POLAR_H || atoms[b].kind == POLAR_H {
                1.1
            } else {
                1.9
            }
        };
        let pairs = (start..atoms.len()).flat_map(|a| (start..a).map(move |b| (a, b)));
        bonds.extend(pairs.filter(|&(a, b)| {
            atoms[a].position.x < 1e7 && atoms[a].position.distance(atoms[b].position) < reach(a, b)
        }));
        bonds.extend(last_c.replace(start + fixed::C).map(|c| (c, start)));
        bonds.extend((chain.amino_acid == AminoAcid::Pro).then_some((start, atoms.len() - 1)));
    }
    for (a, b) in bonds {
        atoms[a].bonded.push(b);
        atoms[b].bonded.push(a);
    }
    atoms
}

#[test]
fn a_whole_arrangement_matches_a_sum_over_all_pairs_of_atoms() {
    // A disturbed model, for its clashes.
    let backbone = example("ubiquitin/models/model_2.pdb");
    let field = ForceField::new(SETTINGS, level()).build(&backbone).unwrap();
    let states: Vec<usize> = field
        .mrf
        .nodes
        .iter()
        .zip(0..)
        .map(|(node, k)| 7 * k % node.states())
        .collect();
    let atoms = arrangement(&backbone, &field, &states);
    let mut expected = [0.0; 4];
    for (a, first) in atoms
        .iter()
        .enumerate()
        .filter(|(_, atom)| atom.position.x < 1e7)
    {
        let mut bonds = vec![9; atoms.len()];
        bonds[a] = 0;
        for depth in 0..4 {
            for next in (0..atoms.len())
                .filter(|&k| bonds[k] == depth)
                .flat_map(|k| &atoms[k].bonded)
                .collect::<Vec<_>>()
            {
                bonds[*next] = bonds[*next].min(depth + 1);
            }
        }
        for (b, second) in atoms.iter().enumerate().filter(|&(b, second)| {
            bonds[b] > 3 && (first.side.is_none() || first.side != second.side)
        }) {
            let distance = first.position.distance(second.position);
            if first.kind != POLAR_H && second.kind != POLAR_H {
                for (sum, energy) in expected.iter_mut().zip(published_contact(
                    &TYPES[first.kind],
                    &TYPES[second.kind],
                    distance,
                    0.85,
                )) {
                    *sum += 0.5 * energy * if bonds[b] == 4 { 0.2 } else { 1.0 };
                }
            } else if let Some([base, other]) = second
                .base
                .filter(|_| first.kind == POLAR_H && bonds[b] > 4 && distance < 3.2)
            {
                let donor = first.bonded[0];
                expected[3] += published_hydrogen_bond(
                    [atoms[donor].kind, second.kind],
                    [donor, a, b, base, other].map(|k| atoms[k].position),
                );
            }
        }
    }
    let found = field.mrf.terms(&states);
    // Solvation alone is a fitted cubic.
    for (k, tolerance) in [0.02, 0.02, 0.002 * expected[2], 0.02]
        .into_iter()
        .enumerate()
    {
        assert!(
            (found[k] - expected[k]).abs() < tolerance,
            "{found:?} against {expected:?}"
        );
    }
    // Among atoms of residues far apart in the chain, electrostatics needs no counting of bonds.
    let edge = field
        .mrf
        .edges
        .iter()
        .filter(|edge| edge.rows.abs_diff(edge.columns) > 2)
        .map(|edge| {
            let side = |i: u32| {
                atoms
                    .iter()
                    .filter(move |atom| atom.side == Some(i as usize))
            };
            let pairs = side(edge.rows).flat_map(|a| {
                side(edge.columns).map(move |b| {
                    a.charge * b.charge * published_coulomb(a.position.distance(b.position))
                })
            });
            let stride = edge.energies.len() / field.mrf.nodes[edge.rows as usize].states() / 5;
            (
                pairs.sum::<f64>(),
                f64::from(
                    edge.energies[(5 * states[edge.rows as usize] + 4) * stride
                        + states[edge.columns as usize]],
                ),
            )
        });
    let edges: Vec<_> = edge.collect();
    assert!(edges.iter().any(|edge| edge.0.abs() > 0.5));
    assert!(
        edges
            .iter()
            .all(|(expected, found)| (expected - found).abs() < 0.15)
    );
}
