"""What the user asks an evaluation to do."""

from dataclasses import asdict, dataclass, replace
from typing import Any, Self

from finanomaly.errors import InputError
from finanomaly.evaluation.contenders import DetectorContender
from finanomaly.evaluation.protocols import PAPER_SPLITS

SIZES = (0.05, 0.1, 0.2, 0.3)
SPLITS = ("60/20/20",)


@dataclass(frozen=True)
class Plan:
    """`sizes` apply to `planted` misstatements; the papers' `splits` and `cutoff` to labels."""

    detectors: tuple[DetectorContender, ...] = (DetectorContender("auto"),)
    planted: bool = False
    sizes: tuple[float, ...] = SIZES
    splits: tuple[str, ...] = SPLITS
    cutoff: str | None = None
    baselines: bool = True
    seed: int = 0

    def __post_init__(self) -> None:
        if not self.detectors:
            raise InputError("Choose at least one detector.")
        if unknown := set(self.splits) - set(PAPER_SPLITS):
            known = ", ".join(PAPER_SPLITS)
            raise InputError(f"There is no split '{min(unknown)}'. Choose from: {known}.")
        if not self.sizes or not all(0 < size <= 1 for size in self.sizes):
            raise InputError("Give at least one size to plant, above 0% and up to 100% of revenue.")

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, plain: dict[str, Any]) -> Self:
        detectors = tuple(DetectorContender(**entry) for entry in plain["detectors"])
        sizes, splits = tuple(plain["sizes"]), tuple(plain["splits"])
        return replace(cls(**plain), detectors=detectors, sizes=sizes, splits=splits)
