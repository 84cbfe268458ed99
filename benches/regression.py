"""Fit a Cox model to a million rows with ten terms, a fifth of them censored."""

import json
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl
from harness import ROOT, Ratio, Timed, availab, command, made_once, medians, quoted

ROWS = 10**6
TERMS = [f"x{index}" for index in range(10)]


def write_rows(path: Path) -> None:
    """Half of the terms are flags. Times are whole seconds, so some are tied."""
    rng = np.random.default_rng(1)
    terms = np.vstack([rng.normal(size=(5, ROWS)), rng.random((5, ROWS)) < 0.3])
    ends = 1e7 * rng.weibull(0.8, ROWS) * np.exp(-np.linspace(-0.5, 0.5, len(TERMS)) @ terms / 0.8)
    cuts = rng.exponential(5e7, ROWS)
    outcome = {"time": np.ceil(np.minimum(ends, cuts)), "failed": (ends < cuts).astype(int)}
    pl.DataFrame(outcome | dict(zip(TERMS, terms, strict=True))).write_csv(path)


def with_r(path: Path) -> Timed:
    seconds, *found = map(float, command(["Rscript", str(ROOT / "benches/coxph.R"), str(path)]).value.split())
    return Timed(seconds, found)


def run() -> Iterator[Ratio]:
    path = made_once("cox.csv", write_rows)
    work = f'cox(rows, #{{ time: "time", event: "failed", terms: {json.dumps(TERMS)} }})'
    answer = "concat([found.coefficients.coef, found.coefficients.se, [found.loglik, found.concordance]])"
    own, peer = medians(partial(availab, work, f"let rows = read_table({quoted(path)})", answer), partial(with_r, path))
    np.testing.assert_allclose(own.value, peer.value, rtol=1e-6)
    yield Ratio("Cox regression: a million rows, ten terms", "R `coxph`", peer.seconds, own.seconds, 10)
