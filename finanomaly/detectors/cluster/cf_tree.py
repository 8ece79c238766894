"""TwoStep's first step: one pass that sums the cases into a tree of small sub-clusters."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from finanomaly.arrays import Floats
from finanomaly.detectors.cluster.likelihood import Likelihood

BRANCHES, MOST_SUBCLUSTERS = 16, 160
_LEAST_GROWTH, _LEAST_THRESHOLD = 1.1, 1e-6


@dataclass
class _Node:
    """One cluster feature for each child or, in a leaf, for each sub-cluster."""

    entries: Floats
    log_likelihoods: Floats
    children: list["_Node"] = field(default_factory=list)

    def leaves(self) -> Iterator["_Node"]:
        if not self.children:
            yield self
        for child in self.children:
            yield from child.leaves()


class CfTree:
    """A case joins the nearest sub-cluster within `threshold`, or else starts its own.

    The threshold starts at zero. Whenever the tree is full it is raised, and the tree is rebuilt
    from its own sub-clusters.
    """

    def __init__(self, likelihood: Likelihood, most: int = MOST_SUBCLUSTERS) -> None:
        self._likelihood, self._most = likelihood, most
        self.threshold = 0.0

    def subclusters(self, features: Floats) -> Floats:
        """At most `most` cluster features that add up to the given ones."""
        self._restart(features[:1])
        for feature, own in zip(features[1:], self._of(features[1:]), strict=True):
            self._add(feature, own)
            while self._size > self._most:
                self._rebuild()
        return self._leaf_entries()

    def _of(self, features: Floats) -> Floats:
        return self._likelihood.log_likelihood(features)

    def _node(self, entries: Floats, children: list[_Node]) -> _Node:
        return _Node(entries, self._of(entries), children)

    def _parent(self, children: list[_Node]) -> _Node:
        return self._node(np.array([child.entries.sum(axis=0) for child in children]), children)

    def _leaf_entries(self) -> Floats:
        return np.vstack([leaf.entries for leaf in self._root.leaves()])

    def _restart(self, features: Floats) -> None:
        self._root, self._size = self._node(features[:1].copy(), []), 1
        for feature, own in zip(features[1:], self._of(features[1:]), strict=True):
            self._add(feature, own)

    def _rebuild(self) -> None:
        gaps = np.concat([self._gaps(leaf).min(axis=1) for leaf in self._root.leaves()])
        typical = float(np.median(gaps[np.isfinite(gaps)]))
        self.threshold = max(typical, _LEAST_GROWTH * self.threshold, _LEAST_THRESHOLD)
        self._restart(self._leaf_entries())

    def _gaps(self, node: _Node) -> Floats:
        """The distance between each pair of entries; infinite from an entry to itself."""
        gaps = self._likelihood.distance(node.entries[:, None], node.entries)
        np.fill_diagonal(gaps, np.inf)
        return gaps

    def _add(self, feature: Floats, own: float) -> None:
        if halves := self._insert(self._root, feature, own):
            self._root = self._parent(halves)

    def _insert(self, node: _Node, feature: Floats, own: float) -> list[_Node]:
        """Returns the node's two halves if it overflowed."""
        merged = node.entries + feature
        together = self._of(merged)
        distances = node.log_likelihoods + own - together
        best = int(distances.argmin())
        if node.children or distances[best] <= self.threshold:
            node.entries[best], node.log_likelihoods[best] = merged[best], together[best]
        else:
            node.entries = np.concat([node.entries, feature[None]])
            node.log_likelihoods = np.append(node.log_likelihoods, own)
            self._size += 1
        if node.children and (halves := self._insert(node.children[best], feature, own)):
            node.children[best : best + 1] = halves
            grown = self._parent(node.children)
            node.entries, node.log_likelihoods = grown.entries, grown.log_likelihoods
        return self._split(node) if len(node.entries) > BRANCHES else []

    def _split(self, node: _Node) -> list[_Node]:
        """The two entries furthest apart each take the entries nearer to them."""
        gaps = np.nan_to_num(self._gaps(node), posinf=-np.inf)
        first, second = np.unravel_index(gaps.argmax(), gaps.shape)
        with_first = gaps[first] <= gaps[second]
        return [
            _Node(
                node.entries[side],
                node.log_likelihoods[side],
                [child for child, kept in zip(node.children, side, strict=False) if kept],
            )
            for side in (with_first, ~with_first)
        ]
