"""Reports as clustering sees them: scaled numbers and, if asked for, categories."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from finanomaly.arrays import Floats, Ints, Mask
from finanomaly.features.reports import Reports
from finanomaly.statements.vocabulary import GROUPINGS

MOST_CATEGORIES = 30
# At this weight, two cases of different categories are one standard deviation apart.
CATEGORY_WEIGHT = np.sqrt(0.5)


@dataclass(frozen=True, eq=False)
class Cases:
    """`numbers` is NaN where a figure is missing. `categories` has a 0/1 column for each value."""

    numbers: Floats
    categories: Floats

    def __len__(self) -> int:
        return len(self.numbers)

    def subset(self, keep: Mask | Ints | slice) -> Self:
        return type(self)(self.numbers[keep], self.categories[keep])

    @cached_property
    def points(self) -> Floats:
        """The cases in the space that K-means works in: numbers, then weighted categories."""
        if not self.categories.size:
            return self.numbers
        return np.hstack([self.numbers, CATEGORY_WEIGHT * self.categories])


@dataclass(frozen=True)
class Categories:
    """The commonest values of each grouping, frozen at fit. All other values share one column."""

    values: dict[str, tuple[str, ...]]

    @classmethod
    def fit(cls, reports: Reports) -> Self:
        counts = {name: reports.text(name).value_counts() for name in GROUPINGS}
        return cls(
            {
                name: tuple(count.index[:MOST_CATEGORIES])
                for name, count in counts.items()
                if len(count) > 1
            }
        )

    def encode(self, reports: Reports) -> Floats:
        blocks = [np.empty((len(reports), 0), dtype=np.float32)]
        for name, values in self.values.items():
            codes = reports.group_numbers(name, values)
            blocks.append(np.eye(len(values) + 1, dtype=np.float32)[codes])
        return np.hstack(blocks)
