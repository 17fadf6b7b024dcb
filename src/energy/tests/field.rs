//! What whole fields do: pruning, sampling, disulfides and the density limit.

use fearless_simd::Level;

use super::{SETTINGS, example};
use crate::energy::{ForceField, Settings, Term, rotamer};
use crate::mrf::Messages;
use crate::simd::level;
use crate::structure::Backbone;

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
