"""Fit a law to a million values, a fifth of them censored."""

import math
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl
from harness import ROOT, Ratio, Timed, availab, command, made_once, medians, python, quoted
from scipy import stats

LAWS = {
    "weibull": stats.weibull_min(0.6, scale=50),
    "lognormal": stats.lognorm(1.5, scale=20),
    "gamma": stats.gamma(0.4, scale=200),
}


def write_sample(family: str, path: Path) -> None:
    """Each value is cut by a time of its own, so no two censored values are equal."""
    rng, law = np.random.default_rng(1), LAWS[family]
    # The cut's survival function is the law's to the power 1/4, so it comes first once in five times.
    ends, cuts = law.isf(rng.random(10**6)), law.isf(rng.random(10**6) ** 4)
    pl.DataFrame({"x": np.minimum(ends, cuts), "censored": (cuts < ends).astype(int)}).write_csv(path)


def with_r(path: Path, family: str) -> Timed:
    seconds, location, scale = map(
        float, command(["Rscript", str(ROOT / "benches/survreg.R"), str(path), family]).value.split()
    )
    return Timed(seconds, [1 / scale, math.exp(location)] if family == "weibull" else [location, scale])


def with_scipy(path: Path) -> Timed:
    values = pl.read_csv(path)
    data = stats.CensoredData.right_censored(values["x"].to_numpy(), values["censored"].to_numpy() == 1)
    return python(lambda: stats.gamma.fit(data, floc=0)[::2])


def run() -> Iterator[Ratio]:
    for family in LAWS:
        path = made_once(f"{family}.csv", partial(write_sample, family))
        setup = f"let t = read_table({quoted(path)}); let xs = durations(t.x, t.censored == 1)"
        is_gamma = family == "gamma"
        own, peer = medians(
            partial(availab, f'fit(xs, "{family}")', setup, "found.params"),
            partial(with_scipy, path) if is_gamma else partial(with_r, path, family),
        )
        np.testing.assert_allclose(peer.value, list(own.value.values()), rtol=1e-4 if is_gamma else 1e-6)
        yield Ratio(
            f"Fit a million values: {family}", "SciPy" if is_gamma else "R `survreg`", peer.seconds, own.seconds, 150
        )
