"""The kinds of indicator: how each is computed, written out and turned into an amount."""

import re
from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cache
from typing import Literal

import numpy as np

from finanomaly.arrays import Floats
from finanomaly.features.reports import Reports
from finanomaly.statements.vocabulary import ITEMS

Unit = Literal["percent", "times", "number", "currency"]
ACCOUNT_NAMES = ITEMS | {"size": "Size", "profit": "Profit", "costs": "Operating costs"}
# These are differences, and land near zero by chance: under this share of size they count as zero.
_NET_AMOUNTS, _NEXT_TO_NOTHING = ("equity", "profit'"), 0.005


@cache
def _terms(expression: str) -> list[tuple[str, str, str]]:
    """`a - b'` as (sign, item, prime) triples. A prime marks last year's figure."""
    return re.findall(r"([+-]?)\s*(\w+)('?)", expression)


def total(expression: str, reports: Reports) -> Floats:
    """A sum of items, such as `revenue - revenue'`."""
    result: Floats = np.zeros(len(reports))
    for sign, item, prime in _terms(expression):
        amounts = (reports.last_year if prime else reports).amount(item)
        (np.subtract if sign == "-" else np.add)(result, amounts, out=result)
    return result


def divide(numerator: Floats, denominator: Floats) -> Floats:
    """Missing where the denominator is zero or negative."""
    return numerator / np.where(denominator > 0, denominator, np.nan)


def _in_words(expression: str) -> str:
    words = " ".join(
        f"{sign.replace('-', '−')} {'last year’s ' * bool(prime)}{ACCOUNT_NAMES[item].lower()}"
        for sign, item, prime in _terms(expression)
    ).strip()
    return f"({words})" if len(_terms(expression)) > 1 else words


@dataclass(frozen=True)
class Indicator(ABC):
    """`phrase` says the value in words around `{}`; `account` is the item it puts at risk."""

    key: str
    name: str
    phrase: str
    account: str
    unit: Unit

    @property
    def inputs(self) -> tuple[str, ...]:
        return (self.account,)

    @property
    def formula(self) -> str:
        return "as reported"

    @abstractmethod
    def values(self, reports: Reports) -> Floats: ...

    def excess(self, reports: Reports, benchmark: Floats) -> Floats:
        """How far the account is above the amount at which the indicator would be `benchmark`."""
        return np.full(len(reports), np.nan)


@dataclass(frozen=True)
class Ratio(Indicator):
    numerator: str
    denominator: str

    @property
    def inputs(self) -> tuple[str, ...]:
        terms = _terms(f"{self.numerator} + {self.denominator}")
        return tuple(dict.fromkeys(item for _, item, _ in terms))

    @property
    def formula(self) -> str:
        return f"{_in_words(self.numerator)} ÷ {_in_words(self.denominator)}"

    def values(self, reports: Reports) -> Floats:
        below = total(self.denominator, reports)
        if self.denominator in _NET_AMOUNTS:
            below[below < _NEXT_TO_NOTHING * reports.amount("size")] = np.nan
        return divide(total(self.numerator, reports), below)

    def excess(self, reports: Reports, benchmark: Floats) -> Floats:
        above, below = total(self.numerator, reports), total(self.denominator, reports)
        for sign, item, prime in _terms(self.numerator):
            if item == self.account and not prime:
                return (above - benchmark * below) * (-1 if sign == "-" else 1)
        return below - divide(above, benchmark)


@dataclass(frozen=True)
class WeightedRatios(Indicator):
    """A sum of (weight, numerator, denominator) parts."""

    parts: tuple[tuple[float, str, str], ...]

    @property
    def inputs(self) -> tuple[str, ...]:
        terms = _terms(" + ".join(f"{above} + {below}" for _, above, below in self.parts))
        return tuple(dict.fromkeys(item for _, item, _ in terms))

    @property
    def formula(self) -> str:
        return " + ".join(f"{w} × {_in_words(a)} ÷ {_in_words(b)}" for w, a, b in self.parts)

    def values(self, reports: Reports) -> Floats:
        parts = [w * divide(total(a, reports), total(b, reports)) for w, a, b in self.parts]
        return np.asarray(np.sum(parts, axis=0))


@dataclass(frozen=True)
class Amount(Indicator):
    """An item itself, in currency."""

    def values(self, reports: Reports) -> Floats:
        return reports.amount(self.account)

    def excess(self, reports: Reports, benchmark: Floats) -> Floats:
        return self.values(reports) - benchmark


@dataclass(frozen=True)
class FileColumn(Indicator):
    """A column that the user's file brings, such as a ready-made ratio."""

    @property
    def inputs(self) -> tuple[str, ...]:
        return (self.name,)

    def values(self, reports: Reports) -> Floats:
        values = reports.stated(self.name)
        return np.where(np.isfinite(values), values, np.nan)
