"""Splits that keep each firm's rows together."""

import numpy as np

from finanomaly.arrays import Ints, Mask


def firm_folds(firm_codes: Ints, folds: int, seed: int, positive: Mask | None = None) -> Ints:
    """A fold for each row. Firms with a `positive` row are spread evenly over the folds."""
    firms, firm_of_row = np.unique(firm_codes, return_inverse=True)
    order = np.random.default_rng(seed).permutation(len(firms))
    if positive is not None:
        ever_positive = np.bincount(firm_of_row, positive) > 0
        order = order[np.argsort(~ever_positive[order], kind="stable")]
    fold_of_firm = np.empty(len(firms), dtype=int)
    fold_of_firm[order] = np.arange(len(firms)) % folds
    return fold_of_firm[firm_of_row]
