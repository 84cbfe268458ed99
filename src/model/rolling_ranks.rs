//! The values of given ranks in a sliding window.

use crate::data::vectorised;

/// So many parts of a series are followed at once, each in a lane of a vector.
const LANES: usize = 8;

/// For each of the `ranks`, where the least is 1, its value in each window of `length` values. That is NaN if the
/// window holds a NaN.
pub fn rolling_ranks(xs: &[f64], length: usize, ranks: &[usize]) -> Vec<Vec<f64>> {
    let windows = (xs.len() + 1).saturating_sub(length);
    let part = windows.div_ceil(LANES);
    let mut found = vec![vec![f64::NAN; LANES * part]; ranks.len()];
    // Missing values are held as infinity, and one more always follows the window.
    let (mut sorted, mut missing) = (vec![[f64::INFINITY; LANES]; length + 1], [length; LANES]);
    let at = |step: usize| std::array::from_fn(|lane| xs.get(lane * part + step).copied().unwrap_or(f64::NAN));
    vectorised(
        #[inline(always)]
        || {
            for step in 0..if windows > 0 { part + length - 1 } else { 0 } {
                let (old, new): ([f64; LANES], _) = (step.checked_sub(length).map_or([f64::NAN; LANES], at), at(step));
                replace(&mut sorted, old, new);
                for lane in 0..LANES {
                    missing[lane] = missing[lane] + usize::from(new[lane].is_nan()) - usize::from(old[lane].is_nan());
                }
                let Some(window) = (step + 1).checked_sub(length) else { continue };
                for (found, rank) in found.iter_mut().zip(ranks) {
                    for (lane, &value) in sorted[rank - 1].iter().enumerate() {
                        found[lane * part + window] = if missing[lane] == 0 { value } else { f64::NAN };
                    }
                }
            }
        },
    );
    found.iter_mut().for_each(|found| found.truncate(windows));
    found
}

/// Every place is worked out afresh from its neighbours. A search would mispredict its branches, and take longer.
#[inline(always)]
fn replace(sorted: &mut [[f64; LANES]], old: [f64; LANES], new: [f64; LANES]) {
    let known = |x: f64| if x.is_nan() { f64::INFINITY } else { x };
    let (old, new) = (old.map(known), new.map(known));
    let (mut here, mut at_least_lower) = (sorted[0], new);
    for place in 0..sorted.len() - 1 {
        // Without this, the compiler makes vectors along this loop, which must gather their values.
        std::hint::black_box(());
        let (after, mut placed) = (sorted[place + 1], here);
        for lane in 0..LANES {
            let kept = if here[lane] < old[lane] { here[lane] } else { after[lane] };
            placed[lane] = if kept < at_least_lower[lane] { kept } else { at_least_lower[lane] };
            at_least_lower[lane] = if new[lane] > kept { new[lane] } else { kept };
        }
        (sorted[place], here) = (placed, after);
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::stats::{Stream, describe};

    #[test]
    fn it_agrees_with_sorting_each_window() {
        let mut rng = Stream::new(1).rng(0);
        for (length, count) in [(1_usize, 9), (4, 3), (4, 4), (7, 100), (30, 999)] {
            let levels = [0.0, 0.5, 1.0, 2.0, f64::INFINITY];
            let draw = |_| if rng.random_bool(0.01) { f64::NAN } else { levels[rng.random_range(0..5)] };
            let (xs, ranks) = (Vec::from_iter((0..count).map(draw)), [length.div_ceil(3), length]);
            let by_sorting = |window: &[f64], rank: usize| {
                if window.iter().any(|x| x.is_nan()) { f64::NAN } else { describe::sorted(window)[rank - 1] }
            };
            let expected = ranks.map(|rank| Vec::from_iter(xs.windows(length).map(|window| by_sorting(window, rank))));
            assert_eq!(format!("{:?}", rolling_ranks(&xs, length, &ranks)), format!("{expected:?}"));
        }
    }
}
