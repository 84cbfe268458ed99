//! Special functions in logarithms, where those of statrs and libm underflow or cancel.

use std::f64::consts::{LN_2, LOG2_E, SQRT_2};

use statrs::function::erf::erfc_inv;
use statrs::function::gamma::{checked_gamma_lr, checked_gamma_ur};

pub const LN_SQRT_2PI: f64 = 0.918_938_533_204_672_8;

/// eˣ within two units of the last place, held from about 3e-308 to 8e307. It has no branch and no table, so a loop
/// over it takes the vector instructions of [`crate::data::vectorised`]. Libraries choose theirs when compiled.
#[inline(always)]
pub fn exp_in_lanes(x: f64) -> f64 {
    // Adding this leaves the nearest whole number in the lowest bits.
    const ROUNDER: f64 = (3_u64 << 51) as f64;
    // ln 2 in two parts, of which the first is exact when multiplied.
    const LN_2_HIGH: f64 = 0.693_147_180_369_123_8;
    const LN_2_LOW: f64 = 1.908_214_929_270_587_7e-10;
    let x = x.clamp(-708.0, 709.0);
    let rounded = x * LOG2_E + ROUNDER;
    let r = x - (rounded - ROUNDER) * LN_2_HIGH - (rounded - ROUNDER) * LN_2_LOW;
    // Taylor's series, in groups that do not wait for each other.
    let (r2, r4) = (r * r, r * r * (r * r));
    let group = |[a, b, c, d]: [f64; 4]| 1.0 / a + r * (1.0 / b) + r2 * (1.0 / c + r * (1.0 / d));
    let high = group([720.0, 5040.0, 40_320.0, 362_880.0])
        + r4 * group([3_628_800.0, 39_916_800.0, 479_001_600.0, 6_227_020_800.0]);
    let series = 1.0 + (r + r2 * (group([2.0, 6.0, 24.0, 120.0]) + r4 * high));
    series * f64::from_bits(rounded.to_bits().wrapping_add(1023) << 52)
}

/// ln(1 − eˣ) for x ≤ 0.
pub fn ln_1m_exp(x: f64) -> f64 {
    if x > -LN_2 { (-x.exp_m1()).ln() } else { (-x.exp()).ln_1p() }
}

/// ln(1 + eˣ).
pub fn ln_1p_exp(x: f64) -> f64 {
    x.max(0.0) + (-x.abs()).exp().ln_1p()
}

pub fn ln_sum_exp(terms: impl Iterator<Item = f64> + Clone) -> f64 {
    let largest = terms.clone().fold(f64::NEG_INFINITY, f64::max);
    if largest.is_infinite() { largest } else { largest + terms.map(|x| (x - largest).exp()).sum::<f64>().ln() }
}

/// r − 1 − ln r, which cancels near r = 1.
pub fn deviance(ratio: f64) -> f64 {
    let t = ratio - 1.0;
    if t.abs() < 0.01 {
        t * t * (2..11).rev().fold(0.0, |rest, k| 1.0 / f64::from(k) - t * rest)
    } else if ratio.is_infinite() {
        ratio
    } else {
        t - ratio.ln()
    }
}

pub fn normal_ln_pdf(z: f64) -> f64 {
    -0.5 * z * z - LN_SQRT_2PI
}

pub fn normal_sf(z: f64) -> f64 {
    0.5 * libm::erfc(z / SQRT_2)
}

/// From here on, Laplace's continued fraction reaches full precision in 24 terms.
const NORMAL_TAIL: f64 = 8.0;

pub fn normal_ln_sf(z: f64) -> f64 {
    if z < 0.0 {
        (-normal_sf(-z)).ln_1p()
    } else if z < NORMAL_TAIL {
        normal_sf(z).ln()
    } else {
        normal_ln_pdf(z) - normal_hazard(z).ln()
    }
}

/// The density over the upper tail: the reciprocal of Mills' ratio.
pub fn normal_hazard(z: f64) -> f64 {
    if z < NORMAL_TAIL { normal_ln_pdf(z).exp() / normal_sf(z) } else { z + normal_hazard_excess(z) }
}

/// The hazard less z, which it approaches.
pub fn normal_hazard_excess(z: f64) -> f64 {
    if z < NORMAL_TAIL { normal_hazard(z) - z } else { 1.0 / (2..=24).rev().fold(z, |rest, k| z + f64::from(k) / rest) }
}

/// The z whose upper tail has this logarithm.
pub fn normal_at_ln_sf(ln_sf: f64) -> f64 {
    if ln_sf > -LN_2 {
        return -normal_in_upper_tail(ln_1m_exp(ln_sf));
    }
    normal_in_upper_tail(ln_sf)
}

fn normal_in_upper_tail(ln_sf: f64) -> f64 {
    let newton = |z: f64, _| z + (normal_ln_sf(z) - ln_sf) / normal_hazard(z);
    if ln_sf == f64::NEG_INFINITY {
        f64::INFINITY
    } else if ln_sf > -700.0 {
        newton(SQRT_2 * erfc_inv(2.0 * ln_sf.exp()), 0)
    } else {
        (0..5).fold((-2.0 * ln_sf).sqrt(), newton)
    }
}

/// The z that leaves `level` between −z and z.
pub fn normal_critical(level: f64) -> f64 {
    normal_at_ln_sf(((1.0 - level) / 2.0).ln())
}

/// a ln a − a − ln Γ(a), by Stirling's series where those terms would cancel.
pub fn gamma_normaliser(a: f64) -> f64 {
    if a < 20.0 {
        return a * a.ln() - a - libm::lgamma(a);
    }
    let s = 1.0 / (a * a);
    let remainder = (1.0 / 12.0 - s * (1.0 / 360.0 - s * (1.0 / 1260.0 - s * (1.0 / 1680.0 - s / 1188.0)))) / a;
    0.5 * a.ln() - LN_SQRT_2PI - remainder
}

/// ln Q(a, x), the upper tail of the gamma distribution of unit scale.
pub fn gamma_ln_sf(a: f64, x: f64) -> f64 {
    const SMALLEST_DIRECT: f64 = 1e-280;
    if x <= 0.0 {
        return 0.0;
    }
    if x == f64::INFINITY {
        return f64::NEG_INFINITY;
    }
    if a > 1e5 && x < 2.0 * a {
        return gamma_ln_sf_of_large_shape(a, x);
    }
    if x <= a.max(1.0) {
        return (-checked_gamma_lr(a, x).unwrap_or(f64::NAN).min(1.0)).ln_1p();
    }
    match checked_gamma_ur(a, x).unwrap_or(f64::NAN) {
        tail if tail < SMALLEST_DIRECT => gamma_normaliser(a) - a * deviance(x / a) - gamma_tail_fraction(a, x).ln(),
        tail => tail.ln(),
    }
}

/// xᵃe⁻ˣ / Γ(a, x) by Legendre's continued fraction, for x far above a.
pub fn gamma_tail_fraction(a: f64, x: f64) -> f64 {
    const TERMS: u32 = 60;
    (1..=TERMS)
        .rev()
        .map(f64::from)
        .fold(x + f64::from(2 * TERMS + 1) - a, |rest, k| x + 2.0 * k - 1.0 - a - k * (k - a) / rest)
}

/// Temme's uniform expansion; the series of statrs would take √a terms and lose digits.
fn gamma_ln_sf_of_large_shape(a: f64, x: f64) -> f64 {
    let excess = x / a - 1.0;
    let eta = (2.0 * deviance(x / a)).sqrt().copysign(excess);
    let (c0, c1) = if eta.abs() < 0.01 {
        (-1.0 / 3.0 + eta * (1.0 / 12.0 - eta * (2.0 / 135.0 - eta / 864.0)), -1.0 / 540.0 - eta / 288.0)
    } else {
        (1.0 / excess - 1.0 / eta, eta.powi(-3) - excess.powi(-3) - excess.powi(-2) - 1.0 / (12.0 * excess))
    };
    let (z, correction) = (eta * a.sqrt(), (c0 + c1 / a) / a.sqrt());
    if z >= 0.0 {
        normal_ln_pdf(z) + (1.0 / normal_hazard(z) + correction).ln()
    } else {
        (-normal_ln_pdf(z).exp() * (1.0 / normal_hazard(-z) - correction)).ln_1p()
    }
}

/// Γ(1 + 2h) / Γ(1 + h)² − 1: the squared coefficient of variation of a Weibull distribution of shape 1/h.
pub fn weibull_relative_variance(h: f64) -> f64 {
    const ZETA: [f64; 5] = [
        1.644_934_066_848_226_4,
        1.202_056_903_159_594_2,
        1.082_323_233_711_138_2,
        1.036_927_755_143_37,
        1.017_343_061_984_449,
    ];
    if h > 1e-3 {
        return (libm::lgamma(1.0 + 2.0 * h) - 2.0 * libm::lgamma(1.0 + h)).exp_m1();
    }
    let terms = ZETA.iter().zip(2..).map(|(zeta, k)| zeta * (2f64.powi(k) - 2.0) * (-h).powi(k) / f64::from(k));
    terms.sum::<f64>().exp_m1()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_exponential_in_lanes_agrees_with_the_standard_one() {
        for x in (-70_800..70_900).map(|step| f64::from(step) / 100.0) {
            assert!((exp_in_lanes(x) / x.exp() - 1.0).abs() <= 2.0 * f64::EPSILON, "{x}");
        }
        assert!(exp_in_lanes(f64::NAN).is_nan() && exp_in_lanes(f64::NEG_INFINITY) < 1e-307);
    }
}
