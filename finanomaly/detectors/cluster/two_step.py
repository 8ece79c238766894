"""TwoStep's second step: merge the sub-clusters, and choose how many clusters to keep by BIC."""

from dataclasses import dataclass

import numpy as np

from finanomaly.arrays import Floats, Ints
from finanomaly.detectors.cluster.cases import CATEGORY_WEIGHT, Cases
from finanomaly.detectors.cluster.cf_tree import CfTree
from finanomaly.detectors.cluster.likelihood import Likelihood

MOST_CLUSTERS = 15
_SMALL_GAIN, _CLEAR_LEAD = 0.04, 1.15


@dataclass(frozen=True)
class Choice:
    """The evidence for 1, 2, … clusters, and the number that it favours.

    `merge_distances[j]` is the distance between the closest two of j + 1 clusters (0 for one).
    """

    bic: Floats
    merge_distances: Floats

    @property
    def distance_ratios(self) -> Floats:
        """For 2, 3, … clusters: how much dearer the next merge is than the one before."""
        return self.merge_distances[1:-1] / np.maximum(self.merge_distances[2:], 1e-9)

    @property
    def clusters(self) -> int:
        gains = -np.diff(self.bic)
        if not len(gains) or gains[0] <= 0:
            return 1
        small = np.flatnonzero(gains < _SMALL_GAIN * gains[0])
        upper = min(MOST_CLUSTERS, small[0] + 1 if len(small) else len(self.bic))
        ratios = self.distance_ratios[: upper - 1]
        if len(ratios) < 2:
            return int(upper)
        best, runner_up = np.argsort(-ratios, kind="stable")[:2]
        clear = ratios[best] > _CLEAR_LEAD * ratios[runner_up]
        return 2 + int(best if clear else max(best, runner_up))


def two_step(cases: Cases, clusters: int = 0) -> tuple[Floats, Choice]:
    """The centres of that many clusters or, given 0, of as many as the evidence favours."""
    likelihood = Likelihood.fit(cases)
    subclusters = CfTree(likelihood).subclusters(likelihood.features(cases))
    solutions, distances = _merge(likelihood, subclusters)
    penalty = likelihood.parameters(solutions[0][0]) * np.log(len(cases))
    bic = [penalty * len(kept) - 2 * likelihood.log_likelihood(kept).sum() for kept in solutions]
    choice = Choice(np.array(bic), np.array(distances))
    chosen = solutions[min(clusters or choice.clusters, len(solutions)) - 1]
    means, width = chosen[:, 1:] / chosen[:, :1], cases.numbers.shape[1]
    return np.hstack([means[:, :width], CATEGORY_WEIGHT * means[:, 2 * width :]]), choice


def _merge(likelihood: Likelihood, subclusters: Floats) -> tuple[list[Floats], list[float]]:
    """Merge the closest pair until one is left. Gives the last solutions, smallest first."""
    features, size = subclusters.copy(), len(subclusters)
    own, gaps = likelihood.log_likelihood(features), np.full((size, size), np.inf)
    alive = np.ones(size, dtype=bool)

    def measure(one: int, others: Ints) -> None:
        together = likelihood.log_likelihood(features[one] + features[others])
        gaps[one, others] = gaps[others, one] = own[one] + own[others] - together

    for one in range(1, size):
        measure(one, np.arange(one))
    solutions, distances = [], []
    for left in range(size, 1, -1):
        kept, dropped = divmod(int(gaps.argmin()), size)
        if left <= MOST_CLUSTERS + 1:
            solutions.append(features[alive])
            distances.append(float(gaps[kept, dropped]))
        features[kept] += features[dropped]
        own[kept] = likelihood.log_likelihood(features[kept])
        alive[dropped], gaps[dropped], gaps[:, dropped] = False, np.inf, np.inf
        measure(kept, np.flatnonzero(alive & (np.arange(size) != kept)))
    return [features[alive], *solutions[::-1]], [0.0, *distances[::-1]]
