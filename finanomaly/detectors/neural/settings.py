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
