"""Widgets for a detector's settings, made from what it declares."""

import math
from typing import Any

import streamlit as st

from finanomaly.detectors.settings import Setting, declared_settings

_COLUMNS = 3


def settings_form(settings: Any, key: str, *, after_training: bool = False) -> dict[str, object]:
    """Returns the settings that the user changed. `after_training` offers only those."""
    offered = {
        name: declared
        for name, declared in declared_settings(settings).items()
        if declared.after_training or not after_training
    }
    changes = {}
    for number, (name, declared) in enumerate(offered.items()):
        if number % _COLUMNS == 0:
            row = st.columns(_COLUMNS, vertical_alignment="bottom")
        with row[number % _COLUMNS]:
            value = _widget(declared, getattr(settings, name), f"{key} {name}")
        if value != getattr(settings, name):
            changes[name] = value
    return changes


def _widget(declared: Setting, value: Any, key: str) -> object:
    label, tip = declared.label, declared.help or None
    if isinstance(value, bool):
        return st.toggle(label, value, key=key, help=tip)
    if isinstance(value, str):
        return st.selectbox(
            label, declared.choices, declared.choices.index(value), key=key, help=tip
        )
    if isinstance(value, int):
        return st.number_input(
            label, int(declared.low), int(declared.high), value, key=key, help=tip
        )
    step = 10.0 ** math.floor(math.log10(abs(value) or (declared.high - declared.low) / 10))
    low, high = float(declared.low), float(declared.high)
    return st.number_input(label, low, high, value, step, "%g", key=key, help=tip)
