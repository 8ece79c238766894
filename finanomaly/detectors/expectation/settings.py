"""The expectation detector's settings, and the paper's."""

from dataclasses import dataclass

from finanomaly.detectors.neural.settings import LoopSettings
from finanomaly.detectors.settings import setting


@dataclass(frozen=True)
class ExpectationSettings(LoopSettings):
    transformer: bool = setting(
        False, "Transformer", "Read the profile with attention. Off, dense layers read it."
    )
    alignment: bool = setting(
        False, "Alignment", "Reward the network for picking a firm's own statement from a batch."
    )
    gan: bool = setting(
        False, "U-Net++ and discriminator", "Generate the statement against a discriminator."
    )
    width: int = setting(32, "Width", "Numbers that describe each line.", low=8, high=256)
    layers: int = setting(1, "Transformer layers", low=1, high=6)
    heads: int = setting(2, "Attention heads", low=1, high=8)
    decay: float = setting(
        1.0, "Learning rate decay", "The rate is divided by 1 + decay × epoch.", low=0, high=10
    )
    columns_in_profile: bool = setting(
        False,
        "Other columns are non-financial",
        "Let the expectation see this period's other columns, such as staff or beds. "
        "Leave it off if any of them is an amount or is worked out from one.",
    )

    @property
    def stages(self) -> list[str]:
        chosen = {"Transformer": self.transformer, "alignment": self.alignment, "GAN": self.gan}
        return [stage for stage, is_on in chosen.items() if is_on]


PRESETS = {
    "default": ExpectationSettings(
        epochs=25, epoch_rows=10_000, batch_size=128, learning_rate=0.005, optimizer="adamw"
    ),
    "published": ExpectationSettings(
        alignment=True,
        gan=True,
        transformer=True,
        epochs=80,
        patience=80,
        batch_size=40,
        epoch_rows=10_000_000,
        optimizer="sgd",
        learning_rate=8e-4,
        decay=0.095,
        clip_norm=0.0,
    ),
}
