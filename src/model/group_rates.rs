//! Whether groups of hosts fail at different rates.

use statrs::distribution::{ContinuousCDF, FisherSnedecor};

use crate::context::{Result, error};
use crate::data::{Record, Unit, Value, Vector};
use crate::stats::dispersion::Dispersion;
use crate::trace::{Activity, PERIODS, Trace};

/// One group's failures beside its share, by uptime, of all the failures of each period.
#[derive(Debug, Default)]
struct Excess {
    observed: f64,
    expected: f64,
    /// The variance of the difference if failures were independent.
    if_poisson: f64,
    /// The same variance by how unsteadily the difference builds up over the periods, if there are several.
    over_periods: Option<f64>,
    periods: usize,
}

impl Excess {
    fn of(own: &[Activity], all: &[Activity]) -> Self {
        let (mut excess, mut parts) = (Self::default(), Vec::new());
        for (own, all) in own.iter().zip(all).filter(|(own, _)| own.up > 0.0) {
            let share = own.up / all.up;
            let expected = share * all.failures as f64;
            excess.observed += own.failures as f64;
            excess.expected += expected;
            excess.if_poisson += expected * (1.0 - share);
            parts.extend((share < 1.0).then_some((own.failures as f64 - expected, own.up * (1.0 - share))));
        }
        // Spread by uptime and not by failures, so that one burst cannot explain itself.
        let (difference, overlap) = parts.iter().fold((0.0, 0.0), |sums, part| (sums.0 + part.0, sums.1 + part.1));
        let squares: f64 = parts.iter().map(|(own, weight)| (own - difference * weight / overlap).powi(2)).sum();
        let fitted_away: f64 = parts.iter().map(|(_, weight)| (weight / overlap).powi(2)).sum();
        let over_periods = (parts.len() > 1 && fitted_away < 1.0).then(|| squares / (1.0 - fitted_away));
        Self { over_periods, periods: parts.len(), ..excess }
    }
}

/// Pearson's statistic for the groups' failures, over their dispersion across hosts and periods, as an F test
/// (Rao and Scott, 1984). The test's fields are missing where the trace cannot tell groups from hosts or from periods.
pub fn compare_rates(trace: &Trace, groups: &[Vec<usize>]) -> Result<Record> {
    let activity: Vec<Vec<Activity>> = groups.iter().map(|hosts| trace.activity_by_period(hosts)).collect();
    let mut all = [Activity::default(); PERIODS];
    for (period, own) in activity.iter().flat_map(|own| own.iter().enumerate()).filter(|(_, own)| own.up > 0.0) {
        all[period].up += own.up;
        all[period].failures += own.failures;
    }
    let excesses: Vec<Excess> = activity.iter().map(|own| Excess::of(own, &all)).collect();
    let compared: Vec<&Excess> =
        excesses.iter().filter(|group| group.if_poisson > 0.0 && group.over_periods.is_some()).collect();
    let sum = |term: fn(&Excess) -> f64| compared.iter().map(|group| term(group) / group.expected).sum::<f64>();

    // One fewer than the groups, where all were in service throughout.
    let if_poisson = sum(|group| group.if_poisson);
    let (mut statistic, mut p_value, mut dispersion) = (f64::NAN, f64::NAN, f64::NAN);
    if let Some(hosts) = trace.scatter_within(groups).filter(|_| compared.len() > 1) {
        let periods = compared.iter().map(|group| (group.periods - 1) as f64).sum::<f64>() / compared.len() as f64;
        let contrasts = if_poisson.max(1.0);
        let factor = sum(|group| group.over_periods.unwrap_or(0.0)) / if_poisson;
        let both = Dispersion { factor, freedom: contrasts * periods }.and_over_hosts(Some(hosts));
        dispersion = both.factor;
        statistic = sum(|group| (group.observed - group.expected).powi(2)) / if_poisson / dispersion;
        p_value = FisherSnedecor::new(contrasts, both.freedom).map_err(|cause| error!("{cause}"))?.sf(statistic);
    }
    let column = |read: fn(&Excess) -> f64, unit| Vector::new(excesses.iter().map(read).collect(), unit);
    Ok(Record::new()
        .with("statistic", Value::measured(statistic, Unit::Plain))
        .with("p_value", Value::measured(p_value, Unit::Plain))
        .with("dispersion", Value::measured(dispersion, Unit::Plain))
        .with("observed", column(|group| group.observed, Unit::Count))
        .with("expected", column(|group| group.expected, Unit::Plain)))
}
