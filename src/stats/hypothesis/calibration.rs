//! Each test must reject about 5% of true null hypotheses, and most false ones.

use rayon::prelude::*;

use super::*;
use crate::data::{Durations, Unit, Value, Vector};
use crate::stats::fit::Options;
use crate::stats::{Distribution, Stream, families};

fn p_value(record: &Record) -> f64 {
    let Some(Value::Number(p, _)) = record.get("p_value") else { panic!("{record:?}") };
    *p
}

fn rejected(runs: usize, p_value: impl Fn(Stream) -> f64 + Sync) -> f64 {
    (0..runs).into_par_iter().filter(|&run| p_value(Stream::new(1).child(run)) <= 0.05).count() as f64 / runs as f64
}

/// Allows 3.5 standard errors of the simulation.
#[track_caller]
fn assert_level(name: &str, runs: usize, p_value: impl Fn(Stream) -> f64 + Sync) {
    let share = rejected(runs, p_value);
    assert!((share - 0.05).abs() < 3.5 * (0.05 * 0.95 / runs as f64).sqrt(), "{name} rejects {share}");
}

fn skewed() -> Distribution {
    Distribution::weibull(0.7, 100.0).unwrap()
}

fn draw(distribution: &Distribution, n: usize, stream: Stream, purpose: usize) -> Vector {
    distribution.sample(n, stream.child(purpose)).unwrap()
}

#[test]
fn tests_against_a_given_distribution() {
    let (distribution, other) = (skewed(), skewed().scaled(2.0).unwrap());
    for (name, statistic) in Statistic::NAMES {
        for (n, runs) in [(5, 8000), (40, 8000), (2500, 1500)] {
            assert_level(name, runs, |stream| {
                test_against(&draw(&distribution, n, stream, 0), &distribution, statistic).unwrap().p_value
            });
        }
        assert!(
            rejected(100, |stream| test_against(&draw(&other, 100, stream, 0), &distribution, statistic)
                .unwrap()
                .p_value)
                > 0.9
        );
    }
}

#[test]
fn far_tails_of_those_tests() {
    // Both statistics have p-values of a few in ten thousand.
    let distribution = Distribution::uniform(0.0, 1.0).unwrap();
    for (statistic, bound, p_value) in [
        (Statistic::AndersonDarling, 7.0, anderson_darling::p_value(7.0, 30)),
        (Statistic::CramerVonMises, 1.45, cramer_von_mises::p_value(1.45, 30)),
    ] {
        let is_beyond = |run: &usize| {
            statistic.of(&crate::stats::describe::sorted(&draw(&distribution, 30, Stream::new(2), *run)), &distribution)
                > bound
        };
        let (found, expected) = ((0..400_000).into_par_iter().filter(is_beyond).count() as f64, 400_000.0 * p_value);
        assert!((found - expected).abs() < 3.5 * expected.sqrt(), "{statistic:?}: {found}, not {expected}");
    }
}

#[test]
fn two_sample_tests() {
    let (distribution, normal) = (skewed(), Distribution::normal(0.0, 1.0).unwrap());
    assert_level("ks", 4000, |stream| {
        ks_two_sample(&draw(&distribution, 47, stream, 0), &draw(&distribution, 60, stream, 1)).unwrap().p_value
    });
    assert_level("large ks", 600, |stream| {
        ks_two_sample(&draw(&distribution, 10_007, stream, 0), &draw(&distribution, 11_000, stream, 1)).unwrap().p_value
    });
    for paired in [false, true] {
        let compared = |stream| {
            compare(&draw(&normal, 9, stream, 0), &draw(&normal, 9, stream, 1).map(|x| 3.0 * x), paired, 0.95).unwrap()
        };
        assert_level("compare", 8000, |stream| p_value(&compared(stream)));
    }
    let censored = |distribution: &Distribution, stream: Stream, purpose: usize| {
        let (values, cuts) = (draw(distribution, 80, stream, purpose), draw(&skewed(), 80, stream, purpose + 2));
        Durations::from_pairs(
            values.iter().zip(cuts.iter()).map(|(&x, &cut)| (x.min(2.0 * cut).ceil(), x > 2.0 * cut)),
            Unit::Plain,
        )
    };
    assert_level("log-rank", 6000, |stream| {
        p_value(&log_rank(&[censored(&distribution, stream, 0), censored(&distribution, stream, 1)]).unwrap())
    });
    let longer = distribution.scaled(4.0).unwrap();
    assert!(
        rejected(100, |stream| p_value(
            &log_rank(&[censored(&distribution, stream, 0), censored(&longer, stream, 1)]).unwrap()
        )) > 0.9
    );
}

#[test]
fn tests_of_randomness() {
    // Counts of runs are whole numbers, so one length has no exact 5% level; a range of lengths does.
    let series = |stream: Stream| draw(&skewed(), 30 + (stream.seed() % 270) as usize, stream, 0);
    for (name, test) in [("runs", runs as fn(&[f64]) -> _), ("up and down", runs_up_down), ("kendall", kendall)] {
        assert_level(name, 6000, |stream| test(&series(stream)).unwrap().p_value);
        let walk =
            |stream| series(stream).iter().zip(0..).map(|(x, step)| x + 200.0 * f64::from(step)).collect::<Vec<_>>();
        assert!(rejected(100, |stream| test(&walk(stream)).unwrap().p_value) > 0.9, "{name}");
    }
}

#[test]
fn tests_with_refits() {
    let test = |distribution: &Distribution, family: &str, statistic, resolution: Option<f64>, stream: Stream| {
        let xs = draw(distribution, 40, stream, 0).map(|x| resolution.map_or(x, |width| (x / width).round() * width));
        let options = Options { resolution, ..Options::default() };
        p_value(
            &test_with_refits(&xs, families::fitter_named(family).unwrap(), &options, statistic, 39, stream.child(1))
                .unwrap(),
        )
    };
    for (name, statistic) in Statistic::NAMES {
        assert_level(name, 1500, |stream| test(&skewed(), "weibull", statistic, None, stream));
    }
    assert_level("rounded", 1500, |stream| {
        test(&skewed(), "weibull", Statistic::KolmogorovSmirnov, Some(30.0), stream)
    });
    assert!(
        rejected(100, |stream| test(
            &Distribution::weibull(0.4, 1.0).unwrap(),
            "exponential",
            Statistic::AndersonDarling,
            None,
            stream
        )) > 0.9
    );
}

#[test]
fn the_true_distribution_scores_a_mean_p_value_of_one_half() {
    let xs = draw(&skewed(), 50_000, Stream::new(3), 0);
    for (name, statistic) in Statistic::NAMES {
        // Uniform p-values give the mean of 4000 a standard error of 0.0046.
        let mean = p_value(&mean_p_value(&xs, &skewed(), statistic, 30, 4000, Stream::new(4)).unwrap());
        assert!((mean - 0.5).abs() < 0.016, "{name}: {mean}");
    }
}
