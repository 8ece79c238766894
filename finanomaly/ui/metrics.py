"""A row of headline figures."""

from collections.abc import Mapping

import streamlit as st


def metrics(figures: Mapping[str, tuple[str, str]]) -> None:
    """Each label has a figure and a line that explains it."""
    columns = st.columns(len(figures), gap="medium", divider=True)
    for column, (label, (figure, detail)) in zip(columns, figures.items(), strict=True):
        column.metric(label, figure, delta_description=detail)
