//! What each host did, for a run that asks for it.

use super::{Clock, Roster};
use crate::context::Result;
use crate::data::{Column, Table, Text, check_size};

const MOST_ROWS: usize = 10_000_000;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Doing {
    Idle,
    Working,
    Wasted,
    HeldOut,
    Down,
}

const NAMES: [&str; 5] = ["idle", "working", "wasted", "held out", "down"];

pub struct Timeline {
    /// When each host turned to something else.
    marks: Vec<Vec<(f64, Doing)>>,
    /// Spans in which a host's work came to nothing, in order. That is known only later.
    wasted: Vec<Vec<[f64; 2]>>,
    wasted_by_all: Vec<[f64; 2]>,
    size: usize,
}

fn check_rows(rows: usize) -> Result<()> {
    check_size(rows as f64, MOST_ROWS, "rows of a timeline")
        .map_err(|fault| fault.reworded(|limit| format!("{limit}. Ask for the timeline of a shorter or smaller run")))
}

impl Timeline {
    pub fn new(hosts: usize) -> Self {
        let marks = vec![vec![(0.0, Doing::Down)]; hosts];
        Self { marks, wasted: vec![Vec::new(); hosts], wasted_by_all: Vec::new(), size: hosts }
    }

    pub fn mark(&mut self, host: usize, time: f64, doing: Doing) {
        let marks = &mut self.marks[host];
        let before = marks.len();
        marks.pop_if(|last| last.0 == time);
        // A run past the limit is refused at its end, and must not fill the memory until then.
        if self.size <= MOST_ROWS && marks.last().is_none_or(|last| last.1 != doing) {
            marks.push((time, doing));
        }
        self.size = self.size + marks.len() - before;
    }

    /// `None` stands for every host that was working then.
    pub fn waste(&mut self, host: Option<u32>, span: [f64; 2]) {
        if span[0] < span[1] && self.size <= MOST_ROWS {
            host.map_or(&mut self.wasted_by_all, |host| &mut self.wasted[host as usize]).push(span);
        }
    }

    /// A row for each spell of each host up to the time `end`.
    pub fn table(&self, roster: &Roster, clock: Clock, end: f64) -> Result<Table> {
        check_rows(self.size)?;
        let mut rows: Vec<(usize, f64, f64, Doing)> = Vec::new();
        for (host, marks) in self.marks.iter().enumerate() {
            let wasted = if self.wasted[host].is_empty() { &self.wasted_by_all } else { &self.wasted[host] };
            let mut add = |from: f64, to: f64, doing| match rows.last_mut() {
                _ if from >= to => {}
                Some(last) if (last.0, last.3) == (host, doing) => last.2 = to,
                _ => rows.push((host, from, to, doing)),
            };
            for (at, &(mut from, doing)) in marks.iter().enumerate() {
                let to = marks.get(at + 1).map_or(end, |next| next.0.min(end));
                if doing == Doing::Working {
                    let reached = &wasted[wasted.partition_point(|span| span[1] <= from)..];
                    for span in reached.iter().take_while(|span| span[0] < to) {
                        add(from, span[0], Doing::Working);
                        add(from.max(span[0]), span[1].min(to), Doing::Wasted);
                        from = from.max(span[1]);
                    }
                }
                add(from, to, doing);
            }
            check_rows(rows.len())?;
        }
        let hosts = Vec::from_iter((0..roster.hosts).map(|host| roster.host_name(host)));
        let states = NAMES.map(Text::from);
        Ok(Table::of([
            ("host", Column::texts(rows.iter().map(|row| hosts[row.0].clone()))),
            ("start", clock.column(rows.iter().map(|row| row.1))),
            ("end", clock.column(rows.iter().map(|row| row.2))),
            ("state", Column::texts(rows.iter().map(|row| states[row.3 as usize].clone()))),
        ]))
    }
}
