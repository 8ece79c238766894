"""From a classifier's raw output to the anomaly index: risk over the base rate."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from finanomaly.arrays import Floats

_LEAST_SLOPE = 0.05
# Past the last few cases nothing shows that the risk goes on rising, so the line flattens there.
_CASES_BEYOND, _SLOPE_BEYOND = 5, 0.25


@dataclass(frozen=True)
class Calibration:
    """Platt scaling. The slope stays positive, so the order of the scores never changes."""

    slope: float
    intercept: float
    base_rate: float
    last_supported: float

    @classmethod
    def fit(cls, logits: Floats, labels: Floats) -> Self:
        """Fit on labelled rows that the classifier did not learn from, at their natural rate."""
        from scipy.optimize import minimize

        mean, spread = float(logits.mean()), float(logits.std()) or 1.0
        scaled, positives = (logits.astype(np.float64) - mean) / spread, float(labels.sum())
        # Platt's softened targets keep a cleanly split handful from giving infinite odds.
        soft_yes, soft_no = (positives + 1) / (positives + 2), 1 / (len(labels) - positives + 2)
        targets = np.where(labels == 1, soft_yes, soft_no)

        def loss(line: Floats) -> float:
            odds = line[0] * scaled + line[1]
            return float(np.sum(np.logaddexp(0, odds) - targets * odds))

        rate = float(targets.mean())
        start, bounds = [1.0, np.log(rate / (1 - rate))], [(_LEAST_SLOPE, None), (None, None)]
        slope, intercept = minimize(loss, start, bounds=bounds).x
        cases = np.sort(logits[labels == 1])[::-1]
        last = float(cases[min(_CASES_BEYOND, len(cases) // 2)])
        return cls(float(slope / spread), float(intercept - slope * mean / spread), rate, last)

    def index(self, logits: Floats) -> Floats:
        logits = logits.astype(np.float64)
        beyond = (logits - self.last_supported).clip(min=0)
        odds = self.slope * (logits - (1 - _SLOPE_BEYOND) * beyond) + self.intercept
        return np.asarray(np.exp(-np.logaddexp(0, -odds)) / self.base_rate)
