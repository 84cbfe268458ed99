//! How many hosts were in each state, over time.

use super::over_time::Periods;
use super::{Host, State, Trace};
use crate::context::Result;
use crate::data::{Column, Table, Unit};
use crate::stats::describe;

impl Trace {
    /// Hosts in each state from each row's time until the next: at every change, or as means over periods.
    pub(crate) fn down_count(&self, every: Option<f64>) -> Result<Table> {
        let at_changes = || self.table_of_counts(self.counts_at_changes(), Unit::Count);
        Ok(match every {
            Some(every) => self.table_of_counts(self.mean_counts(every)?, Unit::Plain),
            None => self.hosts.known().counts_at_changes.or_work_out(at_changes),
        })
    }

    fn table_of_counts(&self, [times, down, up]: [Vec<f64>; 3], unit: Unit) -> Table {
        let hosts = self.hosts.len() as f64;
        let unknown = Column::numbers(down.iter().zip(&up).map(|(down, up)| (hosts - down - up).max(0.0)), unit);
        Table::of([
            ("time", Column::numbers(times, self.time_unit())),
            ("down", Column::numbers(down, unit)),
            ("up", Column::numbers(up, unit)),
            ("unknown", unknown),
        ])
    }

    fn mean_counts(&self, every: f64) -> Result<[Vec<f64>; 3]> {
        let periods = Periods::new(self.window, every, 1)?;
        let activity = periods.activity(self.hosts.iter().flat_map(Host::intervals));
        let rows = activity.iter().enumerate().map(|(index, period)| {
            let (start, end) = (periods.edge(index), periods.edge(index + 1));
            (start, period.down / (end - start), period.up / (end - start))
        });
        let (times, down, up) = rows.collect();
        Ok([times, down, up])
    }

    /// The sorted times at which a host goes from one state to another, by the two states. Each list ends in infinity.
    fn times_of_changes(&self) -> [[Vec<f64>; 3]; 3] {
        let mut times: [[Vec<f64>; 3]; 3] = Default::default();
        let mut note = |from: State, to: State, time: f64| times[from as usize][to as usize].push(time);
        for host in self.hosts.iter() {
            let (mut state, mut until) = (State::Unknown, f64::NAN);
            host.intervals().for_each(|interval| {
                if until != interval.start && state != State::Unknown {
                    note(std::mem::replace(&mut state, State::Unknown), State::Unknown, until);
                }
                note(state, interval.state, interval.start);
                (state, until) = (interval.state, interval.end);
            });
            if state != State::Unknown {
                note(state, State::Unknown, until);
            }
        }
        times.iter_mut().flatten().for_each(|times| times.push(f64::INFINITY));
        times.map(|from_one| from_one.map(describe::into_sorted))
    }

    fn counts_at_changes(&self) -> [Vec<f64>; 3] {
        const DOWN: usize = State::Down as usize;
        const UP: usize = State::Up as usize;
        let changes = self.times_of_changes();
        let mut unread = changes.each_ref().map(|from_one| from_one.each_ref().map(Vec::as_slice));
        let room = changes.iter().flatten().map(Vec::len).sum();
        let [mut times, mut down, mut up] = [(); 3].map(|()| Vec::with_capacity(room));
        let (mut time, mut counts, mut shown) = (self.window.from, [0_i64; 3], [-1; 2]);
        // Nearly all changes are failures and repairs, so the other kinds are looked at only when one is due.
        let mut next_rare = time;
        while time < self.window.to {
            if time == next_rare {
                next_rare = f64::INFINITY;
                for (from, to) in (0..3).flat_map(|from| (0..3).map(move |to| (from, to))) {
                    let due = unread[from][to].iter().take_while(|&&other| other == time).count();
                    unread[from][to] = &unread[from][to][due..];
                    counts[from] -= due as i64;
                    counts[to] += due as i64;
                    if ![(UP, DOWN), (DOWN, UP)].contains(&(from, to)) {
                        next_rare = next_rare.min(unread[from][to][0]);
                    }
                }
            }
            let (fails, returns) = (unread[UP][DOWN][0] == time, unread[DOWN][UP][0] == time);
            unread[UP][DOWN] = &unread[UP][DOWN][usize::from(fails)..];
            unread[DOWN][UP] = &unread[DOWN][UP][usize::from(returns)..];
            counts[DOWN] += i64::from(fails) - i64::from(returns);
            counts[UP] += i64::from(returns) - i64::from(fails);
            let next = [unread[UP][DOWN][0], unread[DOWN][UP][0]]
                .into_iter()
                .fold(next_rare, |a, b| if b < a { b } else { a });
            if next != time && shown != [counts[DOWN], counts[UP]] {
                shown = [counts[DOWN], counts[UP]];
                times.push(time);
                down.push(counts[DOWN] as f64);
                up.push(counts[UP] as f64);
            }
            time = next;
        }
        [times, down, up]
    }
}
