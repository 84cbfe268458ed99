//! One set of checks that every distribution must pass, at ordinary and at extreme parameters.

use super::{Distribution, Equilibrium};
use crate::context::Result;
use crate::data::Object;
use crate::stats::families::FAMILIES;
use crate::stats::{Stream, describe};

const INFINITY: f64 = f64::INFINITY;

fn cases() -> impl Iterator<Item = Distribution> {
    FAMILIES.iter().flat_map(|family| (family.cases)().unwrap())
}

fn ordinary() -> Vec<Distribution> {
    let distributions = || -> Result<Vec<Distribution>> {
        let blend =
            Distribution::mixture(&[0.3, 0.7], vec![Distribution::gamma(3.0, 1.0)?, Distribution::normal(9.0, 2.0)?])?;
        Ok(vec![
            Distribution::normal(2.1, 1.4)?.truncated(0.0, INFINITY)?,
            Distribution::normal(0.0, 1.0)?.truncated(40.0, 41.0)?,
            Distribution::normal(0.0, 1.0)?.truncated(-INFINITY, -9.0)?,
            Distribution::pareto(0.5, 1.0)?.truncated(0.0, 1e4)?,
            Distribution::pareto(4.5, 1.0)?.truncated(3.0, INFINITY)?,
            Distribution::weibull(0.5, 10.0)?.residual(100.0)?,
            Distribution::gamma(2.0, 1.0)?.residual(900.0)?,
            Distribution::hyper_exp(&[0.5, 0.5], &[1.0, 10.0])?.residual(2.0)?,
            blend.truncated(2.0, 10.0)?,
            blend.residual(4.0)?,
        ])
    };
    cases().filter(|case| !case.has_atoms()).chain(distributions().unwrap()).collect()
}

fn extreme() -> Vec<Distribution> {
    let two = [
        Distribution::weibull,
        Distribution::gamma,
        Distribution::pareto,
        Distribution::gen_pareto,
        Distribution::inverse_gaussian,
        Distribution::lognormal,
        Distribution::normal,
    ];
    let parameters = [(0.03, 1e-9), (0.03, 3e16), (200.0, 1e-9), (200.0, 20.0), (1e-9, 50.0), (1e9, 1e-3), (1.0, 1.0)];
    two.iter().flat_map(|distribution| parameters.map(|(a, b)| distribution(a, b).unwrap())).collect()
}

fn with_atoms() -> Vec<Distribution> {
    let sample = Distribution::empirical(&[8.0, 3.0, 20.0, 8.0, 0.0]).unwrap();
    let inflated = Distribution::mixture(
        &[0.25, 0.75],
        vec![Distribution::constant(0.0).unwrap(), Distribution::exponential(2.0).unwrap()],
    )
    .unwrap();
    cases()
        .filter(Distribution::has_atoms)
        .chain([sample.truncated(3.0, 8.0).unwrap(), sample.residual(3.0).unwrap(), inflated])
        .collect()
}

#[track_caller]
fn assert_near(distribution: &Distribution, actual: f64, expected: f64, tolerance: f64) {
    assert!(
        (actual - expected).abs() <= tolerance * expected.abs(),
        "{}: {actual:e}, not {expected:e}",
        distribution.describe()
    );
}

/// Simpson's rule on pieces that each hold a small share of the mass, or of either tail.
fn integral(distribution: &Distribution, f: impl Fn(f64) -> f64, from: f64, to: f64) -> f64 {
    let edges: Vec<f64> = (0..=4000)
        .map(|step| distribution.at_ln_sf(-(from.ln() + (to / from).ln() * f64::from(step) / 4000.0).exp()))
        .collect();
    let weighted = |x: f64| f(x) * distribution.pdf(x);
    let piece = |ends: &[f64]| {
        (ends[1] - ends[0]) * (weighted(ends[0]) + 4.0 * weighted(ends[0].midpoint(ends[1])) + weighted(ends[1])) / 6.0
    };
    edges.windows(2).filter(|ends| ends[1] > ends[0]).map(piece).sum()
}

#[test]
fn the_density_integrates_to_the_cdf() {
    for distribution in ordinary() {
        for (from, to) in [(1e-4_f64, 0.01_f64), (0.01, 1.0), (1.0, 9.0)] {
            assert_near(&distribution, integral(&distribution, |_| 1.0, from, to), (-from).exp() - (-to).exp(), 1e-7);
        }
    }
}

#[test]
fn the_hazard_is_the_density_over_the_survival() {
    for distribution in ordinary() {
        for x in [1e-3, 0.3, 0.9, 0.9999].map(|p| distribution.quantile(p)) {
            assert_near(&distribution, distribution.hazard(x), distribution.pdf(x) / distribution.sf(x), 1e-9);
            assert_near(&distribution, distribution.cdf(x) + distribution.sf(x), 1.0, 1e-13);
        }
    }
}

#[test]
fn moments_agree_with_the_density() {
    for distribution in ordinary() {
        let (mean, variance) = (distribution.mean(), distribution.variance());
        assert_near(&distribution, integral(&distribution, |x| x, 1e-11, 60.0), mean, 1e-6);
        assert_near(&distribution, integral(&distribution, |x| (x - mean).powi(2), 1e-11, 60.0), variance, 1e-5);
    }
}

#[test]
fn quantiles_invert_the_cdf_in_both_tails() {
    for distribution in ordinary().into_iter().chain(extreme()).chain(with_atoms()) {
        for ln_sf in [-1e-7, -1e-3, -0.3, -0.7, -3.0, -30.0, -300.0] {
            let x = distribution.at_ln_sf(ln_sf);
            // A few floats either way must bracket the target, however steep or flat the distribution is there.
            let reach = 1e-12 * x.abs() + 1e-300;
            let (before, after) = (distribution.ln_sf((x - reach).min(1e280)), distribution.ln_sf(x + reach));
            assert!(
                before >= ln_sf * (1.0 + 1e-6) && (after <= ln_sf * (1.0 - 1e-6)),
                "{} at {ln_sf}: {x:e} {before:e} {after:e}",
                distribution.describe()
            );
        }
    }
}

#[test]
fn cdfs_rise_and_nothing_is_nan_anywhere() {
    let magnitudes =
        (-320..=308).step_by(4).map(|power| 10_f64.powi(power / 2) * 10_f64.powi(power - power / 2)).chain([INFINITY]);
    for (index, distribution) in ordinary().into_iter().chain(extreme()).chain(with_atoms()).enumerate() {
        let mut xs: Vec<f64> = magnitudes
            .clone()
            .flat_map(|x| [x, -x])
            .chain([0.0, distribution.support().0, distribution.support().1])
            .collect();
        xs.extend(distribution.sample(300, Stream::new(index as u64)).unwrap().iter());
        let xs = describe::sorted(&xs);
        for pair in xs.windows(2) {
            let (x, next) = (pair[0], pair[1]);
            assert!(
                distribution.cdf(x) <= distribution.cdf(next) * (1.0 + 1e-12)
                    && distribution.sf(next) <= distribution.sf(x) * (1.0 + 1e-12),
                "{} from {x:e} to {next:e}",
                distribution.describe()
            );
            assert!(
                distribution.pdf(x) >= 0.0 && distribution.hazard(x) >= 0.0,
                "{} at {x:e}: {} {}",
                distribution.describe(),
                distribution.pdf(x),
                distribution.hazard(x)
            );
        }
        assert!(
            distribution.cdf(-INFINITY) == 0.0
                && distribution.cdf(INFINITY) == 1.0
                && !distribution.mean().is_nan()
                && distribution.variance() >= 0.0,
            "{}",
            distribution.describe()
        );
    }
}

/// By the Dvoretzky-Kiefer-Wolfowitz bound, a true sampler fails this about once in 100,000 times.
fn assert_follows(sorted: &[f64], cdf_around: impl Fn(f64) -> [f64; 2], name: &str) {
    let n = sorted.len() as f64;
    for (rank, &x) in sorted.iter().enumerate().step_by(10) {
        let [below, up_to] = cdf_around(x);
        let excess = (below - rank as f64 / n).max((rank + 1) as f64 / n - up_to);
        assert!(excess < 2.5 / n.sqrt(), "{name} is off by {excess} at {x:e}");
    }
}

#[test]
fn samplers_follow_their_cdfs() {
    for distribution in ordinary().into_iter().chain(extreme()).chain(with_atoms()) {
        let sorted = describe::sorted(&distribution.sample(40_000, Stream::new(1)).unwrap());
        // Draws that underflow or overflow stand for everything beyond.
        let around = |x: f64| {
            [
                distribution.cdf((x - 1e-14 * x.abs() - 1e-300).min(1e280)),
                distribution.cdf(x + 1e-14 * x.abs() + 1e-300),
            ]
        };
        assert_follows(&sorted, around, &distribution.describe());
    }
}

#[test]
fn rescaling_moves_every_quantile_alike() {
    for distribution in ordinary().into_iter().chain(with_atoms()) {
        let scaled = distribution.scaled(3.6e9).unwrap();
        assert_eq!(scaled.name(), distribution.name());
        for p in [0.01, 0.45, 0.99] {
            assert_near(&distribution, scaled.quantile(p), 3.6e9 * distribution.quantile(p), 1e-8);
        }
    }
}

#[test]
fn residual_and_truncated_distributions_are_conditional_distributions() {
    for distribution in ordinary()
        .into_iter()
        .chain(with_atoms())
        .filter(|distribution| distribution.quantile(0.3) > 0.0 && distribution.variance() > 0.0)
    {
        let [low, x, high] = [0.3, 0.5, 0.95].map(|p| distribution.quantile(p));
        let x = x.midpoint(high);
        if distribution.sf(low) > 0.0 {
            assert_near(
                &distribution,
                distribution.residual(low).unwrap().sf(x - low),
                distribution.sf(x) / distribution.sf(low),
                1e-8,
            );
        }
        let below = distribution.cdf(low.next_down());
        assert_near(
            &distribution,
            distribution.truncated(low, high).unwrap().cdf(x),
            (distribution.cdf(x) - below) / (distribution.cdf(high) - below),
            1e-8,
        );
    }
}

#[test]
fn time_left_in_equilibrium_follows_the_integrated_tail() {
    // The integrated tail of gen_pareto(ξ, σ) is gen_pareto(ξ / (1 − ξ), σ / (1 − ξ)), and that of a constant is
    // uniform.
    let pairs = [
        (Distribution::gen_pareto(0.8, 1.0), Distribution::gen_pareto(4.0, 5.0)),
        (Distribution::exponential(2.0), Distribution::exponential(2.0)),
        (Distribution::weibull(1.0, 2.0), Distribution::exponential(2.0)),
        (
            Distribution::gamma(2.0, 1.0),
            Distribution::mixture(
                &[0.5, 0.5],
                vec![Distribution::exponential(1.0).unwrap(), Distribution::gamma(2.0, 1.0).unwrap()],
            ),
        ),
        (Distribution::hyper_exp(&[0.75, 0.25], &[1.0, 9.0]), Distribution::hyper_exp(&[0.25, 0.75], &[1.0, 9.0])),
        (Distribution::constant(3.0), Distribution::uniform(0.0, 3.0)),
    ];
    for (distribution, expected) in pairs.map(|(distribution, expected)| (distribution.unwrap(), expected.unwrap())) {
        let (equilibrium, mut rng) = (Equilibrium::of(&distribution).unwrap(), Stream::new(1).rng(0));
        let draws: Vec<f64> = (0..40_000).map(|_| equilibrium.draw(&mut rng)).collect();
        assert_follows(&describe::sorted(&draws), |x| [expected.cdf(x); 2], &distribution.describe());
    }
}
