"""The few pieces of arithmetic that the referee and the field reader share."""

import numpy as np

from firmware_bridge.spin import Floats

MAD_TO_SIGMA = 1.4826


def harmonics(turns: Floats, count: int) -> Floats:
    """Columns cos θ, sin θ, cos 2θ, sin 2θ and so on."""
    columns = np.empty((len(turns), count), dtype=np.complex128)
    columns[:, 0] = np.exp(2j * np.pi * turns)
    for order in range(1, count):
        columns[:, order] = columns[:, order - 1] * columns[:, 0]
    return columns.view(np.float64)


def hats(values: Floats, knots: Floats) -> Floats:
    """Columns whose weighted sum is a straight line from knot to knot."""
    return np.column_stack([np.interp(values, knots, row) for row in np.eye(len(knots))])


def running_mean(values: Floats, width: int) -> Floats:
    """A centred mean over `width` rows, holding the first and last row beyond the ends."""
    before, after = np.repeat(values[:1], width // 2 + 1, 0), np.repeat(values[-1:], width, 0)
    sums = np.cumsum(np.concatenate([before, values, after]), axis=0)
    return np.asarray((sums[width : width + len(values)] - sums[: len(values)]) / width)


def bin_means(times_s: Floats, values: Floats, step_s: float) -> tuple[Floats, Floats]:
    """The mean time, and the mean value or row, of each step that holds a sample."""
    elapsed = times_s - times_s[0]
    firsts = np.flatnonzero(np.diff(np.floor(elapsed / step_s), prepend=-1))
    counts = np.diff(firsts, append=len(elapsed))
    means = (np.add.reduceat(values, firsts).T / counts).T
    return times_s[0] + np.add.reduceat(elapsed, firsts) / counts, means


def median(values: Floats) -> float:
    """Several times quicker than numpy's on the short arrays used here."""
    return float(np.sort(values)[len(values) // 2])


def percentile(values: Floats, percent: float) -> float:
    """The same as numpy's, whose first use loads numpy.ma and would hold the first spin up."""
    place = percent / 100 * (len(values) - 1)
    return float(np.interp(place, np.arange(len(values)), np.sort(values)))


def robust_sigma(residuals: Floats) -> float:
    return MAD_TO_SIGMA * median(np.abs(residuals))


def rms(values: Floats) -> float:
    return float(np.sqrt(np.mean(values**2)))


def ridge(features: Floats, target: Floats, weights: Floats, prior_sigma: Floats) -> Floats:
    """Weighted least squares, with each coefficient expected within its sigma of zero."""
    weighted = features.T * weights
    solution = np.linalg.solve(weighted @ features + np.diag(prior_sigma**-2.0), weighted @ target)
    return np.asarray(solution, dtype=np.float64)
