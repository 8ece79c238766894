"""The labels as they stood at the end of a period."""

import numpy as np
import pandas as pd

from finanomaly.arrays import Floats
from finanomaly.statements.panel import Panel


def has_labels(panel: Panel) -> bool:
    return not np.isnan(panel.labels).all()


def has_label_dates(panel: Panel) -> bool:
    return "label_date" in panel.rows and bool(panel.rows["label_date"].notna().any())


def labels_known_by(panel: Panel, period: str) -> Floats:
    """A misstatement that came to light later looks as every other report did at the time.

    That is clean, unless the file dates most clean labels too. Merely blanking it would tell
    training which reports to keep out of the clean class.
    """
    labels = panel.labels
    if not has_label_dates(panel):
        return labels
    dates = pd.to_datetime(panel.rows["label_date"])
    ends = panel.rows["period"].map({name: _last_day(name) for name in panel.periods})
    misstated = labels == 1
    clean_are_dated = dates[labels == 0].notna().mean() > 0.5
    # An undated misstatement is taken to have surfaced after the usual delay.
    dates = dates.fillna((ends + (dates - ends)[misstated].median()).where(misstated))
    later = (dates.dt.normalize() > _last_day(period)).to_numpy() & ~np.isnan(labels)
    return np.where(later, np.nan if clean_are_dated else 0.0, labels)


def _last_day(period: str) -> pd.Timestamp:
    return pd.Period(period).end_time.normalize()
