"""Three tests of randomness on each of 5,000 series of 200 values."""

from collections.abc import Iterator

import numpy as np
from harness import Ratio, availab, medians, python
from numpy.typing import NDArray
from scipy import stats
from statsmodels.sandbox.stats.runs import runstest_1samp

SETUP = "let samples = generate_trace(#{ hosts: 5000, cycles: 200, up: weibull(0.5, 9000), down: exponential(600) }).uptimes_by_host()"
WORK = 'map(["runs", "runs_up_down", "kendall"], |test| test_hosts(samples, test).p_value)'


def with_scipy(series: NDArray[np.float64]) -> list[NDArray[np.float64]]:
    """No library has runs up and down, so NumPy counts those for all series at once."""
    n = series.shape[1]
    about_mean = [runstest_1samp(xs, cutoff="mean", correction=False)[1] for xs in series]
    rises = np.diff(series) > 0
    runs = 1 + np.count_nonzero(rises[:, 1:] != rises[:, :-1], axis=1)
    up_down = 2 * stats.norm.sf(np.abs(runs - (2 * n - 1) / 3) / np.sqrt((16 * n - 29) / 90))
    order = np.arange(n)
    trend = [stats.kendalltau(order, xs, method="asymptotic").pvalue for xs in series]
    return [np.array(about_mean), up_down, np.array(trend)]


def run() -> Iterator[Ratio]:
    series = np.array([host["values"] for host in availab("samples", SETUP).value])
    own, peer = medians(lambda: availab(WORK, SETUP), lambda: python(lambda: with_scipy(series)))
    np.testing.assert_allclose(peer.value, own.value, rtol=1e-9)
    yield Ratio("Three tests on 5,000 series of 200", "SciPy and statsmodels", peer.seconds, own.seconds, 300)
