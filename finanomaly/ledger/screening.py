"""The evidence on each entry, attribute by attribute. None of it depends on α or the threshold."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from finanomaly.arrays import Floats, Ints
from finanomaly.detectors.contract import OnProgress, Progress, quietly
from finanomaly.ledger.entries import Entries
from finanomaly.ledger.settings import LedgerSettings

# Scales are steep within about this share of the entries, and nearly flat outside it.
_TAIL_SHARE = 0.005


@dataclass(frozen=True, eq=False)
class Screening:
    """`errors` are the network's, as entries × attributes."""

    entries: Entries
    errors: pd.DataFrame
    settings: LedgerSettings
    seed: int

    @cached_property
    def codes(self) -> Ints:
        """Entries × attributes."""
        return np.array([each.cat.codes for _, each in self.entries.attributes.items()]).T

    @cached_property
    def rarities(self) -> Floats:
        """Entries × attributes: −log of the share of entries with a value at least as rare.

        So a value used once is rare among 15 preparers, but not among 9,000 such suppliers.
        """
        rarities = np.empty(self.codes.shape, dtype=np.float32)
        for number, codes in enumerate(self.codes.T):
            counts = np.bincount(codes)
            ordered = np.sort(counts)
            as_rare = np.cumsum(ordered)[np.searchsorted(ordered, counts, "right") - 1]
            rarities[:, number] = np.log(len(codes) / as_rare)[codes]
        return rarities

    @cached_property
    def error(self) -> Floats:
        """Each entry's worst reconstruction error, from 0 to 1."""
        return _scaled(self.errors.to_numpy().max(axis=1))

    @cached_property
    def rarity(self) -> Floats:
        """The rarity of each entry's rarest value, from 0 to 1."""
        return _scaled(self.rarities.max(axis=1))


def screen_entries(
    entries: Entries, settings: LedgerSettings, seed: int = 0, on_progress: OnProgress = quietly
) -> Screening:
    on_progress(Progress("Loading the network", 0))
    from finanomaly.ledger.network import reconstruction_errors

    errors = reconstruction_errors(entries.attributes, settings, seed, on_progress)
    return Screening(entries, errors, settings, seed)


def _scaled(values: Floats) -> Floats:
    """By rank. On a min–max scale, being middling on both counts would beat extreme on one."""
    ranks = len(values) - np.searchsorted(np.sort(values), values)
    tail = _TAIL_SHARE * len(values)
    return np.asarray(np.log1p(tail / ranks) / np.log1p(tail))
