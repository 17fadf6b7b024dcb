//! The formulas as published, in double precision: an independent route to each energy.

use glam::DVec3;

use crate::energy::atom_type::{AtomType, Kind, Shape, TYPES};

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
pub(super) fn published_contact(a: &AtomType, b: &AtomType, d: f64, softness: f64) -> [f64; 3] {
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

pub(super) fn published_coulomb(d: f64) -> f64 {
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

pub(super) fn published_hydrogen_bond(
    kinds: [Kind; 2],
    [donor, hydrogen, acceptor, base, other]: [DVec3; 5],
) -> f64 {
    let ((donor_class, donor_weight), (class, weight, shape)) =
        TYPES[kinds[0]].donor.zip(TYPES[kinds[1]].acceptor).unwrap();
    let mut rows = crate::text::parameter_rows(include_str!("../../../data/hydrogen_bonds.tsv"));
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
