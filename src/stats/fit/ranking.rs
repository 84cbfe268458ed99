use super::{Fit, Fitter, Options, Sample};
use crate::context::{Result, bail, warn, warnings, words};
use crate::data::{Durations, Record, Table, Value};
use crate::stats::KaplanMeier;

const COLUMNS: [&str; 9] = ["family", "dist", "mean", "loglik", "aic", "delta_aic", "bic", "distance", "note"];

/// Fits each family to one sample and ranks them by AIC. Those with no fit come last, with the reason.
pub fn fit_all(durations: &Durations, fitters: &[&Fitter], options: &Options) -> Result<Table> {
    let sample = Sample::new(durations, options)?;
    let mut fits: Vec<(Fit, String)> = Vec::new();
    let mut failures: Vec<(&str, String)> = Vec::new();
    for fitter in fitters {
        match warnings::collect(|| fitter.fit(&sample, options)) {
            (Ok(fit), remarks) => fits.push((fit, remarks.join("; "))),
            (Err(fault), _) if fault.is_cancelled() => return Err(fault),
            (Err(reason), _) => failures.push((fitter.name, reason.to_string())),
        }
    }
    fits.sort_by(|(a, _), (b, _)| a.aic().total_cmp(&b.aic()));
    let Some(best_aic) = fits.first().map(|(fit, _)| fit.aic()) else {
        let reasons: Vec<String> = failures.iter().map(|(family, reason)| format!("{family}: {reason}")).collect();
        bail!(NoFiniteFit, "no family could be fitted\n{}", reasons.join("\n"));
    };
    let zeros = sample.exact.iter().filter(|&&x| x == 0.0).count();
    if zeros > 0 && !failures.is_empty() {
        warn(format!(
            "the sample has {}, so only the families that take zeros are ranked; pass `zeros: \"drop\"` or \
             `resolution` to rank them all",
            words::count(zeros, "zero")
        ));
    }

    let seen = durations.with_seen_starts();
    let fitted = Vec::from_iter((0..seen.len()).filter(|&index| !(options.drop_zeros && seen.values()[index] == 0.0)));
    let curve = KaplanMeier::new(&seen.pick(&fitted), options.level).ok();
    let ranked = fits.into_iter().map(|(fit, note)| {
        let distribution = fit.distribution();
        Record::new()
            .with("family", distribution.name())
            .with("dist", Value::object(distribution.clone()))
            .with("mean", Value::Number(distribution.mean(), distribution.unit()))
            .with("loglik", fit.loglik())
            .with("aic", fit.aic())
            .with("delta_aic", fit.aic() - best_aic)
            .with("bic", fit.bic())
            .with("distance", curve.as_ref().map_or(f64::NAN, |curve| curve.distance(distribution, options.resolution)))
            .with("note", note)
    });
    let unfitted =
        failures.into_iter().map(|(family, reason)| Record::new().with("family", family).with("note", reason));
    Ok(Table::with_columns(&COLUMNS, &ranked.chain(unfitted).collect::<Vec<_>>()))
}
