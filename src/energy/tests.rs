//! The vector kernels against the formulas as published, in double precision, pair by pair.

use fearless_simd::{Level, dispatch, prelude::*};
use glam::DVec3;

use super::atom_type::{AtomType, Kind, POLAR_H, Shape, TYPES, kind};
use super::contact::{Contacts, coulomb};
use super::fixed::{self, Fixed};
use super::*;
use crate::mrf::Messages;
use crate::simd::level;
use crate::structure::{AminoAcid, Backbone, Source, read_backbones};

const SETTINGS: Settings = Settings {
    weights: Terms {
        lj_attraction: 1.2,
        lj_repulsion: 1.5,
        solvation: 0.9,
        hydrogen_bond: 1.5,
        electrostatics: Some(0.5),
        rotamer: 1.0,
    },
    softness: 0.85,
    least_probability: 0.004,
    pruning_window: 10.0,
    subsampled_chi: 0,
};

fn example(path: &str) -> Backbone {
    let source = Source::path(format!(
        "{}/examples/ranking/{path}",
        env!("CARGO_MANIFEST_DIR")
    ));
    read_backbones(&[source], &Default::default(), &Default::default())
        .unwrap()
        .remove(0)
        .model
        .unwrap()
}

fn fade(f: impl Fn(f64) -> f64, d: f64, end: f64) -> f64 {
    let (t, slope) = (
        ((d - 4.5) / (end - 4.5)).min(1.0),
        (f(4.5 + 1e-6) - f(4.5 - 1e-6)) / 2e-6,
    );
    if d <= 4.5 {
        f(d)
    } else {
        (1.0 - t).powi(2) * (f(4.5) * (1.0 + 2.0 * t) + slope * (end - 4.5) * t)
    }
}

/// Attraction, repulsion and solvation.
fn published_contact(a: &AtomType, b: &AtomType, d: f64, softness: f64) -> [f64; 3] {
    let bonds =
        (a.donor.is_some() && b.acceptor.is_some()) || (b.donor.is_some() && a.acceptor.is_some());
    let hydroxyl = a.name.starts_with("OH") || b.name.starts_with("OH");
    let sigma = if !bonds {
        a.radius + b.radius
    } else if hydroxyl {
        2.6
    } else {
        3.0
    };
    let depth = (a.depth * b.depth).sqrt();
    let potential = |d: f64| depth * ((sigma / d).powi(12) - 2.0 * (sigma / d).powi(6));
    let tangent = depth
        * ((softness.powi(-6) - 1.0).powi(2)
            + 12.0 * (softness.powi(-13) - softness.powi(-7)) * (softness - d / sigma));
    let repulsion = if d < softness * sigma {
        tangent
    } else if d < sigma {
        potential(d) + depth
    } else {
        0.0
    };
    let loss = |a: &AtomType, b: &AtomType, d: f64| {
        a.free_energy * b.volume * (-((d - a.radius) / 3.5).powi(2)).exp()
    };
    let solvation = |d: f64| {
        -(loss(a, b, d) + loss(b, a, d)) / (2.0 * std::f64::consts::PI.powf(1.5) * 3.5 * d * d)
    };
    let greasy = [a, b]
        .iter()
        .all(|kind| ["CH1", "CH2", "CH3", "Caro"].contains(&kind.name));
    [
        fade(potential, d.max(sigma), 6.0),
        repulsion,
        fade(
            solvation,
            d.max(if greasy { 4.2 } else { 0.89 * sigma }),
            6.0,
        ),
    ]
}

fn published_coulomb(d: f64) -> f64 {
    let dielectric = |d: f64| {
        79.931
            - (79.931 - 6.648)
                * (1.0 + 0.441546 * d + (0.441546 * d).powi(2) / 2.0)
                * (-0.441546 * d).exp()
    };
    fade(
        |d| 322.0637 * (1.0 / (d * dielectric(d)) - 1.0 / (5.5 * dielectric(5.5))),
        d.max(1.6),
        5.5,
    )
}

fn published_hydrogen_bond(
    kinds: [Kind; 2],
    [donor, hydrogen, acceptor, base, other]: [DVec3; 5],
) -> f64 {
    let ((donor_class, donor_weight), (class, weight, shape)) =
        TYPES[kinds[0]].donor.zip(TYPES[kinds[1]].acceptor).unwrap();
    let mut rows = crate::text::parameter_rows(include_str!("../../data/hydrogen_bonds.tsv"));
    let x = hydrogen.distance(acceptor)
        - rows.find(|row| row[..2] == [donor_class, class]).unwrap()[2]
            .parse::<f64>()
            .unwrap();
    let by_distance = if x < 0.0 {
        3.0 * x * x
    } else {
        1.9 * (1.0 - (-(x / 0.9).powi(2)).exp())
    } - 0.5;
    let by_donor = 1.8 * (1.0 + (donor - hydrogen).angle_between(acceptor - hydrogen).cos()) - 0.5;
    let angle = |base: DVec3| {
        (base - acceptor)
            .angle_between(hydrogen - acceptor)
            .to_degrees()
    };
    let psi = angle(base);
    let by_acceptor = match shape {
        Shape::Ring => 1.2 * (1.0 + angle((base + other) / 2.0).to_radians().cos()) - 0.5,
        Shape::Hydroxyl => [psi, angle(other)]
            .map(|a| 0.75 * (1.0 - (-((a - 115.0) / 36.0).powi(2)).exp()))
            .into_iter()
            .fold(0.0, f64::max),
        Shape::Sp2 => {
            let chi = f64::from(crate::structure::geometry::torsion(
                other.as_vec3(),
                base.as_vec3(),
                acceptor.as_vec3(),
                hydrogen.as_vec3(),
            ));
            let r = -((120.0 - psi) / 0.357).to_radians().cos();
            let (p, q) = match psi {
                120.0.. => (
                    0.375 * (3.0 * (180.0 - psi)).to_radians().cos() - 0.125,
                    0.25,
                ),
                55.74.. => (0.3 + 0.8 * r, 0.675 + 0.425 * r),
                _ => (1.1, 1.1),
            };
            chi.cos().powi(2) * p + chi.sin().powi(2) * q
        }
    };
    match f64::from(donor_weight * weight) * (by_distance + by_donor + by_acceptor) {
        s @ ..-0.1 => s,
        s @ ..0.1 => -0.025 + 0.5 * s - 2.5 * s * s,
        _ => 0.0,
    }
}

/// Attraction, repulsion, solvation, and the energy of unit charges.
fn kernel(contacts: &Contacts, a: Kind, b: Kind, distance: f64) -> [f64; 4] {
    fn run<S: Simd>(simd: S, contacts: &Contacts, a: Kind, b: Kind, squared: f32) -> [f32; 4] {
        let (squared, mut sums) = (
            S::f32s::splat(simd, squared),
            [S::f32s::splat(simd, 0.0); 3],
        );
        contacts
            .between(a, b)
            .add(simd, squared, S::f32s::splat(simd, 1.0), &mut sums);
        [
            sums[0][0],
            sums[1][0],
            sums[2][0],
            coulomb(simd, squared)[0],
        ]
    }
    dispatch!(level(), simd => run(simd, contacts, a, b, (distance * distance) as f32))
        .map(f64::from)
}

fn assert_close(found: [f64; 4], expected: [f64; 4], what: &str) {
    for (k, tolerance) in [
        2e-5,
        2e-5 + 1e-4 * expected[1],
        4e-3 + 0.01 * expected[2].abs(),
        0.35,
    ]
    .into_iter()
    .enumerate()
    {
        assert!(
            (found[k] - expected[k]).abs() <= tolerance,
            "{what}: {found:?} against {expected:?}"
        );
    }
}

#[test]
fn every_pair_of_types_follows_the_published_formulas() {
    let contacts = Contacts::new(0.85);
    let heavy = || (0..TYPES.len()).filter(|&kind| kind != POLAR_H);
    for (a, b) in heavy().flat_map(|a| heavy().map(move |b| (a, b))) {
        for d in (0..65).map(|step| f64::from(step) / 10.0) {
            let [attraction, repulsion, solvation] =
                published_contact(&TYPES[a], &TYPES[b], d, 0.85);
            assert_close(
                kernel(&contacts, a, b, d),
                [attraction, repulsion, solvation, published_coulomb(d)],
                &format!("{} {} {d}", TYPES[a].name, TYPES[b].name),
            );
        }
    }
}

#[test]
#[ignore = "needs ../shared"]
fn pairs_match_the_fact_sheet() {
    let table = std::fs::read_to_string("../shared/force-field/check_pairs.tsv")
        .unwrap()
        .leak();
    let rows: Vec<_> = crate::text::parameter_rows(table)
        .filter(|row| row[0] != "Hapo")
        .collect();
    assert_eq!(rows.len(), 28);
    for row in rows {
        let number = |k: usize| row[k].parse::<f64>().unwrap();
        for (softness, column) in [(0.6, 5), (0.91, 6)] {
            assert_close(
                kernel(
                    &Contacts::new(softness),
                    kind(row[0]),
                    kind(row[1]),
                    number(2),
                ),
                [4, column, 7, 9].map(number),
                &row.join(" "),
            );
        }
    }
}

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

fn free_energy(backbone: &Backbone, settings: Settings, level: Level) -> f64 {
    let field = ForceField::new(settings, level).build(backbone).unwrap();
    let (potentials, mut messages) = (
        field.mrf.weighted(settings.weight_array()),
        Messages::default(),
    );
    assert!(potentials.sum_product(&mut messages, 0.01));
    potentials.beliefs(&messages).free_energy()
}

#[test]
fn pruning_and_vector_width_barely_move_the_free_energy() {
    for path in [
        "ubiquitin/native.pdb",
        "crambin/native.pdb",
        "crambin/models/model_2.pdb",
    ] {
        let backbone = example(path);
        let plain = free_energy(
            &backbone,
            Settings {
                pruning_window: 1e6,
                ..SETTINGS
            },
            Level::fallback(),
        );
        assert!(
            (free_energy(&backbone, SETTINGS, level()) - plain).abs() < 0.05,
            "{path}"
        );
    }
}

#[test]
fn the_samples_of_a_rotamer_share_its_probability() {
    let backbone = example("ubiquitin/native.pdb");
    for i in 0..backbone.len() {
        let mass = |subsampled_chi| {
            rotamer::rotamers(
                &backbone,
                i,
                &Settings {
                    subsampled_chi,
                    ..SETTINGS
                },
            )
            .iter()
            .map(|r| (r.log_share - r.surprise).exp())
            .sum::<f32>()
        };
        assert!((mass(2) - mass(0)).abs() < 1e-4 && mass(0) > 0.7 && mass(0) < 1.0001);
    }
}

#[test]
fn disulfides_are_bonds_and_not_clashes() {
    let backbone = example("crambin/native.pdb");
    let field = ForceField::new(SETTINGS, level()).build(&backbone).unwrap();
    let (potentials, mut messages) = (
        field.mrf.weighted(SETTINGS.weight_array()),
        Messages::default(),
    );
    potentials.sum_product(&mut messages, 0.01);
    let (shares, states) = (
        potentials.beliefs(&messages).shares,
        potentials.max_product(messages),
    );
    for [a, b] in [[2, 39], [3, 31], [15, 25]] {
        let sulphur = |i: usize| field.side_chains[i].position(states[i], 4);
        assert!(sulphur(a).distance(sulphur(b)) < 2.8);
        assert!(
            [a, b]
                .iter()
                .all(|&i| shares[i].terms[Term::Repulsion as usize] < 1.0)
        );
    }
}

#[test]
fn a_model_denser_than_any_protein_is_refused() {
    let mut backbone = example("ubiquitin/native.pdb");
    backbone.residues = backbone.residues.repeat(8);
    assert!(ForceField::new(SETTINGS, level()).build(&backbone).is_err());
}
