"""What is frozen around the network: each period's usual move, and the width of the ranges."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from finanomaly.arrays import Floats, Ints, Mask
from finanomaly.detectors.expectation.lines import COVERAGE

# A period's or a line's own figure counts as much as the pooled one at this many rows.
_PRIOR_ROWS = 20
_ROWS_FOR_OWN_RANGE = 100


def medians(table: Floats, prior: Floats | float = 0.0) -> Floats:
    """Each column's median, or the `prior` where it has no values."""
    empty = np.isnan(table).all(axis=0)
    found = np.nanmedian(np.where(empty, 0, table), axis=0) if len(table) else 0
    return np.where(empty, prior, found)


def by_case(table: Floats, has_past: Mask) -> Floats:
    """Each line twice over: without a past figure, then with one."""
    return np.stack([np.where(has_past == case, table, np.nan) for case in (False, True)], axis=1)


@dataclass(frozen=True)
class Trend:
    """The median move of each line in each period, so that a boom is expected of everyone.

    Nobody knows what a period that training never met will bring, so it gets the average over the
    periods of its season. `moves` has a row for each season, then one for each of `steps`.
    """

    steps: Ints
    moves: Floats

    @classmethod
    def fit(cls, moves: Floats, has_past: Mask, steps: Ints, per_year: int) -> Self:
        cases, seen = by_case(moves, has_past), np.unique(steps)
        overall = medians(cases)
        periods = np.array([shrunk_medians(cases[steps == step], overall) for step in seen])
        met = np.array([~np.isnan(cases[steps == step]).all(axis=0) for step in seen])
        seasons = []
        for season in range(per_year):
            own = met & (seen % per_year == season)[:, None, None]
            excess = np.sum(periods - overall, axis=0, where=own)
            seasons.append(overall + excess / np.maximum(own.sum(axis=0), 1))
        return cls(seen, np.array([*seasons, *periods]))

    def of(self, has_past: Mask, steps: Ints) -> Floats:
        seasons = len(self.moves) - len(self.steps)
        own = seasons + np.searchsorted(self.steps, steps)
        rows = self.moves[np.where(np.isin(steps, self.steps), own, steps % seasons)]
        return np.where(has_past, rows[:, 1], rows[:, 0])


def shrunk_medians(table: Floats, prior: Floats) -> Floats:
    rows = np.count_nonzero(~np.isnan(table), axis=0)
    return np.asarray(prior + (medians(table, prior) - prior) * rows / (rows + _PRIOR_ROWS))


def range_stretches(reach: Floats, has_past: Mask) -> Floats:
    """Cases × lines: the factor at which the ranges hold `COVERAGE` of held-out figures.

    `reach` is each figure's distance from the middle, where the end of its range is 1.
    """
    cases, overall = by_case(reach, has_past), _conformal(reach, 1, 1.0)
    stretches = np.empty(cases.shape[1:])
    for case, line in np.ndindex(stretches.shape):
        pooled = _conformal(cases[:, case], 1, overall)
        stretches[case, line] = _conformal(cases[:, case, line], _ROWS_FOR_OWN_RANGE, pooled)
    return stretches


def _conformal(reach: Floats, fewest: int, otherwise: float) -> float:
    """A figure that is exactly as expected, such as one that stays nil, says nothing of width."""
    known = reach[reach > 0]
    if len(known) < fewest:
        return otherwise
    return float(np.quantile(known, min(1, COVERAGE * (1 + 1 / len(known))), method="higher"))
