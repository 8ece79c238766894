"""Measures of a ranking against labels."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd
import scipy

from finanomaly.arrays import Floats, Ints, Mask

MOST_CURVE_POINTS = 400
# Calibration bands, as shares of the ranking. They narrow towards the top, where flags are.
BAND_EDGES = (0.4, 0.6, 0.8, 0.9, 0.95, 0.99)


def _share(part: float, whole: float) -> float:
    return part / whole if whole else math.nan


def discounts(places: int) -> Floats:
    """What a hit is worth to NDCG at each of a list's first places."""
    return 1 / np.log2(np.arange(places) + 2)


@dataclass(frozen=True)
class Confusion:
    hits: int
    false_alarms: int
    misses: int
    cleared: int

    @property
    def flagged(self) -> int:
        return self.hits + self.false_alarms

    @property
    def total(self) -> int:
        return self.flagged + self.misses + self.cleared

    @property
    def accuracy(self) -> float:
        return _share(self.hits + self.cleared, self.total)

    @property
    def precision(self) -> float:
        return _share(self.hits, self.flagged)

    @property
    def recall(self) -> float:
        return _share(self.hits, self.hits + self.misses)

    @property
    def false_alarm_rate(self) -> float:
        return _share(self.false_alarms, self.false_alarms + self.cleared)

    @property
    def f1(self) -> float:
        return _share(2 * self.hits, self.flagged + self.hits + self.misses)

    @property
    def false_alarms_per_hit(self) -> float:
        return _share(self.false_alarms, self.hits)


@dataclass(frozen=True)
class TopOfList:
    """The top of each period's ranking: totals over periods, and the mean NDCG."""

    reviewed: int
    hits: int
    expected_by_chance: float
    ndcg: float


@dataclass(frozen=True, eq=False)
class Outcomes:
    """Labelled reports that were scored, and how many of each class were not."""

    misstated: Mask
    scores: Floats
    firms: Ints
    periods: Ints
    unscored_misstated: int = 0
    unscored_clean: int = 0

    @classmethod
    def of(cls, misstated: Mask, scores: Floats, firms: Ints, periods: Ints) -> Self:
        has = ~np.isnan(scores)
        lacking = int(np.count_nonzero(misstated & ~has)), int(np.count_nonzero(~misstated & ~has))
        return cls(misstated[has], scores[has], firms[has], periods[has], *lacking)

    def __len__(self) -> int:
        return len(self.scores)

    @property
    def misstated_count(self) -> int:
        return int(np.count_nonzero(self.misstated))

    @property
    def smaller_class(self) -> int:
        return min(self.misstated_count, len(self) - self.misstated_count)

    @property
    def base_rate(self) -> float:
        return _share(self.misstated_count, len(self))

    @property
    def coverage(self) -> float:
        return _share(len(self), len(self) + self.unscored_misstated + self.unscored_clean)

    @cached_property
    def auc(self) -> float:
        from sklearn.metrics import roc_auc_score

        return float(roc_auc_score(self.misstated, self.scores))

    @cached_property
    def average_precision(self) -> float:
        from sklearn.metrics import average_precision_score

        return float(average_precision_score(self.misstated, self.scores))

    @cached_property
    def cuts(self) -> pd.DataFrame:
        """What each distinct score would flag as the threshold, from the highest down."""
        rows = pd.DataFrame({"hits": self.misstated, "flagged": 1})
        cuts = rows.groupby(self.scores).sum().iloc[::-1].cumsum()
        return cuts.rename_axis("threshold").reset_index()

    @cached_property
    def curve(self) -> pd.DataFrame:
        """Points of the ROC and precision-recall curves, thinned for drawing."""
        hits, flagged = self.cuts["hits"], self.cuts["flagged"]
        points = self.cuts.assign(
            recall=hits / self.misstated_count,
            precision=hits / flagged,
            false_alarm_rate=(flagged - hits) / (len(self) - self.misstated_count),
        )
        along = (points["recall"] + points["false_alarm_rate"]) * MOST_CURVE_POINTS / 2
        return points[~np.ceil(along).duplicated(keep="last")]

    def cells(self, threshold: float) -> Mask:
        """Reports × the four cells of `Confusion`, in its order."""
        flagged, wrong = self.scores >= threshold, self.misstated
        cells = [flagged & wrong, flagged & ~wrong, ~flagged & wrong, ~flagged & ~wrong]
        return np.column_stack(cells)

    def confusion(self, threshold: float) -> Confusion:
        return Confusion(*self.cells(threshold).sum(axis=0).tolist())

    def top(self, share: float) -> TopOfList:
        """As Bao et al. (2020) measure it: k is this share of each period's reports."""
        reviewed, hits, chance, gains = 0, 0, 0.0, []
        for listed in self.lists:
            ranked = self.misstated[listed]
            k = max(1, round(share * len(ranked)))
            reviewed, hits = reviewed + k, hits + int(ranked[:k].sum())
            chance += k * float(ranked.mean())
            if ranked.any():
                worth = discounts(k)
                gains.append(worth[ranked[:k]].sum() / worth[: ranked.sum()].sum())
        return TopOfList(reviewed, hits, chance, _share(sum(gains), len(gains)))

    @cached_property
    def calibration(self) -> pd.DataFrame:
        """For bands of an index that claims to be risk over the base rate: claimed and seen."""
        band = np.searchsorted(np.quantile(self.scores, BAND_EDGES), self.scores)
        bands = pd.DataFrame({"index": self.scores, "misstated": self.misstated}).groupby(band)
        table = bands.agg(
            reports=("index", "size"), misstated=("misstated", "sum"), claimed=("index", "mean")
        )
        counts = table[["misstated", "reports"]].to_numpy()
        tests = [scipy.stats.binomtest(*count) for count in counts]
        low, high = np.transpose([test.proportion_ci(method="wilson") for test in tests])
        rate = table["misstated"] / table["reports"]
        seen = {"seen": rate, "low": low, "high": high}
        return table.assign(rate=rate, **{k: v / self.base_rate for k, v in seen.items()})

    @cached_property
    def lists(self) -> list[Ints]:
        """Each period's reports, from the highest score down."""
        # Ties fall in a random order, since the order of firms may itself follow the labels.
        order = np.lexsort((np.random.default_rng(0).random(len(self)), -self.scores))
        return [order[self.periods[order] == period] for period in np.unique(self.periods)]
