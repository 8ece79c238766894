"""One colour-blind-safe palette, after Okabe and Ito, that reads on light and on dark.

Text and grid colours are left unset, so that they follow the app's theme.
"""

from html import escape
from typing import Any

import plotly.graph_objects as go

BLUE, VERMILION, GREEN, AMBER = "#2E7FC2", "#D55E00", "#009E73", "#C28500"
PURPLE, SKY, GREY = "#BC6A99", "#3399D4", "#84909F"
SERIES = (BLUE, VERMILION, GREEN, AMBER, PURPLE, SKY, GREY)
# A colour means the same on every page.
FIRM, FLAGGED, PEERS = BLUE, VERMILION, GREY
# Altair draws text marks in black unless told to take the page's own text colour.
TEXT = "currentColor"


def faded(colour: str, opacity: float) -> str:
    red, green, blue = bytes.fromhex(colour.removeprefix("#"))
    return f"rgba({red},{green},{blue},{opacity})"


def heat(colour: str = FLAGGED) -> list[list[float | str]]:
    """A Plotly colour scale that rises out of the page's own background."""
    return [[0, faded(colour, 0.06)], [1, faded(colour, 1)]]


def axis_format(unit: str) -> str:
    """The d3 number format for an indicator's unit."""
    return {"percent": ",~%", "currency": "~s"}.get(unit, ",~r")


def plain(text: object) -> str:
    """Users' text for a Plotly label, hover text or template, where it must stay text."""
    return escape(str(text), quote=False).replace("%{", "%&#123;").replace("$", "&#36;")


def figure(*traces: Any, height: int = 320, **layout: Any) -> go.Figure:
    """A Plotly figure with tight margins, and its legend above the plot."""
    usual: dict[str, Any] = {
        "margin": {"l": 0, "r": 8, "t": 8, "b": 0},
        "legend": {"orientation": "h", "x": 0, "y": 1.02, "yanchor": "bottom"},
        "modebar": {"remove": ["lasso", "select", "autoscale", "zoomin", "zoomout"]},
    }
    # Merged here, since `update_layout` takes several times as long.
    merged = {name: part | layout.pop(name, {}) for name, part in usual.items()}
    return go.Figure(traces, {"height": height, "colorway": SERIES, **merged, **layout})
