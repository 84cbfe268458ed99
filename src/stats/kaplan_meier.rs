//! The product-limit estimate of a survival function.

use std::collections::VecDeque;
use std::sync::Arc;

use super::special::normal_critical;
use super::{Distribution, describe};
use crate::context::{Result, ensure, warn, words};
use crate::data::{Column, Durations, Object, Table, Unit, Value, readable};

/// The curve just after one distinct length at which something ended.
#[derive(Debug, Clone, Copy)]
pub struct Step {
    pub time: f64,
    pub at_risk: usize,
    pub ended: usize,
    pub survival: f64,
    /// Greenwood's variance of ln S.
    variance_of_log: f64,
}

const BEFORE_FIRST_STEP: Step = Step { time: 0.0, at_risk: 0, ended: 0, survival: 1.0, variance_of_log: 0.0 };

/// A length is at risk only after its entry. An entry of 0 means that it was seen from its start.
pub fn has_entered(entry: f64, time: f64) -> bool {
    entry == 0.0 || (entry < time && !describe::are_tied(time, entry))
}

#[derive(Debug, Clone)]
pub struct KaplanMeier {
    steps: Arc<Vec<Step>>,
    size: usize,
    /// The curve is that of the lengths that reach this age.
    earliest_entry: f64,
    longest: f64,
    critical: f64,
    unit: Unit,
}

impl KaplanMeier {
    pub fn new(durations: &Durations, level: f64) -> Result<Self> {
        ensure!(durations.len() > 0, TooLittleData, "the sample is empty");
        let censored =
            describe::into_sorted(durations.pairs().filter(|(_, censored)| *censored).map(|(x, _)| x).collect());
        let ends = describe::sorted(&durations.complete());
        let entries = durations.entries().map(|entries| describe::sorted(entries)).unwrap_or_default();

        let (mut steps, mut last) = (Vec::with_capacity(ends.len()), BEFORE_FIRST_STEP);
        let (mut ended_before, mut censored_before) = (0, 0);
        for tied in ends.chunk_by(|&a, &b| describe::are_tied(a, b)) {
            // A value censored at this very length was still at risk.
            let is_before = |&&x: &&f64| x < tied[0] && !describe::are_tied(x, tied[0]);
            censored_before += censored[censored_before..].iter().take_while(is_before).count();
            let entered = entries.partition_point(|&entry| has_entered(entry, tied[0]));
            let gone_or_to_come = ended_before + censored_before + entries.len() - entered;
            // An entry may differ from its own end by no more than rounding.
            let at_risk = durations.len().saturating_sub(gone_or_to_come).max(tied.len());
            let (n, d) = (at_risk as f64, tied.len() as f64);
            last = Step {
                time: tied[0],
                at_risk,
                ended: tied.len(),
                survival: last.survival * (n - d) / n,
                variance_of_log: last.variance_of_log + d / (n * (n - d)),
            };
            steps.push(last);
            ended_before += tied.len();
        }
        steps.shrink_to_fit();
        Ok(Self {
            steps: steps.into(),
            size: durations.len(),
            earliest_entry: entries.first().copied().unwrap_or(0.0),
            longest: describe::max(durations.values()),
            critical: normal_critical(level),
            unit: durations.unit(),
        })
    }

    /// Says where late entry leaves too few lengths at risk for the curve to be taken at face value.
    pub fn warn_of_late_entry(&self) {
        let age = |time| readable::quantity(time, self.unit());
        if self.earliest_entry > 0.0 {
            let earliest = age(self.earliest_entry);
            warn(format!("the earliest entry is at {earliest}, so the curve is conditional on surviving to that age"));
        }
        if let Some(zero) = self.steps.iter().find(|step| step.survival == 0.0)
            && self.longest > zero.time
            && !describe::are_tied(zero.time, self.longest)
        {
            warn(format!(
                "all that had entered by {} had ended, so the curve is zero from there on and ignores the later \
                 entries. Start the analysis at an age at which more are at risk by raising the earliest entries, or \
                 use `fit`",
                age(zero.time)
            ));
        }
    }

    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    pub fn unit(&self) -> Unit {
        self.unit.averaged()
    }

    /// The longest value, complete or not. The data say nothing beyond it.
    pub fn longest(&self) -> f64 {
        self.longest
    }

    fn step_at(&self, time: f64) -> &Step {
        let passed = self.steps.partition_point(|step| step.time <= time);
        self.steps[..passed].last().unwrap_or(&BEFORE_FIRST_STEP)
    }

    /// The time of the step that `time` only just misses by rounding, or else `time` itself.
    pub fn as_tied(&self, time: f64) -> f64 {
        let next = self.steps.get(self.steps.partition_point(|step| step.time <= time));
        next.map(|step| step.time).filter(|&next| describe::are_tied(next, time)).unwrap_or(time)
    }

    pub fn sf(&self, time: f64) -> f64 {
        self.step_at(time).survival
    }

    /// Whether `time` lies past the data while the curve is still above zero.
    pub fn extrapolates(&self, time: f64) -> bool {
        time > self.longest && self.sf(time) > 0.0
    }

    pub fn ci(&self, time: f64) -> [f64; 2] {
        self.band(self.step_at(time))
    }

    /// Pointwise, on the log(−log) scale, which keeps it between 0 and 1.
    pub fn band(&self, step: &Step) -> [f64; 2] {
        let survival = step.survival;
        if survival == 0.0 || survival == 1.0 {
            return [survival; 2];
        }
        let spread = (self.critical * step.variance_of_log.sqrt() / -survival.ln()).exp();
        [survival.powf(spread), survival.powf(1.0 / spread)]
    }

    /// `None` if the curve never falls that far. Where it rests on 1 − p, the middle of that stretch.
    pub fn quantile(&self, p: f64) -> Option<f64> {
        const ROUNDING: f64 = 1e-11;
        let target = 1.0 - p;
        let index = self.steps.partition_point(|step| step.survival > target * (1.0 + ROUNDING));
        let step = self.steps.get(index)?;
        let rests = target > 0.0 && step.survival > target * (1.0 - ROUNDING);
        let next = self.steps.get(index + 1).map_or(self.longest, |next| next.time);
        Some(if rests { step.time.midpoint(next) } else { step.time })
    }

    /// Brookmeyer and Crowley's (1982) interval: from where the band's low edge reaches 1 − p to where its high edge
    /// does.
    pub fn quantile_ci(&self, p: f64) -> [f64; 2] {
        let reached =
            |edge: usize| self.steps.iter().find(|step| self.band(step)[edge] <= 1.0 - p).map(|step| step.time);
        [reached(0).unwrap_or(self.longest), reached(1).unwrap_or(f64::INFINITY)]
    }

    /// The area under the curve from 0 to `horizon`.
    pub fn restricted_mean(&self, horizon: f64) -> f64 {
        let (mut area, mut last) = (0.0, &BEFORE_FIRST_STEP);
        for step in self.steps.iter().take_while(|step| step.time < horizon) {
            area += last.survival * (step.time - last.time);
            last = step;
        }
        if last.survival > 0.0 { area + last.survival * (horizon - last.time) } else { area }
    }

    /// The largest gap between this curve and the distribution's. Values rounded to a grid of width
    /// `resolution` are compared at the edges of their cells.
    pub fn distance(&self, distribution: &Distribution, resolution: Option<f64>) -> f64 {
        let half_cell = resolution.map_or(0.0, |width| width / 2.0);
        let reached = if self.earliest_entry > 0.0 { distribution.sf(self.earliest_entry) } else { 1.0 };
        let fitted = |time: f64| (distribution.sf(time) / reached).min(1.0);
        // The curve and the distribution, just before a step and just after it.
        let around = |index: usize| {
            let step = &self.steps[index];
            let before = match step.at_risk - step.ended {
                0 => self.sf(step.time.next_down()),
                left => step.survival * step.at_risk as f64 / left as f64,
            };
            let fitted_after = fitted(step.time + half_cell);
            [
                [before, if half_cell > 0.0 { fitted(step.time - half_cell) } else { fitted_after }],
                [step.survival, fitted_after],
            ]
        };
        let mut widest = (fitted(self.longest + half_cell) - self.sf(self.longest)).abs().max(0.0);
        // Both fall, so their values at the ends of a stretch of steps bound the gap within. Few are looked into.
        let mut stretches = VecDeque::from_iter(self.steps.len().checked_sub(1).map(|last| (0, last)));
        while let Some((first, last)) = stretches.pop_front() {
            let ends = [around(first), around(last)];
            widest = ends.as_flattened().iter().fold(widest, |widest, [own, fitted]| widest.max((own - fitted).abs()));
            let [[[own_first, fitted_first], _], [_, [own_last, fitted_last]]] = ends;
            if last > first + 1 && (own_first - fitted_last).max(fitted_first - own_last) > widest {
                stretches.extend([(first + 1, first.midpoint(last)), (first.midpoint(last), last - 1)]);
            }
        }
        widest
    }

    pub fn table(&self) -> Table {
        let column = |unit, read: &dyn Fn(&Step) -> f64| Column::numbers(self.steps.iter().map(read), unit);
        Table::of([
            ("time", column(self.unit, &|step| step.time)),
            ("at_risk", column(Unit::Count, &|step| step.at_risk as f64)),
            ("ended", column(Unit::Count, &|step| step.ended as f64)),
            ("survival", column(Unit::Share, &|step| step.survival)),
            ("low", column(Unit::Share, &|step| self.band(step)[0])),
            ("high", column(Unit::Share, &|step| self.band(step)[1])),
        ])
    }
}

impl Object for KaplanMeier {
    fn describe(&self) -> String {
        let median = self.quantile(0.5).map_or("not reached".into(), |x| readable::quantity(x, self.unit()));
        format!("Kaplan-Meier curve of {}, median {median}", words::count(self.size, "duration"))
    }

    fn contents(&self) -> Value {
        self.table().into()
    }
}
