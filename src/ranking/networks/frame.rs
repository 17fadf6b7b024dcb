//! How one residue lies relative to another. Bond lengths and angles are left out on purpose:
//! they tell which program made a model, not how good it is.

use glam::{Mat3A, Vec3A};

use crate::structure::{Backbone, Residue};

pub(crate) const EDGE_WIDTH: usize = 48;

/// Overlapping triangles encode distances: between the CBs, between points beyond them, and from
/// each N to the other's O. In ångströms.
#[rustfmt::skip]
const CENTRES: [f32; 24] = [
    3.5, 4.25, 5.0, 5.75, 6.5, 7.25, 8.0, 9.0, 10.0, 11.0, 12.5, 14.0,
    3.0, 4.5, 6.0, 8.0, 10.5, 2.9, 4.2, 6.0, 2.9, 4.2, 6.0, 2.0,
];
#[rustfmt::skip]
const WIDTHS: [f32; 24] = [
    1.1, 1.1, 1.1, 1.1, 1.1, 1.1, 1.3, 1.5, 1.5, 1.7, 2.0, 2.0,
    2.0, 2.0, 2.0, 2.5, 3.0, 1.3, 1.5, 2.0, 1.3, 1.5, 2.0, 2.0,
];

#[derive(Clone, Copy)]
pub(crate) struct Frame {
    /// From the model's axes to the residue's.
    inward: Mat3A,
    pub cb: Vec3A,
    tip: Vec3A,
    n: Vec3A,
    o: Vec3A,
    place: i32,
}

impl Frame {
    pub fn all(backbone: &Backbone, places: &[i32]) -> Vec<Self> {
        let frame = |(r, &place): (&Residue, &i32)| {
            let cb = r.ideal_cb();
            Self {
                inward: r.frame().transpose().into(),
                cb: cb.into(),
                tip: cb.lerp(r.ca, -0.7).into(),
                n: r.n.into(),
                o: r.o.into(),
                place,
            }
        };
        backbone.residues.iter().zip(places).map(frame).collect()
    }

    /// The direction from CA to CB.
    #[inline(always)]
    pub fn outward(&self) -> Vec3A {
        (self.tip - self.cb).normalize_or_zero()
    }

    /// Rotated about its CB.
    pub fn turned(&self, rotation: Mat3A) -> Self {
        let turn = |point: Vec3A| self.cb + rotation * (point - self.cb);
        Self {
            inward: self.inward * rotation.transpose(),
            tip: turn(self.tip),
            n: turn(self.n),
            o: turn(self.o),
            ..*self
        }
    }

    /// Fills a row of zeros with distances, directions, the relative rotation and the separation along the chain.
    #[inline(always)]
    pub fn describe(&self, other: &Self, row: &mut [f32; EDGE_WIDTH]) {
        let apart = self.cb.distance(other.cb);
        let mut distances = [apart; 24];
        distances[12..17].fill(self.tip.distance(other.tip));
        distances[17..20].fill(self.n.distance(other.o));
        distances[20..23].fill(self.o.distance(other.n));
        for k in 0..24 {
            row[k] = (1.0 - (distances[k] - CENTRES[k]).abs() * WIDTHS[k].recip()).max(0.0);
        }
        let direction = (other.cb - self.cb) / apart.max(0.1);
        let rotation = self.inward * other.inward.transpose();
        for (k, vector) in [
            self.inward * direction,
            other.inward * direction,
            rotation.x_axis,
            rotation.y_axis,
            rotation.z_axis,
        ]
        .iter()
        .enumerate()
        {
            row[24 + 3 * k..][..3].copy_from_slice(&vector.to_array());
        }
        match other.place - self.place {
            step @ -4..=-1 => row[(43 + step) as usize] = 1.0,
            step @ 1..=4 => row[(42 + step) as usize] = 1.0,
            step => row[47] = (step.unsigned_abs().min(24) as f32) / 24.0,
        }
    }
}
