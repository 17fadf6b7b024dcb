//! Points in vector lanes, and the boxes that rule out distant ones.

use fearless_simd::prelude::*;
use glam::Vec3;

use crate::simd::{load, store};

/// One point in each lane.
#[derive(Clone, Copy)]
pub(super) struct Points<S: Simd> {
    pub x: S::f32s,
    pub y: S::f32s,
    pub z: S::f32s,
}

impl<S: Simd> Points<S> {
    #[inline(always)]
    pub fn splat(simd: S, point: Vec3) -> Self {
        Self {
            x: S::f32s::splat(simd, point.x),
            y: S::f32s::splat(simd, point.y),
            z: S::f32s::splat(simd, point.z),
        }
    }

    /// From a vector of x, then one of y, then one of z.
    #[inline(always)]
    pub fn load(simd: S, values: &[f32], at: usize) -> Self {
        let (values, lanes) = (&values[at..at + 3 * S::f32s::LEN], S::f32s::LEN);
        Self {
            x: load(simd, values, 0),
            y: load(simd, values, lanes),
            z: load(simd, values, 2 * lanes),
        }
    }

    #[inline(always)]
    pub fn store(self, values: &mut [f32], at: usize) {
        store::<S>(self.x, values, at);
        store::<S>(self.y, values, at + S::f32s::LEN);
        store::<S>(self.z, values, at + 2 * S::f32s::LEN);
    }

    #[inline(always)]
    pub fn minus(self, other: Self) -> Self {
        Self {
            x: self.x - other.x,
            y: self.y - other.y,
            z: self.z - other.z,
        }
    }

    /// `self + direction × length`
    #[inline(always)]
    pub fn along(self, direction: Self, length: S::f32s) -> Self {
        Self {
            x: direction.x.mul_add(length, self.x),
            y: direction.y.mul_add(length, self.y),
            z: direction.z.mul_add(length, self.z),
        }
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> S::f32s {
        self.x
            .mul_add(other.x, self.y.mul_add(other.y, self.z * other.z))
    }

    #[inline(always)]
    pub fn cross(self, other: Self) -> Self {
        Self {
            x: self.y.mul_sub(other.z, self.z * other.y),
            y: self.z.mul_sub(other.x, self.x * other.z),
            z: self.x.mul_sub(other.y, self.y * other.x),
        }
    }

    #[inline(always)]
    pub fn unit(self) -> Self {
        let scale = self.dot(self).max(1e-12).sqrt().recip();
        Self {
            x: self.x * scale,
            y: self.y * scale,
            z: self.z * scale,
        }
    }

    #[inline(always)]
    pub fn squared_distance(self, other: Self) -> S::f32s {
        let offset = self.minus(other);
        offset.dot(offset)
    }

    #[inline(always)]
    pub fn bounds(self) -> Bounds {
        let low = Vec3::new(
            self.x.reduce_min(),
            self.y.reduce_min(),
            self.z.reduce_min(),
        );
        Bounds {
            low,
            high: Vec3::new(
                self.x.reduce_max(),
                self.y.reduce_max(),
                self.z.reduce_max(),
            ),
        }
    }

    /// The lanes whose points are within `reach` of the box.
    #[inline(always)]
    pub fn near(self, bounds: &Bounds, reach: f32) -> S::mask32s {
        let Bounds { low, high } = *bounds;
        let nearest = Self {
            x: self.x.max(low.x).min(high.x),
            y: self.y.max(low.y).min(high.y),
            z: self.z.max(low.z).min(high.z),
        };
        self.squared_distance(nearest).simd_lt(reach * reach)
    }
}

/// The point in one lane of what [`Points::store`] wrote.
#[inline(always)]
pub(super) fn point(values: &[f32], at: usize, lanes: usize) -> Vec3 {
    let values = &values[at..=at + 2 * lanes];
    Vec3::new(values[0], values[lanes], values[2 * lanes])
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Bounds {
    pub low: Vec3,
    pub high: Vec3,
}

impl Bounds {
    pub const EMPTY: Self = Self {
        low: Vec3::splat(1e9),
        high: Vec3::splat(-1e9),
    };

    #[inline(always)]
    pub fn union(self, other: &Self) -> Self {
        Self {
            low: self.low.min(other.low),
            high: self.high.max(other.high),
        }
    }

    #[inline(always)]
    pub fn is_near(&self, other: &Self, reach: f32) -> bool {
        (self.low - other.high)
            .max(other.low - self.high)
            .max(Vec3::ZERO)
            .length_squared()
            < reach * reach
    }
}
