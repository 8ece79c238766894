"""The scheme lens: undo a balanced entry, and see how much more ordinary the statement gets.

Healthy growth moves the same accounts as a misstatement, but not all by one amount. So each
scheme is undone at a range of amounts, and scores only where every account it touches gains.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from finanomaly.arrays import Floats, Ints
from finanomaly.detectors.tails import Tail
from finanomaly.features.indicators import divide
from finanomaly.features.peers import PeerGroups
from finanomaly.features.reports import Reports
from finanomaly.features.scaling import FeatureScale
from finanomaly.statements.schemes import SCHEMES, Scheme

# The amounts tried, as shares of last year's revenue: from 2% to over three times it.
SHARES = (0.02 * 1.6 ** np.arange(12, dtype=np.float32))[:, None]
# Added to both years, so that doubling an immaterial balance is no leap.
_PADDING = 0.01
# How much of revenue's growth an account is expected to follow.
_FOLLOWS_REVENUE = {"operating_expenses": 0.8, "cost_of_sales": 0.8, "receivables": 0.8}
_TAIL_DEGREES = 3
_QUARTILE_SCORE, _LEAST_SPREAD = 0.6745, 0.002
_FEWEST_ROWS = 20


@dataclass(frozen=True)
class Match:
    """One scheme's best fit to each report. `gains` say how much each account supports it."""

    surprise: Floats
    amount: Floats
    gains: dict[str, Floats]


class _Movements:
    """How accounts moved on the year, as they stand or with an entry undone."""

    def __init__(self, reports: Reports) -> None:
        self.reports = reports
        self._pairs: dict[str, tuple[Floats, Floats]] = {}

    @cached_property
    def base(self) -> Floats:
        return self.reports.last_year.amount("revenue")

    def of(self, item: str, own: Floats | float = 0, revenue: Floats | float = 0) -> Floats:
        """The movement, once `own` is taken off the item and `revenue` off revenue."""
        if item == "profit":
            (now, last), (sales, _) = self._pair(item), self._pair("revenue")
            return divide(now - own, sales - revenue) - last
        growth = self._growth(item, own)
        if item in _FOLLOWS_REVENUE:
            return growth - _FOLLOWS_REVENUE[item] * self._growth("revenue", revenue)
        return growth

    def _growth(self, item: str, less: Floats | float) -> Floats:
        now, last = self._pair(item)
        return np.log(np.maximum(divide(now - less + _PADDING, last + _PADDING), 1e-6))

    def _pair(self, item: str) -> tuple[Floats, Floats]:
        """This year's and last year's amounts, as shares of last year's revenue."""
        if item not in self._pairs:
            now, last = (
                divide(year.amount(item), self.base).clip(-1e6, 1e6).astype(np.float32)
                for year in (self.reports, self.reports.last_year)
            )
            self._pairs[item] = now, last
        return self._pairs[item]


class _Gains:
    """Amounts × reports: the log-likelihood that an account gains when an entry is undone."""

    def __init__(self, scales: dict[str, FeatureScale], groups: PeerGroups, reports: Reports):
        self.scales, self.movements = scales, _Movements(reports)
        self._cells, self._members = groups.cells(reports)
        self._known: dict[tuple[str, int, int], Floats] = {}

    def of(self, item: str, scheme: Scheme) -> Floats:
        own = scheme.moves.get("net_income" if item == "profit" else item, 0)
        revenue = scheme.moves.get("revenue", 0)
        if (item, own, revenue) not in self._known:
            undone = self.movements.of(item, own * SHARES, revenue * SHARES if revenue else 0)
            centre, spread = self._norms(item)
            stated = _oddness((self.movements.of(item) - centre) / spread)
            self._known[item, own, revenue] = stated - _oddness((undone - centre) / spread)
        return self._known[item, own, revenue]

    def _norms(self, item: str) -> tuple[Floats, Floats]:
        low, centre, high = (
            self.scales[item].value_at(self._members, score).astype(np.float32)
            for score in (-_QUARTILE_SCORE, 0, _QUARTILE_SCORE)
        )
        return centre[self._cells], np.maximum((high - low) / 1.5, _LEAST_SPREAD)[self._cells]

    def accounts(self, scheme: Scheme) -> list[str]:
        """Those that must all gain: the scheme's own, then costs and profit."""
        accounts = [item for item in scheme.traces if item in self.scales]
        if "cost_of_sales" not in accounts and "operating_expenses" in self.scales:
            accounts.append("operating_expenses")
        return [*accounts, "profit"]

    def fits(self, scheme: Scheme) -> Floats:
        """Amounts × reports: the mean gain plus the weakest; -inf without the main account."""
        main, *others = (self.of(item, scheme) for item in self.accounts(scheme))
        total, weakest = main.copy(), main.copy()
        for gain in others:
            total += np.where(np.isnan(gain), 0, gain)
            np.fmin(weakest, gain, out=weakest)
        # Undoing more revenue than there is leaves no margin to judge.
        fits = total / (1 + len(others)) + weakest
        return np.where(np.isnan(fits) | np.isnan(others[-1]), -np.inf, fits)


def _oddness(deviations: Floats) -> Floats:
    """Negative log-density of Student's t: real statements have heavy tails."""
    return (_TAIL_DEGREES + 1) / 2 * np.log1p(deviations**2 / _TAIL_DEGREES)


def _finite(fits: Floats) -> Floats:
    return np.where(np.isfinite(fits), fits, np.nan)


@dataclass(frozen=True)
class SchemeLens:
    """Has no `tails` where the statements lack revenue, profit or a prior year."""

    scales: dict[str, FeatureScale]
    tails: dict[str, Tail]

    @classmethod
    def fit(cls, reports: Reports, groups: PeerGroups) -> Self:
        movements, members = _Movements(reports), groups.members(reports)
        traces = [item for scheme in SCHEMES.values() for item in scheme.traces]
        moves = {item: movements.of(item) for item in [*traces, "operating_expenses", "profit"]}
        scales = _fit_scales(moves, members, groups.counts)
        gains = _Gains(scales, groups, reports)
        tails = {
            key: Tail.fit(_finite(gains.fits(scheme).max(axis=0)))
            for key, scheme in SCHEMES.items()
            if "profit" in scales and scheme.fits(list(scales))
        }
        return cls(scales, tails)

    def strongest(self, reports: Reports, groups: PeerGroups) -> Floats:
        """The surprise of each report's best-fitting scheme; NaN where none can be tested."""
        gains, best = _Gains(self.scales, groups, reports), np.full(len(reports), np.nan)
        for key, tail in self.tails.items():
            best = np.fmax(best, tail.surprise(_finite(gains.fits(SCHEMES[key]).max(axis=0))))
        return best

    def matches(self, reports: Reports, groups: PeerGroups) -> dict[str, Match]:
        gains, rows, matches = _Gains(self.scales, groups, reports), np.arange(len(reports)), {}
        for key, tail in self.tails.items():
            scheme = SCHEMES[key]
            fits = gains.fits(scheme)
            best = fits.argmax(axis=0)
            matches[key] = Match(
                surprise=tail.surprise(_finite(fits[best, rows])),
                amount=SHARES[best, 0] * gains.movements.base,
                gains={item: gains.of(item, scheme)[best, rows] for item in gains.accounts(scheme)},
            )
        return matches


def _fit_scales(
    moves: dict[str, Floats], members: Sequence[Ints], counts: Sequence[int]
) -> dict[str, FeatureScale]:
    return {
        item: FeatureScale.fit(values, members, counts)
        for item, values in moves.items()
        if np.count_nonzero(~np.isnan(values)) >= _FEWEST_ROWS
    }
