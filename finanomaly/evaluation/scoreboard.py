"""One row of measures for each contender in a trial."""

from dataclasses import asdict

import pandas as pd

from finanomaly.evaluation.bootstrap import interval, ranking_draws
from finanomaly.evaluation.metrics import Outcomes
from finanomaly.evaluation.protocols import MIN_REPORTS
from finanomaly.evaluation.thresholds import best_f1_threshold
from finanomaly.evaluation.trial import Entry, Trial

AT_THRESHOLD = ("accuracy", "precision", "recall", "f1")
MEASURES = (
    *("auc", "auc_low", "auc_high", "ap", "ap_low", "ap_high"),
    *("reports", "misstated", "coverage", *AT_THRESHOLD),
)


def scoreboard(trial: Trial, seed: int) -> pd.DataFrame:
    """Each `Entry` with its `MEASURES`, which are missing wherever there is a `refusal`."""
    records = []
    for entry in trial.entries:
        record = asdict(entry) | {"refusal": entry.refusal or _shortfall(trial, entry)}
        if not record["refusal"]:
            test, validation = trial.test[entry.title], trial.validation[entry.title]
            record |= _ranking(test, seed) | at_best_f1(test, validation)
        records.append(record)
    table = pd.DataFrame(records)
    return table.reindex(columns=table.columns.union(MEASURES, sort=False))


def at_best_f1(test: Outcomes, validation: Outcomes) -> dict[str, float]:
    """The papers' measures on the test rows, at the threshold with the best F1 in validation."""
    threshold = best_f1_threshold(validation)
    if threshold is None:
        return {}
    confusion = test.confusion(threshold)
    return {measure: getattr(confusion, measure) for measure in AT_THRESHOLD}


def _shortfall(trial: Trial, entry: Entry) -> str:
    test = trial.test[entry.title]
    if not len(test):
        return "The statements lack the items needed."
    if test.smaller_class < MIN_REPORTS:
        cases, clean = test.misstated_count, len(test) - test.misstated_count
        return f"It could score only {cases:,} misstated and {clean:,} clean test reports."
    if entry.is_detector and trial.validation[entry.title].misstated.all():
        return "It could score no clean validation report, so no threshold can be set."
    return ""


def _ranking(test: Outcomes, seed: int) -> dict[str, float]:
    aucs, precisions = ranking_draws(test, seed)
    values = (
        *(test.auc, *interval(aucs), test.average_precision, *interval(precisions)),
        *(len(test), test.misstated_count, test.coverage),
    )
    return dict(zip(MEASURES, values, strict=False))
