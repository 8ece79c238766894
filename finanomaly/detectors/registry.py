"""The detectors by name. A module is imported only when its detector is asked for."""

from pkgutil import resolve_name
from typing import cast

from finanomaly.detectors.contract import Detector
from finanomaly.errors import InputError

DEFAULT_DETECTOR = "auto"
DETECTORS = {
    "auto": "auto.detector:Auto",
    "cluster": "cluster.detector:Cluster",
    "autoencoder": "autoencoder.detector:Autoencoder",
    "attention-lstm": "attention_lstm.detector:AttentionLstm",
    "self-supervised": "self_supervised.detector:SelfSupervised",
    "expectation": "expectation.detector:Expectation",
}


def detector_class(name: str) -> type[Detector]:
    """Cheap for every detector: TensorFlow loads only once a network is built."""
    if name not in DETECTORS:
        raise InputError(f"There is no detector '{name}'. Choose from: {', '.join(DETECTORS)}.")
    return cast(type[Detector], resolve_name(f"finanomaly.detectors.{DETECTORS[name]}"))
