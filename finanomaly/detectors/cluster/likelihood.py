"""TwoStep's log-likelihood distance, over numeric and categorical fields.

A set of cases is summarised by one cluster feature: its count, the sums of its numbers, the sums
of their squares, and its count of each category. Merging two sets adds their cluster features.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from finanomaly.arrays import Floats
from finanomaly.detectors.cluster.cases import Cases

SMALLEST_VARIANCE = 1e-12


def known_mean(values: Floats, otherwise: Floats | float = 0.0) -> Floats:
    """Each column's mean over the cells that are not missing."""
    counts = np.count_nonzero(~np.isnan(values), axis=0)
    means = np.nansum(values, axis=0, dtype=np.float64) / np.maximum(counts, 1)
    return np.where(counts > 0, means, otherwise)


def x_log_x(counts: Floats) -> Floats:
    return counts * np.log(np.maximum(counts, 1))


@dataclass(frozen=True)
class Likelihood:
    """The mean and variance of each number over all cases, and the number of categorical fields."""

    means: Floats
    variances: Floats
    fields: int

    @classmethod
    def fit(cls, cases: Cases) -> Self:
        means = known_mean(cases.numbers)
        variances = np.maximum(known_mean((cases.numbers - means) ** 2), SMALLEST_VARIANCE)
        return cls(means, variances, int(cases.categories[0].sum()))

    def features(self, cases: Cases) -> Floats:
        """Each case's own cluster feature.

        A missing number adds the population's mean and variance, so that cases don't look alike
        just for lacking the same figures.
        """
        missing = np.isnan(cases.numbers)
        sums = np.where(missing, self.means, cases.numbers)
        squares = sums**2 + missing * self.variances
        return np.hstack([np.ones((len(cases), 1)), sums, squares, cases.categories])

    def log_likelihood(self, features: Floats) -> Floats:
        """ξ of each cluster feature along the last axis."""
        width, count = len(self.means), features[..., 0]
        moments = features[..., 1 : 1 + 2 * width] / features[..., :1]
        variances = moments[..., width:] - moments[..., :width] ** 2
        result = -0.5 * count * np.log(self.variances + np.abs(variances)).sum(axis=-1)
        if self.fields:
            categories = features[..., 1 + 2 * width :]
            result += x_log_x(categories).sum(axis=-1) - self.fields * x_log_x(count)
        return np.asarray(result)

    def distance(self, first: Floats, second: Floats) -> Floats:
        """The log-likelihood that merging would lose. The two sides broadcast."""
        apart = self.log_likelihood(first) + self.log_likelihood(second)
        return apart - self.log_likelihood(first + second)

    def parameters(self, everything: Floats) -> int:
        """How many each cluster has, given the cluster feature of all cases."""
        categories = np.count_nonzero(everything[1 + 2 * len(self.means) :])
        return 2 * len(self.means) + int(categories) - self.fields
