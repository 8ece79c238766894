"""Which report the Firm page shows. It is kept in the address, for reloads, links and Back."""

import numpy as np
import streamlit as st

from finanomaly.arrays import Ints
from finanomaly.screening.firm import firm_names, matches, reports_of_firm
from finanomaly.statements.panel import Panel
from finanomaly.ui.stored_values import show_value
from finanomaly.ui.text import plain

_SHOWN, _MOST_MATCHES = "firm shown", 8


def remember_firm(firm: str, period: object = None) -> None:
    """The Firm page shows this one when its address names none."""
    st.session_state[_SHOWN] = firm, period


def chosen_position(panel: Panel, first_choice: Ints) -> int:
    """The report asked for, or that firm's latest, or failing that the first choice."""
    linked = st.query_params.get("firm"), st.query_params.get("period")
    firm, period = linked if linked[0] else st.session_state.get(_SHOWN, linked)
    positions = panel.positions_of(firm) if firm else first_choice[:1]
    if firm and not len(positions):
        st.info(f"These statements have no usable report of {plain(firm)}.")
        positions = first_choice[:1]
    if not len(positions):
        positions = panel.latest_positions()[:1]
    periods = panel.rows["period"].iloc[positions].tolist()
    position = int(positions[periods.index(period) if period in periods else -1])
    _go_to(panel, position)
    return position


def navigation(panel: Panel, position: int, order: Ints) -> None:
    """Another period, any other firm, and the neighbours in `order`."""
    with st.container(horizontal=True, horizontal_alignment="right", gap="xsmall"):
        _period_picker(panel, position)
        if panel.firm_count > 1:
            finder = st.popover(
                "Find a firm", icon=":material/search:", key=f"finder {position}", on_change="rerun"
            )
            if finder.open:
                with finder:
                    _finder(panel)
        if len(order):
            place = int(np.flatnonzero(order == position).max(initial=-1))
            _step("Previous", panel, order, place - 1)
            _step("Next", panel, order, place + 1)


def _go_to(panel: Panel, position: int) -> None:
    firm, period = panel.rows[["firm", "period"]].iloc[position]
    remember_firm(firm, period)
    st.query_params.update(firm=firm, period=period)


def _step(label: str, panel: Panel, order: Ints, place: int) -> None:
    st.button(
        label,
        disabled=not 0 <= place < len(order),
        on_click=lambda: _go_to(panel, order[place]),
        icon=f":material/chevron_{'right' if label == 'Next' else 'left'}:",
        icon_position="right" if label == "Next" else "left",
    )


def _period_picker(panel: Panel, position: int) -> None:
    show_value("firm period", panel.rows["period"].iloc[position])
    st.selectbox(
        "Period",
        panel.rows["period"].iloc[reports_of_firm(panel, position)[::-1]],
        key="firm period",
        on_change=lambda: st.query_params.update(period=st.session_state["firm period"]),
        label_visibility="collapsed",
        width=110,
    )


@st.fragment
def _finder(panel: Panel) -> None:
    search = st.text_input("Name or identifier", type="search", live=True, width=420)
    latest = panel.latest_positions()
    found = latest[matches(panel, latest, search)]
    rows = panel.describe(found[:_MOST_MATCHES])
    with st.container(gap=None):
        for position, name in firm_names(rows).items():
            details = rows.loc[position].filter(["firm", "region"]).dropna()
            label = f"{plain(name)} :gray[{plain(' · '.join(details[details != name]))}]"
            if st.button(label.removesuffix(" :gray[]"), type="tertiary", key=f"find {position}"):
                _go_to(panel, position)
                st.rerun()
    if not 0 < len(found) <= _MOST_MATCHES:
        st.caption(f"{len(found):,} firms match." if len(found) else "No firm matches.")
