from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from finanomaly.detectors.model import train
from finanomaly.detectors.neural.backend import tf
from finanomaly.detectors.neural.network import new_network
from finanomaly.detectors.self_supervised.network import JointNetwork
from finanomaly.detectors.self_supervised.settings import PRESETS
from finanomaly.screening.run import Run
from finanomaly.statements.panel import Panel
from tests.detectors.neural.planted import planted_run, share_explained, share_found


def ratios(labelled, seed=0):
    """Risk rises with `a`. Only the first firms are labelled."""
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(random.normal(size=(3000, 3)), columns=["a", "b", "c"])
    label = (2 * frame["a"] + random.logistic(size=3000) > 3).where(frame.index < labelled)
    return Panel.from_frame(frame.assign(firm=frame.index, label=label))


def test_the_loss_is_lambda_of_reconstruction_and_the_rest_of_classification():
    values = tf.constant(np.random.default_rng(0).normal(size=(8, 1, 3)), tf.float32)
    ones = tf.ones((8, 1))

    def loss(share, any_rows):
        settings = replace(PRESETS["published"], reconstruction_weight=share)
        network = new_network(lambda: JointNetwork(3, settings), 0)
        return float(network.loss(values, ones, ones, any_rows, training=False))

    # An untrained classifier says a half.
    assert loss(0, values) == loss(0, 5 * values) == pytest.approx(np.log(2))
    assert loss(0.3, values) == pytest.approx(0.3 * loss(1, values) + 0.7 * np.log(2))
    assert loss(1, 5 * values) > loss(1, values) > loss(1, np.nan * values) == 0


def test_unlabelled_rows_train_the_reconstruction_and_nothing_else():
    panel = ratios(labelled=600)
    shuffled = panel.rows.copy()
    unlabelled = shuffled["label"].isna()
    # The same values in other combinations, so that the scaling stays as it was.
    shuffled.loc[unlabelled, "b"] = shuffled.loc[unlabelled, "b"].to_numpy()[::-1]

    def encoders(share):
        settings = {"epochs": 1, "members": 1, "reconstruction_weight": share}
        panels = (panel, panel.with_rows(shuffled))
        return [train(p, "self-supervised", settings=settings).detector.weights[0] for p in panels]

    assert np.allclose(*encoders(0), atol=1e-5)
    assert not np.allclose(*encoders(0.5), atol=1e-3)


@pytest.mark.parametrize("preset", PRESETS)
def test_the_index_is_risk_over_the_base_rate(preset):
    model = train(ratios(2000), "self-supervised", preset=preset, settings={"epochs": 40})
    fresh = ratios(3000, seed=1)
    index = Run(model, fresh).index()
    highest = index > np.quantile(index, 0.8)
    lift = fresh.labels[highest].mean() / fresh.labels.mean()
    assert index[highest].mean() == pytest.approx(lift, rel=0.15)
    assert lift > 3
    assert model.detector.summary.facts["Unlabelled reports learnt from"] == "1,000"


def test_finds_planted_misstatements_and_names_an_item_they_moved():
    run, record = planted_run("self-supervised", {"epochs": 10, "members": 2, "noise": 1})
    assert share_found(run, record) > 0.6
    assert share_explained(run, record) > 0.8
