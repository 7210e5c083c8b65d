"""Polynomials of least greatest weighted error, by the Remez exchange on a grid."""

from collections.abc import Callable
from itertools import count, groupby
from typing import Any, TypeAlias

from mpmath import mp

Real: TypeAlias = Any  # mpmath ships no type information.
Function: TypeAlias = Callable[[Real], Real]

GRID_POINTS = 400
EXCHANGES = 6


def shortest_fit(target: Function, weight: Function, low: Real, high: Real, limit: Real) -> list[Real]:
    """The fewest coefficients, highest power first, that keep the weighted error below `limit`."""
    angles = [mp.pi * (i + 0.5) / GRID_POINTS for i in range(GRID_POINTS)]
    grid = [(low + high - (high - low) * mp.cos(angle)) / 2 for angle in angles]
    samples = [(x, target(x), weight(x)) for x in grid]
    fits = (best_fit(samples, terms) for terms in count(2))
    return next(coefficients for coefficients, error in fits if error < limit)


def best_fit(samples: list[tuple[Real, Real, Real]], terms: int) -> tuple[list[Real], Real]:
    """Coefficients for samples of (x, value, weight), and their greatest error."""
    chosen = [int((i + 0.3) * GRID_POINTS / (terms + 1)) for i in range(terms + 1)]
    for _ in range(EXCHANGES):
        coefficients = level([samples[i] for i in chosen])
        errors = [(mp.polyval(coefficients, x) - value) * weight for x, value, weight in samples]
        chosen = alternating_peaks(errors, terms + 1)
    return coefficients, max(map(abs, errors))


def level(samples: list[tuple[Real, Real, Real]]) -> list[Real]:
    """The polynomial whose errors at the samples are equal in size and alternate in sign."""
    powers = range(len(samples) - 2, -1, -1)
    rows = [[x**n for n in powers] + [(-1) ** i / weight] for i, (x, _, weight) in enumerate(samples)]
    return list(mp.lu_solve(rows, [value for _, value, _ in samples]))[:-1]


def alternating_peaks(errors: list[Real], wanted: int) -> list[int]:
    """Where the error peaks between its changes of sign."""
    runs = groupby(range(len(errors)), key=lambda i: errors[i] > 0)
    peaks = [max(run, key=lambda i: abs(errors[i])) for _, run in runs]
    while len(peaks) > wanted:
        peaks.pop(0 if abs(errors[peaks[0]]) < abs(errors[peaks[-1]]) else -1)
    return peaks
