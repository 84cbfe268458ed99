//! The longest time of which nearly all gaps are multiples. A common divisor would fall to a single stray gap.

use std::cmp::Reverse;

use crate::context::{Result, ensure, warn, words};
use crate::data::{Record, Unit, Value};
use crate::stats::describe;

#[derive(Debug, Clone, Copy)]
pub struct Rule {
    /// How far a gap may lie from a multiple, as a share of the basic value.
    pub tolerance: f64,
    /// The least share of the positive gaps that must be multiples.
    pub coverage: f64,
}

struct Candidate {
    value: f64,
    coverage: f64,
    residual: f64,
}

pub fn basic_value(gaps: &[f64], rule: Rule) -> Result<Record> {
    const FEW: usize = 10;
    describe::require_finite(gaps, 0)?;
    ensure!(gaps.iter().all(|&gap| gap >= 0.0), "a gap is negative; sort the times before taking their `diff`");
    ensure!(rule.tolerance < 0.5, "`tolerance` must be below 0.5, or every gap is a multiple of anything");
    let positive = describe::sorted(&gaps.iter().copied().filter(|&gap| gap > 0.0).collect::<Vec<_>>());
    let tally: Vec<(f64, usize)> = positive.chunk_by(|a, b| a == b).map(|tied| (tied[0], tied.len())).collect();

    let mut covering: Vec<Candidate> = Vec::new();
    for value in candidates(&tally) {
        // The tolerance also admits near neighbours of the true value, which fit less well.
        if covering.first().is_none_or(|largest| value >= 0.99 * largest.value) {
            covering.extend(score(value, &tally, positive.len(), rule));
        }
    }
    let best = covering.iter().min_by(|a, b| a.residual.total_cmp(&b.residual));
    if best.is_some() && positive.len() < FEW {
        warn(format!(
            "the basic value rests on {}, and may be due to chance",
            words::count(positive.len(), "positive gap")
        ));
    }
    Ok(Record::new()
        .with("value", best.map(|best| Value::seconds(best.value)))
        .with("coverage", best.map(|best| Value::Number(best.coverage, Unit::Share))))
}

/// Whole seconds that divide a short or a common gap, largest first.
fn candidates(tally: &[(f64, usize)]) -> Vec<f64> {
    const OF_EACH_KIND: usize = 20;
    let mut commonest = tally.to_vec();
    commonest.sort_by_key(|&(_, count)| Reverse(count));
    let gaps = tally.iter().take(OF_EACH_KIND).chain(commonest.iter().take(OF_EACH_KIND));
    let divided = gaps.flat_map(|&(gap, _)| (1..=12).map(move |divisor| (gap / f64::from(divisor)).round()));
    let mut values: Vec<f64> = divided.filter(|&value| value >= 2.0).collect();
    values.sort_by(|a, b| b.total_cmp(a));
    values.dedup();
    values
}

/// `None` if too few gaps are multiples of the value.
fn score(value: f64, tally: &[(f64, usize)], total: usize, rule: Rule) -> Option<Candidate> {
    let (mut coverage, mut others, mut residual) = (1.0, 0, 0.0);
    for &(gap, count) in tally {
        let off = (gap / value - (gap / value).round().max(1.0)).abs();
        others += if off < rule.tolerance { 0 } else { count };
        coverage = Some((total - others) as f64 / total as f64).filter(|&coverage| coverage >= rule.coverage)?;
        residual += count as f64 * off.min(rule.tolerance);
    }
    Some(Candidate { value, coverage, residual })
}
