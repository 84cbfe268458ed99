//! The distribution of the Cramér-von Mises statistic: its limit, with the 1/n term of Csörgő and Faraway (1996).

use std::f64::consts::PI;

/// Beyond this the series cancel, so the tail follows its asymptote.
const TAIL: f64 = 3.0;

pub fn p_value(w2: f64, n: usize) -> f64 {
    let size = n as f64;
    if w2 <= (1.0 / (12.0 * size)).max(0.003) {
        return 1.0;
    }
    if w2 >= size / 3.0 {
        return 0.0;
    }
    if w2 > TAIL {
        return p_value(TAIL, n) * tail_shape(w2) / tail_shape(TAIL);
    }
    let (limit_cdf, first_order) = series(w2);
    let (limit, correction) = (1.0 - limit_cdf, -(limit_cdf / 12.0 + first_order) / size);
    // Added as it stands, the correction would take small p-values below zero.
    limit * (correction / limit).exp()
}

/// In the limit W² is a sum of χ² over (jπ)², and the first of them rules the tail.
fn tail_shape(w2: f64) -> f64 {
    libm::erfc(PI * (w2 / 2.0).sqrt()) * (1.0 + 3.0 / (8.0 * PI * PI * w2))
}

/// e⁻ᶻ K_ν(z) for ν = 1/4, 3/4 and 5/4. The trapezoid rule converges geometrically on this integral.
fn damped_bessel(z: f64) -> [f64; 3] {
    let step = 0.25 / z.sqrt().max(1.0);
    let nodes = (0..).map(|index| f64::from(index) * step).take_while(|t| z * (t.cosh() - 1.0) < 45.0);
    nodes.fold([0.0; 3], |sums, t| {
        let weight = if t == 0.0 { step / 2.0 } else { step } * (-z * (1.0 + t.cosh())).exp();
        std::array::from_fn(|order| sums[order] + weight * ((0.25 + 0.5 * order as f64) * t).cosh())
    })
}

/// The limiting CDF, and the rest of the coefficient of 1/n.
fn series(x: f64) -> (f64, f64) {
    // At y = j / 2√x: the Bessel term of the limit, then the two parabolic cylinder terms over their powers of x.
    let terms = |j: f64| {
        let half = j / (4.0 * x.sqrt());
        let [quarter, three_quarters, five_quarters] = damped_bessel(half * half);
        let second = half.powf(1.5) * (quarter + three_quarters) / (PI.sqrt() * x.powf(0.75));
        [
            quarter,
            second,
            half.powf(2.5) * (2.0 * quarter + 3.0 * three_quarters - five_quarters) / (PI.sqrt() * x.powf(1.25)),
        ]
    };
    let (mut limit, mut first_order) = (0.0, 0.0);
    // Γ(k + 1/2) / (π k!)
    let mut coefficient = 1.0 / PI.sqrt();
    for k in (0..).map(f64::from).take_while(|k| (4.0 * k + 1.0).powi(2) < 360.0 * x) {
        let [one, three, five] = [1.0, 3.0, 5.0].map(|offset| terms(4.0 * k + offset));
        let odd = 2.0 * k + 1.0;
        limit += coefficient * ((4.0 * k + 1.0) / (PI * x)).sqrt() * one[0];
        first_order -= coefficient
            * (odd * (three[1] / 9.0 + 7.0 * (one[1] + five[1]) / 144.0 + (odd + 2.0) * five[2] / 12.0)
                + one[2] / 72.0);
        coefficient *= (k + 0.5) / (k + 1.0);
    }
    (limit, first_order)
}
