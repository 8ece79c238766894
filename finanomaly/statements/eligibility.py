"""The two rules that judge a row against the population, frozen so that a batch can't sway them."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from finanomaly.arrays import Floats, Mask
from finanomaly.statements.panel import Panel

NO_USABLE_SIZE = "No usable size"
# A size is unusable when it is both this many times and this many spreads below the median.
SIZE_FACTOR, SIZE_SPREADS = 1000, 3.5
_MOST_SIZES = 100_000
_SHEET_ITEMS = ("total_assets", "current_assets", "fixed_assets", "total_liabilities", "equity")


def sizes(panel: Panel) -> Floats:
    """Total assets, or revenue where they are missing."""
    assets = panel.column("total_assets")
    return np.where(np.isnan(assets), panel.column("revenue"), assets)


def _sheet_fingerprints(panel: Panel) -> Floats:
    # Irrational weights make equal sums mean equal figures, and one number sorts quickly.
    prints: Floats = panel.steps * np.e
    for item, weight in zip(_SHEET_ITEMS, np.sqrt([2, 3, 5, 7, 11]), strict=True):
        if item in panel.rows:
            amounts = panel.column(item)
            prints += weight * np.where(np.isnan(amounts), 0, amounts)
    return prints


def _shared_fingerprints(panel: Panel) -> Floats:
    assets = panel.column("total_assets")
    stated = sum(np.abs(panel.column(item)) > 0 for item in _SHEET_ITEMS)
    telling = (assets > 0) & (np.asarray(stated) >= 3)
    if not telling.any():
        return np.empty(0)
    # Small dormant firms match by chance: they hold the minimum share capital and nothing else.
    telling &= assets >= np.quantile(assets[telling][:_MOST_SIZES], 0.25)
    prints = np.sort(_sheet_fingerprints(panel)[telling])
    return np.unique(prints[1:][prints[1:] == prints[:-1]])


def shared_balance_sheets(panel: Panel) -> Mask:
    """Rows whose balance sheet another firm also reports for the same period."""
    return Eligibility(0.0, _shared_fingerprints(panel)).reports_group_sheet(panel)


@dataclass(frozen=True)
class Eligibility:
    """`size_floor` is 0 where the population has no sizes, as in a file of ratios."""

    size_floor: float
    group_sheets: Floats

    @classmethod
    def fit(cls, panel: Panel) -> Self:
        size = sizes(panel)
        positive = size[size > 0]
        if len(positive) <= len(panel) / 2:
            return cls(0.0, _shared_fingerprints(panel))
        logs = np.log(positive[:: 1 + len(positive) // _MOST_SIZES])
        low, median, high = np.quantile(logs, [0.16, 0.5, 0.84])
        reach = max(np.log(SIZE_FACTOR), SIZE_SPREADS * (high - low) / 2)
        return cls(float(np.exp(median - reach)), _shared_fingerprints(panel))

    def usable(self, panel: Panel) -> Mask:
        if not self.size_floor:
            return np.ones(len(panel), dtype=bool)
        return sizes(panel) >= self.size_floor

    def causes(self, panel: Panel) -> pd.Series:
        """Why each unusable row is set aside, indexed by position."""
        return pd.Series(NO_USABLE_SIZE, np.flatnonzero(~self.usable(panel)), dtype="str")

    def reports_group_sheet(self, panel: Panel) -> Mask:
        if not len(self.group_sheets):
            return np.zeros(len(panel), dtype=bool)
        return np.asarray(pd.Series(_sheet_fingerprints(panel)).isin(self.group_sheets))
