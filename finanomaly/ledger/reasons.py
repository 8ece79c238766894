"""The rare value and the rare combination of each entry, in words."""

from functools import cache

import numpy as np
import pandas as pd

from finanomaly.arrays import Ints
from finanomaly.ledger.screening import Screening

# A combination is rare, or at least uncommon, below these shares of what chance would give.
_RARE, _UNCOMMON = 0.05, 0.5


class Reasons:
    """For some entries of a screening. Every count in a reason can be checked with a filter."""

    def __init__(self, screening: Screening, entries: Ints) -> None:
        self._screening, self._entries = screening, entries
        self._table = screening.entries.attributes
        self._values = self._table.iloc[entries].to_numpy()
        self._alike = cache(self._count_alike)

    def rare_values(self) -> list[str]:
        rarest = self._screening.rarities[self._entries].argmax(axis=1).tolist()
        return [
            f"{self._named(row, attribute)} is on {self._count(row, attribute):,} of "
            f"{len(self._table):,} entries"
            for row, attribute in enumerate(rarest)
        ]

    def rare_combinations(self) -> list[str]:
        odd = self._screening.errors.to_numpy()[self._entries].argmax(axis=1).tolist()
        return [self._combination(row, attribute) for row, attribute in enumerate(odd)]

    def _combination(self, row: int, odd: int) -> str:
        """The value that the network least expected, with the one or two that it seldom meets."""

        def by_chance(beside: list[int]) -> float:
            return self._count(row, odd) * self._count(row, *beside) / len(self._table)

        def shortfall(beside: list[int]) -> float:
            return self._count(row, odd, *beside) / by_chance(beside)

        others = [number for number in range(self._table.shape[1]) if number != odd]
        beside = min(([other] for other in others), key=shortfall)
        if shortfall(beside) > _RARE:
            wider = min(([*beside, other] for other in others), key=shortfall)
            beside = wider if shortfall(wider) < _UNCOMMON * shortfall(beside) else beside
        if shortfall(beside) > _UNCOMMON:
            return f"{self._named(row, odd)} is unexpected beside the entry's other values"
        count = self._count(row, odd, *beside)
        return (
            f"{self._named(row, odd)} with {' and '.join(self._named(row, n) for n in beside)} "
            f"is on {count:,} {'entry' if count == 1 else 'entries'}; "
            f"chance would give {by_chance(beside):,.0f}"
        )

    def _named(self, row: int, attribute: int) -> str:
        return f"{self._table.columns[attribute]} {self._values[row, attribute]}"

    def _count(self, row: int, *attributes: int) -> int:
        """How many of the ledger's entries match this one on all these attributes."""
        return int(self._alike(frozenset(attributes))[row])

    def _count_alike(self, attributes: frozenset[int]) -> Ints:
        groups = np.zeros(len(self._table), dtype=np.int64)
        for attribute in attributes:
            groups, _ = pd.factorize((groups << 32) + self._screening.codes[:, attribute])
        return np.bincount(groups)[groups[self._entries]]
