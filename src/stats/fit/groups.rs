//! A sample as groups of like values, for the fits that must try many starts.

use super::Sample;

/// Values known to lie from `low` to `low + width`: exact at width 0, censored at infinite width.
#[derive(Debug, Clone, Copy)]
pub struct Group {
    pub low: f64,
    pub width: f64,
    pub count: f64,
}

impl Group {
    /// A length that is typical of the group. It is above zero unless the group is at zero.
    pub fn length(&self) -> f64 {
        if self.width.is_finite() { self.low + self.width / 2.0 } else { self.low }
    }
}

/// In multiples of `unit`.
pub fn groups_of(sample: &Sample, unit: f64) -> Vec<Group> {
    let single = |width: f64| move |&x: &f64| Group { low: x / unit, width, count: 1.0 };
    let cells = sample.cells.iter().map(|cell| Group {
        low: cell.low.max(0.0) / unit,
        width: (cell.high - cell.low.max(0.0)) / unit,
        count: cell.count,
    });
    sample.exact.iter().map(single(0.0)).chain(sample.survived.iter().map(single(f64::INFINITY))).chain(cells).collect()
}

/// The values that ended in rising order, and then the censored ones. Equal values become one group.
pub fn in_order(mut groups: Vec<Group>) -> Vec<Group> {
    // Surviving a length of zero says nothing.
    groups.retain(|group| group.length() > 0.0);
    groups.sort_unstable_by(|a, b| a.width.is_infinite().cmp(&b.width.is_infinite()).then(a.low.total_cmp(&b.low)));
    joined(&groups, |first, next, _| first.low == next.low)
}

/// Takes groups in order, and joins neighbours into about `parts` groups of equal count. Values that differ by much
/// stay apart, so that the tails keep their shape.
pub fn thinned(groups: &[Group], parts: usize) -> Vec<Group> {
    const WIDEST_RATIO: f64 = 1.4137;
    let most = groups.iter().map(|group| group.count).sum::<f64>() / parts as f64;
    joined(groups, |first, next, count| count + next.count <= most.ceil() && next.low < WIDEST_RATIO * first.low)
}

/// `belongs` is given the first of a run, the next group, and the run's count so far.
fn joined(groups: &[Group], belongs: impl Fn(&Group, &Group, f64) -> bool) -> Vec<Group> {
    let mut runs: Vec<(Group, Group)> = Vec::new();
    for next in groups {
        match runs.last_mut() {
            Some((first, run))
                if first.width.is_finite() == next.width.is_finite() && belongs(first, next, run.count) =>
            {
                run.count += next.count;
                run.low += (next.low - run.low) * next.count / run.count;
            }
            _ => runs.push((*next, *next)),
        }
    }
    runs.into_iter().map(|(_, run)| run).collect()
}

/// The length that this share of the values lie below, with censored ones as they stand.
pub fn length_at(groups: &[Group], share: f64) -> f64 {
    let mut rising = groups.to_vec();
    rising.sort_by(|a, b| a.length().total_cmp(&b.length()));
    let mut left = share * groups.iter().map(|group| group.count).sum::<f64>();
    let reached = rising.iter().find(|group| {
        left -= group.count;
        left <= 0.0
    });
    reached.or(rising.last()).map_or(1.0, Group::length)
}
