//! Which column of a file holds what.

use crate::data::Record;

#[derive(Debug, Default)]
pub struct Columns {
    pub host: Vec<usize>,
    /// The start of a span or the time of an instant. A matrix may have none.
    pub start: Option<usize>,
    pub end: Option<usize>,
    /// In place of the end. In a life table it is the unit's age.
    pub duration: Option<usize>,
    /// Whether other columns show the duration's unit, which its name does not.
    pub has_proven_unit: bool,
    pub count: Option<usize>,
    pub clocks: [Option<usize>; 2],
    pub state: Option<usize>,
    /// A column of states that the layout leaves unread.
    pub unread_state: Option<usize>,
    pub cause: Vec<usize>,
    pub attributes: Vec<(usize, String)>,
    /// Unread columns that may hold the end of a row whose own is empty.
    pub other_ends: Vec<usize>,
    /// An unread column that may give the length of a row with no end.
    pub unread_duration: Option<usize>,
    pub start_seen: Option<usize>,
    pub end_seen: Option<usize>,
}

impl Columns {
    /// Those that are read.
    pub fn used(&self) -> Vec<usize> {
        let [start_clock, end_clock] = self.clocks;
        let times = [self.start, self.end, self.duration, start_clock, end_clock];
        let single = times.into_iter().chain([self.state, self.unread_state, self.start_seen, self.end_seen]).flatten();
        let attributes = self.attributes.iter().map(|(column, _)| column);
        single.chain(self.host.iter().chain(&self.cause).chain(attributes).copied()).collect()
    }

    /// The names of the columns that were read, by role.
    pub fn described(&self, header: &[String]) -> Record {
        let start = if self.end.or(self.duration).is_some() { "start" } else { "time" };
        let roles = [
            ("host", self.host.clone()),
            (start, Vec::from_iter(self.start)),
            ("end", Vec::from_iter(self.end)),
            ("duration", Vec::from_iter(self.duration)),
            ("count", Vec::from_iter(self.count)),
            ("state", Vec::from_iter(self.state)),
            ("cause", self.cause.clone()),
        ];
        let names =
            |columns: &[usize]| columns.iter().map(|&column| header[column].as_str()).collect::<Vec<_>>().join(" + ");
        roles
            .iter()
            .filter(|(_, columns)| !columns.is_empty())
            .map(|(role, columns)| (*role, names(columns).into()))
            .collect()
    }
}
