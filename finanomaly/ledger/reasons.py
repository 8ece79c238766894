"""The rare value and the rare combination of each entry, in words."""

import numpy as np
import pandas as pd

from finanomaly.arrays import Ints
from finanomaly.ledger.screening import Screening

# A pair is rare when it is found on under this share of the entries that chance would give it.
_RARE_PAIR = 0.5


def rare_values(screening: Screening, entries: Ints) -> list[str]:
    attributes = screening.rarities[entries].argmax(axis=1)
    counts = _value_counts(screening, entries)[np.arange(len(entries)), attributes]
    return [
        f"{value} is on {count:,} of {len(screening.entries):,} entries"
        for value, count in zip(_named(screening, entries, attributes), counts, strict=True)
    ]


def rare_combinations(screening: Screening, entries: Ints) -> list[str]:
    """The value that the network least expected, with the one that it is least often beside."""
    rows, odd = np.arange(len(entries)), screening.errors.to_numpy()[entries].argmax(axis=1)
    counts = _value_counts(screening, entries)
    by_chance = counts * counts[rows, odd, None] / len(screening.entries)
    together = _pair_counts(screening, entries, odd)
    shortfall = together / by_chance
    shortfall[rows, odd] = np.inf
    partner = shortfall.argmin(axis=1)
    return [
        f"{value} with {other} is on {count:,} {'entry' if count == 1 else 'entries'}; "
        f"chance would give {expected:,.0f}"
        if count < _RARE_PAIR * expected
        else f"{value} is unexpected beside the entry's other values"
        for value, other, count, expected in zip(
            _named(screening, entries, odd),
            _named(screening, entries, partner),
            together[rows, partner],
            by_chance[rows, partner],
            strict=True,
        )
    ]


def _value_counts(screening: Screening, entries: Ints) -> Ints:
    return np.column_stack([np.bincount(codes)[codes[entries]] for codes in screening.codes.T])


def _pair_counts(screening: Screening, entries: Ints, odd: Ints) -> Ints:
    """Entries × attributes: how many entries have both that value and the odd one."""
    counts = np.empty((len(entries), screening.codes.shape[1]), dtype=int)
    for attribute in np.unique(odd):
        own, first = odd == attribute, screening.codes[:, attribute].astype(np.int64) << 32
        for other, codes in enumerate(screening.codes.T):
            pairs, _ = pd.factorize(first + codes)
            counts[own, other] = np.bincount(pairs)[pairs[entries[own]]]
    return counts


def _named(screening: Screening, entries: Ints, attributes: Ints) -> list[str]:
    table = screening.entries.attributes
    values = table.iloc[entries].to_numpy()[np.arange(len(entries)), attributes]
    return [
        f"{name} {value}" for name, value in zip(table.columns[attributes], values, strict=True)
    ]
