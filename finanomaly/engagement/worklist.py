"""The firm-periods to be dealt with, each with its review."""

import numpy as np
import pandas as pd

from finanomaly.engagement.review import CONFIRMED, DISPOSITIONS, EXPLAINED, FOLLOW_UP, OPEN
from finanomaly.screening.threshold import Flags
from finanomaly.statements.panel import Panel
from finanomaly.wording import counted

FLAGGED, BY_HAND, REVIEWED = "Flagged", "Added by hand", "Reviewed, not flagged"
_UNREVIEWED = {"disposition": OPEN} | dict.fromkeys(["owner", "note", "changed", "who", "at"], "")
_LABELS = {CONFIRMED: 1.0, EXPLAINED: 0.0}


def worklist(flags: Flags, reviews: pd.DataFrame) -> pd.DataFrame:
    """Indexed by position: the flagged in rank order, then the others with anything on record.

    A finding doesn't leave the file because the threshold moved.
    """
    on_record = (
        reviews["added_by_hand"] | (reviews["disposition"] != OPEN) | (reviews["note"] != "")
    )
    others = reviews[on_record & ~reviews.index.isin(flags.positions)]
    because = [*[FLAGGED] * flags.count, *np.where(others["added_by_hand"], BY_HAND, REVIEWED)]
    positions = np.concat([flags.positions, others.index.to_numpy()])
    listed = pd.DataFrame({"listed_because": pd.array(because, "str")}, positions)
    return with_reviews(listed, reviews)


def with_reviews(table: pd.DataFrame, reviews: pd.DataFrame) -> pd.DataFrame:
    """Adds the review to any table that is indexed by position."""
    return table.join(reviews[list(_UNREVIEWED)]).fillna(_UNREVIEWED)


def status(work: pd.DataFrame) -> pd.Series:
    """The disposition, marked where the figures have changed since."""
    return work["disposition"].mask(is_stale(work), work["disposition"] + " (stale)")


def is_stale(work: pd.DataFrame) -> pd.Series:
    return (work["changed"] != "") & (work["disposition"] != OPEN)


def is_outstanding(work: pd.DataFrame) -> pd.Series:
    return work["disposition"].isin([OPEN, FOLLOW_UP]) | is_stale(work)


def tally(work: pd.DataFrame) -> pd.Series:
    return work["disposition"].value_counts().reindex(DISPOSITIONS, fill_value=0)


def progress_in_words(work: pd.DataFrame) -> str:
    outstanding = int(is_outstanding(work).sum())
    if not outstanding:
        return f"{counted(len(work), 'item')} listed, and none outstanding."
    return f"{outstanding:,} of {counted(len(work), 'item')} still open, to follow up or stale."


def review_labels(reviews: pd.DataFrame) -> pd.Series:
    """By position: 1 where a misstatement was confirmed, 0 where explained, unless stale."""
    return reviews.loc[~is_stale(reviews), "disposition"].map(_LABELS).dropna().astype(float)


def labels_table(panel: Panel, reviews: pd.DataFrame) -> pd.DataFrame:
    """A labels file: the panel's own labels, overruled by the review. The rest stay unknown."""
    found = review_labels(reviews)
    table = panel.rows.reindex(columns=["firm", "period", "label", "label_date"])
    dates = table["label_date"].astype("str").str[:10]
    dates[found.index] = reviews.loc[found.index, "at"].str[:10].where(found == 1)
    table.loc[found.index, "label"] = found
    return table.assign(label_date=dates).dropna(subset="label").astype({"label": int})
