//! Seeded simulations of every fitter on complete, censored and rounded samples.

use rayon::prelude::*;

use super::{Fit, Options, fit};
use crate::context::warnings;
use crate::data::{Durations, Object, Record, Unit, Value};
use crate::stats::{Distribution, Stream, families};

fn truths() -> Vec<Distribution> {
    let distributions = [
        Distribution::exponential(900.0),
        Distribution::weibull(0.5, 4000.0),
        Distribution::gamma(0.35, 5000.0),
        Distribution::lognormal(6.0, 1.8),
        Distribution::normal(500.0, 80.0),
        Distribution::pareto(1.5, 300.0),
        Distribution::gen_pareto(0.3, 450.0),
        Distribution::inverse_gaussian(700.0, 900.0),
        Distribution::hyper_exp(&[0.6, 0.4], &[50.0, 2000.0]),
    ];
    let listed = distributions.map(Result::unwrap);
    let fitted = families::FAMILIES.iter().filter(|family| family.fitter.is_some());
    let others = fitted.filter(|family| listed.iter().all(|truth| truth.name() != family.name()));
    listed.iter().cloned().chain(others.map(|family| (family.cases)().unwrap().remove(0))).collect()
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Seen {
    Whole,
    /// A third of the values are cut short by an independent time.
    Censored,
    /// Censored, and on a grid of an eighth of the median.
    Rounded,
}

const WAYS: [Seen; 3] = [Seen::Whole, Seen::Censored, Seen::Rounded];

fn observed(truth: &Distribution, seen: Seen, n: usize, stream: Stream) -> (Durations, Options) {
    let [values, cuts, others] = [0, 1, 2].map(|purpose| truth.sample(n, stream.child(purpose)).unwrap());
    let resolution = (seen == Seen::Rounded).then(|| truth.quantile(0.5) / 8.0);
    let pairs = (0..n).map(|index| {
        let cut = if seen == Seen::Whole { f64::INFINITY } else { cuts[index].max(others[index]) };
        match resolution {
            // Watching stops at the edge of a cell, so that a complete value says only which cell it is in.
            Some(width) if values[index] <= ((cut / width).round() + 0.5) * width => {
                ((values[index] / width).round() * width, false)
            }
            Some(width) => (((cut / width).round() + 0.5) * width, true),
            None => (values[index].min(cut), values[index] > cut),
        }
    });
    (Durations::from_pairs(pairs, Unit::Plain), Options { resolution, ..Options::default() })
}

fn fitted(truth: &Distribution, sample: &Durations, options: &Options) -> Fit {
    fit(sample, families::fitter_named(truth.name()).unwrap(), options)
        .unwrap_or_else(|fault| panic!("{}, {options:?}: {fault}", truth.describe()))
}

fn numbers(value: &Value) -> Vec<f64> {
    match value {
        Value::Number(x, _) => vec![*x],
        Value::Vector(xs) => xs.to_vec(),
        Value::List(items) => items.iter().flat_map(numbers).collect(),
        Value::Record(record) => record.iter().flat_map(|(_, value)| numbers(value)).collect(),
        other => panic!("{other:?}"),
    }
}

fn field(record: &Record, name: &str) -> Vec<f64> {
    numbers(record.get(name).unwrap())
}

#[test]
fn intervals_cover_the_truth_about_95_times_in_100() {
    const RUNS: usize = 400;
    for (truth, seen) in truths().iter().flat_map(|truth| WAYS.map(|seen| (truth, seen))) {
        let parameters = numbers(&truth.params().into());
        let mut covered = vec![0; parameters.len()];
        let intervals = |run| {
            let (sample, options) = observed(truth, seen, 400, Stream::new(1).child(run));
            field(&fitted(truth, &sample, &options).record(), "ci")
        };
        for ends in (0..RUNS).into_par_iter().map(intervals).collect::<Vec<_>>() {
            for ((count, parameter), ends) in covered.iter_mut().zip(&parameters).zip(ends.chunks(2)) {
                *count += usize::from((ends[0]..=ends[1]).contains(parameter));
            }
        }
        // 380 ± 4.4 are expected; this allows 3.5 standard errors.
        assert!(
            covered.iter().all(|count| (365..=395).contains(count)),
            "{}, {seen:?}: {covered:?} of {RUNS}",
            truth.describe()
        );
    }
}

#[test]
fn the_unit_of_time_changes_nothing() {
    for (index, (truth, seen)) in truths().iter().flat_map(|truth| WAYS.map(|seen| (truth, seen))).enumerate() {
        let (sample, options) = observed(truth, seen, 150, Stream::new(2).child(index));
        let original = fitted(truth, &sample, &options);
        for factor in [1e-9, 3.2e-8, 1e9] {
            let scaled = Durations::new(sample.values().map(|x| x * factor), sample.censored().clone()).unwrap();
            let refit = fitted(
                truth,
                &scaled,
                &Options { resolution: options.resolution.map(|width| width * factor), ..options },
            );
            for p in [0.1, 0.9] {
                let ratio = refit.distribution().quantile(p) / (factor * original.distribution().quantile(p));
                assert!((ratio - 1.0).abs() < 1e-6, "{}, {seen:?} times {factor}: {ratio}", truth.describe());
            }
        }
    }
}

#[test]
fn the_likelihood_reported_is_that_of_the_distribution_and_beats_the_truth() {
    for (index, (truth, seen)) in truths().iter().flat_map(|truth| WAYS.map(|seen| (truth, seen))).enumerate() {
        // The larger sample takes the paths that start from a thinned one.
        for n in [100, 50_000] {
            let (sample, options) = observed(truth, seen, n, Stream::new(3).child(index));
            let term = |distribution: &Distribution, x: f64, censored: bool| match options.resolution {
                _ if censored => distribution.sf(x).ln(),
                Some(width) => (distribution.sf(x - width / 2.0) - distribution.sf(x + width / 2.0)).ln(),
                None => distribution.pdf(x).ln(),
            };
            let loglik = |distribution: &Distribution| {
                sample.pairs().map(|(x, censored)| term(distribution, x, censored)).sum::<f64>()
            };
            let fit = fitted(truth, &sample, &options);
            let name = format!("{}, {seen:?}, {n}", truth.describe());
            assert!(
                (fit.loglik() / loglik(fit.distribution()) - 1.0).abs() < 1e-9,
                "{name}: {} and {}",
                fit.loglik(),
                loglik(fit.distribution())
            );
            assert!(fit.loglik() > loglik(truth), "{name}");
        }
    }
}

#[test]
fn any_family_on_any_sample_gives_finite_numbers_or_a_reason() {
    let wild = [
        Distribution::lognormal(0.0, 12.0),
        Distribution::gamma(0.03, 1.0),
        Distribution::normal(1e9, 1e-3),
        Distribution::uniform(1.0, 2.0),
        Distribution::pareto(0.2, 1.0),
    ]
    .map(Result::unwrap);
    let mut fits = 0;
    for (index, truth) in truths().iter().chain(&wild).enumerate() {
        for (seen, n) in WAYS.into_iter().flat_map(|seen| [2, 3, 8, 60].map(|n| (seen, n))) {
            let (sample, options) = observed(truth, seen, n, Stream::new(4).child(index));
            for fitter in families::fitters() {
                let (Ok(fit), remarks) = warnings::collect(|| fit(&sample, fitter, &options)) else { continue };
                let record = fit.record();
                let all = |names: &[&str]| names.iter().flat_map(|name| field(&record, name)).collect::<Vec<_>>();
                assert!(all(&["params", "loglik"]).iter().all(|x| x.is_finite()), "{record:?} from {sample:?}");
                if remarks.iter().any(|remark| remark.contains("edge of the family")) {
                    assert!(all(&["std_errors", "ci"]).iter().all(|x| x.is_nan()), "{record:?}");
                    continue;
                }
                assert!(all(&["std_errors"]).iter().all(|x| x.is_finite()), "{record:?} from {sample:?}");
                assert!(all(&["ci"]).iter().all(|end| !end.is_nan()), "{record:?}");
                fits += 1;
            }
        }
    }
    assert!(fits > 900, "{fits}");
}

fn loglik_of(distribution: &Distribution, sample: &Durations) -> f64 {
    sample.pairs().map(|(x, censored)| if censored { distribution.ln_sf(x) } else { distribution.ln_pdf(x) }).sum()
}

/// Each of these is a Coxian of so many phases, and the first three lie on the edge of that family.
#[test]
fn a_coxian_fit_is_at_least_as_likely_as_the_truth() {
    let truths = [
        (Distribution::gamma(2.0, 5.0), 2),
        (Distribution::gamma(3.0, 50.0), 3),
        (Distribution::gamma(4.0, 0.1), 4),
        (Distribution::coxian(&[1.0, 3.0, 200.0], &[1.0, 0.2]), 3),
        (Distribution::hyper_exp(&[0.6, 0.3, 0.1], &[1.0, 60.0, 9000.0]), 3),
    ];
    for (index, (truth, phases)) in truths.into_iter().enumerate() {
        let truth = truth.unwrap();
        (0..8).into_par_iter().for_each(|run| {
            let (sample, _) = observed(&truth, WAYS[run % 2], 600, Stream::new(5).child(index).child(run));
            let options = Options { phases, ..Options::default() };
            let found = fit(&sample, families::fitter_named("coxian").unwrap(), &options).unwrap();
            let name = format!("{} from {}, run {run}", found.distribution().describe(), truth.describe());
            assert!(found.loglik() > loglik_of(&truth, &sample), "{name}");
            assert!((found.loglik() - loglik_of(found.distribution(), &sample)).abs() < 1e-4, "{name}");
        });
    }
}

/// Components that overlap, that share a centre, and that are rare.
#[test]
fn a_mixture_fit_is_at_least_as_likely_as_the_truth() {
    let truths: [(&str, &[f64]); 6] = [
        ("weibull_mixture", &[0.3, 0.7, 0.8, 3.0, 10.0, 1000.0]),
        ("weibull_mixture", &[0.5, 0.5, 0.5, 4.0, 100.0, 100.0]),
        ("weibull_mixture", &[0.5, 0.3, 0.2, 1.0, 2.0, 6.0, 1.0, 50.0, 400.0]),
        ("lognormal_mixture", &[0.9, 0.1, 5.0, 5.2, 2.0, 0.05]),
        ("lognormal_mixture", &[0.95, 0.05, 0.0, 4.0, 1.0, 0.5]),
        ("lognormal_mixture", &[0.4, 0.3, 0.3, 0.0, 3.0, 7.0, 0.3, 1.0, 1.5]),
    ];
    for (index, (family, numbers)) in truths.into_iter().enumerate() {
        let fitter = families::fitter_named(family).unwrap();
        let truth = (fitter.from_numbers)(numbers).unwrap();
        (0..8).into_par_iter().for_each(|run| {
            // Censoring would hide nearly all of a component that is both rare and long.
            let seen = if numbers[1] < 0.1 { Seen::Whole } else { WAYS[run % 2] };
            let (sample, _) = observed(&truth, seen, 1000, Stream::new(6).child(index).child(run));
            let found = fit(&sample, fitter, &Options { components: numbers.len() / 3, ..Options::default() }).unwrap();
            let name = format!("{} from {}, run {run}", found.distribution().describe(), truth.describe());
            assert!(found.loglik() > loglik_of(&truth, &sample), "{name}");
        });
    }
}
