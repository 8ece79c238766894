"""How a network's losses fell, epoch by epoch."""

import pandas as pd
import plotly.graph_objects as go

from finanomaly.charts.theme import figure, plain


def loss_chart(losses: list[dict[str, float]]) -> go.Figure:
    curves = pd.DataFrame(losses, index=range(1, len(losses) + 1))
    lines = [
        go.Scatter(x=curves.index, y=curves[name], name=plain(name), mode="lines+markers")
        for name in curves
    ]
    return figure(*lines, height=240, xaxis_title="Epoch", yaxis_title="Loss", showlegend=True)
