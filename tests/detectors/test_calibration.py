import numpy as np
import pytest
from scipy.special import expit

from finanomaly.detectors.calibration import Calibration


def fitted(risk_of, rows):
    random = np.random.default_rng(0)
    scores = random.normal(size=rows)
    return Calibration.fit(scores, (random.random(rows) < risk_of(scores)).astype(float))


def test_many_cases_give_the_true_risk_far_into_the_tail():
    calibration, scores = fitted(lambda scores: expit(scores - 4), 200_000), np.arange(-1.0, 4)
    risk = calibration.index(scores) * calibration.base_rate
    assert risk == pytest.approx(expit(scores - 4), rel=0.1)


def test_no_great_risk_is_claimed_beyond_the_cases_and_the_order_is_kept():
    calibration = fitted(lambda scores: expit(scores.clip(max=1.5) - 4), 2000)
    risk = calibration.index(np.arange(-3.0, 7)) * calibration.base_rate
    assert np.all(np.diff(risk) > 0)
    assert risk[-1] < 0.3 < expit(6 * calibration.slope + calibration.intercept)
