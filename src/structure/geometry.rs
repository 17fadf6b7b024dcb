//! Torsions, local frames, and placing an atom from internal coordinates.

use glam::{Mat3, Vec3};

/// The torsion a-b-c-d in radians, with IUPAC's sign.
pub fn torsion(a: Vec3, b: Vec3, c: Vec3, d: Vec3) -> f32 {
    let axis = c - b;
    let (first, second) = ((b - a).cross(axis), axis.cross(d - c));
    (axis.length() * (b - a).dot(second)).atan2(first.dot(second))
}

/// Axes at `origin`: x continues the bond from `behind`, and y leans toward `aside`.
pub fn frame(origin: Vec3, behind: Vec3, aside: Vec3) -> Mat3 {
    let x = (origin - behind).normalize_or(Vec3::X);
    let z = (behind - aside)
        .cross(x)
        .normalize_or(x.any_orthonormal_vector());
    Mat3::from_cols(x, z.cross(x), z)
}

/// The atom bonded to `parents[0]`, at `angle` to `parents[1]` and `torsion` to `parents[2]`.
pub fn place(parents: [Vec3; 3], length: f32, angle: f32, torsion: f32) -> Vec3 {
    let local = Vec3::new(
        -angle.cos(),
        angle.sin() * torsion.cos(),
        angle.sin() * torsion.sin(),
    );
    parents[0] + frame(parents[0], parents[1], parents[2]) * local * length
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_clockwise_turn_is_positive() {
        let turn = torsion(Vec3::X, Vec3::ZERO, Vec3::Z, Vec3::Z + Vec3::Y);
        assert!((turn.to_degrees() - 90.0).abs() < 1e-4);
    }

    #[test]
    fn a_placed_atom_has_its_internal_coordinates() {
        let [a, b, c] = [
            Vec3::new(0.3, 1.0, -2.0),
            Vec3::new(1.0, 0.2, -1.0),
            Vec3::new(2.2, 0.9, -0.5),
        ];
        let d = place([c, b, a], 1.5, 1.9, -1.1);
        assert!((d.distance(c) - 1.5).abs() < 1e-5);
        assert!(((d - c).angle_between(b - c) - 1.9).abs() < 1e-4);
        assert!((torsion(a, b, c, d) + 1.1).abs() < 1e-5);
    }
}
