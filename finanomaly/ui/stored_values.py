"""Widgets whose true value is kept elsewhere, such as in the engagement."""

import streamlit as st


def show_value(key: str, value: object) -> None:
    """Call it before drawing the widget. Setting an equal value would wipe what is being typed."""
    if key not in st.session_state or st.session_state[key] != value:
        st.session_state[key] = value
