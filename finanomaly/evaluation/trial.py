"""A trial: contenders trained and scored on the same folds."""

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from finanomaly.arrays import Ints
from finanomaly.detectors.contract import OnProgress, Progress, quietly
from finanomaly.errors import InputError
from finanomaly.evaluation.contenders import (
    Contender,
    DetectorContender,
    Fitted,
    Lesson,
    load_libraries,
)
from finanomaly.evaluation.metrics import Outcomes
from finanomaly.evaluation.protocols import Fold, Protocol
from finanomaly.statements.panel import Panel

_ROW_COLUMNS = ["misstated", "firm", "step", "tested", "fold"]


@dataclass(frozen=True)
class Entry:
    """How one contender fared. Times are CPU seconds a fold. A `refusal` means it has no scores."""

    title: str
    is_detector: bool
    used_labels: bool = False
    train_seconds: float = np.nan
    score_seconds: float = np.nan
    note: str = ""
    refusal: str = ""


@dataclass(frozen=True, eq=False)
class Trial:
    """`rows` holds each fold's labelled validation and test rows, with a column a contender."""

    rows: pd.DataFrame
    entries: tuple[Entry, ...]

    @cached_property
    def test(self) -> dict[str, Outcomes]:
        return self.outcomes(self.rows[self.rows["tested"]])

    @cached_property
    def validation(self) -> dict[str, Outcomes]:
        return self.outcomes(self.rows[~self.rows["tested"]])

    def outcomes(self, rows: pd.DataFrame) -> dict[str, Outcomes]:
        misstated, firms, steps = (rows[name].to_numpy() for name in _ROW_COLUMNS[:3])
        return {
            title: Outcomes.of(misstated, rows[title].to_numpy(), firms, steps)
            for title in rows.columns.drop(_ROW_COLUMNS)
        }


def run_trial(
    panel: Panel,
    protocol: Protocol,
    contenders: Sequence[Contender],
    seed: int,
    on_progress: OnProgress = quietly,
    on_fitted: Callable[[Contender, Fitted], None] | None = None,
) -> Trial:
    load_libraries(contenders)
    folds = protocol.folds
    held_out = [_held_out(panel, fold).assign(fold=number) for number, fold in enumerate(folds)]
    rows, blind, entries = pd.concat(held_out), without_labels(panel), []
    stages = in_stages(on_progress, len(contenders) * len(folds))
    for contender in contenders:
        entry = Entry(contender.title, isinstance(contender, DetectorContender))
        turns = [(fold, next(stages)) for fold in folds]
        fits, scores, seconds = [], [], np.zeros(2)
        try:
            for (fold, report), held in zip(turns, held_out, strict=True):
                lesson = _lesson(
                    panel, fold, seed, _under(f"{protocol.title}: {entry.title}", report)
                )
                lesson.on_progress(Progress("", 0))
                started = time.process_time()
                fits.append(contender.fit(lesson))
                trained = time.process_time()
                scores.append(fits[-1].score(blind, held.index.to_numpy()))
                seconds += (trained - started, time.process_time() - trained)
        except InputError as refusal:
            entries.append(replace(entry, refusal=str(refusal)))
            continue
        if on_fitted:
            on_fitted(contender, fits[-1])
        rows[entry.title] = np.concatenate(scores)
        used_labels, (train, score) = all(fit.used_labels for fit in fits), seconds / len(folds)
        entries.append(
            Entry(entry.title, entry.is_detector, used_labels, train, score, fits[0].note)
        )
    if protocol.one_list:
        rows["step"] = 0
    return Trial(rows.reset_index(drop=True), tuple(entries))


def without_labels(panel: Panel) -> Panel:
    return panel.with_rows(panel.rows.drop(columns=["label", "label_date"], errors="ignore"))


def in_stages(on_progress: OnProgress, count: int) -> Iterator[OnProgress]:
    """A reporter for each of `count` equal parts of the work."""

    def stage(number: int) -> OnProgress:
        return lambda at: on_progress(Progress(at.stage, (number + at.done) / count))

    return map(stage, range(count))


def _under(heading: str, on_progress: OnProgress) -> OnProgress:
    return lambda at: on_progress(Progress(heading, at.done))


def _held_out(panel: Panel, fold: Fold) -> pd.DataFrame:
    """Test rows are judged by the final labels, validation rows by those known at the time."""
    labels = np.where(fold.test, panel.labels, fold.known)
    positions: Ints = np.flatnonzero((fold.test | fold.validation) & ~np.isnan(labels))
    columns = (labels == 1, panel.firm_codes, panel.steps, fold.test)
    held = {name: values[positions] for name, values in zip(_ROW_COLUMNS, columns, strict=False)}
    return pd.DataFrame(held, positions)


def _lesson(panel: Panel, fold: Fold, seed: int, on_progress: OnProgress) -> Lesson:
    """The training rows and their firms' past, with no label but the training rows' own."""
    last = np.full(panel.firm_count, -1)
    np.maximum.at(last, panel.firm_codes[fold.train], panel.steps[fold.train])
    in_reach = panel.steps <= last[panel.firm_codes]
    rows = without_labels(panel).rows.assign(label=np.where(fold.train, fold.known, np.nan))
    return Lesson(panel.with_rows(rows).subset(in_reach), fold.train[in_reach], seed, on_progress)
