"""A screened ledger: the threshold, the flagged entries and the charts."""

import pandas as pd
import streamlit as st

from finanomaly.charts.ledger import first_digits_chart, rarity_against_error, scatter_points
from finanomaly.engagement.ledgers import Cut, file_name, load_screening, save_cut, saved_cut
from finanomaly.engagement.results import Result
from finanomaly.features.forensic.benford import first_digit_test
from finanomaly.ledger.entries import Entries
from finanomaly.ledger.export import flagged_csv, flagged_workbook
from finanomaly.ledger.ranking import Ranking
from finanomaly.ledger.screening import Screening
from finanomaly.screening.threshold import Threshold
from finanomaly.ui.downloads import download_button
from finanomaly.ui.firm_table import shown_of
from finanomaly.ui.metrics import metrics
from finanomaly.ui.tabs import lazy_tabs
from finanomaly.ui.text import when
from finanomaly.ui.threshold import showing, threshold_control
from finanomaly.wording import money, percent

_MOST_ROWS = 1000
_NO_TOOLS = {"displayModeBar": False}
_Text, _Number = st.column_config.TextColumn, st.column_config.NumberColumn
_COLUMNS = {
    "anomaly_index": _Number("Index", width=62, format="%.1f", help="A typical entry is 1."),
    "kind": _Text("Kind", width=125),
    "reason_1": _Text("Reason", width=560),
    "signed_amount": _Number("Amount", format="%,.2f", help="Debits are positive."),
    "source_row": _Number("Row", format="%d", help="In the file."),
    "reason_2": _Text("Also"),
}


@st.fragment
def ledger_results(stored: list[Result]) -> None:
    """`stored` is newest first."""
    toolbar = st.container(horizontal=True, vertical_alignment="center")
    by_id = {result.id: result for result in stored}
    chosen = toolbar.selectbox(
        "Ledger",
        by_id,
        format_func=lambda id: f"{file_name(by_id[id])}, {when(by_id[id].at)}",
        label_visibility="collapsed",
    )
    result, headline = by_id[chosen], st.container()
    ranking, threshold = _threshold_card(result)
    count, _ = threshold.cut(ranking.index)
    with toolbar:
        download_button(
            "Excel workbook",
            lambda: flagged_workbook(ranking, threshold),
            "flagged-entries.xlsx",
            primary=True,
        )
        download_button("CSV", lambda: flagged_csv(ranking, threshold), "flagged-entries.csv")
    with headline:
        _totals(ranking, count)
    views = {
        "Flagged entries": lambda: _flagged_entries(ranking, count),
        "Rarity against error": lambda: _scatter(ranking, count, ranking.beta(threshold)),
        "First digits": lambda: _benford(ranking.screening.entries),
        "Rows set aside": lambda: _set_aside(ranking.screening.entries.set_aside),
    }
    lazy_tabs(views, key="ledger view")


@st.cache_resource(max_entries=2, show_spinner="Opening the ledger")
def _screening(engagement_id: str, result_id: int, _result: Result) -> Screening:
    return load_screening(_result)


@st.cache_resource(max_entries=2, show_spinner=False)
def _ranking(engagement_id: str, result_id: int, alpha: float, _result: Result) -> Ranking:
    return Ranking(_screening(engagement_id, result_id, _result), alpha)


def _threshold_card(result: Result) -> tuple[Ranking, Threshold]:
    saved, key = saved_cut(result), f"ledger {result.id}"
    alpha = st.session_state.setdefault(f"{key} alpha", saved.alpha)
    ranking = _ranking(result.engagement.id, result.id, alpha, result)
    with st.container(border=True):
        threshold = threshold_control(
            ranking.index, key=key, plural="entries", default=saved.threshold
        )
        balance, score = st.columns([3, 1], gap="medium")
        balance.slider(
            "α: from rare values only (0) to rare combinations only (1)",
            0.0,
            1.0,
            step=0.05,
            key=f"{key} alpha",
        )
        score.number_input(
            "β: minimum score",
            min_value=0.0,
            step=0.01,
            format="%.3f",
            help="The score is α × error + (1 − α) × rarity, from 0 to 1.",
            **showing(
                ranking.beta(threshold),
                "min_index",
                lambda typed: st.session_state.update({key: typed}),
                f"{key} beta",
                unit=1 / ranking.typical_score,
            ),
        )
    if Cut(alpha, threshold) != saved and not result.engagement.archived:
        save_cut(result, Cut(alpha, threshold))
    return ranking, threshold


def _totals(ranking: Ranking, count: int) -> None:
    entries = ranking.screening.entries
    sizes = abs(entries.amounts[ranking.order])
    flagged, rows = sizes[:count].sum(), entries.reconciliation["Read"]
    metrics(
        {
            "Flagged for review": (f"{count:,}", f"{percent(count / len(entries))} of entries"),
            "Amount flagged": (money(flagged), f"of {money(sizes.sum())} debited and credited"),
            "Entries scored": (f"{len(entries):,}", f"on {entries.attributes.shape[1]} attributes"),
            "Rows set aside": (f"{len(entries.set_aside):,}", f"of {rows:,} read"),
        }
    )


def _flagged_entries(ranking: Ranking, count: int) -> None:
    if not count:
        st.info("No entry is flagged at this threshold.", icon=":material/info:")
        return
    table = ranking.top(min(count, _MOST_ROWS))
    st.dataframe(
        table,
        column_order=[*_COLUMNS, *table.columns.drop(list(_COLUMNS))],
        column_config=_COLUMNS,
        hide_index=True,
        placeholder="",
        alt="The flagged entries, with their reasons",
    )
    shown_of(count, _MOST_ROWS)


def _scatter(ranking: Ranking, count: int, beta: float) -> None:
    st.caption(
        "To the right are entries with a value that is rare in this ledger. Towards the top are "
        "those whose values are seldom seen together. Ordinary entries are sampled."
    )
    figure = rarity_against_error(scatter_points(ranking, count), ranking.alpha, beta)
    st.plotly_chart(figure, config=_NO_TOOLS, alt="Entries by rarity and reconstruction error")


def _benford(entries: Entries) -> None:
    if (digits := first_digit_test(entries.amounts)) is None:
        st.info("There are too few amounts other than zero to test.", icon=":material/info:")
        return
    st.markdown(f"**{digits.reading.words}.** Mean absolute deviation {digits.deviation:.4f}.")
    st.caption("Fixed prices and limits also bend first digits. This plays no part in the ranking.")
    figure = first_digits_chart(digits.table)
    st.plotly_chart(figure, config=_NO_TOOLS, alt="First digits against Benford’s law")


def _set_aside(rows: pd.DataFrame) -> None:
    if rows.empty:
        st.caption("Every row was scored.")
        return
    config = {"source_row": _COLUMNS["source_row"], "cause": _Text("Cause")}
    shown = rows.head(_MOST_ROWS)
    st.dataframe(shown, column_config=config, hide_index=True, placeholder="", alt="Rows set aside")
    shown_of(len(rows), _MOST_ROWS)
