"""The options and the printing that `evaluate` and `experiment` share."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from finanomaly.cli.model_options import check_output

if TYPE_CHECKING:
    import pandas as pd

TableFile = Annotated[
    Path | None, typer.Option("--output", "-o", help="Also write the table, as .csv or .xlsx.")
]
ChartFile = Annotated[Path | None, typer.Option("--chart", help="Also draw the charts, as .html.")]
Planted = Annotated[
    bool, typer.Option("--planted", help="Plant misstatements even though there are labels.")
]


def check_outputs(table: Path | None, chart: Path | None, keep: Sequence[Path]) -> None:
    if table:
        check_output(table, ".csv", ".xlsx", keep=keep)
    if chart:
        check_output(chart, ".html", keep=keep)


def show(heading: str, table: "pd.DataFrame | None" = None, *lines: str) -> None:
    from finanomaly.evaluation.tables import written

    body = [] if table is None else [written(table).to_string(index=False)]
    print(heading, *body, *lines, "", sep="\n")
