use std::sync::Arc;

use super::{Column, Mask, Object, Record, Table, Text, Unit, Value, Vector, readable};
use crate::context::{Result, bail, ensure, words};

/// Lengths, each flagged if it was still running when last seen.
#[derive(Debug, Clone, PartialEq)]
pub struct Durations {
    values: Vector,
    censored: Mask,
    /// Flags the lengths that were already running when first seen, so that each is only the time that was left.
    /// `None` where there is none.
    unseen_starts: Option<Mask>,
    /// The age at which each came into view; one that had ended by then would not be here. `None` where all are 0.
    entries: Option<Vector>,
}

impl Durations {
    pub fn new(values: Vector, censored: Mask) -> Result<Self> {
        ensure!(
            values.len() == censored.len(),
            "there are {} but {}",
            words::count(values.len(), "value"),
            words::count(censored.len(), "flag")
        );
        if let Some(index) = values.iter().position(|x| !x.is_finite()) {
            bail!("value {index} is {}; every value must be finite", values[index]);
        }
        Ok(Self { values, censored, unseen_starts: None, entries: None })
    }

    pub fn uncensored(values: Vector) -> Result<Self> {
        let censored = std::iter::repeat_n(false, values.len()).collect();
        Self::new(values, censored)
    }

    /// From pairs of a finite length and its flag.
    pub fn from_pairs(pairs: impl IntoIterator<Item = (f64, bool)>, unit: Unit) -> Self {
        let pairs = pairs.into_iter();
        let (mut values, mut censored) =
            (Vec::with_capacity(pairs.size_hint().0), Vec::with_capacity(pairs.size_hint().0));
        pairs.for_each(
            #[inline(always)]
            |(value, is_censored)| {
                values.push(value);
                censored.push(is_censored);
            },
        );
        let (values, censored) = (Vector::new(values, unit), Mask::from_iter(censored));
        Self { values, censored, unseen_starts: None, entries: None }
    }

    /// Takes a flag for each value.
    pub fn with_unseen_starts(self, flags: impl IntoIterator<Item = bool>) -> Self {
        let flags: Mask = flags.into_iter().collect();
        Self { unseen_starts: (flags.count() > 0).then_some(flags), ..self }
    }

    pub fn with_entries(self, entries: Vector) -> Result<Self> {
        let values = words::count(self.len(), "value");
        ensure!(entries.len() == self.len(), "there are {values} but `entry` has {}", entries.len());
        for (index, ((value, censored), &entry)) in self.pairs().zip(entries.iter()).enumerate() {
            let shown = readable::exact;
            ensure!(entry >= 0.0, "entry {index} is {}; each must be an age of at least 0", shown(entry));
            ensure!(
                entry == 0.0 || entry < value || (censored && entry == value),
                "entry {index} is {}, which is not before its value of {}; both are ages, counted from the same start",
                shown(entry),
                shown(value)
            );
        }
        Ok(self.entering_at(entries))
    }

    fn entering_at(self, entries: Vector) -> Self {
        Self { entries: entries.iter().any(|&entry| entry > 0.0).then(|| entries.with_unit(self.unit())), ..self }
    }

    /// `None` unless some length entered late.
    pub fn entries(&self) -> Option<&Vector> {
        self.entries.as_ref()
    }

    pub fn entries_or_zeros(&self) -> impl Iterator<Item = f64> + '_ {
        (0..self.len()).map(|index| self.entries.as_ref().map_or(0.0, |entries| entries[index]))
    }

    pub fn joined(parts: &[Self], unit: Unit) -> Self {
        let joined = Self::from_pairs(parts.iter().flat_map(Self::pairs), unit);
        let joined = joined.with_unseen_starts(parts.iter().flat_map(Self::unseen_starts));
        if parts.iter().all(|part| part.entries.is_none()) {
            return joined;
        }
        joined.entering_at(parts.iter().flat_map(Self::entries_or_zeros).collect())
    }

    pub fn unseen_starts(&self) -> impl Iterator<Item = bool> + '_ {
        (0..self.len()).map(|index| self.has_unseen_start(index))
    }

    fn has_unseen_start(&self, index: usize) -> bool {
        self.unseen_starts.as_ref().is_some_and(|flags| flags[index])
    }

    pub fn count_unseen_starts(&self) -> usize {
        self.unseen_starts.as_ref().map_or(0, Mask::count)
    }

    /// The lengths whose age is known, which are all that a curve or a test without a model can use.
    pub fn with_seen_starts(&self) -> Self {
        if self.unseen_starts.is_none() {
            return self.clone();
        }
        self.pick(&Vec::from_iter((0..self.len()).filter(|&index| !self.has_unseen_start(index))))
    }

    /// The same flags on rescaled values.
    pub fn map(&self, f: impl Fn(f64) -> f64 + Sync + Send) -> Result<Self> {
        let mapped = Self::new(self.values.map(&f), self.censored.clone())?;
        let entries = self.entries.as_ref().map(|entries| entries.map(f));
        Ok(Self { unseen_starts: self.unseen_starts.clone(), entries, ..mapped })
    }

    pub fn values(&self) -> &Vector {
        &self.values
    }

    pub fn censored(&self) -> &Mask {
        &self.censored
    }

    pub fn unit(&self) -> Unit {
        self.values.unit
    }

    pub fn len(&self) -> usize {
        self.values.len()
    }

    pub fn pairs(&self) -> impl Iterator<Item = (f64, bool)> + Clone + '_ {
        self.values.iter().copied().zip(self.censored.iter().copied())
    }

    /// The values that are not censored, and those that are.
    pub fn split_by_censoring(&self) -> (Vec<f64>, Vec<f64>) {
        let count = self.censored.count();
        let (mut ended, mut censored) = (vec![0.0; self.len() - count + 1], vec![0.0; count + 1]);
        // Each value goes to both, and stays in one. A branch on its flag would often be mispredicted.
        let mut passed = 0;
        for (index, (x, is_censored)) in self.pairs().enumerate() {
            (ended[index - passed], censored[passed]) = (x, x);
            passed += usize::from(is_censored);
        }
        ended.pop();
        censored.pop();
        (ended, censored)
    }

    pub fn complete(&self) -> Vector {
        if self.unseen_starts.is_some() {
            return self.with_seen_starts().complete();
        }
        if self.censored.count() == 0 {
            return self.values.clone();
        }
        Vector::new(self.split_by_censoring().0, self.unit())
    }

    pub fn pick(&self, indices: &[usize]) -> Self {
        let picked = Self::from_pairs(indices.iter().map(|&i| (self.values[i], self.censored[i])), self.unit());
        let picked = match &self.entries {
            Some(entries) => picked.entering_at(entries.pick(indices)),
            None => picked,
        };
        match &self.unseen_starts {
            Some(flags) => picked.with_unseen_starts(indices.iter().map(|&i| flags[i])),
            None => picked,
        }
    }

    /// Each value as often as its count says, so that whatever takes durations takes a life table.
    pub fn repeated(&self, counts: &[f64]) -> Result<Self> {
        const MOST_UNITS: usize = 100_000_000;
        let (values, given) = (words::count(self.len(), "value"), words::count(counts.len(), "count"));
        ensure!(counts.len() == self.len(), "there are {values} but {given}");
        if let Some(index) = counts.iter().position(|count| !(*count >= 0.0 && count.fract() == 0.0)) {
            bail!("count {index} is {}; each must be a whole number of at least 0", readable::exact(counts[index]));
        }
        super::check_size(counts.iter().sum(), MOST_UNITS, "units")?;
        let units = counts.iter().enumerate().flat_map(|(index, &count)| std::iter::repeat_n(index, count as usize));
        let pairs = units.clone().map(|index| (self.values[index], self.censored[index]));
        let repeated = Self::from_pairs(pairs, self.unit());
        Ok(match &self.entries {
            Some(entries) => repeated.entering_at(units.map(|index| entries[index]).collect()),
            None => repeated,
        })
    }

    pub fn check_not_negative(&self) -> Result<()> {
        if let Some(index) = self.values.iter().position(|&x| x < 0.0) {
            bail!("value {index} is negative ({}); a length is at least 0", readable::exact(self.values[index]));
        }
        Ok(())
    }
}

impl Object for Durations {
    fn describe(&self) -> String {
        let (all, censored) = (words::count(self.len(), "duration"), self.censored.count());
        let unseen = match self.count_unseen_starts() {
            0 => String::new(),
            count => format!(", {} with unseen starts", readable::number(count as f64)),
        };
        let late = self.entries.as_ref().map_or_else(String::new, |entries| {
            format!(", {} with late entry", readable::number(entries.iter().filter(|&&age| age > 0.0).count() as f64))
        });
        format!("{all}, {} censored{unseen}{late}", readable::number(censored as f64))
    }

    fn contents(&self) -> Value {
        let contents = Record::new().with("values", self.values.clone()).with("censored", self.censored.clone());
        let contents = self.entries.iter().fold(contents, |contents, entries| contents.with("entry", entries.clone()));
        match &self.unseen_starts {
            Some(flags) => contents.with("unseen_starts", flags.clone()).into(),
            None => contents.into(),
        }
    }
}

/// One sample of durations for each host.
#[derive(Debug, Clone)]
pub struct HostSamples {
    pub hosts: Arc<[Text]>,
    pub samples: Arc<[Durations]>,
}

impl HostSamples {
    /// The hosts stay in order of name.
    pub fn pick(&self, mut positions: Vec<usize>) -> Self {
        positions.sort_unstable();
        positions.dedup();
        let hosts = positions.iter().map(|&host| self.hosts[host].clone()).collect();
        Self { hosts, samples: positions.iter().map(|&host| self.samples[host].clone()).collect() }
    }
}

impl Object for HostSamples {
    fn describe(&self) -> String {
        let durations = self.samples.iter().map(Durations::len).sum();
        format!("{} of {}", words::count(durations, "duration"), words::count(self.hosts.len(), "host"))
    }

    fn contents(&self) -> Value {
        let values = self.samples.iter().map(|sample| sample.values.clone().into());
        let censored = self.samples.iter().map(|sample| sample.censored.clone().into());
        Table::of([
            ("host", Column::Texts(self.hosts.clone())),
            ("values", Column::from_values(values.collect())),
            ("censored", Column::from_values(censored.collect())),
        ])
        .into()
    }
}
