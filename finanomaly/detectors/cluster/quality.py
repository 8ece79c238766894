"""How good a clustering is. Written out here because importing scikit-learn takes a second."""

import numpy as np

from finanomaly.arrays import Floats, Ints


def silhouette(points: Floats, members: Ints) -> float:
    """From −1 to 1: how much nearer cases are to their own cluster than to the next. O(n²)."""
    _, members, sizes = np.unique(members, return_inverse=True, return_counts=True)
    if len(sizes) < 2:
        return np.nan
    lengths = (points**2).sum(axis=1)
    distances = np.sqrt(np.maximum(lengths[:, None] + lengths - 2 * points @ points.T, 0))
    belongs = np.eye(len(sizes))[members]
    totals = distances @ belongs
    own = (totals * belongs).sum(axis=1) / np.maximum(sizes[members] - 1, 1)
    other = np.where(belongs, np.inf, totals / sizes).min(axis=1)
    widths = (other - own) / np.maximum(np.maximum(own, other), 1e-12)
    return float(np.where(sizes[members] > 1, widths, 0).mean())


def calinski_harabasz(points: Floats, members: Ints) -> float:
    """Variance between clusters over variance within them, each per degree of freedom."""
    groups = [points[members == cluster] for cluster in np.unique(members)]
    within = sum(len(group) * group.var(axis=0).sum() for group in groups)
    if len(groups) < 2 or within == 0:
        return np.nan
    between = len(points) * points.var(axis=0).sum() - within
    return float(between / (len(groups) - 1) / (within / (len(points) - len(groups))))


def purity(labels: Floats, members: Ints) -> float:
    """The share of cases that have their cluster's commoner label."""
    misstated, sizes = np.bincount(members, labels), np.bincount(members)
    return float(np.maximum(misstated, sizes - misstated).sum() / len(labels))
