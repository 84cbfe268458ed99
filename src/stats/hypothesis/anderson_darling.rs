//! The distribution of the Anderson-Darling statistic, from the fits of Marsaglia and Marsaglia (2004).

/// Their fit for finite n levels off at 0.0006 / n, so beyond this the tail follows its asymptote.
const TAIL: f64 = 5.0;

pub fn p_value(a2: f64, n: usize) -> f64 {
    if a2 <= 0.0 {
        return 1.0;
    }
    if a2 == f64::INFINITY {
        return 0.0;
    }
    if a2 > TAIL {
        return p_value(TAIL, n) * tail_shape(a2) / tail_shape(TAIL);
    }
    let limit = limit_cdf(a2);
    1.0 - limit - finite_size_correction(limit, n as f64)
}

/// In the limit A² is a sum of χ² over j (j + 1), and the first of them rules the tail.
fn tail_shape(a2: f64) -> f64 {
    libm::erfc(a2.sqrt()) * (1.0 + 11.0 / (36.0 * a2))
}

fn polynomial(x: f64, coefficients: &[f64]) -> f64 {
    coefficients.iter().rev().fold(0.0, |rest, coefficient| coefficient + x * rest)
}

fn limit_cdf(z: f64) -> f64 {
    if z < 2.0 {
        (-1.233_714_1 / z).exp() / z.sqrt()
            * polynomial(z, &[2.000_12, 0.247_105, -0.064_982_1, 0.034_796_2, -0.011_672, 0.001_686_91])
    } else {
        (-polynomial(z, &[1.0776, -2.306_95, 0.434_24, -0.082_433, 0.008_056, -0.000_314_6]).exp()).exp()
    }
}

fn finite_size_correction(limit: f64, n: f64) -> f64 {
    let knee = 0.012_65 + 0.1757 / n;
    if limit > 0.8 {
        polynomial(limit, &[-130.2137, 745.2337, -1705.091, 1950.646, -1116.36, 255.7844]) / n
    } else if limit < knee {
        let t = limit / knee;
        t.sqrt() * (1.0 - t) * (49.0 * t - 102.0) * polynomial(1.0 / n, &[0.0, 0.000_06, 0.000_78, 0.0037])
    } else {
        let t = (limit - knee) / (0.8 - knee);
        polynomial(t, &[-0.000_226_33, 6.540_34, -14.6538, 14.458, -8.259, 1.918_64])
            * polynomial(1.0 / n, &[0.0, 0.042_13, 0.013_65])
    }
}
