from dataclasses import dataclass, field

import numpy as np
import pandas as pd
import pytest

from finanomaly.errors import InputError
from finanomaly.evaluation import protocols
from finanomaly.evaluation.contenders import Fitted
from finanomaly.evaluation.known_labels import labels_known_by
from finanomaly.evaluation.scoreboard import scoreboard
from finanomaly.evaluation.trial import run_trial
from finanomaly.statements.panel import Panel


def labelled(firms=300, years=range(2015, 2021), rate=0.12):
    """Each misstatement comes to light in the middle of the following year."""
    rows = pd.MultiIndex.from_product([range(firms), years], names=["firm", "period"]).to_frame(
        False
    )
    random = np.random.default_rng(0)
    rows["label"] = (random.random(len(rows)) < rate).astype(float)
    rows["signal"] = rows["label"] + random.normal(size=len(rows))
    found = pd.to_datetime((rows["period"] + 1).astype(str) + "-06-30")
    return Panel.from_frame(rows.assign(label_date=found.where(rows["label"] == 1)))


PANEL = labelled()


@dataclass
class Spy:
    title: str = "Spy"
    lessons: list = field(default_factory=list)
    scored: list = field(default_factory=list)

    def fit(self, lesson):
        self.lessons.append(lesson)
        return Fitted(self.score)

    def score(self, panel, positions):
        self.scored.append(panel)
        return panel.column("signal")[positions]


def every_protocol():
    yield protocols.later_periods(PANEL, 0)
    yield protocols.folds_by_firm(PANEL, 0)
    yield from (protocols.paper_split(PANEL, name, 0) for name in protocols.PAPER_SPLITS)


@pytest.mark.parametrize("protocol", list(every_protocol()), ids=lambda each: each.title)
def test_no_contender_or_threshold_sees_a_test_row(protocol):
    tested = np.sum([fold.test for fold in protocol.folds], axis=0)
    assert tested.max() == 1
    run_trial(PANEL, protocol, [spy := Spy()], 0)
    for fold, lesson in zip(protocol.folds, spy.lessons, strict=True):
        assert not (fold.validation & (tested > 0)).any()
        assert not (fold.train & (fold.test | fold.validation)).any()
        assert list(lesson.panel.column("signal")[lesson.rows]) == list(
            PANEL.column("signal")[fold.train]
        )
        assert np.isnan(lesson.panel.labels[~lesson.rows]).all()
        assert "label_date" not in lesson.panel.rows
    assert not any("label" in panel.rows or "label_date" in panel.rows for panel in spy.scored)


def test_the_default_trains_on_other_firms_earlier_periods_and_known_labels():
    protocol = protocols.default_protocol(PANEL, 0)
    run_trial(PANEL, protocol, [spy := Spy()], 0)
    for fold, lesson in zip(protocol.folds, spy.lessons, strict=True):
        seen, test = lesson.panel.rows, PANEL.rows[fold.test]
        assert (seen["period"].max(), test["period"].min()) == ("2018", "2019")
        assert not set(seen["firm"]) & set(test["firm"])
        assert seen["period"][seen["label"] == 1].max() == "2017"


def test_validation_rows_have_the_labels_of_the_time_and_test_rows_the_final_ones():
    rows = run_trial(PANEL, protocols.later_periods(PANEL, 0), [Spy()], 0).rows
    misstated = rows[rows["misstated"]].groupby("tested")["step"]
    assert misstated.max().to_dict() == {False: 2017, True: 2020}


def test_random_splits_keep_a_training_rows_history():
    run_trial(PANEL, protocols.paper_split(PANEL, "6:4", 0), [spy := Spy()], 0)
    panel, rows = spy.lessons[0].panel, np.flatnonzero(spy.lessons[0].rows)
    assert ((panel.year_before(rows) >= 0) | (panel.steps[rows] == 2015)).all()


@pytest.mark.parametrize(
    ("name", "shares"),
    [("60/20/20", (0.6, 0.2, 0.2)), ("8:2", (0.64, 0.16, 0.2)), ("6:4", (0.48, 0.12, 0.4))],
)
def test_random_splits_are_stratified(name, shares):
    (fold,) = protocols.paper_split(PANEL, name, 0).folds
    for label in (0, 1):
        parts = [
            part[PANEL.labels == label].mean() for part in (fold.train, fold.validation, fold.test)
        ]
        assert parts == pytest.approx(shares, abs=0.01)


def test_one_period_gets_folds_by_firm():
    protocol = protocols.default_protocol(labelled(years=[2020]), 0)
    assert (protocol.title, len(protocol.folds)) == ("Folds by firm", 5)


def test_more_groups_are_tested_only_while_cases_are_scarce():
    assert len(protocols.later_periods(PANEL, 0).folds) == 3
    assert len(protocols.later_periods(labelled(firms=3000), 0).folds) == 1


def test_the_cutoff_moves_to_where_the_labels_are():
    early = PANEL.with_rows(PANEL.rows.assign(label=PANEL.labels * (PANEL.steps <= 2018)))
    assert "up to 2017" in protocols.later_periods(early, 0).description
    with pytest.raises(InputError, match=r"known by the end of 2018: Too few .* test rows hold 0"):
        protocols.later_periods(early, 0, "2018")
    with pytest.raises(InputError, match="a period before the last"):
        protocols.later_periods(early, 0, "2020")


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        (0.0, "both classes"),
        (1.0, "both classes"),
        (np.where(PANEL.labels == 1, 1, np.nan), "an empty label is unknown"),
        (np.arange(len(PANEL)) % 200 == 0, "Too few labels"),
        (PANEL.firm_codes < 4, "Too few labels"),
    ],
)
def test_labels_that_cannot_support_a_number_get_a_message(labels, message):
    panel = PANEL.with_rows(PANEL.rows.assign(label=labels).astype({"label": float}))
    with pytest.raises(InputError, match=message):
        protocols.default_protocol(panel, 0)


def known(period, cutoff, labels, dates):
    rows = pd.DataFrame(
        {"firm": list("abcd"), "period": period, "label": labels, "label_date": dates}
    )
    return labels_known_by(Panel.from_frame(rows), cutoff).tolist()


def test_a_misstatement_found_later_looks_clean():
    dates = ["2020-12-31", "2021-01-01", None, None]
    assert known("2019", "2020", [1, 1, 0, 0], dates) == [1, 0, 0, 0]
    dates = ["2020-06-30", "2020-07-01", None, None]
    assert known("2019Q4", "2020Q2", [1, 1, 0, 0], dates) == [1, 0, 0, 0]


def test_an_undated_misstatement_surfaces_after_the_usual_delay():
    dates = ["2021-06-01", None, None, None]
    assert known("2019", "2020", [1, 1, 0, 0], dates) == [0, 0, 0, 0]
    assert known("2019", "2021", [1, 1, 0, 0], dates) == [1, 1, 0, 0]


def test_where_clean_labels_are_dated_later_ones_of_both_kinds_are_unknown():
    labels = known("2019", "2020", [1, 1, 0, 0], ["2020-03-01", "2021-03-01"] * 2)
    assert labels == pytest.approx([1, np.nan, 0, np.nan], nan_ok=True)


def test_a_stray_date_on_a_clean_label_does_not_single_out_the_cases_found_later():
    assert known("2019", "2020", [1, 0, 0, 0], ["2021-03-01", "2020-03-01", None, None]) == [0] * 4


def test_a_contender_that_refuses_or_scores_too_little_gets_no_number():
    class Refuser(Spy):
        def fit(self, lesson):
            raise InputError("No.")

    class Sparing(Spy):
        def score(self, panel, positions):
            return np.where(panel.firm_codes[positions] < 5, 1.0, np.nan)

    contenders = [Refuser("Refuser"), Sparing("Sparing"), Spy()]
    board = scoreboard(run_trial(PANEL, protocols.later_periods(PANEL, 0), contenders, 0), 0)
    assert board["auc"].isna().tolist() == [True, True, False]
    assert board["refusal"].str[:19].tolist() == ["No.", "It could score only", ""]
