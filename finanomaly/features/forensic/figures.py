"""Amounts for a formula, with a record of those that it asked for and a report lacked."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Self

import numpy as np

from finanomaly.arrays import Floats, Mask
from finanomaly.features.reports import Reports
from finanomaly.statements.vocabulary import FLOWS, ITEMS

_WHOSE = ("", "last year’s ", "the year before last’s ")


@dataclass(frozen=True)
class Figures:
    """`figures["revenue"]` is a year's amount: in quarterly data, the last four quarters' sum."""

    reports: Reports
    years_back: int = 0
    lacking: dict[tuple[str, int], Mask] = field(default_factory=dict)

    @property
    def last_year(self) -> Self:
        return type(self)(self.reports.last_year, self.years_back + 1, self.lacking)

    def __getitem__(self, item: str) -> Floats:
        amounts, name = self.reports.amount(item), ITEMS[item][0].lower() + ITEMS[item][1:]
        if item in FLOWS and self.reports.panel.periods_per_year == 4:
            amounts = amounts + sum(self.reports.earlier(back).amount(item) for back in (1, 2, 3))
            name = f"{name} for four quarters"
        self.lacking["report", self.years_back] = ~self.reports.present
        self.lacking[name, self.years_back] = self.reports.present & np.isnan(amounts)
        return amounts

    def change(self, item: str) -> Floats:
        return self[item] - self.last_year[item]

    def missing(self) -> dict[str, Mask]:
        """What was lacking, in words. An item is named once, for the latest year that lacks it."""
        named: dict[str, Mask] = {}
        words = {}
        for (name, years_back), mask in sorted(self.lacking.items(), key=lambda pair: pair[0][1]):
            words[_WHOSE[years_back] + name] = mask & ~named.get(name, np.False_)
            named[name] = mask | named.get(name, np.False_)
        return words


Formula = Callable[[Figures], Floats]
