"""Charts for the command line: one HTML file that needs no network."""

from collections.abc import Mapping, Sequence
from html import escape
from pathlib import Path

import plotly.graph_objects as go

from finanomaly.files import write_atomically


def write_charts(
    path: Path, title: str, notes: Sequence[str], charts: Mapping[str, go.Figure]
) -> None:
    parts = [
        f'<!doctype html><meta charset="utf-8"><title>{escape(title)}</title>',
        '<body style="font-family: sans-serif; max-width: 52rem; margin: 2rem auto">',
        f"<h1>{escape(title)}</h1>",
        *(f"<p>{escape(note)}</p>" for note in notes),
    ]
    for number, (heading, chart) in enumerate(charts.items()):
        drawn = chart.update_layout(template="plotly_white").to_html(
            full_html=False, include_plotlyjs=not number, default_height="auto"
        )
        parts += [f"<h2>{escape(heading)}</h2>", drawn]
    write_atomically(path, "\n".join(parts).encode())
