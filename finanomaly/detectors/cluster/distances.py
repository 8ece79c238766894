"""How far a case is from its cluster, variable by variable, by each of three distances."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from finanomaly.arrays import Floats, Ints
from finanomaly.detectors.cluster.cases import Cases
from finanomaly.detectors.cluster.likelihood import (
    SMALLEST_VARIANCE,
    Likelihood,
    known_mean,
    x_log_x,
)

EUCLIDEAN, LOG_LIKELIHOOD, MAHALANOBIS = DISTANCES = ("euclidean", "log-likelihood", "mahalanobis")
# Ratios repeat one another, and a covariance matrix left as it is would magnify rounding.
_SHRINKAGE = 0.1


@dataclass(frozen=True)
class Clusters:
    """One row for each cluster. `covariance` is pooled over them all.

    A missing figure adds what that figure typically adds in the cluster, so that having few
    figures makes a case look neither far nor near.
    """

    centres: Floats
    sizes: Ints
    variances: Floats
    category_counts: Floats
    covariance: Floats
    likelihood: Likelihood

    @classmethod
    def fit(cls, cases: Cases, centres: Floats, members: Ints) -> Self:
        likelihood = Likelihood.fit(cases)
        gaps = cases.numbers - centres[members, : cases.numbers.shape[1]]
        groups = [members == cluster for cluster in range(len(centres))]
        return cls(
            centres,
            np.bincount(members, minlength=len(centres)),
            np.array([known_mean(gaps[rows] ** 2, likelihood.variances) for rows in groups]),
            np.array([cases.categories[rows].sum(axis=0, dtype=np.float64) for rows in groups]),
            _shrunk_covariance(gaps),
            likelihood,
        )

    def distances(self, distance: str, cases: Cases, members: Ints) -> Floats:
        """With the log-likelihood distance, this is the group deviation index (GDI)."""
        total = self.parts(distance, cases, members).sum(axis=1)
        if distance == LOG_LIKELIHOOD:
            return np.asarray(total + self._added_entropy(cases, members))
        width = cases.numbers.shape[1]
        mismatch = (cases.points[:, width:] - self.centres[members, width:]) ** 2
        return np.asarray(np.sqrt(np.maximum(total + mismatch.sum(axis=1), 0)))

    def parts(self, distance: str, cases: Cases, members: Ints) -> Floats:
        """Cases × numbers: shares of the squared distance, or variable deviation indices (VDI)."""
        width = cases.numbers.shape[1]
        # Gathered by column, as the numbers are laid out.
        gaps = cases.numbers - self.centres[:, :width].T.take(members, axis=1).T
        if distance == MAHALANOBIS:
            return self._mahalanobis_parts(gaps)
        variances = self.variances.T.take(members, axis=1).T
        squares = np.square(gaps, out=gaps)
        np.copyto(squares, variances, where=np.isnan(squares))
        if distance == EUCLIDEAN:
            return squares
        size, overall = self.sizes[members, None], self.likelihood.variances
        joined = size / (size + 1) * (variances + squares / (size + 1))
        lost = (size + 1) * np.log1p(joined / overall) - size * np.log1p(variances / overall)
        return np.asarray(lost / 2)

    def _added_entropy(self, cases: Cases, members: Ints) -> Floats:
        """The categorical fields' part of the group deviation index."""
        counts, sizes = self.category_counts, self.sizes.astype(np.float64)
        by_category = (x_log_x(counts + 1) - x_log_x(counts))[members] * cases.categories
        by_field = self.likelihood.fields * (x_log_x(sizes + 1) - x_log_x(sizes))
        return np.asarray(by_field[members] - by_category.sum(axis=1))

    def _mahalanobis_parts(self, gaps: Floats) -> Floats:
        """Cases that have the same figures are measured together, on those figures alone."""
        known, parts = ~np.isnan(gaps), np.ones(gaps.shape)
        packed = np.ascontiguousarray(np.packbits(known, axis=1))
        _, patterns = np.unique(packed.view(f"V{packed.shape[1]}").ravel(), return_inverse=True)
        order = np.argsort(patterns, kind="stable")
        for rows in np.split(order, np.cumsum(np.bincount(patterns)))[:-1]:
            columns = np.flatnonzero(known[rows[0]])
            block = gaps[np.ix_(rows, columns)]
            weighted = np.linalg.solve(self.covariance[np.ix_(columns, columns)], block.T).T
            parts[np.ix_(rows, columns)] = block * weighted
        return parts


def _shrunk_covariance(gaps: Floats) -> Floats:
    variances = np.maximum(known_mean(gaps**2), SMALLEST_VARIANCE)
    filled = np.where(np.isnan(gaps), 0, gaps)
    # Correlations of the filled columns can't contradict each other, as pairwise ones can.
    products = filled.T @ filled
    scale = np.sqrt(variances / np.maximum(np.diag(products), SMALLEST_VARIANCE))
    covariance = (1 - _SHRINKAGE) * products * np.outer(scale, scale)
    np.fill_diagonal(covariance, variances)
    return np.asarray(covariance)
