"""`finanomaly screen`."""

from typing import TYPE_CHECKING, Annotated

import typer

from finanomaly.cli import model_options as options
from finanomaly.cli.reading_options import StatementFiles, takes_statement_files
from finanomaly.errors import InputError

if TYPE_CHECKING:
    from finanomaly.screening.threshold import Threshold

Period = Annotated[str | None, typer.Option(help="By default, each firm's latest report.")]
Top = Annotated[str | None, typer.Option(metavar="SHARE", help="Flag this share; 1% by default.")]
Count = Annotated[int | None, typer.Option(min=0, help="Flag this many firms.")]
MinIndex = Annotated[float | None, typer.Option(min=0, help="Flag from this anomaly index up.")]


@takes_statement_files
def screen(
    files: StatementFiles,
    output: options.Output,
    detector: options.DetectorName = None,
    model: options.ModelFile = None,
    period: Period = None,
    top: Top = None,
    count: Count = None,
    min_index: MinIndex = None,
    preset: options.Preset = None,
    settings: options.Settings = None,
    seed: options.Seed = None,
) -> None:
    """Write the firms flagged for review, with reasons."""
    from finanomaly.engagement.exports import write_flagged
    from finanomaly.screening.cautions import cautions
    from finanomaly.screening.population import population
    from finanomaly.screening.run import Run
    from finanomaly.screening.threshold import flag

    options.check_output(output, ".csv", ".xlsx")
    choice = options.ModelChoice(detector, preset, settings, seed, model)
    threshold = _threshold(top, count, min_index)
    panel = files.read()
    run = Run(choice.model(panel), panel)
    flags = flag(population(run, period), threshold)
    write_flagged(flags, output)
    options.say(flags.summary, *cautions(run))


def _threshold(top: str | None, count: int | None, min_index: float | None) -> "Threshold | None":
    from finanomaly.screening.threshold import Threshold

    if sum(choice is not None for choice in (top, count, min_index)) > 1:
        raise InputError("Give only one of --top, --count and --min-index.")
    if top is not None:
        return Threshold.top(top)
    if count is not None:
        return Threshold("count", count)
    return None if min_index is None else Threshold("min_index", min_index)
