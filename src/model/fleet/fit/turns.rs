//! Fitting the hosts and the calendar in turn, and dropping parts between the turns.

use statrs::function::beta::beta_reg;

use super::inference::p_value_at_edge;
use super::{Data, Fitted, LeftOut, Parts, Wanted, with_p_value};
use crate::context::Result;
use crate::model::fleet::Fluctuation;
use crate::model::fleet::calendar::{CALM, Calendar};
use crate::model::fleet::hazard::{Hazard, HazardFit, HostFit};
use crate::model::fleet::history::{self, Factor, Tallies};
use crate::model::fleet::shocks::events_by_cell;

impl Fitted {
    /// One turn: the hosts under a given calendar, then the calendar under those hosts. `guesses` are those of the
    /// frailty and of the fluctuation, which is searched for afresh only if `searches`.
    pub(super) fn new(
        data: &Data,
        parts: Parts,
        factor: &Factor,
        guesses: Option<(f64, Fluctuation)>,
        searches: bool,
    ) -> Result<Self> {
        let (grid, classes) = (factor.grid, &parts.classes);
        let tallies = Tallies::of(data.trace, &data.failures, classes, factor);
        let hazard = parts.hazard(&tallies, parts.has_frailty).fit(guesses.map_or(0.3, |guess| guess.0))?;
        let weights = Vec::from_iter((0..tallies.hosts()).map(|host| parts.factor_of(host, &hazard)));
        let mut expected = history::uptime_by_cell(data.trace, classes, &weights, grid);
        for (times, ln_rate) in expected.iter_mut().zip(&hazard.point) {
            times.iter_mut().for_each(|time| *time *= ln_rate.exp());
        }
        let [mut totals, _] = tallies.totals(|_| true);
        if !data.bursts.is_empty() {
            let shocks: f64 = data.bursts.iter().map(|burst| burst.weight).sum();
            let rate =
                shocks / data.watched.iter().zip(&factor.values).map(|(time, factor)| time * factor).sum::<f64>();
            expected.push(data.watched.iter().map(|time| rate * time).collect());
            totals.push(shocks);
        }
        let counts = events_by_cell(&data.failures, &data.bursts, grid);
        let calendar = Calendar { grid, counts, expected, totals, has_trend: parts.has_trend };
        let of_calendar = match guesses.map(|guess| guess.1) {
            _ if data.choices.fluctuation == Wanted::Never => {
                calendar.fit(Fluctuation { variance: CALM, time: grid.width }, None)?
            }
            Some(fluctuation) if !searches => calendar.fit(fluctuation, None)?,
            near => calendar.search(near)?,
        };
        Ok(Self { parts, tallies, hazard, calendar, of_calendar })
    }

    pub(super) fn factor(&self) -> Factor {
        Factor::new(self.calendar.grid, self.calendar.factors(&self.of_calendar))
    }

    pub(super) fn again(self, data: &Data, searches: bool) -> Result<Self> {
        let (factor, guesses) = (self.factor(), (self.hazard.frailty, self.of_calendar.fluctuation));
        Self::new(data, self.parts, &factor, Some(guesses), searches)
    }

    /// Drops what the failures do not support. Steps and attributes each share the significance, after Bonferroni.
    /// A step counts twice, since it can be tested again once its neighbours have been joined.
    pub(super) fn pruned(mut self, data: &Data, left_out: &mut LeftOut) -> Result<Self> {
        let choices = data.choices;
        let [for_a_step, for_an_attribute] = [2 * (self.parts.classes.len() - 1), self.parts.attributes.len()]
            .map(|tests| choices.significance / tests as f64);
        while choices.lemons && self.unmask_lemon(choices.significance)? {
            self = self.again(data, true)?;
        }
        loop {
            let weakest = |p_values: Vec<f64>, most: f64| {
                p_values.into_iter().enumerate().filter(|test| test.1 > most).max_by(|a, b| a.1.total_cmp(&b.1))
            };
            let attribute =
                weakest(self.attribute_p_values(), for_an_attribute).filter(|_| choices.attributes.is_none());
            let step = weakest(self.step_p_values(), for_a_step).filter(|_| choices.steps.is_none());
            if choices.lemons && self.name_lemons(choices.significance) {
                // The tests were made with those hosts in them.
            } else if let Some((at, p_value)) = attribute {
                let doubt = "it has no clear effect once the other parts are allowed for";
                left_out
                    .add(&format!("attribute {}", self.parts.attributes.remove(at).name), with_p_value(doubt, p_value));
            } else if let Some((class, _)) = step {
                self.parts.classes.join(class);
            } else {
                break;
            }
            self = self.again(data, false)?;
        }
        if self.parts.classes.len() == 1 {
            left_out.add("time since repair", "the hazard does not clearly change with it");
        }
        self = self.again(data, true)?;
        let doubt = "the failure rate has no clear trend";
        if !left_out.keeps("trend", choices.trend, self.trend_p_value(data.trace)?, choices.significance, doubt)
            && self.parts.has_trend
        {
            self.parts.has_trend = false;
            self = self.again(data, true)?.again(data, true)?;
        }
        let without = self.parts.hazard(&self.tallies, false).fit(0.0)?.loglik;
        let (p_value, doubt) =
            (p_value_at_edge(self.hazard.loglik - without), "hosts do not clearly differ by more than chance");
        self.parts.has_frailty = left_out.keeps("frailty", choices.frailty, p_value, choices.significance, doubt);
        self.again(data, false)
    }

    /// Sets aside the hosts that fail more than the worst of so many gamma frailties would, and says if it found any.
    fn name_lemons(&mut self, significance: f64) -> bool {
        let hosts = 0..self.tallies.hosts();
        let is_lemon = hosts.map(|host| self.parts.is_lemon[host] || is_extreme(&self.hazard, host, significance));
        let is_lemon = Vec::from_iter(is_lemon);
        let is_change = is_lemon != self.parts.is_lemon && self.can_spare(&is_lemon);
        if is_change {
            self.parts.is_lemon = is_lemon;
        }
        is_change
    }

    /// In a small fleet, a lemon inflates the frailty, its group's effect and the first steps until it looks usual. So
    /// the host with most failures is judged by a fit without it.
    fn unmask_lemon(&mut self, significance: f64) -> Result<bool> {
        const SMALL_FLEET: std::ops::Range<usize> = 10..2000;
        let (hosts, mut is_lemon) = (&self.hazard.hosts, self.parts.is_lemon.clone());
        let others = (0..hosts.len()).filter(|&host| !is_lemon[host]);
        let Some(worst) = others.max_by(|&a, &b| hosts[a].failures.total_cmp(&hosts[b].failures)) else {
            return Ok(false);
        };
        is_lemon[worst] = true;
        if !SMALL_FLEET.contains(&hosts.len()) || !self.can_spare(&is_lemon) {
            return Ok(false);
        }
        let without =
            Hazard { is_lemon: &is_lemon, ..self.parts.hazard(&self.tallies, true) }.fit(self.hazard.frailty)?;
        // Without its worst host any fleet looks more even, so the test is stricter.
        let is_found = is_extreme(&without, worst, significance / 10.0);
        if is_found {
            self.parts.is_lemon = is_lemon;
        }
        Ok(is_found)
    }

    /// Many such hosts are a kind of their own, and the others must still fix every rate.
    fn can_spare(&self, is_lemon: &[bool]) -> bool {
        20 * is_lemon.iter().filter(|&&flag| flag).count() <= is_lemon.len().max(20)
            && self.tallies.totals(|host| !is_lemon[host])[1].iter().all(|&time| time > 0.0)
    }
}

/// By the negative binomial tail, after Bonferroni's correction for all hosts.
fn is_extreme(fit: &HazardFit, host: usize, significance: f64) -> bool {
    const FEWEST: f64 = 5.0;
    let (HostFit { failures, expected, .. }, variance) = (fit.hosts[host], fit.frailty.max(1e-3));
    let load = variance * expected;
    failures >= FEWEST.max(2.0 * expected)
        && expected > 0.0
        && beta_reg(failures, 1.0 / variance, load / (1.0 + load)) <= significance / fit.hosts.len() as f64
}
