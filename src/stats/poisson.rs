use super::Law;
use crate::context::Result;

/// Garwood's interval for the mean of a Poisson count.
pub fn poisson_interval(count: usize, level: f64) -> Result<[f64; 2]> {
    let (count, tail) = (count as f64, (1.0 - level) / 2.0);
    let low = if count == 0.0 { 0.0 } else { Law::gamma(count, 1.0)?.quantile(tail) };
    Ok([low, Law::gamma(count + 1.0, 1.0)?.quantile(1.0 - tail)])
}
