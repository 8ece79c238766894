"""What is known of a firm before its statement arrives, as numbers for the network."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from finanomaly.arrays import Floats, Ints, Mask
from finanomaly.detectors.expectation.lines import figures, in_currency, largest_amount, lines_of
from finanomaly.errors import InputError
from finanomaly.features.reports import Reports
from finanomaly.statements.vocabulary import GROUPINGS

# Periods back, by periods a year. A line starts from its figure of the first of the leading
# `_STARTING_LAGS` that it has: last period's, or in quarters failing that last year's.
_LAGS = {1: (1, 2), 4: (1, 4, 2, 5)}
_STARTING_LAGS = {1: 1, 4: 2}
_ROWS_PER_LINE, _ROWS_PER_GROUP, _MOST_GROUPS = 5, 30, 100
# A move is measured in units of this much of the line's last amount plus this much of size.
_OF_THE_LINE, _OF_SIZE = 0.2, 0.004
_INPUT_LIMIT, _NEGATIVE_SHARE, _HIDDEN_SHARE = 6, 0.002, 0.02


@dataclass(frozen=True)
class Profiles:
    """The network's three inputs, and the scale on which it answers.

    A figure's move is asinh((figure − start) ÷ unit): a change for a small one, and a logarithm
    for a large one. Moves keep the order of figures, so quantiles carry over.
    """

    history: Floats
    groups: Ints
    context: Floats
    start: Floats
    unit: Floats
    has_past: Mask
    has_size: Mask

    @property
    def inputs(self) -> tuple[Floats, Ints, Floats]:
        return self.history, self.groups, self.context

    def moves(self, table: Floats) -> Floats:
        return np.asarray(np.arcsinh((table - self.start) / self.unit))

    def figures(self, moves: Floats) -> Floats:
        return np.asarray(self.start + self.unit * np.sinh(moves.clip(-100, 100)))


@dataclass(frozen=True)
class Profiler:
    """Frozen at fit. Amounts are scaled by last period's size, other columns by `spreads`."""

    lines: tuple[str, ...]
    centres: Floats
    spreads: Floats
    never_negative: Mask
    in_profile: Mask
    typical_size: float
    first_step: int
    lags: tuple[int, ...]
    groups: dict[str, tuple[str, ...]]

    @classmethod
    def fit(cls, reports: Reports, columns_in_profile: bool) -> Self:
        offered = lines_of(reports.panel)
        table = figures(offered, reports)
        kept = np.count_nonzero(~np.isnan(table), axis=0) >= _ROWS_PER_LINE
        kept &= np.fmin.reduce(table) < np.fmax.reduce(table)
        if not kept.any():
            raise InputError("No item varies between these firms, so there is nothing to expect.")
        lines, table = tuple(np.array(offered)[kept].tolist()), table[:, kept]
        currency, sizes = in_currency(lines), largest_amount(lines, table)
        centres = np.where(currency, 0, np.nanmedian(table, axis=0))
        distances = np.abs(table - centres)
        lags = _LAGS[reports.panel.periods_per_year]
        return cls(
            lines=lines,
            centres=centres,
            spreads=2 * np.nanmedian(np.where(distances > 0, distances, np.nan), axis=0),
            never_negative=np.mean(table < 0, axis=0) < _NEGATIVE_SHARE,
            in_profile=~currency & (columns_in_profile and currency.any()),
            typical_size=float(np.nanmedian(sizes)) if (sizes > 0).any() else 1.0,
            first_step=int(reports.steps.min()),
            lags=tuple(lag for lag in lags if reports.earlier(lag).present.any()),
            groups={name: _common(reports.text(name)) for name in GROUPINGS},
        )

    def profiles(self, reports: Reports, hiding: np.random.Generator | None = None) -> Profiles:
        """With `hiding`, a few past figures go missing, so that training meets that case too."""
        per_year, currency = reports.panel.periods_per_year, in_currency(self.lines)
        past = np.stack([self._past(reports, lag) for lag in _LAGS[per_year]], axis=-1)
        if hiding:
            past[hiding.random(past.shape[:2]) < _HIDDEN_SHARE] = np.nan
        last = past[..., 0]
        for lag in range(1, _STARTING_LAGS[per_year]):
            last = np.where(np.isnan(last), past[..., lag], last)
        size = largest_amount(self.lines, last)
        has_past, has_size = ~np.isnan(last), ~np.isnan(size)
        size = np.where(has_size, size, self.typical_size)[:, None]
        start = np.where(has_past & currency, last, self.centres)
        unit = np.where(currency, _OF_THE_LINE * np.abs(start) + _OF_SIZE * size, self.spreads)
        scale = np.where(currency, size / 5, self.spreads)
        moves = (last[..., None] - past[..., 1:]) / unit[..., None]
        levels = (past - self.centres[:, None]) / scale[..., None]
        history = [levels, moves, np.abs(moves), ~np.isnan(past), (last == 0)[..., None]]
        season = np.eye(per_year)[reports.steps % per_year]
        given = (figures(self.lines, reports) - self.centres) / self.spreads
        # After the first period, a firm with no history is a newcomer, and those are different.
        is_later = reports.steps[:, None] > self.first_step
        context = [np.log(size / self.typical_size), has_size[:, None], is_later, season]
        return Profiles(
            _as_input(history),
            self._group_numbers(reports),
            _as_input([*context, given[:, self.in_profile]]),
            *(start, unit, has_past, has_size),
        )

    def statements(self, reports: Reports) -> Floats:
        """The figures to be expected: every line but those that are part of the profile."""
        return np.where(self.in_profile, np.nan, figures(self.lines, reports))

    def levels(self, table: Floats) -> Floats:
        """Figures as they stand, on a scale that is logarithmic for all but the smallest."""
        return np.asarray(np.arcsinh(20 * (table - self.centres) / self.spreads) / 3)

    def _past(self, reports: Reports, lag: int) -> Floats:
        """A depth of history that training never met is not used."""
        if lag not in self.lags:
            return np.full((len(reports), len(self.lines)), np.nan)
        earlier = reports
        if lag % reports.panel.periods_per_year:
            earlier = earlier.earlier(lag % reports.panel.periods_per_year)
        # A year at a time, so as never to reach across a gap.
        for _ in range(lag // reports.panel.periods_per_year):
            earlier = earlier.last_year
        return figures(self.lines, earlier)

    def _group_numbers(self, reports: Reports) -> Ints:
        """0 for a group that training met too seldom."""
        numbers = [reports.group_numbers(name, values) + 1 for name, values in self.groups.items()]
        return np.column_stack(numbers).astype(np.int32)


def _common(values: pd.Series) -> tuple[str, ...]:
    counts = values[values != ""].value_counts()
    return tuple(sorted(counts[counts >= _ROWS_PER_GROUP].head(_MOST_GROUPS).index))


def _as_input(parts: list[Floats | Mask]) -> Floats:
    tamed = np.arcsinh(np.concatenate(parts, axis=-1, dtype=float))
    return np.asarray(np.nan_to_num(tamed.clip(-_INPUT_LIMIT, _INPUT_LIMIT)), dtype=np.float32)
