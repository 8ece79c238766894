"""The score α × reconstruction error + (1 − α) × rarity, with its ranges frozen at fit."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from finanomaly.arrays import Floats


@dataclass(frozen=True)
class Range:
    """Min–max scaling. A value beyond the training maximum scales to more than 1."""

    low: float
    high: float

    @classmethod
    def fit(cls, values: Floats) -> Self:
        low, high = float(np.nanmin(values)), float(np.nanmax(values))
        return cls(low, high if high > low else low + 1)

    def scaled(self, values: Floats) -> Floats:
        return np.asarray(np.maximum(values - self.low, 0) / (self.high - self.low))


def published_rarity(shares: Floats) -> Floats:
    """Of values that these shares of the training rows have; an unseen value is the rarest.

    Summed over a row and scaled by a `Range`, this is the paper's 1 − AP.
    """
    return np.asarray(np.log(2) - np.log1p(shares))


def blend(error: Floats, rarity: Floats, alpha: float) -> Floats:
    return alpha * error + (1 - alpha) * rarity
