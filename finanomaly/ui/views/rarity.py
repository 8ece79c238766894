"""The autoencoder's scatter of rarity against reconstruction error."""

from typing import cast

import numpy as np
import streamlit as st

from finanomaly.charts.reconstruction import rarity_scatter
from finanomaly.detectors.autoencoder.detector import Autoencoder
from finanomaly.screening.run import Run
from finanomaly.screening.threshold import Flags
from finanomaly.ui import session
from finanomaly.ui.view_tables import evenly, view_table

_HIGHEST, _OTHERS = 1000, 2000
_CAPTION = (
    "To the right are firms whose figures are rare in themselves. High on the left are firms "
    "whose figures are ordinary, but don't go together."
)


def for_model(run: Run) -> None:
    for_list(session.require_flags())


def for_list(flags: Flags) -> None:
    run, ranked = flags.population.run, flags.population.positions
    if not len(ranked):
        return
    detector = cast(Autoencoder, run.model.detector)
    shown = np.concatenate([ranked[:_HIGHEST], evenly(ranked[_HIGHEST:], _OTHERS)])
    firms = run.reports.at(shown)
    names = firms.text("name").replace("", None).fillna(firms.text("firm"))
    reports = view_table(run, "rarity", shown).assign(firm=names)
    sampled = f" Shown: the top {_HIGHEST:,} and a sample of the rest." * (len(shown) < len(ranked))
    with st.card("Rare values and rare combinations", caption=_CAPTION + sampled):
        st.plotly_chart(
            rarity_scatter(reports, detector.settings.alpha, detector.threshold),
            config={"displayModeBar": False},
            alt="Each firm's rarity against its reconstruction error",
        )
