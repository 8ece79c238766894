"""`finanomaly app`: serve the dashboard."""

from pathlib import Path
from typing import Annotated

import typer

_PACKAGE = Path(__file__).parents[1]


def dashboard(
    port: Annotated[
        int | None, typer.Option(min=1, max=65535, help="By default the first free from 8501.")
    ] = None,
) -> None:
    """Open the dashboard in your browser."""
    from streamlit.web.cli import main as streamlit

    options = [] if port is None else ["--server.port", str(port)]
    streamlit(["run", str(app_script()), *options], prog_name="streamlit")


def app_script() -> Path:
    """A checkout's own app.py, or else the copy that the wheel carries inside the package."""
    checkout = _PACKAGE.parent
    in_checkout = (checkout / "pyproject.toml").exists() and (checkout / "app.py").exists()
    return (checkout if in_checkout else _PACKAGE / "dashboard") / "app.py"
