"""Tabs of which only the open one is worked out."""

from collections.abc import Callable, Mapping

import streamlit as st


def lazy_tabs(views: Mapping[str, Callable[[], None]], *, key: str) -> None:
    tabs = st.tabs(list(views), key=key, on_change="rerun")
    for tab, draw in zip(tabs, views.values(), strict=True):
        if tab.open:
            with tab:
                draw()
