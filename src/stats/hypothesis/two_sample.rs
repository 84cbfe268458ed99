//! Distances between two empirical CDFs, and the two-sample Kolmogorov-Smirnov test.

use super::{Test, kolmogorov};
use crate::context::{Result, interrupt, warn};
use crate::stats::describe;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Metric {
    KolmogorovSmirnov,
    Kuiper,
    CramerVonMises,
    AndersonDarling,
}

/// How many of each sorted sample lie at or below each distinct pooled value.
fn pooled_counts<'a>(xs: &'a [f64], ys: &'a [f64]) -> impl Iterator<Item = (usize, usize)> + 'a {
    let (mut i, mut j) = (0, 0);
    std::iter::from_fn(move || {
        let next = match (xs.get(i), ys.get(j)) {
            (Some(&x), Some(&y)) => {
                // Without a branch, which would be a toss of a coin.
                (i, j) = (i + usize::from(x <= y), j + usize::from(y <= x));
                if x < y { x } else { y }
            }
            (x, y) => *x.or(y)?,
        };
        i += xs[i..].iter().take_while(|&&x| x == next).count();
        j += ys[j..].iter().take_while(|&&y| y == next).count();
        Some((i, j))
    })
}

impl Metric {
    pub const NAMES: [(&'static str, Self); 4] = [
        ("ks", Self::KolmogorovSmirnov),
        ("kuiper", Self::Kuiper),
        ("cvm", Self::CramerVonMises),
        ("ad", Self::AndersonDarling),
    ];

    /// Takes sorted samples. Tied values each count, at the top of their common step.
    pub fn between(self, xs: &[f64], ys: &[f64]) -> f64 {
        let (n, m) = (xs.len() as f64, ys.len() as f64);
        let (mut above, mut below, mut total, mut passed) = (0.0_f64, 0.0_f64, 0.0, 0.0);
        for (i, j) in pooled_counts(xs, ys) {
            let (i, j) = (i as f64, j as f64);
            match self {
                Self::KolmogorovSmirnov | Self::Kuiper => {
                    (above, below) = (above.max(i * m - j * n), below.max(j * n - i * m))
                }
                Self::CramerVonMises | Self::AndersonDarling => total += (i + j - passed) * self.term(i, j, n, m),
            }
            passed = i + j;
        }
        self.scaled(total, above, below, n, m)
    }

    /// What a value adds to a sum of squares, with i of n and j of m values at or below it.
    #[inline(always)]
    pub(super) fn term(self, i: f64, j: f64, n: f64, m: f64) -> f64 {
        // n m (F − G), which is a whole number.
        let gap = i * m - j * n;
        if self == Self::AndersonDarling && gap != 0.0 { gap * gap / ((i + j) * (n + m - i - j)) } else { gap * gap }
    }

    /// From the sum of the terms, or the widest gaps either way.
    #[inline]
    pub(super) fn scaled(self, total: f64, above: f64, below: f64, n: f64, m: f64) -> f64 {
        let scaled = match self {
            Self::KolmogorovSmirnov => above.max(below),
            Self::Kuiper => above + below,
            Self::CramerVonMises => total / (n + m).powi(2),
            Self::AndersonDarling => total,
        };
        scaled / (n * m)
    }
}

pub fn ks_two_sample(xs: &[f64], ys: &[f64]) -> Result<Test> {
    const MOST_EXACT_PAIRS: f64 = 1e8;
    [xs, ys].into_iter().try_for_each(|sample| describe::require(sample, 1))?;
    let (xs, ys) = (describe::sorted(xs), describe::sorted(ys));
    let (n, m) = (xs.len() as f64, ys.len() as f64);
    let d = Metric::KolmogorovSmirnov.between(&xs, &ys);
    if d == 0.0 {
        return Ok(Test::new(0.0, 1.0));
    }
    if n * m <= MOST_EXACT_PAIRS {
        return Ok(Test::new(d, if n <= m { exact_p_value(&xs, &ys, d) } else { exact_p_value(&ys, &xs, d) }?));
    }
    let effective = n * m / (n + m);
    if (pooled_counts(&xs, &ys).count() as f64) < 10.0 * effective.sqrt() {
        warn("the samples are too large for the exact p-value, and their many ties make the approximate one too large");
    }
    // A much larger sample is as good as a known distribution, for which small sizes matter.
    let p_value = if n.min(m) < 0.01 * n.max(m) {
        kolmogorov::p_value(d, effective.round() as usize)
    } else {
        kolmogorov::limit(d * effective.sqrt())
    };
    Ok(Test::new(d, p_value))
}

/// The chance that a random split of the pooled values shows a gap of at least `d`.
///
/// The values are dealt out in order. The gap can be seen only after the last of equal values, and
/// the chance that reaches it is set aside, so that a tiny p-value is a sum and not a difference.
fn exact_p_value(xs: &[f64], ys: &[f64], d: f64) -> Result<f64> {
    let (n, m) = (xs.len(), ys.len());
    let bound = d * (n * m) as f64 - 0.5;
    let mut chances = vec![0.0; n + 2];
    chances[0] = 1.0;
    // The counts of the first sample that are still possible.
    let (mut least, mut most) = (0, 0);
    let (mut dealt, mut p_value) = (0, 0.0);
    for (i, j) in pooled_counts(xs, ys) {
        interrupt::check()?;
        while dealt < i + j {
            let left = (n + m - dealt) as f64;
            for taken in (least..=most).rev() {
                let share = chances[taken] / left;
                chances[taken + 1] += share * (n - taken) as f64;
                chances[taken] = share * (m + taken).saturating_sub(dealt) as f64;
            }
            dealt += 1;
            (least, most) = (least.max(dealt.saturating_sub(m)), (most + 1).min(n));
        }
        let is_wide = |taken: usize| ((taken * m) as f64 - ((dealt - taken) * n) as f64).abs() >= bound;
        for taken in (least..=most).filter(|&taken| is_wide(taken)) {
            p_value += std::mem::take(&mut chances[taken]);
        }
        let mut narrow = (least..=most).filter(|&taken| !is_wide(taken));
        let Some(first) = narrow.next() else { break };
        (least, most) = (first, narrow.next_back().unwrap_or(first));
    }
    Ok(p_value)
}
