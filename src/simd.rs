//! The vector instruction set, chosen once at run time, and the elementary functions that
//! the kernels of every room share.

use std::sync::LazyLock;

use fearless_simd::{Level, dispatch, prelude::*};

/// The widest instruction set of this processor. `MARGINAL_SIMD` (`avx2`, `sse4.2` or
/// `scalar`) narrows it, so that unlike machines can give the same digits.
pub fn level() -> Level {
    static LEVEL: LazyLock<Level> = LazyLock::new(|| {
        let widest = Level::new();
        match std::env::var("MARGINAL_SIMD").as_deref() {
            Ok("scalar") => Level::fallback(),
            #[cfg(target_arch = "x86_64")]
            Ok("avx2") => widest.as_avx2().map_or(widest, Level::Avx2),
            #[cfg(target_arch = "x86_64")]
            Ok("sse4.2") => widest.as_sse4_2().map_or(widest, Level::Sse4_2),
            _ => widest,
        }
    });
    *LEVEL
}

/// How many `f32` one vector of `level` holds.
pub fn lanes(level: Level) -> usize {
    fn of<S: Simd>(_: S) -> usize {
        S::f32s::LEN
    }
    dispatch!(level, simd => of(simd))
}

/// The vector that starts at `values[at]`.
#[inline(always)]
pub fn load<S: Simd>(simd: S, values: &[f32], at: usize) -> S::f32s {
    S::f32s::from_slice(simd, &values[at..at + S::f32s::LEN])
}

/// Writes `vector` from `values[at]` on.
#[inline(always)]
pub fn store<S: Simd>(vector: S::f32s, values: &mut [f32], at: usize) {
    vector.store_slice(&mut values[at..at + S::f32s::LEN]);
}

/// The lanes that a mask selects, among its first `count`.
#[inline(always)]
pub fn set_bits(mask: u64, count: usize) -> impl Iterator<Item = usize> {
    let mut rest = mask & ((1 << count.min(63)) - 1);
    std::iter::from_fn(move || {
        let lane = (rest != 0).then_some(rest.trailing_zeros() as usize)?;
        rest &= rest - 1;
        Some(lane)
    })
}

/// Horner's rule, with the constant coefficient first.
#[inline(always)]
pub fn polynomial<S: Simd, const N: usize>(simd: S, x: S::f32s, c: &[f32; N]) -> S::f32s {
    let mut sum = S::f32s::splat(simd, c[N - 1]);
    for k in (0..N - 1).rev() {
        sum = sum.mul_add(x, c[k]);
    }
    sum
}

/// eˣ to a relative 1e-6, for x within ±87.
#[inline(always)]
pub fn exp<S: Simd>(simd: S, x: S::f32s) -> S::f32s {
    // Adding 1.5 × 2²³ rounds to an integer and leaves it in the low bits.
    const ROUND: f32 = 12_582_912.0;
    const TAYLOR: [f32; 7] = [
        1.0,
        1.0,
        0.5,
        1.0 / 6.0,
        1.0 / 24.0,
        1.0 / 120.0,
        1.0 / 720.0,
    ];
    let shifted = x.mul_add(std::f32::consts::LOG2_E, ROUND);
    let rest = (shifted - ROUND).mul_add(-std::f32::consts::LN_2, x);
    let mantissa = polynomial(simd, rest, &TAYLOR);
    S::f32s::from_bits(mantissa.to_bits() + (shifted.to_bits() << 23))
}

/// ln x to an absolute 1e-6, for positive normal x.
#[inline(always)]
pub fn ln<S: Simd>(simd: S, x: S::f32s) -> S::f32s {
    const ATANH: [f32; 4] = [2.0, 2.0 / 3.0, 2.0 / 5.0, 2.0 / 7.0];
    let root_half = std::f32::consts::FRAC_1_SQRT_2.to_bits();
    let bits = x.to_bits() + (1f32.to_bits() - root_half);
    let exponent = S::f32s::float_from(bits >> 23) - 127.0;
    let mantissa = S::f32s::from_bits((bits & 0x007f_ffff) + root_half);
    let s = (mantissa - 1.0) / (mantissa + 1.0);
    exponent.mul_add(std::f32::consts::LN_2, s * polynomial(simd, s * s, &ATANH))
}

/// sin x and cos x to 1e-5, for x within ±4.
#[inline(always)]
pub fn sin_cos<S: Simd>(simd: S, x: S::f32s) -> (S::f32s, S::f32s) {
    const SINE: [f32; 4] = [1.0, -1.0 / 6.0, 1.0 / 120.0, -1.0 / 5040.0];
    const COSINE: [f32; 5] = [1.0, -0.5, 1.0 / 24.0, -1.0 / 720.0, 1.0 / 40320.0];
    let quarter = x * 0.25;
    let squared = quarter * quarter;
    let (mut sin, mut cos) = (
        quarter * polynomial(simd, squared, &SINE),
        polynomial(simd, squared, &COSINE),
    );
    for _ in 0..2 {
        (sin, cos) = (sin * cos * 2.0, cos * cos - sin * sin);
    }
    (sin, cos)
}

/// arccos x to 1e-4 (Abramowitz & Stegun, 4.4.45).
#[inline(always)]
pub fn acos<S: Simd>(simd: S, x: S::f32s) -> S::f32s {
    let size = x.abs().min(1.0);
    let angle = (-size + 1.0).sqrt()
        * polynomial(
            simd,
            size,
            &[1.570_728_8, -0.212_114_4, 0.074_261, -0.018_729_3],
        );
    x.simd_lt(0.0).select(-angle + std::f32::consts::PI, angle)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn both<S: Simd>(simd: S, x: f32) -> (f32, f32) {
        let (x, power) = (S::f32s::splat(simd, x), S::f32s::splat(simd, x.exp()));
        (exp(simd, x)[0], ln(simd, power)[0])
    }

    #[test]
    fn exp_and_ln_match_the_standard_library() {
        for level in [level(), Level::fallback()] {
            for x in (-800..800).map(|step| step as f32 / 10.0) {
                let (power, logarithm) = dispatch!(level, simd => both(simd, x));
                assert!((power / x.exp() - 1.0).abs() < 1e-5, "exp {x}");
                assert!((logarithm - x).abs() < 1e-5, "ln {x}");
            }
        }
    }
}
