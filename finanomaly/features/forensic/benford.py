"""Benford's law of first digits, judged against chance at the actual number of amounts."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import pandas as pd

from finanomaly.arrays import Floats, Ints
from finanomaly.features.forensic.score import MISSING, ForensicScore, Outcome, Reading
from finanomaly.features.reports import Reports

DIGITS = np.arange(1, 10)
EXPECTED_SHARES = np.log10(1 + 1 / DIGITS)
# Nigrini's limits on the mean absolute deviation. They suit thousands of amounts, not a hundred.
LIMITS = (0.006, 0.012, 0.015)
READINGS = (
    Reading("Within what chance gives for this many amounts"),
    Reading("Close to Benford’s law"),
    Reading("Acceptably close to Benford’s law"),
    Reading("Marginally close to Benford’s law"),
    Reading("Further from Benford’s law than chance explains", alert=True),
)
SIGNIFICANCE, MIN_AMOUNTS, MOST_REPORTS = 0.01, 30, 10
_SIMULATIONS, _BATCH_ROWS = 2000, 10_000


def first_digits(amounts: Floats) -> Ints:
    """1 to 9, or 0 for an amount that is zero or missing."""
    sizes = np.where(np.isfinite(amounts) & (amounts != 0), np.abs(amounts), np.nan)
    # Without the allowance, 0.3 ÷ 0.1 would start with a 2.
    mantissas = (np.log10(sizes) + 1e-13) % 1
    return np.nan_to_num(10**mantissas).astype(np.int8)


def deviation(counts: Ints) -> Floats:
    """The mean absolute deviation of counts of the nine digits, along the last axis."""
    shares = counts / np.maximum(counts.sum(axis=-1, keepdims=True), 1)
    return np.asarray(np.abs(shares - EXPECTED_SHARES).mean(axis=-1))


@lru_cache(maxsize=512)
def chance_deviations(amounts: int) -> Floats:
    """The deviations of simulated samples that do follow the law, in rising order."""
    samples = np.random.default_rng(amounts).multinomial(amounts, EXPECTED_SHARES, _SIMULATIONS)
    return np.sort(deviation(samples))


def _judge(counts: Ints) -> tuple[Floats, Floats, Ints]:
    """For each row of counts: the deviation, its multiple of chance's median, and its reading."""
    deviations, sizes = deviation(counts), counts.sum(axis=1)
    typical, limit = np.empty((2, len(counts)))
    for size in np.unique(sizes):
        chance = chance_deviations(int(size))
        typical[sizes == size], limit[sizes == size] = np.quantile(chance, [0.5, 1 - SIGNIFICANCE])
    readings = np.where(deviations > limit, 1 + np.searchsorted(LIMITS, deviations), 0)
    return deviations, deviations / typical, readings


@dataclass(frozen=True)
class FirstDigitTest:
    """`counts` are of the digits 1 to 9."""

    counts: Ints
    deviation: float
    reading: Reading

    @property
    def table(self) -> pd.DataFrame:
        """Each `digit` with its `count`, its `share` and the `expected` share."""
        shares = {"share": self.counts / self.counts.sum(), "expected": EXPECTED_SHARES}
        return pd.DataFrame({"digit": DIGITS, "count": self.counts, **shares})


def first_digit_test(amounts: Floats) -> FirstDigitTest | None:
    """None where there are too few amounts to test."""
    counts = np.bincount(first_digits(amounts), minlength=10)[1:]
    if counts.sum() < MIN_AMOUNTS:
        return None
    deviations, _, readings = _judge(counts[None])
    return FirstDigitTest(counts, float(deviations[0]), READINGS[readings[0]])


def _digit_counts(reports: Reports) -> Ints:
    """Of the distinct amounts in each report and the firm's reports before it."""
    columns = [np.full(len(reports), np.nan)]
    for back in range(MOST_REPORTS):
        earlier = reports.earlier(back)
        columns += [earlier.stated(item) for item in reports.panel.items]
    amounts = np.sort(np.abs(np.column_stack(columns)), axis=1)
    # An amount carried forward, or repeated as a total, is one observation.
    amounts[:, 1:][amounts[:, 1:] == amounts[:, :-1]] = np.nan
    digits = first_digits(amounts)
    return np.column_stack([np.count_nonzero(digits == digit, axis=1) for digit in DIGITS])


class Benford(ForensicScore):
    suits_financial_firms = True

    def compute(self, reports: Reports) -> Outcome:
        counts = np.empty((len(reports), len(DIGITS)), dtype=int)
        for start in range(0, len(reports), _BATCH_ROWS):
            batch = slice(start, start + _BATCH_ROWS)
            counts[batch] = _digit_counts(reports.subset(batch))
        deviations, multiples, readings = _judge(counts)
        too_few = counts.sum(axis=1) < MIN_AMOUNTS
        deviations[too_few] = multiples[too_few] = np.nan
        notes = {MISSING: {f"{MIN_AMOUNTS} different amounts, over all periods": too_few}}
        return Outcome(deviations, multiples, readings, notes)


BENFORD = Benford(
    "benford", "Benford", "How far the firm's first digits stray from the usual pattern", READINGS
)
