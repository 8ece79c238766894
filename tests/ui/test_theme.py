"""The theme's colours against the contrast that WCAG 2 asks for at level AA."""

import tomllib
from pathlib import Path

import numpy as np
import pytest

from finanomaly.charts.theme import SERIES

THEME = tomllib.loads((Path(__file__).parents[2] / ".streamlit/config.toml").read_text())["theme"]


def luminance(colour):
    levels = np.array(list(bytes.fromhex(colour[1:]))) / 255
    linear = np.where(levels <= 0.04045, levels / 12.92, ((levels + 0.055) / 1.055) ** 2.4)
    return linear @ [0.2126, 0.7152, 0.0722]


def contrast(*colours):
    darker, lighter = sorted(map(luminance, colours))
    return (lighter + 0.05) / (darker + 0.05)


def test_the_theme_has_the_charts_palette():
    assert tuple(THEME["chartCategoricalColors"]) == SERIES


@pytest.mark.parametrize("part", ["light", "dark", "sidebar"])
def test_text_can_be_read(part):
    for text in ("textColor", "linkColor"):
        for ground in ("backgroundColor", "secondaryBackgroundColor"):
            assert contrast(THEME[part][text], THEME[part][ground]) >= 4.5


@pytest.mark.parametrize("part", ["light", "dark"])
def test_buttons_and_chart_marks_stand_out(part):
    assert contrast("#FFFFFF", THEME[part]["primaryColor"]) >= 4.5
    assert min(contrast(mark, THEME[part]["backgroundColor"]) for mark in SERIES) >= 3
