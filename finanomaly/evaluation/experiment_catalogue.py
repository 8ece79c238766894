"""The papers' experiments, declared as data."""

from dataclasses import dataclass

from finanomaly.evaluation.baselines import FOREST, LIGHTGBM, LOGISTIC, SVM, TREE
from finanomaly.evaluation.contenders import Contender, DetectorContender


@dataclass(frozen=True)
class Condition:
    """What is done to the data. Test rows are never thinned.

    `split` is one of the papers' splits; without it, five folds by firm. `clean_per_misstated`
    thins the training rows to that ratio. `labelled` is the share of them that keep their label.
    """

    title: str = ""
    split: str = ""
    clean_per_misstated: int = 0
    labelled: float = 1.0


@dataclass(frozen=True)
class Experiment:
    """Every contender under every condition. Paired tests compare each with the first."""

    title: str
    question: str
    contenders: tuple[Contender, ...]
    conditions: tuple[Condition, ...] = (Condition(),)
    varies: str = ""


def _lstm(alias: str, **settings: object) -> DetectorContender:
    return DetectorContender("attention-lstm", settings=settings, alias=alias)


def _self_supervised(alias: str, **settings: object) -> DetectorContender:
    return DetectorContender("self-supervised", settings=settings, alias=alias)


# Stated in full, so that each ablation takes something away whatever the preset.
_FULL = {"attention": True, "bidirectional": True, "layers": 2, "heads": 4}

EXPERIMENTS = {
    "attention-baselines": Experiment(
        "Attention LSTM against its baselines",
        "Does the attention BiLSTM beat simpler models?",
        (
            _lstm("Attention BiLSTM", **_FULL),
            _lstm("One head", **_FULL | {"heads": 1}),
            _lstm("Plain LSTM", **_FULL | {"attention": False, "bidirectional": False}, gate=False),
            FOREST,
            LOGISTIC,
        ),
    ),
    "attention-ablations": Experiment(
        "Attention LSTM, part by part",
        "What is lost when each part of the network is taken away?",
        (
            _lstm("Attention BiLSTM", **_FULL),
            _lstm("No attention", **_FULL | {"attention": False}),
            _lstm("One direction", **_FULL | {"bidirectional": False}),
            _lstm("One layer", **_FULL | {"layers": 1}),
        ),
    ),
    "split-ratios": Experiment(
        "Autoencoder by split ratio",
        "How do the autoencoder and its paper's rivals fare on random splits of each size?",
        (DetectorContender("autoencoder", alias="Autoencoder"), LOGISTIC, SVM, TREE, LIGHTGBM),
        tuple(Condition(split, split=split) for split in ("8:2", "7:3", "6:4")),
        "Train:test",
    ),
    "optimizers": Experiment(
        "Self-supervised network by optimizer",
        "Does the choice of optimizer matter?",
        tuple(_self_supervised(name, optimizer=name.lower()) for name in ("Adam", "AdamW", "SGD")),
    ),
    "imbalance": Experiment(
        "Self-supervised network by class imbalance",
        "What happens as clean training reports outnumber misstated ones?",
        (
            _self_supervised("Balanced batches", balancing="batches"),
            _self_supervised("No balancing", balancing="none"),
        ),
        tuple(Condition(f"{ratio}:1", clean_per_misstated=ratio) for ratio in (1, 2, 5, 10, 20)),
        "Clean:misstated",
    ),
    "share-labelled": Experiment(
        "Self-supervised network by share labelled",
        "Do unlabelled reports make up for missing labels?",
        (
            _self_supervised("Self-supervised"),
            _self_supervised("Without reconstruction", reconstruction_weight=0),
            LOGISTIC,
        ),
        tuple(Condition(f"{share:.0%}", labelled=share) for share in (0.1, 0.25, 0.5, 1.0)),
        "Share labelled",
    ),
}
