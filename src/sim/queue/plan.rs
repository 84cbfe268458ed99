//! The hosts that will be free at each time from now on, if every job takes as long as its estimate.

/// Each count holds from its time until the next one's, and the last for ever.
#[derive(Debug, Default)]
pub struct Plan(Vec<(f64, i64)>);

impl Plan {
    /// `releases` are the times at which running jobs give back their hosts, in order.
    pub fn new(now: f64, free: u32, releases: impl Iterator<Item = (f64, u32)>) -> Self {
        let (mut steps, mut free) = (vec![(now, free as i64)], free as i64);
        for (time, hosts) in releases {
            free += hosts as i64;
            steps.pop_if(|last| last.0 >= time);
            steps.push((time.max(now), free));
        }
        Self(steps)
    }

    pub fn advance(&mut self, now: f64) {
        let present = self.split_at(now);
        self.0.drain(..present);
    }

    /// The position of the step that begins at this time, which it adds if there is none.
    fn split_at(&mut self, time: f64) -> usize {
        let after = self.0.partition_point(|step| step.0 <= time);
        if self.0[after - 1].0 == time {
            return after - 1;
        }
        self.0.insert(after, (time, self.0[after - 1].1));
        after
    }

    /// The first time from which so many hosts are free for so long. It is infinite if there are not that many.
    pub fn earliest(&self, hosts: u32, length: f64) -> f64 {
        let mut start = f64::INFINITY;
        for &(time, free) in &self.0 {
            if time >= start + length {
                break;
            }
            start = if free < hosts as i64 { f64::INFINITY } else { start.min(time) };
        }
        start
    }

    /// Takes hosts out of the plan for a while, or with a negative count gives them back.
    pub fn reserve(&mut self, start: f64, length: f64, hosts: i64) {
        if start.is_infinite() {
            return;
        }
        let (first, end) = (self.split_at(start), self.split_at(start + length));
        self.0[first..end].iter_mut().for_each(|step| step.1 -= hosts);
        for edge in [end, first] {
            if edge > 0 && first < end && self.0[edge - 1].1 == self.0[edge].1 {
                self.0.remove(edge);
            }
        }
    }
}
