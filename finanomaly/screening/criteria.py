"""What the auditor chose for a run, in a form that can be stored and re-performed."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any, Self

from finanomaly.screening.breakdown import Naming, suggested_namings
from finanomaly.screening.flagged_list import Materiality
from finanomaly.screening.population import population
from finanomaly.screening.run import Run
from finanomaly.screening.threshold import Flags, Threshold, flag
from finanomaly.statements.panel import Panel


@dataclass(frozen=True)
class Criteria:
    """None stands for the default. `rationale` is the auditor's reason for the threshold."""

    period: str | None = None
    threshold: Threshold | None = None
    materiality: Materiality | None = None
    namings: Mapping[str, Naming | None] = field(default_factory=dict)
    rationale: str = ""

    def flags(self, run: Run) -> Flags:
        return flag(population(run, self.period), self.threshold)

    def namings_for(self, panel: Panel) -> dict[str, Naming | None]:
        return suggested_namings(panel) | dict(self.namings)

    def to_plain(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_plain(cls, plain: Mapping[str, Any]) -> Self:
        threshold, materiality = plain.get("threshold"), plain.get("materiality")
        namings = plain.get("namings", {})
        return cls(
            period=plain.get("period"),
            threshold=Threshold(**threshold) if threshold else None,
            materiality=Materiality(**materiality) if materiality else None,
            namings={name: Naming(*naming) if naming else None for name, naming in namings.items()},
            rationale=plain.get("rationale", ""),
        )


def period_in_words(period: str | None) -> str:
    return period or "Each firm’s latest report"


def materiality_in_words(materiality: Materiality | None) -> str:
    if materiality is None:
        return "None set"
    if materiality.of == "amount":
        return f"{materiality.value:,.0f}"
    return f"{100 * materiality.value:g}% of {materiality.of.replace('_', ' ')}"
