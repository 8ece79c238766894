"""A network's views take a moment to work out, so their tables are kept."""

import numpy as np
import pandas as pd
import streamlit as st

from finanomaly.arrays import Ints
from finanomaly.screening.run import Run
from finanomaly.ui import session


def view_table(run: Run, name: str, positions: Ints) -> pd.DataFrame:
    """`run` is the run in use."""
    return _table(run, session.run_key(), name, tuple(positions.tolist()))


def evenly(positions: Ints, most: int) -> Ints:
    """At most this many, spread over the whole ranking."""
    return positions.take(np.linspace(0, len(positions) - 1, min(most, len(positions)), dtype=int))


@st.cache_data(max_entries=64, show_spinner="Asking the network")
def _table(_run: Run, key: tuple[str, int], name: str, positions: tuple[int, ...]) -> pd.DataFrame:
    return _run.model.detector.view(name, _run.reports.at(np.array(positions, dtype=int)))
