"""How the ledger's autoencoder is built and trained."""

from dataclasses import dataclass

from finanomaly.detectors.neural.settings import LoopSettings
from finanomaly.detectors.settings import setting

DEFAULT_ALPHA = 0.6
# The most one-hot columns that an attribute has, however many values it takes.
MOST_COLUMNS = 256


@dataclass(frozen=True)
class LedgerSettings(LoopSettings):
    units: int = setting(128, "Units", "In the layers around the bottleneck.", low=4, high=1024)
    bottleneck: int = setting(32, "Bottleneck", "Units in the narrowest layer.", low=1, high=256)
    hidden_share: float = setting(
        0.2, "Share of values hidden", "The network learns to rebuild them.", low=0.05, high=0.9
    )


DEFAULT_SETTINGS = LedgerSettings(epochs=30, batch_size=512, epoch_rows=40_000, learning_rate=0.002)
