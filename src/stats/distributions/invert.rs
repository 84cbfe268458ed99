//! Quantiles of the families that have no formula for them.

use super::Family;

/// Bisects over the floats themselves, so that 1e-300 is found as precisely as 1, and takes
/// Newton steps once the bracket is within a factor of two.
pub fn ln_sf<F: Family + ?Sized>(family: &F, target: f64) -> f64 {
    const MOST_NEWTON_STEPS: u32 = 12;
    let (bottom, top) = family.support();
    let (mut low, mut high) = (bottom.max(f64::MIN), top.min(f64::MAX));
    if family.ln_sf(low) <= target {
        return bottom;
    }
    let mut proposal = f64::NAN;
    let mut newton_steps = 0;
    while low.next_up() < high {
        let x = if low < proposal && proposal < high { proposal } else { halfway(low, high) };
        let excess = family.ln_sf(x) - target;
        if excess > 0.0 {
            low = x;
        } else {
            high = x;
        }
        proposal = f64::NAN;
        if high - low <= low.abs().min(high.abs()) && newton_steps < MOST_NEWTON_STEPS {
            newton_steps += 1;
            let hazard = family.hazard(x);
            proposal = x + excess / hazard;
            if hazard.is_finite() && (proposal - x).abs() <= 4.0 * f64::EPSILON * x.abs() {
                return proposal;
            }
        }
    }
    if high == f64::MAX { top } else { high }
}

/// The float that has as many floats between it and `low` as between it and `high`.
fn halfway(low: f64, high: f64) -> f64 {
    let rank = |x: f64| if x < 0.0 { -(x.abs().to_bits() as i64) } else { x.abs().to_bits() as i64 };
    let middle = rank(low).midpoint(rank(high));
    f64::from_bits(middle.unsigned_abs()).copysign(middle as f64)
}
