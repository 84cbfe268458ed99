//! From a finished fit to its model.

use super::inference::p_value_at_edge;
use super::{Choices, Data, Fitted, LeftOut};
use crate::context::Result;
use crate::data::Table;
use crate::model::fleet::causes::Ranking;
use crate::model::fleet::history::Failure;
use crate::model::fleet::terms::Attribute;
use crate::model::fleet::{Baseline, Evidence, FleetModel, Fluctuation, Margins, Shocks, hazard, shocks};
use crate::stats::hypothesis::student_critical;
use crate::trace::{State, Trace};

impl Fitted {
    fn aim(&self, data: &Data) -> f64 {
        let (classes, grid) = (&self.parts.classes, self.calendar.grid);
        let victim = |failure: &Failure| {
            let cell = grid.place(failure.time).0;
            let average =
                self.calendar.expected[..classes.len()].iter().map(|class| class[cell]).sum::<f64>() / data.up[cell];
            let own = self.parts.factor_of(failure.host as usize, &self.hazard)
                * self.hazard.point[classes.at(failure.age)].exp();
            Some([1.0 - failure.own, own / average]).filter(|[_, ratio]| ratio.is_finite())
        };
        shocks::aim(&Vec::from_iter(data.failures.iter().filter(|failure| failure.own < 1.0).filter_map(victim)))
    }

    fn fluctuation(&self, choices: &Choices, left_out: &mut LeftOut) -> Result<Fluctuation> {
        let found = self.of_calendar.fluctuation;
        // The search over times is worth about three separate tests.
        let p_value = (3.0 * p_value_at_edge(self.of_calendar.evidence - self.calm()?.evidence)).min(1.0);
        let doubt = "the counts of failures do not clearly vary by more than chance";
        let is_kept = left_out.keeps("busy periods", choices.fluctuation, p_value, choices.significance, doubt);
        Ok(Fluctuation { variance: if is_kept { found.variance } else { 0.0 }, ..found })
    }

    pub(super) fn into_model(self, mut data: Data, shocks: Shocks, mut left_out: LeftOut) -> Result<FleetModel> {
        let (trace, choices, classes, point) = (data.trace, data.choices, &self.parts.classes, &self.hazard.point);
        let margins = self.margins(choices.level)?;
        let by_class = || (0..classes.steps.len() + 2).map(|class| class.min(classes.len() - 1));
        let baseline =
            Baseline { steps: classes.steps.clone(), rates: by_class().map(|class| point[class].exp()).collect() };
        let places = hazard::positions(classes.len(), &self.parts.attributes);
        let effects = self
            .parts
            .attributes
            .iter()
            .zip(places)
            .flat_map(|(attribute, own)| attribute.effects(&point[own.clone()], &margins[own]));
        let (effects, of_effects) = effects.unzip();
        let lemons = self.hazard.hosts.iter().zip(&self.parts.is_lemon).filter(|(_, is_lemon)| **is_lemon);
        let mut lemons = Vec::from_iter(lemons.map(|(host, _)| host.failures / host.expected));
        lemons.sort_by(|a, b| b.total_cmp(a));
        let [ln_trend, trend_error, freedom] = self.trend()?.unwrap_or([0.0, 0.0, 1.0]);
        let margins = Margins {
            rates: by_class().map(|class| margins[class]).collect(),
            effects: of_effects,
            frailty: if self.parts.has_frailty { margins[margins.len() - 1] } else { 0.0 },
            trend: student_critical(choices.level, freedom)? * trend_error,
            shocks: self.shock_margin(&data.bursts, choices.level)?,
        };
        let fluctuation = self.fluctuation(choices, &mut left_out)?;

        let hosts = (data.watched.iter().sum::<f64>() / trace.window().length()).round().max(1.0);
        let exposure = data.watched.iter().zip(&self.factor().values).map(|(time, factor)| time * factor).sum::<f64>();
        let (ranking, aim) = (Ranking::of(trace, &data.failures), self.aim(&data));
        let position = |cause| ranking.position(cause);
        let kinds = shocks::catalogue(&data.bursts, &mut data.failures, shocks.within, exposure / hosts, position);
        let (causes, unsupported) = ranking.causes(&data.failures, &baseline, choices.significance)?;
        left_out.0.extend(unsupported);
        Ok(FleetModel {
            hosts: hosts as usize,
            window: trace.window(),
            baseline,
            effects,
            attributes: attributes_to_keep(trace, &self.parts.attributes, shocks.group.as_deref())?,
            frailty: self.hazard.frailty,
            lemon_share: lemons.len() as f64 / trace.hosts().len() as f64,
            lemons,
            trend: ln_trend.exp(),
            fluctuation,
            causes,
            shocks: Shocks { kinds, aim, are_repairs: classes.repairs.count_shocks(), ..shocks },
            down_at_start: down_at_start(trace),
            fit: Some(Evidence { failures: data.failures.len(), level: choices.level, margins, left_out: left_out.0 }),
        })
    }
}

/// Those that the model uses, and any other that sorts hosts into groups. Serial numbers and the like stay behind.
fn attributes_to_keep(trace: &Trace, used: &[Attribute], shock_group: Option<&str>) -> Result<Table> {
    let mut names = Vec::new();
    for name in trace.attributes().names() {
        let is_used = shock_group == Some(name) || used.iter().any(|attribute| &*attribute.name == name);
        if is_used || 2 * trace.groups_by(name)?.1.len() <= trace.hosts().len() {
            names.push(name.to_string());
        }
    }
    trace.attributes().select(&names)
}

fn down_at_start(trace: &Trace) -> f64 {
    let firsts = trace.hosts().iter().filter_map(|host| host.intervals().next());
    let firsts = firsts.filter(|first| first.start == trace.window().from);
    let are_down = Vec::from_iter(firsts.map(|first| first.state == State::Down && !first.start_seen));
    are_down.iter().filter(|&&is_down| is_down).count() as f64 / are_down.len().max(1) as f64
}
