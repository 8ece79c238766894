"""`finanomaly app`: serve the dashboard."""

from typing import Annotated

import typer


def dashboard(
    port: Annotated[
        int | None, typer.Option(min=1, max=65535, help="By default the first free from 8501.")
    ] = None,
) -> None:
    """Open the dashboard in your browser."""
    from finanomaly.ui.launch import launch

    launch(port)
