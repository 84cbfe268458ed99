//! Whether a stretch without rows is longer than chance explains.

use rayon::slice::ParallelSliceMut;

/// A shorter silence moves no result by much, however unlikely it is.
pub const NOTABLE_SHARE: f64 = 0.05;

/// The longest gap between the times, if `silence` is so much longer that a steady log would show one like it under
/// once in a hundred times.
pub fn usual_longest(silence: f64, mut times: Vec<f64>) -> Option<f64> {
    const CHANCE: f64 = 0.01;
    times.par_sort_unstable_by(f64::total_cmp);
    let gaps = || times.windows(2).map(|pair| pair[1] - pair[0]);
    let longest = gaps().fold(0.0, f64::max);
    let ratio = Some(silence / longest).filter(|ratio| ratio.is_finite() && *ratio > 2.0)?;
    // Rows come in bursts, so the gaps count by how evenly they share the time.
    let even_gaps = gaps().sum::<f64>().powi(2) / gaps().map(|gap| gap * gap).sum::<f64>();
    // The chance that one more exponential gap is `ratio` times the longest of so many.
    let chance: f64 =
        (1..=(even_gaps as u32).clamp(1, 100)).map(|gap| f64::from(gap) / (f64::from(gap) + ratio)).product();
    (chance < CHANCE).then_some(longest)
}
