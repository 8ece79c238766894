"""An expectation for a client with no peers, from its own earlier periods."""

from collections.abc import Sequence

import numpy as np

from finanomaly.arrays import Floats
from finanomaly.detectors.expectation.lines import Expected, figures, in_currency
from finanomaly.detectors.expectation.norms import medians
from finanomaly.features.reports import Reports

OWN_TREND = "Last year, moved on at the firm's own past rate (too few peers)"
UNCHANGED = "Same as before (too few peers, and too few periods for a range)"
NO_EXPECTATION = "None (no earlier figure, and too few peers)"
_MOST_CHANGES, _FEWEST_CHANGES = 8, 2
# Student's t at 95%, by the number of changes.
_T = np.array([np.nan, np.nan, 6.314, 2.920, 2.353, 2.132, 2.015, 1.943, 1.895])


def own_record(lines: Sequence[str], reports: Reports) -> Expected:
    """An amount that has always been positive grows at a rate, anything else by a step.

    Changes are on the year, so that a quarter is compared with the same season.
    """
    last, changes, earlier = figures(lines, reports.last_year), [], reports
    for _ in range(_MOST_CHANGES):
        earlier = earlier.earlier(1)
        changes.append([figures(lines, earlier.last_year), figures(lines, earlier)])
    has_comparative = ~np.isnan(last)
    last = np.where(has_comparative, last, figures(lines, reports.earlier(1)))
    before, after = np.stack(changes, axis=1)
    grows = in_currency(lines) & (last > 0) & ~((before <= 0) | (after <= 0)).any(axis=0)

    def on_scale(table: Floats) -> Floats:
        return np.where(grows, np.log(np.where(grows, table, 1)), table)

    steps = on_scale(after) - on_scale(before)
    count = np.count_nonzero(~np.isnan(steps), axis=0)
    enough = has_comparative & (count >= _FEWEST_CHANGES)
    step = np.where(enough, medians(steps), 0)
    count_or_nan = np.where(enough, count, np.nan)
    spread = np.sqrt(np.nansum((steps - step) ** 2, axis=0) / (count_or_nan - 1))
    reach = _T[count] * spread * np.sqrt(1 + 1 / count_or_nan)
    low, middle, high = (
        np.where(grows, last * np.exp(np.where(grows, move, 0)), last + move)
        for move in (step - reach, step, step + reach)
    )
    methods = np.select([np.isnan(last), enough], [NO_EXPECTATION, OWN_TREND], UNCHANGED)
    return Expected(lines, low, middle, high, methods.astype(object))
