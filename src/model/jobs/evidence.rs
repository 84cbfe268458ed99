//! What one test finds against one host.

#[derive(Debug, Clone, Copy)]
pub struct Evidence {
    pub observed: usize,
    pub expected: f64,
    /// The chance of at least as many.
    pub p_value: f64,
    /// When the last of those jobs ended.
    pub latest: Option<f64>,
}

/// Sorts the times, and counts those that are more than `gap` after the last one that counted.
pub fn count_apart(times: &mut [f64], gap: f64) -> usize {
    times.sort_by(f64::total_cmp);
    let mut last = f64::NEG_INFINITY;
    let is_apart = |time: &&f64| {
        let is_apart = **time - last > gap;
        last = if is_apart { **time } else { last };
        is_apart
    };
    times.iter().filter(is_apart).count()
}
