"""Draws the extra views that a detector offers, so that a new detector needs no page edit.

Each name in a detector's `views` is a module in `ui/views/`, which may define `for_model(run)`,
`for_list(flags)` and `for_firm(run, position)`.
"""

from importlib import import_module

from finanomaly.screening.run import Run
from finanomaly.screening.threshold import Flags
from finanomaly.ui.text import problems_shown


def model_views(run: Run) -> None:
    _draw(run, "for_model", run)


def list_views(flags: Flags) -> None:
    _draw(flags.population.run, "for_list", flags)


def firm_views(run: Run, position: int) -> None:
    _draw(run, "for_firm", run, position)


def _draw(run: Run, scope: str, *arguments: object) -> None:
    for name in run.model.detector.views:
        if draw := getattr(import_module(f"finanomaly.ui.views.{name}"), scope, None):
            with problems_shown():
                draw(*arguments)
