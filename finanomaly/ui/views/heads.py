"""Each attention head's period × period weights, for one firm."""

import numpy as np
import streamlit as st

from finanomaly.charts.attention import head_heatmaps
from finanomaly.screening.run import Run
from finanomaly.ui.view_tables import view_table


def for_firm(run: Run, position: int) -> None:
    if not run.model.detector.settings.attention:
        return
    with st.expander("Each attention head"):
        st.caption("A row shows how that period shares its attention among the firm's periods.")
        heads = view_table(run, "heads", np.array([position]))
        networks = heads["network"].unique().tolist()
        shown = 1
        if len(networks) > 1:
            label = "The score is the mean of these networks"
            shown = st.segmented_control(label, networks, default=1, required=True)
        st.plotly_chart(
            head_heatmaps(heads[heads["network"] == shown]),
            config={"displayModeBar": False},
            alt="Each head's attention from period to period",
        )
