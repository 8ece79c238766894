"""The baselines' estimators. Importing them takes a second, so it waits until one is trained."""

from typing import Any

from imblearn.ensemble import RUSBoostClassifier
from lightgbm import LGBMClassifier
from sklearn.ensemble import IsolationForest, RandomForestClassifier
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier


def pipeline(name: str, seed: int) -> Any:
    estimators = {
        "logistic": LogisticRegression(class_weight="balanced", max_iter=1000),
        "svm": SVC(class_weight="balanced"),
        "tree": DecisionTreeClassifier(max_depth=5, min_samples_leaf=20, class_weight="balanced"),
        "forest": RandomForestClassifier(200, min_samples_leaf=5, max_samples=0.5),
        "rusboost": RUSBoostClassifier(
            DecisionTreeClassifier(min_samples_leaf=5), n_estimators=200, learning_rate=0.1
        ),
        "lightgbm": LGBMClassifier(
            num_leaves=15, learning_rate=0.05, class_weight="balanced", n_jobs=1, verbose=-1
        ),
        "isolation": IsolationForest(),
    }
    estimator = estimators[name].set_params(random_state=seed)
    return make_pipeline(SimpleImputer(strategy="median"), StandardScaler(), estimator)
