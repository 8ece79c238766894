"""An experiment's results."""

import pandas as pd
import plotly.graph_objects as go

from finanomaly.charts import theme
from finanomaly.evaluation.experiment_catalogue import Experiment

MEASURE_NAMES = {"auc": "AUC", "f1": "F1"}


def experiment_chart(results: pd.DataFrame, experiment: Experiment, measure: str) -> go.Figure:
    """Means over the folds, with a standard deviation each way."""
    # AUC starts just under chance, and F1 at zero.
    lowest = min(0.45, results["auc"].min() - 0.05) if measure == "auc" else -0.01
    across = "condition" if experiment.varies else "title"
    series = [
        go.Scatter(
            x=rows[across],
            y=rows[measure],
            error_y={"array": rows[f"{measure}_sd"].fillna(0), "thickness": 1.5, "width": 0},
            name=title,
            offsetgroup=title if experiment.varies else "",
            mode="lines+markers",
            marker={"size": 10},
            hovertemplate="%{x}: %{y:.3f}",
        )
        for title, rows in results.groupby("title", sort=False)
    ]
    return theme.figure(
        *series,
        scattermode="group",
        scattergap=0.85,
        showlegend=bool(experiment.varies),
        xaxis={"type": "category", "title": experiment.varies},
        yaxis={"title": MEASURE_NAMES[measure], "autorange": "max", "range": [lowest, None]},
    )
