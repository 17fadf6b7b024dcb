//! Wrong and slightly wrong poses of a complex, made by moving one side as a rigid body.

use glam::{Affine3A, Quat, Vec3};
use rand::RngExt;
use rand_chacha::ChaCha8Rng;

use super::spoil::{gaussian, shake};
use crate::compare::Docking;
use crate::compare::lddt::Distances;
use crate::compare::superpose::{deviation, fit, rmsd};
use crate::ranking::binding::{FACE, TOUCH, centre};
use crate::structure::{Backbone, Neighbours, Side};

/// CB atoms of a sound interface are seldom closer than this, in ångströms.
const CLASH: f32 = 4.4;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Pose {
    /// Where it was, with a little drift.
    Kept,
    Nudged,
    /// Turned at random and slid into contact: the snuggest of several tries.
    Docked,
    /// One side in the other.
    Piled,
}

pub(super) struct Posed {
    pub backbone: Backbone,
    /// Against the complex that it was made from, with contacts between CB atoms.
    pub dockq: f32,
    pub lddt: Vec<f32>,
}

fn mean(points: &[Vec3]) -> Vec3 {
    points.iter().sum::<Vec3>() / points.len() as f32
}

fn turn_about(pivot: Vec3, rotation: Quat) -> Affine3A {
    Affine3A::from_rotation_translation(rotation, pivot - rotation * pivot)
}

/// `None` unless the sides touch.
pub(super) fn pose(
    native: &Backbone,
    sides: &[Option<Side>],
    pose: Pose,
    random: &mut ChaCha8Rng,
) -> Option<Posed> {
    let mut groups = [Side::First, Side::Second]
        .map(|side| Vec::from_iter((0..native.len()).filter(|&i| sides[i] == Some(side))));
    groups.sort_by_key(Vec::len);
    let [moved, still] = groups
        .each_ref()
        .map(|group| Vec::from_iter(group.iter().map(|&i| centre(&native.residues[i]))));
    let receptor = Neighbours::new(&still);
    let within = |radius: f32| -> Vec<[usize; 2]> {
        let around = |(&point, &i): (&Vec3, &usize)| {
            receptor
                .around(point, radius)
                .into_iter()
                .map(move |hit| (i, hit.0))
        };
        moved
            .iter()
            .zip(&groups[0])
            .flat_map(around)
            .map(|(i, k)| [i, groups[1][k as usize]])
            .collect()
    };
    let (contacts, mut interface) = (within(TOUCH), within(FACE).into_flattened());
    interface.sort_unstable();
    interface.dedup();
    contacts.first()?;
    let pivot = mean(&Vec::from_iter(
        interface.iter().map(|&i| native.residues[i].ca),
    ));
    let snugness = |motion: &Affine3A| -> i32 {
        let hits = moved
            .iter()
            .flat_map(|&point| receptor.around(motion.transform_point3(point), TOUCH));
        hits.map(|(_, squared)| {
            if squared < (CLASH - 0.8).powi(2) {
                -25
            } else {
                1
            }
        })
        .sum()
    };
    let (size, tries) = (
        random.random_range(0.1..1.0_f32),
        random.random_range(2..40),
    );
    let draw = |_| {
        let anywhere = Quat::from_vec4(gaussian(random).extend(gaussian(random).x)).normalize();
        match pose {
            Pose::Kept => Affine3A::IDENTITY,
            Pose::Nudged => {
                Affine3A::from_translation(gaussian(random) * 2.5 * size)
                    * turn_about(pivot, Quat::from_scaled_axis(gaussian(random) * 0.3 * size))
            }
            Pose::Docked => slide(
                &moved,
                &still,
                anywhere,
                gaussian(random).normalize_or(Vec3::X),
            ),
            Pose::Piled => {
                let turn = if size < 0.4 { Quat::IDENTITY } else { anywhere };
                Affine3A::from_translation(
                    (mean(&still) - mean(&moved)) * random.random_range(0.6..1.0),
                ) * turn_about(mean(&moved), turn)
            }
        }
    };
    let tries = if matches!(pose, Pose::Kept | Pose::Piled) {
        1
    } else {
        tries
    };
    let motion = (0..tries).map(draw).max_by_key(snugness)?;
    let mut backbone = native.clone();
    for &i in &groups[0] {
        backbone.residues[i].move_atoms(|atom| motion.transform_point3(atom));
    }
    shake(&mut backbone, random.random_range(0.0..0.5), 0.01, random);

    let pairs = |members: &[usize]| {
        Vec::from_iter(
            members
                .iter()
                .map(|&i| (backbone.residues[i].ca, native.residues[i].ca)),
        )
    };
    let is_kept = |&&[i, j]: &&[usize; 2]| {
        centre(&backbone.residues[i]).distance(centre(&backbone.residues[j])) < TOUCH
    };
    let lrmsd = deviation(&pairs(&groups[0]), fit(&pairs(&groups[1])));
    let fnat = contacts.iter().filter(is_kept).count() as f64 / contacts.len() as f64;
    let dockq = Docking::new(fnat, Some(rmsd(&pairs(&interface))), Some(lrmsd)).dockq;
    let truth: Vec<Vec3> = native.residues.iter().map(|residue| residue.ca).collect();
    let points: Vec<_> = backbone
        .residues
        .iter()
        .map(|residue| Some(residue.ca))
        .collect();
    Some(Posed {
        lddt: Distances::new(&truth).preserved(&points).1,
        dockq: dockq as f32,
        backbone,
    })
}

/// Turns `moved`, and brings it in from afar along `direction` until it begins to clash.
fn slide(moved: &[Vec3], still: &[Vec3], turn: Quat, direction: Vec3) -> Affine3A {
    let centred =
        Affine3A::from_translation(mean(still) - mean(moved)) * turn_about(mean(moved), turn);
    let mut farthest = [0.0_f32; 2];
    for point in moved.iter().map(|&point| centred.transform_point3(point)) {
        for offset in still.iter().map(|&other| other - point) {
            let along = offset.dot(direction);
            let room = CLASH * CLASH - (offset.length_squared() - along * along);
            if room > 0.0 {
                let stop = along + room.sqrt();
                farthest = [
                    farthest[0].max(stop),
                    farthest[1].max(stop.min(farthest[0])),
                ];
            }
        }
    }
    // One pair may clash, as side chains would give way.
    Affine3A::from_translation(direction * farthest[1]) * centred
}
