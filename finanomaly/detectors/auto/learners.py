"""The members of the labelled ensemble. Each weighs the two classes equally."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np

from finanomaly.arrays import Floats
from finanomaly.errors import InputError

_BAGGED = 0.7
FOREST = {
    "boosting": "rf",
    "bagging_fraction": _BAGGED,
    "num_leaves": 32,
    "min_data_in_leaf": 3,
    "feature_fraction_bynode": 0.12,
}
BOOSTED = {
    "num_leaves": 4,
    "learning_rate": 0.03,
    "min_data_in_leaf": 10,
    "feature_fraction": 0.3,
    "lambda_l2": 10,
}
_RIDGE = 0.002


@dataclass(frozen=True)
class Trees:
    """Trees in LightGBM's text format. Each was grown on as many clean rows as misstated ones."""

    text: str

    @classmethod
    def fit(
        cls, inputs: Floats, labels: Floats, shape: dict[str, Any], count: int, seed: int
    ) -> Self:
        import lightgbm

        odds = labels.mean() / (1 - labels.mean())
        options = shape | {
            "objective": "binary",
            "bagging_freq": 1,
            "pos_bagging_fraction": _BAGGED * min(1, 1 / odds),
            "neg_bagging_fraction": _BAGGED * min(1, odds),
            "max_bin": 31,
            "seed": seed,
            # One thread gives one result on every machine.
            "num_threads": 1,
            "force_col_wise": True,
            "verbose": -1,
        }
        booster = lightgbm.train(options, lightgbm.Dataset(inputs, labels), count)
        return cls(booster.model_to_string())

    @cached_property
    def _booster(self) -> Any:
        import lightgbm

        try:
            return lightgbm.Booster(model_str=self.text)
        except lightgbm.basic.LightGBMError as error:
            raise InputError(f"The model's trees are damaged ({error}).") from error

    def output(self, inputs: Floats) -> Floats:
        return np.asarray(self._booster.predict(inputs, raw_score=True, num_threads=1))

    def contributions(self, inputs: Floats) -> Floats:
        """Shapley values; a row adds up to the output, less a constant."""
        return np.asarray(self._booster.predict(inputs, pred_contrib=True, num_threads=1))[:, :-1]


@dataclass(frozen=True)
class Linear:
    """A weighted sum, in which a missing input counts as a typical one."""

    weights: Floats

    @classmethod
    def fit(cls, inputs: Floats, labels: Floats) -> Self:
        from sklearn.linear_model import LogisticRegression

        logistic = LogisticRegression(C=_RIDGE, class_weight="balanced", max_iter=500)
        return cls(logistic.fit(np.nan_to_num(inputs).astype(float), labels).coef_[0])

    def output(self, inputs: Floats) -> Floats:
        return np.asarray(self.contributions(inputs).sum(axis=1))

    def contributions(self, inputs: Floats) -> Floats:
        return np.asarray(np.nan_to_num(inputs) * self.weights)
