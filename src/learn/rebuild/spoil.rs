//! Decoys made from an experimental structure, with the errors of real ones: stretches of
//! sequence out of register, a backbone that has drifted, and parts packed in the wrong place.

use glam::{Affine3A, Vec3};
use rand::RngExt;
use rand_chacha::ChaCha8Rng;
use rand_distr::StandardNormal;

use crate::compare::lddt::Distances;
use crate::structure::{Backbone, Neighbours};

pub(super) struct Spoiled {
    pub backbone: Backbone,
    /// Which of the native's residues each one now is.
    pub origins: Vec<usize>,
    pub lddt: Vec<f32>,
    pub shape: Shape,
}

/// What became of the backbone.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Shape {
    /// Still exact enough to say where side chains go.
    Exact,
    Drifted,
    Misfolded,
}

pub(super) fn gaussian(random: &mut ChaCha8Rng) -> Vec3 {
    Vec3::from_array([(); 3].map(|()| random.sample(StandardNormal)))
}

pub(super) fn spoil(native: &Backbone, random: &mut ChaCha8Rng) -> Spoiled {
    let count = native.len();
    let misalignment = if random.random_bool(0.5) {
        0.0
    } else {
        random.random::<f64>()
    };
    let mut origins = Vec::with_capacity(count);
    while origins.len() < count {
        let reach = [1, 2, 4, 8, count][random.random_range(0..5)];
        let shift = if random.random_bool(misalignment) {
            8 * count + random.random_range(0..=2 * reach) - reach
        } else {
            0
        };
        let end = count.min(origins.len() + random.random_range(6..50));
        origins.extend((origins.len()..end).map(|i| (i + shift) % count));
    }
    let mut backbone = Backbone {
        residues: native.residues.clone(),
        ..Backbone::default()
    };
    let shape = match random.random::<f32>() {
        ..0.2 => Shape::Exact,
        ..0.8 => Shape::Drifted,
        _ => Shape::Misfolded,
    };
    for _ in 0..if shape == Shape::Misfolded {
        random.random_range(1..=3 + count / 30)
    } else {
        0
    } {
        swing(&mut backbone, random);
    }
    match shape {
        Shape::Exact => shake(&mut backbone, 0.0, 0.03, random),
        _ => shake(
            &mut backbone,
            random.random::<f32>() * 2.0,
            random.random_range(0.05..0.3),
            random,
        ),
    }
    for (residue, &origin) in backbone.residues.iter_mut().zip(&origins) {
        residue.amino_acid = native.residues[origin].amino_acid;
    }
    let points: Vec<_> = backbone
        .residues
        .iter()
        .map(|residue| Some(residue.ca))
        .collect();
    let truth: Vec<Vec3> = origins.iter().map(|&k| native.residues[k].ca).collect();
    Spoiled {
        lddt: Distances::new(&truth).preserved(&points).1,
        backbone,
        origins,
        shape,
    }
}

/// Moves stretches of the chain by about `drift`, and each atom by about `jitter`, in ångströms.
pub(super) fn shake(backbone: &mut Backbone, drift: f32, jitter: f32, random: &mut ChaCha8Rng) {
    let shifts = wander(backbone.len() + 1, drift, random);
    for (i, residue) in backbone.residues.iter_mut().enumerate() {
        for (atom, along) in [
            (&mut residue.n, 0.15),
            (&mut residue.ca, 0.5),
            (&mut residue.c, 0.85),
            (&mut residue.o, 0.85),
        ] {
            *atom += shifts[i].lerp(shifts[i + 1], along) + jitter * gaussian(random);
        }
    }
}

/// Swings an end of the chain about one CA, or an inner stretch about two. Of several tries it
/// keeps the one that packs best, as a predictor would.
fn swing(backbone: &mut Backbone, random: &mut ChaCha8Rng) {
    let points: Vec<Vec3> = backbone.residues.iter().map(|residue| residue.ca).collect();
    let (count, pivot) = (points.len(), random.random_range(0..points.len()));
    let far = (pivot + random.random_range(6..60)).min(count - 1);
    let is_inner = far > pivot && random.random_bool(0.6);
    let moved = if is_inner {
        pivot..far
    } else if 2 * pivot < count {
        0..pivot
    } else {
        pivot..count
    };
    let others = Neighbours::new(&[&points[..moved.start], &points[moved.end..]].concat());
    let tries = (0..random.random_range(3..12)).map(|_| {
        let axis = if is_inner {
            points[far] - points[pivot]
        } else {
            gaussian(random)
        };
        let angle = random.random_range(0.4..std::f32::consts::TAU - 0.4);
        let motion = Affine3A::from_translation(points[pivot])
            * Affine3A::from_axis_angle(axis.normalize_or(Vec3::X), angle)
            * Affine3A::from_translation(-points[pivot]);
        let contacts = points[moved.clone()]
            .iter()
            .step_by(2)
            .flat_map(|&point| others.around(motion.transform_point3(point), 9.0));
        (
            contacts
                .map(|(_, squared)| if squared < 20.0 { 25 } else { -1 })
                .sum::<i32>(),
            motion,
        )
    });
    if let Some((_, motion)) = tries.min_by_key(|found| found.0) {
        for residue in &mut backbone.residues[moved] {
            residue.move_atoms(|atom| motion.transform_point3(atom));
        }
    }
}

/// Displacements that change smoothly along the chain; a few stretches move much further.
fn wander(count: usize, size: f32, random: &mut ChaCha8Rng) -> Vec<Vec3> {
    let spacing = random.random_range(5..25);
    let knot = |_| gaussian(random) * size * if random.random_bool(0.15) { 2.0 } else { 0.6 };
    let knots: Vec<Vec3> = (0..count / spacing + 2).map(knot).collect();
    (0..count)
        .map(|i| {
            knots[i / spacing].lerp(
                knots[i / spacing + 1],
                (i % spacing) as f32 / spacing as f32,
            )
        })
        .collect()
}
