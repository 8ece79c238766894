"""K-means from given centres, judging each case on the figures that it has."""

import numpy as np

from finanomaly.arrays import Floats, Ints

_MOST_ROUNDS, _SETTLED_SHARE = 50, 0.002


def nearest(points: Floats, centres: Floats) -> Ints:
    return _nearest(*_filled_and_known(points), centres)


def k_means(points: Floats, centres: Floats) -> Floats:
    """Move each centre to the mean of its cases, until next to none changes cluster."""
    filled, known = _filled_and_known(points)
    members = np.full(len(points), -1)
    for _ in range(_MOST_ROUNDS):
        before, members = members, _nearest(filled, known, centres)
        belongs = np.eye(len(centres))[members].T
        counts = belongs @ known
        centres = np.where(counts > 0, belongs @ filled / np.maximum(counts, 1), centres)
        if np.mean(members != before) <= _SETTLED_SHARE:
            break
    return centres


def fold_tiny(points: Floats, centres: Floats, fewest: float) -> Floats:
    """Drop tiny clusters, so that their cases join a neighbour. Gives the largest first.

    A handful of outliers with a centre of their own would all look typical.
    """
    filled, known = _filled_and_known(points)
    while True:
        sizes = np.bincount(_nearest(filled, known, centres), minlength=len(centres))
        centres = centres[np.argsort(-sizes, kind="stable")]
        if sizes.min() >= fewest or len(centres) == 1:
            return centres
        centres = centres[:-1]


def _filled_and_known(points: Floats) -> tuple[Floats, Floats]:
    known = ~np.isnan(points)
    return np.where(known, points, np.float64(0)), known.astype(np.float64)


def _nearest(filled: Floats, known: Floats, centres: Floats) -> Ints:
    # A case's own squared length is the same for every centre, so it is left out.
    return np.asarray((known @ (centres**2).T - 2 * (filled @ centres.T)).argmin(axis=1))
