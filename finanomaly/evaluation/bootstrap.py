"""95% intervals from resampling whole firms, since one firm's reports are not independent."""

import math

import numpy as np
import scipy

from finanomaly.arrays import Floats
from finanomaly.evaluation.metrics import Confusion, Outcomes

DRAWS, _DRAWS_AT_ONCE = 500, 50


def interval(draws: Floats) -> tuple[float, float]:
    known = draws[np.isfinite(draws)]
    if not len(known):
        return math.nan, math.nan
    low, high = np.quantile(known, [0.025, 0.975])
    return float(low), float(high)


def ranking_draws(outcomes: Outcomes, seed: int) -> tuple[Floats, Floats]:
    """AUC and average precision in each draw. The same firms and seed give the same draws."""
    # Clean reports between two misstated ones are alike to both measures, so they share a step.
    marks = np.unique(-outcomes.scores[outcomes.misstated])
    step = sum(np.searchsorted(marks, -outcomes.scores, side) for side in ("left", "right"))
    firms, firm = np.unique(outcomes.firms, return_inverse=True)
    steps = 2 * len(marks) + 1
    counts = scipy.sparse.csr_array(
        (np.ones(len(firm)), (firm, step + steps * outcomes.misstated)), (len(firms), 2 * steps)
    )
    random, aucs, precisions = np.random.default_rng(seed), [], []
    for _ in range(DRAWS // _DRAWS_AT_ONCE):
        picks = random.integers(len(firms), size=(_DRAWS_AT_ONCE, len(firms)))
        weights = np.array([np.bincount(draw, minlength=len(firms)) for draw in picks])
        clean, misstated = np.hsplit(weights @ counts, 2)
        hits, alarms = misstated.cumsum(axis=1), clean.cumsum(axis=1)
        all_misstated, all_clean = hits[:, -1], alarms[:, -1]
        with np.errstate(invalid="ignore"):
            aucs.append((clean * (hits - misstated / 2)).sum(axis=1) / all_misstated / all_clean)
            precisions.append(np.nansum(misstated * hits / (hits + alarms), axis=1) / all_misstated)
    return np.concatenate(aucs), np.concatenate(precisions)


def confusion_draws(outcomes: Outcomes, threshold: float, seed: int) -> list[Confusion]:
    """Firms with the same four counts are drawn together, which keeps up with a slider."""
    _, firm = np.unique(outcomes.firms, return_inverse=True)
    by_firm = [np.bincount(firm, cell).astype(int) for cell in outcomes.cells(threshold).T]
    shape = np.max(by_firm, axis=1) + 1
    kinds, firms = np.unique(np.ravel_multi_index(by_firm, shape), return_counts=True)
    drawn = np.random.default_rng(seed).multinomial(firms.sum(), firms / firms.sum(), DRAWS)
    totals = drawn @ np.column_stack(np.unravel_index(kinds, shape))
    return [Confusion(*cells) for cells in totals.tolist()]
