//! Harrell's concordance: of the pairs in which one row is known to fail first, the share in which it had the higher
//! risk. Equal risks count as half.

use rayon::prelude::*;

use super::risk_sets::RiskSets;

/// `risks` is in the order of the risk sets' rows. NaN if no pair can be compared.
pub fn concordance(sets: &RiskSets, risks: &[f64]) -> f64 {
    let (ranks, count) = ranks(risks);
    let mut at_risk = WeightsByRank::new(count);
    let mut leaving = sets.by_leaving().into_iter().map(|row| row as usize).peekable();
    let (mut agreeing, mut all, mut next_row, mut first) = (0.0, 0.0, 0, 0);
    let mut ties = sets.ties.iter().peekable();
    while first < sets.failures.len() {
        let end = ties.next_if(|tied| tied.start == first).map_or(first + 1, |tied| tied.end);
        let failing = &sets.failures[first..end];
        while let Some(row) = leaving.next_if(|&row| sets.leaves[row] as usize <= first) {
            at_risk.add(ranks[row], -sets.weights[row]);
        }
        // Rows censored at this very time outlasted the failures, which are not compared with each other.
        while sets.joins.get(next_row).is_some_and(|&joins| joins as usize <= first) {
            if sets.joins[next_row] < sets.leaves[next_row] && failing.binary_search(&(next_row as u32)).is_err() {
                at_risk.add(ranks[next_row], sets.weights[next_row]);
            }
            next_row += 1;
        }
        for row in failing.iter().map(|&row| row as usize) {
            agreeing += sets.weights[row] * at_risk.below(ranks[row]).midpoint(at_risk.below(ranks[row] + 1));
            all += sets.weights[row] * at_risk.total;
        }
        failing.iter().for_each(|&row| at_risk.add(ranks[row as usize], sets.weights[row as usize]));
        first = end;
    }
    agreeing / all
}

/// Equal values share a rank. Also gives the number of ranks.
fn ranks(values: &[f64]) -> (Vec<u32>, usize) {
    let ordered_bits = |x: f64| if x < 0.0 { !x.to_bits() } else { x.to_bits() | 1 << 63 };
    let mut sorted: Vec<(u64, u32)> = values.iter().zip(0..).map(|(&x, row)| (ordered_bits(x), row)).collect();
    sorted.par_sort_unstable_by_key(|&(bits, _)| bits);
    let (mut ranks, mut count) = (vec![0; values.len()], 0);
    for equal in sorted.chunk_by(|a, b| a.0 == b.0) {
        equal.iter().for_each(|&(_, row)| ranks[row as usize] = count);
        count += 1;
    }
    (ranks, count as usize)
}

const BRANCHES: usize = 8;

/// A tree in which each node holds, for each of its branches, the weight in the branches before it. A node is as
/// long as a cache line, and is updated without a jump.
struct WeightsByRank {
    levels: Vec<Vec<[f64; BRANCHES]>>,
    total: f64,
}

impl WeightsByRank {
    fn new(ranks: usize) -> Self {
        let sizes = std::iter::successors(Some(ranks), |&last| (last >= BRANCHES).then_some(last / BRANCHES));
        Self { levels: sizes.map(|last| vec![[0.0; BRANCHES]; last / BRANCHES + 1]).collect(), total: 0.0 }
    }

    fn add(&mut self, rank: u32, weight: f64) {
        const STEP: [f64; 2 * BRANCHES] = [0., 0., 0., 0., 0., 0., 0., 0., 1., 1., 1., 1., 1., 1., 1., 1.];
        let mut place = rank as usize;
        for level in &mut self.levels {
            let is_after = &STEP[BRANCHES - 1 - place % BRANCHES..][..BRANCHES];
            place /= BRANCHES;
            level[place].iter_mut().zip(is_after).for_each(|(sum, is_after)| *sum += weight * is_after);
        }
        self.total += weight;
    }

    fn below(&self, rank: u32) -> f64 {
        let (mut place, mut weight) = (rank as usize, 0.0);
        for level in &self.levels {
            weight += level[place / BRANCHES][place % BRANCHES];
            place /= BRANCHES;
        }
        weight
    }
}
