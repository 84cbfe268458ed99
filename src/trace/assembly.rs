//! From a log's rows to a trace.

use std::sync::Arc;

use super::cadence::{self, Cadence};
use super::checks::{Checks, Doubt, Survey};
use super::layouts::{self, Entry, Layout};
use super::log::{NO_TIMES, renumbered};
use super::{Assembly, CauseId, Host, Log, Trace, Window, unclosed};
use crate::context::{Result, bail, ensure, error};
use crate::data::{Text, readable};

/// A trace and what its assembly found.
#[derive(Debug)]
pub struct Assembled {
    pub trace: Trace,
    /// Rows that became part of another row's interval.
    pub merged: usize,
    /// The step of probes, given or most usual.
    pub step: Option<f64>,
    pub doubts: Vec<Doubt>,
}

impl Log {
    pub fn assemble(mut self, layout: Layout, assembly: &Assembly) -> Result<Assembled> {
        self.warn_of_false_names();
        // Causes break ties between rows, so they are numbered in order of name.
        let by_name = self.causes.order();
        let mut ranks = vec![CauseId::NONE; by_name.len()];
        by_name.iter().enumerate().for_each(|(rank, &position)| ranks[position] = CauseId::at(rank));
        let causes = by_name.iter().map(|&position| self.causes.names[position].clone()).collect();

        let (first, last) = self.extent.unwrap_or(NO_TIMES);
        let (cadence, last) = match (layout, assembly.step) {
            (Layout::Probes, None) => self.own_cadence().map(|(cadence, end)| (Some(cadence), end))?,
            (Layout::Probes, Some(step)) => (Some(Cadence::Given(step)), last + step),
            // An uptime that reaches the window's end counts as censored, so the oldest unit must fail before that.
            (Layout::Lifetimes, _) => (None, last.next_up()),
            _ => (None, last),
        };
        let window = self.window(layout, assembly, last)?;
        let own_windows = assembly.fleet.as_ref().map_or(Ok(Vec::new()), |fleet| fleet.complete(&mut self, window))?;

        let checks = Checks { layout, assembly, window, extent: (first, last), cadence };
        let (revision, without_rows) = (self.revision, Arc::new(layouts::timeline(layout, &[], None).0));
        let build = |entries: &mut [Entry]| {
            if entries.is_empty() {
                return (without_rows.clone(), Survey::default());
            }
            revision.inspect(|revise| revise(entries));
            entries.iter_mut().for_each(|entry| entry.cause = renumbered(entry.cause, &ranks));
            layouts::sort(entries);
            let mended = assembly.unclosed.and_then(|rule| unclosed::mended(layout, entries, rule));
            let (timeline, remarks) = match &mended {
                Some((layout, entries)) => layouts::timeline(*layout, entries, cadence),
                None => layouts::timeline(layout, entries, cadence),
            };
            let survey = checks.survey(entries, &timeline, remarks);
            (Arc::new(timeline), survey)
        };
        let (timelines, surveys): (Vec<_>, Vec<Survey>) = self.entries.map(false, build)?.into_iter().unzip();

        let order = self.hosts.order();
        let surveys: Vec<(&Text, &Survey)> =
            order.iter().map(|&host| (&self.hosts.names[host], &surveys[host])).collect();
        let usual_service = (window, (layout == Layout::Lifetimes).then_some(0.0));
        let hosts = order.iter().map(|&host| {
            let (watched, entered_service) = own_windows.get(host).copied().unwrap_or(usual_service);
            Host { name: self.hosts.names[host].clone(), timeline: timelines[host].clone(), watched, entered_service }
        });
        let decimals = surveys.iter().map(|(_, survey)| survey.precision).max().unwrap_or_default().places();
        let attributes = self.attributes.table(&order);
        Ok(Assembled {
            trace: Trace { hosts: hosts.collect(), attributes, causes, window, decimals, reading: None },
            merged: checks.merged(&surveys),
            step: cadence.map(Cadence::step),
            doubts: checks.doubts(&surveys),
        })
    }

    /// Also says until when the last probe of all holds.
    fn own_cadence(&mut self) -> Result<(Cadence, f64)> {
        let hosts = self.entries.map(true, |entries| {
            layouts::sort(entries);
            let gaps = entries.windows(2).map(|pair| pair[1].start - pair[0].start).filter(|&gap| gap > 0.0);
            (gaps.collect::<Vec<_>>(), entries.last().map(|last| last.start))
        })?;
        let mut gaps: Vec<f64> = hosts.iter().flat_map(|(gaps, _)| gaps).copied().collect();
        ensure!(!gaps.is_empty(), "no host was probed twice, so the time between probes is not known; give `step`");
        let cadence = Cadence::Own { usual: cadence::median(&mut gaps) };
        let ends = hosts.iter().filter_map(|(gaps, last)| Some((*last)? + cadence.final_step(gaps)));
        Ok((cadence, ends.fold(f64::NEG_INFINITY, f64::max)))
    }

    /// `end` is when the rows stop saying anything.
    fn window(&self, layout: Layout, assembly: &Assembly, end: f64) -> Result<Window> {
        let (first, last) = self.extent.unwrap_or(NO_TIMES);
        let start = self.beginning.unwrap_or(first);
        let (fleet_from, fleet_to) = assembly.fleet.as_ref().map_or((start, last), |fleet| fleet.widen(start, last));
        let (from, to) = (assembly.from.unwrap_or(fleet_from), assembly.to.unwrap_or(fleet_to.max(end)));
        ensure!(
            from.is_finite() && to.is_finite(),
            "there are no rows, so the window is not known; give `from` and `to`"
        );
        ensure!(
            from != to || assembly.from.or(assembly.to).is_some(),
            "every row has the same time, so the window is empty; give `from` and `to`"
        );
        let advice = || assembly.bare_bounds.advice(first, last);
        let is_early = |&time: &f64| time > 0.0 && time < 1e8 && first > 3e8 && first <= last;
        if let Some(early) = [assembly.from, assembly.to].into_iter().flatten().find(is_early) {
            bail!(
                "the window's bound {early} is seconds from 1970, long before the rows; {}",
                advice().unwrap_or("write a date as 2006-01-31".into())
            );
        }
        let window = Window::new(from, to).map_err(|fault| {
            let [first, last] = [first, last].map(readable::instant);
            let advice = advice().map(|advice| format!("; {advice}")).unwrap_or_default();
            error!("{fault} (the rows run from {first} to {last}){advice}")
        })?;
        // A session that ends with the log was cut by it, not by a failure.
        Ok(Window { includes_end: assembly.to.is_none() && layout != Layout::Sessions, ..window })
    }
}
