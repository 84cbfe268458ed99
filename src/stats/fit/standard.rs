//! The distributions of z = b y − a behind the families with a location and a scale, and each kind of value's
//! log-likelihood under them.

use crate::stats::special::{ln_1m_exp, ln_1p_exp, normal_hazard, normal_ln_pdf, normal_ln_sf};

/// Each function gives a logarithm and its first two derivatives.
pub trait Standard {
    const MEAN: f64;
    const STANDARD_DEVIATION: f64;

    fn ln_pdf(z: f64) -> [f64; 3];
    fn ln_sf(z: f64) -> [f64; 3];
}

/// The distribution of the logarithm of a unit exponential.
pub struct Gumbel;

impl Standard for Gumbel {
    const MEAN: f64 = -0.5772;
    const STANDARD_DEVIATION: f64 = 1.2825;

    #[inline]
    fn ln_pdf(z: f64) -> [f64; 3] {
        let e = z.exp();
        [z - e, 1.0 - e, -e]
    }

    #[inline]
    fn ln_sf(z: f64) -> [f64; 3] {
        [-z.exp(); 3]
    }
}

pub struct Gaussian;

impl Standard for Gaussian {
    const MEAN: f64 = 0.0;
    const STANDARD_DEVIATION: f64 = 1.0;

    #[inline]
    fn ln_pdf(z: f64) -> [f64; 3] {
        [normal_ln_pdf(z), -z, -1.0]
    }

    #[inline]
    fn ln_sf(z: f64) -> [f64; 3] {
        let ln_sf = normal_ln_sf(z);
        // Far out, the two logarithms would cancel.
        let hazard = if z < 8.0 { (normal_ln_pdf(z) - ln_sf).exp() } else { normal_hazard(z) };
        [ln_sf, -hazard, hazard * (z - hazard)]
    }
}

pub struct Logistic;

impl Standard for Logistic {
    const MEAN: f64 = 0.0;
    const STANDARD_DEVIATION: f64 = 1.8138;

    #[inline]
    fn ln_pdf(z: f64) -> [f64; 3] {
        let [ln_sf, slope, curve] = Self::ln_sf(z);
        [z + 2.0 * ln_sf, 1.0 + 2.0 * slope, 2.0 * curve]
    }

    #[inline]
    fn ln_sf(z: f64) -> [f64; 3] {
        let ln_sf = -ln_1p_exp(z);
        let below = -ln_sf.exp_m1();
        [ln_sf, -below, -below * ln_sf.exp()]
    }
}

/// A function of z at y, as its value, its slopes in a and b, and its curvatures in aa, ab and bb.
#[inline]
pub fn chain(y: f64, [value, slope, curve]: [f64; 3]) -> [f64; 6] {
    [value, -slope, slope * y, curve, -curve * y, curve * y * y]
}

/// ln(S(low) − S(high)) and its derivatives in (a, b).
pub fn cell_terms<S: Standard>(a: f64, b: f64, low: f64, high: f64) -> [f64; 6] {
    let above_low = if low.is_finite() { S::ln_sf(b * low - a)[0] } else { 0.0 };
    let ln_mass = above_low + ln_1m_exp(S::ln_sf(b * high - a)[0] - above_low);
    let mut totals = [0.0; 5];
    for (y, sign) in [(high, 1.0), (low, -1.0)].into_iter().filter(|(y, _)| y.is_finite()) {
        let [ln_pdf, slope, _] = S::ln_pdf(b * y - a);
        let density = sign * (ln_pdf - ln_mass).exp();
        let bend = if density == 0.0 { 0.0 } else { density * slope };
        for (total, term) in totals.iter_mut().zip([-density, density * y, bend, -bend * y, bend * y * y]) {
            *total += term;
        }
    }
    let [ga, gb, haa, hab, hbb] = totals;
    [ln_mass, ga, gb, haa - ga * ga, hab - ga * gb, hbb - gb * gb]
}
