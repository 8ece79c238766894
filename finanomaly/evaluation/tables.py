"""Results under the headings that the page, the command line and exports all use."""

import pandas as pd

from finanomaly.evaluation.assessment import Assessment
from finanomaly.evaluation.bootstrap import confusion_draws, interval, top_draws
from finanomaly.evaluation.experiment_catalogue import Experiment
from finanomaly.evaluation.experiments import named_methods
from finanomaly.evaluation.metrics import Outcomes

# Column: heading, and how its numbers are written.
_COLUMNS = {
    "title": ("Method", ""),
    "auc": ("AUC", "{:.3f}"),
    "auc_interval": ("AUC, 95%", ""),
    "auc_sd": ("AUC s.d.", "{:.3f}"),
    "auc_p": ("AUC p", "{:.3f}"),
    "auc_corrected_p": ("AUC p, corrected", "{:.3f}"),
    "ap": ("Avg. precision", "{:.3f}"),
    "ap_interval": ("Avg. precision, 95%", ""),
    "hits": ("Hits", "{:,.0f}"),
    "hits_interval": ("Hits, 95%", ""),
    "ndcg": ("NDCG", "{:.3f}"),
    "ndcg_interval": ("NDCG, 95%", ""),
    "f1": ("F1", "{:.3f}"),
    "f1_sd": ("F1 s.d.", "{:.3f}"),
    "f1_p": ("F1 p", "{:.3f}"),
    "f1_corrected_p": ("F1 p, corrected", "{:.3f}"),
    "accuracy": ("Accuracy", "{:.1%}"),
    "precision": ("Precision", "{:.1%}"),
    "recall": ("Recall", "{:.1%}"),
    "coverage": ("Scored", "{:.1%}"),
    "train_seconds": ("Train, s", "{:.1f}"),
    "score_seconds": ("Score, s", "{:.2f}"),
    "reports": ("Reports", "{:,.0f}"),
    "misstated": ("Cases", "{:,.0f}"),
    "claimed": ("Mean index", "{:.2f}"),
    "seen": ("Rate ÷ base rate", "{:.2f}"),
    "scheme": ("Scheme", ""),
    "size": ("Size asked", "{:.1%}"),
    "share": ("Median size", "{:.1%}"),
    "planted": ("Planted", "{:,.0f}"),
    "found": ("Found", "{:.0%}"),
    "split": ("Split", ""),
    "is_detector": ("Detector", ""),
    "used_labels": ("Learned from labels", ""),
    "top_share": ("Share reviewed", "{:.1%}"),
}
FORMATS = {heading: written for heading, written in _COLUMNS.values() if written}
_ENDS = ("low", "high")
# Measures that have an interval, and the decimals to which its ends are written.
_INTERVALS = {"auc": 2, "ap": 3, "hits": 0, "ndcg": 2}
_AT_THRESHOLD = {
    "recall": ("Recall", "{:.1%}"),
    "precision": ("Precision", "{:.1%}"),
    "false_alarms_per_hit": ("False alarms per hit", "{:,.1f}"),
    "f1": ("F1", "{:.3f}"),
    "accuracy": ("Accuracy", "{:.1%}"),
}


def written(table: pd.DataFrame) -> pd.DataFrame:
    """The table with its numbers as text, and a dash for each that is missing."""
    texts = {
        heading: table[heading].map(form.format, na_action="ignore")
        for heading, form in FORMATS.items()
        if heading in table
    }
    return table.assign(**texts).astype(object).fillna("–")


def with_top_of_lists(assessment: Assessment, share: float) -> pd.DataFrame:
    """The boards. The honest split gains hits and NDCG in this share of each list."""
    tops = {}
    for title in assessment.board.dropna(subset="auc").index:
        test = assessment.trial.test[title]
        top, (hits, ndcgs) = test.top(share), top_draws(test, share, seed=0)
        tops[assessment.split, title] = share, top.hits, *interval(hits), top.ndcg, *interval(ndcgs)
    names = ["top_share", "hits", "hits_low", "hits_high", "ndcg", "ndcg_low", "ndcg_high"]
    return assessment.boards.join(pd.DataFrame(tops, names).T, on=["split", "title"])


def comparison(figures: pd.DataFrame) -> pd.DataFrame:
    """From `with_top_of_lists`: the detectors, then the baselines, each best first."""
    board = figures.dropna(subset="hits").sort_values(["is_detector", "auc"], ascending=False)
    shown = board[["title"]]
    for name, decimals in _INTERVALS.items():
        low, high = (board[f"{name}_{end}"].map(f"{{:,.{decimals}f}}".format) for end in _ENDS)
        shown = shown.assign(**{name: board[name], f"{name}_interval": low + "–" + high})
    return _headed(shown.join(board[["f1", "coverage", "train_seconds", "score_seconds"]]))


def by_split(assessment: Assessment) -> pd.DataFrame:
    """The papers' measures for each method under each split, the honest one first."""
    boards = assessment.boards.dropna(subset="auc")
    shown = boards[["split", "title", "auc", "f1", "accuracy", "precision", "recall"]]
    return _headed(shown)


def full_results(figures: pd.DataFrame) -> pd.DataFrame:
    """From `with_top_of_lists`: every figure for every split and method, for a file."""
    measures = [f"{name}{part}" for name in _INTERVALS for part in ("", "_low", "_high")]
    first = ["split", "title", "is_detector", "used_labels", "reports", "misstated", *measures]
    last = ["top_share", "note", "refusal"]
    return _headed(figures[[*first, *figures.columns.drop(first + last), *last]])


def calibration_table(test: Outcomes) -> pd.DataFrame:
    return _headed(test.calibration[["claimed", "seen", "reports", "misstated"]])


def found_table(found: pd.DataFrame) -> pd.DataFrame:
    return _headed(found[["scheme", "size", "share", "planted", "found"]])


def remarks(results: pd.DataFrame) -> list[str]:
    """Why some methods have no figures, and what to know about others. One line a remark."""
    refused = "No figures. " + results["refusal"].replace("", None).astype("str")
    said = results.assign(remark=refused.fillna(results["note"].replace("", None)))
    groups = said.groupby("remark", sort=False)
    return [f"{named_methods(rows, results)}: {remark}" for remark, rows in groups]


def confusion_matrix(test: Outcomes, threshold: float, planted: bool) -> pd.DataFrame:
    """Every labelled test report, in two rows and three columns."""
    cells = test.confusion(threshold)
    return pd.DataFrame(
        [
            [cells.hits, cells.misses, test.unscored_misstated],
            [cells.false_alarms, cells.cleared, test.unscored_clean],
        ],
        ["Planted", "Untouched"] if planted else ["Misstated", "Clean"],
        ["Flagged", "Not flagged", "Not scored"],
    )


def threshold_measures(test: Outcomes, threshold: float) -> dict[str, tuple[str, str]]:
    """By heading: each measure of the confusion matrix and its 95% interval, as text."""
    cells, draws = test.confusion(threshold), confusion_draws(test, threshold, seed=0)
    measures = {}
    for name, (heading, form) in _AT_THRESHOLD.items():
        value = getattr(cells, name)
        low, high = interval(pd.Series([getattr(draw, name) for draw in draws]).to_numpy())
        # Resampling three hits out of three always gives 100%, which is no interval.
        ends = f"{form.format(low)} to {form.format(high)}" if low < high else "no interval"
        measures[heading] = "–" if pd.isna(value) else form.format(value), ends
    return measures


def experiment_table(results: pd.DataFrame, experiment: Experiment, planted: bool) -> pd.DataFrame:
    shown = results[["condition", *(name for name in _COLUMNS if name in results)]]
    shown = shown.replace({"condition": {"": None}}).dropna(axis=1, how="all")
    table = _headed(shown).rename(columns={"condition": experiment.varies})
    return table.assign(Labels="planted") if planted else table


def _headed(table: pd.DataFrame) -> pd.DataFrame:
    headings = {name: heading for name, (heading, _) in _COLUMNS.items()}
    ends = {f"{name}_{end}": f"{headings[name]}, {end}" for name in _INTERVALS for end in _ENDS}
    return table.rename(columns=headings | ends | {"note": "Note", "refusal": "No figures because"})
