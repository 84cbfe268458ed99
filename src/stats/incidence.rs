//! The chance of ending by one cause when other causes compete (Aalen and Johansen, 1978).

use rayon::slice::ParallelSliceMut;

use super::cluster_sums::ClusterSums;
use super::curve::{Curve, Estimate, Kind};
use super::describe::are_tied;
use crate::context::{Result, ensure};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    Censored,
    Cause,
    OtherCause,
}

#[derive(Debug, Clone, Copy)]
pub struct Spell {
    pub length: f64,
    pub cluster: u32,
    pub ending: Ending,
}

/// The places in a cluster's sums. Its influence on the curve F is `DIRECT` − F × `ON_SURVIVAL`, where the spells
/// that are `RUNNING` have yet to add what was expected of them.
const DIRECT: usize = 0;
const ON_SURVIVAL: usize = 1;
const RUNNING: usize = 2;

/// The variance is the infinitesimal jackknife over the clusters, which are numbered from 0.
pub fn cumulative_incidence(mut spells: Vec<Spell>, level: f64) -> Result<Curve> {
    ensure!(!spells.is_empty(), TooLittleData, "no host was ever up");
    spells.par_sort_by(|a, b| a.length.total_cmp(&b.length));
    let mut is_used = vec![false; spells.iter().map(|spell| spell.cluster as usize + 1).max().unwrap_or(0)];
    let mut sums = ClusterSums::new(is_used.len(), 3);
    for spell in &spells {
        sums.add(spell.cluster as usize, RUNNING, 1.0);
        is_used[spell.cluster as usize] = true;
    }

    let (mut at_risk, mut survival, mut incidence) = (spells.len() as f64, 1.0, 0.0);
    let (mut expected_direct, mut expected_on_survival, mut steps) = (0.0, 0.0, Vec::new());
    for tied in spells.chunk_by(|a, b| are_tied(a.length, b.length)) {
        let count = |ending| tied.iter().filter(|spell| spell.ending == ending).count() as f64;
        let (own, all) = (count(Ending::Cause), tied.len() as f64 - count(Ending::Censored));
        let (per_own, per_any) = (survival / at_risk, if all < at_risk { 1.0 / (at_risk - all) } else { 0.0 });
        incidence += own * per_own;
        expected_direct += (own * per_own + all * per_any * incidence) / at_risk;
        expected_on_survival += all * per_any / at_risk;
        for &Spell { cluster, ending, .. } in tied {
            let on_survival = if ending == Ending::Censored { 0.0 } else { per_any };
            let direct = if ending == Ending::Cause { per_own } else { 0.0 } + on_survival * incidence;
            sums.add(cluster as usize, DIRECT, direct - expected_direct);
            sums.add(cluster as usize, ON_SURVIVAL, on_survival - expected_on_survival);
            sums.add(cluster as usize, RUNNING, -1.0);
        }
        if own > 0.0 {
            let variance = sums.squares(&[1.0, -incidence, incidence * expected_on_survival - expected_direct]);
            steps.push(Estimate { time: tied[0].length, value: incidence.min(1.0), se: variance.sqrt() });
        }
        survival *= 1.0 - all / at_risk;
        at_risk -= tied.len() as f64;
    }
    let clusters = is_used.into_iter().filter(|&is_used| is_used).count();
    Curve::new(Kind::Incidence, &steps, spells[spells.len() - 1].length, Some(clusters), level)
}
