"""A ledger's entries by rarity and error, and its first digits."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from finanomaly.charts import theme
from finanomaly.ledger.ranking import RARE_COMBINATION, RARE_VALUE, Ranking

NOT_FLAGGED = "Not flagged"
_MARKERS = {
    NOT_FLAGGED: {"color": theme.faded(theme.PEERS, 0.45), "size": 5},
    RARE_COMBINATION: {"color": theme.faded(theme.FLAGGED, 0.8), "size": 7},
    RARE_VALUE: {"color": theme.faded(theme.BLUE, 0.8), "size": 8, "symbol": "diamond"},
}
_LEADING_POINTS, _OTHER_POINTS = 2000, 1000


def scatter_points(ranking: Ranking, flagged: int) -> pd.DataFrame:
    """The highest entries and an even sample of the rest, which all crowd one corner."""
    entries = len(ranking.order)
    spread = np.linspace(0, entries - 1, _OTHER_POINTS).astype(int)
    ranks = np.union1d(np.arange(min(entries, _LEADING_POINTS)), spread)
    points = ranking.points(ranks)
    return points.assign(kind=points["kind"].where(ranks < flagged, NOT_FLAGGED))


def rarity_against_error(points: pd.DataFrame, alpha: float, beta: float) -> go.Figure:
    """The dotted line is the threshold: α × error + (1 − α) × rarity = β."""
    traces = [
        go.Scatter(
            x=own["rarity"],
            y=own["error"],
            name=kind,
            mode="markers",
            marker=marker,
            customdata=own["source_row"],
            hovertemplate="Row %{customdata}: rarity %{x:.2f}, error %{y:.2f}<extra></extra>",
        )
        for kind, marker in _MARKERS.items()
        if len(own := points[points["kind"] == kind])
    ]
    ends = np.array([-1.0, 2.0])
    x, y = (ends, (beta - (1 - alpha) * ends) / alpha) if alpha else ([beta, beta], ends)
    dotted = {"color": theme.FLAGGED, "width": 1.5, "dash": "dot"}
    axis = {"range": [-0.02, 1.03], "zeroline": False}
    return theme.figure(
        *traces,
        go.Scatter(x=x, y=y, name="Threshold", mode="lines", line=dotted, hoverinfo="skip"),
        height=380,
        xaxis={"title": "Rarity: how rare its rarest value is", **axis},
        yaxis={"title": "Error: how oddly its values combine", **axis},
    )


def first_digits_chart(digits: pd.DataFrame) -> go.Figure:
    """From `FirstDigitTest.table`."""
    return theme.figure(
        go.Bar(x=digits["digit"], y=digits["share"], name="This ledger", marker_color=theme.FIRM),
        go.Scatter(
            x=digits["digit"],
            y=digits["expected"],
            name="Benford’s law",
            mode="lines+markers",
            line={"color": theme.AMBER},
        ),
        hovermode="x unified",
        dragmode=False,
        xaxis={"title": "First digit", "dtick": 1},
        yaxis={"title": "Share of amounts", "tickformat": ".0%", "hoverformat": ".1%"},
    )
