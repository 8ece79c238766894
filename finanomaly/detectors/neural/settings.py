"""The settings of the training loop, which every neural detector's settings extend."""

from dataclasses import dataclass

from finanomaly.detectors.settings import setting


@dataclass(frozen=True)
class LoopSettings:
    epochs: int = setting(20, "Epochs", "The most rounds of training.", low=1, high=1000)
    patience: int = setting(
        5, "Patience", "Stop after this many epochs without a better validation loss.",
        low=1, high=1000,
    )  # fmt: skip
    batch_size: int = setting(256, "Batch size", "Rows in each step.", low=8, high=8192)
    epoch_rows: int = setting(
        20_000, "Rows per epoch", "A larger file is sampled afresh each epoch.",
        low=100, high=10_000_000,
    )  # fmt: skip
    optimizer: str = setting("adam", "Optimizer", choices=("adam", "adamw", "sgd"))
    learning_rate: float = setting(0.003, "Learning rate", low=1e-6, high=1)
    clip_norm: float = setting(1.0, "Gradient clipping", "0 turns it off.", low=0, high=100)


@dataclass(frozen=True)
class InputSettings(LoopSettings):
    scaling: str = setting(
        "ranked", "Scaling", "Ranks among peers, or z-scores over all firms.",
        choices=("ranked", "z-score"),
    )  # fmt: skip
    aspects: str = setting(
        "history", "What it sees of each ratio",
        "Its level; also its change on the year; or also its three-year mean and spread.",
        choices=("level", "change", "history"),
    )  # fmt: skip


@dataclass(frozen=True)
class ClassifierSettings(InputSettings):
    balancing: str = setting(
        "batches", "Balancing",
        "How the few misstated reports get their say: half of each batch, a heavier loss, "
        "or synthetic copies.",
        choices=("batches", "weights", "smote", "none"),
    )  # fmt: skip
    members: int = setting(
        5, "Networks averaged", "Each is validated on another fifth of the firms.", low=1, high=5
    )
    magnitudes: bool = setting(
        True, "Distance from typical", "Also see how far each figure is from typical, either way."
    )
    noise: float = setting(
        2.5,
        "Input noise",
        "Stops the network from memorising a few cases. It fades past 400 of them.",
        low=0,
        high=5,
    )
    dropout: float = setting(0.2, "Dropout", low=0, high=0.9)
