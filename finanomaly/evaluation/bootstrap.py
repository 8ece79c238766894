"""95% intervals from resampling whole firms, since one firm's reports are not independent."""

import math
from collections.abc import Iterator

import numpy as np
import scipy

from finanomaly.arrays import Floats, Ints
from finanomaly.evaluation.metrics import Confusion, Outcomes, discounts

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
    step = marks.searchsorted(-outcomes.scores) + marks.searchsorted(-outcomes.scores, "right")
    aucs, precisions = [], []
    for clean, misstated in _drawn_counts(outcomes, step, seed):
        hits, alarms = misstated.cumsum(axis=1), clean.cumsum(axis=1)
        all_misstated, all_clean = hits[:, -1], alarms[:, -1]
        with np.errstate(invalid="ignore"):
            aucs.append((clean * (hits - misstated / 2)).sum(axis=1) / all_misstated / all_clean)
            precisions.append(np.nansum(misstated * hits / (hits + alarms), axis=1) / all_misstated)
    return np.concatenate(aucs), np.concatenate(precisions)


def top_draws(outcomes: Outcomes, share: float, seed: int) -> tuple[Floats, Floats]:
    """The hits and NDCG of `Outcomes.top` in each draw, whose lists are cut afresh."""
    # A step is a run of clean reports in one period's list, and the misstated one that ends it.
    step, ends = np.empty(len(outcomes), dtype=int), [0]
    for listed in outcomes.lists:
        ranked = outcomes.misstated[listed]
        step[listed] = ends[-1] + ranked.cumsum() - ranked
        ends.append(ends[-1] + ranked.sum() + 1)
    hits, ndcgs = [], []
    for counts in _drawn_counts(outcomes, step, seed):
        periods = np.split(np.array(counts, dtype=int), ends[1:-1], axis=2)
        found, gains = np.stack([_top_of(*period, share=share) for period in periods], axis=1)
        hits.append(found.sum(axis=0))
        ndcgs.append(np.ma.masked_invalid(gains).mean(axis=0).filled(np.nan))
    return np.concatenate(hits), np.concatenate(ndcgs)


def confusion_draws(outcomes: Outcomes, threshold: float, seed: int) -> list[Confusion]:
    """Firms with the same four counts are drawn together, which keeps up with a slider."""
    _, firm = np.unique(outcomes.firms, return_inverse=True)
    by_firm = [np.bincount(firm, cell).astype(int) for cell in outcomes.cells(threshold).T]
    shape = np.max(by_firm, axis=1) + 1
    kinds, firms = np.unique(np.ravel_multi_index(by_firm, shape), return_counts=True)
    drawn = np.random.default_rng(seed).multinomial(firms.sum(), firms / firms.sum(), DRAWS)
    totals = drawn @ np.column_stack(np.unravel_index(kinds, shape))
    return [Confusion(*cells) for cells in totals.tolist()]


def _drawn_counts(outcomes: Outcomes, step: Ints, seed: int) -> Iterator[list[Floats]]:
    """Draws × steps, a few draws at a time: the clean reports drawn, and the misstated ones."""
    firms, firm = np.unique(outcomes.firms, return_inverse=True)
    steps = step.max() + 1
    counts = scipy.sparse.csr_array(
        (np.ones(len(firm)), (firm, step + steps * outcomes.misstated)), (len(firms), 2 * steps)
    )
    random = np.random.default_rng(seed)
    for _ in range(DRAWS // _DRAWS_AT_ONCE):
        picks = random.integers(len(firms), size=(_DRAWS_AT_ONCE, len(firms)))
        weights = np.array([np.bincount(draw, minlength=len(firms)) for draw in picks])
        yield np.hsplit(weights @ counts, 2)


def _top_of(clean: Ints, misstated: Ints, *, share: float) -> tuple[Floats, Floats]:
    """Hits and NDCG in each draw of one list. A draw with no misstated report has no NDCG."""
    places = (clean + misstated).cumsum(axis=1)
    k = np.maximum(1, np.rint(share * places[:, -1:])).astype(int)
    before, after = np.minimum(places - misstated, k), np.minimum(places, k)
    gain_up_to = np.append(0, discounts(k.max()).cumsum())
    gained = (gain_up_to[after] - gain_up_to[before]).sum(axis=1)
    with np.errstate(invalid="ignore"):
        ndcg = gained / gain_up_to[np.minimum(misstated.sum(axis=1), k[:, 0])]
    return (after - before).sum(axis=1), ndcg
