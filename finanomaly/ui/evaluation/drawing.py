"""Charts and tables as this page shows them."""

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from finanomaly.evaluation.explanations import MEANINGS
from finanomaly.evaluation.tables import FORMATS


def draw(chart: go.Figure, description: str) -> None:
    st.plotly_chart(chart, config={"displayModeBar": False}, key=description, alt=description)


def tabulate(table: pd.DataFrame, description: str) -> None:
    styled = table.reset_index(drop=True).style.format(FORMATS, na_rep="–")
    tips = {heading: st.column_config.Column(help=meaning) for heading, meaning in MEANINGS.items()}
    st.dataframe(
        styled,
        column_config=tips,
        height="content",
        hide_index=True,
        placeholder="–",
        alt=description,
    )
