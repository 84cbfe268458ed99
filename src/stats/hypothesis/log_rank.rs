use rayon::slice::ParallelSliceMut;

use super::Test;
use crate::context::{Result, ensure};
use crate::data::{Durations, Record, Unit, Vector};

/// Whether two censored samples share a hazard (Mantel, 1966). The statistic is χ² with one degree of freedom.
pub fn log_rank(a: &Durations, b: &Durations) -> Result<Record> {
    ensure!(a.len() > 0 && b.len() > 0, "a sample is empty");
    let labelled = |group: usize| move |(time, censored): (f64, bool)| (time, group, censored);
    let mut pooled: Vec<(f64, usize, bool)> = a.pairs().map(labelled(0)).chain(b.pairs().map(labelled(1))).collect();
    pooled.par_sort_unstable_by(|x, y| x.0.total_cmp(&y.0));

    let mut at_risk = [a.len() as f64, b.len() as f64];
    let (mut observed, mut expected, mut variance) = ([0.0; 2], [0.0; 2], 0.0);
    for tied in pooled.chunk_by(|x, y| x.0 == y.0) {
        let (n, ends) = (at_risk[0] + at_risk[1], tied.iter().filter(|(.., censored)| !censored).count() as f64);
        expected = [0, 1].map(|group| expected[group] + ends * at_risk[group] / n);
        variance += ends * (at_risk[0] / n) * (at_risk[1] / n) * (n - ends) / (n - 1.0).max(1.0);
        for &(_, group, censored) in tied {
            observed[group] += f64::from(!censored);
            at_risk[group] -= 1.0;
        }
    }
    ensure!(
        variance > 0.0,
        "the samples cannot be compared: nothing ended while both were at risk and something else survived"
    );
    let z = Test::of_z((observed[0] - expected[0]) / variance.sqrt());
    let test = Test { statistic: z.statistic.powi(2), ..z };
    Ok(test
        .record()
        .with("observed", Vector::new(observed.to_vec(), Unit::Count))
        .with("expected", Vector::from(expected.to_vec())))
}
