"""The disposition, note and owner of one firm-period."""

from dataclasses import replace
from typing import Any

import streamlit as st

from finanomaly.engagement.freeze import frozen_notice, frozen_version
from finanomaly.engagement.review import (
    DISPOSITIONS,
    MOST_NOTE_CHARACTERS,
    OPEN,
    Review,
    SavedReview,
    review_history,
    save_review,
)
from finanomaly.statements.panel import Panel
from finanomaly.ui import session
from finanomaly.ui.stored_values import show_value
from finanomaly.ui.text import plain, problems_shown, when

_FIELDS = ("disposition", "owner", "note")


def review_card(panel: Panel, position: int, *, is_flagged: bool) -> None:
    """Each field is saved as it is left, so that moving to the next firm loses nothing."""
    history = review_history(session.engagement(), panel, position)
    review = history[0].review if history else Review()
    signed = frozen_version(session.engagement())
    firm, period = panel.rows[["firm", "period"]].iloc[position]
    keys = {field: f"review {field} {period} {firm}" for field in _FIELDS}

    def save(edited: Review) -> None:
        with problems_shown():
            saved = save_review(session.engagement(), panel, position, edited, seen=review)
            if saved != edited:
                st.toast("Saved, together with a change that was made in another tab.")

    def keep() -> None:
        save(
            replace(review, **{field: st.session_state[key].strip() for field, key in keys.items()})
        )

    card = st.card("Review", icon=":material/rate_review:", height="content")
    with card:
        if history and history[0].changed and review.disposition != OPEN:
            st.warning(f"**Stale.** Changed since this review: {plain(history[0].changed)}.")
            st.button("It still holds", on_click=save, args=(review,), disabled=bool(signed))
        for field, key in keys.items():
            show_value(key, getattr(review, field))
        common: dict[str, Any] = {"on_change": keep, "disabled": bool(signed)}
        left, right = st.columns([3, 2])
        left.selectbox("Disposition", DISPOSITIONS, key=keys["disposition"], **common)
        right.text_input("Owner", max_chars=100, key=keys["owner"], **common)
        st.text_area(
            "Note",
            max_chars=max(MOST_NOTE_CHARACTERS, 2 * len(review.note)),
            placeholder="What was done, what was seen, and the conclusion",
            key=keys["note"],
            **common,
        )
        if signed:
            st.caption(frozen_notice(signed))
        elif history:
            st.caption(f"Saved by {plain(history[0].who)}, {when(history[0].at)}")
    with card.header_extras:
        if not is_flagged and not signed:
            label = "Take off the worklist" if review.added_by_hand else "Add to the worklist"
            st.button(
                label,
                on_click=save,
                args=(replace(review, added_by_hand=not review.added_by_hand),),
            )
        if len(history) > 1:
            _history(history)


def _history(history: list[SavedReview]) -> None:
    with st.popover("History", type="tertiary"):
        for saved in history:
            with st.container(gap=None):
                st.caption(f"{plain(saved.who)}, {when(saved.at)}")
                st.text(str(saved.review))
