"""Whether the heatmaps show what the score really rests on."""

import streamlit as st

from finanomaly.screening.population import Population
from finanomaly.screening.threshold import Flags
from finanomaly.ui.view_tables import view_table
from finanomaly.wording import counted, number, percent

_FIRMS_TESTED = 100
_CELLS = {"attention": "Hottest by attention", "effect": "Hottest by effect", "random": "At random"}


def for_list(flags: Flags) -> None:
    with st.expander("Can the heatmaps be trusted?", key="faithfulness", on_change="rerun") as test:
        if test.open and len(flags.population):
            _test(flags.population)


def _test(population: Population) -> None:
    moves = view_table(population.run, "faithfulness", population.positions[:_FIRMS_TESTED])
    st.caption(
        f"For the top {counted(len(moves), 'firm')}, a tenth of the cells were made typical. "
        "These are the mean moves in log-odds: the hottest cells should move the score most."
    )
    with st.grid(len(_CELLS)):
        for cells, label in _CELLS.items():
            st.metric(label, number(moves[cells].mean()), border=True)
    wins = (moves["attention"] > moves["random"]).mean()
    verdict = f"The attention map's cells beat random ones for {percent(wins)} of these firms."
    if moves["attention"].mean() > moves["random"].mean() and wins > 0.5:
        st.success(verdict, icon=":material/check:")
    else:
        st.warning(f"{verdict} Read the effect map instead.", icon=":material/warning:")
