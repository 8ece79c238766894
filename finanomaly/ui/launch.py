"""Starting the dashboard's server."""

from pathlib import Path

from streamlit.web.cli import main as streamlit

_PACKAGE = Path(__file__).parents[1]


def launch(port: int | None) -> None:
    options = [] if port is None else ["--server.port", str(port)]
    streamlit(["run", str(_app_script()), *options], prog_name="streamlit")


def _app_script() -> Path:
    """A checkout's own app.py, or else the copy that the wheel carries inside the package."""
    checkout = _PACKAGE.parent
    in_checkout = (checkout / "pyproject.toml").exists() and (checkout / "app.py").exists()
    return (checkout if in_checkout else _PACKAGE / "dashboard") / "app.py"
