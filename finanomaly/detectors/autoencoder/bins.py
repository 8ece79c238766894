"""Scaled figures in bins of equal width, and how many training reports each bin held."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from finanomaly.arrays import Floats, Ints
from finanomaly.detectors.autoencoder.scoring import published_rarity

_EDGES = np.arange(-3.25, 3.5, 0.5)
BINS = len(_EDGES) + 1


@dataclass(frozen=True)
class Bins:
    """`counts` is features × `BINS`."""

    counts: Ints

    @classmethod
    def fit(cls, values: Floats) -> Self:
        known = (column[~np.isnan(column)] for column in values.T)
        return cls(np.array([np.bincount(_bin(column), minlength=BINS) for column in known]))

    def rarity(self, values: Floats, *, published: bool) -> Floats:
        """Of each figure: 0 in its feature's commonest bin, NaN where it is missing."""
        # Half a report keeps an empty bin finite, and still the rarest.
        shares = (self.counts + 0.5) / (self.counts + 0.5).sum(axis=1, keepdims=True)
        by_bin = published_rarity(shares) if published else -np.log(shares)
        by_bin -= by_bin.min(axis=1, keepdims=True)
        return np.where(np.isnan(values), np.nan, by_bin[np.arange(len(by_bin)), _bin(values)])


def one_hot(values: Floats) -> Floats:
    """`BINS` columns for each feature, all NaN where it is missing."""
    columns = np.eye(BINS, dtype=np.float32)[_bin(values)]
    columns[np.isnan(values)] = np.nan
    return columns.reshape(len(values), values.shape[1] * BINS)


def _bin(values: Floats) -> Ints:
    return np.digitize(values, _EDGES)
